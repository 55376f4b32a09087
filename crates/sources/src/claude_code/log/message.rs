//! The blocks of user and assistant records.

use super::wire::{self, Json, Message, Record};
use super::{Key, Thread, Voice, key};
use crate::{json, recent};
use serde_json::Value;
use told_core::text::start_of;
use told_core::{Outcome, Text};

/// Calls whose arguments and results say something about a delegation.
const DELEGATING: [&str; 8] =
    ["Agent", "Task", "Skill", "Workflow", "SendMessage", "TaskOutput", "SubagentHandback", "StructuredOutput"];

pub enum Block {
    /// Text in a user record.
    Heard(Voice, Text),
    Prose(Text),
    Thinking(Text),
    Call(Box<ToolCall>),
    Result(Box<ToolResult>),
    /// An image or a document.
    Media,
}

/// One record of a model's reply. A reply has a record for each block.
pub struct Said {
    pub message: Key,
    pub blocks: Box<[Block]>,
    pub model: Option<Text>,
    pub ended_turn: bool,
    pub hit_output_limit: bool,
    /// Written by the harness in the model's place, such as an API error.
    pub is_synthetic: bool,
    pub is_error: bool,
    pub input_tokens: Option<usize>,
    pub output_tokens: usize,
}

pub struct ToolCall {
    pub id: String,
    /// Unlike `id`, it is used once in a thread.
    pub key: Key,
    pub name: String,
    pub subject: Option<String>,
    pub input_excerpt: Text,
    text: Option<Text>,
    /// Null unless the call concerns a delegation.
    pub arguments: Value,
}

pub struct ToolResult {
    pub call: Key,
    /// Only its start, unless it may be in a window.
    pub text: Text,
    pub bytes: usize,
    pub outcome: Outcome,
    /// The harness's own account of it, if the call concerns a delegation.
    pub details: Option<Box<Value>>,
}

impl ToolCall {
    pub fn is_spawn(&self) -> bool {
        self.name == "Agent" || self.name == "Task"
    }

    /// The arguments' values, where the call may be in a window.
    pub fn text(&self) -> Option<Text> {
        self.text.clone().or_else(|| (!self.arguments.is_null()).then(|| json::argument_text(&self.arguments).into()))
    }

    pub fn argument(&self, name: &str) -> Option<&str> {
        self.arguments[name].as_str().filter(|value| !value.is_empty())
    }
}

impl ToolResult {
    pub fn details(&self) -> &Value {
        self.details.as_deref().unwrap_or(&Value::Null)
    }

    pub fn detail(&self, name: &str) -> Option<&str> {
        self.details()[name].as_str()
    }

    /// What the child wrote, where the parent was given something else.
    pub fn whole_report(&self) -> Option<&str> {
        whole_report(self.details())
    }
}

pub(super) fn said(message: Message, record: &Record, keeps_all: bool) -> Said {
    let block = |block: wire::Block| match block.kind {
        "text" => block.words().map(Block::Prose),
        "thinking" => block.words().map(Block::Thinking),
        "tool_use" => call(block, keeps_all).map(|call| Block::Call(call.into())),
        _ => None,
    };
    let usage = message.usage.unwrap_or_default();
    let input = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
    Said {
        message: key(message.id.or(record.uuid).unwrap_or_default()),
        blocks: converted(message.content, block),
        model: message.model.map(|model| recent::decoded(model, |model| model.into())),
        ended_turn: message.stop_reason == Some("end_turn"),
        hit_output_limit: message.stop_reason == Some("max_tokens")
            || record.api_error.is_some_and(|error| error.get() == r#""max_output_tokens""#),
        is_synthetic: message.model == Some("<synthetic>") || record.is_api_error_message == Some(true),
        is_error: record.is_api_error_message == Some(true),
        input_tokens: Some(input.into_iter().flatten().fold(0, usize::saturating_add)).filter(|&tokens| tokens > 0),
        output_tokens: usage.output_tokens.unwrap_or(0),
    }
}

pub(super) fn heard(message: Message, record: &Record, thread: &Thread, keeps_all: bool) -> Box<[Block]> {
    let block = |block: wire::Block| match block.kind {
        "text" => {
            let text = block.words()?;
            let voice = match record.is_compact_summary {
                Some(true) => Voice::Summary,
                _ => Voice::of(&text, record.is_meta == Some(true), record.origin),
            };
            Some(Block::Heard(voice, text))
        }
        "tool_result" => result(&block, record, thread, keeps_all).map(|result| Block::Result(result.into())),
        "image" | "document" => Some(Block::Media),
        _ => None,
    };
    converted(message.content, block)
}

/// `collect` would make room for four, and then move them.
fn converted<'a>(content: Vec<wire::Block<'a>>, convert: impl Fn(wire::Block<'a>) -> Option<Block>) -> Box<[Block]> {
    let mut blocks = Vec::with_capacity(content.len());
    blocks.extend(content.into_iter().filter_map(convert));
    blocks.into()
}

fn call(block: wire::Block, keeps_all: bool) -> Option<ToolCall> {
    let name = block.name?;
    let (input, delegates) = (block.input.unwrap_or(Json { whole: "{}", short: "{}" }), DELEGATING.contains(&&*name));
    let needed = if keeps_all || delegates { input.whole } else { input.short };
    // Arguments that are nested too deeply to decode stay as they were written.
    let arguments = block.input.map_or(Value::Null, |_| json::parse(needed).unwrap_or_else(|_| needed.into()));
    Some(ToolCall {
        id: block.id?.into(),
        key: key(block.id?),
        subject: json::call_subject(&arguments),
        input_excerpt: json::excerpt(input.whole),
        text: (keeps_all && !delegates).then(|| json::argument_text(&arguments).into()),
        arguments: if delegates { arguments } else { Value::Null },
        name,
    })
}

fn result(block: &wire::Block, record: &Record, thread: &Thread, keeps_all: bool) -> Option<ToolResult> {
    let call = thread.latest_call(key(block.id?));
    // A result may be written before its call.
    let may_delegate = thread.call(call).is_none_or(|call| !call.arguments.is_null());
    let content = block.content.map(|content| content.whole);
    let text = match content {
        Some(content) if keeps_all || may_delegate => content_text(content),
        Some(content) => json::string_excerpt(content).unwrap_or_else(|| json::excerpt(&content_text(content))),
        None => "".into(),
    };
    let details = record.tool_use_result.filter(|_| may_delegate).and_then(|details| json::parse(details.whole).ok());
    Some(ToolResult {
        call,
        bytes: content.map_or(0, str::len),
        outcome: if block.is_error == Some(true) { failure(start_of(&text, 400), record) } else { Outcome::Worked },
        details: details.map(|details| without_repeats(details, &text)),
        text,
    })
}

/// The call has the prompt, the child's log has the usage, and the result has the report unless it was cut.
fn without_repeats(details: Value, result: &str) -> Box<Value> {
    let is_whole = whole_report(&details).is_some_and(|report| result.starts_with(report));
    let is_repeat = |key: &str| key == "prompt" || key == "usage" || (key == "content" && is_whole);
    Box::new(match details {
        Value::Object(fields) => fields.into_iter().filter(|(key, _)| !is_repeat(key)).collect(),
        other => other,
    })
}

fn whole_report(details: &Value) -> Option<&str> {
    details["content"].as_array()?.last()?["text"].as_str()
}

/// A string, or the text blocks of a list.
pub(super) fn content_text(content: &str) -> Text {
    #[derive(serde::Deserialize)]
    struct TextBlock {
        text: Option<String>,
    }
    if content.starts_with('"') {
        // A string with a damaged escape stays as it was written.
        return json::text(content).unwrap_or_else(|| content.into());
    }
    let blocks: Vec<TextBlock> = json::parse(content).unwrap_or_default();
    blocks.into_iter().filter_map(|block| block.text).collect::<Vec<_>>().join("\n").into()
}

fn failure(error: &str, record: &Record) -> Outcome {
    let error = error.trim_start_matches("<tool_use_error>").trim_start_matches("Error: ");
    let starts = |openings: &[&str]| openings.iter().any(|opening| error.starts_with(opening));
    let decision: Value = record.permission_decision.and_then(json::decode).unwrap_or_default();
    if starts(&["No such tool available"]) {
        Outcome::Unavailable
    } else if starts(&[
        "[Request interrupted",
        "Interrupted by user",
        "Sibling tool call errored",
        "Cancelled: parallel",
    ]) {
        // The call never ran, so it proves nothing.
        Outcome::Pending
    } else if decision["decision"] == "reject" {
        let by_person = decision["source"].as_str().is_some_and(|source| source.starts_with("user"));
        if by_person { Outcome::Declined } else { Outcome::Denied }
    } else if starts(&["The user doesn't want to", "Permission for this tool use was denied"]) {
        Outcome::Declined
    } else if record.tool_denial_kind.is_some()
        || starts(&["Claude requested permissions"])
        || (starts(&["Permission to use "]) && error.contains("denied"))
    {
        Outcome::Denied
    } else {
        Outcome::Failed
    }
}
