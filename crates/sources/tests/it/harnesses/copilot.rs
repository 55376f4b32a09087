//! GitHub Copilot CLI.

use super::*;
use serde_json::json;
use told_core::{Delivery, Outcome, Status};

const BODY: &str = "You count boxes in /home/dev/app.\n\n<tools>\nA tape measure.\n</tools>";
const VENDOR: &str = "\n\n<tools>\nHow to view.\n</tools>\n\n<prohibited_actions>\nNo harm.\n</prohibited_actions>\n\n";
const RULES: &str = "<custom_instruction>\nMoney is in pence.\n@more.md\n\n<imported_custom_instruction \
    source=\"/home/dev/app/more.md\">\nRound down.\n</imported_custom_instruction>\n</custom_instruction>\n\nNo tabs.\n\nThe end.";

struct Log(Vec<Value>);

impl Log {
    fn new(release: &str) -> Self {
        let mut log = Self(Vec::new());
        log.add(
            "",
            "session.start",
            json!({"sessionId": "session-1", "copilotVersion": release, "context": {"cwd": PROJECT}}),
        )
        .add("", "user.message", json!({"content": "Plan the move."}))
        .add("", "system.message", json!({"content": format!("You lead.\n\n{RULES}")}));
        log
    }

    /// An empty `agent` is the main one.
    fn add(&mut self, agent: &str, kind: &str, data: Value) -> &mut Self {
        let mut line = json!({"type": kind, "data": data, "id": self.0.len().to_string(), "timestamp": START});
        if !agent.is_empty() {
            line["agentId"] = agent.into();
        }
        self.0.push(line);
        self
    }

    fn calls(&mut self, agent: &str, id: &str, tool: &str, arguments: Value) -> &mut Self {
        let requests = json!([{"toolCallId": id, "name": tool, "arguments": arguments}]);
        self.add(agent, "assistant.message", json!({"content": "", "toolRequests": requests}))
    }

    fn gets(&mut self, agent: &str, id: &str, text: &str) -> &mut Self {
        self.add(
            agent,
            "tool.execution_complete",
            json!({"toolCallId": id, "success": true, "result": {"content": text}}),
        )
    }

    fn fails(&mut self, agent: &str, id: &str, message: &str) -> &mut Self {
        self.add(
            agent,
            "tool.execution_complete",
            json!({"toolCallId": id, "success": false, "error": {"message": message}}),
        )
    }

    /// The call has the child's id.
    fn spawns(&mut self, parent: &str, child: &str, agent_type: &str, mode: &str) -> &mut Self {
        self.calls(parent, child, "task", json!({"agent_type": agent_type, "prompt": "Count them.", "mode": mode})).add(
            child,
            "subagent.started",
            json!({"toolCallId": child, "agentName": agent_type}),
        )
    }

    fn says(&mut self, agent: &str, text: &str) -> &mut Self {
        self.add(agent, "assistant.message", json!({"content": text, "toolRequests": []}))
    }

    fn save(&self, home: &Home) {
        home.write(".copilot/session-state/session-1/events.jsonl", lines(&self.0));
    }
}

fn write_files(home: &Home) {
    let body = BODY.replace(PROJECT, "{{cwd}}");
    home.write(
        "app/.github/agents/counter.agent.md",
        format!("---\ndescription: Counts.\ntools: [read, search]\n---\n{body}\n"),
    );
    home.write("app/AGENTS.md", "Money is in pence.\n@more.md\n");
    home.write("app/.claude/rules/tabs.md", "No tabs.\n");
}

/// A custom agent in the background with a follow-up, and a child of its own.
pub fn story(home: &Home) {
    let sent = "<current_datetime>noon</current_datetime>\n\nBe quick.\n\n<skill-context name=\"tally\">\n\
        Base directory for this skill: /x\n\nCount in fives.\n</skill-context>\n\nCount them.";
    let usage = json!({"model": "claude-x", "inputTokens": 900.0, "outputTokens": 9, "availableToolCount": 7});
    write_files(home);
    Log::new("1.0.102")
        .spawns("", "one", "counter", "background")
        .gets("", "one", "Agent started in background with agent_id: one.")
        .add("one", "subagent.selected", json!({"tools": ["read", "search", "agent"]}))
        .add("one", "user.message", json!({"content": "Count them.", "transformedContent": sent}))
        .add("one", "system.message", json!({"content": format!("{BODY}{VENDOR}{RULES}")}))
        .add("one", "session.usage_record", json!({"usage": usage}))
        .calls("one", "run", "bash", json!({"command": "ls"}))
        .fails("one", "run", "Tool 'bash' does not exist.")
        .spawns("one", "two", "general-purpose", "sync")
        .says("two", "Forty.")
        .gets("one", "two", "Forty.")
        .says("one", "Forty boxes.")
        .calls("", "more", "write_agent", json!({"agent_id": "one", "message": "And bags?"}))
        .gets("", "more", "Delivered.")
        .add("one", "user.message", json!({"content": "And bags?", "source": "agent-session-1"}))
        .says("one", "Two bags.")
        .calls("", "read", "read_agent", json!({"agent_id": "one"}))
        .gets("", "read", "Agent is idle.\n\n[Turn 0]\nForty boxes.\n\n[Turn 1]\nTwo bags.")
        .says("", "One van will do.")
        .save(home);
}

#[test]
fn a_logged_prompt_is_split_by_author() {
    let home = Home::new();
    story(&home);
    let child = &home.run().delegations[0];
    let kinds = [PartKind::Definition, PartKind::Hook, PartKind::Skill, PartKind::Task, PartKind::FollowUp];
    assert_eq!(
        kinds.map(|kind| texts(child, kind)),
        [[BODY], ["Be quick."], ["Count in fives."], ["Count them."], ["And bags?"]]
    );
    let files = child
        .parts(PartKind::Instructions)
        .map(|(_, part)| (part.path.as_deref().unwrap(), part.text.as_deref().unwrap()));
    assert_eq!(
        files.collect::<Vec<_>>(),
        [
            ("/home/dev/app/AGENTS.md", "Money is in pence.\n@more.md"),
            ("/home/dev/app/more.md", "Round down."),
            ("/home/dev/app/.claude/rules/tabs.md", "No tabs."),
        ]
    );
}

#[test]
fn a_childs_tools_calls_and_replies_are_read() {
    let home = Home::new();
    story(&home);
    let run = home.run();
    let (child, nested) = (&run.delegations[0], &run.delegations[1]);
    assert_eq!(child.tools.names, ["view", "grep", "glob", "task", "list_agents", "read_agent", "write_agent"]);
    assert!(child.tools.complete && child.background && child.status == Status::Finished);
    assert_eq!(
        child.calls().map(|(_, call)| call.outcome).collect::<Vec<_>>(),
        [Outcome::Unavailable, Outcome::Worked]
    );
    assert_eq!(child.replies().map(|reply| reply.delivery).collect::<Vec<_>>(), [Delivery::Whole; 2]);
    assert_eq!(
        (child.usage.first_request_tokens, window(&run, child)),
        (Some(900), vec![(TurnRole::Person, "Plan the move.")])
    );
    assert_eq!((nested.depth, nested.parent.as_ref(), report(nested)), (2, Some(&child.id), Some("Forty.")));
    assert!(nested.tools.at_most.as_ref().is_some_and(|limit| !limit.contains(&"bash".into())));
}

#[test]
fn an_older_release_is_filled_in_from_the_files_and_the_parents_prompt() {
    let home = Home::new();
    write_files(&home);
    Log::new("1.0.40")
        .spawns("", "one", "counter", "sync")
        .says("one", "Forty.")
        .spawns("", "two", "general-purpose", "sync")
        .says("two", "Forty.")
        .save(&home);
    let children = home.run().delegations;
    assert_eq!((texts(&children[0], PartKind::Definition), children[0].task()), (vec![BODY], Some("Count them.")));
    assert_eq!(children[0].tools.at_most, Some(vec!["view".into()]));
    assert_eq!(defects(&children[0]), [(DefectKind::DroppedTool, Some(3))]);
    assert!(texts(&children[0], PartKind::Instructions).is_empty() && children[0].unsent_instructions.is_some());
    assert_eq!(texts(&children[1], PartKind::Instructions).len(), 3);
}

#[test]
fn a_spawn_can_be_refused_stopped_or_lose_its_reply() {
    let home = Home::new();
    Log::new("1.0.70")
        .calls("", "none", "task", json!({"agent_type": "ghost", "prompt": "Count them."}))
        .fails("", "none", "Unknown agent_type: ghost.")
        .spawns("", "mute", "task", "sync")
        .add("mute", "subagent.failed", json!({"toolCallId": "mute", "error": "No response generated"}))
        .fails("", "mute", "No response generated")
        .spawns("", "long", "task", "sync")
        .says("long", "A long list.")
        .gets("", "long", "Output too large to read at once. Preview:\nA lo")
        .spawns("", "slow", "task", "sync")
        .calls("slow", "wait", "bash", json!({"command": "sleep 99"}))
        .add("", "abort", json!({}))
        .save(&home);
    let ends = home.run().delegations.into_iter().map(|child| (child.status, child.report.map(|reply| reply.delivery)));
    assert_eq!(
        ends.collect::<Vec<_>>(),
        [
            (Status::Refused, None),
            (Status::Finished, Some(Delivery::Lost)),
            (Status::Finished, Some(Delivery::Cut)),
            (Status::Interrupted, None),
        ]
    );
}

#[test]
fn a_plan_follows_the_rules_for_loading_and_leaves_an_editors_tools_alone() {
    let home = Home::new();
    home.write(
        "app/.github/agents/a.agent.md",
        "---\ndescription: Helps.\ntools: [Read, desk/*, mcp__desk__file]\n---\nHelp.",
    );
    home.write("app/.github/agents/b.md", "---\ndescription: Helps. Example: this\n---\nHelp.");
    home.write(
        "app/.github/agents/sub/c.agent.md",
        "---\ndescription: Helps.\ntools: [codebase, runCommands]\n---\nHelp.",
    );
    home.write("app/.github/agents/templates/ticket.md", "---\nstate: open\n---\nFill this in.");
    home.write("app/.claude/agents/d.md", "---\nname: d\ndescription: Helps.\n---\nHelp.");
    let agents = home.plan("copilot-cli");
    let summary = |agent: &Delegation| {
        (agent.agent_type.clone(), agent.started, agent.tools.at_most.as_ref().map(|it| it.join(" ")))
    };
    assert_eq!(
        agents.iter().map(summary).collect::<Vec<_>>(),
        [("a".into(), true, Some("view desk-*".into())), ("b".into(), false, None), ("sub--c".into(), true, None)]
    );
    assert_eq!(defects(&agents[0]), [(DefectKind::DroppedTool, Some(3))]);
}

#[test]
fn an_agent_may_speak_of_a_tool_as_its_list_does_and_may_ask_the_person_who_chose_it() {
    let home = Home::new();
    let body = "Search for the till. Use the `shell` tool to run it. Ask the user which till is meant.";
    let rules = |more: &str| {
        home.write("app/.github/agents/a.md", format!("---\ndescription: Helps.\ntools: [shell]\n{more}---\n{body}"));
        let findings = inspect(Run { delegations: home.plan("copilot-cli"), ..Run::default() }).remove(0).findings;
        findings.iter().map(|finding| finding.rule.as_str()).collect::<Vec<_>>()
    };
    assert_eq!([rules(""), rules("user-invocable: false\n")], [vec![], vec!["impossible-task"]]);
}

#[test]
fn a_tool_that_is_listed_under_its_server_is_called_by_its_own_name() {
    let home = Home::new();
    let missing = |tool: &str| {
        let text = format!("---\ndescription: Helps.\ntools: [till/open_drawer]\n---\nCall the `{tool}` tool.");
        home.write("app/.github/agents/a.md", text);
        let findings = inspect(Run { delegations: home.plan("copilot-cli"), ..Run::default() }).remove(0).findings;
        findings.into_iter().filter_map(|finding| finding.tool).collect::<Vec<_>>()
    };
    assert_eq!([missing("open_drawer"), missing("close_drawer")], [vec![], vec!["close_drawer"]]);
}
