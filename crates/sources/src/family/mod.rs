//! Builds a `Run` from a transcript for each agent and the links between them.
//!
//! A reader says what each agent's log holds and who spawned whom. Windows, depths and the like follow from that here.

mod child;
pub mod files;
mod life;
mod transcript;
mod windows;

pub use child::{deliver, from_parent_alone, is_recent, note_called_tools};
pub use transcript::{Event, ToolCall, Transcript};

use std::collections::BTreeMap;
use told_core::text::outline;
use told_core::{Delegation, RequestUsage, Run, RunInfo, Status, Text, TurnRole};
use windows::Windows;

pub const TITLE_CHARS: usize = 120;
/// Enough to show a pattern, however long the parent went on failing.
pub const MOST_PARENT_ERRORS: usize = 20;

/// A delegation whose child's side is filled in. Agents are named by their index among the run's transcripts.
pub struct Spawn {
    pub parent: Option<usize>,
    /// The index of the spawning call in the parent's transcript, if its window is known.
    pub entry: Option<usize>,
    pub child: Option<usize>,
    pub delegation: Delegation,
}

/// The run, unless nothing was delegated in it. A depth of 0 is worked out from the links.
pub fn assemble(mut info: RunInfo, agents: &[&Transcript], mut spawns: Vec<Spawn>) -> Option<Run> {
    spawns.sort_by_key(|spawn| (spawn.delegation.spawned_at, spawn.parent, spawn.entry));
    let mut origins: Vec<Option<usize>> = vec![None; agents.len()];
    let mut last_spawns = BTreeMap::new();
    for (number, spawn) in spawns.iter().enumerate() {
        if let Some(child) = spawn.child {
            origins[child].get_or_insert(number);
        }
        if let (Some(parent), Some(entry)) = (spawn.parent, spawn.entry) {
            last_spawns.entry(parent).and_modify(|last| *last = entry.max(*last)).or_insert(entry);
        }
    }
    let mut turns = Vec::new();
    let windows_of = |(&agent, &last): (&usize, &usize)| {
        let addressed = if origins[agent].is_some() { TurnRole::Brief } else { TurnRole::Person };
        (agent, Windows::new(agents[agent], addressed, last, &mut turns))
    };
    let windows: BTreeMap<usize, Windows> = last_spawns.iter().map(windows_of).collect();

    let parents: Vec<Option<usize>> = spawns.iter().map(|spawn| origins[spawn.parent?]).collect();
    let mut is_done = vec![false; spawns.len()];
    let mut is_reached = vec![false; spawns.len()];
    for number in 0..spawns.len() {
        // Ancestors first. A link that closes a cycle leads to a spawn that is not done, and is dropped.
        let line = std::iter::successors(Some(number), |&number| parents[number]);
        let line: Vec<usize> = line.take_while(|&number| !std::mem::replace(&mut is_reached[number], true)).collect();
        for &number in line.iter().rev() {
            let above = parents[number].filter(|&parent| is_done[parent]).map(|parent| &spawns[parent].delegation);
            let (parent_id, depth) =
                (above.map(|above| above.id.clone()), above.map_or(1, |above| above.depth.saturating_add(1)));
            let asked = above.and_then(|above| above.asked.clone());
            let Spawn { parent, entry, delegation, .. } = &mut spawns[number];
            if let (Some(parent), Some(entry)) = (parent, entry) {
                windows[parent].describe(*entry, delegation);
            }
            delegation.parent = parent_id;
            delegation.asked = asked.or(delegation.asked.take());
            delegation.depth = if delegation.depth == 0 { depth } else { delegation.depth };
            let tool_table = agents.first().map(|agent| agent.tool_table).unwrap_or_default();
            delegation.tools.abilities = tool_table.abilities(&delegation.tools);
            delegation.run.clone_from(&info.id);
            delegation.harness.clone_from(&info.harness);
            is_done[number] = true;
        }
    }

    let first = spawns.first()?;
    let mut roots = agents.iter().zip(&origins).filter(|(_, origin)| origin.is_none());
    let opening = roots.find_map(|(agent, _)| agent.first_message()).or(first.delegation.task());
    info.title = outline(opening.unwrap_or(&info.title), TITLE_CHARS);
    info.started_at = info.started_at.or(first.delegation.spawned_at);
    info.ended_at = agents.iter().filter_map(|agent| agent.last_at()).chain(info.ended_at).max();
    Some(Run { info, turns, delegations: spawns.into_iter().map(|spawn| spawn.delegation).collect() })
}

/// Marks a spawn that the harness turned down in these words.
pub fn refuse(child: &mut Delegation, words: Option<Text>) {
    child.started = false;
    child.status = Status::Refused;
    child.refusal = words;
    child.ended_at = child.spawned_at;
}

/// The counts of a provider whose `sent` includes what it read from its cache and wrote to it.
pub fn usage(sent: Option<usize>, cache_read: usize, cache_write: usize, output: usize) -> Option<RequestUsage> {
    let sent = sent?;
    let cache_read = cache_read.min(sent);
    let cache_write = cache_write.min(sent - cache_read);
    Some(RequestUsage { input: sent - cache_read - cache_write, cache_write, cache_read, output })
}

/// Owned copies of a table of names.
pub fn names(table: &[&str]) -> Vec<String> {
    table.iter().map(|&name| name.into()).collect()
}

/// The text between the first `opening` and the last `closing`.
pub fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.rsplit_once(closing)?.0)
}
