//! Decodes the pieces of a log record that were left raw, on demand.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use told_core::text::{outline, start_of};
use told_core::{EXCERPT_BYTES, Text};

/// The value, or nothing if it has another shape.
pub fn decode<T: DeserializeOwned>(raw: &RawValue) -> Option<T> {
    parse(raw.get()).ok()
}

/// Parses JSON as JavaScript writes it, where a string may hold half of a surrogate pair.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|error| match mend_surrogates(json) {
        Some(mended) => serde_json::from_str(&mended),
        None => Err(error),
    })
}

/// The start of a JSON string, without decoding the rest of it.
pub fn string_excerpt(raw: &RawValue) -> Option<Text> {
    let json = raw.get();
    if json.len() <= EXCERPT_BYTES || !json.starts_with('"') {
        return decode(raw);
    }
    // The cut may fall inside an escape, which is at most six bytes long.
    (0..6).find_map(|back| parse(&format!("{}\"", start_of(json, EXCERPT_BYTES - back))).ok())
}

pub fn excerpt(text: &str) -> Text {
    start_of(text, EXCERPT_BYTES).into()
}

/// The values of a call's arguments, a line each: the words that the model wrote, without JSON's escapes.
pub fn argument_text(arguments: &Value) -> String {
    let lines = |values: &mut dyn Iterator<Item = &Value>| values.map(argument_text).collect::<Vec<_>>().join("\n");
    match arguments {
        Value::String(text) => text.clone(),
        Value::Array(items) => lines(&mut items.iter()),
        Value::Object(fields) => lines(&mut fields.values()),
        other => other.to_string(),
    }
}

/// What a call is about, in one line: its file, command or pattern, or else its first string.
pub fn call_subject(arguments: &Value) -> Option<String> {
    const KEYS: [&str; 9] =
        ["file_path", "filePath", "command", "cmd", "pattern", "url", "query", "path", "description"];
    let named = KEYS.iter().find_map(|key| arguments.get(key)?.as_str());
    let subject = named.or_else(|| arguments.as_object()?.values().find_map(Value::as_str))?;
    Some(outline(subject, 200))
}

/// The same JSON with each unpaired surrogate escape replaced by U+FFFD, if it has any.
pub fn mend_surrogates(json: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended: Option<String> = None;
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xD800..=0xDBFF) if matches!(unit(at + 6), Some(0xDC00..=0xDFFF)) => next = at + 12,
            Some(0xD800..=0xDFFF) => mended.get_or_insert_with(|| json.into()).replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unpaired_surrogates_are_replaced() {
        let text: String = parse(r#""\uD83D \ud83d\ude00 \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \\ud83d \u{fffd}");
    }

    #[test]
    fn an_excerpt_survives_a_cut_inside_any_escape() {
        for padding in 0..12 {
            let json = format!("\"{}{}\"", "x".repeat(padding), r"\u00e9\n\\".repeat(200));
            let whole: String = parse(&json).unwrap();
            let excerpt = string_excerpt(&RawValue::from_string(json).unwrap()).unwrap();
            assert!(excerpt.len() > EXCERPT_BYTES / 3 && whole.starts_with(&*excerpt));
        }
    }
}
