//! Brings the library's copy of a run up to date with a reading of some of its delegations.

use super::judge::{Judge, Judges};
use super::{IndexReport, rejudge};
use crate::database::{column, execute, revise, select};
use crate::read::{concurrent_groups, find_run, run_info};
use crate::record::{self, EncodedRun, Entry, Stored};
use crate::search::PendingWords;
use crate::texts::{Hash, Unpacker, unfilled};
use crate::turns::{Batches, Window};
use crate::{Result, merge, notes};
use rusqlite::Connection;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use told_core::{Delegation, Inspection, Run, RunInfo, Turn};

pub struct Update<'a> {
    connection: &'a Connection,
    words: &'a mut PendingWords,
    judges: &'a Judges<'a>,
    report: &'a mut IndexReport,
    info: RunInfo,
    unpacker: Unpacker<'a>,
    batches: Batches,
    /// The library's id for each delegation that the reading knows by another.
    known_as: FxHashMap<String, String>,
    /// The keys that were written, each with whether it is just as the worker judged it among the others.
    written: FxHashMap<i64, bool>,
}

impl<'a> Update<'a> {
    pub fn write(
        connection: &'a Connection,
        words: &'a mut PendingWords,
        judges: &'a Judges,
        report: &'a mut IndexReport,
        run: EncodedRun,
        judged_by: Hash,
    ) -> Result<()> {
        let EncodedRun { info, batches, entries } = run;
        batches.iter().try_for_each(|batch| batch.write(connection))?;
        let stored_info = find_run(connection, &info.id)?;
        let info = stored_info.clone().into_iter().fold(info, |fresh, stored| merge::run_info(stored, fresh));
        // The run comes first, so that no delegation is left without one if a damaged record ends the update.
        record::write_run_info(connection, &info, Some(&judged_by))?;
        let (batches, known_as, written) = Default::default();
        let unpacker = Unpacker::new(connection);
        let mut update = Self { connection, words, judges, report, info, unpacker, batches, known_as, written };
        for entry in entries {
            match update.stored_id(&entry, stored_info.is_some())? {
                Some(id) => update.merge(&id, entry)?,
                None => update.add(entry)?,
            }
        }
        let Self { info, words, report, written, .. } = update;
        if stored_info.is_some_and(|stored| stored != info) {
            record::write_run_info(connection, &info, Some(&judged_by))?;
            revise(connection)?;
        }
        // Some rules compare children that ran at the same time, and the worker may have seen only some of them.
        if !written.is_empty() {
            let judge = judges.of(info.local_project.as_deref());
            for keys in concurrent_groups(connection, &info.id)? {
                let is_judged = keys.iter().all(|key| written.get(key) == Some(&true));
                if keys.len() > 1 && !is_judged && keys.iter().any(|key| written.contains_key(key)) {
                    report.updated.extend(rejudge::judge_together(connection, words, &info, &keys, &judge, false)?);
                }
            }
        }
        record::delete_run_if_empty(connection, &info.id)
    }

    /// The id under which the library has this delegation, if it does.
    fn stored_id(&mut self, entry: &Entry, has_run: bool) -> Result<Option<String>> {
        let same_id = column(self.connection, "SELECT id FROM delegations WHERE id = ?", [&entry.row.id])?.pop();
        if same_id.is_some() || !has_run {
            return Ok(same_id);
        }
        // In some releases only the parent's log names the spawning call, so without it a child is read under its own id.
        let sql = "SELECT id, key FROM delegations WHERE run = ? AND agent_id = ?";
        let values = (&self.info.id, &entry.agent_id);
        for (id, key) in select::<(String, i64)>(self.connection, sql, values, |row| Ok(row.try_into()?))? {
            let has_window = Stored::by_id(&mut self.unpacker, &id)?.inspection.facts.window.is_some();
            if has_window != entry.has_window && !self.written.contains_key(&key) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn add(&mut self, entry: Entry) -> Result<()> {
        self.report.added.push(entry.row.id.clone());
        if entry.row.parent.as_ref().is_some_and(|parent| self.known_as.contains_key(parent)) {
            let fresh = self.decode(entry)?;
            return self.write_anew(fresh, &self.info.clone());
        }
        self.written.insert(entry.write(self.connection, self.words)?, true);
        Ok(())
    }

    fn merge(&mut self, stored_id: &str, entry: Entry) -> Result<()> {
        let sql = "SELECT key, record = ? AND turns = ? FROM delegations JOIN inspections USING (key) WHERE id = ?";
        let values = (&entry.record.compressed, &entry.window.0, stored_id);
        let (key, is_same): (i64, bool) =
            self.connection.prepare_cached(sql)?.query_row(values, |row| row.try_into())?;
        if is_same {
            return Ok(());
        }
        let (stored, fresh) = (Stored::by_id(&mut self.unpacker, stored_id)?, self.decode(entry)?);
        let (was, is) = (&stored.inspection.facts, &fresh.inspection.facts);
        // A forked or resumed session repeats delegations. Each stays with the run that saw most of it, else the earlier.
        let stored_run = if was.run == is.run { self.info.clone() } else { run_info(self.connection, &was.run)? };
        let seniority = |run: &RunInfo| Reverse((run.started_at, run.ended_at, run.id.clone()));
        let stays_in_its_run = was.run != is.run
            && (was.completeness(), seniority(&stored_run)) > (is.completeness(), seniority(&self.info));
        let (older, newer, run) =
            if stays_in_its_run { (&fresh, &stored, stored_run) } else { (&stored, &fresh, self.info.clone()) };
        let merge::Merged { mut facts, has_fresh_window } =
            merge::delegation(&older.inspection.facts, &newer.inspection.facts);
        facts.run.clone_from(&run.id);
        facts.id.clone_from(if is.window.is_some() { &is.id } else { &was.id });
        if facts.id != is.id {
            self.known_as.insert(is.id.clone(), facts.id.clone());
        }
        if was.run != is.run {
            let other_run = if stays_in_its_run { &is.run } else { &was.run };
            execute(self.connection, "INSERT OR IGNORE INTO copies VALUES (?, ?)", (&facts.id, other_run))?;
        }

        let window = if has_fresh_window { &newer.window } else { &older.window }.clone();
        let inspection = match [newer, older].into_iter().find(|account| account.inspection.facts == facts) {
            Some(account) => account.inspection.clone(),
            None => self.inspect(facts, &window, &run)?,
        };
        let is_same = (&inspection.facts, &inspection.boundary) == (was, &stored.inspection.boundary);
        if is_same && (window == stored.window || self.turns(&window)? == self.turns(&stored.window)?) {
            return Ok(());
        }
        if inspection.facts.id != was.id {
            execute(self.connection, "UPDATE delegations SET id = ? WHERE key = ?", (&inspection.facts.id, key))?;
            notes::rename(self.connection, &was.id, &inspection.facts.id)?;
        }
        for note in notes::on(self.connection, &inspection.facts.id)? {
            let (old_turns, new_turns) = (self.turns(&stored.window)?, self.turns(&window)?);
            notes::keep_in_place(self.connection, note, (was, &old_turns), (&inspection.facts, &new_turns))?;
        }
        self.report.updated.push(inspection.facts.id.clone());
        self.write_anew(Stored { inspection, window }, &run)?;
        record::delete_run_if_empty(self.connection, &was.run)
    }

    fn decode(&mut self, entry: Entry) -> Result<Stored> {
        let mut inspection: Inspection = unfilled(&entry.record.compressed)?;
        self.unpacker.fill(&mut inspection)?;
        let parent = &mut inspection.facts.parent;
        *parent = parent.take().map(|parent| self.known_as.get(&parent).cloned().unwrap_or(parent));
        Ok(Stored { inspection, window: entry.window })
    }

    fn turns(&mut self, window: &Window) -> Result<Vec<Turn>> {
        self.batches.turns(&mut self.unpacker, window)
    }

    fn inspect(&mut self, facts: Delegation, window: &Window, info: &RunInfo) -> Result<Inspection> {
        let run = Run { info: info.clone(), turns: self.turns(window)?, delegations: vec![facts] };
        Ok(told_core::inspect(run, &self.judge_of(info).config).delegations.remove(0))
    }

    fn write_anew(&mut self, stored: Stored, run: &RunInfo) -> Result<()> {
        let judge = self.judge_of(run);
        self.written.insert(rejudge::write_again(self.connection, self.words, run, stored, &judge)?, false);
        Ok(())
    }

    fn judge_of(&self, run: &RunInfo) -> std::sync::Arc<Judge> {
        self.judges.of(run.local_project.as_deref())
    }
}
