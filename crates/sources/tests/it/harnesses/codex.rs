use super::codex_logs::*;
use super::*;
use serde_json::json;
use told_core::{Delivery, Mechanism, Outcome, Status};

#[test]
fn a_child_has_its_role_files_task_and_follow_up() {
    let home = Home::new();
    story(&home);
    let run = home.run();
    let child = &run.delegations[0];
    assert_eq!((&child.id, child.agent_type.as_str(), child.status), (&id(2), "tester", Status::Finished));
    assert_eq!(texts(child, PartKind::Definition), ["You run tests.\n"]);
    let files: Vec<_> =
        child.parts(PartKind::Instructions).map(|(_, part)| (part.path.as_deref(), part.first_line)).collect();
    assert_eq!(files, [(Some("/home/dev/.codex/AGENTS.md"), Some(1)), (Some("/home/dev/app/AGENTS.md"), Some(2))]);
    let answered =
        child.replies().map(|reply| (child.input[reply.answers.unwrap()].kind, &*reply.text, reply.delivery));
    let expected = [
        (PartKind::Task, "I have no shell.", Delivery::Whole),
        (PartKind::FollowUp, "They look right.", Delivery::Whole),
    ];
    assert_eq!(answered.collect::<Vec<_>>(), expected);
    assert_eq!(window(&run, child), [(TurnRole::Person, "Do the tests pass?")]);
    assert_eq!((child.usage.first_request_tokens, child.usage.parent_window_tokens), (Some(300), Some(900)));
    assert_eq!((child.tools.complete, &child.tools.names), (false, &vec!["view_image".into()]));
    assert_eq!(child.parent_errors[0].tool, "run_tests");
    assert_eq!(missing_tools(run), [["exec_command"]]);
}

#[test]
fn lines_written_twice_count_once_with_or_without_ordinals() {
    let home = Home::new();
    story(&home);
    let (expected, log) = (home.run(), std::fs::read_to_string(home.path(&path(2))).unwrap());
    let unnumbered: String = log.lines().map(|line| format!("{line}\n{line}\n").replace("ordinal", "other")).collect();
    for repeated in [log.repeat(2), unnumbered] {
        home.write(&path(2), repeated);
        assert_eq!(home.run(), expected);
    }
}

#[test]
fn a_role_that_changed_later_proves_nothing() {
    let home = Home::new();
    story(&home);
    home.write_later("app/.codex/agents/any-name.toml", ROLE);
    assert_eq!(missing_tools(home.run()), [[""; 0]]);
}

#[test]
fn the_id_holds_without_either_log() {
    for (gone, has_window) in [(1, false), (2, true)] {
        let home = Home::new();
        story(&home);
        std::fs::remove_file(home.path(&path(gone))).unwrap();
        let run = home.run();
        let child = &run.delegations[0];
        assert_eq!((&run.info.id, &child.id, child.window.is_some()), (&id(1), &id(2), has_window));
        assert_eq!(
            (texts(child, PartKind::FollowUp), report(child)),
            (vec!["Then read them."], Some("They look right."))
        );
    }
}

#[test]
fn one_file_brings_its_family_from_the_archive_and_compressed() {
    let home = Home::new();
    story(&home);
    let child = std::fs::read(home.path(&path(2))).unwrap();
    std::fs::remove_file(home.path(&path(2))).unwrap();
    let archived = home.write(".codex/archived_sessions/child.jsonl.zst", zstd::encode_all(&child[..], 1).unwrap());
    for run in [home.run(), read(&archived).runs.remove(0)] {
        assert!(run.delegations[0].child_log.is_some() && run.delegations[0].window.is_some());
    }
}

#[test]
fn a_second_version_fork_has_history_a_sealed_task_and_a_complete_list() {
    let (home, sealed) = (Home::new(), "gAAAAABsealedsealedsealedsealedsealed");
    let exec = json!({"type": "custom", "name": "exec", "description": "Runs scripts.\n### `apply_patch`\nEdits.\n### `exec_command`"});
    let shared = [
        started(1),
        item(
            json!({"type": "additional_tools", "tools": [{"type": "namespace", "name": "functions", "tools": [exec, {"name": "send_message_to_user_async"}]}]}),
        ),
        message("developer", "<tools>\nNamespaces:\n- mcp__tracker: Tickets.\n</tools>"),
        message("user", "Plan it."),
        call("c1", "spawn_agent", json!({"task_name": "review", "message": sealed})),
    ];
    let rest = [output("c1", r#"{"task_name":"/root/review"}"#), mail("/root/review", "FINAL_ANSWER", "Fine.")];
    write(&home, 1, json!({}), &[&shared[..], &rest].concat());
    let own = [
        started(2),
        message("developer", "The following tools are no longer available:\n- functions.send_message_to_user_async"),
        item(json!({"type": "additional_tools", "tools": [{"name": "exec", "description": "### `apply_patch`"}]})),
        mail("/root", "NEW_TASK", sealed),
        item(
            json!({"type": "custom_tool_call", "call_id": "c2", "name": "exec", "input": "await tools.exec_command({cmd: \"ls\"})"}),
        ),
        output("c2", "Script failed\nOutput:\nTypeError: tools.exec_command is not a function"),
        mail("/root", "NEW_TASK", "In plain words."),
        ended("Fine."),
    ];
    let mut meta = child_of(1, None, Some("/root/review"));
    (meta["forked_from_id"], meta["subagent_history_start_ordinal"]) = (id(1).into(), 6.into());
    write(&home, 2, meta, &[&shared[..], &own].concat());

    let run = home.run();
    let [child] = &run.delegations[..] else { panic!("the copied spawn is no delegation") };
    assert_eq!((child.agent_type.as_str(), child.mechanism), ("default", Mechanism::Fork));
    assert_eq!(texts(child, PartKind::History), ["Plan it.", "review"]);
    assert_eq!((texts(child, PartKind::Task), texts(child, PartKind::FollowUp)), (vec!["?"], vec!["In plain words."]));
    assert!(!serde_json::to_string(&run).unwrap().contains("gAAAA"));
    assert_eq!(
        (child.tools.complete, child.tools.names.join(" "), child.tools.deferred.join(" ")),
        (true, "exec apply_patch".into(), "mcp__tracker__*".into())
    );
    let calls: Vec<_> =
        child.calls().map(|(_, call)| (call.tool.as_str(), call.subject.as_deref(), call.outcome)).collect();
    assert_eq!(calls, [("exec_command", Some("ls"), Outcome::Unavailable)]);
}

#[test]
fn an_unlabelled_fork_ends_at_its_own_turn_with_or_without_its_parent() {
    let home = Home::new();
    let shared = [
        started(1),
        message("user", "Plan it."),
        message("assistant", "Planned."),
        call("c1", "spawn_agent", json!({"fork_context": true})),
    ];
    write(&home, 1, json!({}), &[&shared[..], &[spawned("c1", 2)]].concat());
    let mut meta = child_of(1, None, None);
    meta["forked_from_id"] = id(1).into();
    write(&home, 2, meta, &[&shared[..], &[started(2), message("user", "Review it."), ended("Fine.")]].concat());
    for _ in 0..2 {
        let run = home.run();
        assert_eq!(run.delegations.len(), 1);
        assert_eq!(texts(&run.delegations[0], PartKind::History), ["Plan it.", "Planned.", "true"]);
        assert_eq!(run.delegations[0].task(), Some("Review it."));
        std::fs::remove_file(home.path(&path(1))).ok();
    }
}

#[test]
fn a_window_follows_compaction_and_rollback_and_a_refusal_never_starts() {
    let home = Home::new();
    let records = [
        started(1),
        message("user", "Forgotten."),
        record("compacted", json!({"message": "We are fixing fines."})),
        started(2),
        message("user", "Taken back."),
        record("event_msg", json!({"type": "thread_rolled_back", "num_turns": 1})),
        started(3),
        message("user", "Go on."),
        call("c1", "spawn_agent", json!({"agent_type": "nobody", "message": "Help."})),
        output("c1", "unknown agent_type 'nobody'"),
    ];
    write(&home, 1, json!({}), &records);
    let run = home.run();
    let child = &run.delegations[0];
    assert_eq!(window(&run, child), [(TurnRole::Summary, "We are fixing fines."), (TurnRole::Person, "Go on.")]);
    assert_eq!((child.started, child.refusal.as_deref()), (false, Some("unknown agent_type 'nobody'")));
    assert_eq!(child.refused_by, Some(told_core::Author::Harness));
    let said: Vec<_> = child.person_said.iter().map(|said| (&*said.text, said.in_view)).collect();
    assert_eq!(said, [("Forgotten.", false), ("Go on.", true)]);
}

#[test]
fn the_parents_retelling_and_errors_follow_the_reply_past_the_persons_next_message() {
    let home = Home::new();
    let records = [
        started(1),
        message("user", "Do the tests pass?"),
        call("c1", "spawn_agent", json!({"message": "Run them."})),
        spawned("c1", 2),
        message("user", "Any news?"),
        notice(2, "Two fail."),
        call("c2", "run_tests", json!({})),
        output("c2", "unsupported call: run_tests"),
        message("assistant", "All pass."),
        message("user", "Thanks."),
        message("assistant", "Welcome."),
    ];
    write(&home, 1, json!({}), &records);
    let child = home.run().delegations.remove(0);
    assert_eq!(child.report.unwrap().retold.as_deref(), Some("All pass."));
    assert_eq!(child.parent_errors.iter().map(|call| &*call.tool).collect::<Vec<_>>(), ["run_tests"]);
}

#[test]
fn the_top_level_setting_is_no_definition_and_internal_threads_are_no_delegations() {
    let home = Home::new();
    let context = record("turn_context", json!({"developer_instructions": "Use tabs."}));
    write(
        &home,
        2,
        child_of(1, Some("worker"), None),
        &[message("developer", "Use tabs."), context, message("user", "Go.")],
    );
    write(&home, 3, json!({"source": {"subagent": "review"}}), &[message("user", "Review."), ended("Fine.")]);
    let run = home.run();
    assert_eq!((run.delegations.len(), texts(&run.delegations[0], PartKind::Instructions)), (1, vec!["Use tabs."]));
}

#[test]
fn a_role_with_a_server_token_is_not_kept() {
    let home = Home::new();
    story(&home);
    home.write(
        "app/.codex/agents/any-name.toml",
        format!("{ROLE}[mcp_servers.tracker]\nenabled = false\nbearer_token = \"hush\"\n"),
    );
    let reading = home.read();
    assert!(reading.runs[0].delegations[0].tools.barred.iter().any(|barred| barred.name == "mcp__tracker__*"));
    assert!(!format!("{reading:?}").contains("hush"));
}

#[test]
fn a_plan_has_every_role_with_its_faults() {
    let home = Home::new();
    home.write(
        "app/.codex/agents/a.toml",
        format!("\u{feff}sandbox_mode = \"read-only\"\n{ROLE}").replace('\n', "\r\n"),
    );
    home.write("app/.codex/agents/b.toml", "name = \"b\"\ndescription = oops\n");
    home.write(".codex/agents/c.toml", ROLE);
    home.write(".codex/config.toml", "project_doc_max_bytes = 5\n[agents.old]\nconfig_file = \"roles/old.toml\"\n");
    home.write(".codex/roles/old.toml", "developer_instructions = \"You are old.\"");
    home.write("app/AGENTS.md", "Hidden.");
    home.write("app/AGENTS.override.md", "Money is in pence.");
    let agents = home.plan("codex");
    assert_eq!(
        agents.iter().map(|agent| agent.agent_type.as_str()).collect::<Vec<_>>(),
        ["tester", "b", "old", "tester"]
    );
    assert_eq!(defects(&agents[0]), [(DefectKind::Shadowed, None), (DefectKind::IgnoredKey, Some(1))]);
    assert_eq!(defects(&agents[1]), [(DefectKind::NotLoaded, Some(2))]);
    assert_eq!(
        (texts(&agents[2], PartKind::Definition), texts(&agents[2], PartKind::Instructions)),
        (vec!["You are old."], vec!["Money"])
    );
}
