//! A span as it is kept: its place in the trace, what kind of work it stands for, and the attributes worth reading.

use super::wire::{self, Export, KeyValue};
use crate::json;
use crate::lines::{Records, Taken};
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;
use told_core::Timestamp;

/// What OpenInference writes in place of a hidden value. It was never sent.
pub const REDACTED: &str = "__REDACTED__";

#[derive(Default)]
pub struct Spans {
    pub spans: Vec<Span>,
    /// Some spans were left out because `told export` wrote them: they hold figures, not what was told.
    pub has_own_export: bool,
    /// Content that was exported as log events: the trace id, the span id and the attributes.
    pub details: Vec<(String, String, Attributes)>,
}

pub type Attributes = Vec<(String, Value)>;

#[derive(Clone)]
pub struct Span {
    pub trace: String,
    pub id: String,
    pub parent: Option<String>,
    pub name: String,
    pub start: u64,
    pub end: u64,
    pub error: Option<String>,
    pub kind: Kind,
    pub source: Arc<Source>,
    pub attributes: Attributes,
    pub has_dropped_attributes: bool,
    /// The length in characters at which one of its values was cut.
    pub value_limit: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Agent,
    Model,
    Tool,
    /// A LangChain runnable, which may be an agent, a node of one or a hook.
    Runnable,
    Other,
}

/// The instrumentation that wrote a span.
pub struct Source {
    pub dialect: Dialect,
    pub release: String,
    pub service: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    PydanticAi,
    OpenAiAgents,
    LangChain,
    Other,
}

impl Records for Spans {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        let export: Export = serde_json::from_str(json)?;
        if export.resource_spans.is_empty() && export.resource_logs.is_empty() {
            return Ok(Taken::Unknown("an export without spans".into()));
        }
        self.add(export);
        Ok(Taken::Known)
    }
}

impl Spans {
    pub fn add(&mut self, export: Export) {
        for batch in export.resource_spans.into_iter().chain(export.resource_logs) {
            let resource = pairs(batch.resource.attributes);
            let service = find(&resource, "service.name").and_then(Value::as_str);
            let service = service.filter(|name| !name.starts_with("unknown_service"));
            for scoped in batch.scopes {
                if scoped.scope.name == "told" {
                    self.has_own_export = true;
                    continue;
                }
                let source = Arc::new(Source::new(&scoped.scope, service));
                let spans = scoped.spans.into_iter().filter(|span| !span.span_id.is_empty());
                self.spans.extend(spans.map(|span| Span::new(span, source.clone())));
                for log in scoped.log_records {
                    let content = content_of(log.attributes);
                    self.details
                        .extend((!content.is_empty()).then(|| (hex(&log.trace_id), hex(&log.span_id), content)));
                }
            }
        }
    }
}

impl Source {
    fn new(scope: &wire::Scope, service: Option<&str>) -> Self {
        let name = scope.name.rsplit(['.', '/']).next().unwrap_or_default();
        let dialect = match name.replace('-', "_").trim_start_matches("openinference_instrumentation_") {
            "pydantic_ai" => Dialect::PydanticAi,
            "openai_agents" => Dialect::OpenAiAgents,
            "langchain" => Dialect::LangChain,
            _ => Dialect::Other,
        };
        Self {
            dialect,
            release: format!("{} {}", scope.name, scope.version).trim().into(),
            service: service.map(Into::into),
        }
    }
}

impl Span {
    fn new(wire: wire::Span, source: Arc<Source>) -> Self {
        let mut attributes = pairs(wire.attributes);
        attributes.extend(wire.events.into_iter().flat_map(|event| content_of(event.attributes)));
        let mut span = Self {
            trace: hex(&wire.trace_id),
            id: hex(&wire.span_id),
            parent: wire.parent_span_id.iter().any(|&byte| byte != 0).then(|| hex(&wire.parent_span_id)),
            name: wire.name,
            start: wire.start_time_unix_nano,
            end: wire.end_time_unix_nano,
            error: wire.status.filter(|status| status.code == wire::STATUS_ERROR).map(|status| status.message),
            kind: Kind::Other,
            source,
            attributes,
            has_dropped_attributes: wire.dropped_attributes_count > 0,
            value_limit: None,
        };
        span.kind = span.classify();
        span.value_limit = span.find_value_limit();
        span.forget_repeats();
        span
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        find(&self.attributes, key).filter(|value| *value != REDACTED)
    }

    /// The first of these attributes that holds text.
    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.get(key)?.as_str())
    }

    pub fn count(&self, keys: &[&str]) -> Option<usize> {
        let count = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
        keys.iter().find_map(|key| count(self.get(key)?)?.try_into().ok())
    }

    /// A structured attribute, whether it is a tree or JSON in a string.
    pub fn json(&self, key: &str) -> Option<Cow<'_, Value>> {
        match self.get(key)? {
            Value::String(text) => json::parse(text).ok().map(Cow::Owned),
            tree => Some(Cow::Borrowed(tree)),
        }
    }

    pub fn metadata(&self, key: &str) -> Option<String> {
        Some(self.json("metadata")?.get(key)?.as_str()?.into())
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.attributes.iter().any(|(key, _)| key.starts_with(prefix))
    }

    /// The agent that the span is, or belongs to.
    pub fn agent_name(&self) -> Option<String> {
        let named = self.text(&["gen_ai.agent.name", "agent.name", "agent_name"]).map(Into::into);
        named.or_else(|| self.metadata("lc_agent_name"))
    }

    pub fn tool_name(&self) -> &str {
        self.text(&["gen_ai.tool.name", "tool.name"]).unwrap_or(self.name.trim_start_matches("execute_tool "))
    }

    /// The Agents SDK's span for a handoff, which names neither the tool nor the call.
    pub fn is_handoff(&self) -> bool {
        self.kind == Kind::Tool && self.name.starts_with("handoff") && self.get("tool.name").is_none()
    }

    pub fn call_id(&self) -> Option<String> {
        let id = self.text(&["gen_ai.tool.call.id", "tool.id", "tool_call.id"]).map(Into::into);
        id.or_else(|| self.metadata("lc_tool_call_id"))
    }

    pub fn started_at(&self) -> Option<Timestamp> {
        time(self.start)
    }

    pub fn ended_at(&self) -> Option<Timestamp> {
        time(self.end)
    }

    fn classify(&self) -> Kind {
        let dialect = self.source.dialect;
        match (self.text(&["gen_ai.operation.name"]), self.text(&["openinference.span.kind"])) {
            (Some("chat" | "text_completion" | "generate_content"), _) | (_, Some("LLM")) => Kind::Model,
            (Some("execute_tool"), _) | (_, Some("TOOL")) => Kind::Tool,
            (Some("invoke_agent"), _) => Kind::Agent,
            (_, Some("AGENT" | "CHAIN")) if dialect == Dialect::LangChain => Kind::Runnable,
            // The Agents SDK marks a whole workflow as an agent too.
            (_, Some("AGENT")) if dialect != Dialect::OpenAiAgents => Kind::Agent,
            (_, Some("AGENT")) if self.text(&["agent.name", "graph.node.id"]).is_some() => Kind::Agent,
            (None, None) if self.name == "agent run" => Kind::Agent,
            (None, None) if self.name == "running tool" => Kind::Tool,
            // The limit on attributes can cost a span its kind.
            (None, None) if self.has_dropped_attributes && self.has_prefix("llm.") => Kind::Model,
            _ => Kind::Other,
        }
    }

    /// A limit on length leaves no mark, except that a long value which should be JSON stops short.
    fn find_value_limit(&self) -> Option<usize> {
        const JSON_KEYS: [&str; 6] = [
            "gen_ai.input.messages",
            "gen_ai.tool.definitions",
            "input.value",
            "output.value",
            "llm.invocation_parameters",
            "metadata",
        ];
        let is_cut = |text: &&str| {
            text.starts_with("{\"") && !text.ends_with('}') || text.starts_with("[{") && !text.ends_with(']')
        };
        let mut values = JSON_KEYS.iter().filter(|_| self.kind == Kind::Model).filter_map(|key| self.text(&[key]));
        values.find(is_cut).map(|text| text.chars().count())
    }

    /// Most of a trace is the same conversation over again, on spans and in attributes that are never read.
    fn forget_repeats(&mut self) {
        let is_whole = |prefix| !self.has_dropped_attributes && self.has_prefix(prefix);
        let has_input = is_whole("llm.input_messages.");
        let has_output = is_whole("llm.output_messages.") && is_whole("llm.tools.");
        let kind = self.kind;
        self.attributes.retain(|(key, _)| match (kind, key.as_str()) {
            (Kind::Other, _) | (_, "pydantic_ai.all_messages" | "logfire.json_schema") => false,
            (Kind::Runnable, key) => key == "metadata",
            (Kind::Model, "input.value") => !has_input,
            (Kind::Model, "output.value") => !has_output,
            _ => true,
        });
    }
}

fn pairs(attributes: Vec<KeyValue>) -> Attributes {
    attributes.into_iter().map(KeyValue::into_pair).collect()
}

/// The attributes of an event that describe its span's request.
fn content_of(attributes: Vec<KeyValue>) -> Attributes {
    attributes.into_iter().filter(|pair| pair.key.starts_with("gen_ai.")).map(KeyValue::into_pair).collect()
}

fn find<'a>(attributes: &'a Attributes, key: &str) -> Option<&'a Value> {
    attributes.iter().find(|(found, _)| found == key).map(|(_, value)| value)
}

fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

fn time(nanoseconds: u64) -> Option<Timestamp> {
    Timestamp::from_nanosecond(nanoseconds.into()).ok().filter(|_| nanoseconds > 0)
}
