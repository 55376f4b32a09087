//! What a watch keeps of the logs that are being written, so that an append costs about what was appended.

use crate::database::lock;
use rustc_hash::FxHashMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use told_core::{Delegation, Run, Turn};
use told_sources::{LogSet, Reader};

const ACTIVE_FOR: Duration = Duration::from_secs(30 * 60);
const MOST_LIVE: usize = 12;

pub struct Live {
    pub reader: Box<dyn Reader>,
    /// What the reader gave last time.
    runs: Vec<Run>,
}

impl Live {
    pub fn new(set: &LogSet) -> Self {
        Self { reader: set.harness.reader(), runs: Vec::new() }
    }

    /// Removes the delegations that are just as they were last time, which the library already has.
    pub fn drop_unchanged(&mut self, runs: &mut [Run]) {
        let earlier = std::mem::replace(&mut self.runs, runs.to_vec());
        let delegations = earlier.iter().flat_map(|run| run.delegations.iter().map(|facts| (facts, &run.turns)));
        let earlier: FxHashMap<_, _> =
            delegations.map(|(facts, turns)| ((&facts.run, &facts.id), (facts, turns))).collect();
        for Run { turns, delegations, .. } in runs {
            delegations.retain_mut(|facts| {
                let Some(&(was, old_turns)) = earlier.get(&(&facts.run, &facts.id)) else { return true };
                let has_same_turns = window(facts, turns).eq(window(was, old_turns));
                // A reader may number the same turns differently each time.
                let numbered = std::mem::replace(&mut facts.window, was.window.clone());
                let is_same = has_same_turns && numbered.is_some() == was.window.is_some() && facts == was;
                facts.window = numbered;
                !is_same
            });
        }
    }
}

fn window<'a>(facts: &'a Delegation, turns: &'a [Turn]) -> impl Iterator<Item = Option<&'a Turn>> {
    facts.window_turns().map(|index| turns.get(index))
}

#[derive(Default)]
pub struct LiveLogs {
    kept: Mutex<Vec<(LogSet, Live)>>,
}

impl LiveLogs {
    pub fn release_idle(&self) {
        lock(&self.kept).retain(|(set, _)| is_active(set));
    }

    pub(super) fn take(&self, set: &LogSet) -> Option<Live> {
        let mut kept = lock(&self.kept);
        let index =
            kept.iter().position(|(other, _)| other.key == set.key && other.harness.name() == set.harness.name())?;
        Some(kept.remove(index).1)
    }

    pub(super) fn keep(&self, set: &LogSet, live: Live) {
        let mut kept = lock(&self.kept);
        kept.push((set.clone(), live));
        kept.sort_by_cached_key(|(set, _)| std::cmp::Reverse(set.modified()));
        kept.truncate(MOST_LIVE);
    }
}

/// Whether its harness may well write to it again.
pub fn is_active(set: &LogSet) -> bool {
    is_within(set.modified(), ACTIVE_FOR)
}

pub fn is_within(time: SystemTime, period: Duration) -> bool {
    time.elapsed().unwrap_or_default() < period
}
