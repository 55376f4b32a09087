//! Logs that were packed, joined or moved, and children that ended in unusual ways.

use super::*;
use std::io::Write;
use told_core::{Author, Delivery, Outcome, Status};

fn deliveries(home: &Home) -> Vec<Option<Delivery>> {
    home.run().delegations.iter().map(|child| Some(child.report.as_ref()?.delivery)).collect()
}

#[test]
fn a_token_count_in_any_form_costs_no_record() {
    for (count, sent) in [(json!(900.0), 1000), (json!("900"), 1000), (json!(null), 100), (json!({}), 100)] {
        let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
        lead.hears("Go.")
            .spawns("one", "helper", "Look.")
            .with("message/usage/cache_read_input_tokens", count)
            .save(&home);
        assert_eq!(home.run().delegations[0].usage.parent_window_tokens, Some(sent));
    }
}

#[test]
fn a_message_that_cannot_be_read_is_a_problem() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.hears("Go.").spawns("one", "helper", "Look.").with("message/id", json!(7)).save(&home);
    assert_eq!(home.read().problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), [Some(2)]);
}

#[test]
fn joined_sessions_keep_their_own_runs_and_a_copied_one_stays_one() {
    let (home, mut one, mut other) = (Home::new(), Log::lead("2.1.210"), Log::lead("2.1.210"));
    one.hears("One.").spawns("one", "helper", "Look.").common["sessionId"] = "resumed".into();
    one.hears("Again.").spawns("two", "helper", "Look again.");
    (other.common["sessionId"], other.common["cwd"]) = ("other".into(), "/home/dev/shop".into());
    let mut child = other.hears("Other.").spawns("three", "helper", "Count.").child("a3");
    child.hears("Count.").says("Nine.");
    let joined = home.write("all.jsonl", lines(&[one.records, child.records, other.records].concat()));
    let runs = read(&joined).runs;
    let found: Vec<_> =
        runs.iter().map(|run| (&*run.info.id, run.info.project.as_deref(), run.delegations.len())).collect();
    assert_eq!(found, [(SESSION, Some(PROJECT), 2), ("other", Some("/home/dev/shop"), 1)]);
    assert_eq!(report(&runs[1].delegations[0]), Some("Nine."));
}

#[test]
fn a_packed_session_reads_as_the_plain_one() {
    let home = Home::new();
    story(&home);
    let expected = format!("{:?}", home.run());
    for file in told_sources::LogFile::under(&home.path(FOLDER), |name| name.contains(".json")) {
        let packed = std::fs::File::create(file.path.with_added_extension("gz")).unwrap();
        let mut packed = flate2::write::GzEncoder::new(packed, flate2::Compression::fast());
        packed.write_all(&std::fs::read(&file.path).unwrap()).unwrap();
        std::fs::remove_file(file.path).unwrap();
    }
    assert_eq!(format!("{:?}", home.run()).replace(".gz", ""), expected);
    assert_eq!(read(&home.path(&format!("{FOLDER}/{SESSION}.jsonl.gz"))).runs, [home.run()]);
}

#[test]
fn a_childs_log_that_lies_elsewhere_joins_its_session() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    let mut child = lead.hears("Go.").spawns("one", "helper", "Look.").child("a1");
    home.write("copy/subagents/agent-a1.jsonl", lines(&child.hears("Look.").says("Done.").records));
    home.write("copy/talks/monday.jsonl", lines(&lead.receives("one", "a1", "Done.").records));
    let children = home.run().delegations;
    assert!(matches!(&children[..], [child] if child.parent_log.is_some() && child.child_log.is_some()));
}

#[test]
fn a_teammates_logs_that_repeat_each_other_are_one_delegation() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    let from_lead = |text| format!("<teammate-message teammate_id=\"team-lead\">\n{text}\n</teammate-message>");
    lead.hears("Go.").spawns("one", "helper", "Look.").gets("one", "Spawned successfully.").save(&home);
    let (mut first, mut second) = (lead.child("a1"), lead.child("a2"));
    first.hears(&from_lead("Look.")).says("Two.").save(&home);
    (second.records, second.tip) = (first.records, first.tip);
    second.records.iter_mut().for_each(|record| record["agentId"] = "a2".into());
    second.hears(&from_lead("More?")).says("No.").save(&home);
    assert_eq!(home.run().delegations.iter().map(report).collect::<Vec<_>>(), [Some("No.")]);
}

#[test]
fn the_harnesss_own_agents_delegate_nothing() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.29"));
    lead.hears("Go.").delegates(&home, "one", "helper", "Look.").save(&home);
    lead.child("aprompt_suggestion-1f")
        .hears("Guess.")
        .spawns("two", "helper", "Look.")
        .fails("two", "No.")
        .save(&home);
    lead.common["sessionId"] = SESSION.replace('1', "2").into();
    lead.child("a2").calls("x", "Bash", json!({})).fails("x", "Warmup").save(&home);
    assert_eq!(home.run().delegations.len(), 1);
}

#[test]
fn calls_that_never_ran_are_told_from_those_that_failed() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    let mut child = lead.hears("Go.").spawns("one", "helper", "Look.").save(&home).child("a1");
    child.hears("Look.");
    let errors = ["Sibling tool call errored", "Permission for this action was denied.", "cat: a: Permission denied"];
    for error in errors {
        child.calls(error, "Bash", json!({})).fails(error, error).save(&home);
    }
    let outcomes: Vec<_> = home.run().delegations[0].calls().map(|(_, call)| call.outcome).collect();
    assert_eq!(outcomes, [Outcome::Cancelled, Outcome::Denied, Outcome::Failed]);
}

#[test]
fn a_child_that_its_parent_stopped_is_interrupted() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.49"));
    lead.hears("Go.").spawns("one", "helper", "One.").launches("one", "a1");
    lead.spawns("two", "helper", "Two.").launches("two", "a2");
    lead.calls("x", "TaskStop", json!({"task_id": "a1"})).gets("x", "Stopped.");
    lead.calls("y", "TaskStop", json!({"task_id": "a2"})).fails("y", "No such task.").save(&home);
    let statuses: Vec<_> = home.run().delegations.iter().map(|child| child.status).collect();
    assert_eq!(statuses, [Status::Interrupted, Status::Unknown]);
}

#[test]
fn an_error_in_place_of_a_report_is_a_lost_report() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.45"));
    let results = [
        ("API Error: 529 {\"type\":\"error\"}", Delivery::Lost),
        ("Prompt is too long", Delivery::Lost),
        ("You've hit your session limit · resets 3pm", Delivery::Lost),
        ("The client prints \"API Error: 500\" and gives up.", Delivery::Whole),
        ("Request timed out is what pay.py prints when the bank is slow.", Delivery::Whole),
        ("API Error: 500 is raised in two places.\n\n1. pay.py\n2. till.py", Delivery::Whole),
    ];
    for (number, (result, _)) in results.iter().enumerate() {
        lead.spawns(&number.to_string(), "helper", "Look.").receives(
            &number.to_string(),
            &format!("a{number}"),
            result,
        );
    }
    lead.save(&home);
    assert_eq!(deliveries(&home), results.map(|(_, delivery)| Some(delivery)));
}

#[test]
fn a_sentence_before_an_error_is_no_report() {
    let home = Home::new();
    let mut child = Log::lead("2.1.145").child("a1");
    child.hears("Look.").says("Now for the list.").with("message/stop_reason", Value::Null);
    child.says("API Error: closed.").with("isApiErrorMessage", true.into()).save(&home);
    assert_eq!(deliveries(&home), [Some(Delivery::Lost)]);
}

#[test]
fn a_report_before_the_last_call_is_cut_to_the_sign_off() {
    let long = "A finding, with its file and line.\n".repeat(30);
    let endings = [
        (&*long, "TodoWrite", "Review complete.", Delivery::Cut),
        (&long, "Bash", "See the findings above.", Delivery::Cut),
        (&long, "Write", "The findings are in review.md.", Delivery::Whole),
        ("I will note my progress.", "TodoWrite", "Nothing found.", Delivery::Whole),
    ];
    for (before, tool, after, delivery) in endings {
        let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
        let mut child = lead.hears("Go.").spawns("one", "helper", "Review.").child("a1");
        child.hears("Review.").says(before).calls("x", tool, json!({})).gets("x", "Fine.").says(after).save(&home);
        lead.receives("one", "a1", after).save(&home);
        assert_eq!(deliveries(&home), [Some(delivery)], "{after}");
    }
}

#[test]
fn a_copy_that_holds_the_result_is_the_fuller_account() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    lead.hears("Go.").spawns("one", "helper", "Look.").save(&home);
    let pending = home.run().delegations.remove(0);
    lead.receives("one", "a1", "Two.").save(&home);
    assert!(home.run().delegations[0].completeness() > pending.completeness());
}

#[test]
fn a_refused_spawn_says_who_refused_it() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    lead.spawns("one", "nobody", "Look.").fails("one", "Agent type 'nobody' not found.");
    lead.spawns("two", "helper", "Look.").fails("two", "The user doesn't want to proceed.");
    lead.delegates(&home, "three", "helper", "Look again.").save(&home);
    let refusers: Vec<_> = home.run().delegations.iter().map(|child| child.refused_by).collect();
    assert_eq!(refusers, [Some(Author::Harness), Some(Author::You), None]);
}

#[test]
fn a_reply_in_a_window_is_named_for_the_latest_spawn_with_its_id() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.145"));
    lead.delegates(&home, "same", "planner", "Plan.").delegates(&home, "same", "builder", "Build.");
    lead.delegates(&home, "last", "tester", "Test.").save(&home);
    let names: Vec<_> = home.run().turns.into_iter().filter_map(|turn| turn.name).collect();
    assert_eq!(names, ["planner", "builder"]);
}
