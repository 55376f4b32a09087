//! Reaches every string of a report through its serialised form, so that a field added to the model is covered unasked.

use crate::Report;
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
    walk(&mut serialised(report), &mut |text| {
        if !found.contains(text) {
            found.insert(text.to_owned());
        }
        None
    });
    found
}

/// The report with each string replaced by what `change` gives for it, if anything.
pub(super) fn rewrite(report: &Report, mut change: impl FnMut(&str) -> Option<String>) -> Report {
    let mut value = serialised(report);
    walk(&mut value, &mut change);
    serde_json::from_value(value).expect("only free text was changed")
}

fn serialised(report: &Report) -> Value {
    serde_json::to_value(report).expect("the model has only string keys")
}

fn walk(value: &mut Value, change: &mut impl FnMut(&str) -> Option<String>) {
    match value {
        Value::String(text) if FORMAT_WORDS.contains(text) || is_timestamp(text) => {}
        Value::String(text) => {
            if let Some(changed) = change(text) {
                *text = changed;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| walk(item, change)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| walk(field, change));
            let free_keys: Vec<_> = fields.keys().filter(|key| !FORMAT_WORDS.contains(*key)).cloned().collect();
            for key in free_keys {
                if let Some((changed, field)) = change(&key).and_then(|changed| Some((changed, fields.remove(&key)?))) {
                    fields.insert(changed, field);
                }
            }
        }
        _ => {}
    }
}

fn is_timestamp(text: &str) -> bool {
    text.ends_with('Z') && text.parse::<Timestamp>().is_ok()
}
