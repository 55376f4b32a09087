//! Source code and withheld turns stay home unless they are included.

use crate::sample::{self, DIRECTION, PLAN, REMARK, SOURCE, child, every_format, redacted, report};
use told_core::{Anchor, Call, Definition, Effect, EffectKind, Note, Outcome, PartKind, Span, Step, Turn, TurnRole};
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
    assert_eq!(
        (&*turns[1].text, turns[1].subject.as_deref()),
        ("[outline of 1 line, 13 bytes]", Some("src/ledger.rs"))
    );
    assert_eq!((&*turns[2].text, turns[2].outlined_from), ("[outline of 3 lines, 68 bytes]\n", Some(SOURCE.len())));
    assert!(
        turns[3].text.starts_with("[outline of ") && turns[3].text.ends_with(&format!("bytes]\n\n{PLAN}")),
        "{}",
        turns[3].text
    );
    let calls: Vec<_> = child(&report).facts.calls().map(|(_, call)| (&*call.input, call.result.as_deref())).collect();
    let result = Some("[outline of 4,200 bytes]");
    assert_eq!(calls, [("[outline of 1 line, 40 bytes]", result), ("[outline of 1 line, 114 bytes]", result)]);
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
fn a_note_takes_its_words_along_and_no_more() {
    let said = redacted(noted(0, "remark_canary"));
    let Anchor::Window { span, .. } = said.notes[0].anchor else { panic!() };
    assert_eq!((span.of(&said.runs[0].turns[0].text), &*said.notes[0].quote), ("remark_canary", "remark_canary"));
    let read = redacted(noted(2, "ledger_canary(invoice)"));
    assert_eq!(&*read.runs[0].turns[2].text, "[outline of 1 line, 39 bytes]\n    ledger_canary(invoice)\n}\n");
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

fn shell_call(line: &str, outcome: Outcome) -> Step {
    Step::Call(Call {
        tool: "Bash".into(),
        subject: Some(told_core::text::outline(line, 200)),
        input: serde_json::json!({ "command": line }).to_string().into(),
        effects: vec![Effect::certain(EffectKind::Run, line)],
        outcome,
        result: Some("It may not run.\nledger_canary".into()),
        ..Call::default()
    })
}

#[test]
fn a_command_keeps_only_its_program_unless_a_finding_points_at_it() {
    let lines = [
        "cd shop && KEY=ledger_canary ./bin/deploy ledger_canary",
        "A='b ledger_canary c' make",
        "cat > a.py <<EOF\nledger_canary\nEOF",
    ];
    let mut run = sample::run("");
    run.turns[1] =
        Turn { name: Some("Bash".into()), subject: Some(lines[0].into()), ..Turn::new(TurnRole::Call, lines[0]) };
    run.delegations[0].steps = lines.map(|line| shell_call(line, Outcome::Failed)).into();
    run.delegations[0].steps.push(shell_call(lines[2], Outcome::Unavailable));
    run.delegations[0].steps.push(Step::Thought { text: "I read ledger_canary.".into() });
    let report = redacted(sample::report_of(run));

    let calls = child(&report)
        .facts
        .calls()
        .map(|(_, call)| (call.subject.as_deref().unwrap(), call.result.as_deref().unwrap()));
    let size = "[outline of 29 bytes]";
    let expected =
        [("deploy …", size), ("…", size), ("cat …", size), ("cat > a.py …", "It may not run. [outline of 29 bytes]")];
    assert_eq!(calls.collect::<Vec<_>>(), expected);
    assert_eq!(report.runs[0].turns[1].subject.as_deref(), Some("deploy …"));
    assert_eq!(canaries(&report), [""; 0]);
    assert_eq!(redacted(report.clone()), report);
}

#[test]
fn file_content_stays_home_with_or_without_the_prefixes_of_its_tool() {
    let lines = |prefix: &str| -> String {
        (1..5)
            .map(|line| format!("{}ledger_canary {line} owes {line}\n", prefix.replace('#', &line.to_string())))
            .collect()
    };
    let prefixes = ["", "src/a-2.txt:#:", "   #→", "#\t", "+", "3f2b8c1 (Ann 2026-03-04 #) "];
    for (read, pasted) in prefixes.iter().flat_map(|read| prefixes[..5].iter().map(move |pasted| (read, pasted))) {
        let mut run = sample::run(&format!("\n{}", lines(pasted)));
        run.turns[2].text = lines(read).into();
        run.delegations[0].report.as_mut().unwrap().text =
            format!("It says:\n{}\nThat is wrong.", lines(pasted)).into();
        let report = redacted(sample::report_of(run));
        assert_eq!(canaries(&report), [""; 0], "{read:?} {pasted:?}");
        let reply = &child(&report).facts.report.as_ref().unwrap().text;
        assert!(reply.starts_with("It says:\n") && reply.ends_with("bytes]\n\nThat is wrong."), "{reply}");
    }
}

#[test]
fn a_reply_keeps_its_findings_and_short_quotations_and_loses_long_code() {
    let findings: String = (1..9).map(|line| format!("- src/a.py:{line}: `total = {line}` is off by one;\n")).collect();
    let code: String = (1..9).map(|line| format!("    total_{line} = ledger_canary({line})\n")).collect();
    let quotation = "```rust\nfn settle(invoice: Invoice) -> Ledger {\n```\n";
    let mut run = sample::run("");
    run.delegations[0].report.as_mut().unwrap().text = format!("{findings}{quotation}In full:\n\n{code}").into();
    let report = redacted(sample::report_of(run));
    let reply = &*child(&report).facts.report.as_ref().unwrap().text;
    assert_eq!(reply, format!("{findings}{quotation}In full:\n\n    [outline of 8 lines, 243 bytes]\n"));
}

#[test]
fn what_the_person_cuts_is_cut_wherever_it_recurs() {
    let mut run = sample::run("");
    let front_matter = Some("---\nname: reviewer\nhooks: run-front_canary\n---".into());
    run.delegations[0].definition = Some(Definition { front_matter, ..Definition::default() });
    run.delegations[0].report.as_mut().unwrap().text = format!("You wrote: {PLAN} I agree.").into();
    run.delegations[0].asked = Some(PLAN.into());
    let outline = vec![PartKind::Task, PartKind::Definition];
    let options = RedactOptions { outline, include: vec![Content::Withheld], ..Default::default() };
    let written = every_format(&redact(sample::report_of(run), &options, None)).concat();
    assert!(!written.contains("quarter closes") && !written.contains("front_canary") && written.contains("I agree."));
}

#[test]
fn a_reply_that_quotes_the_middle_of_a_result_is_known_from_the_log() {
    let middle = "Refunds of ledger_canary wait a week.\nDisputes wait two weeks.\nNothing else waits at all.";
    let mut run = sample::run("");
    let Step::Call(read) = &mut run.delegations[0].steps[0] else { panic!() };
    read.result_cut = Some(told_core::Cut { at: 0, bytes: middle.len() });
    run.delegations[0].report.as_mut().unwrap().text = format!("The policy says:\n{middle}").into();
    let make_whole = |child: &mut told_core::Delegation| {
        child.steps[0] = Step::Call(Call { result: Some(middle.into()), ..Call::default() });
    };
    let report = told_report::redact_with_logs(sample::report_of(run), &RedactOptions::default(), None, &make_whole);
    assert_eq!(
        &*child(&report).facts.report.as_ref().unwrap().text,
        "The policy says:\n[outline of 3 lines, 89 bytes]"
    );
}
