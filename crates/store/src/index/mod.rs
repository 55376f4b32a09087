//! Fills the library from logs.
//!
//! Workers read, inspect and compress, and the calling thread writes, so that no worker waits for a commit. A set of
//! logs counts as read in the same transaction as its runs or a later one, so an index that is killed loses only time.

mod budget;
mod handed;
mod held;
mod import;
mod judge;
mod lapsed;
mod layout;
mod live;
mod merge;
mod run;
mod transaction;
mod update;
mod worker;
mod writer;

pub(crate) use judge::Judge;
pub(crate) use live::LiveLogs;

use crate::database::select;
use crate::forget::Tombstones;
use crate::texts::{Hash, hash};
use crate::{Result, Store};
use budget::Budget;
use handed::Handed;
use judge::Judges;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::SystemTime;
use told_core::{Problem, Timestamp};
use told_sources::{Configs, Context, LogSet};
use worker::Worker;
use writer::Writer;

/// About as many as one writer can keep up with.
const MOST_WORKERS: usize = 6;
const MANY_SETS: usize = 4 * MOST_WORKERS;
/// About what the workers make during a slow commit.
const MOST_WAITING_JOBS: usize = 256;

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
    store: &'a Store,
    context: Context<'a>,
    judges: Judges<'a>,
    tombstones: Tombstones,
    budget: Budget,
    /// Two sets of logs may hold the same run, as a backup does. A run takes the lock that its id hashes to.
    run_locks: [Mutex<()>; 256],
    handed: Handed,
    /// An empty library, if this one began so. Asking that one instead never waits for a commit.
    blank: Option<Store>,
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
        let is_first = !changed.is_empty() && self.is_empty()?;
        if is_first {
            self.write_only_at_commits()?;
        }
        let snapshots = self.snapshots()?;
        let pass = Pass {
            store: self,
            context: Context { snapshots: Some(&snapshots), ..options.context },
            judges: Judges::new(options.configs),
            tombstones: self.read(Tombstones::load)?,
            budget: Budget::default(),
            run_locks: std::array::from_fn(|_| Mutex::default()),
            handed: Handed::default(),
            blank: is_first.then(Store::in_memory).transpose()?,
            live,
        };
        let mut report = IndexReport { logs_unchanged: sets.len() - changed.len(), ..IndexReport::default() };
        report.judged_again = pass.judge_again(options.cancel)?;
        if !changed.is_empty() {
            pass.read_all(&changed, options, &mut report)?;
        }
        report.updated.extend(pass.settle_lapsed()?);
        report.problems.extend(pass.judges.problems());
        self.start_logging()?;
        Ok(report)
    }

    fn is_empty(&self) -> Result<bool> {
        self.read(|connection| Ok(!connection.prepare_cached("SELECT 1 FROM runs")?.exists([])?))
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
        let progress = Progress { logs_total: sets.len(), bytes_total, ..Progress::default() };
        std::thread::scope(|scope| {
            let (sender, jobs) = mpsc::sync_channel(MOST_WAITING_JOBS);
            let (worker, cancel) = (Worker { pass: self, jobs: sender }, options.cancel);
            scope.spawn(move || {
                // Workers end before a set that is read alone, since only then does it get the memory that they held.
                let mut stretches = sets.chunk_by(|one, next| Budget::has_room_beside(one.bytes().max(next.bytes())));
                stretches.all(|stretch| read_side_by_side(stretch, &worker, sets.len() > MANY_SETS, cancel))
            });
            Writer::new(self, progress, report).serve(jobs, options.progress)
        })
    }
}

/// Returns whether it got through them all.
fn read_side_by_side(sets: &[&LogSet], worker: &Worker, are_many: bool, cancel: &AtomicBool) -> bool {
    let next = AtomicUsize::new(0);
    let work = || {
        // With work for every core, handing parts of a session to other threads only costs time.
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        let _own_pool = are_many.then(|| alone.build());
        let mut unread = std::iter::from_fn(|| sets.get(next.fetch_add(1, Ordering::Relaxed)));
        unread.all(|set| !cancel.load(Ordering::Relaxed) && worker.take(set))
    };
    std::thread::scope(|scope| {
        let count = rayon::current_num_threads().min(MOST_WORKERS).min(sets.len());
        let threads: Vec<_> = (0..count).map(|_| scope.spawn(work)).collect();
        threads.into_iter().all(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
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
