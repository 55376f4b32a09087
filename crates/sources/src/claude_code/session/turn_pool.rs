//! Gathers the turns of a run's parents, each once however many windows it is in.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use told_core::{Span, Turn};

/// `K` is whatever names a turn in the log, such as a record's position.
///
/// Turns are numbered as windows first need them, so a log that grows leaves earlier numbers as they were.
pub struct TurnPool<K> {
    turns: Vec<Turn>,
    numbers: FxHashMap<K, Option<usize>>,
}

impl<K> Default for TurnPool<K> {
    fn default() -> Self {
        Self { turns: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<K: Hash + Eq> TurnPool<K> {
    /// The window that consists of `keys`. `turn` is asked once for each new key, and may say that it is no turn.
    pub fn window(&mut self, keys: impl IntoIterator<Item = K>, mut turn: impl FnMut(&K) -> Option<Turn>) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for key in keys {
            let number = *self.numbers.entry(key).or_insert_with_key(|key| {
                self.turns.push(turn(key).filter(|turn| !turn.text.trim().is_empty())?);
                Some(self.turns.len() - 1)
            });
            match (number, spans.last_mut()) {
                (Some(number), Some(last)) if last.end == number => last.end += 1,
                (Some(number), _) => spans.push(Span::new(number, number + 1)),
                (None, _) => {}
            }
        }
        spans
    }

    pub fn into_turns(self) -> Vec<Turn> {
        self.turns
    }
}
