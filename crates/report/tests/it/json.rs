use crate::sample::{redacted, report};
use serde_json::Value;
use std::path::Path;
use told_report::{OpenError, Report, is_report};

fn saved(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

pub fn opened(text: &str) -> Result<Report, OpenError> {
    told_report::open(saved(text).path())
}

#[test]
fn a_report_is_recognised_as_editors_and_tools_save_it() {
    let report = redacted(report(""));
    let text = told_report::json(&report);
    let mut sorted: Value = serde_json::from_str(&text).unwrap();
    sorted.sort_all_objects();
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), sorted.to_string(), text] {
        assert!(is_report(saved(&text).path()));
        assert_eq!(opened(&text).unwrap(), report);
    }
}

#[test]
fn a_log_that_quotes_a_report_is_not_one() {
    let line = serde_json::json!({ "type": "user", "text": told_report::json(&report("")) });
    assert!(!is_report(saved(&line.to_string()).path()));
    assert!(!is_report(Path::new(env!("CARGO_MANIFEST_DIR"))));
}

#[test]
fn a_newer_report_says_to_update() {
    let error = opened(r#"{"told_report": 99, "delegations": "changed beyond recognition"}"#).unwrap_err();
    assert!(matches!(error, OpenError::Newer { version: 99, .. }) && error.to_string().ends_with("update told"));
}

#[test]
fn a_damaged_report_is_refused() {
    let text = told_report::json(&report(""));
    let edited = |pointer: &str, new: Value| {
        let mut value: Value = serde_json::from_str(&text).unwrap();
        *value.pointer_mut(pointer).unwrap() = new;
        value.to_string()
    };
    for damaged in [
        text[..text.len() / 2].to_owned(),
        edited("/delegations/0/window/0/end", u64::MAX.into()),
        edited("/delegations/0/boundary/copies/0/child/span/end", 99_999.into()),
        edited("/runs", Value::Array(Vec::new())),
    ] {
        assert!(matches!(opened(&damaged), Err(OpenError::Damaged { .. })));
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/report.schema.json");
    let schema = format!("{:#}\n", told_report::schema());
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &schema).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(published == schema, "run: UPDATE=1 cargo test -p told-report schema");
}

/// Reports in users' hands never change, so a field that is added to the model needs a default.
#[test]
fn a_version_1_report_opens_whole() {
    fn assert_holds(new: &Value, old: &Value, at: &str) {
        match old {
            Value::Object(fields) => fields.iter().for_each(|(name, old)| assert_holds(&new[name], old, name)),
            Value::Array(items) => items.iter().enumerate().for_each(|(index, old)| assert_holds(&new[index], old, at)),
            _ => assert!(new == old || at == "told_report", "{at}: {old} became {new}"),
        }
    }
    let text = include_str!("version-1.json");
    let written_again = told_report::json(&opened(text).unwrap());
    assert_holds(&serde_json::from_str(&written_again).unwrap(), &serde_json::from_str(text).unwrap(), "");
}

#[test]
fn a_finding_that_the_first_release_stored_still_opens() {
    let stored = r#"{"rule": "missing-tool", "severity": "error", "tool": "Bash", "message": "", "author": "you",
        "marks": [], "details": [{"label": "allowed", "text": "Read."}], "fix": "", "unverified": false}"#;
    let finding: told_core::Finding = serde_json::from_str(stored).unwrap();
    assert_eq!((finding.rule, finding.details[0].text.as_str()), (told_core::RuleName::MissingTool, "Read."));
}
