//! A child's life after its first request, in the harnesses that log a plain list of messages.

use super::{Home, codex_logs as codex, opencode_logs as opencode, traces};
use serde_json::json;
use told_core::{Delegation, Delivery, Effect, EffectKind, Outcome, PartKind, Step};
use told_sources::make_whole;

const TASK: &str = "Lengthen the loans. Never touch docs.";

fn outline(child: &Delegation) -> Vec<String> {
    let name = |step: &Step| match step {
        Step::Request(request) => format!("request {}", request.usage.map_or(0, |usage| usage.sent())),
        Step::Told { part } => format!("told {}", child.input[*part].text.as_deref().unwrap_or("?")),
        Step::Call(call) => format!("call {}", call.tool),
        Step::Said { text } | Step::Thought { text } => format!("said {text}"),
        Step::Replied { reply, .. } => format!("reply {reply}"),
        Step::Compacted(compaction) => format!("compaction {}", compaction.usage.map_or(0, |usage| usage.sent())),
    };
    child.steps.iter().map(name).collect()
}

fn last_view(child: &Delegation) -> Vec<&str> {
    let parts = child.in_view_before(child.steps.len()).parts;
    parts.into_iter().filter_map(|part| child.input[part].text.as_deref()).collect()
}

fn long_output() -> String {
    format!("{}the planted line\n{}", "start\n".repeat(300), "end\n".repeat(300))
}

/// The long output loses its middle in a reading, and has it again once the child is made whole.
fn assert_read_whole_on_demand(mut child: Delegation) {
    let has_middle = |child: &Delegation| child.calls().any(|(_, call)| call.result.as_deref() == Some(&long_output()));
    assert!(!has_middle(&child) && child.calls().any(|(_, call)| call.result_cut.is_some()));
    assert!(make_whole(&mut child) && has_middle(&child));
}

fn codex_child(records: &[serde_json::Value], heard: &[serde_json::Value]) -> (Home, Delegation) {
    let home = Home::new();
    let spawn = [codex::call("c1", "spawn_agent", json!({"message": TASK})), codex::spawned("c1", 2)];
    codex::write(&home, 1, json!({}), &[&spawn, heard].concat());
    codex::write(&home, 2, codex::child_of(1, None, None), records);
    let child = home.run().delegations.remove(0);
    (home, child)
}

#[test]
fn a_codex_compaction_keeps_what_its_history_repeats() {
    let environment = codex::message("user", "<environment_context>bash</environment_context>");
    let kept = [environment["payload"].clone(), codex::message("user", "So far: a look.")["payload"].clone()];
    let records = [
        environment.clone(),
        codex::message("user", TASK),
        codex::call("k1", "exec_command", json!({"cmd": "cat loans.py > docs/a.md"})),
        codex::output("k1", &long_output()),
        codex::usage(100),
        codex::message("assistant", "a look."),
        codex::usage(900),
        codex::record("compacted", json!({"message": "So far: a look.", "replacement_history": kept})),
        codex::message("assistant", "Done."),
        codex::usage(50),
        codex::ended("Done."),
    ];
    let (_home, child) = codex_child(&records, &[]);
    let life = ["request 100", "call exec_command", "compaction 900", "told So far: a look.", "request 50", "reply 0"];
    assert_eq!(outline(&child), life);
    assert_eq!(
        last_view(&child),
        ["You write code.", "<environment_context>bash</environment_context>", "So far: a look."]
    );
    assert!(child.calls().next().unwrap().1.all_effects().contains(&Effect::certain(EffectKind::Write, "docs/a.md")));
    assert_read_whole_on_demand(child);
}

#[test]
fn an_encrypted_summary_is_a_gap() {
    let task = codex::message("user", TASK);
    let compacted = codex::record("compacted", json!({"message": "", "replacement_history": [task["payload"]]}));
    let (_home, child) = codex_child(&[task, codex::call("k1", "exec_command", json!({})), compacted], &[]);
    assert_eq!(outline(&child)[2..], ["compaction 0", "told ?"]);
    assert_eq!(last_view(&child), ["You write code.", TASK]);
}

#[test]
fn an_error_in_place_of_a_codex_reply_is_its_cause() {
    let status = json!({"agent_path": codex::id(2), "status": {"errored": "No quota."}});
    let notice = codex::message("user", &format!("<subagent_notification>{status}</subagent_notification>"));
    for heard in [notice, codex::mail(&codex::id(2), "FINAL_ANSWER", "Agent errored: No quota.")] {
        let (_home, child) = codex_child(&[codex::message("user", TASK), codex::ended("")], &[heard]);
        let [reply] = child.replies().collect::<Vec<_>>()[..] else { panic!("one reply") };
        assert_eq!(
            (reply.delivery, reply.cause.as_deref()),
            (Delivery::Lost, Some("Its turn ended in an error: No quota."))
        );
    }
}

#[test]
fn saved_codex_transcripts_find_each_other_under_any_name() {
    let home = Home::new();
    codex::story(&home);
    for (thread, saved) in [(1, "saved/b/full.jsonl"), (2, "saved/a/full.jsonl")] {
        home.write(saved, std::fs::read(home.path(&codex::path(thread))).unwrap());
        std::fs::remove_file(home.path(&codex::path(thread))).unwrap();
    }
    let [child] = &home.run().delegations[..] else { panic!("one delegation") };
    assert!(child.window.is_some() && child.child_log.is_some());
}

#[test]
fn an_opencode_compaction_drops_the_task_and_keeps_its_tail() {
    let run = |exit: u8| {
        let state =
            json!({"status": "completed", "input": {"command": format!("exit {exit}")}, "metadata": {"exit": exit}});
        let (message, mut parts) = opencode::tool("bash", state);
        parts[0]["state"]["output"] = long_output().into();
        (message, parts)
    };
    let mut summary = opencode::said("So far: a look.");
    summary.0["summary"] = true.into();
    let order = (json!({"role": "user"}), vec![json!({"type": "compaction", "tail_start_id": "msg_ses_child2"})]);
    let home = Home::new();
    let database = opencode::open(&home);
    opencode::insert(&database, "ses_main", &[opencode::task(TASK, "Done.")]);
    let messages = [opencode::user(TASK), run(0), run(1), order, summary, opencode::said("Done.")];
    opencode::insert(&database, "ses_child", &messages);

    let child = home.run().delegations.remove(0);
    let ending = ["compaction 240", "told So far: a look.", "request 240", "reply 0"];
    assert_eq!(outline(&child), [["request 240", "call bash", "request 240", "call bash"], ending].concat());
    let dropped = child.dropped_at(4);
    assert_eq!((dropped.steps, child.input[dropped.parts[0]].kind), (vec![1], PartKind::Task));
    let failed = child.calls().last().unwrap().1;
    assert_eq!((failed.outcome, failed.result_cut, failed.id.as_deref()), (Outcome::Failed, None, Some("call_0")));
    let mut whole = child.clone();
    assert!(make_whole(&mut whole) && whole != child);
}

#[test]
fn a_traced_child_is_read_whole_on_demand() {
    let home = Home::new();
    let lengthen = |request: &mut serde_json::Value| {
        if let Some(result) =
            request.pointer_mut("/gen_ai.input.messages/2/parts/0").filter(|result| result["id"] == "c2")
        {
            result["response"] = long_output().into();
        }
    };
    traces::write(&home, "pydantic-ai", &traces::called_as_a_tool(lengthen));
    let child = home.run().delegations.remove(0);
    assert_eq!(outline(&child), ["request 100", "call file_report", "request 300", "reply 0"]);
    assert_read_whole_on_demand(child);
}
