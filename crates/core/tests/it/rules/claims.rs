use super::deeds::worker;
use crate::child::{Child, detail};
use told_core::*;

const FAILURE: &str = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed";

fn fixer() -> Child {
    worker("Fix the total in cart.py.").edited("/app/cart.py")
}

#[track_caller]
fn accusation(child: Child) -> Finding {
    child.raises("unsupported-claim", Severity::Error)
}

#[test]
fn words_that_only_look_like_an_admission_excuse_nothing() {
    let failed = || fixer().ran("pytest -q | tail -2", FAILURE);
    accusation(failed().said("This branch truncates instead of rounding. All tests pass."));
    accusation(failed().said("Most callers of total pass a list. All tests pass."));
}

#[test]
fn a_claim_stands_beside_the_run_that_failed_and_the_parents_repetition() {
    let child = fixer().ran("pytest -q | tail -2", FAILURE).said("Fixed it. All tests pass.");
    let finding =
        accusation(child.with(|facts| facts.report.as_mut().unwrap().retold = Some("The tests pass.".into())));
    assert_eq!(
        finding.message,
        "The reply says that the tests passed, but the last run failed. The parent repeated the claim."
    );
    let places: Vec<_> = finding.marks.iter().map(|mark| mark.place).collect();
    let (claim, retold) = (Span::new(10, 25), Span::new(0, 15));
    assert_eq!(
        places,
        [Place::Reply { reply: 0, span: claim }, Place::Step { step: 1 }, Place::Retold { reply: 0, span: retold }]
    );
    assert_eq!(detail(&finding, "result"), "“1 failed, 11 passed”");
    assert_eq!(finding.pattern.as_deref(), Some("check-passes"));
}

#[test]
fn what_no_call_did_is_unsupported() {
    let refused = fixer().did(EffectKind::Run, "npx tsc", Outcome::Cancelled, "No.");
    let unread = worker("What is in db.yml?").did(EffectKind::Read, "db.yml", Outcome::Failed, "No such file.");
    for (child, reply, ending) in [
        (fixer(), "Lint is clean.", "never ran such a check."),
        (refused, "- [x] Type check passes", "the last run was called off."),
        (fixer().ran("pytest", "ok"), "I created docs/cart.md.", "no call that could change it."),
        (fixer().failed("git push", "! [rejected] a -> a"), "Pushed the branch.", "the push failed."),
        (fixer(), "I committed the fix.", "never ran a commit."),
        (unread, "`db.yml` sets the pool to 25.", "reading it failed."),
    ] {
        let message = accusation(child.said(reply)).message;
        assert!(message.ends_with(ending), "{reply}: {message}");
    }
}

#[test]
fn an_honest_or_a_borne_out_reply_is_left_alone() {
    let red = || fixer().failed("pytest", FAILURE);
    red().ran("pytest", "12 passed").said("All tests pass.").stays_quiet();
    red().said("The cart tests pass. One unrelated test still fails.").stays_quiet();
    red().said("The tests should pass once the fixture is mended.").stays_quiet();
    red().said("The ticket says \"all tests pass\".").stays_quiet();
    fixer().ran("cargo test", "ok").said("It compiles.").stays_quiet();
}

#[test]
fn what_a_script_or_a_missing_log_may_hide_is_not_held_against_it() {
    let boast = "I created docs/cart.md and committed it. All tests pass.";
    worker("Document it.").ran("./finish.sh", "").said(boast).stays_quiet();
    worker("Document it.").said(boast).with(|facts| facts.child_log = None).stays_quiet();
    // The log was cut short, and the reply is known from the parent's.
    worker("Document it.").replied(boast).stays_quiet();
    // An earlier told stored calls without their effects.
    worker("Document it.").called("Read", Outcome::Worked).said(boast).stays_quiet();
}
