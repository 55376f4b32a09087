//! Sessions that were taken up again, after an edit or on another release.

use super::*;
use told_core::{Evidence, Timestamp};

/// Writes the helper's definition at the time of the lead's last record.
fn write_just_now(home: &Home, lead: &Log, text: &str) {
    let now: Timestamp = serde_json::from_value(lead.records.last().unwrap()["timestamp"].clone()).unwrap();
    let path = home.write("app/.claude/agents/helper.md", text);
    std::fs::File::options().write(true).open(path).unwrap().set_modified(now.into()).unwrap();
}

#[test]
fn a_new_release_proves_that_the_files_were_read_anew() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.26"));
    lead.hears("Go.").says("I wrote the definition.");
    write_just_now(&home, &lead, &definition("helper", "", "Help."));
    lead.delegates(&home, "one", "helper", "One.").common["version"] = "2.1.90".into();
    lead.hears("Again.").delegates(&home, "two", "helper", "Two.").save(&home);
    let evidence: Vec<_> = home.run().delegations.iter().map(|child| child.input[0].evidence).collect();
    assert_eq!(evidence, [Evidence::DiskChanged, Evidence::Disk]);
}

#[test]
fn a_fork_gets_the_system_prompt_that_its_parent_had_at_the_time() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.hears("Go.").spawns("one", "fork", "One.").launches("one", "a1");
    for (id, version, prompt) in [("two", "2.1.275", "Older."), ("three", "2.1.358", "Newer.")] {
        lead.common["version"] = version.into();
        lead.hears("Again.").snapshot(&[prompt], &["Read"]).spawns(id, "fork", "More.").launches(id, id);
    }
    lead.save(&home);
    let run = home.run();
    let prompts: Vec<_> = run.delegations.iter().map(|fork| fork.input[0].text.as_deref()).collect();
    assert_eq!(prompts, [None, Some("Older."), Some("Newer.")]);
}

#[test]
fn the_hook_goes_by_the_release_that_runs_now() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.90"));
    lead.hears("Go.").reads("x", &"Text. ".repeat(100_000)).common["version"] = "2.1.358".into();
    lead.hears("Again.").save(&home);
    let event = json!({
        "transcript_path": home.path(&lead.path()), "cwd": PROJECT, "tool_name": "Agent", "tool_input": {"prompt": "Look."}
    });
    let machine = Machine::at(home.path(""));
    let spawn = told_sources::announced(&event.to_string(), &Context::new(&machine)).unwrap();
    let is_barred = |tool: &str| spawn.delegation.tools.barred.iter().any(|barred| barred.name == tool);
    assert_eq!((is_barred("Agent"), is_barred("AskUserQuestion")), (false, true));
}

#[test]
fn a_listing_from_before_an_edit_proves_no_tool_absent_that_the_edit_added() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    let line = "- helper: Helps. (Tools: Read)";
    lead.attaches(json!({"type": "agent_listing_delta", "addedTypes": ["helper"], "addedLines": [line]}), None);
    lead.delegates(&home, "one", "helper", "Use the Bash tool to look.").hears("I added it.");
    write_just_now(&home, &lead, &definition("helper", "tools: Read, Bash\n", "Help."));
    lead.delegates(&home, "two", "helper", "Use the Bash tool to look.").save(&home);
    assert_eq!(missing_tools(home.run()), [vec!["Bash"], vec![]]);
}

#[test]
fn an_edited_definition_is_stale_only_if_the_child_got_the_older_text() {
    for (is_committed, sent) in [(true, "Old."), (true, "New."), (false, "Old."), (false, "New.")] {
        let (home, mut lead) = (Home::new(), Log::lead("2.1.275"));
        home.write("app/.claude/agents/helper.md", definition("helper", "", "Old."));
        if is_committed {
            commit_before_the_sessions(&home);
        }
        write_just_now(&home, lead.hears("Go.").says("I edited it."), &definition("helper", "", "New."));
        lead.spawns("one", "helper", "Look.").child("a1").hears("Look.").snapshot(&[sent], &["Read"]).save(&home);
        lead.receives("one", "a1", "Done.").save(&home);
        let expected = Vec::from_iter((sent == "Old.").then_some((DefectKind::Stale, None)));
        assert_eq!(defects(&home.run().delegations[0]), expected, "{sent} committed: {is_committed}");
    }
}

#[test]
fn a_fork_has_the_tools_that_its_parent_had_at_the_time() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.275"));
    lead.hears("Why?").snapshot(&["You lead."], &["Agent", "Bash"]).spawns("one", "fork", "Check it.");
    lead.launches("one", "a1").hears("Again.").snapshot(&["You lead."], &["Agent", "Read"]);
    lead.spawns("two", "fork", "Check it again.").launches("two", "a2").save(&home);
    let tools: Vec<_> = home.run().delegations.into_iter().map(|fork| fork.tools.names).collect();
    assert_eq!(tools, [["Agent", "Bash"], ["Agent", "Read"]]);
}
