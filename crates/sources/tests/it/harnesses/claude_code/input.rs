use super::*;
use told_core::{Channel, Evidence};

fn recorded(home: &Home, body: &str, tools: &[&str]) -> Delegation {
    let mut lead = Log::lead("2.1.275");
    lead.hears("Go.").snapshot(&["You lead."], &["Agent", "Bash"]).spawns("one", "helper", "Look.");
    let mut child = lead.child("a1");
    child.hears("Look.").attaches(json!({"type": "date"}), Some("<system-reminder>\nToday.\n</system-reminder>"));
    let files = json!([{"path": "/home/dev/app/CLAUDE.md", "type": "Project", "content": "app"}]);
    child.attaches(
        json!({"type": "instructions", "files": files}),
        Some("From /home/dev/app/CLAUDE.md:\n\napp\nThat is all."),
    );
    child.snapshot(&[&format!("{body}\n\n# Persistent Agent Memory\nKeep notes.")], tools).says("Seen.").save(home);
    lead.receives("one", "a1", "Seen.").save(home);
    home.run().delegations.remove(0)
}

#[test]
fn a_recorded_request_is_given_in_the_order_sent() {
    let child = recorded(&Home::new(), "You help.", &["Read"]);
    let parts: Vec<_> =
        child.input.iter().map(|part| (part.kind, part.channel, part.text.as_deref().unwrap())).collect();
    assert_eq!(
        parts,
        [
            (PartKind::Definition, Channel::System, "You help."),
            (PartKind::Harness, Channel::System, "# Persistent Agent Memory\nKeep notes."),
            (PartKind::Harness, Channel::User, "From /home/dev/app/CLAUDE.md:"),
            (PartKind::Instructions, Channel::User, "app"),
            (PartKind::Harness, Channel::User, "That is all."),
            (PartKind::Task, Channel::User, "Look."),
            (PartKind::Harness, Channel::System, "Today."),
        ]
    );
    assert!(child.tools.complete && child.tools.names == ["Read"] && child.tools.parent == ["Agent", "Bash"]);
    assert_eq!(child.tools.schemas.as_deref(), Some(r#"[{"name":"Read","description":"A tool.","input_schema":{}}]"#));
    assert_eq!((child.usage.first_request_tokens, child.usage.peak_window_tokens), (Some(1000), Some(1020)));
}

#[test]
fn the_log_wins_over_a_file_that_was_edited_afterwards() {
    let home = Home::new();
    home.write_later("app/.claude/agents/helper.md", definition("helper", "tools: Read, Bash\n", "You are new."));
    let child = recorded(&home, "You help.", &["Read"]);
    assert_eq!(
        (texts(&child, PartKind::Definition), defects(&child), &child.tools.declared),
        (vec!["You help."], vec![], &None)
    );
}

#[test]
fn a_listed_tool_that_the_child_did_not_get_is_a_defect() {
    let home = Home::new();
    home.write(
        "app/.claude/agents/helper.md",
        definition("helper", "tools: Read, Bash, Grep, AskUserQuestion\n", "You help."),
    );
    let child = recorded(&home, "You help.", &["Read", "Bash"]);
    assert_eq!(
        child.definition.unwrap().defects.iter().map(|defect| defect.subject.as_deref().unwrap()).collect::<Vec<_>>(),
        ["AskUserQuestion"]
    );
}

#[test]
fn a_fork_has_its_parents_history_instructions_and_tools() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.275"));
    let files = json!([{"path": "/home/dev/app/CLAUDE.md", "content": "Be brief."}]);
    lead.hears("Why?")
        .attaches(json!({"type": "instructions", "files": files}), None)
        .snapshot(&["You lead."], &["Agent", "Bash"]);
    lead.says("Because.").hears("Check that.").spawns("one", "fork", "Check it.");
    let mut fork = lead.child("a1");
    fork.spawns("one", "fork", "Check it.")
        .hears("<fork-boilerplate>Be a fork.</fork-boilerplate>\n\nYour directive: Check it.")
        .says("It holds.");
    fork.save(&home).meta(&home, json!({"agentType": "fork", "isFork": true, "toolUseId": call_id("one")}));
    lead.launches("one", "a1").save(&home);
    let [fork] = &home.run().delegations[..] else { panic!("the repeated call is no nested spawn") };
    assert_eq!(texts(fork, PartKind::History), ["Why?", "Because.", "Check that.", "Look\nCheck it.\nfork"]);
    assert_eq!((texts(fork, PartKind::Instructions), fork.task()), (vec!["Be brief."], Some("Check it.")));
    assert!(fork.tools.complete && fork.tools.names == ["Agent", "Bash"] && fork.calls().count() == 0);
}

#[test]
fn what_no_file_holds_is_a_gap_and_accuses_nobody() {
    let home = Home::new();
    let child = unrecorded(&home, "2.1.90", "helper");
    assert_eq!(
        child.parts(PartKind::Definition).map(|(_, part)| part.evidence).collect::<Vec<_>>(),
        [Evidence::Unknown]
    );
    assert_eq!(missing_tools(home.run()), [[""; 0]]);
}

#[test]
fn the_parents_listing_proves_what_was_declared() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.attaches(json!({"type": "agent_listing_delta", "addedTypes": ["helper"], "addedLines": ["- helper: Helps (a lot). (Tools: Read, mcp__map)"]}), None);
    lead.delegates(&home, "one", "helper", "Use the Bash tool, then call mcp__map__route.").save(&home);
    assert_eq!(missing_tools(home.run()), [["Bash"]]);
}
