use super::{Case, Rule};
use crate::{Author, Finding, Place, Severity};

pub(super) const RULE: Rule = Rule {
    name: "model-mismatch",
    severity: Severity::Warning,
    summary: "The child ran on another model than the one asked for.",
    explanation: "The call or the definition named a model, and the replies came from another. Quality and cost are then \
        not what was chosen. It is a note when the orchestrator's call overrode the definition, which it is allowed to do.",
    stays_quiet: "The definition inherits its model, or the name is an alias of the model that ran.",
    fix: "Remove whatever overrides the choice, usually an environment variable or a setting. If the orchestrator chose, \
        say in the agent's description that its model is not to be overridden.",
    before_run: false,
    check,
};

/// Words in a model's name that do not say which model it is.
const QUALIFIERS: [&str; 6] = ["latest", "inherit", "default", "auto", "best", "model"];

fn check(case: &Case) -> Vec<Finding> {
    let model = &case.facts.model;
    let (by_call, by_definition) = (model.asked_by_call.as_deref(), model.asked_by_definition.as_deref());
    let Some((ran, asked)) = model.ran.as_deref().zip(by_call.or(by_definition)) else { return Vec::new() };
    let mut finding = if !is_same(asked, ran) {
        let asker = if by_call.is_some() { "the orchestrator" } else { "its definition" };
        let mut finding =
            RULE.finding(Author::Harness, format!("The child ran on `{ran}`, though {asker} asked for `{asked}`."));
        if let Some(cause) = &model.overridden_by {
            finding.detail("why", cause);
        }
        finding.fix = format!(
            "Remove the setting that overrides the model, and check that `{asked}` is available to this account."
        );
        finding
    } else if let Some(defined) = by_definition.filter(|defined| !is_same(defined, ran)) {
        let message = format!("The orchestrator ran the child on `{ran}`, though its definition asks for `{defined}`.");
        let fix =
            "Say in the agent's description, which the orchestrator reads, that its model is not to be overridden.";
        Finding { severity: Severity::Note, fix: fix.into(), ..RULE.finding(Author::Orchestrator, message) }
    } else {
        return Vec::new();
    };
    let front_matter = case.facts.definition.as_ref().and_then(|definition| definition.front_matter.as_deref());
    if let Some(index) = front_matter.and_then(|text| text.lines().position(|line| line.starts_with("model"))) {
        finding.mark(Place::FrontMatter { line: index + 1 }, "the definition's choice");
    }
    vec![finding]
}

/// An alias, a dated name and a provider's name for one model all hold its family and version.
fn is_same(asked: &str, ran: &str) -> bool {
    let words = |name: &str| -> Vec<String> {
        let bare = name.rsplit('/').next().unwrap_or(name).split(['[', '@', ':']).next().unwrap_or(name).to_lowercase();
        let words = bare.split(|character: char| !character.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty() && *word != "0" && !QUALIFIERS.contains(word)).map(String::from).collect()
    };
    let holds = |whole: &[String], part: &[String]| {
        let mut rest = whole.iter();
        // An alias may join a family to a mode, as "opusplan" does.
        part.iter().all(|word| {
            rest.any(|other| other == word || other.len() > 3 && word.starts_with(other.as_str()) && part.len() == 1)
        })
    };
    let (asked, ran) = (words(asked), words(ran));
    let is_dated = |extra: &[String]| {
        extra
            .iter()
            .all(|word| word.len() >= 8 || word.starts_with('v') || word.len() > 1 && !word.ends_with(char::is_numeric))
    };
    let extra: Vec<_> = asked.iter().filter(|word| !ran.contains(word)).cloned().collect();
    holds(&ran, &asked) || holds(&asked, &ran) && is_dated(&extra)
}
