//! Keeps the start and the end of a call's long texts, and says what was cut where.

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
    const LONGEST_ESCAPE: usize = 6;
    const END_BYTES: usize = SHORTEST_CUT * 2 / 3;
    if json.len() < 3 * END_BYTES || !json.starts_with('"') {
        return None;
    }
    let is_between_characters =
        |&at: &usize| json.is_char_boundary(at) && !json.as_bytes()[at - LONGEST_ESCAPE..at].contains(&b'\\');
    let from = (END_BYTES..json.len() - END_BYTES).find(is_between_characters)?;
    let to = (from..json.len() - END_BYTES).rfind(is_between_characters)?;
    let (start, end) = (&json[..from], &json[to..]);
    if decoded_bytes(start).min(decoded_bytes(end)) <= SHORTEST_CUT / 2 {
        return None;
    }
    let (ends, cut) = of_text(&crate::json::text(&[start, end].concat())?);
    Some((ends, cut.map(|cut| Cut { bytes: cut.bytes + decoded_bytes(&json[from..to]), ..cut })))
}

/// How long a piece of a JSON string is once its escapes are decoded.
fn decoded_bytes(json: &str) -> usize {
    let (mut bytes, mut next) = (json.len(), 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at >= next {
            next = next_character(json, at).unwrap_or(at);
            let unit =
                json.get(at + 2..next).filter(|hex| hex.len() == 4).and_then(|hex| u32::from_str_radix(hex, 16).ok());
            bytes -= next - at;
            bytes += match (next - at, unit) {
                (12, _) => 4,
                // Half of a surrogate pair becomes the replacement character.
                (_, Some(unit)) => char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER).len_utf8(),
                _ => 1,
            };
        }
    }
    bytes
}

/// Arguments with the middle of each long string cut out, so that JSON stays JSON.
pub fn of_arguments(json: &Text) -> (Text, Vec<Cut>) {
    if json.len() < SHORTEST_CUT || !json.starts_with('{') {
        let (text, cut) = of_text(json);
        return (text, cut.into_iter().collect());
    }
    let (mut kept, mut cuts, mut copied, mut at) = (String::new(), Vec::new(), 0, 0);
    while let Some(start) = json[at..].find('"').map(|quote| at + quote + 1) {
        let boundaries = || std::iter::successors(Some(start), |&at| next_character(json, at));
        let end = boundaries().last().unwrap_or(start);
        if end - start >= SHORTEST_CUT {
            let first_from = |byte| boundaries().find(|&at| at >= byte).unwrap_or(end);
            let (from, to) = (first_from(start + EXCERPT_BYTES), first_from(end - EXCERPT_BYTES));
            kept.push_str(&json[copied..from]);
            cuts.push(Cut { at: kept.len(), bytes: to - from });
            copied = to;
        }
        at = json.ceil_char_boundary(end + 1);
    }
    kept.push_str(&json[copied..]);
    (kept.into(), cuts)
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
        fn a_json_string_is_cut_as_its_text_is(text in "((plain words ){12}|\"|\\\\|\n|\u{1}|é|😀){150,250}") {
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
