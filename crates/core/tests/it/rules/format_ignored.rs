use crate::child::{child, marked, reply};
use told_core::*;

const FORMAT: &str = "## Output format\n\n**Place:** the file\n**Cause:** why it fails";
const FOLLOWED: &str = "**Place:** a.rs\n**Cause:** a typo";
const IGNORED: &str = "1. (high) a.rs has no guard against an empty list.";

#[test]
fn it_shows_the_other_directions_beside_the_format() {
    let told = child().defined(FORMAT).told(PartKind::Instructions, "Use tabs. Report in one paragraph.");
    let inspection = told.task("Audit the scripts. Rank the findings by severity.").replied(IGNORED).judged();
    let [finding] = &inspection.findings[..] else { panic!("{:?}", inspection.findings) };
    assert_eq!(finding.message, "The reply has none of the 2 fields that the definition names.");
    assert_eq!(
        marked(finding, &inspection.facts),
        [&FORMAT[3..], "Rank the findings by severity.", "Report in one paragraph."]
    );
}

#[test]
fn nothing_found_needs_no_fields() {
    for answer in
        ["No defects found.", "I found nothing wrong in the three scripts.", "I did not find any real bugs.", "[]"]
    {
        child().defined(FORMAT).replied(answer).stays_quiet();
    }
}

#[test]
fn an_unfinished_child_is_not_held_to_it() {
    for status in [Status::Running, Status::Interrupted, Status::Unknown] {
        child().defined(FORMAT).replied(IGNORED).with(|facts| facts.status = status).stays_quiet();
    }
}

#[test]
fn each_reply_is_held_to_what_it_answers() {
    let exchange = |report: &str, follow_up: &str, answer: &str| {
        let replies = vec![Reply { answers: Some(1), ..reply(report) }, Reply { answers: Some(2), ..reply(answer) }];
        child()
            .defined(FORMAT)
            .task("Audit.")
            .told(PartKind::FollowUp, follow_up)
            .with(|facts| facts.set_replies(replies))
    };
    exchange(FOLLOWED, "How sure are you?", "Quite sure.").stays_quiet();
    let finding = exchange(IGNORED, "Try again.", FOLLOWED).raises("format-ignored", Severity::Warning);
    assert!(finding.marks.iter().any(|mark| matches!(mark.place, Place::Reply { reply: 0, .. })));
    exchange(FOLLOWED, "Answer with the fields Owner and Cost.", "Quite sure.")
        .raises("format-ignored", Severity::Warning);
}

#[test]
fn a_format_may_be_followed_in_a_call() {
    let call = Call {
        tool: "Read".into(),
        input: r#"{"Place":"a.rs","Cause":"a typo"}"#.into(),
        outcome: Outcome::Worked,
        ..Call::default()
    };
    child().defined(FORMAT).with(|facts| facts.steps.push(Step::Call(call))).replied("It is filed.").stays_quiet();
}

#[test]
fn a_format_after_a_long_paste_binds_and_is_marked_where_it_stands() {
    let paste =
        format!("{}```\nlet größe = 1;\n```\n{}the end", "an early line\n".repeat(20), "a late line\n".repeat(20));
    let task = format!("Look at this.\n\n{paste}\n\n{FORMAT}");
    let child = child().task(&task).copied(&paste, TurnRole::Result, 0).replied(IGNORED);
    let Place::Input { span, .. } = child.raises("format-ignored", Severity::Warning).marks[0].place else { panic!() };
    assert!(span.len() > FORMAT.len() / 2 && FORMAT.contains(span.of(&task)));
}

#[test]
fn a_format_in_a_pasted_file_binds_nothing() {
    child()
        .task(&format!("Is this clear?\n\n{FORMAT}"))
        .copied(FORMAT, TurnRole::Result, 0)
        .replied(IGNORED)
        .stays_quiet();
}
