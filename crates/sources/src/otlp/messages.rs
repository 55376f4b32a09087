//! Reads messages in the shapes that traces hold: GenAI, OpenInference, OpenAI's two APIs and LangChain's objects.

use super::span::{REDACTED, Span};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use told_core::Text;

/// One piece of a message. A text is `None` where the trace says that it existed and does not hold it.
#[derive(Clone, PartialEq)]
pub enum Item {
    Text(Role, Option<Text>),
    Thinking(Text),
    Call {
        id: String,
        name: String,
        arguments: Option<Text>,
    },
    Result {
        id: String,
        text: Option<Text>,
    },
    /// An image, a file or the like, by the name of its type.
    Media(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
}

/// Appends the items of one message, or of one entry in a Responses API list.
pub fn read_message(message: &Value, items: &mut Vec<Item>) {
    let message = ["kwargs", "data", "message"].iter().find_map(|key| message.get(key)).unwrap_or(message);
    let content = first(message, &["parts", "contents", "content"]);
    let role = match string(message, &["role", "type"]) {
        "system" | "developer" => Role::System,
        "user" | "human" => Role::User,
        "assistant" | "ai" | "model" | "AIMessageChunk" => Role::Assistant,
        "tool" | "function" if message.get("parts").is_none() => {
            return items
                .push(Item::Result { id: string(message, &["tool_call_id"]).into(), text: content.and_then(plain) });
        }
        "tool" => Role::User,
        _ => return read_part(Role::User, message, items),
    };
    match content {
        Some(Value::Array(parts)) => parts.iter().for_each(|part| read_part(role, part, items)),
        Some(text) => read_part(role, text, items),
        None if role == Role::Assistant => {}
        None => items.push(Item::Text(role, None)),
    }
    for call in message.get("tool_calls").and_then(Value::as_array).into_iter().flatten() {
        let call = read_call(call.get("tool_call").unwrap_or(call));
        // Some providers' calls are among the content as well.
        let is_repeat = |item: &Item| matches!((item, &call), (Item::Call { id, .. }, Item::Call { id: own, .. }) if id == own && !id.is_empty());
        if !items.iter().rev().take_while(|item| matches!(item, Item::Call { .. })).any(is_repeat) {
            items.push(call);
        }
    }
}

pub fn read_part(role: Role, part: &Value, items: &mut Vec<Item>) {
    let part = part.get("message_content").unwrap_or(part);
    let text = || first(part, &["content", "text", "thinking", "summary", "refusal"]).and_then(plain);
    let item = match string(part, &["type"]) {
        "" if part.is_string() => Item::Text(role, plain(part)),
        "" | "text" | "input_text" | "output_text" | "refusal" => Item::Text(role, text()),
        "thinking" | "reasoning" | "redacted_thinking" => return items.extend(text().map(Item::Thinking)),
        "tool_call" | "function_call" | "custom_tool_call" | "tool_use" | "server_tool_call" => read_call(part),
        "tool_call_response"
        | "function_call_output"
        | "custom_tool_call_output"
        | "tool_result"
        | "server_tool_call_response" => Item::Result {
            id: string(part, &["call_id", "tool_use_id", "id"]).into(),
            text: first(part, &["result", "response", "output", "content"]).and_then(plain),
        },
        other => Item::Media(other.into()),
    };
    if !matches!(&item, Item::Text(_, Some(text)) if text.is_empty()) {
        items.push(item);
    }
}

fn read_call(call: &Value) -> Item {
    let function = call.get("function").unwrap_or(call);
    let arguments = first(function, &["arguments", "args", "input"]).filter(|arguments| *arguments != REDACTED);
    Item::Call {
        id: string(call, &["call_id", "id"]).into(),
        name: string(function, &["name"]).into(),
        arguments: arguments
            .map(|arguments| arguments.as_str().map_or_else(|| arguments.to_string().into(), Into::into)),
    }
}

/// A value as the text that a model would be sent.
pub fn plain(value: &Value) -> Option<Text> {
    match value {
        Value::String(text) => (text != REDACTED).then(|| text.as_str().into()),
        Value::Array(blocks) => {
            let texts = blocks.iter().map(|block| block.get("message_content").unwrap_or(block).get("text")?.as_str());
            Some(texts.collect::<Option<Vec<_>>>().map_or_else(|| value.to_string(), |texts| texts.join("\n")).into())
        }
        other => Some(other.to_string().into()),
    }
}

pub fn first<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().find_map(|key| object.get(key).filter(|value| !value.is_null()))
}

pub fn string<'a>(object: &'a Value, keys: &[&str]) -> &'a str {
    keys.iter().find_map(|key| object.get(key)?.as_str()).unwrap_or_default()
}

/// The list that was flattened into keys such as `PREFIX.0.message.role`, with the index of its first entry.
pub fn unflatten(span: &Span, prefix: &str) -> (usize, Vec<Value>) {
    /// Real keys have fewer than ten segments; a longer one keeps its tail as a name.
    const DEEPEST: usize = 12;
    let mut root = Value::Null;
    for (key, value) in &span.attributes {
        if let Some(path) = key.strip_prefix(prefix) {
            *path.splitn(DEEPEST, '.').fold(&mut root, |node, name| {
                if !node.is_object() {
                    *node = Value::Object(Map::new());
                }
                &mut node[name]
            }) = value.clone();
        }
    }
    let start = root.as_object().and_then(|entries| entries.keys().filter_map(|key| key.parse().ok()).min());
    match with_lists(root) {
        Value::Array(entries) => (start.unwrap_or(0), entries),
        _ => (0, Vec::new()),
    }
}

/// Turns each object whose keys are all numbers into a list.
fn with_lists(value: Value) -> Value {
    let Value::Object(fields) = value else { return value };
    let is_list = fields.keys().all(|key| key.parse::<usize>().is_ok());
    let fields = fields.into_iter().map(|(key, value)| (key, with_lists(value)));
    if is_list {
        let ordered: BTreeMap<_, _> = fields.map(|(key, value)| (key.parse::<usize>().ok(), value)).collect();
        Value::Array(ordered.into_values().collect())
    } else {
        Value::Object(fields.collect())
    }
}

/// The whole entries of a list attribute, and whether there were no others.
pub fn entries(span: &Span, key: &str) -> Option<(Vec<Value>, bool)> {
    match span.json(key).map(std::borrow::Cow::into_owned) {
        Some(Value::Array(entries)) => Some((entries, true)),
        Some(single) => Some((vec![single], true)),
        None => {
            let mut rest = span.text(&[key])?.trim_start().strip_prefix('[')?;
            let mut entries = Vec::new();
            loop {
                let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
                let Some(Ok(entry)) = stream.next() else { return Some((entries, false)) };
                entries.push(entry);
                rest = rest[stream.byte_offset()..].trim_start().trim_start_matches(',');
            }
        }
    }
}
