//! What the three generations of OpenCode's store have in common: sessions, and their records as JSON.

use serde_json::Value;
use std::path::PathBuf;
use told_core::Timestamp;

/// Oldest first. An upgrade copies sessions under the same ids, and the newest copy counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    Files,
    First,
    Second,
}

#[derive(Clone)]
pub struct Session {
    pub generation: Generation,
    /// The database, or the session's own file.
    pub log: PathBuf,
    pub id: String,
    pub parent: Option<String>,
    pub directory: String,
    pub title: String,
    pub release: Option<String>,
    pub agent: Option<String>,
    /// A list of permission rules.
    pub permission: Value,
    pub created: Option<Timestamp>,
    /// Differs whenever its records do.
    pub stamp: [i64; 3],
}

#[derive(Default)]
pub struct Records {
    pub messages: Vec<StoredMessage>,
    /// In 2.x, the values that the system prompt was made of, by key.
    pub instructions: Option<serde_json::Map<String, Value>>,
}

#[derive(Default)]
pub struct StoredMessage {
    pub id: String,
    /// Its type, where that is a column.
    pub kind: Option<String>,
    pub json: String,
    /// In order.
    pub parts: Vec<String>,
}

pub fn time(milliseconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds?).ok()
}
