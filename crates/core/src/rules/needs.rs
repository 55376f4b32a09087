//! The evidence that a rule needs, so that "no findings" can say which rules could not run.

use super::Case;
use crate::tools::Standing;
use crate::{Author, Delivery, Evidence, Mechanism, PartKind, RuleName, Status, Unchecked};

#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The text of all that the person and the orchestrator told the child.
    Input,
    /// The definition's file as of the run.
    Definition,
    /// Proof, either way, for each tool that the input directs the child to.
    ToolList,
    /// A limit to what its tools could do.
    Abilities,
    ChildLog,
    /// What each of the child's calls did.
    Effects,
    ParentLog,
    /// The text of a finished child's reply.
    Reply,
    /// What the parent got of that reply.
    Delivery,
    /// The model that ran, where one was asked for.
    Model,
}

impl Need {
    /// Why it is not met, as a sentence.
    pub(super) fn unmet(self, case: &Case) -> Option<String> {
        let facts = case.facts;
        let reason = match self {
            Self::Input => {
                let mut written = facts.input.iter().filter(|part| part.author != Author::Harness);
                let unknown = written.find(|part| part.text.is_none() && part.kind != PartKind::History)?;
                return Some(format!("The text of {} is not known.", unknown.kind.name()));
            }
            Self::Definition if facts.definition.as_ref().is_some_and(|it| it.evidence > Evidence::Git) => {
                "The definition's file is not known as it was at the time of the run."
            }
            Self::ToolList if case.references.iter().any(|it| matches!(it.standing, Standing::Unproved)) => {
                "The logs do not say which tools the child had."
            }
            Self::Abilities if facts.tools.abilities.is_none() => "The logs do not say which tools the child had.",
            Self::ChildLog if facts.child_log.is_none() => "The child's own log was not found.",
            Self::Effects if !case.calls.has_effects() => "What the child's calls did was not kept.",
            Self::ParentLog if case.inspection.boundary.is_none() => "The parent's log was not found.",
            // Nothing is meant to return from a handoff.
            Self::Reply | Self::Delivery if facts.mechanism == Mechanism::Handoff => return None,
            Self::Reply => match facts.status {
                Status::Finished if facts.report.is_some() => return None,
                Status::Finished => "The logs do not hold the child's reply.",
                Status::Running => "The child has not finished.",
                Status::Interrupted => "The child was stopped before it finished.",
                Status::Refused | Status::Unknown => "The logs do not say whether the child finished.",
            },
            Self::Delivery if facts.replies().any(|reply| reply.delivery == Delivery::Unknown) => {
                "The logs do not say what the parent got of the reply."
            }
            Self::Model if facts.model.ran.is_none() => {
                facts.model.asked_by_call.as_ref().or(facts.model.asked_by_definition.as_ref())?;
                "The logs do not say which model ran."
            }
            _ => return None,
        };
        Some(reason.into())
    }
}

/// Files the rule under its reason, which several rules may share.
pub(super) fn record(unchecked: &mut Vec<Unchecked>, rule: RuleName, reason: String) {
    match unchecked.iter_mut().find(|known| known.reason == reason) {
        Some(known) => known.rules.push(rule),
        None => unchecked.push(Unchecked { rules: vec![rule], reason }),
    }
}
