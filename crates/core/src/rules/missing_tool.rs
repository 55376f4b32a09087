use super::references::Reference;
use super::wording::{
    explain_lack, is_grantable, is_known, listed_name, near_miss, part_name, part_title, quoted_error, times,
};
use super::{Case, Need, Rule};
use crate::mentions::Force;
use crate::prose;
use crate::readings::disclosures::{self, Admission};
use crate::text::{first_line, listed, start_of};
use crate::tools::{Standing, may_have, outcome, spellings};
use crate::{
    Author, Delegation, Finding, Mechanism, Outcome, PartKind, Place, RuleName, Severity, Span, Status, ToolRole,
};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

pub(super) const RULE: Rule = Rule {
    name: RuleName::MissingTool,
    severity: Severity::Error,
    summary: "The child is directed to a tool that it does not have.",
    explanation: "The definition, an instruction file, a skill, a hook, the task or a follow-up tells the child to use a \
        tool whose absence is proved. A child in that position seldom says so: it improvises, and the run looks like a \
        success. A child that says it lacks a tool proves it. It is a warning when only a text that other agents share \
        says it: an instruction file or a skill. It is info when no result suffers: the child has another tool for the \
        same work (a shell, for searching), the tool only keeps a list of steps, a shared file only advises whoever \
        has the tool, or the text allows for the tool's absence (\"if it is available\", \"Write or Edit\"). So is a finding \
        whose proof rests on a commit alone. The tools of one server, or of one sentence, are one finding.",
    stays_quiet: "The name is plain English (\"Read the file\"), a prohibition, another agent's tool, quoted or pasted \
        material, or the harness's own text. A call that worked proves that the child had the tool. Where neither \
        presence nor absence is proved, the reference is marked as unverified and nothing is raised.",
    fix: "Give the child the tool, or take the direction out. Listing a tool does not always grant it, so each finding \
        says what works for that tool.",
    before_run: true,
    needs: &[Need::Input, Need::ToolList],
    check,
};

const MOST_MARKS: usize = 8;

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    let mut lacked: Vec<_> =
        case.references.iter().filter(|it| matches!(it.standing, Standing::Lacked { .. })).collect();
    // What the orchestrator wrote comes first, because the person has never seen it.
    lacked.sort_by_cached_key(|reference| {
        let part = &facts.input[reference.part];
        (!part.evidence.is_proof(), Reverse(harm(facts, reference)), part.author != Author::Orchestrator)
    });
    let (mut by_tool, mut places) = (Vec::<Vec<&Reference>>::new(), FxHashMap::default());
    for reference in lacked {
        let place = *places.entry(reference.tool).or_insert(by_tool.len());
        by_tool.resize_with(by_tool.len().max(place + 1), Vec::new);
        by_tool[place].push(reference);
    }
    by_tool.iter().filter_map(|places| finding(case, places)).collect()
}

/// How much the run suffers if the child cannot follow this direction.
fn harm(facts: &Delegation, reference: &Reference) -> Severity {
    let has_stand_in =
        matches!(reference.standing, Standing::Lacked { barred: Some(barred), .. } if barred.has_stand_in);
    // A skill that was forked is the child's task, and no reference that it shares with others.
    let is_shared_skill = facts.mechanism != Mechanism::Skill;
    match (facts.tools.role(reference.tool), facts.input[reference.part].kind) {
        _ if reference.force == Force::Optional || has_stand_in => Severity::Note,
        (Some(ToolRole::Bookkeeping), _) => Severity::Note,
        // What a shared file says of an everyday tool, or of one case, is advice for whoever has the tool.
        (role, PartKind::Instructions) if role.is_some() || is_for_one_case(facts, reference) => Severity::Note,
        (Some(ToolRole::Search), _) if may_have(&facts.tools, ToolRole::Shell) => Severity::Note,
        (Some(ToolRole::Leading), PartKind::Skill) if is_shared_skill => Severity::Note,
        (_, PartKind::Skill) if is_shared_skill && reference.force != Force::Ordered => Severity::Note,
        (_, PartKind::Skill) if is_shared_skill => Severity::Warning,
        (_, PartKind::Instructions) => Severity::Warning,
        _ => Severity::Error,
    }
}

/// "For questions about the API, use…" or "Use it for schema changes", but not "For every review, use…".
fn is_for_one_case(facts: &Delegation, reference: &Reference) -> bool {
    let text = facts.input[reference.part].text.as_deref().unwrap_or_default();
    let words = prose::tokens(start_of(reference.sentence.of(text), 200));
    let after = prose::tokens(start_of(text.get(reference.name.end..reference.sentence.end).unwrap_or_default(), 20));
    (words.first().is_some_and(|word| word.is("for if")) || after.iter().take(2).any(|word| word.is("for")))
        && !words.iter().any(|word| word.is("all every each always must"))
}

fn finding(case: &Case, places: &[&Reference]) -> Option<Finding> {
    let (facts, main) = (case.facts, places[0]);
    let (tool, part) = (main.tool, &facts.input[main.part]);
    let Standing::Lacked { evidence, barred } = main.standing else { return None };
    let verb = if main.force == Force::Optional { "points the child to" } else { "tells the child to use" };
    let mut finding =
        RULE.finding(part.author, format!("{} {verb} `{tool}`, which it does not have.", part_title(part)));
    finding.tool = Some(tool.into());
    finding.unverified = !evidence.is_proof() || !part.evidence.is_proof();
    finding.severity = harm(facts, main);
    finding.pattern = Some(main.pattern.into());
    for place in places.iter().take(MOST_MARKS) {
        let part = &facts.input[place.part];
        let label = match part.author {
            Author::Orchestrator => "the orchestrator wrote this".into(),
            _ => format!("{} asks for it here", part_name(part)),
        };
        finding.mark(Place::Input { part: place.part, span: place.sentence, focus: Some(place.name) }, label);
    }
    let name = listed_name(facts, tool);
    let grant = match main.admission {
        // Why it lacked the tool is not known, so neither is what would grant it.
        Some(_) => {
            finding.detail("why", "The child says that it does not have it.");
            None
        }
        None => explain_lack(&mut finding, facts, name, barred),
    };
    what_followed(&mut finding, case, main);
    let is_orchestrators = part.author == Author::Orchestrator;
    let reword = match part.kind {
        _ if is_orchestrators && facts.definition.is_some() => {
            format!("Say in the agent's description, which the orchestrator reads, that it has no `{tool}`.")
        }
        _ if is_orchestrators => format!("Tell the orchestrator not to ask this agent for `{tool}`."),
        PartKind::Instructions => format!("Limit the sentence to agents that have `{tool}`."),
        _ => format!("Reword {} so that it does not need `{tool}`.", part_name(part)),
    };
    finding.fix = match (near_miss(facts, tool), grant) {
        (Some(meant), _) => format!("Did you mean `{meant}`? The child has that tool; correct the name."),
        (None, Some(remedy)) if barred.is_some() && is_orchestrators => {
            format!("{remedy} While the child lacks it, {}", lower_first(&reword))
        }
        (None, Some(remedy)) if barred.is_some() => remedy,
        (None, _) if !is_grantable(facts, name) => {
            finding.detail("why", format!("The parent has no `{tool}` either, so listing it would not grant it."));
            format!("Install or connect whatever provides `{tool}`. Or {}", lower_first(&reword))
        }
        (None, Some(grant)) if !is_known(facts, name) => {
            format!("Check that a tool of that name exists. {grant} Or {}", lower_first(&reword))
        }
        (None, Some(grant)) => format!("{grant} Or {}", lower_first(&reword)),
        (None, None) => reword,
    };
    Some(finding)
}

fn lower_first(sentence: &str) -> String {
    sentence[..1].to_lowercase() + &sentence[1..]
}

/// "I cannot search the web", but not "the parser cannot read it".
fn admits_an_obstacle(line: &str) -> bool {
    line.starts_with("I ") && disclosures::read(line).iter().any(|it| it.admission == Admission::Obstacle)
}

/// What the child did instead, and what the parent then tried.
fn what_followed(finding: &mut Finding, case: &Case, reference: &Reference) {
    let (facts, tool) = (case.facts, reference.tool);
    let is_it = |name: &str| spellings(&facts.tools, tool).any(|spelling| spelling == name);
    let attempts: Vec<_> = facts
        .calls()
        .filter(|(_, call)| is_it(&call.tool) && outcome(&facts.tools, call) == Outcome::Unavailable)
        .collect();
    let mut sentences = Vec::new();
    if let Some((step, _)) = attempts.first() {
        finding.mark(Place::Step { step: *step }, "the child tried it");
        sentences.push(format!("It tried the call {} and was refused.", times(attempts.len())));
    }
    let mut used: Vec<&str> = Vec::new();
    for (_, call) in facts.calls().filter(|(_, call)| outcome(&facts.tools, call).proves_presence()) {
        if !used.contains(&call.tool.as_str()) {
            used.push(&call.tool);
        }
    }
    if let Some(report) =
        facts.report.as_ref().filter(|report| !report.text.is_empty() && facts.status == Status::Finished)
    {
        let line_where = |test: &dyn Fn(&str) -> bool, label: &'static str| {
            facts.replies().enumerate().find_map(|(reply, it)| {
                let line = it.text.lines().find(|line| test(line))?;
                Some((Place::Reply { reply, span: Span::within(&it.text, line) }, label))
            })
        };
        let admission = line_where(&|line: &str| line.contains(tool), "the child names it here")
            .or_else(|| line_where(&admits_an_obstacle, "the child says what it could not do"));
        let work =
            if used.is_empty() { "It answered".into() } else { format!("It used {}, and answered", listed(&used, 5)) };
        let silence = if admission.is_some() { "" } else { ", without naming the tool" };
        sentences.push(format!("{work} in text ({}){silence}.", case.size(report.tokens)));
        match admission {
            Some((place, label)) => finding.mark(place, label),
            None => finding.mark(
                Place::Reply { reply: facts.earlier_replies.len(), span: first_line(&report.text) },
                "what it returned instead",
            ),
        }
    }
    if let Some(place @ Place::Step { .. }) = reference.admission {
        finding.mark(place, "the child says that it lacks it");
    }
    if !sentences.is_empty() {
        finding.detail("instead", sentences.join(" "));
    }
    let failures: Vec<_> = facts.parent_errors.iter().filter(|call| is_it(&call.tool)).collect();
    if let Some(first) = failures.first() {
        let error = quoted_error(first);
        finding.detail(
            "afterwards",
            format!("The parent called `{tool}` itself, and failed {}.{error}", times(failures.len())),
        );
    }
}
