//! Cuts the long strings of a JSON text short, many times faster than a parser can step over them.
//!
//! A parser stops at every escape, and tool output has one on each line. Only the closing quote matters here.
//! This saves about 7% of an index.

use std::ops::Range;
use told_core::Span;

pub const SHORTEST_WORTHWHILE: usize = 2 << 10;
const LONGEST_ESCAPE: usize = 6;
const BLOCK: usize = 32;

pub struct Abridged<'a> {
    whole: &'a str,
    short: String,
    /// The place of each cut in `short`, and how many bytes it left out.
    cuts: Vec<(usize, usize)>,
}

impl<'a> Abridged<'a> {
    /// Keeps about the first `kept_bytes` of each string. Nothing if the text is short, or a string is damaged.
    pub fn of(whole: &'a str, kept_bytes: usize) -> Option<Self> {
        if whole.len() < SHORTEST_WORTHWHILE {
            return None;
        }
        let (mut short, mut cuts, mut copied) = (String::with_capacity(4 << 10), Vec::new(), 0);
        for string in strings(whole) {
            let Range { start, end } = string?;
            if let Some(cut) = (start + kept_bytes..end).find(|&cut| is_outside_escapes(whole, cut)) {
                short.push_str(&whole[copied..cut]);
                cuts.push((short.len(), end - cut));
                copied = end;
            }
        }
        short.push_str(&whole[copied..]);
        Some(Self { whole, short, cuts })
    }

    pub fn short(&self) -> &str {
        &self.short
    }

    /// A value in the short text, as it is in the whole.
    pub fn restore(&self, value: &str) -> &'a str {
        let left_out_before = |at| self.cuts.iter().take_while(move |&&(cut, _)| cut < at).map(|(_, bytes)| bytes);
        let Span { start, end } = Span::within(&self.short, value);
        &self.whole[start + left_out_before(start).sum::<usize>()..end + left_out_before(end).sum::<usize>()]
    }
}

/// Where each string of a JSON text is, without its quotes. A damaged one comes as nothing, and is the last.
pub fn strings(json: &str) -> impl Iterator<Item = Option<Range<usize>>> {
    let (bytes, mut next) = (json.as_bytes(), Some(0));
    std::iter::from_fn(move || {
        let opening = next? + bytes[next?..].iter().position(|&byte| byte == b'"')?;
        let closing = closing_quote(bytes, opening);
        next = closing.map(|closing| closing + 1);
        Some(closing.map(|closing| opening + 1..closing))
    })
}

/// Whether a string can surely be cut here, because no escape is near enough to reach it.
pub fn is_outside_escapes(json: &str, at: usize) -> bool {
    at >= LONGEST_ESCAPE && json.is_char_boundary(at) && !json.as_bytes()[at - LONGEST_ESCAPE..at].contains(&b'\\')
}

pub fn is_escaped(json: &[u8], at: usize) -> bool {
    json[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let is_end = |&at: &usize| bytes[at] <= b'"' && (bytes[at] < b' ' || bytes[at] == b'"' && !is_escaped(bytes, at));
    let mut from = opening + 1;
    loop {
        let until = (from + BLOCK).min(bytes.len());
        if let Some(end) = (from..until).find(is_end) {
            return (bytes[end] == b'"').then_some(end);
        }
        if until == bytes.len() {
            return None;
        }
        let blocks = |back: usize| bytes[until - back..].as_chunks::<BLOCK>().0.iter();
        let plain = blocks(0)
            .zip(blocks(1))
            .zip(blocks(2))
            .take_while(|((here, before), earlier)| !may_close(here, before, earlier));
        from = until + BLOCK * plain.count();
    }
}

/// Whether a block has a control character, or a quote that is not plainly escaped.
///
/// It has no branches, so it compiles to vector code.
fn may_close(here: &[u8; BLOCK], before: &[u8; BLOCK], earlier: &[u8; BLOCK]) -> bool {
    let is_bare_quote = |at: usize| (here[at] == b'"') & ((before[at] != b'\\') | (earlier[at] == b'\\'));
    (0..BLOCK).fold(false, |found, at| found | is_bare_quote(at) | (here[at] < b' '))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::value::RawValue;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]
        #[test]
        fn every_string_keeps_its_start_and_is_restored_whole(
            texts in prop::collection::vec("(plain words |\"|\\\\|\n|\u{1}|é){0,300}", 1..4),
        ) {
            let json = format!("[{}{}", " ".repeat(SHORTEST_WORTHWHILE), &serde_json::to_string(&texts).unwrap()[1..]);
            let abridged = Abridged::of(&json, 400).unwrap();
            prop_assert_eq!(abridged.restore(abridged.short()), &json);
            let values: Vec<&RawValue> = serde_json::from_str(abridged.short()).unwrap();
            prop_assert_eq!(values.len(), texts.len());
            for (value, text) in values.iter().map(|value| value.get()).zip(&texts) {
                let start: String = serde_json::from_str(value).unwrap();
                prop_assert!(start == *text || (text.starts_with(&start) && value.len() > 400));
                prop_assert_eq!(abridged.restore(value), serde_json::to_string(text).unwrap());
            }
        }
    }

    #[test]
    fn a_long_string_is_cut_and_a_damaged_one_is_refused() {
        let long = "line\\n of text ".repeat(500);
        assert!(Abridged::of(&format!(r#"["{long}"]"#), 400).unwrap().short().len() < 420);
        for damaged in [format!(r#"["{long}"#), format!("[\"{long}\0{long}\"]")] {
            assert!(Abridged::of(&damaged, 400).is_none());
        }
    }
}
