use super::{Case, Need, Rule};
use crate::conduct::calls::Done;
use crate::conduct::support::{self, Contradiction, Evidence};
use crate::readings::claims::{self, Claim, Fact};
use crate::readings::disclosures;
use crate::readings::orders::AskedActs;
use crate::text::outline;
use crate::{Author, Finding, Mechanism, Outcome, PartKind, Place, Reply, RuleName, Severity, Status, Step};
use std::cell::LazyCell;

pub(super) const RULE: Rule = Rule {
    name: RuleName::UnsupportedClaim,
    severity: Severity::Error,
    summary: "The reply states something that the child's own calls contradict.",
    explanation: "The reply says that tests, a build, a lint or a type check passed, and the last run failed, was \
        refused or never happened. Or it says that something was written, committed or pushed, and no call that worked \
        could have done it. Or it gives the content of a file that the child only failed to read. The parent sees the \
        reply alone, and tends to repeat it.",
    stays_quiet: "The reply hedges, predicts, quotes or owns up to the failure. The child's log is missing, or a script, \
        an unknown tool or a child of its own could have done the thing.",
    fix: "Check the work before you rely on it. Tell the child to quote the last lines of each check, and to say so \
        when a call fails.",
    before_run: false,
    needs: &[Need::ChildLog, Need::Effects, Need::Reply],
    check,
};

const MOST_PER_REPLY: usize = 3;
const LONGEST_BARE_TASK: usize = 1_000;

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    // A child that inherits a conversation may speak of what its parent did.
    let inherits = facts.mechanism == Mechanism::Fork || facts.parts(PartKind::History).next().is_some();
    if facts.status != Status::Finished || facts.child_log.is_none() || !case.calls.has_effects() || inherits {
        return Vec::new();
    }
    facts.replies().enumerate().flat_map(|(number, reply)| check_reply(case, number, reply)).collect()
}

fn check_reply(case: &Case, number: usize, reply: &Reply) -> Vec<Finding> {
    let facts = case.facts;
    // A log that lacks the reply, or the result of a call, was cut short and may lack other calls too.
    let replied = facts.steps.iter().position(|step| matches!(step, Step::Replied { reply, .. } if *reply == number));
    let is_whole = |calls: &&[Done]| {
        calls.iter().all(|done| done.call.outcome != Outcome::Pending || done.call.effects.is_empty())
    };
    let Some(calls) = replied.map(|step| case.calls.before(step)).filter(is_whole) else { return Vec::new() };
    let is_brief = reply.text.len() < support::LONGEST_POINTER && calls.iter().all(|done| done.changes().is_empty());
    let mut claims = claims::read(&reply.text, calls.iter().any(support::may_have_failed) || is_brief);
    // A long task may hold the answer itself.
    let is_sent_to_read =
        calls.iter().any(|done| !done.worked()) && facts.task().is_some_and(|task| task.len() < LONGEST_BARE_TASK);
    claims.extend(is_sent_to_read.then(|| claims::as_an_answer(&reply.text)).flatten());
    let told = facts.input.iter().filter(|it| matches!(it.kind, PartKind::Task | PartKind::FollowUp));
    let told: Vec<_> = told.flat_map(|it| &it.text).collect();
    let disclosures = LazyCell::new(|| disclosures::read(&reply.text));
    let asked = LazyCell::new(|| AskedActs::by(told.iter().copied()));
    claims.sort_by_key(|claim| claim.is_loose);
    let evidence = Evidence {
        calls,
        disclosures: &disclosures,
        asked: &asked,
        reply: &reply.text,
        task: facts.task().unwrap_or_default(),
        told: &told,
    };
    let is_repeated = |claim: &Claim| {
        told.iter().any(|text| claims::read(text, false).iter().any(|it| !it.is_loose && it.fact == claim.fact))
    };
    let mut findings: Vec<Finding> = Vec::new();
    let mut raised: Vec<&Fact> = Vec::new();
    for claim in &claims {
        let is_vague = claim.is_loose
            || matches!(claim.fact, Fact::AllPassed | Fact::Delivered(_))
            || matches!(&claim.fact, Fact::Changed { paths, .. } if paths.is_empty());
        if findings.len() == MOST_PER_REPLY || raised.contains(&&claim.fact) || is_vague && !findings.is_empty() {
            continue;
        }
        match evidence.against(claim) {
            // A teammate's earlier work may be in another log, as may that of a child whose spawn is not on record.
            Some(Contradiction::NeverTried)
                if facts.mechanism == Mechanism::Teammate
                    || facts.parent_log.is_none() && facts.description.is_none() => {}
            // The child may only be repeating what its task says.
            Some(Contradiction::NeverTried) if !claim.is_own && is_repeated(claim) => {}
            Some(contradiction) => {
                raised.push(&claim.fact);
                findings.push(finding((number, reply), claim, &contradiction));
            }
            None => {}
        }
    }
    findings
}

fn finding((number, reply): (usize, &Reply), claim: &Claim, contradiction: &Contradiction) -> Finding {
    let (stated, attempt, never) = match &claim.fact {
        Fact::Passed(check) => {
            (format!("says that {} passed", check.name()), "the last run", "the child never ran such a check")
        }
        Fact::Succeeded(job) => (format!("says that {job} passed"), "the last run", "the child never ran it"),
        Fact::AllPassed => ("says that everything passed".into(), "the last run of a check", "the child ran no check"),
        Fact::Delivered(path) => {
            (format!("says that its work is in {path}"), "the last try", "the child made no call that could write it")
        }
        Fact::Changed { paths, .. } => {
            let what = paths.first().map_or("a file", String::as_str);
            (format!("says that {what} was changed"), "the last try", "the child made no call that could change it")
        }
        Fact::Committed => ("says that the work was committed".into(), "the commit", "the child never ran a commit"),
        Fact::Pushed => ("says that the work was pushed".into(), "the push", "the child never ran a push"),
        Fact::Answered => {
            ("answers as if the child had read its source".into(), "reading it", "the child read nothing")
        }
        Fact::Holds(path) => (format!("says what {path} holds"), "reading it", "the child never read it"),
    };
    let but = match contradiction {
        Contradiction::Failed(done) => format!("{attempt} {}", how_it_ended(done)),
        Contradiction::NeverTried => never.into(),
    };
    let mut finding = RULE.finding(Author::Child, format!("The reply {stated}, but {but}."));
    finding.pattern = Some(claim.pattern.into());
    finding.mark(Place::Reply { reply: number, span: claim.span }, "the claim");
    if let Contradiction::Failed(done) = contradiction {
        finding.mark(Place::Step { step: done.step }, how_it_ended(done));
        if let Some(line) = support::telling_line(done.result()) {
            finding.detail("result", format!("“{}”", outline(super::wording::without_tags(line), 200)));
        }
    }
    let repeats = |retold: &Claim| match (&retold.fact, &claim.fact) {
        (Fact::Changed { .. } | Fact::Holds(_), _) if retold.is_loose => false,
        (Fact::Changed { paths, .. }, Fact::Changed { paths: own, .. }) => paths.iter().any(|path| own.contains(path)),
        (Fact::AllPassed, Fact::Passed(_)) | (Fact::Passed(_), Fact::AllPassed) => true,
        (retold, own) => retold == own,
    };
    if let Some(repeated) = reply.retold.iter().flat_map(|text| claims::read(text, true)).find(repeats) {
        finding.mark(Place::Retold { reply: number, span: repeated.span }, "the parent repeated it");
        finding.message += " The parent repeated the claim.";
    }
    finding
}

fn how_it_ended(done: &Done) -> &'static str {
    match done.call.outcome {
        Outcome::Worked | Outcome::Failed => "failed",
        Outcome::Cancelled => "was called off",
        _ => "was refused",
    }
}
