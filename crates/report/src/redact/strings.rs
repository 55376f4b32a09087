//! Reaches every string of a report through its serialised form, so that a field added to the model is covered unasked.

use crate::Report;
use crate::json_text::{self, Piece};
use rustc_hash::FxHashSet;
use serde_json::Value;
use std::sync::LazyLock;
use told_core::Timestamp;

/// The format's own words: its keys and the values of its enumerations. Changing one would make a report unreadable.
static FORMAT_WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    fn collect(schema: &Value, words: &mut FxHashSet<String>) {
        let values = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
        words.extend(values.filter_map(Value::as_str).map(str::to_owned));
        words.extend(schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys().cloned()));
        let inner = schema.as_object().into_iter().flat_map(|object| object.values());
        inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| collect(inner, words));
    }
    let mut words = FxHashSet::default();
    collect(&crate::schema(), &mut words);
    words
});

/// Each different string of the report, once.
pub(super) fn distinct(report: &Report) -> FxHashSet<String> {
    let mut found = FxHashSet::default();
    json_with(report, |text| {
        if !found.contains(text) {
            found.insert(text.to_owned());
        }
        None
    });
    found
}

/// The report with each string replaced by what `change` gives for it, if anything.
pub(super) fn rewrite(report: &Report, change: impl FnMut(&str) -> Option<String>) -> Report {
    serde_json::from_str(&json_with(report, change)).expect("only free text was changed")
}

fn json_with(report: &Report, mut change: impl FnMut(&str) -> Option<String>) -> String {
    json_text::edited(report, |piece, json| {
        let inside = Some(&json[1..json.len() - 1]).filter(|_| piece != Piece::Group)?;
        let changed = match inside {
            _ if FORMAT_WORDS.contains(inside) || is_timestamp(inside) => None,
            _ if inside.contains('\\') => change(&serde_json::from_str::<String>(json).expect("it is a string")),
            _ => change(inside),
        };
        changed.map(|text| Value::from(text).to_string())
    })
}

fn is_timestamp(text: &str) -> bool {
    text.ends_with('Z') && text.parse::<Timestamp>().is_ok()
}
