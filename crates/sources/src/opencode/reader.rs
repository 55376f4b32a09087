//! Reads a data folder's stores, decoding again only the sessions that changed.

use super::database::Database;
use super::replay::{self, Replay};
use super::run::{self, Member};
use super::storage;
use super::store::{Generation, Records, Session};
use crate::{Context, LogSet, Reader, Reading};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use told_core::Problem;

/// Rows are fetched by one thread and decoded by all, this many sessions at a time.
const BATCH: usize = 64;

#[derive(Default)]
pub struct StoreReader {
    sessions: BTreeMap<String, Known>,
}

struct Known {
    session: Session,
    /// Nothing for a session that took part in no delegation.
    replay: Option<Replay>,
}

impl Reader for StoreReader {
    fn read(&mut self, logs: &LogSet, context: &Context) -> Reading {
        let mut reading = Reading::default();
        if !self.catch_up(logs, &mut reading.problems) {
            // It is open now, so the second reading takes locks.
            (self.sessions, reading) = Default::default();
            self.catch_up(logs, &mut reading.problems);
        }
        let mut families: BTreeMap<&str, Vec<Member>> = BTreeMap::new();
        for Known { session, replay } in self.sessions.values() {
            let Some(replay) = replay else { continue };
            let parent = |id: &&str| self.sessions.get(*id)?.session.parent.as_deref();
            let mut seen = FxHashSet::default();
            let line: Vec<&str> =
                std::iter::successors(Some(session.id.as_str()), parent).take_while(|id| seen.insert(*id)).collect();
            // In a cycle, every member must settle on the same root.
            let top = line[line.len() - 1];
            let cycle = line.iter().skip_while(|id| Some(**id) != parent(&top));
            families.entry(cycle.min().copied().unwrap_or(top)).or_default().push((session, replay));
            reading.problems.extend(replay.problems.iter().cloned());
            for kind in &replay.skipped {
                *reading.skipped.entry(kind.clone()).or_default() += 1;
            }
        }
        let runs = families.into_par_iter().filter_map(|(root, mut members)| {
            members.sort_by_key(|(session, _)| session.created);
            run::read(root, &members, context)
        });
        let mut files = BTreeMap::new();
        for family in runs.collect::<Vec<_>>() {
            reading.runs.extend(family.runs);
            reading.problems.extend(family.problems);
            files.extend(family.files.into_iter().map(|file| (file.path.clone(), file)));
        }
        reading.files = files.into_values().collect();
        reading.runs.sort_by_key(|run| run.info.started_at);
        reading
    }
}

impl StoreReader {
    /// Says whether what it read can be trusted.
    fn catch_up(&mut self, logs: &LogSet, problems: &mut Vec<Problem>) -> bool {
        let (mut databases, mut listed) = (Vec::new(), Vec::new());
        for file in logs.files.iter().filter(|file| !file.path.to_string_lossy().ends_with("-wal")) {
            let sessions = match storage::root_of(&file.path) {
                Some(_) => storage::session(file).map(|session| vec![session]).map_err(|error| error.to_string()),
                None => Database::open(&file.path)
                    .and_then(|database| {
                        let sessions = database.sessions();
                        databases.push(database);
                        sessions
                    })
                    .map_err(|error| error.to_string()),
            };
            listed.extend(
                sessions.map_err(|cause| problems.push(Problem::new(&file.path, None, cause))).unwrap_or_default(),
            );
        }
        listed.sort_by(|a, b| a.id.cmp(&b.id).then((b.generation, b.stamp).cmp(&(a.generation, a.stamp))));
        listed.dedup_by(|a, b| a.id == b.id);
        let parents: FxHashSet<String> = listed.iter().filter_map(|session| session.parent.clone()).collect();
        let is_related = |session: &Session| session.parent.is_some() || parents.contains(&session.id);

        let mut known: FxHashMap<String, Known> = std::mem::take(&mut self.sessions).into_iter().collect();
        let mut changed = Vec::new();
        for session in listed {
            let is_same =
                |known: &Known| (known.session.generation, known.session.stamp) == (session.generation, session.stamp);
            match known
                .remove(&session.id)
                .filter(|known| is_same(known) && (known.replay.is_some() || !is_related(&session)))
            {
                Some(known) => drop(self.sessions.insert(session.id.clone(), Known { session, ..known })),
                None => changed.push(session),
            }
        }
        for batch in changed.chunks(BATCH) {
            let fetch = |session: &Session| {
                let database = databases.iter().find(|database| database.path == session.log)?;
                let complain =
                    |error| problems.push(Problem::new(&session.log, None, format!("session {}: {error}", session.id)));
                database.records(session).map_err(complain).ok()
            };
            let fetched: Vec<Option<Records>> = batch.iter().map(fetch).collect();
            let decoded = batch.par_iter().zip(fetched).filter_map(|(session, records)| {
                let records =
                    if session.generation == Generation::Files { storage::records(session) } else { records? };
                let replay =
                    (is_related(session) || replay::mentions_spawn(&records)).then(|| Replay::new(session, records));
                Some((session.id.clone(), Known { session: session.clone(), replay }))
            });
            self.sessions.par_extend(decoded);
        }
        !databases.iter().any(Database::was_disturbed)
    }
}

/// The child's own session, without the rest of its store.
pub fn replay_alone(child: &told_core::Delegation) -> Option<Replay> {
    let log = crate::LogFile::at(child.child_log.as_ref()?.into())?;
    if storage::root_of(&log.path).is_some() {
        let session = storage::session(&log).ok()?;
        return Some(Replay::new(&session, storage::records(&session)));
    }
    let database = Database::open(&log.path).ok()?;
    let copies = database.sessions().ok()?.into_iter().filter(|session| session.id == child.id);
    let session = copies.max_by_key(|session| session.generation)?;
    Some(Replay::new(&session, database.records(&session).ok()?))
}
