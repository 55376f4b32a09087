use crate::child::{Child, child, detail, marked, names};
use told_core::*;

const ORDER: &str = "Use the WebSearch tool to check.";

fn missing(child: Child) -> Finding {
    child.raises("missing-tool", Severity::Error)
}

fn declared(list: &str, evidence: Evidence) -> Child {
    child().with(|facts| {
        facts.tools = Tools {
            names: Vec::new(),
            complete: false,
            at_most: Some(names(list)),
            at_most_evidence: evidence,
            ..facts.tools.clone()
        };
    })
}

#[test]
fn one_finding_tells_the_whole_story() {
    let failure = Call { tool: "WebSearch".into(), result: Some("<error>Bad query</error>".into()), ..Call::default() };
    let told = child()
        .defined("Be careful. Search with WebSearch.")
        .task(ORDER)
        .called("Read", Outcome::Worked)
        .replied("All fine.");
    let inspection = told.with(|facts| facts.parent_errors = vec![failure.clone(), failure]).judged();
    let [finding] = &inspection.findings[..] else { panic!("{:?}", inspection.findings) };
    assert_eq!(finding.message, "The task tells the child to use `WebSearch`, which it does not have.");
    assert_eq!((finding.author, finding.tool.as_deref()), (Author::Orchestrator, Some("WebSearch")));
    assert_eq!(marked(finding, &inspection.facts), [ORDER, "Search with WebSearch."]);
    assert_eq!(detail(finding, "allowed"), "Read.");
    assert_eq!(
        detail(finding, "instead"),
        "It used Read, and answered in text (about 20 tokens), without naming the tool."
    );
    assert_eq!(
        detail(finding, "afterwards"),
        "The parent called `WebSearch` itself, and failed twice. The error: “Bad query”"
    );
    assert!(finding.fix.starts_with("Add `WebSearch` to its list. Or say in the agent's description"));
}

#[test]
fn every_author_directs_but_the_harness_and_history() {
    for kind in [PartKind::Definition, PartKind::Hook, PartKind::Task, PartKind::FollowUp] {
        missing(child().told(kind, ORDER));
    }
    child().told(PartKind::Skill, ORDER).raises("missing-tool", Severity::Warning);
    missing(child().told(PartKind::Skill, ORDER).with(|facts| facts.mechanism = Mechanism::Skill));
    child().told(PartKind::Instructions, ORDER).raises("missing-tool", Severity::Warning);
    child().told(PartKind::Instructions, "Tools: WebSearch, WebFetch").stays_quiet();
    child().told(PartKind::Harness, ORDER).told(PartKind::History, ORDER).stays_quiet();
    child().defined(ORDER).with(|facts| facts.input[0].author = Author::Harness).stays_quiet();
}

#[test]
fn the_fix_grants_a_tool_by_its_own_spelling() {
    let child = child().with(|facts| facts.tools.how_to_grant = Some("Add `{tool}`.".into()));
    let fix = child.task("Look it up with the `websearch` tool.").raises("missing-tool", Severity::Error).fix;
    assert!(fix.starts_with("Add `WebSearch`."), "{fix}");
}

#[test]
fn pasted_material_does_not_direct_but_a_relayed_request_does() {
    let task = || child().task(&format!("I think it is the cache.\n\n{ORDER}"));
    task().copied(ORDER, TurnRole::Result, 0).stays_quiet();
    task().copied(ORDER, TurnRole::Person, 0).copied("I think it is the cache.", TurnRole::Prose, 1).stays_quiet();
    missing(task().copied(ORDER, TurnRole::Person, 0));
}

#[test]
fn an_order_that_was_echoed_before_is_still_an_order() {
    for source in [TurnRole::Report, TurnRole::Prose] {
        missing(child().task(&format!("Try the prices again. {ORDER}")).copied(ORDER, source, 0));
    }
    missing(child().task(ORDER).copied(ORDER, TurnRole::Result, 0));
    let report = format!("{}{ORDER}", "The prices have moved. ".repeat(20));
    child().task(&format!("Judge this report:\n\n{report}")).copied(&report, TurnRole::Report, 0).stays_quiet();
}

#[test]
fn a_declared_list_proves_absence_and_a_call_that_worked_wins() {
    assert_eq!(
        detail(&missing(declared("Read Grep", Evidence::Disk).task(ORDER)), "allowed"),
        "At most Read and Grep."
    );
    declared("Read", Evidence::Disk).task(ORDER).called("WebSearch", Outcome::Failed).stays_quiet();
    assert!(declared("Read", Evidence::Git).task(ORDER).raises("missing-tool", Severity::Note).unverified);
}

#[test]
fn an_unproved_reference_is_marked_and_raises_nothing() {
    for unproved in [declared("WebSearch", Evidence::Disk), declared("Read", Evidence::DiskChanged)] {
        let inspection = unproved.task(ORDER).judged();
        assert_eq!((inspection.references[0].availability, inspection.findings.len()), (Availability::Unverified, 0));
    }
    declared("Bash", Evidence::Disk).task("Count lines with the `tokei` tool.").stays_quiet();
}

#[test]
fn other_names_for_a_tool_that_it_has_are_allowed() {
    let has = |list: &str| child().with(|facts| facts.tools.deferred = names(list));
    for (tools, task) in [
        ("Agent", "Delegate with the Task tool."),
        ("Bash", "Use `Bash(git log:*)` for history."),
        ("mcp__docs__*", "Call mcp__docs__find first."),
        ("mcp__docs__find", "Use the `mcp__docs__*` tools."),
        ("mcp__docs__find_page", "Use the find_page tool."),
        ("", "Use the read tool."),
    ] {
        let inspection = has(tools).task(task).judged();
        assert_eq!(
            inspection.references.iter().map(|it| it.availability).collect::<Vec<_>>(),
            [Availability::Allowed],
            "{task}"
        );
    }
}

#[test]
fn the_fix_is_one_that_works() {
    let barred = BarredTool {
        has_stand_in: false,
        name: "Web*".into(),
        evidence: Evidence::Recorded,
        cause: "No child gets it.".into(),
        remedy: "Search in the parent.".into(),
    };
    assert_eq!(
        missing(child().defined(ORDER).with(|facts| facts.tools.barred.push(barred))).fix,
        "Search in the parent."
    );
    assert!(
        missing(child().task(ORDER).with(|facts| facts.tools.disallowed = names("WebSearch")))
            .fix
            .starts_with("Take `WebSearch` out")
    );
    assert!(missing(child().task("Call mcp__crm__find.")).fix.starts_with("Install or connect"));
    let misspelt =
        child().with(|facts| facts.tools.names = names("mcp__doc-store__find")).task("Call mcp__doc_store__find.");
    assert!(missing(misspelt).fix.starts_with("Did you mean `mcp__doc-store__find`?"));
}

#[test]
fn a_definition_may_show_how_it_is_invoked() {
    let shown = |agent: &str| child().defined(&format!("```\nTask(\n  subagent_type=\"{agent}\",\n)\n```"));
    shown("checker").stays_quiet();
    missing(shown("helper"));
}

#[test]
fn a_hedged_direction_is_a_note() {
    child().task("Use WebSearch if you have access to it.").raises("missing-tool", Severity::Note);
}

#[test]
fn a_planned_child_is_judged_and_a_refused_one_is_not() {
    missing(child().defined(ORDER).with(|facts| facts.status = Status::Unknown));
    child().task(ORDER).with(|facts| (facts.started, facts.status) = (false, Status::Refused)).stays_quiet();
}

#[test]
fn one_definition_is_judged_afresh_for_each_child() {
    let defined = child().defined("Use order_book for every refund.");
    defined.clone().stays_quiet();
    missing(defined.with(|facts| facts.tools.parent.push("order_book".into())));
}

#[test]
fn a_lack_that_harms_no_result_is_a_note() {
    let with_shell = || child().with(|facts| facts.tools.names = names("Read Bash"));
    for harmless in [
        with_shell().task("Use Grep to find the callers."),
        with_shell().task("Open it with the Read or WebFetch tool."),
        child().task("Track the steps with TodoWrite."),
        child().told(PartKind::Instructions, "Use the Task tool for wide searches."),
        child().told(PartKind::Instructions, "Use Bash for commands only."),
        child().told(PartKind::Instructions, "For questions about the API, use WebSearch."),
        child().told(PartKind::Instructions, "Use `mcp__desk__*` tools for changes to the database."),
        child().told(PartKind::Skill, "Tools: WebSearch"),
    ] {
        harmless.raises("missing-tool", Severity::Note);
    }
    child().task("Then execute the `Workflow`.").stays_quiet();
    missing(child().task("Use Grep to find the callers."));
    missing(child().task("Use the Task tool for wide searches."));
}

#[test]
fn a_child_that_says_it_lacks_a_tool_proves_it() {
    let unproved = || child().with(|facts| facts.tools.complete = false).task(ORDER);
    let finding = missing(unproved().replied("I do not have a WebSearch tool, so this is from memory."));
    assert_eq!(detail(&finding, "why"), "The child says that it does not have it.");
    unproved().replied("The old agent does not have a WebSearch tool.").stays_quiet();
    unproved().called("WebSearch", Outcome::Worked).replied("I do not have WebSearch.").stays_quiet();
}

#[test]
fn an_error_that_comes_back_as_a_result_does_not_outweigh_a_complete_list() {
    let answered = |result: &str| {
        let call =
            Call { tool: "WebSearch".into(), outcome: Outcome::Worked, result: Some(result.into()), ..Call::default() };
        child().task(ORDER).with(|facts| facts.steps.push(Step::Call(call)))
    };
    let findings = answered("Error: WebSearch is not a valid tool, try one of [Read].").judged().findings;
    let raised: Vec<_> = findings.iter().map(|it| (it.rule, it.severity, it.is_repeat)).collect();
    assert_eq!(
        raised,
        [(RuleName::MissingTool, Severity::Error, false), (RuleName::UnavailableCall, Severity::Note, true)]
    );
    answered("Three pages match.").stays_quiet();
}

#[test]
fn the_tools_of_one_server_are_one_finding() {
    let inspection = child().task("Call mcp__crm__find, then call mcp__crm__open. Call mcp__mail__send.").judged();
    let groups = FindingGroup::gather([&inspection]);
    let tools: Vec<_> = groups.iter().filter_map(|group| group.finding.tool.as_deref()).collect();
    assert_eq!((tools, inspection.findings.len()), (vec!["mcp__crm__find", "mcp__mail__send"], 3));
    assert_eq!(detail(&groups[0].finding, "also"), "mcp__crm__open, of the same server.");
}

#[test]
fn a_lacking_tool_that_is_only_mentioned_is_marked_and_raises_nothing() {
    let task =
        "Read the notes. The lead has WebSearch, and the Read tool is slow. Write in Bash, as \"no WebFetch\" says.";
    let inspection = child().task(task).judged();
    assert_eq!(inspection.mentions.iter().map(|at| at.span.of(task)).collect::<Vec<_>>(), ["WebSearch", "WebFetch"]);
    assert_eq!((inspection.references.len(), inspection.findings.len()), (0, 0));
}

#[test]
fn a_child_that_says_what_it_could_not_do_is_not_called_silent() {
    let finding = missing(child().task(ORDER).replied("I cannot search the web."));
    assert_eq!(detail(&finding, "instead"), "It answered in text (about 20 tokens).");
    assert!(finding.marks.iter().any(|mark| mark.label == "the child says what it could not do"));
}

#[test]
fn an_unknown_name_is_a_tool_only_for_a_child_that_could_call_no_function() {
    let order = "Finish by calling submit_grade.";
    assert_eq!(missing(child().task(order)).tool.as_deref(), Some("submit_grade"));
    child().task(order).with(|facts| facts.tools.names = names("Read Bash")).stays_quiet();
    child().task("In the handler, call save_loan first.").stays_quiet();
}

#[test]
fn the_tools_of_one_sentence_are_one_finding() {
    let inspection = child().task("Check the price with WebFetch or WebSearch.").judged();
    let severities: Vec<_> = inspection.findings.iter().map(|finding| finding.severity).collect();
    assert_eq!(severities, [Severity::Error, Severity::Note]);
    assert_eq!(detail(&inspection.findings[0], "also"), "WebSearch.");
}

#[test]
fn a_question_for_the_person_is_an_error_only_once_there_is_a_task() {
    let asks =
        child().defined("Ask the user which branch to read.").with(|facts| facts.tools.abilities = Some(Vec::new()));
    asks.clone().raises("impossible-task", Severity::Note);
    asks.task("Read the branch.").raises("impossible-task", Severity::Error);
}
