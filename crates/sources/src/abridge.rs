//! Cuts the long strings of a JSON text short, many times faster than a parser can step over them.
//!
//! A parser stops at every escape, and tool output has one on each line. Only the closing quote matters here.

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
        let (bytes, mut short, mut cuts) = (whole.as_bytes(), String::with_capacity(4 << 10), Vec::new());
        let (mut at, mut copied) = (0, 0);
        while let Some(opening) = bytes[at..].iter().position(|&byte| byte == b'"').map(|found| at + found) {
            let closing = closing_quote(bytes, opening)?;
            let is_clean_cut =
                |&cut: &usize| whole.is_char_boundary(cut) && !bytes[cut - LONGEST_ESCAPE..cut].contains(&b'\\');
            if let Some(cut) = (opening + kept_bytes.max(LONGEST_ESCAPE)..closing).find(is_clean_cut) {
                short.push_str(&whole[copied..cut]);
                cuts.push((short.len(), closing - cut));
                copied = closing;
            }
            at = closing + 1;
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

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let is_escaped = |at: usize| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let is_end = |&at: &usize| bytes[at] <= b'"' && (bytes[at] < b' ' || bytes[at] == b'"' && !is_escaped(at));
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
