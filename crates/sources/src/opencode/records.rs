//! The JSON of messages and their parts, in the spellings of 1.x and 2.x.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use told_core::{RequestUsage, Text};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub role: Option<String>,
    pub time: Times,
    pub agent: Option<String>,
    /// The agent, before it had a field of its own.
    pub mode: Option<String>,
    #[serde(rename = "modelID")]
    model_id: Option<String>,
    model: Value,
    pub path: Value,
    pub tokens: Option<Tokens>,
    pub finish: Option<String>,
    pub error: Value,
    /// `true` on the reply that compaction wrote; in 2.x, that text itself.
    pub summary: Value,
    /// In 2.x, the end of the conversation as a compaction wrote it out beside its summary.
    recent: Value,
    metadata: Value,
    /// The tools that were switched off.
    pub tools: Value,
    pub text: Option<Text>,
    pub content: Vec<Piece>,
    pub files: Vec<Value>,
    pub outcome: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Times {
    #[serde(alias = "start")]
    pub created: Option<i64>,
    #[serde(alias = "end")]
    pub completed: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tokens {
    input: f64,
    output: f64,
    reasoning: f64,
    cache: Cache,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cache {
    read: f64,
    write: f64,
}

/// A part of a message.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Piece {
    #[serde(rename = "type")]
    pub kind: String,
    pub text: Option<Text>,
    /// The harness added it.
    pub synthetic: bool,
    /// It is for the screen only.
    pub ignored: bool,
    pub mime: Option<String>,
    #[serde(alias = "name")]
    pub tool: String,
    /// In 1.x, the provider's id for a call; in 2.x `id` is.
    #[serde(rename = "callID")]
    pub call_id: Option<String>,
    pub id: Option<String>,
    pub state: Option<State>,
    pub tail_start_id: Option<String>,
    pub time: Times,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub status: String,
    pub input: Option<Box<RawValue>>,
    output: Option<Text>,
    content: Vec<Piece>,
    error: Value,
    pub metadata: Option<Metadata>,
    pub time: Times,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    #[serde(rename = "sessionId", alias = "sessionID")]
    pub session: Option<String>,
    /// The instruction files that came with a `read`.
    pub loaded: Value,
    pub exit: Value,
}

impl Message {
    pub fn recent(&self) -> Option<&str> {
        self.recent.as_str().or(self.metadata["recent"].as_str()).filter(|text| !text.is_empty())
    }

    pub fn model(&self) -> Option<&str> {
        self.model_id.as_deref().or(self.model["id"].as_str())
    }
}

impl Tokens {
    /// A request that failed is stored with zeros.
    pub fn usage(&self) -> Option<RequestUsage> {
        let usage = RequestUsage {
            input: self.input as usize,
            cache_write: self.cache.write as usize,
            hour_cache_write: 0,
            cache_read: self.cache.read as usize,
            // `output` is the provider's count less `reasoning`, so it can even be negative.
            output: (self.output + self.reasoning) as usize,
        };
        (usage.sent() > 0).then_some(usage)
    }
}

impl State {
    /// Its result or its error.
    pub fn text(&self) -> Option<Text> {
        let blocks = || {
            (!self.content.is_empty()).then(|| {
                self.content.iter().filter_map(|block| block.text.as_deref()).collect::<Vec<_>>().join("\n").into()
            })
        };
        error_message(&self.error).map(Into::into).or_else(|| self.output.clone()).or_else(blocks)
    }
}

pub fn error_message(error: &Value) -> Option<&str> {
    error.as_str().or(error["message"].as_str()).or(error["data"]["message"].as_str()).or(error["name"].as_str())
}
