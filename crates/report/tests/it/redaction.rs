//! Redaction reaches every field, and leaves highlights and figures right.

use crate::sample::{self, DIRECTION, PLAN, child, every_format, key, redacted, report};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use told_core::Place;
use told_report::{Content, RedactOptions, Report, redact};

fn leaves(value: &Value, pointer: String, found: &mut Vec<(String, Value)>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| leaves(item, format!("{pointer}/{at}"), found))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| leaves(field, format!("{pointer}/{name}"), found))
        }
        leaf => found.push((pointer, leaf.clone())),
    }
}

fn leaves_of(report: &Report) -> Vec<(String, Value)> {
    let mut found = Vec::new();
    leaves(&serde_json::to_value(report).unwrap(), String::new(), &mut found);
    found
}

fn everything() -> RedactOptions {
    RedactOptions {
        include: vec![Content::ToolResults, Content::Withheld, Content::Reasoning, Content::LaterText],
        ..Default::default()
    }
}

#[test]
fn no_format_holds_a_secret_from_any_field() {
    let (report, key) = (report(""), key());
    let mut value = serde_json::to_value(&report).unwrap();
    let mut planted = 0;
    for (pointer, leaf) in leaves_of(&report).into_iter().filter(|(_, leaf)| leaf.is_string() || leaf.is_null()) {
        let mut tried = value.clone();
        *tried.pointer_mut(&pointer).unwrap() = format!("{} {key} ann@example.com", leaf.as_str().unwrap_or("")).into();
        if serde_json::from_value::<Report>(tried.clone()).is_ok() {
            (value, planted) = (tried, planted + 1);
        }
    }
    assert!(planted > 80, "{planted}");
    let report: Report = serde_json::from_value(value).unwrap();
    for (plain, safe) in every_format(&report).iter().zip(every_format(&redact(report, &everything(), None))) {
        assert!(plain.contains(&key));
        for secret in [&key[13..30], "ann@", "ingrid"] {
            assert!(!safe.contains(secret), "{secret} in {safe}");
        }
    }
}

#[test]
fn a_value_is_known_from_a_text_that_stays_home() {
    let mut run = sample::run("Log in with blue-heron-77.");
    run.turns[2].text = "DB_PASSWORD=blue-heron-77".into();
    let report = redacted(sample::report_of(run));
    assert!(child(&report).facts.task().unwrap().starts_with("Context: Log in with [password-1].\n"));
}

#[test]
fn chosen_words_are_hidden_even_when_the_format_uses_them_too() {
    let options =
        RedactOptions { hide: ["new  LEDGER", "task", "2026", "error"].map(Into::into).into(), ..everything() };
    let hidden = redact(report("The task is due in 2026."), &options, None);
    let task = child(&hidden).facts.task().unwrap();
    assert!(
        task.contains("The [hidden-1] is due in [hidden-2].") && task.contains("to the [hidden-3] before"),
        "{task}"
    );
    assert_eq!(child(&hidden).facts.spawned_at, child(&report("")).facts.spawned_at);
}

#[test]
fn chosen_words_are_hidden_only_as_whole_words() {
    let options = RedactOptions { hide: vec!["Al".into(), "山田".into()], ..everything() };
    let hidden = redact(report("Ask Al: are all totals in AlClient and al_notes final? 山田さん"), &options, None);
    let expected = "Ask [hidden-1]: are all totals in [hidden-1]Client and [hidden-1]_notes final? [hidden-2]さん";
    assert!(child(&hidden).facts.task().unwrap().contains(expected), "{:?}", child(&hidden).facts.task());
}

#[test]
fn words_that_were_copied_from_json_are_hidden() {
    let options = RedactOptions { hide: vec![r#"\"Acme\"\nCorp"#.into()], ..everything() };
    let hidden = redact(report("Ask \"Acme\"\nCorp."), &options, None);
    assert!(child(&hidden).facts.task().unwrap().starts_with("Context: Ask [hidden-1]\n."));
}

#[test]
fn the_exporter_s_own_name_is_hidden_under_any_root() {
    let report = redact(report("See /data/people/solveig/notes."), &everything(), Some("/data/people/solveig"));
    assert!(!told_report::json(&report).contains("solveig"));
}

#[test]
fn exporting_again_gives_new_values_new_placeholders() {
    let mut once = redacted(report(&key()));
    once.writeup.summary = format!("sk-{}", sample::base62(40));
    assert_eq!(redacted(once).writeup.summary, "[key-2]");
}

/// `places.rs` moves these with their texts, except the ranges of lists. A new span must be added there.
#[test]
fn every_span_of_the_format_is_accounted_for() {
    let schema = told_report::schema();
    let types = schema["$defs"].as_object().unwrap();
    let spans = |schema: &Value| {
        ["/Span\"", "/InputSpan\""].map(|name| schema.to_string().matches(name).count()).iter().sum::<usize>()
    };
    let mut found: Vec<_> =
        types.iter().map(|(name, schema)| (name.as_str(), spans(schema))).filter(|(_, spans)| *spans > 0).collect();
    found.sort_unstable();
    let known = [
        ("Anchor", 3),
        ("CrossedTurn", 1),
        ("Edit", 2),
        ("InputSpan", 1),
        ("Inspection", 2),
        ("Passage", 2),
        ("Place", 5),
        ("RunEntry", 1),
        ("StandingOrder", 3),
        ("ToolReference", 2),
        ("WithheldLine", 2),
    ];
    assert_eq!(found, known);
}

fn prose_with_secrets() -> impl Strategy<Value = String> {
    let secrets = [key(), "ann@example.com".into(), "/home/ingrid/x".into(), "password=swordfish7".into()];
    let piece = prop_oneof![proptest::sample::select(secrets.to_vec()), "[a-zé語🙂…\"\\\\:=@/-]{1,8}"];
    proptest::collection::vec((piece, "[ \n]"), 0..30)
        .prop_map(|pieces| pieces.into_iter().map(|(piece, space)| piece + &space).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn highlights_follow_their_words_and_figures_stay(extra in prose_with_secrets()) {
        let plain = report(&extra);
        let safe = redacted(plain.clone());
        let (facts, turns) = (&child(&safe).facts, &safe.runs[0].turns);
        let part = |index: usize| facts.input[index].text.as_deref().unwrap();
        let copy = child(&safe).boundary.as_ref().unwrap().copies.iter().rfind(|copy| copy.turn == 3).unwrap();
        let words = PLAN.trim_end_matches('.');
        prop_assert!(copy.child.span.of(part(copy.child.part)).trim_end_matches('.').ends_with(words));
        prop_assert!(copy.turn_span.of(&turns[3].text).trim_end_matches('.').ends_with(words));

        let figures = |report: &Report| {
            let mut leaves = leaves_of(report);
            let moves = ["/start", "/end", "/outlined_from"];
            leaves.retain(|(at, leaf)| leaf.is_number() && !moves.iter().any(|end| at.ends_with(end)));
            leaves.retain(|(at, _)| at.starts_with("/runs") && !at.contains("withheld_lines"));
            leaves
        };
        prop_assert_eq!(figures(&safe), figures(&plain));
    }

    #[test]
    fn an_export_opens_again_unchanged(extra in prose_with_secrets(), redacts: bool) {
        let report = if redacts { redacted(report(&extra)) } else { report(&extra) };
        prop_assert_eq!(crate::json::opened(&told_report::json(&report)).unwrap(), report);
    }

    #[test]
    fn redacting_any_text_keeps_the_report_readable(extra in "(password|token|Bearer|://|/home/|C:\\\\Users\\\\|-----BEGIN PRIVATE KEY-----|[\"'`\\\\=:@ \n…é語n%-]|[a-zA-Z0-9]{1,30}){0,40}") {
        let report = redacted(report(&extra));
        prop_assert_eq!(crate::json::opened(&told_report::json(&report)).unwrap(), report);
    }
}

#[test]
fn a_finding_still_points_at_its_sentence() {
    let mut run = sample::run("");
    run.delegations[0].input[0].text = Some(format!("Your key is {}.\n\n{DIRECTION}", key()).into());
    let report = redacted(sample::report_of(run));
    let finding =
        child(&report).findings.iter().find(|finding| finding.rule == told_core::RuleName::MissingTool).unwrap();
    let Place::Input { part, span, focus: Some(focus) } = finding.marks[0].place else { panic!("{finding:?}") };
    let text = child(&report).facts.input[part].text.as_deref().unwrap();
    assert_eq!((span.of(text), focus.of(text)), (DIRECTION, "FileBug"));
}

#[test]
fn redacting_twice_changes_nothing() {
    let once = redacted(report(&format!("{} password=swordfish ann@example.com", key())));
    assert_eq!(redacted(once.clone()), once);
}
