use super::traces::*;
use super::*;
use serde_json::json;
use told_core::{Delivery, Mechanism, Outcome, Status};

const AGENTS_SDK: &str = "openinference.instrumentation.openai_agents";

fn run_of(scope: &str, spans: &[Value]) -> Run {
    let home = Home::new();
    write(&home, scope, spans);
    home.run()
}

#[test]
fn an_agent_called_as_a_tool_has_its_first_request() {
    let run = run_of("pydantic-ai", &called_as_a_tool(|_| {}));
    let [child] = &run.delegations[..] else { panic!("the lead is no delegation") };
    assert_eq!((child.agent_type.as_str(), child.depth, child.status), ("auditor", 1, Status::Finished));
    assert_eq!((texts(child, PartKind::Definition), child.task()), (vec!["You are the auditor."], Some(TASK)));
    assert_eq!(window(&run, child), [(TurnRole::Person, "Audit the fines.")]);
    assert_eq!(
        (child.tools.complete, &child.tools.names, &child.tools.parent),
        (true, &vec!["read".into()], &vec!["ask".into()])
    );
    assert_eq!(child.calls().next().unwrap().1.outcome, Outcome::Unavailable);
    assert_eq!(
        child.report.as_ref().map(|report| (&*report.text, report.delivery)),
        Some(("One bug.", Delivery::Whole))
    );
    assert_eq!(missing_tools(run), [["file_report"]]);
}

#[test]
fn a_child_keeps_its_id_while_the_spans_around_it_are_still_open() {
    let spans = called_as_a_tool(|_| {});
    let whole = run_of("pydantic-ai", &spans).delegations.remove(0);
    for exported in [&spans[1..], &[&spans[1..2], &spans[3..6]].concat(), &[&spans[1..2], &spans[4..5]].concat()] {
        let [child] = &run_of("pydantic-ai", exported).delegations[..] else { panic!("there is one child") };
        assert_eq!((&child.id, &child.agent_type, &child.asked), (&whole.id, &whole.agent_type, &whole.asked));
    }
}

#[test]
fn siblings_whose_calls_are_still_open_are_neither_stages_nor_in_each_others_windows() {
    let ask = |id| json!({"type": "tool_call", "id": id, "name": "ask", "arguments": {"brief": id}});
    let lead = request(
        "lead",
        &[text("user", "Go.")],
        json!({"role": "assistant", "parts": [ask("left"), ask("right")]}),
        "ask",
    );
    let child = |id: u8, name| {
        [
            agent((id, id - 1, id + 1), name),
            span(
                (id + 1, id, id + 1),
                "chat",
                request(name, &[text("user", name)], text("assistant", "Done."), "read"),
            ),
        ]
    };
    let run = run_of("", &[&[span((2, 1, 2), "chat", lead)][..], &child(4, "left"), &child(8, "right")].concat());
    let seen: Vec<_> = run.delegations.iter().map(|child| (child.mechanism, window(&run, child))).collect();
    assert_eq!(seen, vec![(Mechanism::Call, vec![(TurnRole::Person, "Go.")]); 2]);
}

#[test]
fn lost_content_is_a_gap_that_names_its_setting_and_accuses_nobody() {
    fn without_text(attributes: &mut Value) {
        attributes["gen_ai.input.messages"] = json!([{"role": "user", "parts": [{"type": "text"}]}]);
        attributes["gen_ai.output.messages"] = json!([{"role": "assistant", "parts": [{"type": "text"}]}]);
    }
    fn cut(attributes: &mut Value) {
        for key in ["gen_ai.input.messages", "gen_ai.output.messages"] {
            attributes[key] = attributes[key].to_string()[..40].into();
        }
    }
    for (change, setting) in
        [(without_text as fn(&mut Value), "include_content"), (cut, "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT")]
    {
        let child = inspect(run_of("pydantic-ai", &called_as_a_tool(change))).remove(0);
        let task = child.facts.parts(PartKind::Task).next().unwrap().1;
        assert!(task.text.is_none() && task.gap.as_ref().unwrap().contains(setting));
        assert!(child.facts.report_gap.unwrap().contains(setting));
        assert_eq!((child.boundary, child.findings), (None, vec![]));
    }
}

#[test]
fn a_tool_list_that_is_absent_or_cut_is_not_empty() {
    for (list, names) in [(Value::Null, ""), (r#"[{"name": "read"}, {"name": "file_rep"#.into(), "read")] {
        let spans = called_as_a_tool(|attributes| {
            attributes["gen_ai.tool.definitions"] = list.clone();
            attributes.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        });
        let tools = run_of("pydantic-ai", &spans).delegations.remove(0).tools;
        assert_eq!((tools.complete, tools.gap.is_some(), tools.names.join(" ")), (false, true, names.into()));
    }
}

#[test]
fn handoffs_form_a_chain_and_dropped_messages_are_taken_from_the_raw_input() {
    let said: Vec<String> = (0..12).map(|number| format!("Message {number}.")).collect();
    let history: Vec<_> =
        [("system", "You read logs.")].into_iter().chain(said.iter().map(|text| ("user", text.as_str()))).collect();
    let agent = |place, name, after| {
        span(
            place,
            name,
            json!({"openinference.span.kind": "AGENT", "agent.name": name, "graph.node.parent_id": after}),
        )
    };
    let mut limited = flattened(&history[..3], "Written.");
    limited["input.value"] = said.iter().map(|text| json!({"role": "user", "content": text})).collect();
    let mut limited = span((7, 6, 7), "response", limited);
    limited["droppedAttributesCount"] = 30.into();
    let spans = [
        span((1, 0, 9), "Agent workflow", json!({"openinference.span.kind": "AGENT"})),
        agent((2, 1, 3), "triage", ""),
        span((3, 2, 3), "response", flattened(&history, "Passing it on.")),
        agent((4, 1, 5), "logs", "triage"),
        span((5, 4, 5), "response", flattened(&history, "Read.")),
        agent((6, 1, 7), "writer", "logs"),
        limited,
    ];
    let run = run_of(AGENTS_SDK, &spans);
    assert_eq!(
        run.delegations.iter().map(|child| (child.mechanism, child.depth)).collect::<Vec<_>>(),
        [(Mechanism::Handoff, 1), (Mechanism::Handoff, 2)]
    );
    for child in &run.delegations {
        assert_eq!((texts(child, PartKind::Definition), child.task()), (vec!["You read logs."], None));
        assert_eq!(texts(child, PartKind::History), said);
    }
}

#[test]
fn a_langchain_sub_agent_is_the_runnable_under_the_task_tool() {
    let runnable = |place, name, kind| span(place, name, json!({"openinference.span.kind": kind}));
    let fork =
        [("system", "You lead."), ("user", "Plan it."), ("user", "[The messages above are earlier.]\n\nReview it.")];
    let spans = [
        runnable((1, 0, 9), "LangGraph", "CHAIN"),
        runnable((2, 1, 2), "Middleware.before_agent", "AGENT"),
        span((3, 1, 3), "ChatOpenAI", flattened(&fork[..2], "Planned.")),
        span((4, 1, 8), "task", json!({"openinference.span.kind": "TOOL", "tool.name": "task"})),
        runnable((5, 4, 8), "review_agent", "AGENT"),
        runnable((6, 5, 7), "model", "CHAIN"),
        span((7, 6, 7), "ChatOpenAI", flattened(&fork, "Fine.")),
    ];
    let [child] = &run_of("openinference.instrumentation.langchain", &spans).delegations[..] else {
        panic!("hooks are no agents")
    };
    assert_eq!(
        (child.agent_type.as_str(), child.mechanism, child.task()),
        ("review_agent", Mechanism::Fork, Some("Review it."))
    );
    assert_eq!(texts(child, PartKind::History), ["Plan it."]);
}

#[test]
fn a_langchain_node_that_is_still_open_is_no_agent() {
    let mut asking = flattened(&[("user", "Plan it.")], "");
    asking["llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments"] = json!({"description": TASK});
    let mut asked = flattened(&[("user", TASK)], "Fine.");
    asked["metadata"] = json!({"lc_agent_name": "auditor"});
    let node = |id, agent| span((id, agent, id + 1), "model", json!({"openinference.span.kind": "CHAIN"}));
    let spans = [node(2, 1), span((3, 2, 3), "ChatOpenAI", asking), span((7, 6, 7), "ChatOpenAI", asked), node(6, 5)];
    let home = Home::new();
    write(&home, "openinference.instrumentation.langchain", &spans[..3]);
    assert_eq!(home.read().runs, []);
    write(&home, "openinference.instrumentation.langchain", &spans);
    assert!(home.run().delegations[0].id.starts_with("0000000000000005"));
}

#[test]
fn an_export_of_figures_is_not_taken_for_a_run() {
    let home = Home::new();
    write(&home, "told", &[agent((1, 0, 2), "first"), agent((3, 0, 4), "second")]);
    let reading = home.read();
    assert!(reading.runs.is_empty() && reading.problems[0].cause.contains("--format json"));
}

#[test]
fn stages_that_fan_out_are_each_measured_against_the_stage_before() {
    let stage = |id: u8, end: u8, name: &str| {
        [
            agent((id, 1, end), name),
            span((id + 1, id, id + 1), "chat", request(name, &[text("user", "Go.")], text("assistant", name), "read")),
        ]
    };
    let spans = [
        &[agent((1, 0, 20), "pipeline")][..],
        &stage(2, 3, "plan"),
        &stage(4, 9, "left"),
        &stage(6, 10, "right"),
        &stage(12, 13, "merge"),
    ]
    .concat();
    let run = run_of("", &spans);
    let before = |child: &Delegation| (child.agent_type.clone(), child.mechanism, window(&run, child)[1].1);
    let expected = [("left", "plan"), ("right", "plan"), ("merge", "right")]
        .map(|(name, before)| (name.to_owned(), Mechanism::Stage, before));
    assert_eq!(run.delegations.iter().map(before).collect::<Vec<_>>(), expected);
}

#[test]
fn the_example_inherits_before_its_fix_and_withholds_the_note_after_it() {
    let mesh = |version: &str| {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/mesh.py");
        let python = if cfg!(windows) { "python" } else { "python3" };
        let output = std::process::Command::new(python)
            .arg("-B")
            .arg(script)
            .arg(version)
            .output()
            .expect("Python 3 is installed");
        let home = Home::new();
        home.write("mesh.jsonl", output.stdout);
        told_core::inspect(home.run(), &Config::default())
    };
    let rules = |stages: &[Inspection]| {
        stages
            .iter()
            .map(|stage| stage.findings.iter().map(|finding| finding.rule.to_string()).collect())
            .collect::<Vec<Vec<_>>>()
    };
    assert_eq!(rules(&mesh("before").delegations), [["inherited-context"]; 4]);
    let after = mesh("after");
    assert_eq!(rules(&after.delegations), [[""; 0]; 4]);
    let withheld = &after.delegations[0].boundary.as_ref().unwrap().withheld_lines;
    assert!(withheld.iter().any(|line| line.span.of(&after.turns[line.turn].text).contains("log shipper")));
}
