//! Turns what a log records of a request into parts, cutting the harness's frames from what they hold.

use super::turns::shared;
use crate::claude_code::frames;
use crate::claude_code::log::{Attachment, Block, Payload, Voice};
use told_core::text::start_of;
use told_core::{Author, Channel, Part, PartKind, Span, Text, TurnRole};

/// The label of the harness's few lines around another part.
const FRAME: &str = "wrapper";
const BODY_TAILS: [&str; 2] =
    ["\n\n# Persistent Agent Memory", "\n\n---\n\nNOTE: You are running inside a workflow script"];
const TEAMMATE_HEADING: &str = "# Custom Agent Instructions";

/// `whole` as `inner`, found in that order, and the frames between them. A part that is not in it is added as it is.
pub fn framed(whole: &str, inner: impl IntoIterator<Item = Part>, channel: Channel) -> Vec<Part> {
    let frame =
        |text: &str| (!text.trim().is_empty()).then(|| Part::recorded(PartKind::Harness, text.trim()).labelled(FRAME));
    let (mut parts, mut rest) = (Vec::new(), whole);
    for part in inner {
        // A short file could also be found inside its own heading.
        let heading = part.path.as_deref().and_then(|path| Some(rest.find(path)? + path.len())).unwrap_or(0);
        if let Some((text, at)) =
            part.text.as_deref().and_then(|text| Some((text, heading + find_long(&rest[heading..], text)?)))
        {
            parts.extend(frame(&rest[..at]));
            rest = &rest[at + text.len()..];
        }
        parts.push(part);
    }
    parts.into_iter().chain(frame(rest)).map(|part| part.through(channel)).collect()
}

/// Preparing to search for a long text costs more than the search, and the first place where it starts is nearly always it.
fn find_long(whole: &str, text: &str) -> Option<usize> {
    let first = whole.find(start_of(text, 16))?;
    if whole[first..].starts_with(text) { Some(first) } else { whole.find(text) }
}

/// Where the definition's body is in the first piece of a system prompt.
pub fn body(first: &str, is_teammate: bool) -> Option<&str> {
    let own = if is_teammate { first.split_once(TEAMMATE_HEADING)?.1 } else { first };
    Some(BODY_TAILS.iter().fold(own, |body, tail| body.split_once(tail).map_or(body, |(body, _)| body)).trim())
}

pub fn system_prompt(prefix: Option<&Text>, pieces: &[Text], definition: Option<Part>) -> Vec<Part> {
    let harness = |text: &Text| {
        Part::recorded(PartKind::Harness, text.clone()).labelled("system prompt").through(Channel::System)
    };
    let mut parts = Vec::from_iter(prefix.map(harness));
    let plain = match (definition, pieces) {
        (Some(definition), [first, rest @ ..]) => {
            let relabel =
                |part: Part| if part.kind == PartKind::Harness { part.labelled("system prompt") } else { part };
            parts.extend(framed(first, [definition], Channel::System).into_iter().map(relabel));
            rest
        }
        _ => pieces,
    };
    parts.extend(plain.iter().map(harness));
    parts
}

pub fn attachment(attachment: &Attachment) -> Vec<Part> {
    let channel = if attachment.in_user_turn { Channel::User } else { Channel::System };
    let recorded = |kind, text: &Text| Part::recorded(kind, shared(text, text.trim()));
    let label = attachment.kind.trim_end_matches("_delta").replace('_', " ");
    let inner: Vec<Part> = match (&attachment.payload, &attachment.block) {
        (Payload::Instructions(files), _) => {
            files.iter().map(|file| recorded(PartKind::Instructions, &file.content).at(&file.path)).collect()
        }
        (Payload::Hook { name, texts }, _) => {
            texts.iter().map(|text| Part { label: name.clone(), ..recorded(PartKind::Hook, text) }).collect()
        }
        (Payload::Skills(listing), _) if attachment.rendered.is_empty() => {
            vec![recorded(PartKind::Harness, listing).labelled(&label)]
        }
        (_, Some(Block::Heard(Voice::Coordinator | Voice::Direct, text))) => vec![recorded(PartKind::FollowUp, text)],
        _ => Vec::new(),
    };
    // A system message loses its tags on the wire.
    let as_sent = |text: &Text| match frames::tagged(text, "system-reminder") {
        Some(inner) if channel == Channel::System => inner.into(),
        _ => text.clone(),
    };
    let rendered = attachment.rendered.iter().map(as_sent);
    if !inner.is_empty() {
        return framed(&rendered.collect::<Vec<Text>>().join("\n"), inner, channel);
    }
    let turn_role = attachment.block.as_ref().map(|_| TurnRole::Result);
    rendered
        .map(|text| Part { turn_role, ..Part::recorded(PartKind::Harness, text).labelled(&label).through(channel) })
        .collect()
}

/// A child's first message.
pub fn task(message: &Text) -> Vec<Part> {
    let span = frames::task(message);
    let mut task = Part::recorded(PartKind::Task, shared(message, span.of(message)));
    if let Some((folder, _)) = frames::skill(message) {
        task = Part { author: Author::You, ..from_skill(task, folder) };
    }
    if span == Span::new(0, message.len()) { vec![task] } else { framed(message, [task], Channel::User) }
}

/// Any later text in a child's user records.
pub fn message(voice: Voice, text: &Text) -> Vec<Part> {
    let follow_up = |text: &str| Part::recorded(PartKind::FollowUp, text);
    let inner = match (voice, frames::skill(text)) {
        (_, Some((folder, body))) => vec![from_skill(Part::recorded(PartKind::Skill, body), folder)],
        (Voice::Direct, _) => vec![follow_up(text)],
        (Voice::Coordinator, _) => vec![follow_up(frames::follow_up(text))],
        (Voice::Peer, _) if !text.contains("[Subagent hand-back]") => {
            let is_prose = |(_, body): &(&str, &str)| !body.starts_with("{\"type\":");
            frames::peer_messages(text)
                .filter(is_prose)
                .map(|(sender, body)| follow_up(body).labelled(format!("from {sender}")))
                .collect()
        }
        (Voice::Command, _) => Vec::new(),
        (Voice::Harness | Voice::Expansion, _) => {
            return vec![Part::recorded(PartKind::Harness, text.clone()).labelled("reminder")];
        }
        (Voice::Summary, _) => {
            let summary = Part::recorded(PartKind::Harness, text.clone()).labelled("summary");
            return vec![Part { author: Author::Child, turn_role: Some(TurnRole::Summary), ..summary }];
        }
        _ => return Vec::new(),
    };
    framed(text, inner, Channel::User)
}

/// A block of a user record that came after the first request, unless it is a call's result.
pub fn later_message(block: &Block) -> Vec<Part> {
    let Block::Heard(voice, text) = block else { return Vec::new() };
    let parts = message(*voice, text);
    let (label, turn_role) = match voice {
        _ if !parts.is_empty() => return parts,
        Voice::Notification(_) => ("notification", Some(TurnRole::Report)),
        Voice::Peer => ("message", Some(TurnRole::Report)),
        _ => ("reminder", None),
    };
    vec![Part { turn_role, ..Part::recorded(PartKind::Harness, text.clone()).labelled(label) }]
}

fn from_skill(part: Part, folder: &str) -> Part {
    let separator = if folder.contains('\\') { '\\' } else { '/' };
    part.labelled(folder.rsplit(separator).next().unwrap_or(folder)).at(format!("{folder}{separator}SKILL.md"))
}
