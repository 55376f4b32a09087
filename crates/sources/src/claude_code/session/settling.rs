//! Says which delegations are over, and what a later read needs in order to leave them out.
//!
//! Delegations depend on each other only through names: ids of calls and agents, and teammates' names. Each is a `Key`.

use super::link::{Agent, Site};
use super::parent::Parent;
use super::{Draft, Session, inbox};
use crate::claude_code::log::{Block, Body, Entry, Key, Owner, Payload, Thread, key};
use rustc_hash::{FxHashMap, FxHashSet};
use told_core::{Status, Timestamp};

/// What a session still needs to know of the delegations that earlier reads finished with.
#[derive(Default)]
pub struct Settled {
    pub keys: FxHashSet<Key>,
    /// Their replies may be in a later window, under their agent's type. Each has its `Footprint::call`.
    pub agent_types: FxHashMap<Key, Vec<(Option<u64>, String)>>,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
}

/// What one delegation was made from.
pub struct Footprint {
    /// Its own names, and those of the other delegations that its child's log mentions.
    pub keys: Vec<Key>,
    /// The names under which its replies arrive, and the agent type that they are shown under.
    pub addresses: Vec<Key>,
    pub agent_type: String,
    /// Where its call is, if that is in the lead's log.
    pub call: Option<u64>,
    /// The first byte of the lead's log that it needs. Nothing if a child spawned it.
    pub start: Option<u64>,
    /// No call was found for its log.
    pub lacks_call: bool,
    pub lacks_log: bool,
    /// Nothing that is appended can change it, unless it mentions one of the keys.
    pub is_over: bool,
}

impl<'a> Session<'a> {
    /// One for each draft. The lead's log was read from the byte `start`.
    pub fn footprints(&self, drafts: &[Draft<'a>], start: u64) -> Vec<Footprint> {
        let own: Vec<Vec<Key>> = drafts.iter().map(|draft| self.own_keys(draft)).collect();
        let all: FxHashSet<Key> = own.iter().flatten().copied().collect();
        let children: FxHashSet<usize> = drafts.iter().filter_map(|draft| draft.spawn.child).collect();
        let footprint = |(draft, mut keys): (&Draft<'a>, Vec<Key>)| {
            let Draft { spawn, case, delegation } = draft;
            let mentioned = case.child.into_iter().flat_map(|child| child.mentions(0));
            keys.extend(mentioned.filter(|key| all.contains(key)));
            keys.sort_unstable();
            keys.dedup();
            let in_lead = spawn.site.filter(|site| self.agents[site.parent].thread.owner == Owner::Lead);
            let (start, is_answered) = match spawn.site {
                Some(site) if in_lead.is_some() => {
                    let lead = self.parent(site.parent);
                    let has_moved_on = lead.events.end_of_turn(last_mention(draft, site, lead.thread)).is_some();
                    (Some(lead.branches.first_byte(&case.window, start)), has_moved_on)
                }
                Some(site) => (None, children.contains(&site.parent)),
                // Its call could be anywhere. Once the person has spoken again, it is not still to come.
                None => (Some(0), self.last_typed_at() > case.child.and_then(|child| child.thread.ended_at())),
            };
            Footprint {
                keys,
                addresses: self.addresses(spawn).map(key).collect(),
                agent_type: self.shown_type(spawn).into(),
                call: in_lead.map(|site| self.agents[site.parent].thread.entries[site.entry].offset),
                start,
                lacks_call: spawn.site.is_none(),
                lacks_log: spawn.child.is_none(),
                is_over: is_answered && delegation.status != Status::Running,
            }
        };
        drafts.iter().zip(own).map(footprint).collect()
    }

    /// The first byte of the lead's log that a spawn would need if it came next.
    pub fn next_window_start(&self, start: u64) -> u64 {
        let Some(lead) = self.lead() else { return start };
        let is_linked = |entry: &Entry| entry.parent.is_some() && !matches!(entry.body, Body::Link);
        let last = lead.thread.entries.iter().rposition(is_linked);
        last.map_or(start, |last| lead.branches.first_byte(&lead.branches.window(last), start).max(start))
    }

    /// Where the lines are in which the person spoke.
    pub fn typed_lines(&self) -> impl Iterator<Item = u64> {
        self.lead().into_iter().flat_map(|lead| lead.typed.iter().map(|(entry, _)| lead.thread.entries[*entry].offset))
    }

    /// Where the lead's other lines are that bear on every later spawn: its start, its releases, its prompt and tools.
    pub fn lasting_lines(&self) -> Vec<u64> {
        let Some(Parent { thread, tools, .. }) = self.lead() else { return Vec::new() };
        let entries = &thread.entries;
        let first_full = entries.iter().position(|entry| entry.at.is_some() && !entry.writer.cwd.is_empty());
        let mut lasting: Vec<usize> = (0..first_full.map_or(0, |first| first + 1)).collect();
        let upgrades =
            (1..entries.len()).filter(|&entry| entries[entry - 1].writer.version != entries[entry].writer.version);
        lasting.extend(upgrades.flat_map(|entry| [entry - 1, entry]));
        for entry in tools.sources() {
            let calls = entries[entry].blocks().iter().filter_map(|block| match block {
                Block::Result(result) => Some(thread.calls.get(&result.call)?.0),
                _ => None,
            });
            lasting.extend(calls.chain([entry]));
        }
        // A compaction repeats these unchanged, and a prompt is recorded once without its tools and once with them.
        let mut latest = FxHashMap::default();
        for (entry, attachment) in thread.attachments() {
            let has_tools = match &attachment.payload {
                Payload::Request { tools, .. } => tools.is_some(),
                Payload::Instructions(_) if attachment.kind == "instructions" => false,
                Payload::Agents(_) | Payload::Deferred { .. } => false,
                _ => continue,
            };
            if latest.insert((&attachment.kind, has_tools), &attachment.payload) != Some(&attachment.payload) {
                lasting.push(entry);
            }
        }
        lasting.into_iter().map(|entry| entries[entry].offset).collect()
    }

    fn own_keys(&self, Draft { spawn, case, .. }: &Draft<'a>) -> Vec<Key> {
        let calls = spawn.site.iter().chain(&case.follow_ups).map(|site| &*site.call.id);
        let of_child = case.child.into_iter().flat_map(|child| child.keys());
        self.addresses(spawn).chain(calls).map(key).chain(of_child).collect()
    }

    fn last_typed_at(&self) -> Option<Timestamp> {
        let lead = self.lead()?;
        lead.thread.entries[lead.typed.last()?.0].at
    }
}

impl<'a> Agent<'a> {
    /// The names that tie a child's log to a delegation. A log that repeats another starts with the same record.
    pub fn keys(self) -> impl Iterator<Item = Key> + use<'a> {
        let names = [self.id(), self.meta("toolUseId"), self.meta("parentAgentId"), self.workflow_run()];
        names.into_iter().flatten().map(key).chain(self.thread.first_id())
    }

    /// The names of delegations in the lines from the byte `offset` on.
    pub fn mentions(self, offset: u64) -> Vec<Key> {
        let (thread, mut keys) = (self.thread, Vec::new());
        for block in thread.entries.iter().filter(|entry| entry.offset >= offset).flat_map(|entry| entry.blocks()) {
            let answered = if let Block::Result(result) = block { thread.call(result.call) } else { None };
            match block {
                Block::Call(call) if !call.arguments.is_null() => {
                    let addressees = ["to", "resume", "task_id"].into_iter().filter_map(|name| call.argument(name));
                    keys.extend(addressees.chain([&*call.id]).map(key));
                }
                Block::Result(result) if answered.is_none_or(|call| !call.arguments.is_null()) => {
                    keys.push(result.call)
                }
                _ => {}
            }
            keys.extend(inbox::arrivals(block, answered).iter().map(|arrival| key(&arrival.from)));
        }
        keys
    }
}

/// The parent's last entry that concerns the delegation.
fn last_mention(Draft { case, .. }: &Draft, site: Site, parent: &Thread) -> usize {
    let calls = case.follow_ups.iter().chain([&site]).filter(|call| call.parent == site.parent);
    let answered_at = |call: &Site| parent.result(call.call).map_or(call.entry, |(entry, _)| entry.max(call.entry));
    calls.map(answered_at).fold(case.returned(site), usize::max)
}
