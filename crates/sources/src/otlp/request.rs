//! What one model span records of its request, its reply and its tools, and what it lost.

use super::messages::{Item, Role, entries, first, read_message, read_part, string, unflatten};
use super::span::{Dialect, Span};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Messages {
    pub items: Vec<Item>,
    /// Messages after these are missing.
    pub is_cut: bool,
    /// How many items there are from the start of the last user message on.
    pub latest: usize,
}

pub struct Offer {
    /// Each as `{name, description, input_schema}`.
    pub tools: Vec<Value>,
    pub is_complete: bool,
}

impl Messages {
    const LOST: Self = Self { items: Vec::new(), is_cut: true, latest: 0 };

    fn read((messages, is_whole): (Vec<Value>, bool)) -> Self {
        let (mut items, mut last_user) = (Vec::new(), 0);
        for message in &messages {
            let start = items.len();
            read_message(message, &mut items);
            if items[start..].iter().any(|item| matches!(item, Item::Text(Role::User, _))) {
                last_user = start;
            }
        }
        Self { latest: items.len() - last_user, items, is_cut: !is_whole }
    }

    /// Forgets the texts that end where the trace cuts its values, since each is only a beginning.
    fn within(mut self, limit: Option<usize>) -> Self {
        for item in &mut self.items {
            if let Item::Text(_, text) | Item::Result { text, .. } | Item::Call { arguments: text, .. } = item {
                text.take_if(|text| limit.is_some_and(|limit| text.len() >= limit && text.chars().count() == limit));
            }
        }
        self
    }

    /// Whether the words of every message are there.
    pub fn is_readable(&self) -> bool {
        !self.is_cut && !self.items.iter().any(|item| matches!(item, Item::Text(Role::User | Role::Assistant, None)))
    }
}

/// The request's messages, with the system prompt first.
pub fn input(span: &Span) -> Messages {
    let mut messages =
        entries(span, "gen_ai.input.messages").map_or_else(|| open_inference_input(span), Messages::read);
    let mut system = Vec::new();
    match (entries(span, "gen_ai.system_instructions"), span.text(&["gen_ai.system_instructions"])) {
        (Some((parts, is_whole)), _) => {
            parts.iter().for_each(|part| read_part(Role::System, part, &mut system));
            system.extend((!is_whole).then_some(Item::Text(Role::System, None)));
        }
        (None, Some(text)) => system.push(Item::Text(Role::System, Some(text.into()))),
        (None, None) if matches!(messages.items.first(), Some(Item::Text(Role::System, _))) => {}
        (None, None) => {
            let parameters = span.json("llm.invocation_parameters");
            let echoed = parameters.as_ref().and_then(|parameters| parameters.get("instructions")?.as_str());
            // Where messages are hidden, an empty system prompt cannot be told from a hidden one.
            let is_lost = messages.is_cut && messages.items.is_empty() && span.get("gen_ai.input.messages").is_none()
                || span.get("pydantic_ai.instructions").is_some_and(|listed| listed != "[]")
                || span.error.is_some() && span.source.dialect == Dialect::OpenAiAgents;
            system.extend((echoed.is_some() || is_lost).then(|| Item::Text(Role::System, echoed.map(Into::into))));
        }
    }
    // Pydantic AI sends `system_prompt` before `instructions`; an instrumentation may also repeat one as the other.
    let leading = messages.items.iter().take_while(|item| matches!(item, Item::Text(Role::System, _))).count();
    system.retain(|item| !messages.items[..leading].contains(item));
    messages.items.splice(leading..leading, system);
    messages.within(span.value_limit)
}

fn open_inference_input(span: &Span) -> Messages {
    let (start, mut flattened) = unflatten(span, "llm.input_messages.");
    if !span.has_dropped_attributes && !flattened.is_empty() {
        return Messages::read((flattened, true));
    }
    let raw = span.json("input.value").and_then(|raw| {
        let list = first(&raw, &["messages", "input"]).unwrap_or(&raw).as_array()?;
        Some(list.first().and_then(Value::as_array).unwrap_or(list).clone())
    });
    match raw {
        Some(mut whole) => {
            let is_system = |message: &Value| {
                matches!(Messages::read((vec![message.clone()], true)).items[..], [Item::Text(Role::System, _), ..])
            };
            if !whole.first().is_some_and(is_system) {
                whole.splice(..0, flattened.into_iter().take(1).filter(is_system));
            }
            Messages::read((whole, true))
        }
        None if start > 0 => Messages::LOST,
        None => {
            // The last message that was kept may be partial.
            flattened.pop();
            Messages::read((flattened, false))
        }
    }
}

pub fn output(span: &Span) -> Messages {
    let flattened = || Some(unflatten(span, "llm.output_messages.").1).filter(|list| !list.is_empty());
    let raw = || {
        let raw = span.json("output.value")?;
        let list = raw.pointer("/generations/0").or_else(|| first(&raw, &["output", "choices"])).unwrap_or(&raw);
        list.as_array().cloned()
    };
    let open_inference =
        || if span.has_dropped_attributes { raw().or_else(flattened) } else { flattened().or_else(raw) };
    let messages = entries(span, "gen_ai.output.messages").or_else(|| Some((open_inference()?, true)));
    messages.map_or(Messages::LOST, Messages::read).within(span.value_limit)
}

/// Whether the reply was stopped by the limit on output tokens.
pub fn hit_output_limit(span: &Span) -> bool {
    let reason =
        span.text(&["llm.finish_reason"]).or_else(|| span.get("gen_ai.response.finish_reasons")?.get(0)?.as_str());
    matches!(reason, Some("length" | "max_tokens" | "max_output_tokens"))
}

/// Whether earlier turns stayed on the provider's server.
pub fn continues_on_server(span: &Span) -> bool {
    span.json("llm.invocation_parameters")
        .is_some_and(|sent| first(&sent, &["previous_response_id", "conversation"]).is_some())
}

/// The tools that the model was offered.
pub fn offer(span: &Span) -> Offer {
    let whole = |tools: &[Value]| Offer { tools: tools.iter().filter_map(schema).collect(), is_complete: true };
    let listed = entries(span, "gen_ai.tool.definitions").unwrap_or_else(|| {
        let (_, flattened) = unflatten(span, "llm.tools.");
        let parse = |entry: &Value| crate::json::parse(entry.pointer("/tool/json_schema")?.as_str()?).ok();
        let tools: Vec<Value> = flattened.iter().filter_map(parse).collect();
        let is_whole = !tools.is_empty() && tools.len() == flattened.len() && !span.has_dropped_attributes;
        (tools, is_whole)
    });
    if listed.1 {
        return whole(&listed.0);
    }
    if let Some(sent) = span.json("model_request_parameters") {
        let lists = ["function_tools", "output_tools", "builtin_tools", "native_tools"]
            .iter()
            .filter_map(|key| sent.get(key)?.as_array());
        return whole(&lists.flatten().cloned().collect::<Vec<_>>());
    }
    for key in ["llm.invocation_parameters", "output.value", "input.value"] {
        if let Some(tools) = span.json(key).as_ref().and_then(|sent| sent.get("tools")?.as_array()) {
            return whole(tools);
        }
    }
    // LangChain records every parameter of a call, so one that names no tools had none.
    let had_none = span.source.dialect == Dialect::LangChain
        && listed.0.is_empty()
        && span.json("llm.invocation_parameters").is_some();
    Offer { is_complete: had_none, ..whole(&listed.0) }
}

fn schema(tool: &Value) -> Option<Value> {
    let tool = tool.get("function").unwrap_or(tool);
    let name = Some(string(tool, &["name", "type", "kind"])).filter(|name| !name.is_empty())?;
    let parameters = first(tool, &["parameters", "parameters_json_schema", "input_schema"]);
    Some(json!({"name": name, "description": string(tool, &["description"]), "input_schema": parameters}))
}

/// Why a text of this span is missing, and which setting records it.
pub fn text_gap(span: &Span) -> String {
    let is_open_inference = span.get("openinference.span.kind").is_some();
    match span.value_limit {
        Some(limit) => return limit_gap(limit),
        None if span.has_dropped_attributes => DROPPED,
        None if span.error.is_some() => "The model call failed, and its span was left without this text.",
        None if is_open_inference => {
            "The trace hides this text. Unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and the other \
             OPENINFERENCE_HIDE_ settings to record it."
        }
        None if span.source.dialect == Dialect::PydanticAi => {
            "The trace was recorded without content. Set include_content=True in InstrumentationSettings to record it."
        }
        None => {
            "The trace holds no content. Record gen_ai.system_instructions, gen_ai.input.messages and \
             gen_ai.output.messages; most instrumentations need OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT set."
        }
    }
    .into()
}

/// Why the tool list is not complete, and what records it.
pub fn tools_gap(span: &Span) -> String {
    match span.value_limit {
        Some(limit) => return limit_gap(limit),
        None if span.has_dropped_attributes => DROPPED,
        None if span.source.dialect == Dialect::OpenAiAgents && span.name == "generation" => {
            "Over Chat Completions the Agents SDK's trace holds no tool definitions. The Responses API records them."
        }
        None if span.get("openinference.span.kind").is_some() => {
            "The trace holds no tool definitions. They belong in llm.tools, which OPENINFERENCE_HIDE_INPUTS removes."
        }
        None => "The trace holds no tool definitions. Record gen_ai.tool.definitions on each model span, as [] if there are none.",
    }
    .into()
}

const DROPPED: &str =
    "The span had more attributes than the SDK keeps. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT to record them all.";

fn limit_gap(limit: usize) -> String {
    let limit = told_core::text::thousands(limit);
    format!(
        "The trace cuts its values at {limit} characters. Unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT to record them whole."
    )
}
