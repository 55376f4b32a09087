//! A small run with something of everything, inspected by the real boundary and rules.

use told_core::*;
use told_report::{RedactOptions, Report};

pub const PLAN: &str = "The plan is to move every invoice to the new ledger before the quarter closes on Friday.";
pub const SOURCE: &str = "fn settle(invoice: Invoice) -> Ledger {\n    ledger_canary(invoice)\n}\n";
pub const REMARK: &str = "The gap in Tuesday's logs was planned maintenance, so nobody should read anything into it.";
pub const DIRECTION: &str = "Deliver the résumé through the `FileBug` tool.";

pub fn padding() -> String {
    "Nothing else about that week was out of the ordinary. ".repeat(5)
}

/// `extra` is written into the task and the parent's plan, before the passage that they share.
pub fn run(extra: &str) -> Run {
    let named = |role, text: &str| Turn {
        name: Some("Read".into()),
        subject: Some("src/ledger.rs".into()),
        ..Turn::new(role, text)
    };
    let turns = vec![
        Turn::new(TurnRole::Person, format!("{REMARK}\n{}remark_canary", padding())),
        named(TurnRole::Call, "src/ledger.rs"),
        named(TurnRole::Result, SOURCE),
        Turn::new(TurnRole::Prose, format!("{}prose_canary.\n{extra}\n{PLAN}", padding())),
        Turn::new(TurnRole::Person, "Have the plan reviewed."),
    ];
    let definition = Part::recorded(PartKind::Definition, format!("You review plans.\nBe brief. {DIRECTION}"));
    let later = Part::unknown(PartKind::Instructions, "It was edited after the run.");
    let call = |tool: &str, input: serde_json::Value| {
        Step::Call(Call {
            tool: tool.into(),
            subject: Some("src/ledger.rs".into()),
            input: input.to_string().into(),
            outcome: Outcome::Worked,
            result: Some(SOURCE.into()),
            result_bytes: 4200,
            ..Call::default()
        })
    };
    let child = Delegation {
        id: "toolu_01Qx7Lm2Vb9Kd4Rt8Wn3Hs6J".into(),
        run: "run-1".into(),
        harness: "claude-code".into(),
        agent_type: "reviewer".into(),
        depth: 1,
        started: true,
        status: Status::Finished,
        spawned_at: "2026-03-04T10:00:00Z".parse().ok(),
        ended_at: "2026-03-04T10:00:30Z".parse().ok(),
        asked: Some("Have the plan reviewed.".into()),
        window: Some(vec![Span::new(0, turns.len())]),
        input: vec![
            Part { first_line: Some(6), ..definition.at("/home/ingrid/shop/agents/plan reviewer.md") },
            Part { later_text: Some("Use later_canary.".into()), evidence: Evidence::DiskChanged, ..later },
            Part::history(TurnRole::Result, "history_canary = 1"),
            Part::recorded(PartKind::Task, format!("Context: {extra}\n\nHere it is.\n{PLAN}\nFind its flaws.")),
        ],
        tools: Tools { names: vec!["Read".into(), "Write".into()], complete: true, ..Tools::default() },
        model: Model { ran: Some("claude-sonnet-4-5".into()), ..Model::default() },
        steps: vec![
            call("Read", serde_json::json!({ "file_path": "src/ledger.rs", "limit": 20 })),
            call("Write", serde_json::json!({ "file_path": "src/ledger.rs", "content": SOURCE })),
        ],
        report: Some(Reply { text: "The plan skips refunds.".into(), delivery: Delivery::Whole, ..Reply::default() }),
        ..Delegation::default()
    };
    let project = Some("/home/ingrid/shop".into());
    let info = RunInfo { id: "run-1".into(), harness: "claude-code".into(), project, ..RunInfo::default() };
    Run { info, turns, delegations: vec![child] }
}

pub fn report_of(run: Run) -> Report {
    Report { runs: vec![inspect(run, &Config::default())], ..Report::default() }
}

pub fn report(extra: &str) -> Report {
    report_of(run(extra))
}

pub fn redacted(report: Report) -> Report {
    told_report::redact(report, &RedactOptions::default(), None)
}

pub fn child(report: &Report) -> &Inspection {
    &report.runs[0].delegations[0]
}

pub fn every_format(report: &Report) -> [String; 6] {
    [
        told_report::html(report, "<!--title--><!--data-->"),
        told_report::markdown(report),
        told_report::json(report),
        told_report::sarif(report),
        told_report::otlp_json(report),
        told_report::Prompt::rebuilt(&child(report).facts, 0).written().0,
    ]
}

/// Characters in no readable order, so that no key stands in this source.
pub fn noise(alphabet: &str, length: usize) -> String {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(alphabet.as_bytes()).update(&length.to_le_bytes()).finalize_xof().fill(&mut bytes);
    bytes.iter().map(|&byte| char::from(alphabet.as_bytes()[usize::from(byte) % alphabet.len()])).collect()
}

pub fn base62(length: usize) -> String {
    noise("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", length)
}

pub fn hex(length: usize) -> String {
    noise("0123456789abcdef", length)
}

pub fn key() -> String {
    format!("sk-{}-api03-{}", "ant", base62(95))
}
