//! Turns a target into inspected runs.

use crate::{Environment, Error};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use told_core::{InspectedRun, Inspection, Problem};
use told_sources::LogSet;

#[derive(Debug, Default)]
pub struct Loaded {
    /// Oldest first.
    pub runs: Vec<InspectedRun>,
    pub problems: Vec<Problem>,
    /// How many records of each unknown type were skipped.
    pub skipped: BTreeMap<String, usize>,
}

/// Told how many bytes of logs are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

impl Loaded {
    /// Every delegation with its run, in the order of spawning.
    pub fn delegations(&self) -> Vec<(&InspectedRun, &Inspection)> {
        let mut all: Vec<_> =
            self.runs.iter().flat_map(|run| run.delegations.iter().map(move |one| (run, one))).collect();
        all.sort_by_key(|(_, inspection)| inspection.facts.spawned_at);
        all
    }
}

/// Reads a log, a folder or a copy of a home folder; with no target, this machine's own logs. It writes nothing.
pub fn load(target: Option<&str>, environment: &Environment, progress: Progress) -> Result<Loaded, Error> {
    read_logs(target.map(Path::new), environment, progress)
}

fn read_logs(path: Option<&Path>, environment: &Environment, progress: Progress) -> Result<Loaded, Error> {
    told_core::tokens::warm_up();
    let sets = told_sources::discover(path, &environment.machine)?;
    let (done, total) = (AtomicU64::new(0), sets.iter().map(LogSet::bytes).sum());
    let read = |set: &LogSet| {
        let loaded = read_set(set, environment);
        progress(done.fetch_add(set.bytes(), Ordering::Relaxed) + set.bytes(), total);
        loaded
    };
    let mut all = Loaded::default();
    for loaded in sets.par_iter().rev().map(read).collect::<Result<Vec<_>, _>>()? {
        all.runs.extend(loaded.runs);
        all.problems.extend(loaded.problems);
        loaded.skipped.into_iter().for_each(|(name, count)| *all.skipped.entry(name).or_default() += count);
    }
    all.runs.sort_by_key(|run| run.info.started_at);
    drop_copies(&mut all.runs);
    Ok(all)
}

fn read_set(set: &LogSet, environment: &Environment) -> Result<Loaded, Error> {
    let reading = set.read(&environment.context());
    let inspect = |run: told_core::Run| {
        let config = environment.configs.load(run.info.local_project.as_deref().map(Path::new))?;
        Ok(told_core::inspect(run, &config))
    };
    let runs = reading.runs.into_iter().map(inspect).collect::<Result<_, Error>>()?;
    Ok(Loaded { runs, problems: reading.problems, skipped: reading.skipped })
}

/// A forked or resumed session repeats earlier spawns. Each stays with the first run that saw most of it.
fn drop_copies(runs: &mut Vec<InspectedRun>) {
    let mut best = HashMap::new();
    for (index, run) in runs.iter().enumerate() {
        for Inspection { facts, .. } in &run.delegations {
            let account = (facts.completeness(), std::cmp::Reverse(index));
            let kept = best.entry(facts.id.clone()).or_insert(account);
            *kept = account.max(*kept);
        }
    }
    for (index, run) in runs.iter_mut().enumerate() {
        run.delegations.retain(|inspection| best[&inspection.facts.id].1.0 == index);
    }
    runs.retain(|run| !run.delegations.is_empty());
}
