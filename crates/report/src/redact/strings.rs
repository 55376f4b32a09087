//! Reaches every string of a report through its serialised form, so that a field added to the model is covered unasked.

use super::{fields, outline};
use crate::Report;
use crate::json_text::{self, Piece};
use rustc_hash::FxHashSet;
use serde::Serialize;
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
    json_with(report, |_, text| {
        if !found.contains(text) {
            found.insert(text.to_owned());
        }
        None
    });
    found
}

/// The report with each string replaced by what `change` gives for it, if anything.
pub(super) fn rewrite(report: &Report, mut change: impl FnMut(&str) -> Option<String>) -> Report {
    serde_json::from_str(&json_with(report, |_, text| change(text))).expect("only free text was changed")
}

/// The report with an outline in place of each text that `fields` does not let leave.
pub(super) fn without_unlisted(report: &Report) -> Report {
    let ids: FxHashSet<_> = report.delegations().map(|(_, child)| child.facts.id.as_str()).collect();
    serde_json::from_str(&unlisted_outlined(report, &ids)).expect("only free text was changed")
}

fn unlisted_outlined(value: &impl Serialize, ids: &FxHashSet<&str>) -> String {
    json_with(value, |path, text| {
        let stays = !fields::may_leave(path) && !ids.contains(text) && !outline::is_outline(text);
        stays.then(|| outline::size(text))
    })
}

fn json_with(value: &impl Serialize, mut change: impl FnMut(&[&str], &str) -> Option<String>) -> String {
    json_text::edited(value, |piece, path, json| {
        let inside = Some(&json[1..json.len() - 1]).filter(|_| piece != Piece::Group)?;
        // A key of a map is a text of the field that holds the map.
        let path = &path[..path.len() - usize::from(piece == Piece::Key)];
        let changed = match inside {
            _ if FORMAT_WORDS.contains(inside) || is_timestamp(inside) => None,
            _ if inside.contains('\\') => change(path, &serde_json::from_str::<String>(json).expect("it is a string")),
            _ => change(path, inside),
        };
        changed.map(|text| Value::from(text).to_string())
    })
}

fn is_timestamp(text: &str) -> bool {
    text.ends_with('Z') && text.parse::<Timestamp>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_field_that_is_not_listed_leaves_as_an_outline() {
        let with = |text: &str| {
            json!({ "delegations": [{
                "agent_type": "reviewer", "status": "finished", "label": text,
                "steps": [{ "tool": "Read", "details": [text], "parent": "child-1" }],
                "model": { "usage": { "text": text }, "ran": "small" },
            }] })
        };
        let outlined = unlisted_outlined(&with("let rate = 0;"), &FxHashSet::from_iter(["child-1"]));
        assert_eq!(outlined, with("[outline of 1 line, 13 bytes]").to_string());
    }
}
