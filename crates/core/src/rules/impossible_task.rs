use super::pasted::is_pasted;
use super::wording::part_title;
use super::{Case, Need, Rule};
use crate::conduct::calls::Done;
use crate::format;
use crate::prose::Remembered;
use crate::readings::acts::{self, Act, Aim, Clarity};
use crate::readings::lacks::{self, Lacks};
use crate::tools::{Standing, allowlist};
use crate::{Ability, DetailValue, Finding, Mechanism, Part, PartKind, Place, RuleName, Severity};
use std::cell::{LazyCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

pub(super) const RULE: Rule = Rule {
    name: RuleName::ImpossibleTask,
    severity: Severity::Error,
    summary: "The child is told to do something that none of its tools can do.",
    explanation: "The definition, the task or a follow-up requires the child to write a file, run a command, reach the \
        web, ask the person or hear from another agent, and it has no tool for that. No tool is named, so nothing \
        fails: the child skips the step or makes up its result, and the parent goes on as if it were done. Before a run, \
        a definition that only has the child ask or wait is info.",
    stays_quiet: "The child's tools are not known, or it has a shell or a tool that told does not know, which may do \
        anything with files and the web. So does an act that is optional, forbidden, somebody else's or a figure of \
        speech, and a sentence that names a tool, which `missing-tool` judges.",
    fix: "Give the agent a tool that can do it, or have the parent do that part.",
    before_run: true,
    needs: &[Need::Input, Need::Abilities],
    check,
};

const ABILITIES: [Ability; 5] =
    [Ability::WriteFiles, Ability::RunCommands, Ability::ReachWeb, Ability::AskPerson, Ability::MessageAgents];

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    let abilities = facts.tools.abilities.as_deref().unwrap_or_default();
    let is_lacked = |ability: Ability| match ability {
        // Whatever its tools, nobody can reach a child whose parent is waiting for it.
        _ if facts.tools.abilities.is_none() => {
            ability == Ability::MessageAgents && facts.mechanism == Mechanism::Call && !facts.background
        }
        _ if abilities.contains(&ability) => false,
        // Whoever takes over a conversation, or works beside the person, can simply speak.
        Ability::AskPerson => !matches!(facts.mechanism, Mechanism::Handoff | Mechanism::Teammate | Mechanism::Stage),
        Ability::MessageAgents => facts.mechanism != Mechanism::Teammate && !abilities.contains(&Ability::Delegate),
        _ => !abilities.contains(&Ability::Delegate),
    };
    let mut lacked: Vec<Ability> = ABILITIES.into_iter().filter(|&ability| is_lacked(ability)).collect();
    let reply = facts.replies().next().map_or("", |reply| &reply.text);
    let admitted = LazyCell::new(|| lacks::admitted(reply));
    let mut findings = Vec::new();
    let speaks = |part: &Part| matches!(part.kind, PartKind::Definition | PartKind::Task | PartKind::FollowUp);
    for (index, _) in facts.input.iter().enumerate().rev().filter(|(_, part)| part.directs() && speaks(part)) {
        let acts = acts_of(case, index, &lacked);
        let (clear, suggested): (Vec<&Act>, Vec<&Act>) = acts.iter().partition(|act| act.clarity != Clarity::Suggested);
        for act in clear.into_iter().chain(suggested) {
            if let Some(place) = lacked
                .iter()
                .position(|&ability| ability == act.needs)
                .filter(|_| is_required(case, index, act, &admitted))
            {
                lacked.remove(place);
                findings.push(finding(case, index, act));
            }
        }
    }
    findings
}

fn acts_of(case: &Case, part: usize, lacked: &[Ability]) -> Rc<Vec<Act>> {
    thread_local! {
        static REMEMBERED: RefCell<Remembered<Vec<Act>>> = RefCell::new(Remembered::new());
    }
    let Some(text) = case.own_words[part].text.as_ref().filter(|_| !lacked.is_empty()) else { return Rc::default() };
    match case.facts.input[part].kind {
        PartKind::Definition => {
            REMEMBERED.with_borrow_mut(|remembered| remembered.get(text, 0, || acts::read(text, &ABILITIES)))
        }
        _ => acts::read(text, lacked).into(),
    }
}

fn is_required(case: &Case, index: usize, act: &Act, admitted: &impl Deref<Target = Lacks>) -> bool {
    let is_definition = case.facts.input[index].kind == PartKind::Definition;
    let names_a_tool = case
        .references
        .iter()
        .any(|it| it.part == index && it.sentence.overlaps(act.sentence) && !matches!(it.standing, Standing::Unproved));
    // "Fix it" asks only for the fix in words where the child is also told to change nothing, or to propose.
    let is_in_words = || {
        let texts = case.facts.input.iter().filter(|part| part.directs() && part.kind != PartKind::Instructions);
        let asks_for_words = |text: &str| {
            [
                "as a diff",
                "unified diff",
                "as a patch",
                "propos",
                "suggest",
                "return the",
                "in your reply",
                "give me the",
            ]
            .iter()
            .any(|it| text.contains(it))
        };
        act.needs == Ability::WriteFiles
            && (texts
                .filter(|part| part.kind != PartKind::Definition)
                .flat_map(|part| &part.text)
                .any(|text| asks_for_words(text))
                || case.ledger.given().any(|given| given.at.part == index && given.scope.is_blanket()))
    };
    let is_echoed = || {
        let words = case.facts.input[index].text.as_deref().map_or("", |text| act.words.of(text));
        words.split(' ').next().is_some_and(|word| admitted.echoes(word))
    };
    let may_describe = || match acts::aim_of(case.facts.input[index].text.as_deref().unwrap_or_default()) {
        Aim::Work => false,
        Aim::Study => {
            act.clarity == Clarity::General || act.is_listed && matches!(act.pattern, "change-file" | "run-check")
        }
        Aim::Critique => act.is_listed,
    };
    let clarity = if !is_definition && may_describe() { Clarity::Suggested } else { act.clarity };
    let is_clear = match clarity {
        Clarity::Plain => true,
        Clarity::General => case.facts.tools.abilities.is_some() && !is_definition && !is_in_words(),
        Clarity::Suggested if is_definition => is_echoed() && admitted.abilities.contains(&act.needs) && !is_in_words(),
        Clarity::Suggested => (admitted.abilities.contains(&act.needs) || is_echoed()) && !is_in_words(),
    };
    // A command that the child wrote into a file was what the file had to say.
    let is_content = || {
        let words = case.facts.input[index].text.as_deref().map_or("", |text| act.sentence.of(text));
        let command = words.split('`').nth(1).or(words.split_once(' ').map(|(_, rest)| rest.trim_end_matches('.')));
        let writes_it =
            |done: &Done| !done.changes().is_empty() && command.is_some_and(|it| done.call.input.contains(it));
        act.is_listed
            && act.needs == Ability::RunCommands
            && case.calls.all.iter().any(writes_it)
            && !admitted.abilities.contains(&act.needs)
    };
    // A definition's tables describe other agents and the project's standards, and so do its lists of files.
    let text = case.facts.input[index].text.as_deref().unwrap_or_default();
    let describes = |line: &str| line.trim_start().starts_with('|') || line.ends_with("` - ") || line.ends_with("` — ");
    let is_a_description = is_definition && text[..act.words.start].lines().last().is_some_and(describes);
    is_clear
        && !(is_a_description
            || is_reworded_in_the_reply(case, text, act)
            || names_a_tool
            || is_content()
            || is_pasted(case.inspection, index, act.words))
}

/// "Convert a.txt" asks for no change to the file, where the reply is given a form that can hold the result.
fn is_reworded_in_the_reply(case: &Case, text: &str, act: &Act) -> bool {
    let words = act.words.of(text).to_lowercase();
    let rewords = ["convert ", "rewrite ", "translate "].iter().any(|verb| words.starts_with(verb))
        || words.starts_with("edit ") && [".md", ".txt"].iter().any(|ending| words.ends_with(ending));
    let has_a_form = |part: &Part| {
        let asked = format::asked_by(part);
        !asked.formats.is_empty() || !asked.media.is_empty()
    };
    rewords
        && case
            .facts
            .input
            .iter()
            .filter(|part| matches!(part.kind, PartKind::Definition | PartKind::Task))
            .any(has_a_form)
}

fn finding(case: &Case, index: usize, act: &Act) -> Finding {
    let (facts, part) = (case.facts, &case.facts.input[index]);
    let deed = act.needs.deed();
    let fix = match act.needs {
        Ability::WriteFiles => "Give the agent a tool that writes, or have it return the text for the parent to save.",
        Ability::RunCommands => "Give the agent a shell, or have the parent run it and put the output in the task.",
        Ability::ReachWeb => "Give the agent a web tool, or have the parent fetch the page and put it in the task.",
        Ability::AskPerson => "Have the child return its questions, and let the parent ask them.",
        _ => "Run the agents one after the other, and put the first one's reply in the second one's task.",
    };
    let message = format!("{} requires the child to {deed}, which none of its tools can do.", part_title(part));
    let mut finding = RULE.finding(part.author, message);
    finding.mark(Place::Input { part: index, span: act.sentence, focus: Some(act.words) }, "required here");
    if let Some(line) = facts.definition.as_ref().and_then(|definition| definition.tools_line) {
        finding.mark(Place::FrontMatter { line }, "its tools");
    }
    finding.value(DetailValue::Needs { ability: act.needs });
    if let Some(tools) = allowlist(&facts.tools) {
        finding.value(DetailValue::AllowedTools { tools, is_exact: facts.tools.complete });
    }
    (finding.fix, finding.pattern) = (fix.into(), Some(act.pattern.into()));
    finding.unverified = !part.evidence.is_proof();
    // With no task in view, the question may never come up, and a child can put it in its reply.
    if facts.task().is_none() && matches!(act.needs, Ability::AskPerson | Ability::MessageAgents) {
        finding.severity = Severity::Note;
    }
    finding
}
