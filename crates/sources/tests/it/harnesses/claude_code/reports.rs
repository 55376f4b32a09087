use super::*;
use told_core::{Delivery, Outcome, Status};

/// A child that works as `work` says, whose parent's log goes on as `then` says.
fn outcome(work: impl FnOnce(&mut Log) -> &mut Log, then: impl FnOnce(&mut Log) -> &mut Log) -> Delegation {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.spawns("one", "a", "Look.");
    work(lead.child("a1").hears("Look."))
        .save(&home)
        .meta(&home, json!({"agentType": "a", "toolUseId": call_id("one")}));
    then(&mut lead).save(&home);
    home.run().delegations.remove(0)
}

fn delivery(child: &Delegation) -> (&str, Delivery) {
    child.report.as_ref().map(|report| (&*report.text, report.delivery)).unwrap()
}

#[test]
fn a_report_arrives_whole_through_frames_and_escapes() {
    let framed = "[Subagent hand-back] It follows:\n  If a < b,\n  stop.";
    for child in [
        outcome(|child| child.says("If a < b,\nstop."), |lead| lead.receives("one", "a1", framed)),
        outcome(
            |child| child.says("If a < b,\nstop."),
            |lead| lead.launches("one", "a1").is_notified("a1", "completed", "If a &lt; b,\nstop."),
        ),
    ] {
        assert_eq!(delivery(&child), ("If a < b,\nstop.", Delivery::Whole));
    }
}

#[test]
fn a_hand_back_call_is_the_report_and_plain_text_is_not_delivered() {
    let handed = outcome(
        |child| {
            child
                .says("Handing back.")
                .calls("back", "SubagentHandback", json!({"message": "Forty."}))
                .gets("back", "Sent.")
        },
        |lead| {
            lead.launches("one", "a1")
                .hears("<agent-message from=\"a1\">\n[Subagent hand-back] It follows:\n  Forty.\n</agent-message>")
        },
    );
    assert_eq!(delivery(&handed), ("Forty.", Delivery::Whole));
    let forgetful = outcome(
        |child| child.says("Forty."),
        |lead| {
            lead.launches("one", "a1")
                .is_notified("a1", "completed", "None.")
                .with("origin", json!({"noReportNote": "None."}))
        },
    );
    assert_eq!(delivery(&forgetful), ("Forty.", Delivery::Lost));
}

#[test]
fn reports_that_are_cut_say_what_the_parent_got() {
    let spilled = outcome(
        |child| child.says("A long list."),
        |lead| lead.receives("one", "a1", "<persisted-output>\nA lo\n</persisted-output>"),
    );
    assert_eq!(delivery(&spilled), ("A long list.", Delivery::Cut));
    let split = outcome(
        |child| child.says("First half").with("message/stop_reason", "max_tokens".into()).says("second half."),
        |lead| lead.receives("one", "a1", "second half."),
    );
    assert_eq!(
        (delivery(&split), split.report.as_ref().unwrap().received.as_deref()),
        (("First half\nsecond half.", Delivery::Cut), Some("second half."))
    );
    let older = outcome(
        |child| {
            child
                .says("First half")
                .says("Too long.")
                .with("isApiErrorMessage", true.into())
                .with("apiError", "max_output_tokens".into())
                .says("second half.")
        },
        |lead| lead.receives("one", "a1", "second half."),
    );
    assert_eq!(delivery(&older), delivery(&split));
    let mute = outcome(
        |child| child.reads("x", "Text."),
        |lead| lead.receives("one", "a1", "(Subagent completed but returned no output.)"),
    );
    assert_eq!(delivery(&mute), ("", Delivery::Lost));
}

#[test]
fn silence_in_the_parents_log_proves_no_loss() {
    let child = outcome(|child| child.says("Forty."), |lead| lead.launches("one", "a1"));
    assert_eq!((child.status, delivery(&child)), (Status::Finished, ("Forty.", Delivery::Unknown)));
}

#[test]
fn a_child_that_the_person_stopped_has_no_report() {
    let child = outcome(
        |child| child.reads("x", "Text.").hears("[Request interrupted by user]"),
        |lead| lead.fails("one", "The user doesn't want to go on."),
    );
    assert_eq!((child.started, child.status, child.report), (true, Status::Interrupted, None));
}

#[test]
fn failed_calls_are_told_apart_and_the_parents_later_ones_are_kept() {
    let errors = [
        "Error: No such tool available: T0",
        "Permission to use T1 has been denied.",
        "Permission for this tool use was denied.",
        "Exit code 1",
    ];
    let child = outcome(
        |child| {
            errors
                .iter()
                .enumerate()
                .fold(child, |child, (n, error)| child.calls(error, &format!("T{n}"), json!({})).fails(error, error))
        },
        |lead| {
            lead.receives("one", "a1", "Done.").calls("own", "File", json!({})).fails("own", "Bad input.");
            lead.hears("Next.").calls("other", "File", json!({})).fails("other", "Unrelated.")
        },
    );
    let outcomes: Vec<Outcome> = child.calls().map(|(_, call)| call.outcome).collect();
    assert_eq!(outcomes, [Outcome::Unavailable, Outcome::Denied, Outcome::Declined, Outcome::Failed]);
    assert_eq!(child.tools.names, ["T1", "T2", "T3"]);
    assert_eq!(
        child.parent_errors.iter().map(|call| call.result.as_deref().unwrap()).collect::<Vec<_>>(),
        ["Bad input."]
    );
}

#[test]
fn without_the_childs_log_a_cut_report_is_read_whole_from_the_harnesss_copy() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    let preview = "<persisted-output>\nA lo\n</persisted-output>";
    lead.spawns("one", "a", "Look.")
        .receives("one", "a1", preview)
        .with("toolUseResult/content", json!([{"type": "text", "text": "A long list."}]))
        .save(&home);
    let child = home.run().delegations.remove(0);
    assert_eq!(delivery(&child), ("A long list.", Delivery::Cut));
    assert_eq!(child.report.unwrap().received.as_deref(), Some(preview));
}
