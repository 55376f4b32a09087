//! One pass over a parent's thread, for all of its children.

use super::tools::Recorded;
use super::turns;
use super::window::Branches;
use crate::claude_code::log::{Block, Body, Listed, Owner, Thread, Voice};
use crate::claude_code::tool_table::TOOL_TABLE;
use crate::family::{self, ParentEvents};
use crate::tool_table::ToolKind;
use told_core::{Outcome, PersonMessage, Text};

/// Each list is sorted by the index of its entry.
pub struct Parent<'a> {
    pub thread: &'a Thread,
    pub branches: Branches<'a>,
    pub tools: Recorded<'a>,
    pub events: ParentEvents,
    /// What the person typed. Only a lead has any.
    pub typed: Vec<(usize, Text)>,
    listings: Vec<(usize, &'a Listed)>,
}

impl<'a> Parent<'a> {
    pub fn of(thread: &'a Thread) -> Self {
        let (mut events, mut typed) = (ParentEvents::default(), Vec::new());
        for (index, entry) in thread.entries.iter().enumerate() {
            if matches!(entry.body, Body::Compaction { .. }) {
                events.compactions.push(index);
            }
            let is_models = entry.said().is_some_and(|said| !said.is_synthetic);
            for block in entry.blocks() {
                match block {
                    Block::Heard(Voice::Direct | Voice::Command, _) if thread.owner == Owner::Lead => {
                        typed.extend(turns::typed(block).map(|text| (index, text)));
                        events.addressed.push(index);
                    }
                    Block::Heard(Voice::Direct | Voice::Coordinator, _) => events.addressed.push(index),
                    Block::Prose(text) if is_models => events.prose.push((index, text.clone())),
                    // A spawn that failed is a delegation of its own.
                    Block::Call(call) if call.is_spawn() && thread.outcome(call) != Outcome::Unavailable => {}
                    Block::Call(call) if thread.outcome(call).is_error() => {
                        events.failures.push((index, thread.step(entry, call)));
                    }
                    Block::Call(call) if TOOL_TABLE.kind(&call.name) == ToolKind::Read => {
                        events.readings.extend(thread.result(call).map(|(_, result)| (index, result.text.clone())));
                    }
                    Block::Call(call) => events.prose.extend(call.handed_back().map(|text| (index, text.into()))),
                    _ => {}
                }
            }
        }
        let (branches, tools, listings) = (Branches::of(thread), Recorded::of(thread), thread.listings().collect());
        Self { thread, branches, tools, events, typed, listings }
    }

    /// How the agent type was last described to this parent before `entry`.
    pub fn listing(&self, entry: usize, agent_type: &str) -> Option<&'a Listed> {
        before(&self.listings, entry).iter().rev().map(|(_, listed)| *listed).find(|listed| listed.name == agent_type)
    }

    /// What the person had typed by the time of a window, leaving out what a rewind abandoned.
    pub fn person_said(&self, window: &[usize]) -> Vec<PersonMessage> {
        let (Some(&first), Some(&last)) = (window.first(), window.iter().max()) else { return Vec::new() };
        let (earlier, later) = before(&self.typed, last).split_at(before(&self.typed, first).len());
        let earlier = if self.branches.follows_compaction(window) { earlier } else { &[] };
        let in_window = later.iter().filter(|(entry, _)| window.contains(entry));
        let mut live: Vec<&(usize, Text)> = Vec::new();
        for message in family::remembered(earlier).chain(in_window) {
            // The message that follows a rewind hangs off the same record as the one that it replaces.
            let parent = |entry: usize| self.thread.entries[entry].parent;
            let is_replaced = |other: &&(usize, Text)| {
                other.0 < first && other.0 != message.0 && parent(other.0) == parent(message.0)
            };
            live.truncate(live.iter().position(is_replaced).unwrap_or(live.len()));
            live.push(message);
        }
        live.into_iter()
            .map(|(entry, text)| PersonMessage { text: text.clone(), in_view: window.contains(entry) })
            .collect()
    }
}

fn before<T>(list: &[(usize, T)], entry: usize) -> &[(usize, T)] {
    &list[..list.partition_point(|(at, _)| *at < entry)]
}
