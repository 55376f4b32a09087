use super::*;
use serde_json::json;
use told_core::{Delivery, Evidence, Outcome, Status};

const CHATS: &str = ".gemini/tmp/app/chats";
const SESSION: &str = "5e551000-0000-4000-8000-000000000000";
const AGENT: &str =
    "---\nname: auditor\ndescription: Audits.\ntools:\n  - read_file\n---\n\nYou audit. Your task: ${query}\n";
const TASK: &str = "Audit it, then use the `write_file` tool.";

fn header(id: &str, kind: &str) -> Value {
    json!({"sessionId": id, "projectHash": "0", "startTime": START, "kind": kind})
}

fn user(id: &str, parts: &[&str]) -> Value {
    json!({"id": id, "timestamp": START, "type": "user", "content": parts.iter().map(|text| json!({"text": text})).collect::<Vec<_>>()})
}

fn reply(id: &str, calls: &[Value]) -> Value {
    json!({"id": id, "timestamp": START, "type": "gemini", "content": "", "model": "gemini-3", "tokens": {"input": 70, "output": 5}, "toolCalls": calls})
}

fn response(id: &str, response: Value) -> Value {
    json!([{"functionResponse": {"id": id, "response": response}}])
}

fn call(id: &str, name: &str, args: Value, output: Option<&str>) -> Value {
    let result = output.map(|output| response(id, json!({"output": output})));
    json!({"id": id, "name": name, "args": args, "status": if output.is_some() { "success" } else { "scheduled" }, "result": result})
}

fn spawn(ending: Option<(&str, &str)>) -> Value {
    let output = ending.map(|(reason, result)| {
        format!("Subagent 'auditor' finished.\nTermination Reason: {reason}\nResult:\n{result}")
    });
    let mut call = call("c1", "invoke_agent", json!({"agent_name": "auditor", "prompt": TASK}), output.as_deref());
    call["agentId"] = ending.map(|_| "child").into();
    call
}

fn write_main(home: &Home, records: &[Value]) {
    let opening = [header(SESSION, "main"), user("m0", &["<session_context>Today.</session_context>"])];
    home.write(&format!("{CHATS}/session-2024-03-01T08-00-5e551000.jsonl"), lines(&[&opening, records].concat()));
}

fn write_child(home: &Home, records: &[Value]) {
    let files = "<loaded_context>\n--- Context from: /home/dev/app/GEMINI.md ---\nMoney is in pence.\n--- End of Context from: /home/dev/app/GEMINI.md ---\n</loaded_context>";
    let opening = [header("child", "subagent"), user("k0", &[files, TASK])];
    home.write(&format!("{CHATS}/{SESSION}/child.jsonl"), lines(&[&opening, records].concat()));
}

pub fn story(home: &Home) {
    home.write(".gemini/tmp/app/.project_root", PROJECT);
    home.write("app/.gemini/agents/any-name.md", AGENT);
    home.write(".gemini/GEMINI.md", "Be brief.");
    let patch = json!({"$patch": {"updates": [{"id": "m2", "toolCalls": [{"id": "c1", "result": []}]}]}});
    write_main(
        home,
        &[
            user("m1", &["Audit the fines."]),
            reply("m2", &[spawn(None)]),
            reply("m2", &[spawn(Some(("GOAL", "One bug.")))]),
            patch,
        ],
    );
    let refusal =
        response("k", json!({"error": "Unauthorized tool call: 'write_file' is not available to this agent."}));
    write_child(
        home,
        &[
            reply("k1", &[call("k", "write_file", json!({}), None)]),
            json!({"id": "k2", "type": "user", "content": refusal}),
            user("k3", &["You have stopped calling tools."]),
            reply("k4", &[call("l", "complete_task", json!({"result": "One bug."}), Some("Submitted."))]),
        ],
    );
}

#[test]
fn a_child_has_its_filled_in_definition_files_task_and_report() {
    let home = Home::new();
    story(&home);
    let run = home.run();
    let [child] = &run.delegations[..] else { panic!("a repeated message is one spawn") };
    assert_eq!((child.id.as_str(), child.agent_type.as_str(), child.status), ("child", "auditor", Status::Finished));
    assert_eq!(texts(child, PartKind::Definition), [format!("You audit. Your task: {TASK}")]);
    let files: Vec<_> =
        child.parts(PartKind::Instructions).map(|(_, part)| (part.text.as_deref().unwrap(), part.evidence)).collect();
    assert_eq!(files, [("Be brief.", Evidence::Disk), ("Money is in pence.", Evidence::Recorded)]);
    assert_eq!((texts(child, PartKind::FollowUp), report(child)), (vec![], Some("One bug.")));
    assert_eq!(child.calls().next().unwrap().1.outcome, Outcome::Unavailable);
    assert_eq!(window(&run, child), [(TurnRole::Person, "Audit the fines.")]);
    assert_eq!(missing_tools(run), [["write_file"]]);
}

#[test]
fn a_running_call_is_matched_by_its_task_and_keeps_its_id() {
    let home = Home::new();
    story(&home);
    write_main(&home, &[reply("m2", &[spawn(None)])]);
    write_child(&home, &[]);
    let [child] = &home.run().delegations[..] else { panic!("the call and the log are one delegation") };
    assert_eq!((child.id.as_str(), child.agent_type.as_str(), report(child)), ("child", "auditor", None));
}

#[test]
fn a_child_that_runs_out_of_turns_loses_its_report() {
    let home = Home::new();
    story(&home);
    write_main(&home, &[reply("m2", &[spawn(Some(("MAX_TURNS", "Out of turns.")))])]);
    write_child(&home, &[json!({"id": "k1", "type": "gemini", "content": "Nearly there."})]);
    let report = home.run().delegations.remove(0).report.unwrap();
    assert_eq!(
        (&*report.text, report.delivery, report.received.as_deref()),
        ("Nearly there.", Delivery::Lost, Some("Out of turns."))
    );
}

#[test]
fn a_rewind_or_summary_changes_later_windows_and_undoes_no_spawn() {
    let home = Home::new();
    let refused = |id: &str| {
        let mut call = call(id, "invoke_agent", json!({"agent_name": "nobody", "prompt": id}), None);
        (call["status"], call["result"]) =
            ("error".into(), response(id, json!({"error": "Subagent 'nobody' not found."})));
        reply(id, &[call])
    };
    let summary = json!({"$set": {"messages": [user("m5", &["<state_snapshot>Fines.</state_snapshot>"]), user("m4", &["Third."])]}});
    let rewind = json!({"$rewindTo": "m2"});
    write_main(
        &home,
        &[
            user("m1", &["First."]),
            user("m2", &["Second."]),
            refused("a"),
            rewind,
            user("m4", &["Third."]),
            refused("b"),
            summary,
            refused("c"),
        ],
    );
    let run = home.run();
    let windows: Vec<Vec<&str>> =
        run.delegations.iter().map(|child| window(&run, child).into_iter().map(|turn| turn.1).collect()).collect();
    assert_eq!(
        windows,
        [["First.", "Second."], ["First.", "Third."], ["<state_snapshot>Fines.</state_snapshot>", "Third."]]
    );
    assert!(run.delegations.iter().all(|child| !child.started));
}

#[test]
fn an_older_session_has_its_files_and_imports_rebuilt_from_disk() {
    let home = Home::new();
    home.write(".gemini/tmp/app/.project_root", PROJECT);
    home.write("app/.gemini/agents/auditor.md", AGENT);
    home.write("app/GEMINI.md", "Before.\n@./docs/style.md\n@../secret.md\nAfter `@./docs/style.md`.");
    home.write("app/docs/style.md", "Imported.\n@../GEMINI.md");
    home.write("secret.md", "Outside the project.");
    let whole = |mut header: Value, messages: Value| {
        header["messages"] = messages;
        serde_json::to_string_pretty(&header).unwrap()
    };
    let asked = call("c1", "auditor", json!({"query": TASK}), Some("Subagent 'auditor' finished.\nResult:\nOne bug."));
    home.write(
        &format!("{CHATS}/session-2024-03-01T08-00-5e551000.json"),
        whole(header(SESSION, "main"), json!([reply("m1", &[asked])])),
    );
    let child_log = home
        .write(&format!("{CHATS}/{SESSION}/x1.json"), whole(header("x1", "subagent"), json!([user("k0", &[TASK])])));
    let child = read(&child_log).runs.remove(0).delegations.remove(0);
    assert_eq!(texts(&child, PartKind::Instructions), ["Before.", "Imported.", "After `@./docs/style.md`."]);
    std::fs::remove_file(child_log).unwrap();
    let alone = home.run().delegations.remove(0);
    assert_eq!((&alone.id, report(&alone)), (&child.id, Some("One bug.")));
}

#[test]
fn a_file_that_was_only_touched_is_known_by_its_accepted_hash() {
    use sha2::Digest;
    let home = Home::new();
    story(&home);
    home.write_later("app/.gemini/agents/any-name.md", AGENT);
    assert_eq!(texts(&home.run().delegations[0], PartKind::Definition), ["?"]);
    let hash: String = sha2::Sha256::digest(AGENT).iter().map(|byte| format!("{byte:02x}")).collect();
    home.write(".gemini/acknowledgments/agents.json", json!({PROJECT: {"auditor": hash}}).to_string());
    assert_eq!(home.run().delegations[0].input[0].evidence, Evidence::Disk);
}

#[test]
fn a_plan_rejects_what_the_harness_rejects() {
    let cases = [
        (format!("\u{feff}{}", AGENT.replace('\n', "\r\n")), vec![]),
        (AGENT.replace("read_file", "Read"), vec![(DefectKind::NotLoaded, Some(4))]),
        (AGENT.replace("tools:\n  -", "tools:"), vec![(DefectKind::NotLoaded, Some(4))]),
        (AGENT.replace("tools:", "color: red\ntools:"), vec![(DefectKind::NotLoaded, Some(4))]),
        (AGENT.replace("${query}", "${HOME}"), vec![(DefectKind::NotLoaded, Some(8))]),
        (AGENT.replace("auditor", "generalist"), vec![(DefectKind::Shadowed, Some(2))]),
    ];
    for (file, expected) in cases {
        let home = Home::new();
        home.write("app/.gemini/agents/a.md", &file);
        home.write("app/.gemini/agents/_notes.md", "Skipped.");
        home.write("app/.gemini/agents/deeper/b.md", "Skipped.");
        assert_eq!(home.plan("gemini-cli").iter().map(defects).collect::<Vec<_>>(), [expected], "{file}");
    }
}

#[test]
fn a_command_that_exits_with_an_error_failed_and_a_long_result_is_read_on_demand() {
    let home = Home::new();
    story(&home);
    let run = |id, output: &str| call(id, "run_shell_command", json!({"command": "pytest"}), Some(output));
    let long = "Output: Exit Code: 1 is in this file\n".repeat(90);
    write_child(
        &home,
        &[reply("k1", &[run("a", "Output: 1 failed\nExit Code: 1\nProcess Group PGID: 4"), run("b", &long)])],
    );
    let mut child = home.run().delegations.remove(0);
    assert_eq!(child.calls().map(|(_, call)| call.outcome).collect::<Vec<_>>(), [Outcome::Failed, Outcome::Worked]);
    assert!(child.calls().last().unwrap().1.result_cut.is_some() && told_sources::make_whole(&mut child));
    assert_eq!(child.calls().last().unwrap().1.result.as_deref(), Some(&*long));
}
