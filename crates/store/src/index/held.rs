//! What the library holds of a delegation, short of its record: enough to tell whether a reading has the same one.

use crate::Result;
use crate::database::{execute, json_at, select};
use crate::read::run_info;
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use told_core::{Delegation, RunInfo, Span, Timestamp};

pub struct Held {
    pub id: String,
    pub key: i64,
    pub run: String,
    pub position: usize,
    pub reader_version: u32,
    pub slots: Vec<Span>,
    agent_id: Option<String>,
    at: Option<i64>,
    completeness: u8,
}

impl Held {
    pub fn of(connection: &Connection, id: &str) -> Result<Option<Self>> {
        Ok(Self::select(connection, "id", id)?.pop())
    }

    pub fn in_run(connection: &Connection, run: &str) -> Result<FxHashMap<String, Self>> {
        Ok(Self::select(connection, "run", run)?.into_iter().map(|held| (held.id.clone(), held)).collect())
    }

    fn select(connection: &Connection, column: &str, value: &str) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT id, key, run, position, reader_version, agent_id, at, completeness, slots
             FROM delegations WHERE {column} = ?"
        );
        select(connection, &sql, [value], |row| {
            let (id, key, run, position, reader_version, agent_id, at, completeness) = row.try_into()?;
            Ok(Self { id, key, run, position, reader_version, agent_id, at, completeness, slots: json_at(row, 8)? })
        })
    }

    /// Whether its run keeps it when another has a copy: it saw more of it, or else came first.
    pub fn prevails(&self, connection: &Connection, completeness: u8, challenger: &RunInfo) -> Result<bool> {
        let seniority = |run: &RunInfo| Reverse((run.started_at, run.ended_at, run.id.clone()));
        Ok((self.completeness, seniority(&run_info(connection, &self.run)?)) > (completeness, seniority(challenger)))
    }
}

pub fn note_copy(connection: &Connection, delegation: &str, run: &str) -> Result<()> {
    execute(connection, "INSERT OR IGNORE INTO copies VALUES (?, ?)", (delegation, run)).map(drop)
}

/// Gives a reading and the library one id for each delegation, and returns the library's that change.
///
/// In some releases only the parent's log names the spawning call, so without it a child is read under its own id.
pub fn agree_on_ids(read: &mut [Delegation], held: &mut FxHashMap<String, Held>) -> Vec<(String, String)> {
    let ids: FxHashSet<&String> = read.iter().map(|facts| &facts.id).collect();
    let unread = held.values().filter(|held| !ids.contains(&held.id));
    let mut by_agent: FxHashMap<String, String> =
        unread.filter_map(|held| Some((held.agent_id.clone()?, held.id.clone()))).collect();
    let (mut renamed, mut restored) = (Vec::new(), FxHashMap::default());
    for facts in read.iter_mut() {
        let agent = facts.agent_id.as_ref().filter(|_| !held.contains_key(&facts.id));
        match agent.and_then(|agent| by_agent.remove(agent)) {
            Some(known) if facts.window.is_some() => {
                let same = held.remove(&known).map(|same| (facts.id.clone(), same));
                held.extend(same);
                renamed.push((known, facts.id.clone()));
            }
            Some(known) => drop(restored.insert(std::mem::replace(&mut facts.id, known.clone()), known)),
            None => {}
        }
    }
    for parent in read.iter_mut().filter_map(|facts| facts.parent.as_mut()) {
        restored.get(parent).into_iter().for_each(|known| parent.clone_from(known));
    }
    renamed
}

/// The reading's order, with the delegations that only the library has fitted in by their time.
pub fn positions(read: Vec<(String, Option<Timestamp>)>, held: &FxHashMap<String, Held>) -> FxHashMap<String, usize> {
    let ids: FxHashSet<&String> = read.iter().map(|(id, _)| id).collect();
    let mut gone: Vec<(&String, &Held)> = held.iter().filter(|(id, _)| !ids.contains(id)).collect();
    gone.sort_by_key(|(_, held)| held.position);
    let (mut gone, mut order) = (gone.into_iter().peekable(), Vec::new());
    for (id, at) in &read {
        let comes_first =
            |(_, held): &(&String, &Held)| (held.at, held.position) <= (at.map(Timestamp::as_millisecond), order.len());
        let earlier: Vec<&String> = std::iter::from_fn(|| gone.next_if(comes_first)).map(|(id, _)| id).collect();
        order.extend(earlier.into_iter().chain([id]));
    }
    order.into_iter().chain(gone.map(|(id, _)| id)).cloned().zip(0..).collect()
}
