//! What is kept of a rollout's records.

use serde::Deserialize;
use serde_json::value::RawValue;
use told_core::{RequestUsage, Text, Timestamp};

#[derive(Clone, Default)]
pub struct Meta {
    pub id: String,
    pub root: Option<String>,
    pub started_at: Option<Timestamp>,
    pub cwd: Option<String>,
    pub release: Option<String>,
    pub base_instructions: Option<Text>,
    pub is_fork: bool,
    pub first_own_ordinal: Option<u64>,
    /// Its inherited records stay in another rollout.
    pub has_history_elsewhere: bool,
    pub spawn: Option<ThreadSpawn>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ThreadSpawn {
    pub parent_thread_id: String,
    pub depth: u32,
    pub agent_path: Option<String>,
    #[serde(alias = "agent_type")]
    pub agent_role: Option<String>,
}

pub struct Record {
    pub at: Option<Timestamp>,
    pub ordinal: Option<u64>,
    pub item: Item,
}

pub enum Item {
    Message {
        role: String,
        blocks: Vec<Block>,
    },
    /// A message between agents, in the second multi-agent version.
    Mail {
        author: String,
        blocks: Vec<Block>,
    },
    Thought(Text),
    Call {
        id: String,
        name: String,
        arguments: Text,
    },
    Output {
        id: String,
        text: Text,
    },
    /// Tool definitions, as JSON: offered from now on, or loaded by the search with this call id.
    Tools {
        search: Option<String>,
        json: Box<RawValue>,
    },
    Context {
        model: Option<String>,
        effort: Option<String>,
        developer_instructions: Option<Text>,
    },
    TurnStarted(String),
    TurnEnded(Option<Text>),
    TurnAborted,
    Error(String),
    RolledBack(usize),
    Usage {
        last: Option<RequestUsage>,
        /// The thread's running total, which tells a new request from a repeat of the last one's counts.
        total: Option<usize>,
    },
    ChildStarted {
        call: String,
        thread: String,
    },
    Compacted {
        summary: Text,
        kept: Vec<Item>,
    },
}

#[derive(Deserialize)]
pub struct Block {
    #[serde(rename = "type", default)]
    pub kind: String,
    #[serde(alias = "encrypted_content")]
    pub text: Option<Text>,
    /// Its entry in `content_item_kinds`.
    #[serde(skip)]
    pub label: Option<String>,
}
