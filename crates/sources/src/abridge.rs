//! Cuts the long strings of a JSON text short, many times faster than a parser can step over them.
//!
//! A parser stops at every escape, and tool output has one on each line. Only the closing quote matters here.

/// More than an excerpt needs.
const KEPT_BYTES: usize = told_core::EXCERPT_BYTES + 16;
const LONGEST_ESCAPE: usize = 6;
const BLOCK: usize = 32;

/// Appends `json`, which must start outside any string, to `short`. Returns how many bytes were left out.
pub fn abridge(json: &str, short: &mut String) -> usize {
    let bytes = json.as_bytes();
    let (mut at, mut copied, mut left_out) = (0, 0, 0);
    while let Some(opening) = bytes[at..].iter().position(|&byte| byte == b'"').map(|found| at + found)
        && let Some(closing) = closing_quote(bytes, opening)
    {
        let is_clean_cut =
            |&cut: &usize| json.is_char_boundary(cut) && !bytes[cut - LONGEST_ESCAPE..cut].contains(&b'\\');
        if let Some(cut) = (opening + KEPT_BYTES..closing).find(is_clean_cut) {
            short.push_str(&json[copied..cut]);
            (copied, left_out) = (closing, left_out + closing - cut);
        }
        at = closing + 1;
    }
    short.push_str(&json[copied..]);
    left_out
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let is_closing =
        |&at: &usize| bytes[at] == b'"' && bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0;
    let mut from = opening + 1;
    loop {
        let until = (from + BLOCK).min(bytes.len());
        if let Some(closing) = (from..until).find(is_closing) {
            return Some(closing);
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

/// Whether a block has a quote that is not plainly escaped. It has no branches, so it compiles to vector code.
fn may_close(here: &[u8; BLOCK], before: &[u8; BLOCK], earlier: &[u8; BLOCK]) -> bool {
    (0..BLOCK).fold(false, |found, at| found | (here[at] == b'"') & ((before[at] != b'\\') | (earlier[at] == b'\\')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]
        #[test]
        fn every_string_keeps_its_start(texts in prop::collection::vec("(plain words |\"|\\\\|\n|\u{1}|é){0,300}", 1..4)) {
            let (json, mut short) = (serde_json::to_string(&texts).unwrap(), String::new());
            prop_assert_eq!(abridge(&json, &mut short) + short.len(), json.len());
            let starts: Vec<String> = serde_json::from_str(&short).unwrap();
            prop_assert_eq!(starts.len(), texts.len());
            for (start, text) in starts.iter().zip(&texts) {
                let kept = serde_json::to_string(start).unwrap().len();
                prop_assert!(start == text || (text.starts_with(start) && kept > KEPT_BYTES));
            }
        }
    }

    #[test]
    fn a_long_string_is_cut_and_a_torn_one_is_left() {
        let (long, mut short) = ("line\\n of text ".repeat(500), String::new());
        abridge(&format!(r#"["{long}","{long}"#), &mut short);
        assert!(short.ends_with(&long) && short.len() < long.len() + 2 * KEPT_BYTES);
    }
}
