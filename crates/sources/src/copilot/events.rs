//! One line of `events.jsonl`, with only the fields that told reads.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use told_core::{Text, Timestamp};

/// Families of events that say nothing about what an agent was told or did.
const PASSED_OVER: [&str; 8] =
    ["session.", "assistant.", "subagent.", "permission.", "tool.", "hook.", "skill.", "external_tool."];

pub struct Line {
    pub id: Option<String>,
    pub at: Option<Timestamp>,
    /// The child that it belongs to. The main agent's lines name none.
    pub agent: Option<String>,
    pub event: Event,
}

pub enum Event {
    Opened(Opening),
    SystemPrompt(Message),
    Heard(Message),
    Notified(Message),
    Responded(Response),
    Returned(ToolResult),
    Counted(Usage),
    Started(Child),
    /// The child's definition was chosen, or its model.
    Configured(Child),
    Completed(Child),
    Failed(Child),
    SkillLoaded(Skill),
    Hook(Hook),
    Compacted(Compaction),
    Aborted,
    PassedOver,
    Unknown(String),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    pub session_id: Option<String>,
    pub copilot_version: Option<String>,
    pub context: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub content: Text,
    /// The message as it was sent, with what the harness put around it.
    pub transformed_content: Option<Text>,
    pub source: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Response {
    pub content: Option<Text>,
    pub reasoning_text: Option<Text>,
    pub tool_requests: Option<Vec<ToolRequest>>,
    pub model: Option<String>,
    pub parent_tool_call_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolRequest {
    pub tool_call_id: String,
    pub name: String,
    pub arguments: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub tool_call_id: String,
    pub success: bool,
    pub result: Option<Output>,
    pub error: Option<Failure>,
    pub parent_tool_call_id: Option<String>,
}

#[derive(Deserialize)]
pub struct Output {
    pub content: Option<Text>,
}

#[derive(Deserialize)]
pub struct Failure {
    pub message: Option<Text>,
    pub code: Option<String>,
}

/// The harness writes some whole numbers with a decimal point.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    pub model: Option<String>,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub cache_read_tokens: Option<f64>,
    pub cache_write_tokens: Option<f64>,
    pub available_tool_count: Option<f64>,
    pub interaction_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Child {
    pub tool_call_id: Option<String>,
    pub agent_name: Option<String>,
    pub model: Option<String>,
    pub tools: Option<Vec<String>>,
    pub error: Option<String>,
}

#[derive(Deserialize)]
pub struct Skill {
    pub name: String,
    pub path: Option<String>,
    pub content: Option<Text>,
}

/// A run of a hook has one line with its input, and one with its output.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Hook {
    pub hook_invocation_id: String,
    pub input: Value,
    pub output: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compaction {
    pub summary_content: Option<Text>,
}

impl Line {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'a> {
            #[serde(rename = "type")]
            kind: String,
            #[serde(borrow)]
            data: Option<&'a RawValue>,
            id: Option<String>,
            timestamp: Option<String>,
            agent_id: Option<String>,
        }

        #[derive(Deserialize)]
        struct UsageRecord {
            usage: Usage,
        }

        let Envelope { kind, data, id, timestamp, agent_id } = serde_json::from_str(json)?;
        let data = data.map_or("{}", RawValue::get);
        let event = match &*kind {
            "session.start" | "session.resume" => Event::Opened(serde_json::from_str(data)?),
            "system.message" => Event::SystemPrompt(serde_json::from_str(data)?),
            "user.message" => Event::Heard(serde_json::from_str(data)?),
            "system.notification" => Event::Notified(serde_json::from_str(data)?),
            "assistant.message" => Event::Responded(serde_json::from_str(data)?),
            "tool.execution_complete" => Event::Returned(serde_json::from_str(data)?),
            "session.usage_record" => Event::Counted(serde_json::from_str::<UsageRecord>(data)?.usage),
            "subagent.started" => Event::Started(serde_json::from_str(data)?),
            "subagent.selected" | "subagent.configured" => Event::Configured(serde_json::from_str(data)?),
            "subagent.completed" => Event::Completed(serde_json::from_str(data)?),
            "subagent.failed" => Event::Failed(serde_json::from_str(data)?),
            "skill.invoked" => Event::SkillLoaded(serde_json::from_str(data)?),
            "hook.start" | "hook.end" if data.contains("\"subagentStart\"") => Event::Hook(serde_json::from_str(data)?),
            "session.compaction_complete" => Event::Compacted(serde_json::from_str(data)?),
            "abort" => Event::Aborted,
            _ if PASSED_OVER.iter().any(|family| kind.starts_with(family)) => Event::PassedOver,
            _ => Event::Unknown(kind),
        };
        Ok(Self { id, at: timestamp.and_then(|time| time.parse().ok()), agent: agent_id, event })
    }
}
