//! Context that the harness injects, and its records of the request itself.

use super::message::content_text;
use super::wire::{self, Record};
use super::{Block, Voice};
use crate::json::{self, decode};
use crate::recent;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use std::sync::Arc;
use told_core::Text;

/// Types that matter only for the text that they rendered, if any.
const PLAIN: [&str; 24] = [
    "agent_mention",
    "auto_mode",
    "command_permissions",
    "compact_file_reference",
    "critical_system_reminder",
    "date",
    "date_change",
    "deferred_tools_record",
    "diagnostics",
    "edited_text_file",
    "environment",
    "hook_non_blocking_error",
    "hook_success",
    "hook_system_message",
    "mcp_instructions_delta",
    "model",
    "plan_mode",
    "plan_mode_exit",
    "remote_session_change",
    "session_context",
    "silent_turn_reminder",
    "task_reminder",
    "todo_reminder",
    "total_tokens_reminder",
];

pub struct Attachment {
    pub kind: String,
    /// The text as the model saw it, where the release records that.
    pub rendered: Vec<Text>,
    /// Whether it went into the user's turn, as opposed to a system message.
    pub in_user_turn: bool,
    pub payload: Payload,
    /// What it adds to the conversation: a queued message or an attached file.
    pub block: Option<Block>,
}

#[derive(PartialEq)]
pub enum Payload {
    None,
    Request { prefix: Option<Text>, system: Vec<Text>, tools: Option<Arc<ToolList>> },
    Instructions(Vec<InstructionFile>),
    Hook { name: Option<String>, texts: Vec<Text> },
    Skills(Text),
    Agents(Vec<Listed>),
    Deferred { names: Vec<String>, failed_servers: Vec<String> },
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct InstructionFile {
    pub path: String,
    #[serde(rename = "type", default)]
    pub scope: String,
    pub content: Text,
}

#[derive(PartialEq)]
pub struct ToolList {
    pub names: Vec<String>,
    pub deferred: Vec<String>,
    pub schemas: Text,
}

/// An agent type, as it was described to a parent.
#[derive(PartialEq)]
pub struct Listed {
    pub name: String,
    pub description: Text,
    pub tools: String,
}

/// Nothing if the attachment does not matter; its type's name if that is unknown.
pub(super) fn read(record: &Record) -> Result<Option<Attachment>, String> {
    let plain = |kind: &str, payload| Attachment {
        kind: kind.into(),
        rendered: Vec::new(),
        in_user_turn: false,
        payload,
        block: None,
    };
    if let Some(shape) = &record.shape {
        let tools = shape.tools.and_then(tool_list);
        return Ok(Some(plain(record.kind, Payload::Request { prefix: None, system: Vec::new(), tools })));
    }
    let wire = record.attachment.as_ref().ok_or(record.kind)?;
    let attachment = Attachment {
        rendered: record.rendered.map(|raw| recent::decoded(raw.get(), rendered)).unwrap_or_default(),
        in_user_turn: record
            .rendered_role
            .map_or(matches!(wire.kind, "instructions" | "session_context" | "nested_memory"), |role| role == "user"),
        block: block(wire),
        ..plain(wire.kind, payload(wire))
    };
    let is_empty =
        attachment.rendered.is_empty() && attachment.block.is_none() && matches!(attachment.payload, Payload::None);
    match is_empty {
        true if PLAIN.contains(&wire.kind) => Ok(None),
        true => Err(format!("attachment/{}", wire.kind)),
        false => Ok(Some(attachment)),
    }
}

fn rendered(json: &str) -> Vec<Text> {
    #[derive(Deserialize)]
    struct Rendered<'a> {
        #[serde(borrow)]
        content: &'a RawValue,
    }
    let pieces: Vec<Rendered> = serde_json::from_str(json).unwrap_or_default();
    pieces.iter().map(|piece| content_text(piece.content.get())).collect()
}

fn list<T: DeserializeOwned + Clone + 'static>(raw: Option<&RawValue>) -> Vec<T> {
    raw.map(|raw| recent::decoded(raw.get(), |list| json::parse(list).unwrap_or_default())).unwrap_or_default()
}

fn payload(wire: &wire::Attachment) -> Payload {
    match wire.kind {
        "prompt_snapshot" => Payload::Request {
            prefix: wire.cli_prefix.and_then(decode),
            system: list(wire.system_prompt),
            tools: wire.tools.and_then(tool_list),
        },
        "instructions" => Payload::Instructions(list(wire.files)),
        "nested_memory" => Payload::Instructions(Vec::from_iter(wire.content.and_then(decode))),
        "hook_additional_context" => Payload::Hook { name: wire.hook_name.and_then(decode), texts: list(wire.content) },
        "skill_listing" => {
            wire.content.and_then(|raw| recent::decoded(raw.get(), json::text)).map_or(Payload::None, Payload::Skills)
        }
        "agent_listing_delta" => {
            Payload::Agents(list(wire.added_types).into_iter().zip(list(wire.added_lines)).filter_map(listed).collect())
        }
        "deferred_tools_delta" => {
            let servers = list::<Value>(wire.failed_mcp_servers);
            let failed_servers = servers.iter().filter_map(|server| server["name"].as_str().map(Into::into)).collect();
            Payload::Deferred { names: list(wire.added_names), failed_servers }
        }
        _ => Payload::None,
    }
}

fn block(wire: &wire::Attachment) -> Option<Block> {
    match wire.kind {
        "queued_command" => {
            let text = content_text(wire.prompt?.get());
            Some(Block::Heard(Voice::of(&text, false, wire.origin), text))
        }
        "file" => {
            let content: Value = decode(wire.content?)?;
            Some(Block::Heard(Voice::Output, content["file"]["content"].as_str()?.into()))
        }
        _ => None,
    }
}

fn listed((name, line): (String, String)) -> Option<Listed> {
    let (description, tools) =
        line.strip_prefix(&format!("- {name}: "))?.strip_suffix(')')?.rsplit_once(" (Tools: ")?;
    Some(Listed { description: description.into(), tools: tools.into(), name })
}

fn tool_list(raw: &RawValue) -> Option<Arc<ToolList>> {
    recent::decoded(raw.get(), |list| parse_tool_list(list).map(Arc::new))
}

fn parse_tool_list(json: &str) -> Option<ToolList> {
    let mut tools: Vec<wire::Tool> = serde_json::from_str(json).ok()?;
    tools.retain(|tool| tool.name != "DeferredToolPlaceholder");
    let (deferred, loaded): (Vec<_>, Vec<_>) = tools.iter().partition(|tool| tool.defer_loading == Some(true));
    let schema = |tool: &&wire::Tool| {
        // A snapshot's `schema` may be the whole tool as it was sent.
        let whole = tool.schema.map(RawValue::get).filter(|schema| schema.starts_with(r#"{"name":"#));
        let (description, schema) =
            (tool.description.map_or("\"\"", RawValue::get), tool.schema.map_or("{}", RawValue::get));
        whole.map_or_else(
            || format!(r#"{{"name":"{}","description":{description},"input_schema":{schema}}}"#, tool.name),
            Into::into,
        )
    };
    let names = |tools: &[&wire::Tool]| tools.iter().map(|tool| tool.name.into()).collect();
    let schemas = format!("[{}]", loaded.iter().map(schema).collect::<Vec<_>>().join(","));
    Some(ToolList { names: names(&loaded), deferred: names(&deferred), schemas: schemas.into() })
}
