//! Joins a new reading of a delegation with what the library has, so that nothing known is lost.
//!
//! The parent's log, the child's log and the files are cut, deleted and edited independently. So each side is taken
//! whole from one account: from the new one if it knows at least as much in every respect, and else from the stored one.
//! The model says which side each field belongs to, so a new field needs no code here.

mod opening;

use told_core::text::distinct;
use told_core::{Delegation, Delivery, Evidence, PartKind, Reply, RunInfo, Side, Sided, Status, Step, Text, Timestamp};

pub struct Merged {
    pub facts: Delegation,
    /// Whether its window, with the rest of the parent's side, is the new reading's.
    pub has_fresh_window: bool,
}

pub fn delegation(stored: &Delegation, fresh: &Delegation) -> Merged {
    let has_fresh_window = covers(parent_extent(fresh), parent_extent(stored));
    let has_fresh_child = is_child_fresh(stored, fresh, has_fresh_window);
    let pick = |is_fresh| if is_fresh { fresh } else { stored };
    let (mut facts, other) = (pick(has_fresh_child).clone(), pick(!has_fresh_child));
    facts.agent_id = facts.agent_id.or(other.agent_id.clone());
    facts.take_side(Side::Parent, pick(has_fresh_window));
    facts.take_side(Side::Files, pick(are_files_fresh(stored, fresh)));
    keep_disk_evidence(&mut facts, stored);

    // A few facts of the child's side can come from the parent's log or the files, so the other account may have them.
    opening::take_better_parts(&mut facts, stored, fresh, has_fresh_child);
    take_ending(&mut facts, other);
    // What followed the spawn is at the other end of the parent's log than its window, and is cut by itself.
    take_deliveries(&mut facts, stored, fresh);
    facts.parent_errors.clone_from(&pick(fresh.parent_errors.len() >= stored.parent_errors.len()).parent_errors);
    let has_more_tools = (other.tools.complete, other.tools.names.len()) > (false, facts.tools.names.len());
    if !facts.tools.complete && has_more_tools && facts.tools.names.iter().all(|name| other.tools.names.contains(name))
    {
        facts.tools.take_side(Side::Child, &other.tools);
    }
    if facts.parts(PartKind::Instructions).any(|(_, part)| !part.late && part.text.is_some()) {
        facts.unsent_instructions = pick(has_fresh_child).unsent_instructions.clone().and(facts.unsent_instructions);
    }
    Merged { facts, has_fresh_window }
}

/// The account that saw the run start names it.
pub fn run_info(stored: RunInfo, fresh: RunInfo) -> RunInfo {
    let ended_at = stored.ended_at.max(fresh.ended_at);
    let lost_start = stored.started_at.is_some_and(|start| fresh.started_at.is_none_or(|fresh| fresh > start));
    let (best, other) = if lost_start || fresh.title.is_empty() { (stored, fresh) } else { (fresh, stored) };
    RunInfo {
        project: best.project.or(other.project),
        local_project: best.local_project.or(other.local_project),
        ended_at,
        ..best
    }
}

/// An extent measures a side by counts that only grow as a log does, and that any release of a reader agrees on.
fn covers<const N: usize>(extent: [usize; N], other: [usize; N]) -> bool {
    extent.iter().zip(other).all(|(&count, other)| count >= other)
}

fn parent_extent(facts: &Delegation) -> [usize; 7] {
    [
        facts.window.is_some().into(),
        facts.window_turns().count(),
        facts.description.is_some().into(),
        facts.asked.is_some().into(),
        facts.person_said.len(),
        facts.refusal.is_some().into(),
        // A parent's log may show its tools only after the spawn.
        if facts.tools.parent_complete { usize::MAX } else { facts.tools.parent.len() },
    ]
}

fn child_extent(facts: &Delegation) -> [usize; 5] {
    [
        facts.requests().count(),
        facts.calls().count(),
        facts.calls().filter(|(_, call)| call.result.is_some()).count(),
        facts.parts(PartKind::FollowUp).count(),
        distinct(words_of(facts)).len(),
    ]
}

/// All the child's prose, since what first counts as a reply may later count as a step.
fn words_of(facts: &Delegation) -> impl Iterator<Item = &Text> {
    let said = facts.steps.iter().filter_map(|step| if let Step::Said { text } = step { Some(text) } else { None });
    said.chain(facts.replies().map(|reply| &reply.text)).filter(|text| !text.is_empty())
}

fn is_child_fresh(stored: &Delegation, fresh: &Delegation, has_fresh_window: bool) -> bool {
    if stored.child_log.is_some() != fresh.child_log.is_some() {
        return fresh.child_log.is_some();
    }
    let (was, is) = (child_extent(stored), child_extent(fresh));
    // A log that lost one end may have grown as long again, so it must also span the same time.
    let (old_times, new_times) = (times_of_steps(stored), times_of_steps(fresh));
    let has_start = old_times.clone().min().is_none_or(|first| new_times.clone().min() <= Some(first));
    // With nothing new in the child's log, the better account is the one that was read beside more of the parent's.
    let is_read_as_well =
        has_fresh_window && (!has_ended(stored) || has_ended(fresh) && fresh.ended_at >= stored.ended_at);
    covers(is, was) && has_start && new_times.max() >= old_times.max() && (is != was || is_read_as_well)
}

fn times_of_steps(facts: &Delegation) -> impl Iterator<Item = Timestamp> + Clone {
    facts.steps.iter().filter_map(|step| match step {
        Step::Request(request) => request.at,
        Step::Call(call) => call.at,
        _ => None,
    })
}

fn are_files_fresh(stored: &Delegation, fresh: &Delegation) -> bool {
    let file =
        |facts: &Delegation| facts.definition.as_ref().filter(|file| file.path.is_some()).map(|file| file.evidence);
    let extent = |facts: &Delegation| {
        let tool_limit = facts.tools.at_most.as_ref().map(|_| facts.tools.at_most_evidence);
        [
            strength(file(facts).unwrap_or_default()),
            facts.definition.as_ref().is_some_and(|definition| definition.description.is_some()).into(),
            if facts.tools.complete { usize::MAX } else { strength(tool_limit.unwrap_or_default()) },
            facts.unsent_instructions.is_some().into(),
        ]
    };
    let (was, is) = (extent(stored), extent(fresh));
    is[0] > was[0] || covers(is, was) && file(stored).is_some() == file(fresh).is_some()
}

/// The first index keeps a snapshot, which says no more than the unchanged file did. So it rewrites no delegation.
fn keep_disk_evidence(facts: &mut Delegation, stored: &Delegation) {
    if stored.definition.as_ref().is_some_and(|file| file.evidence == Evidence::Disk) {
        let (file, tools) = (facts.definition.iter_mut().map(|file| &mut file.evidence), &mut facts.tools);
        let all =
            file.chain([&mut tools.at_most_evidence]).chain(tools.barred.iter_mut().map(|tool| &mut tool.evidence));
        all.filter(|evidence| **evidence == Evidence::Snapshot).for_each(|evidence| *evidence = Evidence::Disk);
    }
}

/// How well a text is known. A file's later version tells nothing of the run.
fn strength(evidence: Evidence) -> usize {
    match evidence {
        Evidence::Recorded => 3,
        Evidence::Snapshot | Evidence::Disk => 2,
        Evidence::Git => 1,
        Evidence::DiskChanged | Evidence::Unknown => 0,
    }
}

fn has_ended(facts: &Delegation) -> bool {
    !matches!(facts.status, Status::Running | Status::Unknown)
}

pub fn last_activity(facts: &Delegation) -> Option<Timestamp> {
    times_of_steps(facts).chain(facts.replies().filter_map(|reply| reply.at)).max()
}

/// Where the child's log stops short, the parent's may have told how the child ended.
fn take_ending(facts: &mut Delegation, other: &Delegation) {
    if !has_ended(other) || other.ended_at < last_activity(facts) {
        return;
    }
    let is_unknown = |reply: &&Reply| !reply.text.is_empty() && !words_of(facts).any(|text| *text == reply.text);
    let later = other.replies().skip(facts.replies().count()).filter(is_unknown);
    let later: Vec<Reply> = later.map(|reply| Reply { answers: None, ..reply.clone() }).collect();
    if !has_ended(facts) || !later.is_empty() {
        facts.set_replies(facts.replies().cloned().chain(later).collect());
        (facts.status, facts.ended_at) = (other.status, facts.ended_at.max(other.ended_at));
    }
}

/// Gives each reply the parent's side of whichever account followed it further.
fn take_deliveries(facts: &mut Delegation, stored: &Delegation, fresh: &Delegation) {
    let extent = |reply: &&Reply| {
        let has_arrived = matches!(reply.delivery, Delivery::Whole | Delivery::Cut);
        (has_arrived, reply.retold.is_some(), reply.delivery != Delivery::Unknown)
    };
    for (number, reply) in facts.earlier_replies.iter_mut().chain(&mut facts.report).enumerate() {
        let accounts = [stored, fresh].into_iter().filter_map(|account| {
            // The parent's log alone has only the text that arrived, which may not be all of the reply.
            account.replies().nth(number).filter(|same| same.text == reply.text || account.child_log.is_none())
        });
        if let Some(best) = accounts.max_by_key(extent) {
            reply.take_side(Side::Parent, best);
        }
    }
}
