//! Children that stop and go on again, and parents that hear of one stop several times.

use super::*;
use told_core::{Delivery, Status};

/// A lead, and the child that it has just started in the background.
fn launched(version: &str) -> (Home, Log, Log) {
    let mut lead = Log::lead(version);
    lead.spawns("one", "a", "Look.").launches("one", "a1");
    let mut child = lead.child("a1");
    child.hears("Look.");
    (Home::new(), lead, child)
}

fn read_back(home: &Home, lead: &mut Log, child: &mut Log) -> Delegation {
    lead.save(home);
    child.save(home);
    home.run().delegations.remove(0)
}

fn deliveries(child: &Delegation) -> Vec<(&str, Delivery)> {
    child.replies().map(|reply| (&*reply.text, reply.delivery)).collect()
}

fn from_teammate(sender: &str, body: impl std::fmt::Display) -> String {
    format!("<teammate-message teammate_id=\"{sender}\">\n{body}\n</teammate-message>")
}

fn idle(result: Option<&str>) -> String {
    from_teammate("a1", json!({"type": "idle_notification", "result": result}))
}

#[test]
fn a_second_notice_of_one_stop_does_not_end_the_follow_up() {
    let (home, mut lead, mut child) = launched("2.1.210");
    child.says("Forty.");
    lead.is_notified("a1", "completed", "Forty.").is_notified("a1", "completed", "Forty.");
    child.hears("Count again.").reads("x", "Text.");
    let child = read_back(&home, &mut lead, &mut child);
    assert_eq!((child.status, deliveries(&child)), (Status::Unknown, vec![("Forty.", Delivery::Whole)]));
}

#[test]
fn a_late_notice_does_not_end_the_follow_up() {
    let (home, mut lead, mut child) = launched("2.1.210");
    child.says("Forty.").hears("Count again.").reads("x", "Text.");
    let child = read_back(&home, lead.is_notified("a1", "completed", "Forty."), &mut child);
    assert_eq!((child.status, deliveries(&child)), (Status::Unknown, vec![("Forty.", Delivery::Whole)]));
}

#[test]
fn a_child_that_its_own_background_task_woke_is_not_finished() {
    let (home, mut lead, mut child) = launched("2.1.210");
    child.says("Waiting for the build.");
    lead.is_notified("a1", "completed", "Waiting for the build.");
    child.is_notified("b7", "completed", "Built.").reads("x", "Text.");
    let child = read_back(&home, &mut lead, &mut child);
    assert_eq!((child.status, deliveries(&child)), (Status::Unknown, vec![]));
}

#[test]
fn each_reply_goes_by_the_notice_of_its_own_stop() {
    let (home, mut lead, mut child) = launched("2.1.275");
    child.says("One.");
    lead.hears(&idle(Some("One."))).hears(&idle(None));
    child.hears("More.").says("Two.");
    lead.hears(&idle(Some("Two.")));
    child.hears("All of it.").says("A long list.");
    lead.hears(&idle(Some("A lo [result truncated]"))).hears(&idle(None));
    child.hears("In short.").says("Four.");
    let child = read_back(&home, &mut lead, &mut child);
    let whole = Delivery::Whole;
    let expected = [("One.", whole), ("Two.", whole), ("A long list.", Delivery::Cut), ("Four.", Delivery::Unknown)];
    assert_eq!(deliveries(&child), expected);
}

#[test]
fn a_teammate_keeps_its_report_when_it_is_shut_down() {
    let (home, mut lead, mut child) = launched("2.1.275");
    child.says("Forty.");
    lead.hears(&idle(Some("Forty.")));
    child
        .hears(&from_teammate("team-lead", r#"{"type":"shutdown_request","from":"team-lead"}"#))
        .calls("bye", "SendMessage", json!({"to": "team-lead", "message": {"type": "shutdown_response"}}))
        .gets("bye", "Approved.")
        .says("Goodbye.");
    lead.hears(&idle(None));
    let child = read_back(&home, &mut lead, &mut child);
    assert_eq!((child.status, deliveries(&child)), (Status::Finished, vec![("Forty.", Delivery::Whole)]));
    assert_eq!(child.calls().count(), 1);
}

#[test]
fn only_an_api_error_in_the_models_place_is_a_failure() {
    let ending = |text: &str, is_error: bool| {
        let (home, mut lead, mut child) = launched("2.1.210");
        child.reads("x", "Text.").says(text);
        child.with("message/model", "<synthetic>".into()).with("isApiErrorMessage", is_error.into());
        read_back(&home, &mut lead, &mut child).report.map(|report| report.delivery)
    };
    assert_eq!(ending("API Error: 529", true), Some(Delivery::Lost));
    assert_eq!(ending("No response requested.", false), None);
}

#[test]
fn a_stop_hooks_words_are_neither_the_persons_nor_a_follow_up() {
    let (home, mut lead) = (Home::new(), Log::lead("2.0.57"));
    let feedback = "Stop hook feedback:\n[check.sh]: the tests fail";
    lead.hears("Go.").says("Done.").hears(feedback).spawns("one", "a", "Look.").launches("one", "a1");
    let child = read_back(&home, &mut lead.clone(), lead.child("a1").hears("Look.").says("No.").hears(feedback));
    assert_eq!((child.asked.as_deref(), texts(&child, PartKind::FollowUp)), (Some("Go."), vec![]));
}
