//! Each project's configuration, and findings computed again when it or the rules have changed.

use super::Pass;
use super::transaction::Transaction;
use crate::Result;
use crate::database::{column, execute, lock, select};
use crate::read::{inspections_of, run_info};
use crate::record::Entry;
use crate::texts::{Hash, Packer, Unpacker, hash};
use crate::verdict::{Classifier, Verdict};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use told_core::{Config, Delegation, Problem, rules};
use told_sources::Configs;

/// Few enough that a note being saved does not wait long for the commit.
const DELEGATIONS_PER_COMMIT: usize = 500;

pub struct Judge {
    pub config: Config,
    pub hash: Hash,
    /// Why the default configuration stands in for the project's own.
    problem: Option<Problem>,
    classifier: Classifier,
}

impl Judge {
    pub fn new(config: Config, problem: Option<Problem>) -> Self {
        let hash = hash(format!("{} {config:?}", rules::VERSION));
        Self { config, hash, problem, classifier: Classifier::default() }
    }

    pub fn verdict(&self, facts: &Delegation) -> Option<Verdict> {
        self.classifier.verdict(facts, &self.config.verdicts)
    }
}

pub struct Judges<'a> {
    configs: &'a Configs,
    by_file: Mutex<FxHashMap<Option<PathBuf>, Arc<Judge>>>,
}

impl<'a> Judges<'a> {
    pub fn new(configs: &'a Configs) -> Self {
        Self { configs, by_file: Mutex::default() }
    }

    /// A broken `told.toml` does not stop the index, since the logs may be gone by the time that it is mended.
    pub fn of(&self, local_project: Option<&str>) -> Arc<Judge> {
        let project = local_project.map(Path::new);
        let load = || match self.configs.load(project) {
            Ok(config) => Judge::new(config, None),
            Err(error) => Judge::new(Config::default(), Some(Problem::new(&error.path, None, error.cause))),
        };
        let file = self.configs.path(project);
        lock(&self.by_file).entry(file).or_insert_with(|| load().into()).clone()
    }

    pub fn problems(&self) -> Vec<Problem> {
        lock(&self.by_file).values().filter_map(|judge| judge.problem.clone()).collect()
    }
}

impl Pass<'_> {
    /// Returns how many delegations it judged.
    pub(super) fn judge_again(&self, cancel: &AtomicBool) -> Result<usize> {
        let sql = "SELECT DISTINCT local_project, judged_by FROM runs WHERE judged_by IS NOT NULL";
        let groups: Vec<(Option<String>, Vec<u8>)> =
            self.store.read(|connection| select(connection, sql, [], |row| Ok((row.get(0)?, row.get(1)?))))?;
        let (mut transaction, mut judged, mut committed) = (Transaction::new(self.store), 0, 0);
        for (project, judged_by) in groups {
            let judge = self.judges.of(project.as_deref());
            if judge.hash[..] == judged_by || judge.problem.is_some() {
                continue;
            }
            let sql = "SELECT id FROM runs WHERE local_project IS ? AND judged_by = ?";
            let runs: Vec<String> = self.store.read(|connection| column(connection, sql, (&project, &judged_by)))?;
            for run in runs.iter().take_while(|_| !cancel.load(Ordering::Relaxed)) {
                judged += self.judge_run(run, &judge, &mut transaction)?;
                if judged - committed >= DELEGATIONS_PER_COMMIT {
                    transaction.commit()?;
                    committed = judged;
                }
            }
        }
        transaction.commit()?;
        Ok(judged)
    }

    fn judge_run(&self, run: &str, judge: &Judge, transaction: &mut Transaction) -> Result<usize> {
        let (info, mut inspections) = self.store.read(|connection| {
            Ok((run_info(connection, run)?, inspections_of(&mut Unpacker::new(connection), run)?))
        })?;
        told_core::judge(&mut inspections, &judge.config);
        let mut packer = Packer::default();
        let entries = inspections.into_iter().map(|inspection| Entry::new(inspection, &info, judge, &mut packer));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        let count = entries.len();
        transaction.write(|connection, words| {
            packer.write(connection)?;
            entries.into_iter().try_for_each(|entry| entry.write_again(connection, words))?;
            execute(connection, "UPDATE runs SET judged_by = ? WHERE id = ?", (judge.hash, run))
        })?;
        Ok(count)
    }
}
