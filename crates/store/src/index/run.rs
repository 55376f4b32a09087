//! Brings the library's copy of one run up to date with a reading of it.

use super::layout::{Layout, Placement, window};
use super::live::Memory;
use super::{IndexReport, Judge, Pass, merge};
use crate::database::{execute, json_at, lock, select};
use crate::forget::Traces;
use crate::read::{inspection, run_info};
use crate::record::{Entry, PendingWords, completeness, time_of, words_of};
use crate::texts::{Hash, Packer, Unpacker};
use crate::turns::{self, BATCH_TURNS, Batch, as_spans};
use crate::{Result, StoreError};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use told_core::{Delegation, Inspection, Run, RunInfo, Span, Timestamp};

/// What the library has of a delegation, short of its record.
struct Held {
    key: i64,
    run: String,
    position: usize,
    at: Option<i64>,
    completeness: u8,
    reader_version: u32,
    slots: Vec<Span>,
}

/// A run's changes, ready to be inserted.
pub(super) struct Update {
    info: RunInfo,
    order: Vec<Span>,
    batches: Vec<Batch>,
    entries: Vec<Entry>,
    leaves_unused: bool,
    /// The position of every delegation of the run.
    positions: FxHashMap<String, usize>,
}

impl Pass<'_> {
    /// Returns whether the run has anything that is not forgotten.
    pub(super) fn absorb(&self, run: Run, memory: &mut Memory, report: &mut IndexReport) -> Result<bool> {
        let Run { info, turns, delegations } = run;
        let read: Vec<_> = delegations.iter().map(|facts| (facts.id.clone(), time_of(facts, &info))).collect();
        let (mut delegations, forgotten) = self.tombstones.partition(delegations, &info);
        let (stored_info, held, slot_hashes, order) = self.transaction.read(|connection| {
            let id = &info.id;
            let stored_info = run_info(connection, id).map(Some).or_else(absent)?;
            Ok((
                stored_info,
                held_in(connection, "run", id)?,
                turns::slot_hashes(connection, id)?,
                turns::order(connection, id)?,
            ))
        })?;
        let has_main_log =
            delegations.iter().any(|facts| facts.window.is_some()) || held.values().all(|held| held.slots.is_empty());
        let info = stored_info.into_iter().fold(info, |fresh, stored| merge::run_info(stored, fresh, has_main_log));
        let is_remembered = !delegations.is_empty();
        let rivals = self.settle_rivals(&mut delegations, &held, &info)?;
        if delegations.is_empty() {
            return Ok(is_remembered);
        }

        let mut layout = Layout::new(turns, &delegations, &slot_hashes, &order, &mut memory.packer.hashes);
        let (mut changed, mut same_words) = (Vec::new(), FxHashSet::default());
        for fresh in &delegations {
            let Some(held) = held.get(&fresh.id).or(rivals.get(&fresh.id)) else {
                changed.push(fresh.clone());
                continue;
            };
            if held.run == info.id
                && memory.read.get(&fresh.id).is_some_and(|last| layout.in_slots(fresh).as_ref() == Some(last))
            {
                continue;
            }
            let stored =
                self.transaction.read(|connection| stored_facts(connection, &fresh.id, &info.id, &mut layout))?;
            let same_reader = held.reader_version == told_sources::VERSION;
            let merged = merge::uncounted(merge::delegation(&stored, fresh, same_reader));
            if merged != stored || !same_reader {
                same_words.extend((words_of(&merged) == words_of(&stored)).then(|| merged.id.clone()));
                changed.push(merged);
            }
        }

        let judge = self.judges.of(info.local_project.as_deref());
        let turns = self.transaction.read(|connection| layout.turns_for(&changed, connection, &info.id))?;
        let changed_ids: FxHashSet<&str> = changed.iter().map(|facts| facts.id.as_str()).collect();
        let unchanged = held.iter().filter(|(id, _)| !changed_ids.contains(id.as_str()));
        let slots = unchanged.flat_map(|(_, held)| held.slots.iter().flat_map(|span| span.range()));
        let unchanged_windows = as_spans(slots.filter_map(|slot| layout.numbers.get(slot).copied()));
        let mut placement = layout.place(changed.iter().flat_map(window).chain(&unchanged_windows));
        let mut inspected = told_core::inspect(Run { info, turns, delegations: changed }, &judge.config);

        let traces = Traces::of(&forgotten);
        for turn in &mut placement.new_turns {
            traces.erase_from_turn(turn);
        }
        for inspection in &mut inspected.delegations {
            traces.erase_from_history(&mut inspection.facts);
        }
        let packer = &mut memory.packer;
        let mut update = Update::new(inspected.info, placement, inspected.delegations, &judge, packer)?;
        update
            .entries
            .iter_mut()
            .filter(|entry| same_words.contains(&entry.row.id))
            .for_each(|entry| entry.words = None);
        update.positions = positions(read, &held);
        self.transaction.read(|connection| packer.drop_known(connection))?;
        packer.compress()?;
        let untidy = self.transaction.write(|connection, words| {
            packer.write(connection)?;
            for (id, held) in held.iter().filter(|(id, held)| update.positions[*id] != held.position) {
                let values = (update.positions[id], held.key, &held.run);
                execute(connection, "UPDATE delegations SET position = ? WHERE key = ? AND run = ?", values)?;
            }
            update.write(connection, words, Some(judge.hash), report)
        })?;
        lock(&self.untidy).extend(untidy);
        if memory.is_kept {
            memory
                .read
                .extend(delegations.iter().filter_map(|facts| Some((facts.id.clone(), layout.in_slots(facts)?))));
        }
        Ok(true)
    }

    /// Drops the delegations that another run keeps, and returns those that this run takes from another.
    fn settle_rivals(
        &self,
        delegations: &mut Vec<Delegation>,
        held: &FxHashMap<String, Held>,
        info: &RunInfo,
    ) -> Result<FxHashMap<String, Held>> {
        let (mut taken, mut lost) = (FxHashMap::default(), FxHashSet::default());
        self.transaction.read(|connection| {
            for facts in delegations.iter().filter(|facts| !held.contains_key(&facts.id)) {
                for (id, rival) in held_in(connection, "id", &facts.id)? {
                    if prevails(connection, &rival, completeness(facts), info)? {
                        lost.insert(id);
                    } else {
                        taken.insert(id, rival);
                    }
                }
            }
            Ok(())
        })?;
        if !lost.is_empty() {
            self.transaction
                .write(|connection, _| lost.iter().try_for_each(|id| note_copy(connection, id, &info.id)))?;
            delegations.retain(|facts| !lost.contains(&facts.id));
        }
        Ok(taken)
    }
}

impl Update {
    /// The inspections number their turns as the placement does.
    pub fn new(
        info: RunInfo,
        placement: Placement,
        inspections: Vec<Inspection>,
        judge: &Judge,
        packer: &mut Packer,
    ) -> Result<Self> {
        let Placement { slots, order, first_new_slot, new_turns, leaves_unused } = placement;
        let batches = new_turns.chunks(BATCH_TURNS).zip((first_new_slot..).step_by(BATCH_TURNS));
        let batches = batches.map(|(turns, slot)| Batch::new(slot, turns.to_vec(), packer)).collect::<Result<_>>()?;
        let positions = inspections.iter().map(|inspection| inspection.facts.id.clone()).zip(0..).collect();
        let entry = |mut inspection: Inspection| {
            turns::renumber(&mut inspection, &slots);
            inspection.facts.run.clone_from(&info.id);
            Entry::new(inspection, &info, judge, packer)
        };
        let entries = inspections.into_iter().map(entry).collect::<Result<_>>()?;
        Ok(Self { info, order, batches, entries, leaves_unused, positions })
    }

    /// Returns the runs that it left with unused turns.
    pub fn write(
        self,
        connection: &Connection,
        words: &mut PendingWords,
        judged_by: Option<Hash>,
        report: &mut IndexReport,
    ) -> Result<FxHashSet<String>> {
        let info = &self.info;
        write_info(connection, info, judged_by, &self.order)?;
        self.batches.iter().try_for_each(|batch| batch.write(connection, &info.id))?;
        let mut untidy: FxHashSet<String> = self.leaves_unused.then(|| info.id.clone()).into_iter().collect();
        for entry in self.entries {
            let id = entry.row.id.clone();
            // Another worker may have written a copy of it since this one looked.
            let held = held_in(connection, "id", &id)?.remove(&id);
            if let Some(rival) = held.as_ref().filter(|held| held.run != info.id) {
                let is_lost = prevails(connection, rival, entry.completeness, info)?;
                let loser = if is_lost { &info.id } else { &rival.run };
                note_copy(connection, &id, loser)?;
                untidy.insert(loser.clone());
                if is_lost {
                    continue;
                }
            }
            let key = held.map(|held| held.key);
            entry.write(connection, key, self.positions[&id], told_sources::VERSION, words)?;
            if key.is_some() { &mut report.updated } else { &mut report.added }.push(id);
        }
        Ok(untidy)
    }
}

fn write_info(connection: &Connection, info: &RunInfo, judged_by: Option<Hash>, order: &[Span]) -> Result<()> {
    let stored = run_info(connection, &info.id).map(Some).or_else(absent)?;
    if stored.is_some_and(|stored| (&stored.title, &stored.project) != (&info.title, &info.project)) {
        let sql = "UPDATE inspections SET row = json_set(row, '$.run_title', ?, '$.project', ?)
                   WHERE key IN (SELECT key FROM delegations WHERE run = ?)";
        execute(connection, sql, (&info.title, &info.project, &info.id))?;
        execute(connection, "UPDATE delegations SET project = ? WHERE run = ?", (&info.project, &info.id))?;
    }
    // Findings from two configurations match neither, so the next index judges the run again.
    let sql = "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
               SET local_project = ?2, judged_by = iif(judged_by IS ?3, ?3, x''), info = ?4, turn_order = ?5";
    let values =
        (&info.id, &info.local_project, judged_by, serde_json::to_string(info)?, serde_json::to_string(order)?);
    execute(connection, sql, values).map(drop)
}

fn held_in(connection: &Connection, column: &str, value: &str) -> Result<FxHashMap<String, Held>> {
    let sql = format!(
        "SELECT id, key, run, position, at, completeness, reader_version, slots FROM delegations WHERE {column} = ?"
    );
    let held = |row: &rusqlite::Row| {
        let (id, key, run, position, at, completeness, reader_version) = row.try_into()?;
        Ok((id, Held { key, run, position, at, completeness, reader_version, slots: json_at(row, 7)? }))
    };
    Ok(select(connection, &sql, [value], held)?.into_iter().collect())
}

/// Whether the run that holds a delegation keeps it: it saw more of it, or else came first.
fn prevails(connection: &Connection, held: &Held, completeness: u8, challenger: &RunInfo) -> Result<bool> {
    let seniority = |run: &RunInfo| Reverse((run.started_at, run.ended_at, run.id.clone()));
    Ok((held.completeness, seniority(&run_info(connection, &held.run)?)) > (completeness, seniority(challenger)))
}

fn note_copy(connection: &Connection, delegation: &str, run: &str) -> Result<()> {
    execute(connection, "INSERT OR IGNORE INTO copies VALUES (?, ?)", (delegation, run)).map(drop)
}

/// The library's facts, with turns numbered as in the layout of `run`.
fn stored_facts(connection: &Connection, id: &str, run: &str, layout: &mut Layout) -> Result<Delegation> {
    let unpacker = &mut Unpacker::new(connection);
    let mut facts = merge::uncounted(inspection(unpacker, id)?.facts);
    if facts.run == run {
        turns::renumber_window(&mut facts, &layout.numbers);
    } else if facts.window.is_some() {
        let turns = turns::load(unpacker, &facts.run, &facts.window_turns().collect::<Vec<_>>())?;
        facts.window = Some(vec![layout.adopt(turns)]);
    }
    Ok(facts)
}

/// The reading's order, with the delegations that only the library has fitted in by their time.
fn positions(read: Vec<(String, Option<Timestamp>)>, held: &FxHashMap<String, Held>) -> FxHashMap<String, usize> {
    let ids: FxHashSet<&String> = read.iter().map(|(id, _)| id).collect();
    let mut gone: Vec<(&String, &Held)> = held.iter().filter(|(id, _)| !ids.contains(id)).collect();
    gone.sort_by_key(|(_, held)| held.position);
    let (mut gone, mut order) = (gone.into_iter().peekable(), Vec::new());
    for (id, at) in &read {
        let comes_first =
            |(_, held): &(&String, &Held)| (held.at, held.position) <= (at.map(Timestamp::as_millisecond), order.len());
        let earlier: Vec<&String> = std::iter::from_fn(|| gone.next_if(comes_first)).map(|(id, _)| id).collect();
        order.extend(earlier.into_iter().chain([id]));
    }
    order.into_iter().chain(gone.map(|(id, _)| id)).cloned().zip(0..).collect()
}

fn absent<T>(error: StoreError) -> Result<Option<T>> {
    if let StoreError::NotFound(_) = error { Ok(None) } else { Err(error) }
}
