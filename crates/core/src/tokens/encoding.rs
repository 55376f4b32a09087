//! The half of `tiktoken-rs`'s tokenizer that counts. The whole takes 100 ms and 50 MB to start.

use super::hash;
use regex::Regex;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;
use tiktoken_rs::{O200K_BASE_PAT_STR, Rank};

const VOCABULARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vocabulary"));
const VOCABULARY_SIZE: usize = 200_000;
const NO_TOKEN: Rank = Rank::MAX;
/// `regex` cannot look ahead, so `first_word` does this alternative's work.
const SPACE_BEFORE_SPACE: &str = r"\s+(?!\S)|";

/// By each token's hash, so that a look-up touches no text.
pub(super) static RANKS: LazyLock<FxHashMap<u64, Rank>> = LazyLock::new(|| {
    let mut ranks = FxHashMap::with_capacity_and_hasher(VOCABULARY_SIZE, Default::default());
    let mut rest = VOCABULARY;
    while let Some((&length, tokens)) = rest.split_first() {
        let token;
        (token, rest) = tokens.split_at(length.into());
        ranks.insert(hash(token), ranks.len() as Rank);
    }
    ranks
});

pub(super) static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("^(?:{})", O200K_BASE_PAT_STR.replace(SPACE_BEFORE_SPACE, ""))).expect("a valid pattern")
});

/// The stretches that are each tokenised alone.
pub(super) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word;
        (word, text) = text.split_at(first_word(text)?.len());
        Some(word)
    })
}

fn first_word(text: &str) -> Option<&str> {
    let word = WORD.find(text)?.as_str();
    let (last, character) = word.char_indices().next_back()?;
    let leaves_last_space =
        last > 0 && word.len() < text.len() && character.is_whitespace() && !matches!(character, '\r' | '\n');
    Some(if leaves_last_space { &word[..last] } else { word })
}

/// Byte-pair encoding: the two neighbours that make the token of lowest rank are joined, until no two make one.
pub(super) fn count(word: &str) -> usize {
    let ranks = &*RANKS;
    let rank = |start, end| word.as_bytes().get(start..end).and_then(|bytes| ranks.get(&hash(bytes)).copied());
    if rank(0, word.len()).is_some() {
        return 1;
    }
    // Where each token starts, and its rank if it were joined with the next. The word's end comes last.
    let mut tokens: Vec<_> =
        (0..=word.len()).map(|start| (start, rank(start, start + 2).unwrap_or(NO_TOKEN))).collect();
    while let Some(best) = (0..tokens.len()).min_by_key(|&at| tokens[at].1).filter(|&at| tokens[at].1 != NO_TOKEN) {
        tokens.remove(best + 1);
        for at in best.saturating_sub(1)..=best {
            tokens[at].1 = tokens.get(at + 2).and_then(|&(end, _)| rank(tokens[at].0, end)).unwrap_or(NO_TOKEN);
        }
    }
    tokens.len() - 1
}
