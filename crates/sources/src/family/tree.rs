//! Joins a session's delegations into a run: who spawned whom, how deep each is, and what the person had said.

use rustc_hash::FxHashMap;
use told_core::text::outline;
use told_core::{Delegation, Run, RunInfo, Step, Turn};

const TITLE_CHARS: usize = 120;

/// A delegation with both of its sides filled in. Agents are named by any numbers that tell them apart.
pub struct Member {
    pub parent: Option<usize>,
    pub child: Option<usize>,
    /// The id of the call that spawned it.
    pub call: Option<String>,
    /// Its depth is what the log says, or 0. That counts only where the delegation above it is not known.
    pub delegation: Delegation,
}

/// `members` are in the order of spawning, and `opening` is the first thing that the person typed.
pub fn join(mut info: RunInfo, opening: Option<&str>, turns: Vec<Turn>, mut members: Vec<Member>) -> Run {
    let mut origins = FxHashMap::default();
    for (number, member) in members.iter().enumerate() {
        if let Some(child) = member.child {
            origins.entry(child).or_insert(number);
        }
    }
    let above: Vec<Option<usize>> = members.iter().map(|member| origins.get(&member.parent?).copied()).collect();
    let (mut is_reached, mut is_done) = (vec![false; members.len()], vec![false; members.len()]);
    for number in 0..members.len() {
        // Ancestors first. A link that closes a cycle leads to a member that is not done, and is dropped.
        let line = std::iter::successors(Some(number), |&number| above[number]);
        let line: Vec<usize> = line.take_while(|&number| !std::mem::replace(&mut is_reached[number], true)).collect();
        for &number in line.iter().rev() {
            let parent = above[number].filter(|&parent| is_done[parent]);
            if let Some(Ok([parent, member])) = parent.map(|parent| members.get_disjoint_mut([parent, number])) {
                nest(member, &mut parent.delegation);
            }
            is_done[number] = true;
        }
    }

    let mut delegations: Vec<Delegation> = members.into_iter().map(|member| member.delegation).collect();
    for delegation in &mut delegations {
        delegation.depth = delegation.depth.max(1);
        delegation.run.clone_from(&info.id);
        delegation.harness.clone_from(&info.harness);
        delegation.asked = delegation.person_said.last().map(|said| said.text.clone()).or(delegation.asked.take());
    }
    let first = delegations.first();
    info.title = outline(opening.or(first.and_then(Delegation::task)).unwrap_or(&info.title), TITLE_CHARS);
    info.started_at = info.started_at.or(first.and_then(|first| first.spawned_at));
    Run { info, turns, delegations }
}

/// Puts a member under the delegation whose child spawned it.
fn nest(Member { call, delegation, .. }: &mut Member, above: &mut Delegation) {
    delegation.parent = Some(above.id.clone());
    delegation.depth = above.depth.max(1).saturating_add(1);
    delegation.person_said.clone_from(&above.person_said);
    delegation.asked = above.asked.clone().or(delegation.asked.take());
    let spawning = above.steps.iter_mut().find_map(|step| match step {
        Step::Call(made) if call.is_some() && made.id == *call && made.spawned.is_none() => Some(made),
        _ => None,
    });
    if let Some(made) = spawning {
        made.spawned = Some(delegation.id.clone());
    }
}
