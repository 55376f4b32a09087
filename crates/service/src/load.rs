//! Turns a target into inspected runs.

use crate::{Environment, Error};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use told_core::{InspectedRun, Inspection, Problem, Timestamp, Turn, TurnRole};
use told_report::Report;
use told_sources::{Context, LogSet, Reading, Snapshots};
use told_store::{Filter, Found, IndexOptions, Store, StoreError};

const LAST: &str = "last";

#[derive(Debug, Default)]
pub struct Loaded {
    /// Its runs are oldest first.
    pub report: Report,
    /// How many records of each unknown type were skipped.
    pub skipped: BTreeMap<String, usize>,
}

/// Told how many bytes of logs are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A path, an id or `last`; with no target, this machine's own logs. A path leaves the library as it is.
pub fn load(target: Option<&str>, environment: &Environment, progress: Progress) -> Result<Loaded, Error> {
    let Some(target) = target else { return read_logs(None, environment, progress) };
    let path = Path::new(target);
    if told_report::is_report(path) {
        Ok(Loaded { report: told_report::open(path)?, ..Loaded::default() })
    } else if path.exists() || path.components().count() > 1 {
        read_logs(Some(path), environment, progress)
    } else if environment.has_library() {
        from_library(target, environment)
    } else {
        let mut loaded = read_logs(None, environment, progress)?;
        keep_only(&mut loaded.report, target)?;
        Ok(loaded)
    }
}

fn read_logs(path: Option<&Path>, environment: &Environment, progress: Progress) -> Result<Loaded, Error> {
    told_core::tokens::warm_up();
    let sets = told_sources::discover(path, &environment.machine)?;
    // Kept copies of files only improve the evidence, so logs are read even if the library cannot be.
    let library = environment.library_folder().exists().then(|| environment.library().ok()).flatten();
    let kept = library.as_ref().and_then(|library| library.snapshots().ok());
    let context = Context { snapshots: kept.as_ref().map(|kept| kept as &dyn Snapshots), ..environment.context() };
    let read = |_: &LogSet, mut reading: Reading| {
        let inspect = |run: told_core::Run| {
            let config = environment.configs.load(run.info.local_project.as_deref().map(Path::new))?;
            Ok(told_core::inspect(run, &config))
        };
        let runs = reading.runs.drain(..).map(inspect).collect::<Result<Vec<_>, Error>>()?;
        Ok::<_, Error>((runs, reading.problems, reading.skipped))
    };
    let mut all = Loaded::default();
    for outcome in read_each(&sets, &context, progress, read).into_iter().rev() {
        let (runs, problems, skipped) = outcome?;
        all.report.runs.extend(runs);
        all.report.problems.extend(problems);
        skipped.into_iter().for_each(|(name, count)| *all.skipped.entry(name).or_default() += count);
    }
    // Every session of a project meets the same unreadable definition.
    let mut seen = HashSet::new();
    all.report.problems.retain(|Problem { file, line, cause }| seen.insert((file.clone(), *line, cause.clone())));
    all.report.runs.sort_by_key(|run| run.info.started_at);
    drop_copies(&mut all.report.runs);
    Ok(all)
}

/// Reads the sets in parallel, keeping of each only what `digest` makes of it.
pub(crate) fn read_each<T: Send>(
    sets: &[LogSet],
    context: &Context,
    progress: Progress,
    digest: impl Fn(&LogSet, Reading) -> T + Sync,
) -> Vec<T> {
    let (done, total) = (AtomicU64::new(0), sets.iter().map(LogSet::bytes).sum());
    let read = |set: &LogSet| {
        let digested = digest(set, set.read(context));
        progress(done.fetch_add(set.bytes(), Ordering::Relaxed) + set.bytes(), total);
        digested
    };
    sets.par_iter().map(read).collect()
}

fn from_library(given: &str, environment: &Environment) -> Result<Loaded, Error> {
    let library = environment.library()?;
    if given == LAST {
        index_newer_logs(&library, environment)?;
    }
    let run = match library.resolve(given) {
        Err(StoreError::NotFound(_)) => return Err(Error::UnknownTarget(given.into())),
        Err(other) => return Err(other.into()),
        Ok(Found::Run(id)) => library.run(&id)?,
        Ok(Found::Delegation { id, run }) => {
            let mut turns = Vec::new();
            for (index, turn) in library.window(&id)? {
                turns.resize(turns.len().max(index + 1), Turn::new(TurnRole::Result, ""));
                turns[index] = turn;
            }
            InspectedRun { info: library.run_info(&run)?, turns, delegations: vec![library.delegation(&id)?] }
        }
    };
    let mut report = Report { runs: vec![run], ..Report::default() };
    report.retain(|_| true);
    Ok(Loaded { report, ..Loaded::default() })
}

/// The last delegation may have been made since the library was last brought up to date.
fn index_newer_logs(library: &Store, environment: &Environment) -> Result<(), Error> {
    let newest =
        library.list(&Filter { limit: Some(1), ..Filter::default() })?.rows.pop().and_then(|row| row.spawned_at);
    let mut sets = told_sources::discover(None, &environment.machine)?;
    sets.retain(|set| Timestamp::try_from(set.modified()).ok() >= newest);
    let (context, configs) = (environment.context(), &environment.configs);
    library.index(&sets, &IndexOptions { context, configs, progress: &|_| {}, cancel: &AtomicBool::new(false) })?;
    Ok(())
}

/// Keeps the run or delegation that an id, the start of one, or `last` stands for.
fn keep_only(report: &mut Report, given: &str) -> Result<(), Error> {
    let all = report.delegations().map(|(_, inspection)| &inspection.facts);
    let ids: BTreeSet<&str> = if given == LAST {
        all.max_by_key(|facts| facts.spawned_at).map(|facts| &*facts.id).into_iter().collect()
    } else {
        all.filter_map(|facts| [&*facts.run, &*facts.id].into_iter().find(|id| id.starts_with(given))).collect()
    };
    let id = match ids.first() {
        None => return Err(Error::UnknownTarget(given.into())),
        // A whole id sorts before those that it is the start of.
        Some(&first) if first == given || ids.len() == 1 => first.to_owned(),
        Some(_) => {
            return Err(Error::AmbiguousId { given: given.into(), ids: ids.into_iter().map(Into::into).collect() });
        }
    };
    report.retain(|Inspection { facts, .. }| facts.id == id || facts.run == id);
    report.problems.clear();
    Ok(())
}

/// A forked or resumed session repeats earlier spawns. Each stays with the first run that saw most of it.
fn drop_copies(runs: &mut Vec<InspectedRun>) {
    let mut best = HashMap::new();
    for (index, run) in runs.iter().enumerate() {
        for Inspection { facts, .. } in &run.delegations {
            let (keeper, completeness) = best.entry(facts.id.clone()).or_insert((index, facts.completeness()));
            if facts.completeness() > *completeness {
                (*keeper, *completeness) = (index, facts.completeness());
            }
        }
    }
    for (index, run) in runs.iter_mut().enumerate() {
        run.delegations.retain(|inspection| best[&inspection.facts.id].0 == index);
    }
    runs.retain(|run| !run.delegations.is_empty());
}
