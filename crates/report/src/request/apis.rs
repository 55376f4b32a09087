//! Writes a prompt for each of the three APIs that providers speak, and reads their responses.

use super::Prompt;
use serde_json::{Value, json};
use told_core::{RequestUsage, exported};

/// The Messages API requires a limit, which not every log records.
const MAX_TOKENS: usize = 8192;

exported! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Api {
        Messages,
        Responses,
        Chat,
    }
}

/// What a model wrote in answer to one request.
pub struct Response {
    /// As the Messages API has them.
    pub blocks: Vec<Value>,
    pub usage: Option<RequestUsage>,
    pub is_cut: bool,
    pub is_refusal: bool,
}

impl Api {
    /// OpenAI's reasoning models take tools only through the Responses API, and Codex speaks no other.
    pub fn of(model: &str, harness: &str) -> Self {
        let name = model.rsplit('/').next().unwrap_or(model);
        let generation = name
            .strip_prefix("gpt-")
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok());
        let reasons = generation >= Some(5) && generation != Some(35)
            || name.strip_prefix('o').is_some_and(|rest| rest.starts_with(char::is_numeric));
        match () {
            () if harness == "codex" => Self::Responses,
            () if harness == "claude-code" || name.contains("claude") => Self::Messages,
            () if reasons || name.contains("codex") => Self::Responses,
            () => Self::Chat,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Messages => "Anthropic's Messages API",
            Self::Responses => "OpenAI's Responses API",
            Self::Chat => "Chat Completions",
        }
    }

    /// What follows `/v1` in its address.
    pub fn path(self) -> &'static str {
        match self {
            Self::Messages => "/messages",
            Self::Responses => "/responses",
            Self::Chat => "/chat/completions",
        }
    }

    /// The field that limits a response's tokens.
    pub fn limit_field(self) -> &'static str {
        if self == Self::Responses { "max_output_tokens" } else { "max_tokens" }
    }

    /// None if it is not a response of this API.
    pub fn read(self, body: &Value) -> Option<Response> {
        let count = |pointer: &str| body["usage"].pointer(pointer).and_then(Value::as_u64).unwrap_or_default() as usize;
        // OpenAI counts what was read from the cache as input too.
        let usage = |input: &str, output: &str| {
            let cache_read = count(&format!("/{input}_details/cached_tokens"));
            RequestUsage {
                input: count(&format!("/{input}")).saturating_sub(cache_read),
                cache_read,
                output: count(output),
                ..RequestUsage::default()
            }
        };
        let (blocks, usage, ending): (Vec<Value>, _, _) = match self {
            Self::Messages => {
                let (cache_write, cache_read) =
                    (count("/cache_creation_input_tokens"), count("/cache_read_input_tokens"));
                let usage = RequestUsage { cache_write, cache_read, ..usage("input_tokens", "/output_tokens") };
                (body["content"].as_array()?.clone(), usage, &body["stop_reason"])
            }
            Self::Responses => {
                let blocks = body["output"].as_array()?.iter().flat_map(|item| match item["type"].as_str() {
                    Some("message") => items(&item["content"]).flat_map(|part| said(part, "text")).collect(),
                    Some("function_call") => vec![called(&item["call_id"], item)],
                    Some("custom_tool_call") => vec![json!({ "type": "tool_use", "id": item["call_id"], "name": item["name"], "input": item["input"] })],
                    _ => Vec::new(),
                });
                (blocks.collect(), usage("input_tokens", "/output_tokens"), &body["incomplete_details"]["reason"])
            }
            Self::Chat => {
                let choice = body["choices"].get(0)?;
                let calls = items(&choice["message"]["tool_calls"]).map(|call| called(&call["id"], &call["function"]));
                let blocks = said(&choice["message"], "content").into_iter().chain(calls);
                (blocks.collect(), usage("prompt_tokens", "/completion_tokens"), &choice["finish_reason"])
            }
        };
        let ending = ending.as_str().unwrap_or_default();
        Some(Response {
            is_cut: ["max_tokens", "max_output_tokens", "length", "model_context_window_exceeded"].contains(&ending),
            is_refusal: ["refusal", "content_filter"].contains(&ending)
                || blocks.iter().any(|block| block["refusal"] == true),
            usage: body["usage"].is_object().then_some(usage),
            blocks,
        })
    }
}

impl Prompt {
    pub fn body(&self) -> Value {
        let mut body = json!({ "model": self.model });
        match self.api {
            Api::Messages => self.write_messages(&mut body),
            Api::Responses => self.write_responses(&mut body),
            Api::Chat => self.write_chat(&mut body),
        }
        if !self.tools.is_empty() {
            body["tools"] = self.tools.iter().map(|tool| self.written_tool(tool)).collect();
        }
        self.settings.iter().for_each(|(name, value)| body[name] = value.clone());
        body
    }

    fn write_messages(&self, body: &mut Value) {
        body["max_tokens"] = MAX_TOKENS.into();
        if !self.system.is_empty() {
            body["system"] = self.system.clone().into();
        }
        let mut messages = self.messages.clone();
        let blocks = messages.iter_mut().filter_map(|message| message["content"].as_array_mut()).flatten();
        // This API has no call that takes free text.
        for input in blocks.filter_map(|block| block.get_mut("input")).filter(|input| !input.is_object()) {
            *input = json!({ "input": input.take() });
        }
        body["messages"] = messages.into();
    }

    fn write_responses(&self, body: &mut Value) {
        let mut input: Vec<Value> = Vec::new();
        let mut free_text_calls = Vec::new();
        let later_system = json!({ "role": "system", "content": self.system.get(1..).unwrap_or_default() });
        for message in [&later_system].into_iter().chain(&self.messages) {
            let role = message["role"].as_str().filter(|role| *role != "system").unwrap_or("developer");
            let mut is_open = false;
            for block in blocks(message) {
                let (id, name, arguments) = (&block["id"], &block["name"], &block["input"]);
                let item = match block["type"].as_str() {
                    Some("text") => {
                        let kind = if role == "assistant" { "output_text" } else { "input_text" };
                        let part = json!({ "type": kind, "text": block["text"] });
                        if let Some(parts) =
                            input.last_mut().filter(|_| is_open).and_then(|last| last["content"].as_array_mut())
                        {
                            parts.push(part);
                            continue;
                        }
                        json!({ "type": "message", "role": role, "content": [part] })
                    }
                    Some("tool_use") if arguments.is_string() => {
                        free_text_calls.push(id.clone());
                        json!({ "type": "custom_tool_call", "call_id": id, "name": name, "input": arguments })
                    }
                    Some("tool_use") => {
                        json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() })
                    }
                    Some("tool_result") => {
                        let id = &block["tool_use_id"];
                        let kind = if free_text_calls.contains(id) {
                            "custom_tool_call_output"
                        } else {
                            "function_call_output"
                        };
                        json!({ "type": kind, "call_id": id, "output": text_of(&blocks(&block)) })
                    }
                    _ => continue,
                };
                is_open = item["type"] == "message";
                input.push(item);
            }
        }
        self.system.first().into_iter().for_each(|first| body["instructions"] = first["text"].clone());
        (body["input"], body["store"]) = (input.into(), false.into());
    }

    fn write_chat(&self, body: &mut Value) {
        let system = json!({ "role": "system", "content": self.system });
        let mut messages: Vec<Value> = Vec::new();
        for message in [&system].into_iter().chain(&self.messages) {
            let blocks = blocks(message);
            let of_type = |kind| blocks.iter().filter(move |block| block["type"] == kind);
            messages.extend(of_type("tool_result").map(|result| {
                json!({ "role": "tool", "tool_call_id": result["tool_use_id"], "content": text_of(&self::blocks(result)) })
            }));
            let calls = of_type("tool_use").map(|call| {
                let arguments = if call["input"].is_object() { call["input"].clone() } else { json!({ "input": call["input"] }) };
                json!({ "id": call["id"], "type": "function", "function": { "name": call["name"], "arguments": arguments.to_string() } })
            });
            let (calls, text): (Vec<_>, _) = (calls.collect(), text_of(&blocks));
            // Many local models' templates refuse two messages in a row from one side.
            match messages.last_mut().filter(|last| last["role"] == message["role"]).map(|last| &mut last["content"]) {
                _ if !calls.is_empty() => {
                    messages.push(json!({ "role": "assistant", "content": text, "tool_calls": calls }))
                }
                _ if text.is_empty() => {}
                Some(Value::String(earlier)) => earlier.extend(["\n\n", &text]),
                _ => messages.push(json!({ "role": message["role"], "content": text })),
            }
        }
        body["messages"] = messages.into();
    }

    fn written_tool(&self, tool: &Value) -> Value {
        let mut schema = Some(&tool["input_schema"])
            .filter(|schema| schema.is_object())
            .cloned()
            .unwrap_or(json!({ "type": "object" }));
        if self.api == Api::Messages {
            let mut tool = tool.clone();
            tool["input_schema"] = schema;
            return tool;
        }
        // OpenAI refuses the schema of an object that lists no properties.
        if schema.get("properties").is_none() {
            schema["properties"] = json!({});
        }
        let (name, description) = (&tool["name"], tool["description"].as_str().unwrap_or_default());
        let takes_free_text =
            || self.messages.iter().flat_map(blocks).any(|block| block["name"] == *name && block["input"].is_string());
        match self.api {
            Api::Responses if takes_free_text() => {
                json!({ "type": "custom", "name": name, "description": description })
            }
            Api::Responses => {
                json!({ "type": "function", "name": name, "description": description, "strict": false, "parameters": schema })
            }
            _ => {
                json!({ "type": "function", "function": { "name": name, "description": description, "parameters": schema } })
            }
        }
    }
}

impl Response {
    pub fn text(&self) -> String {
        text_of(&self.blocks)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The content of a message or a result, which may be a bare string.
fn blocks(holder: &Value) -> Vec<Value> {
    match &holder["content"] {
        Value::String(text) => vec![json!({ "type": "text", "text": text })],
        content => items(content).cloned().collect(),
    }
}

fn text_of(blocks: &[Value]) -> String {
    blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n\n")
}

/// The text block for one of OpenAI's messages, or a part of one, which holds its words in `field` or in `refusal`.
fn said(message: &Value, field: &str) -> Option<Value> {
    let words = |field: &str| message[field].as_str().filter(|words| !words.trim().is_empty());
    let refusal = words("refusal").map(|words| json!({ "type": "text", "text": words, "refusal": true }));
    refusal.or_else(|| Some(json!({ "type": "text", "text": words(field)? })))
}

fn called(id: &Value, function: &Value) -> Value {
    let arguments = &function["arguments"];
    let input = arguments.as_str().and_then(|json| serde_json::from_str(json).ok()).unwrap_or(arguments.clone());
    json!({ "type": "tool_use", "id": id, "name": function["name"], "input": input })
}
