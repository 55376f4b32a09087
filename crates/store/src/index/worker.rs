//! Reads sets of logs, one after another, and hands their runs to the writer.

use super::handed::Stage;
use super::live::{self, Live};
use super::update::Update;
use super::writer::{Job, Receipt};
use super::{Pass, path_hash, stamp};
use crate::database::lock;
use crate::texts::{Packer, hash};
use crate::{Result, Store, StoreError};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;
use told_core::{Problem, Run, Status, Timestamp};
use told_sources::{LogSet, Reading};

/// A reader tells a running child from an abandoned one by the clock, so its answer changes while the log does not.
const RUNNING_RECHECK: Duration = Duration::from_secs(5 * 60);
pub const LONGEST_SILENT_RUN: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Worker<'a> {
    pub pass: &'a Pass<'a>,
    pub jobs: SyncSender<Job>,
}

impl Worker<'_> {
    /// Returns whether the writer still takes jobs.
    pub fn take(&self, set: &LogSet) -> bool {
        let _share = self.pass.budget.take(set.bytes());
        // A log that trips a bug must not keep every other log out of the library.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.read(set))).unwrap_or_else(|_| {
            Ok(vec![Problem::new(&set.key, None, "told failed on this log, which is a bug in told")])
        });
        self.send(outcome.map_or_else(Job::Fail, |problems| Job::Done { bytes: set.bytes(), problems })).is_ok()
    }

    pub fn send(&self, job: Job) -> Result<()> {
        self.jobs.send(job).map_err(|_| StoreError::Abandoned)
    }

    pub fn send_update(&self, update: Update) -> Result<()> {
        self.pass.handed.set(update.ids(), Stage::Waiting);
        self.send(Job::Run(update.into()))
    }

    /// Hands over the packer's texts, but for those that are in the library or on their way.
    pub fn send_texts(&self, library: &Store, packer: &mut Packer) -> Result<()> {
        let handed = &self.pass.handed;
        library.read(|connection| packer.drop_known(connection, |hash| handed.has_text(hash)))?;
        for pack in packer.packs() {
            let pack = pack?;
            let hashes = pack.hashes();
            self.send(Job::Texts(pack))?;
            handed.add_texts(hashes);
        }
        Ok(())
    }

    fn read(&self, set: &LogSet) -> Result<Vec<Problem>> {
        let (Pass { live, context, run_locks, .. }, seen) = (self.pass, Timestamp::now());
        let Live { mut reader, mut memory } = live.and_then(|live| live.take(set)).unwrap_or_else(|| Live::new(set));
        let reading = reader.read(set, context);
        let kept = live.filter(|live| live.wants(set)).zip(Some(reader));
        let read_again_at = read_again_at(set, &reading, seen);
        let mut is_remembered = false;
        memory.is_kept = kept.is_some();
        for run in reading.runs {
            let _turn = lock(&run_locks[usize::from(hash(&run.info.id)[0])]);
            is_remembered |= self.absorb(self.library_for(&run)?, run, &mut memory)?;
        }
        // The files of what was forgotten are not brought back either.
        let files = if is_remembered { reading.files } else { Vec::new() };
        let (path_hash, stamp) = (path_hash(set), stamp(set, context));
        self.send(Job::Read(Receipt { path_hash, stamp, read_again_at, files, seen }))?;
        if let Some((live, reader)) = kept {
            live.keep(set, Live { reader, memory });
        }
        Ok(reading.problems)
    }

    /// A library in which any other account of this run or its delegations can be seen.
    fn library_for(&self, run: &Run) -> Result<&Store> {
        match self.pass.handed.stage(run.delegations.iter().map(|facts| &facts.id).chain([&run.info.id])) {
            Stage::NotHanded => Ok(self.pass.blank.as_ref().unwrap_or(self.pass.store)),
            Stage::Committed => Ok(self.pass.store),
            Stage::Waiting => {
                let (sender, answer) = mpsc::channel();
                self.send(Job::Commit(sender))?;
                answer.recv().map(|()| self.pass.store).map_err(|_| StoreError::Abandoned)
            }
        }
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
