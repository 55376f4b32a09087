//! What was forgotten, so that no index brings it back. Ids and projects are kept only as hashes.

use crate::Result;
use crate::database::{execute, select};
use crate::record::{project_name, time_of};
use crate::texts::{Hash, hash};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use told_core::{Delegation, Run, Timestamp};

#[derive(Clone, Copy)]
pub enum Tombstone<'a> {
    Delegation(&'a str),
    /// A run's id and a child's own, by which a delegation is known once its parent's log is gone.
    Child(&'a str, &'a str),
    /// Also what the session spawns later, whose windows would bring its conversation back.
    Run(&'a str),
    /// The project's runs that started before that time.
    Project(&'a str, Timestamp),
    Before(Timestamp),
}

#[derive(Default)]
pub struct Tombstones {
    delegations: FxHashSet<Hash>,
    runs: FxHashSet<Hash>,
    projects: FxHashMap<Hash, i64>,
    before: Option<i64>,
}

impl Tombstone<'_> {
    pub fn write(self, connection: &Connection, forgetting: i64) -> Result<()> {
        let (kind, subject, before) = match self {
            Self::Child(run, agent) => ("delegation", Some(child_hash(run, agent)), None),
            Self::Delegation(id) => ("delegation", Some(hash(id)), None),
            Self::Run(id) => ("run", Some(hash(id)), None),
            Self::Project(project, before) => ("project", Some(hash(project)), Some(before)),
            Self::Before(before) => ("before", None, Some(before)),
        };
        let values = (forgetting, kind, subject, before.map(Timestamp::as_millisecond));
        execute(connection, "INSERT INTO tombstones VALUES (?, ?, ?, ?)", values).map(drop)
    }
}

impl Tombstones {
    pub fn load(connection: &Connection) -> Result<Self> {
        let mut all = Self::default();
        select(connection, "SELECT kind, subject, before FROM tombstones ORDER BY rowid", [], |row| {
            let (kind, subject, before): (String, Option<Hash>, Option<i64>) = row.try_into()?;
            match kind.as_str() {
                "delegation" => all.delegations.extend(subject),
                "run" => all.runs.extend(subject),
                "project" => all.projects.extend(subject.zip(before)),
                _ => all.before = all.before.max(before),
            }
            Ok(())
        })?;
        Ok(all)
    }

    /// Takes the forgotten delegations out of the run.
    pub fn take_forgotten(&self, Run { info: run, delegations, .. }: &mut Run) -> Vec<Delegation> {
        let millisecond = |at: Option<Timestamp>| at.map(Timestamp::as_millisecond);
        let names = run.project.iter().flat_map(|project| [hash(project), hash(project_name(project))]);
        let project_until = names.filter_map(|name| self.projects.get(&name)).max().copied();
        let is_run_forgotten = self.runs.contains(&hash(&run.id)) || millisecond(run.started_at) < project_until;
        let mut forgotten_ids = FxHashSet::default();
        // A parent is spawned before its children, and their windows are its conversation.
        let forgotten = delegations.extract_if(.., |facts| {
            let is_listed = |id: &String| forgotten_ids.contains(id) || self.delegations.contains(&hash(id));
            let is_forgotten = is_run_forgotten
                || is_listed(&facts.id)
                || facts.agent_id.as_ref().is_some_and(|agent| self.delegations.contains(&child_hash(&run.id, agent)))
                || facts.parent.as_ref().is_some_and(is_listed)
                || millisecond(time_of(facts, run)).is_some_and(|at| Some(at) < self.before);
            forgotten_ids.extend(is_forgotten.then(|| facts.id.clone()));
            is_forgotten
        });
        forgotten.collect()
    }
}

fn child_hash(run: &str, agent: &str) -> Hash {
    hash(format!("{run} {agent}"))
}
