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

use crate::lines::{Records, Taken};
use crate::{json, recent};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;
use std::hash::BuildHasher;
use std::sync::Arc;
use told_core::Text;
use wire::Record;

/// Record types that are known to say nothing about a delegation.
const BOOKKEEPING: [&str; 21] = [
    "agent-name",
    "agent-setting",
    "agent-color",
    "ai-title",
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
    /// Keep children's tool traffic whole, as a parent's always is. It is most of a log, and only a window needs it.
    pub keeps_all: bool,
    /// The file is not where the harness left it, so it may be several sessions that were joined.
    pub may_be_joined: bool,
    by_owner: FxHashMap<Owner, usize>,
    thread_of: FxHashMap<Key, usize>,
    last_inline: Option<usize>,
    writer: Arc<Writer>,
    raw_cwd: String,
    offset: u64,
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
        if BOOKKEEPING.contains(&record.kind) {
            return Ok(Taken::Known);
        }
        if let Some(progress) = record.data.as_ref().filter(|data| data.kind == Some("agent_progress"))
            && let (Some(call), Some(message)) = (record.parent_tool_use_id, progress.message)
            && let Ok(mut repeated) = serde_json::from_str(message.get())
        {
            self.add(Owner::Progress(key(call)), &mut repeated);
        }
        self.note_next_session(record);
        Ok(self.add(self.owner(record), record))
    }

    fn start_line(&mut self, offset: u64) {
        self.offset = offset;
    }

    fn clear(&mut self) {
        *self = Self { keeps_all: self.keeps_all, may_be_joined: self.may_be_joined, ..Self::default() };
    }

    fn is_conversation(line: &str) -> bool {
        json::parse::<Value>(line).is_ok_and(|record| {
            (record["type"] == "user" || record["type"] == "assistant") && record["message"].is_object()
        })
    }
}

impl Log {
    /// Starts another lead at a first message that names another session.
    ///
    /// A copied session also changes its id, but within one chain of records.
    fn note_next_session(&mut self, record: &Record) {
        let is_first = record.uuid.is_some() && record.parent_uuid.or(record.logical_parent_uuid).is_none();
        if self.may_be_joined
            && is_first
            && self.owner(record) == Owner::Lead
            && let (Some(&lead), Some(session)) = (self.by_owner.get(&Owner::Lead), record.session_id)
            && !self.threads[lead].sessions.iter().any(|known| known == session)
        {
            self.by_owner.remove(&Owner::Lead);
        }
    }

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
        let is_child = matches!(owner, Owner::Agent(_));
        let is_inline = matches!(owner, Owner::Inline(_));
        let number = *self.by_owner.entry(owner).or_insert_with_key(|owner| {
            self.threads.push(Thread::new(owner.clone()));
            self.threads.len() - 1
        });
        let thread = &mut self.threads[number];
        let request_id = record.request_id.filter(|_| is_child && record.kind == "api-request");
        let id = record.uuid.or(request_id.map(|id| id.get())).map(key);
        if id.is_some_and(|id| thread.positions.contains_key(&id)) {
            return Taken::Known;
        }
        if let Some(session) = record.session_id.filter(|_| id.is_some())
            && !thread.sessions.iter().any(|known| known == session)
        {
            thread.sessions.push(session.into());
        }
        let mut taken = Taken::Known;
        let body = match (record.kind, record.message.take()) {
            ("user", Some(message)) => Body::Heard(message::heard(message, record, thread, keeps_all)),
            ("assistant", Some(message)) => Body::Said(message::said(message, record)),
            ("system", _) if record.subtype == Some("compact_boundary") => {
                Body::Compaction { preserved: preserved(record) }
            }
            // A child's log also has the harness's side requests, such as for a compaction.
            ("api-request", _) if is_child && record.query_source.is_none_or(|source| source.starts_with("agent")) => {
                if thread.settings.is_none() {
                    thread.settings = record.params.and_then(|params| recent::decoded(params.get(), settings));
                }
                Body::Request
            }
            ("api-request" | "system" | "progress", _) => Body::Link,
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
        if thread.effort.is_none() {
            thread.effort = record.effort.and_then(json::decode);
        }
        if thread.tool_limits.is_none() {
            thread.tool_limits = record.tool_limits.and_then(json::decode);
        }
        if id.is_some() || !matches!(body, Body::Link) {
            let at = record.timestamp.and_then(|time| time.parse().ok());
            let parent = record.parent_uuid.map(key);
            thread.push(Entry { id, parent, at, offset: self.offset, writer: self.writer.clone(), body });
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

/// The fields of a request's body, other than the model. `betas` went into a header.
fn settings(params: &str) -> Option<Text> {
    let mut fields: serde_json::Map<String, Value> = json::parse(params).ok()?;
    fields.retain(|name, _| name != "model" && name != "betas");
    (!fields.is_empty()).then(|| Value::Object(fields).to_string().into())
}

fn preserved(record: &Record) -> Option<(Key, Key)> {
    let metadata: Value = json::decode(record.compact_metadata?)?;
    let end = |name: &str| metadata["preservedSegment"][name].as_str().map(key);
    end("headUuid").zip(end("tailUuid"))
}
