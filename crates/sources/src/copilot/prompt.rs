//! Splits a logged system prompt or message into the parts that different authors wrote.

use super::events::Message;
use told_core::{Channel, Part, PartKind, Span, Text};

/// A stretch of a text that somebody other than the harness wrote.
type Found = (Span, Part);

pub fn task(text: Option<Text>) -> Part {
    let unknown = || Part::unknown(PartKind::Task, "The line that holds the task is gone.");
    text.map_or_else(unknown, |text| Part::recorded(PartKind::Task, text))
}

/// A message to a child. `logged` are the parts that the log names beside it, which give a skill its path.
pub fn message(message: &Message, is_first: bool, logged: &[Part]) -> Vec<Part> {
    let sent = message.transformed_content.as_deref().unwrap_or(&message.content);
    let Some(start) = sent.rfind(&*message.content) else { return vec![Part::recorded(PartKind::Task, sent)] };
    let opening = &sent[..start];
    let mut found: Vec<Found> = Vec::new();
    for (tag, inside) in elements(opening, "skill-context") {
        let name = quoted(tag).unwrap_or_default();
        let has_heading = inside.starts_with("Base directory");
        let body = if has_heading { inside.split_once('\n').map_or(inside, |(_, body)| body.trim()) } else { inside };
        let path = logged.iter().find(|part| part.label.as_deref() == Some(name)).and_then(|part| part.path.clone());
        found.push((Span::within(sent, body), Part { path, ..Part::recorded(PartKind::Skill, body).labelled(name) }));
    }
    // A start hook's text has no tag. It stands between the date and the skills.
    let after_date = opening.split_once("</current_datetime>").map_or(opening, |(_, rest)| rest);
    let hook = after_date.split("<skill-context").next().unwrap_or(after_date).trim();
    if is_first && !hook.is_empty() && !hook.starts_with("<system_reminder>") {
        found.push((Span::within(sent, hook), Part::recorded(PartKind::Hook, hook).labelled("subagentStart")));
    }
    found.push((
        Span::new(start, start + message.content.len()),
        Part::recorded(PartKind::Task, message.content.clone()),
    ));
    with_harness_text(sent, found, "wrapper")
}

/// The body of a custom agent's definition, with which its system prompt opens. `on_disk` settles where it ends.
pub fn body<'a>(prompt: &'a str, on_disk: Option<&str>) -> &'a str {
    let follows = ["\n\n<tools>\n", "\n\n<prohibited_actions>\n", "\n\n<environment_context>\n"];
    if let Some(body) = on_disk
        && prompt
            .strip_prefix(body)
            .is_some_and(|rest| follows.iter().any(|tag| rest.trim_start().starts_with(tag.trim_start())))
    {
        return &prompt[..body.len()];
    }
    let head =
        prompt[..follows[1..].iter().filter_map(|tag| prompt.find(tag)).min().unwrap_or(prompt.len())].trim_end();
    // A body may have a `<tools>` element of its own, so the harness's is the last.
    head.rfind(follows[0]).filter(|_| head.ends_with("</tools>")).map_or(head, |start| head[..start].trim_end())
}

/// A child's system prompt. `definition` is its opening, and `files` are the instruction files that may be in it.
pub fn system(prompt: &str, definition: Option<Part>, files: &[Part]) -> Vec<Part> {
    let end = definition.as_ref().and_then(|part| part.text.as_deref()).map_or(0, str::len);
    let mut found = instructions(prompt, end, files);
    found.extend(definition.map(|part| (Span::new(0, end), part)));
    with_harness_text(prompt, found, "system prompt").into_iter().map(|part| part.through(Channel::System)).collect()
}

/// The instruction files in the main agent's system prompt.
pub fn instruction_files(prompt: &str, files: &[Part]) -> Vec<Part> {
    let mut found = instructions(prompt, 0, files);
    found.sort_by_key(|(span, _)| *span);
    found.into_iter().map(|(_, part)| part.through(Channel::System)).collect()
}

/// The log names no paths and tags only some of the files, so the rest is found by the text that `files` have.
fn instructions(prompt: &str, from: usize, files: &[Part]) -> Vec<Found> {
    let text_of = |file: &Part| file.text.clone().or(file.later_text.clone());
    let mut found: Vec<Found> = Vec::new();
    let mut add = |text: &str, path: Option<String>| {
        let span = Span::within(prompt, text);
        if !text.is_empty() && !found.iter().any(|(other, _)| other.overlaps(span)) {
            let file = files.iter().find(|file| text_of(file).is_some_and(|whole| whole.contains(text)));
            let first_line =
                file.and_then(text_of).and_then(|whole| Some(crate::family::files::line_at(&whole, whole.find(text)?)));
            let path = path.or_else(|| file?.path.clone());
            found.push((span, Part { path, first_line, ..Part::recorded(PartKind::Instructions, text) }));
        }
    };
    let mut untagged = &prompt[from..];
    for (_, mut rest) in elements(&prompt[from..], "custom_instruction") {
        untagged = &prompt[Span::within(prompt, rest).end..];
        for (tag, imported) in elements(rest, "imported_custom_instruction") {
            let (before, after) = rest.split_at(Span::within(rest, tag).start);
            add(before.trim(), None);
            add(imported, quoted(tag).map(Into::into));
            rest = after.split_once("</imported_custom_instruction>").map_or(after, |(_, rest)| rest);
        }
        add(rest.trim(), None);
    }
    for whole in files.iter().filter_map(text_of) {
        let (text, rest) = (whole.trim(), untagged);
        let is_alone =
            |&(at, _): &(usize, &str)| rest[..at].ends_with('\n') && rest[at + text.len()..].starts_with(['\r', '\n']);
        rest.match_indices(text).find(is_alone).into_iter().for_each(|(_, text)| add(text, None));
    }
    found
}

/// Each element of that name that starts a line, as its opening tag and its trimmed content.
fn elements<'a>(text: &'a str, name: &str) -> Vec<(&'a str, &'a str)> {
    let (opening, closing) = (format!("<{name}"), format!("</{name}>"));
    let (mut found, mut from) = (Vec::new(), 0);
    for (start, _) in text.match_indices(&opening) {
        if start >= from
            && (start == 0 || text[..start].ends_with('\n'))
            && let Some(length) = text[start..].find(&closing)
            && let Some(tag) = text[start..start + length].split_inclusive('>').next()
        {
            found.push((tag, text[start + tag.len()..start + length].trim()));
            from = start + length;
        }
    }
    found
}

fn quoted(tag: &str) -> Option<&str> {
    tag.split('"').nth(1)
}

/// The parts in order, with what lies between them as the harness's own.
fn with_harness_text(text: &str, mut found: Vec<Found>, label: &str) -> Vec<Part> {
    let own = |span: Span| {
        Some(span.of(text).trim())
            .filter(|text| !text.is_empty())
            .map(|text| Part::recorded(PartKind::Harness, text).labelled(label))
    };
    found.sort_by_key(|(span, _)| *span);
    let (mut parts, mut end) = (Vec::new(), 0);
    for (span, part) in found {
        parts.extend(own(Span::new(end, span.start)).into_iter().chain([part]));
        end = span.end.max(end);
    }
    parts.extend(own(Span::new(end, text.len())));
    parts
}
