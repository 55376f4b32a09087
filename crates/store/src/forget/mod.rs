//! Removes delegations for good: from the tables, from the files' free space, and from every later index.

mod preview;
mod tombstones;
mod traces;

pub(crate) use tombstones::Tombstones;
pub(crate) use traces::Traces;

use crate::database::{column, execute, select};
use crate::record::{self, Stored};
use crate::texts::{Hash, Unpacker, hashes_in};
use crate::turns::Window;
use crate::{Result, Store, StoreError, packs, read};
use preview::Chosen;
use rusqlite::Connection;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;
use told_core::{Row, Timestamp};
use tombstones::Tombstone;

told_core::exported! {
    #[serde(rename_all = "snake_case")]
    pub enum Forget {
        /// With the delegations that it spawned.
        Delegation(String),
        Run(String),
        /// A project's folder, or the end of it. Sessions that start later are indexed as usual.
        Project(String),
        /// Also what is older and has not been indexed yet.
        Before(Timestamp),
    }

    /// What a forgetting removed, or would remove.
    pub struct Forgotten {
        pub delegations: usize,
        /// The runs of which nothing is left.
        pub runs: usize,
        pub notes: usize,
        /// How many delegations stay in the library.
        pub remaining: usize,
        pub oldest: Option<Timestamp>,
        pub newest: Option<Timestamp>,
        /// The newest few.
        pub examples: Vec<Row>,
        /// Why the request may be a slip, as a sentence.
        pub doubt: Option<String>,
        /// Why the text may still be in the free space of the library's files, as a sentence.
        pub unerased: Option<String>,
    }

    /// An earlier use of `forget`, which keeps what it covers out of every index until it is lifted.
    pub struct Forgetting {
        pub number: i64,
        pub kind: ForgettingKind,
        /// Everything spawned before this is kept out.
        pub before: Option<Timestamp>,
        pub made_at: Option<Timestamp>,
        /// How many it removed.
        pub delegations: usize,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum ForgettingKind {
        Delegation,
        Run,
        Project,
        Before,
        /// All that was forgotten with a release that kept no account of each use.
        Earlier,
    }
}

impl Store {
    pub fn forget(&self, what: &Forget) -> Result<Forgotten> {
        let _exclusive = self.exclusive()?;
        self.absorb_spool()?;
        let forgotten = self.write(|connection| {
            let what = &preview::resolved(connection, what)?;
            let chosen = preview::chosen(connection, what)?;
            let forgotten = preview::describe(connection, what, &chosen)?;
            remove(connection, what, &chosen).map(|()| forgotten)
        })?;
        Ok(Forgotten { unerased: self.erase_forgotten()?, ..forgotten })
    }

    /// What `forget` would remove.
    pub fn forgettable(&self, what: &Forget) -> Result<Forgotten> {
        self.read(|connection| {
            let what = &preview::resolved(connection, what)?;
            preview::describe(connection, what, &preview::chosen(connection, what)?)
        })
    }

    /// Those that are in force, oldest first.
    pub fn forgettings(&self) -> Result<Vec<Forgetting>> {
        let sql = "SELECT number, kind, before, made_at, delegations FROM forgettings
                   WHERE number IN (SELECT forgetting FROM tombstones) ORDER BY number";
        let forgetting = |row: &rusqlite::Row| {
            let (number, kind, before, made_at, delegations): (_, String, _, _, _) = row.try_into()?;
            let [before, made_at] = [before, made_at].map(|at: Option<i64>| Timestamp::from_millisecond(at?).ok());
            Ok(Forgetting { number, kind: serde_json::from_value(kind.into())?, before, made_at, delegations })
        };
        self.read(|connection| select(connection, sql, [], forgetting))
    }

    /// Lets the next index take in what one forgetting, or every one, kept out. Returns how many it lifted.
    pub fn lift(&self, number: Option<i64>) -> Result<usize> {
        let _exclusive = self.exclusive()?;
        let lifted = self.forgettings()?.iter().filter(|one| number.is_none_or(|number| number == one.number)).count();
        if lifted > 0 {
            self.write(|connection| {
                execute(connection, "DELETE FROM tombstones WHERE forgetting = coalesce(?, forgetting)", [number])?;
                // Nothing says which logs held what was kept out, so all are read again.
                execute(connection, "DELETE FROM log_sets", [])
            })?;
        }
        Ok(lifted)
    }

    /// Rewrites the files without what was deleted, unless that is done. The caller holds the exclusive lock.
    ///
    /// Returns the reason if it has to wait for a later index.
    pub(crate) fn erase_forgotten(&self) -> Result<Option<String>> {
        let connection = self.writer();
        if !connection.prepare_cached("SELECT 1 FROM forgettings WHERE NOT is_erased")?.exists([])? {
            return Ok(None);
        }
        let obstacle = match self.rewrite_files(&connection) {
            Ok(true) => return execute(&connection, "UPDATE forgettings SET is_erased = 1", []).map(|_| None),
            Ok(false) => "another program is reading the library",
            Err(StoreError::DiskFull) => "the disk lacks room for a second copy of the library",
            Err(other) => return Err(other),
        };
        Ok(Some(format!(
            "Forgotten text may be left in the library's file, unused, because {obstacle}. `told index` tries again."
        )))
    }

    /// Returns false if a reader keeps the old pages alive.
    fn rewrite_files(&self, connection: &Connection) -> Result<bool> {
        // A rewrite that only just fits in the write-ahead log could never be moved from there, and would fill the disk.
        if let Some(folder) = self.lasting_folder() {
            let sql = "SELECT page_count * page_size * 3 / 2 FROM pragma_page_count, pragma_page_size";
            let room = connection.query_row(sql, [], |row| row.get(0))?;
            io::copy(&mut io::repeat(0).take(room), &mut io::BufWriter::new(tempfile::tempfile_in(folder)?))?;
        }
        // A deleted row's words stay in the search index until its segments are merged.
        // Deleting zeroes a row, but not the stale copies that moving it between pages has left, so all is written anew.
        // That temporary copy is too large for memory.
        let rewritten = connection.execute_batch(
            "INSERT INTO shared_words (shared_words) VALUES ('optimize');
             INSERT INTO delegation_words (delegation_words) VALUES ('optimize');
             PRAGMA wal_checkpoint(TRUNCATE); PRAGMA temp_store = FILE; VACUUM",
        );
        connection.execute_batch("PRAGMA temp_store = MEMORY")?;
        let is_still_read: bool = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        Ok(rewritten.map(|()| !is_still_read)?)
    }
}

fn remove(connection: &Connection, what: &Forget, chosen: &[Chosen]) -> Result<()> {
    let local_projects =
        || column::<String>(connection, "SELECT DISTINCT local_project FROM runs WHERE local_project NOT NULL", []);
    let projects_before = local_projects()?;
    let mut by_run: BTreeMap<String, Vec<i64>> = BTreeMap::new();
    for one in chosen {
        let copies: Vec<String> = column(connection, "SELECT run FROM copies WHERE delegation = ?", [&one.id])?;
        copies.into_iter().chain([one.run.clone()]).for_each(|run| by_run.entry(run).or_default().push(one.key));
    }
    let ids: FxHashSet<&String> = chosen.iter().map(|one| &one.id).collect();
    for (run, keys) in &by_run {
        if read::keys_of(connection, run)?.iter().any(|key| !keys.contains(key)) {
            rewrite_without(connection, run, keys, &ids)?;
        }
    }
    for one in chosen {
        record::delete(connection, one.key)?;
        delete_writing(connection, &one.id)?;
        execute(connection, "DELETE FROM copies WHERE delegation = ?", [&one.id])?;
    }
    for run in by_run.keys() {
        record::delete_run_if_empty(connection, run)?;
        execute(connection, "DELETE FROM writeups WHERE scope = ?1 AND ?1 NOT IN (SELECT id FROM runs)", [run])?;
    }
    match what {
        Forget::Delegation(id) | Forget::Run(id) => delete_writing(connection, id)?,
        Forget::Before(time) => {
            execute(connection, "DELETE FROM snapshots WHERE seen < ?", [time.as_millisecond()])?;
        }
        Forget::Project(_) => {}
    }
    write_tombstones(connection, what, chosen)?;
    delete_snapshots(connection, &projects_before, &local_projects()?)?;
    delete_unused(connection)
}

/// Writes the run's other delegations anew, so that no turn or call of theirs holds text of those that go.
fn rewrite_without(connection: &Connection, run: &str, keys: &[i64], all_ids: &FxHashSet<&String>) -> Result<()> {
    let forgotten = Stored::by_keys(&mut Unpacker::new(connection), keys)?;
    let forgotten: Vec<_> = forgotten.into_iter().map(|stored| stored.inspection.facts).collect();
    let mut rest = read::run(connection, run)?;
    rest.delegations.retain(|inspection| !all_ids.contains(&inspection.facts.id));
    Traces::of(&forgotten).erase_from(&mut rest);
    let is_imported = connection.prepare("SELECT 1 FROM runs WHERE id = ? AND judged_by IS NULL")?.exists([run])?;
    record::write_run(connection, rest, is_imported)
}

fn write_tombstones(connection: &Connection, what: &Forget, chosen: &[Chosen]) -> Result<()> {
    let now = Timestamp::now();
    let (kind, before, tombstone) = match what {
        Forget::Delegation(id) => ("delegation", None, Tombstone::Delegation(id)),
        Forget::Run(id) => ("run", None, Tombstone::Run(id)),
        Forget::Project(project) => ("project", None, Tombstone::Project(project, now)),
        Forget::Before(time) => ("before", Some(now.min(*time)), Tombstone::Before(now.min(*time))),
    };
    let values = (kind, before.map(Timestamp::as_millisecond), now.as_millisecond(), chosen.len());
    execute(connection, "INSERT INTO forgettings VALUES (NULL, ?, ?, ?, ?, 0)", values)?;
    let forgetting = connection.last_insert_rowid();
    let children = chosen.iter().filter_map(|one| Some(Tombstone::Child(&one.run, one.agent_id.as_ref()?)));
    let delegations = chosen.iter().map(|one| Tombstone::Delegation(&one.id));
    children.chain(delegations).chain([tombstone]).try_for_each(|tombstone| tombstone.write(connection, forgetting))?;
    // A reader that went on from its place would not meet the forgotten delegations, whose texts later turns repeat.
    execute(connection, "UPDATE log_sets SET place = NULL WHERE place NOT NULL", []).map(drop)
}

fn delete_writing(connection: &Connection, id: &str) -> Result<()> {
    execute(connection, "DELETE FROM notes WHERE delegation = ?", [id])?;
    execute(connection, "DELETE FROM writeups WHERE scope = ?", [id]).map(drop)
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

fn delete_unused(connection: &Connection) -> Result<()> {
    let windows = column(connection, "SELECT turns FROM inspections", [])?.into_iter().map(Window);
    let used: FxHashSet<Hash> =
        windows.flat_map(|window| window.stretches().map(|(hash, _)| hash).collect::<Vec<_>>()).collect();
    for batch in
        column::<Hash>(connection, "SELECT hash FROM turn_batches", [])?.iter().filter(|hash| !used.contains(*hash))
    {
        execute(connection, "DELETE FROM turn_batches WHERE hash = ?", [batch])?;
    }
    let sql =
        "SELECT texts FROM inspections UNION ALL SELECT texts FROM turn_batches UNION ALL SELECT text FROM snapshots";
    let lists: Vec<Vec<u8>> = column(connection, sql, [])?;
    packs::keep_only(connection, &lists.iter().flat_map(|list| hashes_in(list)).collect())?;
    // Problems name their files, so all are dropped, to be found again by the next index.
    Ok(connection.execute_batch(
        "DELETE FROM log_sets WHERE path_hash IN (SELECT source FROM problems);
         DELETE FROM problems;
         DELETE FROM copies WHERE run NOT IN (SELECT id FROM runs);
         DELETE FROM project_settings WHERE local_project NOT IN (SELECT local_project FROM runs WHERE local_project NOT NULL);
         DELETE FROM shared_texts WHERE key NOT IN (SELECT text FROM shared_text_uses);
         DELETE FROM shared_words WHERE rowid NOT IN (SELECT key FROM shared_texts)",
    )?)
}
