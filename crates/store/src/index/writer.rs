//! Writes what the workers send, in the order sent, and commits a few times a second.

use super::transaction::Transaction;
use super::update::Update;
use super::{IndexReport, Pass, Progress, reader_hash};
use crate::database::execute;
use crate::packs::Pack;
use crate::record::EncodedRun;
use crate::texts::Hash;
use crate::{Result, StoreError, problems, snapshots};
use rustc_hash::FxHashSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use told_core::text::distinct;
use told_core::{Problem, Timestamp};
use told_sources::{FileCopy, Place};

const FIRST_COMMIT: Duration = Duration::from_millis(100);
const COMMIT_INTERVAL: Duration = Duration::from_millis(300);
/// A first index keeps its open transaction in memory.
const MOST_PACKS: usize = 120;

pub enum Job {
    /// Comes before the runs that refer to them.
    Texts(Pack),
    Run {
        run: Box<EncodedRun>,
        judged_by: Hash,
    },
    /// Follows a portion's runs, so that the portion counts as read only once they are in.
    Read(Receipt),
    Done {
        path_hash: Hash,
        bytes: u64,
        problems: Vec<Problem>,
    },
    Fail(StoreError),
}

/// How far a set of logs has been read.
pub struct Receipt {
    pub path_hash: Hash,
    /// None unless it was read to the end.
    pub stamp: Option<Hash>,
    pub read_again_at: Option<Timestamp>,
    pub place: Option<Place>,
    pub files: Vec<FileCopy>,
    pub seen: Timestamp,
    pub skipped: usize,
}

pub struct Writer<'a> {
    pub(super) pass: &'a Pass<'a>,
    pub(super) transaction: Transaction<'a>,
    pub(super) report: IndexReport,
    progress: Progress,
    uncommitted_packs: usize,
}

impl<'a> Writer<'a> {
    pub fn new(pass: &'a Pass, progress: Progress) -> Self {
        let transaction = Transaction::new(pass.store);
        Self { pass, transaction, report: IndexReport::default(), progress, uncommitted_packs: 0 }
    }

    /// Returns when every worker has stopped, or at the first failure.
    pub fn serve(&mut self, jobs: Receiver<Job>, tell: &dyn Fn(&Progress)) -> Result<()> {
        let mut next_commit = Instant::now() + FIRST_COMMIT;
        loop {
            let job = jobs.recv_timeout(next_commit.saturating_duration_since(Instant::now()));
            let is_over = matches!(job, Err(RecvTimeoutError::Disconnected));
            job.into_iter().try_for_each(|job| self.take(job))?;
            if is_over || self.uncommitted_packs >= MOST_PACKS || Instant::now() >= next_commit {
                self.transaction.commit()?;
                self.uncommitted_packs = 0;
                self.progress.delegations = self.report.added.len() + self.report.updated.len();
                tell(&self.progress);
                next_commit =
                    Instant::now() + if self.progress.delegations == 0 { FIRST_COMMIT } else { COMMIT_INTERVAL };
            }
            if is_over {
                return Ok(());
            }
        }
    }

    /// Brings up to date what changes without any log changing, and gives the report.
    pub fn finish(mut self) -> Result<IndexReport> {
        self.settle_lapsed()?;
        self.judge_again()?;
        self.pass.judges.keep_settings(&mut self.transaction)?;
        let of_settings = self.pass.judges.problems();
        self.transaction.write(|connection, _| problems::keep(connection, problems::SETTINGS, &of_settings))?;
        self.transaction.commit()?;
        let Self { mut report, progress, .. } = self;
        let added: FxHashSet<&String> = report.added.iter().collect();
        report.updated = distinct(report.updated.iter().filter(|id| !added.contains(id)).cloned());
        report.logs_read = progress.logs_done;
        report.problems = problems::without_repeats([report.problems, of_settings].concat());
        Ok(report)
    }

    /// A damaged record costs only its own run, which must not keep the others out.
    pub(super) fn tolerate_damage(&mut self, run: &str, outcome: Result<()>) -> Result<()> {
        let Err(error @ StoreError::Damaged(_)) = outcome else { return outcome };
        self.report.problems.push(self.pass.store.problem(format!("run {run} was not updated, because {error}")));
        Ok(())
    }

    fn take(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Texts(pack) => {
                self.uncommitted_packs += 1;
                self.transaction.write(|connection, _| pack.write(connection))
            }
            Job::Run { run, judged_by } => {
                let (id, judges, report) = (run.info.id.clone(), &self.pass.judges, &mut self.report);
                let outcome = self
                    .transaction
                    .write(|connection, words| Update::write(connection, words, judges, report, *run, judged_by));
                self.tolerate_damage(&id, outcome)
            }
            Job::Read(Receipt { path_hash, stamp, read_again_at, place, files, seen, skipped }) => {
                self.report.skipped_as_forgotten += skipped;
                let (read_again_at, place) = (read_again_at.map(Timestamp::as_millisecond), place.map(|place| place.0));
                let values = (path_hash, reader_hash(&self.pass.context), stamp, read_again_at, place);
                self.transaction.write(|connection, _| {
                    snapshots::write(connection, &files, seen)?;
                    execute(connection, "INSERT OR REPLACE INTO log_sets VALUES (?, ?, ?, ?, ?)", values).map(drop)
                })
            }
            Job::Done { path_hash, bytes, problems } => {
                self.transaction.write(|connection, _| problems::keep(connection, &path_hash, &problems))?;
                self.progress.logs_done += 1;
                self.progress.bytes_done += bytes;
                self.report.problems.extend(problems);
                Ok(())
            }
            Job::Fail(error) => Err(error),
        }
    }
}
