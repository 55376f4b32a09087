//! Builds a `Run` from a transcript for each agent and the links between them.
//!
//! A reader says what each agent's log holds and who spawned whom. Windows, depths and the like follow from that here.
//! Claude Code's records form a tree and not a transcript, so it finds its own windows, and shares `parent` and `tree`.

mod child;
pub mod files;
mod life;
mod parent;
mod transcript;
mod tree;
mod windows;

pub use child::{deliver, from_parent_alone, holds, is_recent, note_called_tools};
pub use parent::{ParentEvents, remembered};
pub use transcript::{Event, ToolCall, Transcript};
pub use tree::{Member, join};

use std::collections::{BTreeMap, BTreeSet};
use told_core::{Author, Delegation, Outcome, RequestUsage, Run, RunInfo, Status, Text, TurnRole};
use windows::Windows;

/// A delegation whose child's side is filled in. Agents are named by their index among the run's transcripts.
pub struct Spawn {
    pub parent: Option<usize>,
    /// The index of the spawning call in the parent's transcript, if its window is known.
    pub entry: Option<usize>,
    pub child: Option<usize>,
    pub delegation: Delegation,
}

/// The run, unless nothing was delegated in it.
pub fn assemble(mut info: RunInfo, agents: &[&Transcript], mut spawns: Vec<Spawn>) -> Option<Run> {
    let tool_table = agents.first().filter(|_| !spawns.is_empty())?.tool_table;
    spawns.sort_by_key(|spawn| (spawn.delegation.spawned_at, spawn.parent, spawn.entry));
    let children: BTreeSet<usize> = spawns.iter().filter_map(|spawn| spawn.child).collect();
    let mut last_spawns = BTreeMap::new();
    for (parent, entry) in spawns.iter().filter_map(|spawn| spawn.parent.zip(spawn.entry)) {
        last_spawns.entry(parent).and_modify(|last| *last = entry.max(*last)).or_insert(entry);
    }
    let mut turns = Vec::new();
    let windows_of = |(&agent, &last): (&usize, &usize)| {
        let addressed = if children.contains(&agent) { TurnRole::Brief } else { TurnRole::Person };
        (agent, Windows::new(agents[agent], addressed, last, &mut turns))
    };
    let windows: BTreeMap<usize, Windows> = last_spawns.iter().map(windows_of).collect();

    let member = |Spawn { parent, entry, child, mut delegation }| {
        let site = parent.zip(entry);
        if let Some((parent, entry)) = site {
            windows[&parent].describe(entry, &turns, &mut delegation);
        }
        delegation.tools.abilities = tool_table.abilities(&delegation.tools);
        let call = site.and_then(|(parent, entry)| agents[parent].call_at(entry));
        delegation.refused_by = call.filter(|_| !delegation.started).and_then(|call| refuser(call.outcome));
        Member { parent, child, call: call.and_then(|call| call.id.clone()), delegation }
    };
    let members = spawns.into_iter().map(member).collect();
    let mut roots = agents.iter().enumerate().filter(|(agent, _)| !children.contains(agent));
    let opening = roots.find_map(|(_, root)| root.first_message());
    info.ended_at = agents.iter().filter_map(|agent| agent.last_at()).chain(info.ended_at).max();
    Some(join(info, opening, turns, members))
}

/// Marks a spawn that the harness turned down in these words.
pub fn refuse(child: &mut Delegation, words: Option<Text>) {
    child.started = false;
    child.status = Status::Refused;
    child.refusal = words;
    child.ended_at = child.spawned_at;
}

/// Who refused a spawn whose call ended this way.
pub fn refuser(outcome: Outcome) -> Option<Author> {
    match outcome {
        Outcome::Declined => Some(Author::You),
        other => other.is_error().then_some(Author::Harness),
    }
}

/// The counts of a provider whose `sent` includes what it read from its cache and wrote to it.
pub fn usage(sent: Option<usize>, cache_read: usize, cache_write: usize, output: usize) -> Option<RequestUsage> {
    let sent = sent?;
    let cache_read = cache_read.min(sent);
    let cache_write = cache_write.min(sent - cache_read);
    Some(RequestUsage { input: sent - cache_read - cache_write, cache_write, hour_cache_write: 0, cache_read, output })
}

/// Owned copies of a table of names.
pub fn names(table: &[&str]) -> Vec<String> {
    table.iter().map(|&name| name.into()).collect()
}

/// The text between the first `opening` and the last `closing`.
pub fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.rsplit_once(closing)?.0)
}
