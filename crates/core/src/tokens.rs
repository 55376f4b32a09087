//! Token counts, equal to `tiktoken-rs`'s `o200k_base` and several times faster.
//!
//! No token spans the point where white space follows other text, so the text is cut there and each piece is counted
//! once. Words repeat, and the tokenizer's pattern matching is the slow step.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;
use std::hash::BuildHasher;

/// The tokenizer is quadratic on a long unbroken run and panics on a very long one, so such a run is counted in cuts.
const LONGEST_PIECE: usize = 4096;
const MOST_REMEMBERED: usize = 200_000;
const SHORT_PIECE: usize = 15;

#[derive(Default)]
struct Memory {
    short: FxHashMap<u128, u8>,
    /// Longer pieces and whole texts, by length and hash. Instruction files and schemas recur in every child.
    long: FxHashMap<(usize, u64), usize>,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// Starts loading the tokenizer, which takes about as long as reading an ordinary session.
pub fn warm_up() {
    std::thread::spawn(tiktoken_rs::o200k_base_singleton);
}

pub fn count(text: &str) -> usize {
    MEMORY.with_borrow_mut(|memory| memory.recall(text, |memory| pieces(text).map(|piece| memory.piece(piece)).sum()))
}

impl Memory {
    fn piece(&mut self, piece: &str) -> usize {
        let tokenize = || tiktoken_rs::o200k_base_singleton().count_ordinary(piece);
        if piece.len() > SHORT_PIECE {
            return self.recall(piece, |_| tokenize());
        }
        if self.short.len() >= MOST_REMEMBERED {
            self.short.clear();
        }
        let mut key = [0; 16];
        key[..piece.len()].copy_from_slice(piece.as_bytes());
        key[SHORT_PIECE] = piece.len() as u8;
        usize::from(*self.short.entry(u128::from_le_bytes(key)).or_insert_with(|| tokenize() as u8))
    }

    fn recall(&mut self, text: &str, count: impl FnOnce(&mut Self) -> usize) -> usize {
        let key = (text.len(), FxBuildHasher.hash_one(text));
        if let Some(&known) = self.long.get(&key) {
            return known;
        }
        let counted = count(self);
        if self.long.len() >= MOST_REMEMBERED / 2 {
            self.long.clear();
        }
        self.long.insert(key, counted);
        counted
    }
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = text.floor_char_boundary(LONGEST_PIECE);
        let cut = text.as_bytes()[..limit].windows(2).position(|pair| pair[1] == b' ' && pair[0].is_ascii_graphic());
        let (piece, rest) = text.split_at(cut.map_or(limit, |before| before + 1));
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn equals_the_tokenizer(text in "([a-zA-Z]{1,9}|[ \n\t\r]{1,3}| |[0-9]{1,5}|'s|[.,(/`_#-]{1,3}|é|語|\u{a0}){0,60}") {
            prop_assert_eq!(count(&text), tiktoken_rs::o200k_base_singleton().count_ordinary(&text));
        }
    }

    #[test]
    fn a_million_spaces_are_counted() {
        assert!((1000..100_000).contains(&count(&" ".repeat(1_100_000))));
    }
}
