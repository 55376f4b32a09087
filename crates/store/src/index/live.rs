//! What a watch keeps of the logs that are being written, so that an append costs about what was appended.

use super::layout::Layout;
use crate::database::lock;
use crate::texts::{Hash, Packer};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Mutex;
use std::time::Duration;
use told_core::Delegation;
use told_sources::{LogSet, Reader};

const LIVE_FOR: Duration = Duration::from_secs(30 * 60);
const MOST_LIVE: usize = 12;

pub struct Live {
    pub reader: Box<dyn Reader>,
    pub memory: Memory,
}

#[derive(Default)]
pub struct Memory {
    /// False when nothing will use it again.
    pub is_kept: bool,
    /// Each delegation as it was last read, with its window in slots.
    read: FxHashMap<String, Delegation>,
    /// Those whose turns may have no slots yet.
    unsettled: Vec<Delegation>,
    pub packer: Packer,
}

impl Memory {
    /// Whether it was just the same when it was last read.
    pub fn has(&self, facts: &mut Delegation, layout: &Layout) -> bool {
        let Some((last, slots)) = self.read.get(&facts.id).zip(layout.slots_of(facts)) else { return false };
        let numbered = std::mem::replace(&mut facts.window, slots);
        let is_same = facts == last;
        facts.window = numbered;
        is_same
    }

    pub fn note(&mut self, facts: &Delegation) {
        self.read.remove(&facts.id);
        self.unsettled.extend(self.is_kept.then(|| facts.clone()));
    }

    /// Remembers what was noted, now that it is written.
    pub fn settle(&mut self, layout: &Layout) {
        let in_slots =
            |facts: Delegation| Some((facts.id.clone(), Delegation { window: layout.slots_of(&facts)?, ..facts }));
        self.read.extend(self.unsettled.drain(..).filter_map(in_slots));
    }
}

impl Live {
    pub fn new(set: &LogSet) -> Self {
        Self { reader: set.harness.reader(), memory: Memory::default() }
    }
}

#[derive(Default)]
pub struct LiveLogs {
    kept: Mutex<Vec<(LogSet, Live)>>,
    awaited: FxHashSet<Hash>,
}

impl LiveLogs {
    /// Has the next index read the recent ones among `sets` even if they are unchanged, to be ready for an append.
    pub fn prepare_for(&mut self, sets: &[LogSet]) {
        let recent = sets.iter().filter(|set| self.wants(set)).take(MOST_LIVE);
        let kept = lock(&self.kept);
        self.awaited =
            recent.filter(|set| !kept.iter().any(|(other, _)| other.key == set.key)).map(super::path_hash).collect();
    }

    pub fn release_idle(&mut self) {
        self.awaited.clear();
        lock(&self.kept).retain(|(set, _)| is_modified_within(set, LIVE_FOR));
    }

    pub(super) fn awaits(&self, set: &LogSet) -> bool {
        self.awaited.contains(&super::path_hash(set))
    }

    pub(super) fn wants(&self, set: &LogSet) -> bool {
        is_modified_within(set, LIVE_FOR)
    }

    pub(super) fn take(&self, set: &LogSet) -> Option<Live> {
        let mut kept = lock(&self.kept);
        let index =
            kept.iter().position(|(other, _)| other.key == set.key && other.harness.name() == set.harness.name())?;
        Some(kept.remove(index).1)
    }

    pub(super) fn keep(&self, set: &LogSet, mut live: Live) {
        live.memory.packer.hashes.release_unused();
        let mut kept = lock(&self.kept);
        kept.push((set.clone(), live));
        if kept.len() > MOST_LIVE {
            kept.sort_by_key(|(set, _)| std::cmp::Reverse(set.modified()));
            kept.truncate(MOST_LIVE);
        }
    }
}

pub fn is_modified_within(set: &LogSet, period: Duration) -> bool {
    set.modified().elapsed().unwrap_or_default() < period
}
