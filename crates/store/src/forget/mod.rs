//! Removes delegations for good: from the tables, from the files' free space, and from every later index.

mod tombstones;
mod traces;

pub(crate) use tombstones::Tombstones;
pub(crate) use traces::Traces;

use crate::database::{column, execute, select};
use crate::list::IS_PROJECT;
use crate::read::{inspection, inspections_of};
use crate::texts::{Hash, Packer, Unpacker, hashes_in};
use crate::{Result, Store, StoreError, packs, turns};
use rusqlite::Connection;
use rusqlite::types::Value;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use told_core::Timestamp;
use tombstones::Tombstone;

told_core::exported! {
    #[serde(rename_all = "snake_case")]
    pub enum Forget {
        /// With the delegations that it spawned.
        Delegation(String),
        Run(String),
        /// A project's folder, or the end of it. Sessions that start later are indexed as usual.
        Project(String),
        Before(Timestamp),
    }

    pub struct Forgotten {
        pub delegations: usize,
        /// The runs of which nothing is left.
        pub runs: usize,
    }
}

struct Doomed {
    key: i64,
    id: String,
    run: String,
    agent_id: Option<String>,
}

impl Store {
    pub fn forget(&self, what: &Forget) -> Result<Forgotten> {
        let _exclusive = self.exclusive()?;
        self.absorb_spool()?;
        let forgotten = self.write(|connection| {
            let what = &resolved(connection, what)?;
            let doomed = doomed(connection, what)?;
            let forgotten = count(connection, &doomed)?;
            remove(connection, what, &doomed)?;
            Ok(forgotten)
        })?;
        self.erase_forgotten()?;
        Ok(forgotten)
    }

    /// What `forget` would remove.
    pub fn forgettable(&self, what: &Forget) -> Result<Forgotten> {
        self.read(|connection| count(connection, &doomed(connection, &resolved(connection, what)?)?))
    }

    /// Rewrites the files without what was deleted, unless that is done. The caller holds the exclusive lock.
    pub(crate) fn erase_forgotten(&self) -> Result<()> {
        let connection = self.writer();
        if !connection.prepare_cached("SELECT 1 FROM forgotten WHERE NOT erased")?.exists([])? {
            return Ok(());
        }
        // Deleting zeroes a row, but not the stale copies that moving it between pages has left.
        // The library's temporary copy is too large for memory.
        connection.execute_batch("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")?;
        if connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            return Err(StoreError::StillRead);
        }
        execute(&connection, "UPDATE forgotten SET erased = 1 WHERE NOT erased", []).map(drop)
    }
}

/// With a project's whole name, and no time in the future.
fn resolved(connection: &Connection, what: &Forget) -> Result<Forget> {
    match what {
        Forget::Project(given) => {
            let sql = format!("SELECT DISTINCT project FROM delegations WHERE {}", IS_PROJECT.replace('?', "?1"));
            let mut matches: Vec<String> = column(connection, &sql, [given])?;
            match matches.len() {
                0 => Err(StoreError::NotFound(given.clone())),
                _ if matches.contains(given) => Ok(what.clone()),
                1 => Ok(Forget::Project(matches.remove(0))),
                _ => Err(StoreError::Ambiguous { given: given.clone(), matches }),
            }
        }
        Forget::Before(time) => Ok(Forget::Before(Timestamp::now().min(*time))),
        Forget::Delegation(id) | Forget::Run(id) => {
            let sql = "SELECT 1 FROM delegations WHERE id = ?1 OR run = ?1
                       UNION ALL SELECT 1 FROM notes WHERE delegation = ?1 UNION ALL SELECT 1 FROM writeups WHERE scope = ?1";
            if connection.prepare(sql)?.exists([id])? {
                Ok(what.clone())
            } else {
                Err(StoreError::NotFound(id.clone()))
            }
        }
    }
}

fn doomed(connection: &Connection, what: &Forget) -> Result<Vec<Doomed>> {
    let (condition, value) = match what {
        Forget::Delegation(id) => ("id = ?", Value::from(id.clone())),
        Forget::Run(id) => ("run = ?", id.clone().into()),
        Forget::Project(project) => ("project = ?", project.clone().into()),
        Forget::Before(time) => ("at < ?", time.as_millisecond().into()),
    };
    let sql = format!(
        "WITH RECURSIVE doomed (key, id, run, agent_id) AS (
             SELECT key, id, run, agent_id FROM delegations WHERE {condition} UNION
             SELECT child.key, child.id, child.run, child.agent_id FROM doomed JOIN delegations AS child ON child.parent = doomed.id
         ) SELECT * FROM doomed"
    );
    select(connection, &sql, [value], |row| {
        Ok(Doomed { key: row.get(0)?, id: row.get(1)?, run: row.get(2)?, agent_id: row.get(3)? })
    })
}

fn count(connection: &Connection, doomed: &[Doomed]) -> Result<Forgotten> {
    let mut by_run: BTreeMap<&str, usize> = BTreeMap::new();
    doomed.iter().for_each(|one| *by_run.entry(&one.run).or_default() += 1);
    let mut runs = 0;
    for (run, count) in by_run {
        runs += usize::from(
            column::<usize>(connection, "SELECT count(*) FROM delegations WHERE run = ?", [run])? == [count],
        );
    }
    Ok(Forgotten { delegations: doomed.len(), runs })
}

fn remove(connection: &Connection, what: &Forget, doomed: &[Doomed]) -> Result<()> {
    let local_projects =
        || column::<String>(connection, "SELECT DISTINCT local_project FROM runs WHERE local_project NOT NULL", []);
    let projects_before = local_projects()?;
    let keys: FxHashSet<i64> = doomed.iter().map(|one| one.key).collect();
    let mut repeated_in: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for one in doomed {
        let copies: Vec<String> = column(connection, "SELECT run FROM copies WHERE delegation = ?", [&one.id])?;
        for run in copies.into_iter().chain([one.run.clone()]).collect::<BTreeSet<_>>() {
            repeated_in.entry(run).or_default().push(&one.id);
        }
    }
    for (run, ids) in &repeated_in {
        let held: Vec<i64> = column(connection, "SELECT key FROM delegations WHERE run = ?", [run])?;
        if held.iter().any(|key| !keys.contains(key)) {
            erase_traces(connection, run, ids)?;
        }
    }
    for one in doomed {
        delete_delegation(connection, one.key)?;
        delete_writing(connection, &one.id)?;
        execute(connection, "DELETE FROM copies WHERE delegation = ?", [&one.id])?;
        Tombstone::Delegation(&one.id).write(connection)?;
        one.agent_id.iter().try_for_each(|agent| Tombstone::Child(&one.run, agent).write(connection))?;
    }
    for run in repeated_in.keys() {
        turns::tidy(connection, run)?;
        execute(connection, "DELETE FROM writeups WHERE scope = ?1 AND ?1 NOT IN (SELECT id FROM runs)", [run])?;
    }
    match what {
        Forget::Delegation(id) => delete_writing(connection, id).and(Tombstone::Delegation(id).write(connection))?,
        Forget::Run(id) => delete_writing(connection, id).and(Tombstone::Run(id).write(connection))?,
        Forget::Project(project) => Tombstone::Project(project, Timestamp::now()).write(connection)?,
        Forget::Before(time) => {
            execute(connection, "DELETE FROM snapshots WHERE seen < ?", [time.as_millisecond()])?;
            Tombstone::Before(*time).write(connection)?;
        }
    }
    delete_snapshots(connection, &projects_before, &local_projects()?)?;
    delete_unused_text(connection)
}

pub(crate) fn delete_delegation(connection: &Connection, key: i64) -> Result<()> {
    execute(connection, "DELETE FROM delegations WHERE key = ?", [key])?;
    execute(connection, "DELETE FROM inspections WHERE key = ?", [key])?;
    execute(connection, "DELETE FROM delegation_words WHERE rowid = ?", [key]).map(drop)
}

fn delete_writing(connection: &Connection, id: &str) -> Result<()> {
    execute(connection, "DELETE FROM notes WHERE delegation = ?", [id])?;
    execute(connection, "DELETE FROM writeups WHERE scope = ?", [id]).map(drop)
}

fn erase_traces(connection: &Connection, run: &str, forgotten: &[&str]) -> Result<()> {
    let unpacker = &mut Unpacker::new(connection);
    let forgotten = forgotten.iter().map(|id| Ok(inspection(unpacker, id)?.facts)).collect::<Result<Vec<_>>>()?;
    let traces = Traces::of(&forgotten);
    let slots = turns::order(connection, run)?;
    let with_traces = slots.iter().zip(turns::load(unpacker, run, &slots)?);
    let chosen: FxHashSet<usize> =
        with_traces.filter_map(|(&slot, mut turn)| traces.erase_from_turn(&mut turn).then_some(slot)).collect();
    turns::rewrite(
        connection,
        run,
        |slot| chosen.contains(&slot),
        |mut turn| traces.erase_from_turn(&mut turn).then_some(turn),
    )?;

    let mut packer = Packer::default();
    for mut inspection in inspections_of(unpacker, run)? {
        if traces.erase_from_history(&mut inspection.facts) {
            let id = inspection.facts.id.clone();
            let record = packer.pack(inspection)?;
            let sql =
                "UPDATE inspections SET texts = ?, record = ? WHERE key = (SELECT key FROM delegations WHERE id = ?)";
            execute(connection, sql, (record.texts, record.compressed, id))?;
        }
    }
    packer.write(connection)
}

/// A project's files go with its last run, and all files with the library's.
fn delete_snapshots(connection: &Connection, projects_before: &[String], projects: &[String]) -> Result<()> {
    let is_empty = !connection.prepare("SELECT 1 FROM runs")?.exists([])?;
    for path in column::<String>(connection, "SELECT DISTINCT path FROM snapshots", [])? {
        let owner = projects_before
            .iter()
            .filter(|project| Path::new(&path).starts_with(project))
            .max_by_key(|project| project.len());
        if owner.map_or(is_empty && !projects_before.is_empty(), |owner| !projects.contains(owner)) {
            execute(connection, "DELETE FROM snapshots WHERE path = ?", [&path])?;
        }
    }
    Ok(())
}

fn delete_unused_text(connection: &Connection) -> Result<()> {
    let sql =
        "SELECT texts FROM inspections UNION ALL SELECT texts FROM turn_batches UNION ALL SELECT text FROM snapshots";
    let lists: Vec<Vec<u8>> = column(connection, sql, [])?;
    let used: FxHashSet<&Hash> = lists.iter().flat_map(|list| hashes_in(list)).collect();
    packs::keep_only(connection, &used)?;
    // A deleted row's words stay in the search index until its segments are merged.
    Ok(connection.execute_batch(
        "DELETE FROM copies WHERE run NOT IN (SELECT id FROM runs);
         DELETE FROM definitions WHERE key NOT IN (SELECT definition FROM delegations WHERE definition NOT NULL);
         DELETE FROM definition_words WHERE rowid NOT IN (SELECT key FROM definitions);
         INSERT INTO definition_words (definition_words) VALUES ('optimize');
         INSERT INTO delegation_words (delegation_words) VALUES ('optimize')",
    )?)
}
