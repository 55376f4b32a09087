//! Finds which runs of words the children's inputs share with the parents' turns.
//!
//! The children's text is small and is indexed; the parents' is large and is scanned once for all of them.

use super::words::{self, Word};
use crate::{Delegation, PartKind, Span, Turn};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

pub struct Overlap<'a> {
    pub(super) turns: &'a [Turn],
    pub(super) scans: Vec<Scan>,
    /// Sorted.
    hits: Vec<Hit>,
}

/// What is kept of a turn after the pass.
#[derive(Default)]
pub(super) struct Scan {
    pub characters: usize,
    /// It has words, but too few for a run, so it can only be matched whole.
    pub is_short: bool,
    words: OnceLock<Vec<Word>>,
}

/// A run of some child's words, found in a turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    hash: u64,
    pub turn: usize,
    pub first_word: usize,
}

impl<'a> Overlap<'a> {
    pub fn find(turns: &'a [Turn], delegations: &[Delegation]) -> Self {
        let wanted = children_runs(turns, delegations);
        let scan = |buffer: &mut Vec<Word>, (number, turn): (usize, &Turn)| {
            words::split_into(&turn.text, buffer);
            let found = words::runs(buffer).filter(|(hash, _)| wanted.contains(hash));
            let hits: Vec<Hit> = found.map(|(hash, run)| Hit { hash, turn: number, first_word: run.start }).collect();
            let is_short = !buffer.is_empty() && words::runs(buffer).next().is_none();
            let words = if is_short { buffer.clone().into() } else { OnceLock::new() };
            (Scan { characters: turn.text.chars().count(), is_short, words }, hits)
        };
        let (scans, hits): (_, Vec<_>) = turns.par_iter().enumerate().with_min_len(64).map_init(Vec::new, scan).unzip();
        let mut hits = hits.concat();
        hits.sort_unstable();
        Self { turns, scans, hits }
    }

    pub(super) fn words(&self, turn: usize) -> &[Word] {
        self.scans[turn].words.get_or_init(|| words::split(&self.turns[turn].text))
    }

    /// Where the run with this hash stands within a window.
    pub(super) fn hits(&self, hash: u64, window: &[Span]) -> impl Iterator<Item = &Hit> {
        let all = &self.hits[self.hits.partition_point(|hit| hit.hash < hash)..];
        let window = if all.first().is_some_and(|hit| hit.hash == hash) { window } else { &[] };
        window.iter().flat_map(move |turns| {
            let place = |turn| all.partition_point(|hit| (hit.hash, hit.turn) < (hash, turn));
            &all[place(turns.start)..place(turns.end)]
        })
    }

    /// The window's turns by their text, to recognise history that crossed as it was.
    pub(super) fn by_text(&self, delegation: &Delegation) -> FxHashMap<&str, Vec<usize>> {
        let mut turns: FxHashMap<_, Vec<_>> = FxHashMap::default();
        if delegation.parts(PartKind::History).next().is_some() {
            delegation.window_turns().for_each(|turn| turns.entry(&*self.turns[turn].text).or_default().push(turn));
        }
        turns
    }
}

fn children_runs(turns: &[Turn], delegations: &[Delegation]) -> FxHashSet<u64> {
    let parts = || delegations.iter().filter(|one| one.window.is_some()).flat_map(|one| &one.input);
    let mut whole_turns = FxHashSet::default();
    if parts().any(|part| part.kind == PartKind::History) {
        whole_turns.extend(turns.iter().map(|turn| &*turn.text));
    }
    let texts: FxHashSet<&str> = parts()
        .filter(|part| !part.is_setup())
        .filter_map(|part| {
            part.text.as_deref().filter(|text| part.kind != PartKind::History || !whole_turns.contains(text))
        })
        .collect();
    let (mut runs, mut buffer) = (FxHashSet::default(), Vec::new());
    for text in texts {
        words::split_into(text, &mut buffer);
        runs.extend(words::runs(&buffer).map(|(hash, _)| hash));
    }
    runs
}
