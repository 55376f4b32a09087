//! Tells apart the blocks of a message: definition, instruction files, harness text, task and mail.

use super::record::Block;
use crate::family::between;
use serde_json::Value;
use told_core::{Channel, Part, PartKind, Text};

pub const SYSTEM_PROMPT: &str = "system prompt";
/// The label of the slot that holds a role's body, or else the setting of that name.
pub const DEVELOPER_INSTRUCTIONS: &str = "developer_instructions";
pub const AGENTS_FILE: &str = "AGENTS.md";
const PROJECT_DOC: &str = "--- project-doc ---";
/// How the harness's own blocks in a user message begin, where they have no label.
const HARNESS_OPENINGS: [&str; 8] = [
    "<environment_context>",
    "<permissions instructions>",
    "<skills_instructions>",
    "<turn_aborted>",
    "<user_shell_command>",
    "<user_action>",
    "<image",
    "</image>",
];

pub enum Mail {
    /// Its envelope, and its payload unless that is encrypted.
    Addressed(Text, Option<Text>),
    Answer(Text),
}

/// The parts of one block of a user or developer message.
pub fn parts(role: &str, block: &Block, developer_instructions: &[&str]) -> Vec<Part> {
    let Some(text) = &block.text else {
        return vec![
            Part::unknown(PartKind::Task, "It is not text.").labelled(block.kind.trim_start_matches("input_")),
        ];
    };
    let channel = if role == "user" { Channel::User } else { Channel::System };
    let part = |kind| Part::recorded(kind, text.clone());
    let label = block.label.as_deref();
    let part = match label {
        Some("agents_md.instructions") => return instruction_parts(text),
        None if text.starts_with("# AGENTS.md instructions") || text.starts_with("<user_instructions>") => {
            return instruction_parts(text);
        }
        Some("generic.developer_instructions") => part(PartKind::Definition).labelled(DEVELOPER_INSTRUCTIONS),
        None if role != "user" && developer_instructions.contains(&text.trim()) => {
            part(PartKind::Definition).labelled(DEVELOPER_INSTRUCTIONS)
        }
        Some("model.base_instructions") => part(PartKind::Harness).labelled(SYSTEM_PROMPT),
        Some("user.text") => part(PartKind::Task),
        _ if text.starts_with("<skill>") => {
            Part { label: between(text, "<name>", "</name>").map(Into::into), ..part(PartKind::Skill) }
        }
        Some(label) if label.starts_with("hook") => part(PartKind::Hook),
        Some(label) => part(PartKind::Harness).labelled(label.replace(['.', '_'], " ")),
        None if role == "user" && !HARNESS_OPENINGS.iter().any(|opening| text.starts_with(opening)) => {
            part(PartKind::Task)
        }
        None => {
            let tag =
                text.strip_prefix('<').and_then(|rest| rest.split_once('>')).map(|(tag, _)| tag.replace('_', " "));
            Part { label: tag.filter(|tag| tag.len() < 40), ..part(PartKind::Harness) }
        }
    };
    vec![part.through(channel)]
}

/// The user's file and the project's files come in one block, with the harness's lines around and between them.
fn instruction_parts(block: &str) -> Vec<Part> {
    let frame = |text: &str| Part::recorded(PartKind::Harness, text.trim()).labelled("instructions frame");
    let file = |text: &str| Part::recorded(PartKind::Instructions, text.trim()).labelled(AGENTS_FILE);
    let inside = between(block, "<INSTRUCTIONS>", "</INSTRUCTIONS>")
        .or_else(|| between(block, "<user_instructions>", "</user_instructions>"));
    let inside = told_core::Span::within(block, inside.unwrap_or(block));
    let mut parts = vec![frame(&block[..inside.start])];
    match inside.of(block).split_once(PROJECT_DOC) {
        Some((personal, project)) => parts.extend([file(personal), frame(PROJECT_DOC), file(project)]),
        None => parts.push(file(inside.of(block))),
    }
    parts.push(frame(&block[inside.end..]));
    parts
}

/// The child that a first-version notification is about, and its status.
pub fn notification(block: &Block) -> Option<(String, Value)> {
    let inside =
        block.text.as_deref()?.strip_prefix("<subagent_notification>")?.rsplit_once("</subagent_notification>")?.0;
    let mut notice: Value = crate::json::parse(inside).ok()?;
    let child = notice.get("agent_path").or(notice.get("agent_id"))?.as_str()?.to_owned();
    Some((child, notice.get_mut("status")?.take()))
}

pub fn mail(blocks: &[Block]) -> Mail {
    let opening = blocks.first().and_then(|block| block.text.as_deref()).unwrap_or_default();
    let (envelope, inline) = opening.split_at(opening.find("Payload:\n").map_or(0, |at| at + "Payload:\n".len()));
    let rest = blocks.iter().skip(1).filter_map(|block| block.text.as_deref());
    let pieces: Vec<&str> = [inline].into_iter().chain(rest).filter(|piece| !piece.is_empty()).collect();
    let payload = (!pieces.iter().any(|piece| is_ciphertext(piece))).then(|| Text::from(pieces.join("\n")));
    match payload {
        Some(payload) if envelope.contains("FINAL_ANSWER") => Mail::Answer(payload),
        payload => Mail::Addressed(envelope.trim_end().into(), payload),
    }
}

/// Behind another provider the same field holds plain text, so only the prefix tells.
pub fn is_ciphertext(text: &str) -> bool {
    text.starts_with("gAAAA")
}

pub fn task(text: Option<Text>) -> Part {
    const GAP: &str = "It is unreadable: OpenAI's service encrypts messages between agents, and no key is on this machine. \
                       A model that uses the first multi-agent version, such as gpt-5.5, leaves them in plain text.";
    text.map_or_else(
        || Part::unknown(PartKind::Task, GAP).labelled("encrypted"),
        |text| Part::recorded(PartKind::Task, text),
    )
}
