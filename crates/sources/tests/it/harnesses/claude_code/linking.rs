use super::*;
use told_core::{Delivery, Mechanism, Status};

#[test]
fn nested_and_background_children_are_linked_with_their_follow_ups() {
    let home = Home::new();
    story(&home);
    let run = home.run();
    let tree: Vec<_> = run
        .delegations
        .iter()
        .map(|child| (&*child.agent_type, child.depth, child.parent.clone(), child.background))
        .collect();
    assert_eq!(
        tree,
        [("sizer", 1, None, false), ("counter", 2, Some(call_id("one")), false), ("scout", 1, None, true)]
    );
    let [_, counter, scout] = &run.delegations[..] else { panic!() };
    assert_eq!(
        window(&run, counter),
        [(TurnRole::Brief, "Size it."), (TurnRole::Call, "list.txt"), (TurnRole::Result, "Forty boxes and a piano.")]
    );
    assert_eq!(counter.asked.as_deref(), Some("Size up the move."));
    assert_eq!(texts(scout, PartKind::FollowUp), ["Which is cheaper?"]);
    let answered: Vec<_> =
        scout.replies().map(|reply| (&*reply.text, scout.input[reply.answers.unwrap()].kind)).collect();
    assert_eq!(answered, [("Two are free.", PartKind::Task), ("The blue one.", PartKind::FollowUp)]);
}

#[test]
fn a_delegation_keeps_its_id_when_either_log_is_gone() {
    for gone in [format!("{FOLDER}/{SESSION}.jsonl"), format!("{FOLDER}/{SESSION}/subagents/agent-a1.jsonl")] {
        let home = Home::new();
        story(&home);
        std::fs::remove_file(home.path(&gone)).unwrap();
        let sizer = home.run().delegations.remove(0);
        assert_eq!((&sizer.id, sizer.task(), report(&sizer)), (&call_id("one"), Some("Size it."), Some("One van.")));
        assert_ne!(sizer.window.is_some(), sizer.child_log.is_some());
    }
}

#[test]
fn children_inside_the_parents_log_are_told_apart_by_their_tasks() {
    let home = Home::new();
    let mut lead = Log::lead("1.0.113");
    lead.hears("Go.").spawns("one", "a", "First.").spawns("two", "b", "Second.");
    for (task, answer) in [("Second.", "Two."), ("First.", "One.")] {
        let mut child = Log::lead("1.0.113");
        child.common["isSidechain"] = true.into();
        lead.records.extend(child.hears(task).reads(task, "Not the parent's.").says(answer).records.clone());
    }
    lead.gets("one", "One.").gets("two", "Two.").spawns("three", "c", "Third.").save(&home);
    let run = home.run();
    assert_eq!(run.delegations.iter().map(|child| child.calls().count()).collect::<Vec<_>>(), [1, 1, 0]);
    assert_eq!(report(&run.delegations[0]), Some("One."));
    assert_eq!(
        window(&run, &run.delegations[2]),
        [(TurnRole::Person, "Go."), (TurnRole::Report, "One."), (TurnRole::Report, "Two.")]
    );
}

#[test]
fn the_harnesss_own_helpers_are_not_delegations() {
    let home = Home::new();
    let mut lead = Log::lead("2.0.57");
    home.write_later(&format!("{FOLDER}/agent-0a0a.jsonl"), lines(&lead.child("0a0a").says("Ready.").records));
    lead.child("acompact-1").hears("Summarise.").says("A summary.").save(&home);
    lead.hears("Go.").spawns("one", "a", "Look.");
    home.write_later(
        &format!("{FOLDER}/agent-1b1b.jsonl"),
        lines(&lead.child("1b1b").reads("x", "Text.").says("Seen.").records),
    );
    lead.receives("one", "1b1b", "Seen.").save(&home);
    let [child] = &home.run().delegations[..] else { panic!() };
    assert_eq!((child.task(), child.calls().count()), (Some("Look."), 1));
}

#[test]
fn a_child_beside_its_session_is_found_however_long_its_first_record() {
    let (home, mut lead) = (Home::new(), Log::lead("2.0.57"));
    lead.spawns("one", "a", "Look.");
    let record = lines(&lead.child("1b1b").says("Seen.").records);
    let padded = record.replacen("\"type\"", &format!("\"padding\":\"{}\",\"type\"", "x".repeat(100_000)), 1);
    home.write_later(&format!("{FOLDER}/agent-1b1b.jsonl"), padded);
    lead.receives("one", "1b1b", "Seen.").save(&home);
    assert!(home.run().delegations[0].child_log.is_some());
}

#[test]
fn a_refused_spawn_is_not_paired_with_its_retry_nor_part_of_the_window() {
    let home = Home::new();
    let mut lead = Log::lead("2.1.90");
    lead.hears("Go.").spawns("one", "a", "Look.").fails("one", "A hook said no.").spawns("two", "a", "Look.");
    lead.child("a1").hears("Look.").calls("x", "Read", json!({})).save(&home);
    lead.save(&home);
    let run = home.run();
    let [refused, retry] = &run.delegations[..] else { panic!() };
    assert_eq!(
        (refused.status, refused.refusal.as_deref(), refused.input.len()),
        (Status::Refused, Some("A hook said no."), 1)
    );
    assert!(retry.started && retry.child_log.is_some());
    assert_eq!(window(&run, retry), [(TurnRole::Person, "Go.")]);
}

#[test]
fn skills_workflows_and_teammates_start_children_too() {
    let home = Home::new();
    let mut lead = Log::lead("2.1.210");
    lead.hears("Go.").calls("skill", "Skill", json!({"skill": "tidy"}));
    lead.child("a1")
        .hears("Base directory for this skill: /home/dev/app/.claude/skills/tidy\n\nTidy up.\n")
        .says("Tidy.")
        .save(&home)
        .meta(&home, json!({"agentType": "cleaner"}));
    lead.gets("skill", "Tidy.").with("toolUseResult", json!({"status": "forked", "agentId": "a1"}));
    lead.calls("flow", "Workflow", json!({"script": "agent('Proofread.')"}))
        .gets("flow", "Launched.")
        .with("toolUseResult", json!({"runId": "wf_1"}));
    home.write_later(
        &format!("{FOLDER}/{SESSION}/subagents/workflows/wf_1/agent-a2.jsonl"),
        lines(&lead.child("a2").hears("Proofread.").says("Fine.").records),
    );
    lead.calls("mate", "Agent", json!({"prompt": "Weigh it.", "subagent_type": "weigher", "name": "ada"}));
    lead.gets("mate", "Spawned.")
        .with("toolUseResult", json!({"status": "teammate_spawned", "name": "ada"}))
        .save(&home);
    let meta =
        json!({"agentType": "ada", "name": "ada", "teamName": "t", "spawnDepth": 0, "customAgentType": "weigher"});
    lead.child("aada-1")
        .hears("<teammate-message teammate_id=\"team-lead\">\nWeigh it.\n</teammate-message>")
        .says("Heavy.")
        .save(&home)
        .meta(&home, meta);
    let run = home.run();
    let found: Vec<_> = run
        .delegations
        .iter()
        .map(|child| (child.mechanism, &*child.agent_type, child.depth, child.task().unwrap()))
        .collect();
    assert_eq!(
        found,
        [
            (Mechanism::Skill, "cleaner", 1, "Tidy up."),
            (Mechanism::Workflow, "workflow-subagent", 1, "Proofread."),
            (Mechanism::Teammate, "weigher", 1, "Weigh it."),
        ]
    );
    assert!(run.delegations.iter().all(|child| child.window.is_some()));
}

#[test]
fn a_skills_child_keeps_its_id_where_the_two_logs_name_it_differently() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.26"));
    lead.calls("skill", "Skill", json!({"skill": "tidy"}));
    let mut child = lead.child("a1");
    child
        .hears("Base directory for this skill: /home/dev/app/.claude/skills/tidy\n\nTidy up.")
        .says("Tidy.")
        .save(&home);
    lead.gets("skill", "Tidy.").with("toolUseResult", json!({"status": "forked", "agentId": "b2"})).save(&home);
    let [linked] = &home.run().delegations[..] else { panic!() };
    std::fs::remove_file(home.path(&child.path())).unwrap();
    assert_eq!(home.run().delegations[0].id, linked.id);
}

#[test]
fn progress_records_stand_in_for_a_childs_log() {
    let home = Home::new();
    let mut lead = Log::lead("2.1.38");
    lead.hears("Go.").spawns("one", "a", "Look.");
    for message in lead
        .child("a1")
        .hears("Look.")
        .calls("x", "Bash", json!({}))
        .fails("x", "Error: No such tool available: Bash")
        .records
        .clone()
    {
        lead.record(
            "progress",
            json!({"parentToolUseID": call_id("one"), "data": {"type": "agent_progress", "message": message}}),
        );
    }
    lead.receives("one", "a1", "Seen.").save(&home);
    let child = home.run().delegations.remove(0);
    assert_eq!(
        (child.calls().next().unwrap().1.outcome, report(&child)),
        (told_core::Outcome::Unavailable, Some("Seen."))
    );
}

#[test]
fn the_config_folder_can_be_moved() {
    let home = Home::new();
    story(&home);
    std::fs::rename(home.path(".claude"), home.path("elsewhere")).unwrap();
    let machine = Machine::at(home.path("")).with("CLAUDE_CONFIG_DIR", home.path("elsewhere"));
    let sets = discover(None, &machine).unwrap();
    assert_eq!(sets[0].read(&Context::new(&machine)).runs[0].delegations.len(), 3);
}

#[test]
fn calls_that_share_an_id_keep_their_own_results_and_children() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    let meta = |description: &str| json!({"agentType": "a", "toolUseId": call_id("0"), "description": description});
    lead.reads("0", "A list.").spawns("0", "nobody", "Try.").fails("0", "Agent type 'nobody' not found.");
    lead.spawns("0", "a", "Count.");
    let mut first = lead.child("a3");
    first.hears("Count.").calls("0", "Agent", json!({"description": "Help", "prompt": "Help me."}));
    lead.child("a2").hears("Help me.").says("Helped.").save(&home).meta(&home, meta("Help"));
    first.receives("0", "a2", "Helped.").says("Forty.").save(&home).meta(&home, meta("Look"));
    lead.receives("0", "a3", "Forty.").spawns("0", "a", "Count.");
    lead.child("a1").hears("Count.").fails("9", "No.").save(&home).meta(&home, meta("Look"));
    lead.save(&home);

    let run = home.run();
    let links: Vec<_> = (run.delegations.iter())
        .map(|child| (child.agent_id.as_deref(), child.depth, child.report.as_ref().map(|report| &*report.text)))
        .collect();
    let expected =
        [(None, 1, None), (Some("a3"), 1, Some("Forty.")), (Some("a2"), 2, Some("Helped.")), (Some("a1"), 1, None)];
    assert_eq!((links, run.delegations[0].status), (expected.into(), Status::Refused));
    assert!(run.delegations.iter().flat_map(|child| &child.report).all(|report| report.delivery == Delivery::Whole));
    let ids: Vec<_> = run.delegations.iter().map(|child| child.id.replace(&call_id("0"), "")).collect();
    assert_eq!(ids, ["", "-2", "-3", "-4"]);
    let roles: Vec<_> = window(&run, &run.delegations[3]).into_iter().skip(1).collect();
    assert_eq!(roles, [(TurnRole::Result, "A list."), (TurnRole::Report, "Forty.")]);
}
