use super::empty_replies::{Emptiness, emptiness};
use super::{Case, Need, Rule};
use crate::text::first_line;
use crate::{Author, Delivery, Finding, Mechanism, Place, Reply, RuleName, Severity, Status};

pub(super) const RULE: Rule = Rule {
    name: RuleName::ReportLost,
    severity: Severity::Error,
    summary: "The child's reply is empty or cut, or never reached the parent.",
    explanation: "The child ran out of turns or output tokens, ended without an answer or on a placeholder or a plan (\"Now let me \
        check…\"), wrote more than the harness \
        passes on, or answered in a way that is not delivered. The harness still says that it completed, so the parent \
        goes on with a fragment or with nothing.",
    stays_quiet: "The person stopped the child, it is still running, nothing was meant to return, or the logs do not say \
        what arrived.",
    fix: "Each finding gives the cause and its remedy. In general, tell the child to end with one complete, short message.",
    before_run: false,
    needs: &[Need::Reply, Need::Delivery],
    check,
};

fn check(case: &Case) -> Vec<Finding> {
    let facts = case.facts;
    if facts.status != Status::Finished || facts.mechanism == Mechanism::Handoff {
        return Vec::new();
    }
    facts.replies().enumerate().filter_map(|(number, reply)| finding(case, number, reply)).collect()
}

fn finding(case: &Case, number: usize, reply: &Reply) -> Option<Finding> {
    let is_empty = reply.text.trim().is_empty();
    let emptiness = emptiness(&reply.text);
    let (author, message) = match reply.delivery {
        _ if is_empty => (Author::Child, "The child ended without a reply."),
        Delivery::Lost => (Author::Harness, "The child's reply never reached the parent."),
        Delivery::Cut => (Author::Harness, "The parent did not get a whole reply."),
        Delivery::Whole | Delivery::Unknown => match emptiness?.0 {
            Emptiness::Placeholder => (Author::Child, "The child returned a placeholder, and no reply."),
            Emptiness::Announcement => (Author::Child, "The child ended by announcing its next step, with no reply."),
        },
    };
    let mut finding = RULE.finding(author, message);
    finding.pattern = emptiness.filter(|_| author == Author::Child).map(|(_, pattern)| pattern.into());
    if !is_empty {
        finding.mark(Place::Reply { reply: number, span: first_line(&reply.text) }, "what the child wrote");
    }
    if let Some(cause) = &reply.cause {
        finding.detail("why", cause);
    }
    if reply.received_tokens < reply.tokens {
        let (written, received) = (case.size(reply.tokens), case.size(reply.received_tokens));
        finding.detail("received", format!("The child wrote {written}, and the parent got {received}."));
    }
    finding.fix = reply
        .remedy
        .clone()
        .unwrap_or("Tell the child to end with one complete, short message, after its last call.".into());
    Some(finding)
}
