//! Token counts, equal to `tiktoken-rs`'s `o200k_base` and several times faster.
//!
//! The text is cut where no token can continue, and each piece is counted once. Words repeat, and so do whole texts:
//! every child gets the same instruction files and tool schemas.

mod encoding;

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The tokenizer is quadratic on a long unbroken run, so such a run is counted in cuts.
const LONGEST_PIECE: usize = 4096;
const SLOTS_PER_BUCKET: usize = 4;
const BUCKETS: usize = 1 << 17;
const COUNT_BITS: u32 = BUCKETS.ilog2();

/// Counts by hash, for all threads. A slot holds a count in place of the low bits of the hash, which chose its bucket.
static MEMORY: [[AtomicU64; SLOTS_PER_BUCKET]; BUCKETS] =
    [const { [const { AtomicU64::new(0) }; SLOTS_PER_BUCKET] }; BUCKETS];

/// Starts loading the tokenizer beside the reading.
pub fn warm_up() {
    std::thread::spawn(|| LazyLock::force(&encoding::RANKS));
    std::thread::spawn(|| LazyLock::force(&encoding::WORD));
}

pub fn count(text: &str) -> usize {
    let count_piece = |piece| recall(hash(piece), || encoding::words(piece).map(encoding::count).sum());
    recall(hash(text), || pieces(text).map(count_piece).sum())
}

fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    hasher.write(bytes.as_ref());
    hasher.finish()
}

fn recall(hash: u64, count: impl FnOnce() -> usize) -> usize {
    let (bucket, tag) = (&MEMORY[hash as usize % BUCKETS], hash >> COUNT_BITS);
    if let Some(known) = bucket.iter().map(|slot| slot.load(Relaxed)).find(|known| known >> COUNT_BITS == tag) {
        return known as usize % (1 << COUNT_BITS);
    }
    let counted = count();
    if counted < 1 << COUNT_BITS {
        let free = bucket.iter().find(|slot| slot.load(Relaxed) == 0);
        free.unwrap_or(&bucket[tag as usize % SLOTS_PER_BUCKET]).store(tag << COUNT_BITS | counted as u64, Relaxed);
    }
    counted
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = &text.as_bytes()[..text.len().min(LONGEST_PIECE)];
        let cut = bytes.windows(2).position(|pair| ends_token(pair[0], pair[1]));
        let (piece, rest) = text.split_at(cut.map_or_else(|| text.floor_char_boundary(LONGEST_PIECE), |last| last + 1));
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

/// A token goes on past a letter only with letters or an apostrophe, and past anything visible never with a space.
fn ends_token(last: u8, next: u8) -> bool {
    /// For each byte, a bit for each of the two cases: as the last byte, and as the next.
    static SIDES: [(u8, u8); 256] = {
        let (mut sides, mut byte) = ([(0, 0); 256], 0_u8);
        while byte < 128 {
            let is_letter = byte.is_ascii_alphabetic();
            sides[byte as usize] = (
                is_letter as u8 | (byte.is_ascii_graphic() as u8) << 1,
                (!is_letter && byte != b'\'') as u8 | ((byte == b' ') as u8) << 1,
            );
            byte += 1;
        }
        sides
    };
    SIDES[usize::from(last)].0 & SIDES[usize::from(next)].1 != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]
        #[test]
        fn equals_the_tokenizer(text in "([a-zA-Z]{1,9}|[ \n\t\r]{1,3}| |[0-9]{1,5}|'s|[.,(/`_#'\":-]{1,3}|é|語|\u{a0}){0,60}") {
            prop_assert_eq!(count(&text), tiktoken_rs::o200k_base_singleton().count_ordinary(&text));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), cases: 500, ..ProptestConfig::default() })]
        #[test]
        fn equals_the_tokenizer_in_any_script(text in r"(\s{1,4}|\pL{1,4}|\pM|\pN{1,4}|'[sSdD]|<\|endoftext\|>|(?s:.)){0,40}") {
            prop_assert_eq!(count(&text), tiktoken_rs::o200k_base_singleton().count_ordinary(&text));
        }
    }

    #[test]
    fn a_million_spaces_are_counted() {
        assert!((1000..100_000).contains(&count(&" ".repeat(1_100_000))));
    }
}
