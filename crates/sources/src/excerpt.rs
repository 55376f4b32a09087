//! Keeps the start and the end of a call's long texts, and says what was cut where.

use crate::abridge;
use memchr::memmem;
use std::ops::Range;
use told_core::{Cut, EXCERPT_BYTES, Text};

/// A shorter text is kept whole, since a cut would save little more than its mark takes.
const SHORTEST_CUT: usize = 2 * EXCERPT_BYTES + 100;

pub fn of_text(text: &Text) -> (Text, Option<Cut>) {
    if text.len() < SHORTEST_CUT {
        return (text.clone(), None);
    }
    let (from, to) = (text.floor_char_boundary(EXCERPT_BYTES), text.ceil_char_boundary(text.len() - EXCERPT_BYTES));
    ([&text[..from], &text[to..]].concat().into(), Some(Cut { at: from, bytes: to - from }))
}

/// What `of_text` gives for a JSON string, without decoding its middle. Nothing if that would not be quicker.
///
/// Children's results are a third of all logs, and decoding them whole adds a tenth to the time of an index.
pub fn of_json_string(json: &str) -> Option<(Text, Option<Cut>)> {
    const END_BYTES: usize = SHORTEST_CUT * 2 / 3;
    if json.len() < 3 * END_BYTES || !json.starts_with('"') {
        return None;
    }
    let middle = middle(json, END_BYTES)?;
    let (start, end) = (&json[..middle.start], &json[middle.end..]);
    if decoded_bytes(start).min(decoded_bytes(end)) <= SHORTEST_CUT / 2 {
        return None;
    }
    let (ends, cut) = of_text(&crate::json::text(&[start, end].concat())?);
    Some((ends, cut.map(|cut| Cut { bytes: cut.bytes + decoded_bytes(&json[middle]), ..cut })))
}

/// Arguments with the middle of each long string cut out, so that JSON stays JSON.
pub fn of_arguments(json: &Text) -> (Text, Vec<Cut>) {
    if json.len() < SHORTEST_CUT || !json.starts_with('{') {
        let (text, cut) = of_text(json);
        return (text, cut.into_iter().collect());
    }
    let (mut kept, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
    for string in abridge::strings(json).map_while(|string| string).filter(|string| string.len() >= SHORTEST_CUT) {
        let Some(middle) = middle(&json[string.clone()], EXCERPT_BYTES) else { continue };
        kept.push_str(&json[copied..string.start + middle.start]);
        cuts.push(Cut { at: kept.len(), bytes: middle.len() });
        copied = string.start + middle.end;
    }
    kept.push_str(&json[copied..]);
    (kept.into(), cuts)
}

/// What lies between about `end_bytes` at each end of a JSON string. It starts and ends between characters.
fn middle(json: &str, end_bytes: usize) -> Option<Range<usize>> {
    let first_from = |known: usize, byte: usize| {
        // Stepping may begin at any place that no escape reaches, which saves going through the whole string.
        let start = (known..=byte).rfind(|&at| abridge::is_outside_escapes(json, at)).unwrap_or(known);
        std::iter::successors(Some(start), |&at| next_character(json, at)).find(|&at| at >= byte)
    };
    let start = first_from(usize::from(json.starts_with('"')), end_bytes)?;
    Some(start..first_from(start, json.len() - end_bytes)?)
}

/// Where the character or escape at `at` of a JSON string ends. Nothing at the string's end.
fn next_character(json: &str, at: usize) -> Option<usize> {
    let length = match json.as_bytes()[at..] {
        [] | [b'"', ..] => return None,
        [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, b'\\', b'u', ..] => 12,
        [b'\\', b'u', ..] => 6,
        [b'\\', ..] => 2,
        _ => 1,
    };
    Some(json.ceil_char_boundary(at + length))
}

/// How long a piece of a JSON string is once it is decoded. Tool output has an escape on each line, so they are counted
/// in bulk.
fn decoded_bytes(json: &str) -> usize {
    let bytes = json.as_bytes();
    let escapes = memchr::memchr_iter(b'\\', bytes).count() - memmem::find_iter(bytes, br"\\").count();
    let (mut length, mut next) = (bytes.len() - escapes, 0);
    for at in memmem::find_iter(bytes, br"\u") {
        if at >= next && !abridge::is_escaped(bytes, at) {
            next = next_character(json, at).unwrap_or(at);
            let unit = json.get(at + 2..next).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            // Half of a surrogate pair becomes the replacement character.
            let decoded = unit.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8());
            let (counted, decoded) = if next - at == 12 { (10, 4) } else { (5, decoded.unwrap_or(5)) };
            length = (length + decoded).saturating_sub(counted);
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};
    use told_core::Call;

    #[test]
    fn a_long_result_keeps_its_verdict() {
        let whole = format!("collected 3 items\n{}\n1 failed", "é".repeat(2000));
        let (result, result_cut) = of_text(&whole.as_str().into());
        assert_eq!(result.len() + result_cut.unwrap().bytes, whole.len());
        let call = Call { result: Some(result), result_cut, ..Call::default() };
        let marked = call.marked_result().unwrap();
        assert!(marked.starts_with("collected") && marked.contains("bytes not kept") && marked.ends_with("1 failed"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 64, ..ProptestConfig::default() })]
        #[test]
        fn a_json_string_is_cut_as_its_text_is(text in "((plain words ){12}|\"|\\\\|\n|\u{1}|é|😀|u){150,250}") {
            let json = json!(text).to_string().replace('😀', r"\ud83d\ude00").replace("éé", r"\u00e9é");
            let ends = of_json_string(&json);
            prop_assume!(ends.is_some());
            prop_assert_eq!(ends, Some(of_text(&text.into())));
        }

        #[test]
        fn cut_arguments_are_json_with_each_string_s_ends(content in "(some words|\"|\\\\|\n|\u{1}|é|😀){0,900}") {
            let whole = json!({"path": "a.py", "content": content, "last": 1}).to_string().replace('😀', r"\ud83d\ude00");
            let (input, input_cuts) = of_arguments(&whole.as_str().into());
            prop_assert_eq!(input.len() + input_cuts.iter().map(|cut| cut.bytes).sum::<usize>(), whole.len());
            prop_assert!(input.len() < SHORTEST_CUT + 50);
            let marked: Value = serde_json::from_str(&Call { input, input_cuts, ..Call::default() }.marked_input()).unwrap();
            let kept = marked["content"].as_str().unwrap();
            let (start, end) = (kept.split("[… ").next().unwrap(), kept.rsplit(" …]").next().unwrap());
            prop_assert!(content.starts_with(start) && content.ends_with(end) && marked["last"] == 1);
        }
    }
}
