//! Fills the library from logs.
//!
//! Workers read, inspect and compress; they hold the connection only to look up and to insert. The calling thread
//! commits a few times a second. A set of logs counts as read in the same transaction as its runs or a later one,
//! so an index that is killed loses only time.

mod held;
mod import;
mod judge;
mod layout;
mod live;
mod merge;
mod run;
mod transaction;
mod update;

pub(crate) use judge::Judge;
pub(crate) use live::LiveLogs;

use crate::database::{execute, lock, select};
use crate::forget::Tombstones;
use crate::texts::{Hash, hash};
use crate::{Result, Store, snapshots, turns};
use judge::Judges;
use live::Live;
use rustc_hash::{FxHashMap, FxHashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant, SystemTime};
use told_core::{Problem, Status, Timestamp};
use told_sources::{Configs, Context, LogSet, Reading};
use transaction::Transaction;

const FIRST_COMMIT: Duration = Duration::from_millis(100);
const COMMIT_INTERVAL: Duration = Duration::from_millis(400);
/// Each worker holds a whole session in memory.
const MOST_WORKERS: usize = 6;
const MANY_SETS: usize = 4 * MOST_WORKERS;
/// A reader tells a running child from an abandoned one by the clock, so its answer changes while the log does not.
const RUNNING_RECHECK: Duration = Duration::from_secs(5 * 60);
const LONGEST_SILENT_RUN: Duration = Duration::from_secs(24 * 60 * 60);

pub struct IndexOptions<'a> {
    /// Its `snapshots` are replaced with the library's own.
    pub context: Context<'a>,
    pub configs: &'a Configs,
    /// Called on the calling thread, each time that more rows can be listed.
    pub progress: &'a dyn Fn(&Progress),
    /// Set it to stop. What was read so far is kept.
    pub cancel: &'a AtomicBool,
}

told_core::exported! {
    /// Counts only the logs that have changed.
    #[derive(Default)]
    pub struct Progress {
        pub logs_done: usize,
        pub logs_total: usize,
        pub bytes_done: u64,
        pub bytes_total: u64,
        /// Added or updated so far.
        pub delegations: usize,
    }

    /// A session's log and its children's count as one log.
    #[derive(Default)]
    pub struct IndexReport {
        pub logs_read: usize,
        pub logs_unchanged: usize,
        /// The ids of delegations that are new to the library.
        pub added: Vec<String>,
        pub updated: Vec<String>,
        /// How many delegations had their findings computed again, for new rules or a changed `told.toml`.
        pub judged_again: usize,
        pub problems: Vec<Problem>,
    }
}

impl IndexReport {
    pub fn has_changes(&self) -> bool {
        self.added.len() + self.updated.len() + self.judged_again > 0
    }
}

/// What the workers of one index share.
struct Pass<'a> {
    context: Context<'a>,
    transaction: Transaction<'a>,
    judges: Judges<'a>,
    tombstones: Tombstones,
    /// Two sets of logs may hold the same run, as a backup does. A run takes the lock that its id hashes to.
    run_locks: [Mutex<()>; 256],
    /// Runs with unused turns. They are tidied last, since a worker may be counting on what they have.
    untidy: Mutex<FxHashSet<String>>,
    live: Option<&'a LiveLogs>,
}

impl Store {
    /// Reads the sets of logs that have changed, in the order given.
    pub fn index(&self, sets: &[LogSet], options: &IndexOptions) -> Result<IndexReport> {
        self.index_live(sets, options, None)
    }

    pub(crate) fn index_live(
        &self,
        sets: &[LogSet],
        options: &IndexOptions,
        live: Option<&LiveLogs>,
    ) -> Result<IndexReport> {
        let _exclusive = self.exclusive()?;
        self.erase_forgotten()?;
        self.absorb_spool()?;
        let changed = self.changed(sets, options, live)?;
        if !changed.is_empty() {
            told_core::tokens::warm_up();
        }
        let snapshots = self.snapshots()?;
        let pass = Pass {
            context: Context { snapshots: Some(&snapshots), ..options.context },
            transaction: Transaction::new(self),
            judges: Judges::new(options.configs),
            tombstones: self.read(Tombstones::load)?,
            run_locks: std::array::from_fn(|_| Mutex::default()),
            untidy: Mutex::default(),
            live,
        };
        let mut report = IndexReport { logs_unchanged: sets.len() - changed.len(), ..IndexReport::default() };
        report.judged_again = pass.judge_again(options.cancel)?;
        pass.read_all(&changed, options, &mut report)?;
        report.problems.extend(pass.judges.problems());
        Ok(report)
    }

    fn changed<'a>(
        &self,
        sets: &'a [LogSet],
        options: &IndexOptions,
        live: Option<&LiveLogs>,
    ) -> Result<Vec<&'a LogSet>> {
        let sql = "SELECT path_hash, stamp FROM log_sets WHERE read_again_at IS NULL OR read_again_at > ?";
        let now = Timestamp::now().as_millisecond();
        let stamps = self.read(|connection| select(connection, sql, [now], |row| Ok((row.get(0)?, row.get(1)?))))?;
        let stamps: FxHashMap<Hash, Hash> = stamps.into_iter().collect();
        let is_changed = |set: &&LogSet| stamps.get(&path_hash(set)) != Some(&stamp(set, &options.context));
        Ok(sets.iter().filter(|set| is_changed(set) || live.is_some_and(|live| live.awaits(set))).collect())
    }
}

impl Pass<'_> {
    fn read_all(&self, sets: &[&LogSet], options: &IndexOptions, report: &mut IndexReport) -> Result<()> {
        let bytes_total = sets.iter().map(|set| set.bytes()).sum();
        let mut progress = Progress { logs_total: sets.len(), bytes_total, ..Progress::default() };
        let (next, cancel) = (&AtomicUsize::new(0), options.cancel);
        // One more than the cores, since a worker sometimes waits for the connection.
        let workers = (rayon::current_num_threads() + 1).min(MOST_WORKERS).min(sets.len());
        std::thread::scope(|scope| -> Result<()> {
            let (sender, results) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, workers) {
                scope.spawn(move || {
                    // With work for every core, handing parts of a session to other threads only costs time.
                    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
                    let _own_pool = (sets.len() > MANY_SETS).then(|| alone.build());
                    while !cancel.load(Ordering::Relaxed)
                        && let Some(set) = sets.get(next.fetch_add(1, Ordering::Relaxed))
                        && sender.send((set.bytes(), self.read_guarded(set))).is_ok()
                    {}
                });
            }
            let mut next_commit = Instant::now() + FIRST_COMMIT;
            loop {
                match results.recv_timeout(next_commit.saturating_duration_since(Instant::now())) {
                    Ok((bytes, outcome)) => {
                        let outcome = outcome?;
                        progress.logs_done += 1;
                        progress.bytes_done += bytes;
                        progress.delegations += outcome.added.len() + outcome.updated.len();
                        report.added.extend(outcome.added);
                        report.updated.extend(outcome.updated);
                        report.problems.extend(outcome.problems);
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        self.transaction.commit()?;
                        (options.progress)(&progress);
                        next_commit =
                            Instant::now() + if progress.delegations == 0 { FIRST_COMMIT } else { COMMIT_INTERVAL };
                        self.transaction.store.checkpoint()?;
                    }
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
        })?;
        for run in lock(&self.untidy).iter() {
            self.transaction.write(|connection, _| turns::tidy(connection, run))?;
        }
        self.transaction.commit()?;
        report.logs_read = progress.logs_done;
        if !sets.is_empty() {
            (options.progress)(&progress);
        }
        Ok(())
    }

    /// A log that trips a bug must not keep every other log out of the library.
    fn read_guarded(&self, set: &LogSet) -> Result<IndexReport> {
        catch_unwind(AssertUnwindSafe(|| self.read(set))).unwrap_or_else(|_| {
            let problem = Problem::new(&set.key, None, "told failed on this log, which is a bug in told");
            Ok(IndexReport { problems: vec![problem], ..IndexReport::default() })
        })
    }

    fn read(&self, set: &LogSet) -> Result<IndexReport> {
        let seen = Timestamp::now();
        let Live { mut reader, mut memory } =
            self.live.and_then(|live| live.take(set)).unwrap_or_else(|| Live::new(set));
        let reading = reader.read(set, &self.context);
        let kept = self.live.filter(|live| live.wants(set)).map(|live| (live, reader));
        let read_again_at = read_again_at(set, &reading, seen).map(Timestamp::as_millisecond);
        let mut report = IndexReport { problems: reading.problems, ..IndexReport::default() };
        // The files of what was forgotten are not brought back either.
        let mut keeps_files = false;
        memory.is_kept = kept.is_some();
        for run in reading.runs {
            let _turn = lock(&self.run_locks[usize::from(hash(&run.info.id)[0])]);
            keeps_files |= self.absorb(run, &mut memory, &mut report)?;
        }
        self.transaction.write(|connection, _| {
            if keeps_files {
                snapshots::write(connection, &reading.files, seen)?;
            }
            let values = (path_hash(set), stamp(set, &self.context), read_again_at);
            execute(connection, "INSERT OR REPLACE INTO log_sets VALUES (?, ?, ?)", values)
        })?;
        if let Some((live, reader)) = kept {
            live.keep(set, Live { reader, memory });
        }
        Ok(report)
    }
}

fn read_again_at(set: &LogSet, reading: &Reading, now: Timestamp) -> Option<Timestamp> {
    let is_unreadable = |problem: &Problem| problem.line.is_none() && std::fs::File::open(&problem.file).is_err();
    let is_running = reading.runs.iter().flat_map(|run| &run.delegations).any(|facts| facts.status == Status::Running);
    if reading.problems.iter().any(is_unreadable) {
        Some(now)
    } else {
        (is_running && live::is_modified_within(set, LONGEST_SILENT_RUN)).then(|| now + RUNNING_RECHECK)
    }
}

fn path_hash(set: &LogSet) -> Hash {
    hash([set.harness.name().as_bytes(), set.key.as_os_str().as_encoded_bytes()].concat())
}

/// Changes whenever reading the set again could give more.
fn stamp(set: &LogSet, context: &Context) -> Hash {
    let mut bytes = told_sources::VERSION.to_le_bytes().to_vec();
    bytes.extend(context.project.iter().flat_map(|project| project.as_os_str().as_encoded_bytes()));
    for file in &set.files {
        bytes.extend(file.path.as_os_str().as_encoded_bytes());
        bytes.extend(file.bytes.to_le_bytes());
        bytes.extend(file.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos().to_le_bytes());
    }
    hash(bytes)
}
