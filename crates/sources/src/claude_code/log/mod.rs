//! One log file, as the threads of conversation that it holds.

mod attachment;
mod message;
mod thread;
mod traffic;
mod voice;
mod wire;

pub use attachment::{Attachment, Listed, Payload, ToolList};
pub use message::{Block, Said, ToolCall, ToolResult};
pub use thread::{Body, Entry, Owner, Thread, Writer};
pub use voice::{Notice, Voice};

use crate::json;
use crate::lines::{Records, Taken};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;
use std::hash::BuildHasher;
use std::sync::Arc;
use wire::Record;

/// Record types that are known to say nothing about a delegation.
const BOOKKEEPING: [&str; 22] = [
    "agent-name",
    "agent-setting",
    "agent-color",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "atis-latch",
    "call-started",
    "cost-state",
    "custom-title",
    "declined-call",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "queue-operation",
    "summary",
    "tag",
    "tools-used",
    "worktree-state",
];

/// A hash of one of the log's ids.
pub type Key = u64;

#[derive(Default)]
pub struct Log {
    pub threads: Vec<Thread>,
    pub session_id: Option<String>,
    /// Keep children's tool traffic whole, as a parent's always is. It is most of a log, and only a window needs it.
    pub keeps_all: bool,
    by_owner: FxHashMap<Owner, usize>,
    thread_of: FxHashMap<Key, usize>,
    last_inline: Option<usize>,
    writer: Arc<Writer>,
    raw_cwd: String,
}

pub fn key(id: &str) -> Key {
    FxBuildHasher.hash_one(id)
}

impl Records for Log {
    fn push(&mut self, line: &str) -> serde_json::Result<Taken> {
        let abridged = traffic::abridged(line);
        let record = &mut match abridged.as_ref().and_then(traffic::record) {
            Some(record) => record,
            None => serde_json::from_str(line)?,
        };
        if self.session_id.is_none() {
            self.session_id = record.session_id.filter(|_| record.uuid.is_some()).map(Into::into);
        }
        if BOOKKEEPING.contains(&record.kind) {
            return Ok(Taken::Known);
        }
        if let Some(progress) = record.data.as_ref().filter(|data| data.kind == Some("agent_progress"))
            && let (Some(call), Some(message)) = (record.parent_tool_use_id, progress.message)
            && let Ok(mut repeated) = serde_json::from_str(message.get())
        {
            self.add(Owner::Progress(key(call)), &mut repeated);
        }
        Ok(self.add(self.owner(record), record))
    }
}

impl Log {
    fn owner(&self, record: &Record) -> Owner {
        match (record.agent_id, record.is_sidechain) {
            (Some(agent), Some(true) | None) => Owner::Agent(agent.into()),
            (None, Some(true)) => {
                let parent = record.parent_uuid.or(record.logical_parent_uuid);
                let thread = parent.and_then(|parent| self.thread_of.get(&key(parent)).copied().or(self.last_inline));
                let known = thread.map(|thread| self.threads[thread].owner.clone());
                known
                    .filter(|owner| *owner != Owner::Lead)
                    .unwrap_or(Owner::Inline(key(record.uuid.unwrap_or_default())))
            }
            _ => Owner::Lead,
        }
    }

    fn add(&mut self, owner: Owner, record: &mut Record) -> Taken {
        self.note_writer(record);
        let keeps_all = self.keeps_all || owner == Owner::Lead;
        let is_inline = matches!(owner, Owner::Inline(_));
        let number = *self.by_owner.entry(owner).or_insert_with_key(|owner| {
            self.threads.push(Thread::new(owner.clone()));
            self.threads.len() - 1
        });
        let thread = &mut self.threads[number];
        let id = record.uuid.map(key);
        if id.is_some_and(|id| thread.positions.contains_key(&id)) {
            return Taken::Known;
        }
        let mut taken = Taken::Known;
        let body = match (record.kind, record.message.take()) {
            ("user", Some(message)) => Body::Heard(message::heard(message, record, thread, keeps_all)),
            ("assistant", Some(message)) => Body::Said(message::said(message, record, keeps_all)),
            ("system", _) if record.subtype == Some("compact_boundary") => {
                Body::Compaction { preserved: preserved(record) }
            }
            ("system" | "progress", _) => Body::Link,
            ("attachment" | "api-request-shape", _) => match attachment::read(record) {
                Ok(attachment) => attachment.map_or(Body::Link, |attachment| Body::Attached(attachment.into())),
                Err(unknown) => {
                    taken = Taken::Unknown(unknown);
                    Body::Link
                }
            },
            ("fork-context-ref", _) => {
                thread.is_fork |= record.parent_last_uuid.is_some();
                Body::Link
            }
            (other, _) => {
                taken = Taken::Unknown(other.into());
                Body::Link
            }
        };
        if thread.tool_limits.is_none() {
            thread.tool_limits = record.tool_limits.and_then(json::decode);
        }
        if id.is_some() || !matches!(body, Body::Link) {
            let at = record.timestamp.and_then(|time| time.parse().ok());
            thread.push(Entry { id, parent: record.parent_uuid.map(key), at, writer: self.writer.clone(), body });
        }
        if is_inline {
            self.thread_of.extend(id.map(|id| (id, number)));
            self.last_inline = Some(number);
        }
        taken
    }

    fn note_writer(&mut self, record: &Record) {
        if let (Some(cwd), version) = (record.cwd, record.version.unwrap_or_default())
            && (cwd.whole != self.raw_cwd || version != self.writer.version)
        {
            self.raw_cwd = cwd.whole.into();
            self.writer = Arc::new(Writer { cwd: json::parse(cwd.whole).unwrap_or_default(), version: version.into() });
        }
    }

    /// Whether a child in this log turned out to be a parent, whose tool traffic was not kept.
    pub fn lacks_a_window(&self) -> bool {
        !self.keeps_all && self.threads.iter().any(|thread| thread.spawns && matches!(thread.owner, Owner::Agent(_)))
    }
}

fn preserved(record: &Record) -> Option<(Key, Key)> {
    let metadata: Value = json::decode(record.compact_metadata?)?;
    let end = |name: &str| metadata["preservedSegment"][name].as_str().map(key);
    end("headUuid").zip(end("tailUuid"))
}
