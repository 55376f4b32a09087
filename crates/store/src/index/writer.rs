//! Writes what the workers hand over, in the order handed, and commits a few times a second.

use super::handed::Stage;
use super::held::note_copy;
use super::transaction::Transaction;
use super::update::Update;
use super::{IndexReport, Pass, Progress};
use crate::database::execute;
use crate::packs::Pack;
use crate::texts::Hash;
use crate::{Result, StoreError, snapshots, turns};
use rustc_hash::FxHashSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use told_core::{Problem, Timestamp};
use told_sources::FileCopy;

const FIRST_COMMIT: Duration = Duration::from_millis(100);
/// A first index keeps its open transaction in memory.
const MOST_PACKS: usize = 120;
const COMMIT_INTERVAL: Duration = Duration::from_millis(300);

pub enum Job {
    /// Comes before the runs that refer to them.
    Texts(Pack),
    Run(Box<Update>),
    /// The run repeats a delegation that another run keeps.
    Copy {
        delegation: String,
        run: String,
    },
    /// Follows the set's runs, so that it counts as read only once they are in.
    Read(Receipt),
    Done {
        bytes: u64,
        problems: Vec<Problem>,
    },
    /// Commits at once, and then answers.
    Commit(Sender<()>),
    Fail(StoreError),
}

pub struct Receipt {
    pub path_hash: Hash,
    pub stamp: Hash,
    pub read_again_at: Option<Timestamp>,
    pub files: Vec<FileCopy>,
    pub seen: Timestamp,
}

pub struct Writer<'a> {
    pass: &'a Pass<'a>,
    transaction: Transaction<'a>,
    report: &'a mut IndexReport,
    progress: Progress,
    /// The ids of the runs and delegations in the open transaction.
    written: Vec<String>,
    packs: usize,
    /// Runs with unused turns. They are tidied last, since a worker may be counting on what they have.
    untidy: FxHashSet<String>,
}

impl<'a> Writer<'a> {
    pub fn new(pass: &'a Pass, progress: Progress, report: &'a mut IndexReport) -> Self {
        let (written, packs, untidy) = Default::default();
        Self { pass, transaction: Transaction::new(pass.store), report, progress, written, packs, untidy }
    }

    /// Returns when every worker has stopped, or at the first failure.
    pub fn serve(mut self, jobs: Receiver<Job>, tell: &dyn Fn(&Progress)) -> Result<()> {
        let (mut next_commit, mut bytes_committed) = (Instant::now() + FIRST_COMMIT, 0);
        loop {
            match jobs.recv_timeout(next_commit.saturating_duration_since(Instant::now())) {
                Ok(job) => self.take(job)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            let Progress { bytes_done, bytes_total, .. } = self.progress;
            // No work goes on beside the last commit, so it is kept small.
            let is_near_end = (1..(bytes_done - bytes_committed) / 2).contains(&(bytes_total - bytes_done));
            if is_near_end || self.packs >= MOST_PACKS || Instant::now() >= next_commit {
                self.commit()?;
                bytes_committed = bytes_done;
                tell(&self.progress);
                next_commit =
                    Instant::now() + if self.progress.delegations == 0 { FIRST_COMMIT } else { COMMIT_INTERVAL };
            }
        }
        for run in &self.untidy {
            self.transaction.write(|connection, _| turns::tidy(connection, run))?;
        }
        self.commit()?;
        self.report.logs_read = self.progress.logs_done;
        tell(&self.progress);
        Ok(())
    }

    fn take(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Texts(pack) => {
                self.packs += 1;
                self.transaction.write(|connection, _| pack.write(connection))?
            }
            Job::Run(update) => {
                self.written.extend(update.ids().cloned());
                let untidy = self.transaction.write(|connection, words| update.write(connection, words, self.report));
                self.untidy.extend(untidy?);
                self.progress.delegations = self.report.added.len() + self.report.updated.len();
            }
            Job::Copy { delegation, run } => {
                self.transaction.write(|connection, _| note_copy(connection, &delegation, &run))?
            }
            Job::Read(Receipt { path_hash, stamp, read_again_at, files, seen }) => {
                self.transaction.write(|connection, _| {
                    snapshots::write(connection, &files, seen)?;
                    let values = (path_hash, stamp, read_again_at.map(Timestamp::as_millisecond));
                    execute(connection, "INSERT OR REPLACE INTO log_sets VALUES (?, ?, ?)", values).map(drop)
                })?
            }
            Job::Done { bytes, problems } => {
                self.progress.logs_done += 1;
                self.progress.bytes_done += bytes;
                self.report.problems.extend(problems);
            }
            Job::Commit(waiting) => {
                self.commit()?;
                let _ = waiting.send(());
            }
            Job::Fail(error) => return Err(error),
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        self.transaction.commit()?;
        self.packs = 0;
        self.pass.handed.set(&std::mem::take(&mut self.written), Stage::Committed);
        Ok(())
    }
}
