//! Source code and withheld turns stay home unless they are included.

use crate::sample::{self, DIRECTION, PLAN, REMARK, SOURCE, child, every_format, redacted, report};
use told_core::{Anchor, Note, PartKind, Span};
use told_report::{Content, RedactOptions, Report, redact};

const CANARIES: [&str; 5] = ["ledger_canary", "history_canary", "remark_canary", "prose_canary", "later_canary"];

fn canaries(report: &Report) -> Vec<&'static str> {
    let written = every_format(report).concat();
    CANARIES.into_iter().filter(|canary| written.contains(canary)).collect()
}

fn noted(position: usize, quote: &str) -> Report {
    let mut report = report("");
    let delegation = child(&report).facts.id.clone();
    let anchor = Anchor::Window { position, span: Span::new(0, 1) };
    report.notes.push(Note { id: "1".into(), delegation, anchor, quote: quote.into(), text: "It matters.".into() });
    report.place_notes();
    report
}

#[test]
fn each_kind_leaves_only_when_it_is_included() {
    let with = |include: &[Content]| {
        canaries(&redact(report(""), &RedactOptions { include: include.into(), ..Default::default() }, None))
    };
    assert_eq!(with(&[]), [""; 0]);
    assert_eq!(with(&[Content::ToolResults]), ["ledger_canary", "history_canary"]);
    assert_eq!(with(&[Content::Withheld]), ["remark_canary", "prose_canary"]);
    assert_eq!(with(&[Content::LaterText]), ["later_canary"]);
}

#[test]
fn an_outline_says_what_it_stands_for() {
    let report = redacted(report(""));
    let turns = &report.runs[0].turns;
    assert!(
        turns[0].text.starts_with(REMARK) && turns[0].text.ends_with("… [outline of 2 lines, 374 bytes]"),
        "{}",
        turns[0].text
    );
    assert_eq!(&*turns[1].text, "src/ledger.rs");
    assert_eq!((&*turns[2].text, turns[2].outlined_from), ("[outline of 3 lines, 69 bytes]", Some(SOURCE.len())));
    assert!(turns[3].text.ends_with(&format!("bytes]\n\n{PLAN}")), "{}", turns[3].text);
    let calls: Vec<_> = child(&report).facts.calls().map(|(_, call)| (&*call.input, call.result.as_deref())).collect();
    let result = Some("[outline of 4,200 bytes]");
    assert_eq!(
        calls,
        [(r#"{"file_path":"src/ledger.rs","limit":20}"#, result), ("[outline of 1 line, 114 bytes]", result)]
    );
}

#[test]
fn a_tool_result_that_was_pasted_into_a_prompt_stays_home_too() {
    let file: String = (1..9).map(|line| format!("let total_{line} = ledger_canary(invoice, {line});\n")).collect();
    let mut run = sample::run("");
    run.turns[2].text = file.as_str().into();
    run.delegations[0].input[3].text = Some(format!("Review this file.\n\n{file}\nBe brief.").into());
    let report = redacted(sample::report_of(run));
    let task = child(&report).facts.task().unwrap();
    assert!(task.starts_with("Review this file.\n\n[outline of 8 lines") && task.ends_with("\n\nBe brief."), "{task}");
    assert!(child(&report).boundary.as_ref().unwrap().copies[0].child.span.of(task).starts_with("[outline of 8 lines"));
    assert_eq!(canaries(&report), [""; 0]);
}

#[test]
fn a_note_takes_its_words_along_unless_they_are_a_tool_s() {
    let said = redacted(noted(0, "remark_canary"));
    let Anchor::Window { span, .. } = said.notes[0].anchor else { panic!() };
    assert_eq!((span.of(&said.runs[0].turns[0].text), &*said.notes[0].quote), ("remark_canary", "remark_canary"));
    assert_eq!(canaries(&redacted(noted(2, "ledger_canary(invoice)"))), [""; 0]);
    assert_eq!(canaries(&redacted(noted(2, "ledger_canary, in words that are gone"))), [""; 0]);
}

#[test]
fn a_note_finds_its_words_after_they_have_moved() {
    let Anchor::Window { position, span } = noted(0, "plan reviewed").notes[0].anchor else { panic!() };
    assert_eq!((position, span), (4, Span::new(9, 22)));
}

#[test]
fn an_outlined_part_keeps_only_what_a_finding_points_at() {
    let report = redact(report(""), &RedactOptions { outline: vec![PartKind::Definition], ..Default::default() }, None);
    let text = child(&report).facts.input[0].text.as_deref().unwrap();
    assert_eq!(text, format!("[outline of 2 lines, 27 bytes] {DIRECTION}"));
}

#[test]
fn one_delegation_takes_only_the_turns_that_its_parent_saw() {
    let mut run = sample::run("");
    let mut second = run.delegations[0].clone();
    (second.id, second.window) = ("second".into(), Some(vec![Span::new(3, 5)]));
    run.delegations.push(second);
    let mut report = sample::report_of(run);
    report.retain(|child| child.facts.id == "second");
    let turns = &report.runs[0].turns;
    assert_eq!((turns.len(), &child(&report).facts.window), (2, &Some(vec![Span::new(0, 2)])));
    let copy = &child(&report).boundary.as_ref().unwrap().copies[0];
    assert!(copy.turn_span.of(&turns[copy.turn].text).starts_with("The plan is"));
}
