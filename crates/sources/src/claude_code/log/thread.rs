//! One agent's records, with its calls and their results at hand.

use super::{Attachment, Block, Key, Listed, Payload, Said, ToolCall, ToolResult};
use crate::claude_code::tool_table::TOOL_TABLE;
use crate::family;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::sync::Arc;
use told_core::{Call, Outcome, Text, Timestamp};

/// Writers that race put a record a few lines out of place. The limit keeps a shuffled log from taking quadratic time.
const FARTHEST_MOVE: usize = 256;

/// One agent's records, in the order written, but each after its parent.
#[derive(Default)]
pub struct Thread {
    pub owner: Owner,
    /// The sessions that its records name, in order.
    pub sessions: Vec<String>,
    pub entries: Vec<Entry>,
    /// The entry and block of each call, and of each call's result.
    pub calls: FxHashMap<Key, (usize, usize)>,
    pub results: FxHashMap<Key, (usize, usize)>,
    pub positions: FxHashMap<Key, usize>,
    pub is_fork: bool,
    pub spawns: bool,
    /// What the definition declared, where the records repeat it.
    pub tool_limits: Option<Value>,
    /// The settings of its first request, where the release logs requests.
    pub settings: Option<Text>,
    /// The effort that its first reply was asked for.
    pub effort: Option<Value>,
    /// The parents that have not been seen, each with the first entry that names it.
    awaited: FxHashMap<Key, usize>,
    /// The latest call under each id that was given again, as by a gateway that numbers each reply's calls from 0.
    reused: FxHashMap<Key, Key>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Owner {
    #[default]
    Lead,
    Agent(String),
    /// A child inside its parent's log, known only by its first record.
    Inline(Key),
    /// The copy of a child's messages in its parent's progress records, by the spawning call.
    Progress(Key),
}

pub struct Entry {
    pub id: Option<Key>,
    pub parent: Option<Key>,
    pub at: Option<Timestamp>,
    /// The byte of the log at which its line starts.
    pub offset: u64,
    pub writer: Arc<Writer>,
    pub body: Body,
}

/// The process that wrote a record.
#[derive(Default)]
pub struct Writer {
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
    /// A child's request went out. Only some releases record that, and an empty response leaves no other trace.
    Request,
    Heard(Box<[Block]>),
    Said(Said),
    Attached(Box<Attachment>),
}

impl Thread {
    pub(super) fn new(owner: Owner) -> Self {
        Self { owner, ..Self::default() }
    }

    pub(super) fn push(&mut self, mut entry: Entry) {
        if let Body::Said(said) = &mut entry.body {
            self.tell_apart(said);
        }
        match entry.id.and_then(|id| self.awaited.remove(&id)) {
            Some(first_child) if self.entries.len() - first_child <= FARTHEST_MOVE => self.insert(entry, first_child),
            _ => self.append(entry),
        }
    }

    pub(super) fn latest_call(&self, id: Key) -> Key {
        self.reused.get(&id).copied().unwrap_or(id)
    }

    /// Gives a key of its own to each call that has the id of another, which has been answered.
    fn tell_apart(&mut self, said: &mut Said) {
        for block in &mut said.blocks {
            let Block::Call(call) = block else { continue };
            let (id, latest) = (call.key, self.latest_call(call.key));
            call.key = latest;
            let Some(earlier) = self.call(latest).filter(|_| self.results.contains_key(&latest)) else { continue };
            let message = self.entries[self.calls[&latest].0].said().map(|earlier| earlier.message);
            if message != Some(said.message) || earlier.input != call.input {
                call.key = latest.wrapping_add(1);
                self.reused.insert(id, call.key);
            }
        }
    }

    /// Puts a record that was written late after its own parent, and before its descendants.
    fn insert(&mut self, late: Entry, first_child: usize) {
        let mut line: FxHashSet<Key> = late.id.into_iter().collect();
        for entry in &self.entries[first_child..] {
            if entry.parent.is_some_and(|parent| line.contains(&parent)) {
                line.extend(entry.id);
            }
        }
        let descends = |entry: &Entry| entry.parent.is_some_and(|parent| line.contains(&parent));
        if descends(&late) {
            // In a cycle, file order stands.
            return self.append(late);
        }
        let after_parent = late.parent.and_then(|parent| self.positions.get(&parent)).map_or(0, |index| index + 1);
        let later = self.take_from(after_parent.max(first_child));
        let (descendants, others): (Vec<_>, Vec<_>) = self.take_from(first_child).into_iter().partition(descends);
        for entry in others.into_iter().chain([late]).chain(descendants).chain(later) {
            self.append(entry);
        }
    }

    fn append(&mut self, entry: Entry) {
        let index = self.entries.len();
        self.positions.extend(entry.id.map(|id| (id, index)));
        if let Some(parent) = entry.parent.filter(|parent| !self.positions.contains_key(parent)) {
            self.awaited.entry(parent).or_insert(index);
        }
        for (number, block) in entry.blocks().iter().enumerate() {
            match block {
                Block::Call(call) => {
                    self.spawns |= call.is_spawn();
                    self.calls.entry(call.key).or_insert((index, number));
                }
                Block::Result(result) => _ = self.results.entry(result.call).or_insert((index, number)),
                _ => {}
            }
        }
        self.entries.push(entry);
    }

    /// Removes the entries from `start` on, which must all be appended again.
    fn take_from(&mut self, start: usize) -> Vec<Entry> {
        let taken = self.entries.split_off(start);
        for entry in &taken {
            if let Some(parent) = entry.parent.filter(|parent| self.awaited.get(parent) >= Some(&start)) {
                self.awaited.remove(&parent);
            }
            for block in entry.blocks() {
                let (places, id) = match block {
                    Block::Call(call) => (&mut self.calls, call.key),
                    Block::Result(result) => (&mut self.results, result.call),
                    _ => continue,
                };
                if places.get(&id).is_some_and(|&(index, _)| index >= start) {
                    places.remove(&id);
                }
            }
        }
        taken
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

    /// Each agent type, whenever it was described to this agent.
    pub fn listings(&self) -> impl Iterator<Item = (usize, &Listed)> {
        self.attachments().flat_map(|(entry, attachment)| {
            let listed = if let Payload::Agents(listed) = &attachment.payload { &listed[..] } else { &[] };
            listed.iter().map(move |listed| (entry, listed))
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
        let &(entry, block) = self.results.get(&call.key)?;
        match &self.entries[entry].blocks()[block] {
            Block::Result(result) => Some((entry, result)),
            _ => None,
        }
    }

    pub fn outcome(&self, call: &ToolCall) -> Outcome {
        self.result(call).map_or(Outcome::Pending, |(_, result)| result.outcome)
    }

    /// A call of this entry, with its result, as a step of a life.
    pub fn step(&self, entry: &Entry, call: &ToolCall) -> Call {
        let result = self.result(call).map(|(_, result)| result);
        let mut step = family::ToolCall {
            id: Some(call.id.clone()),
            outcome: self.outcome(call),
            result: result.map(|result| result.text.clone()),
            ..family::ToolCall::new(&call.name, call.input.clone())
        }
        .step(TOOL_TABLE, entry.at);
        if let Some(cut) = result.and_then(|result| result.cut) {
            (step.result_cut, step.result_bytes) = (Some(cut), step.result_bytes + cut.bytes);
        }
        step
    }

    /// Whether the entry names a parent that the log has lost.
    pub fn is_orphan(&self, entry: &Entry) -> bool {
        entry.parent.is_some_and(|parent| !self.positions.contains_key(&parent))
    }

    pub fn first_id(&self) -> Option<Key> {
        self.entries.iter().find_map(|entry| entry.id)
    }

    /// Whether it holds every record of another thread.
    pub fn repeats(&self, other: &Self) -> bool {
        !other.positions.is_empty() && other.positions.keys().all(|id| self.positions.contains_key(id))
    }

    pub fn started_at(&self) -> Option<Timestamp> {
        self.entries.iter().find_map(|entry| entry.at)
    }

    pub fn ended_at(&self) -> Option<Timestamp> {
        self.entries.iter().rev().find_map(|entry| entry.at)
    }

    pub fn writer(&self) -> Option<&Writer> {
        self.entries.iter().map(|entry| &*entry.writer).find(|writer| !writer.cwd.is_empty())
    }
}

impl Entry {
    pub fn blocks(&self) -> &[Block] {
        match &self.body {
            Body::Heard(blocks) => blocks,
            Body::Said(said) => &said.blocks,
            Body::Attached(attachment) => attachment.block.as_slice(),
            Body::Link | Body::Request | Body::Compaction { .. } => &[],
        }
    }

    pub fn said(&self) -> Option<&Said> {
        match &self.body {
            Body::Said(said) => Some(said),
            _ => None,
        }
    }
}
