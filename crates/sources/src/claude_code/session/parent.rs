//! One pass over a parent's thread, for all of its children.

use super::tools::Recorded;
use super::window::Branches;
use super::{conduct, turns};
use crate::claude_code::log::{Block, Listed, Owner, Thread};
use crate::family::MOST_PARENT_ERRORS;
use told_core::{Call, Text};

/// Each list is sorted by the index of its entry.
pub struct Parent<'a> {
    pub branches: Branches<'a>,
    pub tools: Recorded<'a>,
    listings: Vec<(usize, &'a Listed)>,
    typed: Vec<(usize, Text)>,
    errors: Vec<(usize, Call)>,
}

impl<'a> Parent<'a> {
    pub fn of(thread: &'a Thread) -> Self {
        let typed = thread
            .blocks()
            .filter(|_| thread.owner == Owner::Lead)
            .filter_map(|(entry, block)| Some((entry, turns::typed(block)?)));
        let error = |(entry, block): (usize, &Block)| {
            let Block::Call(call) = block else { return None };
            let failed = thread.result(call)?.1.outcome.is_error();
            failed.then(|| (entry, conduct::call(thread, &thread.entries[entry], call)))
        };
        Self {
            branches: Branches::of(thread),
            tools: Recorded::of(thread),
            listings: thread.listings().collect(),
            typed: typed.collect(),
            errors: thread.blocks().filter_map(error).collect(),
        }
    }

    /// How the agent type was last described to this parent before `entry`.
    pub fn listing(&self, entry: usize, agent_type: &str) -> Option<&'a Listed> {
        before(&self.listings, entry).iter().rev().map(|(_, listed)| *listed).find(|listed| listed.name == agent_type)
    }

    /// The last thing that the person typed before `entry`, leaving out what a rewind abandoned.
    pub fn asked(&self, entry: usize, window: &[usize]) -> Option<Text> {
        let earlier = before(&self.typed, entry);
        let mut in_window = earlier.iter().rev().take_while(|(at, _)| window.first().is_some_and(|first| at >= first));
        in_window.find(|(at, _)| window.contains(at)).or(earlier.last()).map(|(_, text)| text.clone())
    }

    pub fn first_typed(&self) -> Option<&Text> {
        self.typed.first().map(|(_, text)| text)
    }

    /// The calls that failed after `spawn`, until the person first spoke after `returned`.
    pub fn errors(&self, spawn: usize, returned: usize) -> Vec<Call> {
        let until = self.typed.get(before(&self.typed, returned).len()).map_or(usize::MAX, |(entry, _)| *entry);
        let later = self.errors[before(&self.errors, spawn + 1).len()..].iter().take_while(|(entry, _)| *entry < until);
        later.take(MOST_PARENT_ERRORS).map(|(_, call)| call.clone()).collect()
    }
}

fn before<T>(list: &[(usize, T)], entry: usize) -> &[(usize, T)] {
    &list[..list.partition_point(|(at, _)| *at < entry)]
}
