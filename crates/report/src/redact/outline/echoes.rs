//! Finds, in any other text, the words that the person chose to cut from a part.

use super::shorten::{is_outlined, sizes};
use crate::redact::edits::Edits;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use told_core::Span;

/// This many words in a row are a copy. Fewer are a common phrase.
const RUN_WORDS: usize = 6;
const FEWEST_WORDS: usize = 2;

#[derive(Default)]
pub(in crate::redact) struct Echoes {
    runs: FxHashSet<u64>,
    /// The lengths of the runs: a text that is shorter than a run is one of its own.
    lengths: FxHashSet<usize>,
}

impl Echoes {
    pub(super) fn add(&mut self, cut: &str) {
        let (_, words) = words(cut);
        let length = words.len().min(RUN_WORDS);
        if length >= FEWEST_WORDS && !is_outlined(cut) || length == RUN_WORDS {
            self.lengths.insert(length);
            self.runs.extend(words.windows(length).map(|run| FxBuildHasher.hash_one(run)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn cut_from(&self, text: &str) -> Edits {
        let (spans, words) = words(text);
        let mut echoes = Vec::new();
        for &length in &self.lengths {
            let found =
                words.windows(length).enumerate().filter(|(_, run)| self.runs.contains(&FxBuildHasher.hash_one(run)));
            echoes.extend(found.map(|(first, _)| Span::new(spans[first].start, spans[first + length - 1].end)));
        }
        sizes(text, echoes, Vec::new())
    }
}

/// Each word's place, and its hash without case or punctuation.
fn words(text: &str) -> (Vec<Span>, Vec<u64>) {
    let spaced = text.split(|c: char| c.is_whitespace() || c == '"').flat_map(|word| word.split("\\n"));
    let words = spaced.flat_map(|word| word.split_inclusive(told_core::text::is_unspaced));
    let hashed = words.filter(|word| word.contains(char::is_alphanumeric)).map(|word| {
        let letters: String = word.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        (Span::within(text, word), FxBuildHasher.hash_one(letters))
    });
    hashed.unzip()
}
