use super::wording::{error_line, explain_lack, near_miss, times};
use super::{Case, Rule};
use crate::tools::{Standing, standing};
use crate::{Author, Call, Delegation, Finding, Outcome, Place, Severity};

pub(super) const RULE: Rule = Rule {
    name: "unavailable-call",
    severity: Severity::Error,
    summary: "The child called a tool that it lacks, or a granted tool was refused.",
    explanation: "A call came back with \"no such tool\", or a permission rule or mode refused a tool that the child had \
        been granted. The two are reported apart, because their fixes differ. Either way the child carries on without \
        the result, and the parent is told that it completed.",
    stays_quiet: "The tool ran and failed, or the person declined the call.",
    fix: "For a tool that it lacks, grant it or say in the definition how to work without it. For a refused call, allow \
        it in the permission settings: a child often cannot ask.",
    before_run: false,
    check,
};

const MOST_MARKS: usize = 5;

fn check(case: &Case) -> Vec<Finding> {
    let mut groups: Vec<Vec<(usize, &Call)>> = Vec::new();
    for (step, call) in
        case.facts.calls().filter(|(_, call)| matches!(call.outcome, Outcome::Unavailable | Outcome::Denied))
    {
        match groups.iter_mut().find(|calls| calls[0].1.tool == call.tool && calls[0].1.outcome == call.outcome) {
            Some(calls) => calls.push((step, call)),
            None => groups.push(vec![(step, call)]),
        }
    }
    groups.iter().map(|calls| finding(case.facts, calls)).collect()
}

fn finding(facts: &Delegation, calls: &[(usize, &Call)]) -> Finding {
    let first = calls[0].1;
    let (tool, is_denied) = (&first.tool, first.outcome == Outcome::Denied);
    let mut finding = match is_denied {
        true => RULE.finding(Author::Harness, format!("The child has `{tool}`, but was refused permission to use it.")),
        false => RULE.finding(Author::Child, format!("The child called `{tool}`, which it does not have.")),
    };
    finding.tool = Some(tool.clone());
    for (step, _) in calls.iter().take(MOST_MARKS) {
        finding.mark(Place::Step { step: *step }, if is_denied { "refused" } else { "no such tool" });
    }
    let error = error_line(first).map_or(".".into(), |error| format!(": {error}"));
    finding.detail("refused", format!("It happened {}{error}", times(calls.len())));
    if is_denied {
        finding.fix = format!(
            "Listing a tool does not permit its calls. Allow this use of `{tool}` in the permission settings; if the refusal \
             is intended, tell the child so in its definition."
        );
        return finding;
    }
    let barred = if let Standing::Lacked { barred, .. } = standing(facts, tool) { barred } else { None };
    finding.fix = match (explain_lack(&mut finding, facts, tool, barred), near_miss(facts, tool)) {
        (_, Some(meant)) => format!("The child has `{meant}`. Give that exact name in its instructions."),
        (Some(remedy), None) if barred.is_some() => remedy,
        (Some(grant), None) => format!("{grant} Or tell the child how to work without `{tool}`."),
        (None, None) => format!("Give the child `{tool}`, or tell it how to work without it."),
    };
    finding
}
