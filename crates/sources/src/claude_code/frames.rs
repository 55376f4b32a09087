//! The wrappers that the harness puts around tasks, messages and reports.

use told_core::Span;
use told_core::text::{start_of, trimmed};

/// The trimmed text between the first `<name …>` and the last `</name>`.
pub fn tagged<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let inner = text.split_once(&format!("<{name}"))?.1.split_once('>')?.1;
    Some(inner.rsplit_once(&format!("</{name}>"))?.0.trim())
}

/// The same for a field of one line, which a report further on might repeat.
pub fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0.trim())
}

/// Each sender and body in a delivery of messages from other agents.
pub fn peer_messages(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let tags =
        [("<teammate-message teammate_id=\"", "</teammate-message>"), ("<agent-message from=\"", "</agent-message>")];
    tags.into_iter().flat_map(move |(opening, closing)| {
        text.split(opening).skip(1).filter_map(move |message| {
            let (sender, _) = message.split_once('"')?;
            Some((sender, message.split_once("\">")?.1.split_once(closing)?.0.trim_matches(['\n', '\r'])))
        })
    })
}

/// Where the task is in a child's first message.
pub fn task(message: &str) -> Span {
    let after = |opening: &str, end: &str| {
        message.starts_with(opening).then(|| message.split_once(end)).flatten().map(|(_, task)| task)
    };
    let inner = after("<fork-boilerplate>", "</fork-boilerplate>")
        .map(|rest| rest.trim_start().trim_start_matches("Your directive:"))
        .or_else(|| after("[Workflow harness", "\n"))
        .or_else(|| skill(message).map(|(_, body)| body))
        .or_else(|| message.starts_with('<').then(|| Some(peer_messages(message).next()?.1)).flatten());
    inner.map_or(Span::new(0, message.len()), |inner| trimmed(message, Span::within(message, inner)))
}

/// A follow-up without the line before it and the line after it.
pub fn follow_up(message: &str) -> &str {
    let framed =
        message.starts_with("The coordinator sent a message").then(|| message.split_once('\n')?.1.rsplit_once("\n\n"));
    framed.flatten().map_or(message, |(inner, _)| inner)
}

/// A skill's folder and body.
pub fn skill(message: &str) -> Option<(&str, &str)> {
    let (folder, body) = message.strip_prefix("Base directory for this skill: ")?.split_once('\n')?;
    Some((folder.trim_end(), body.trim()))
}

/// A slash command or shell line as the person typed it.
pub fn command(message: &str) -> String {
    match tagged(message, "bash-input") {
        Some(line) => format!("! {line}"),
        None => {
            let words = [field(message, "command-name"), tagged(message, "command-args")];
            words.into_iter().flatten().collect::<Vec<_>>().join(" ").trim_end().into()
        }
    }
}

/// A tool's result without the reminders appended to it.
pub fn without_reminders(mut result: &str) -> &str {
    while result.trim_end().ends_with("</system-reminder>")
        && let Some((before, _)) = result.rsplit_once("<system-reminder>")
    {
        result = before.trim_end();
    }
    result
}

pub fn hit_turn_limit(delivered: &str) -> bool {
    let opening = start_of(delivered.trim_start(), 80);
    opening.starts_with("NOTE: this agent stopped") && opening.contains("-turn limit")
}

/// Whether a report is only the error that the harness wrote when a request failed.
///
/// A child that writes about such an error says more, or does not begin with it.
pub fn is_api_error(report: &str) -> bool {
    const LONGEST: usize = 160;
    const OPENINGS: [&str; 13] = [
        "Claude AI usage limit reached",
        "Credit balance is too low",
        "Error during compaction",
        "Invalid API key",
        "Limit reached",
        "Not logged in",
        "OAuth token",
        "Prompt is too long",
        "Request timed out",
        "Request too large",
        "There's an issue with the selected model",
        "You're out of extra usage",
        "You've hit your",
    ];
    // What follows the opening is a hint after a mark, or a word or two. A sentence about the error runs on.
    let is_notice = |rest: &str| {
        let before_mark = rest.find(['·', '∙', '|', '(', ':']).into_iter().chain(rest.find(". ")).min();
        before_mark.unwrap_or(rest.len()) < 20
    };
    let is_line = report.len() <= LONGEST && !report.contains('\n');
    let has_details = ["API Error:", "API Error ("].iter().any(|opening| report.starts_with(opening));
    (has_details && !report.contains("\n\n"))
        || (is_line && OPENINGS.iter().filter_map(|opening| report.strip_prefix(opening)).any(is_notice))
}

/// A child's words out of what its parent was handed.
pub fn report(delivered: &str) -> String {
    let text = without_reminders(delivered);
    let text = text
        .rsplit_once("agentId: ")
        .filter(|(before, trailer)| is_trailer(before, trailer))
        .map_or(text, |(before, _)| before);
    let framed =
        text.split_once("[Subagent hand-back]").filter(|(before, _)| before.lines().all(|line| line.starts_with("  ")));
    let words = match framed.and_then(|(_, frame)| frame.split_once('\n')) {
        Some((_, indented)) => {
            indented.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
        }
        None => text.split_once("(forked execution).\n\nResult:\n").map_or(text, |(_, result)| result).into(),
    };
    let is_placeholder = hit_turn_limit(&words) || words.trim() == "(Subagent completed but returned no output.)";
    if is_placeholder { String::new() } else { words.trim().into() }
}

/// The id in the trailer of a spawn's result, which is the only place where a nested child's result names it.
pub fn agent_id(delivered: &str) -> Option<&str> {
    let (before, trailer) = delivered.rsplit_once("agentId: ")?;
    is_trailer(before, trailer).then(|| trailer.split_whitespace().next())?
}

fn is_trailer(before: &str, trailer: &str) -> bool {
    (before.is_empty() || before.ends_with('\n'))
        && trailer.split_once(' ').is_some_and(|(_, rest)| rest.starts_with('('))
}
