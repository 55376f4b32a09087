//! Joins a new reading of a delegation with what the library has, keeping the better evidence of each.
//!
//! A log can be deleted or cut and a definition edited, each by itself. So the child's side, the parent's side and
//! each file are decided apart, and the new reading wins wherever it knows as much.

mod files;

use files::replace_parts;
use told_core::{Delegation, Delivery, Evidence, PartKind, Reply, RunInfo, Status, Step, Timestamp, Tools};

/// Both number their turns alike. Another release of the reader may count differently, so `same_reader` says whether
/// fewer steps or turns mean a loss.
pub fn delegation(stored: &Delegation, fresh: &Delegation, same_reader: bool) -> Delegation {
    let lost_parent = match (&stored.window, &fresh.window) {
        (Some(_), None) => true,
        (None, Some(_)) => false,
        _ => {
            same_reader && (fresh.window_turns().count() < stored.window_turns().count() || lost_ending(stored, fresh))
        }
    };
    let lost_child = match (&stored.child_log, &fresh.child_log) {
        (Some(_), None) => true,
        (None, Some(_)) => false,
        // A child is read better beside its parent, so with no more of it and less of the parent, nothing is new.
        _ if lost_parent && last_activity(fresh) <= last_activity(stored) && amount(fresh) <= amount(stored) => true,
        // The parent's copy of the report can stand in for the end of a child's log that was cut.
        (Some(_), Some(_)) if fresh.ended_at.is_some() && fresh.ended_at < stored.ended_at => {
            amount(fresh) <= amount(stored)
        }
        _ => last_activity(fresh) < last_activity(stored) || same_reader && amount(fresh) < amount(stored),
    };
    let (child_side, other) = if lost_child { (stored, fresh) } else { (fresh, stored) };
    let mut merged = Delegation { id: fresh.id.clone(), run: fresh.run.clone(), ..child_side.clone() };
    merged.agent_id = merged.agent_id.or(other.agent_id.clone());
    if lost_child != lost_parent && (lost_parent || fresh.window.is_some()) {
        take_parent_side(&mut merged, other, child_side.window.is_none());
    }
    // A parent's log may show its tools only after the spawn, so a cut can lose them and leave the window whole.
    let known = |tools: &Tools| (tools.parent_complete, tools.parent.len());
    if same_reader && known(&stored.tools) > known(&merged.tools) {
        (merged.tools.parent, merged.tools.parent_complete) =
            (stored.tools.parent.clone(), stored.tools.parent_complete);
    }
    files::take_better(&mut merged, stored, fresh);
    merged
}

pub fn run_info(stored: RunInfo, fresh: RunInfo, has_main_log: bool) -> RunInfo {
    let ended_at = stored.ended_at.max(fresh.ended_at);
    let lost_start = stored.started_at.is_some_and(|start| fresh.started_at.is_none_or(|fresh| fresh > start));
    let (best, other) = if lost_start || !has_main_log { (stored, fresh) } else { (fresh, stored) };
    RunInfo {
        project: best.project.or(other.project),
        local_project: best.local_project.or(other.local_project),
        ended_at,
        ..best
    }
}

/// Without the figures that an inspection adds, to compare it with a reading.
pub fn uncounted(mut facts: Delegation) -> Delegation {
    facts.input.iter_mut().for_each(|part| part.tokens = 0);
    facts.definition.iter_mut().for_each(|definition| definition.description_tokens = 0);
    for reply in facts.earlier_replies.iter_mut().chain(&mut facts.report) {
        (reply.tokens, reply.received_tokens) = (0, 0);
    }
    facts
}

fn last_activity(facts: &Delegation) -> Option<Timestamp> {
    facts.calls().filter_map(|(_, call)| call.at).max()
}

/// Grows as a child's log does. Prose that first counts as a reply may later count as a step.
fn amount(facts: &Delegation) -> usize {
    let results = facts.steps.iter().filter(|step| matches!(step, Step::Call(call) if call.result.is_some()));
    let recorded = facts.input.iter().filter(|part| part.evidence == Evidence::Recorded);
    let replies = facts.replies().filter(|reply| !reply.text.is_empty());
    facts.steps.len() + results.count() + recorded.count() + replies.count()
}

/// Whether the parent's log no longer shows what came after the spawn.
fn lost_ending(stored: &Delegation, fresh: &Delegation) -> bool {
    let arrived = |delivery| matches!(delivery, Delivery::Whole | Delivery::Cut);
    fresh.parent_errors.len() < stored.parent_errors.len()
        || stored.replies().zip(fresh.replies()).any(|(was, is)| arrived(was.delivery) && !arrived(is.delivery))
        || stored.status == Status::Refused && fresh.status != Status::Refused && fresh.child_log.is_none()
}

/// Takes what only a parent's log tells. `is_orphan` says that `merged` was read without one.
fn take_parent_side(merged: &mut Delegation, source: &Delegation, is_orphan: bool) {
    merged.window = source.window.clone();
    merged.parent_log = source.parent_log.clone();
    merged.asked = source.asked.clone();
    merged.parent_errors = source.parent_errors.clone();
    merged.usage.parent_window_tokens = source.usage.parent_window_tokens;
    merged.tools.parent = source.tools.parent.clone();
    merged.tools.parent_complete = source.tools.parent_complete;
    if is_orphan {
        merged.parent = source.parent.clone();
        merged.agent_type = source.agent_type.clone();
        merged.description = source.description.clone().or(merged.description.take());
        merged.model.asked_by_call = source.model.asked_by_call.clone();
        (merged.depth, merged.mechanism, merged.background) = (source.depth, source.mechanism, source.background);
        merged.spawned_at = source.spawned_at.or(merged.spawned_at);
        for kind in [PartKind::History, PartKind::Task] {
            if merged.parts(kind).all(|(_, part)| part.text.is_none()) {
                replace_parts(merged, source, |part| part.kind == kind);
            }
        }
    }
    for (reply, theirs) in merged.earlier_replies.iter_mut().chain(&mut merged.report).zip(source.replies()) {
        let has_arrived =
            reply.delivery == Delivery::Lost && theirs.delivery != Delivery::Lost && theirs.text == reply.text;
        if theirs.delivery != Delivery::Unknown && (is_orphan || reply.delivery == Delivery::Unknown || has_arrived) {
            (reply.delivery, reply.received) = (theirs.delivery, theirs.received.clone());
            (reply.cause, reply.remedy) = (theirs.cause.clone(), theirs.remedy.clone());
        }
    }
    // The child's log ended early, and the parent's says how the child did.
    let is_settled = |status| !matches!(status, Status::Running | Status::Unknown);
    let (ours, theirs) = (merged.replies().count(), source.replies().count());
    if !is_settled(merged.status)
        && is_settled(source.status)
        && source.ended_at >= last_activity(merged)
        && theirs >= ours
    {
        let later = source.replies().skip(ours).map(|reply| Reply { answers: None, ..reply.clone() });
        merged.set_replies(merged.replies().cloned().chain(later).collect());
        (merged.status, merged.started, merged.refusal) = (source.status, source.started, source.refusal.clone());
        merged.ended_at = merged.ended_at.max(source.ended_at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parents_tools_outlive_the_end_of_its_log() {
        let with = |parent: &[&str], parent_complete| {
            let parent = parent.iter().map(|&name| name.into()).collect();
            Delegation { tools: Tools { parent, parent_complete, ..Tools::default() }, ..Delegation::default() }
        };
        let (whole, cut) = (with(&["Agent", "Bash"], true), with(&["Agent"], false));
        assert_eq!([delegation(&whole, &cut, true), delegation(&cut, &whole, true)], [whole.clone(), whole]);
    }
}
