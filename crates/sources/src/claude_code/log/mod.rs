//! One log file, as the threads of conversation that it holds.

mod attachment;
mod message;
mod voice;
mod wire;

pub use attachment::{Attachment, Listed, Payload, ToolList};
pub use message::{Block, Said, ToolCall, ToolResult};
pub use voice::{Notice, Voice};

use crate::json;
use crate::lines::{Records, Taken};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;
use std::hash::BuildHasher;
use std::sync::Arc;
use told_core::Timestamp;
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
    place: Arc<Place>,
    raw_cwd: String,
}

/// One agent's records, in the order written.
pub struct Thread {
    pub owner: Owner,
    pub entries: Vec<Entry>,
    /// The entry and block of each call, and of each call's result.
    pub calls: FxHashMap<Key, (usize, usize)>,
    pub results: FxHashMap<Key, (usize, usize)>,
    pub positions: FxHashMap<Key, usize>,
    pub is_fork: bool,
    pub spawns: bool,
    /// What the definition declared, where the records repeat it.
    pub tool_limits: Option<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Lead,
    Agent(String),
    /// A child inside its parent's log, known only by its first record.
    Inline(Key),
    /// The copy of a child's messages in its parent's progress records, by the spawning call.
    Progress(Key),
}

pub struct Entry {
    pub parent: Option<Key>,
    pub at: Option<Timestamp>,
    pub place: Arc<Place>,
    pub body: Body,
}

#[derive(Default)]
pub struct Place {
    pub cwd: String,
    pub version: String,
}

pub enum Body {
    /// Only a link in the chain of records.
    Link,
    /// The window restarts here, but for the records from `preserved.0` to `preserved.1`.
    Compaction {
        preserved: Option<(Key, Key)>,
    },
    Heard(Vec<Block>),
    Said(Said),
    Attached(Box<Attachment>),
}

pub fn key(id: &str) -> Key {
    FxBuildHasher.hash_one(id)
}

impl Records for Log {
    fn push(&mut self, line: &str) -> serde_json::Result<Taken> {
        let record: Record = serde_json::from_str(line)?;
        if self.session_id.is_none() {
            self.session_id = record.session_id.filter(|_| record.uuid.is_some()).map(Into::into);
        }
        if BOOKKEEPING.contains(&record.kind) {
            return Ok(Taken::Known);
        }
        if let Some(progress) = record.data.as_ref().filter(|data| data.kind == Some("agent_progress"))
            && let (Some(call), Some(message)) = (record.parent_tool_use_id, progress.message)
            && let Ok(repeated) = serde_json::from_str(message.get())
        {
            self.add(Owner::Progress(key(call)), repeated);
        }
        Ok(self.add(self.owner(&record), record))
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

    fn add(&mut self, owner: Owner, mut record: Record) -> Taken {
        self.note_place(&record);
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
            ("user", Some(message)) => Body::Heard(message::heard(message, &record, thread, keeps_all)),
            ("assistant", Some(message)) => Body::Said(message::said(message, &record, keeps_all)),
            ("system", _) if record.subtype == Some("compact_boundary") => {
                Body::Compaction { preserved: preserved(&record) }
            }
            ("system" | "progress", _) => Body::Link,
            ("attachment" | "api-request-shape", _) => match attachment::read(&record) {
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
            thread.push(id, Entry { parent: record.parent_uuid.map(key), at, place: self.place.clone(), body });
        }
        if is_inline {
            self.thread_of.extend(id.map(|id| (id, number)));
            self.last_inline = Some(number);
        }
        taken
    }

    fn note_place(&mut self, record: &Record) {
        if let (Some(cwd), version) = (record.cwd, record.version.unwrap_or_default())
            && (cwd.get() != self.raw_cwd || version != self.place.version)
        {
            self.raw_cwd = cwd.get().into();
            self.place = Arc::new(Place { cwd: json::decode(cwd).unwrap_or_default(), version: version.into() });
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

impl Thread {
    fn new(owner: Owner) -> Self {
        let (calls, results, positions) = Default::default();
        Self { owner, entries: Vec::new(), calls, results, positions, is_fork: false, spawns: false, tool_limits: None }
    }

    fn push(&mut self, id: Option<Key>, entry: Entry) {
        let index = self.entries.len();
        self.positions.extend(id.map(|id| (id, index)));
        for (number, block) in entry.blocks().iter().enumerate() {
            match block {
                Block::Call(call) => {
                    self.spawns |= call.is_spawn();
                    self.calls.entry(key(&call.id)).or_insert((index, number));
                }
                Block::Result(result) => _ = self.results.entry(result.call).or_insert((index, number)),
                _ => {}
            }
        }
        self.entries.push(entry);
    }

    /// Every block with the index of its entry.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, &Block)> {
        self.entries
            .iter()
            .enumerate()
            .flat_map(|(index, entry)| entry.blocks().iter().map(move |block| (index, block)))
    }

    pub fn attachments(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        self.entries.iter().enumerate().filter_map(|(index, entry)| match &entry.body {
            Body::Attached(attachment) => Some((index, &**attachment)),
            _ => None,
        })
    }

    pub fn call(&self, id: Key) -> Option<&ToolCall> {
        match self.calls.get(&id).map(|&(entry, block)| &self.entries[entry].blocks()[block])? {
            Block::Call(call) => Some(call),
            _ => None,
        }
    }

    /// A call's result, with the index of its entry.
    pub fn result(&self, call: &ToolCall) -> Option<(usize, &ToolResult)> {
        let &(entry, block) = self.results.get(&key(&call.id))?;
        match &self.entries[entry].blocks()[block] {
            Block::Result(result) => Some((entry, result)),
            _ => None,
        }
    }

    pub fn started_at(&self) -> Option<Timestamp> {
        self.entries.iter().find_map(|entry| entry.at)
    }

    pub fn ended_at(&self) -> Option<Timestamp> {
        self.entries.iter().rev().find_map(|entry| entry.at)
    }

    pub fn place(&self) -> Option<&Place> {
        self.entries.iter().map(|entry| &*entry.place).find(|place| !place.cwd.is_empty())
    }
}

impl Entry {
    pub fn blocks(&self) -> &[Block] {
        match &self.body {
            Body::Heard(blocks) => blocks,
            Body::Said(said) => &said.blocks,
            Body::Attached(attachment) => attachment.block.as_slice(),
            Body::Link | Body::Compaction { .. } => &[],
        }
    }

    pub fn said(&self) -> Option<&Said> {
        match &self.body {
            Body::Said(said) => Some(said),
            _ => None,
        }
    }
}
