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
    judge: &'a Judge,
    report: &'a mut IndexReport,
    info: RunInfo,
    unpacker: Unpacker<'a>,
    batches: Batches,
    /// The library's id for each delegation that the reading knows by another.
    known_as: FxHashMap<String, String>,
    /// The keys that were written, each with whether it is just as the worker judged it among the others.
    written: FxHashMap<i64, bool>,
}

impl Update<'_> {
    pub fn write(
        connection: &Connection,
        words: &mut PendingWords,
        judges: &Judges,
        report: &mut IndexReport,
        run: EncodedRun,
        judged_by: Hash,
    ) -> Result<()> {
        let EncodedRun { info, batches, entries } = run;
        batches.iter().try_for_each(|batch| batch.write(connection))?;
        let stored_info = find_run(connection, &info.id)?;
        let info = stored_info.clone().into_iter().fold(info, |fresh, stored| merge::run_info(stored, fresh));
        // The run comes first, so that no delegation is left without one if a damaged record ends the update.
        record::write_run_info(connection, &info, Some(&judged_by))?;
        if stored_info.as_ref().is_some_and(|stored| *stored != info) {
            revise(connection)?;
        }
        let (judge, unpacker) = (&*judges.of(info.local_project.as_deref()), Unpacker::new(connection));
        let (batches, known_as, written) = Default::default();
        let mut update = Update { connection, words, judge, report, info, unpacker, batches, known_as, written };
        for mut entry in entries {
            entry.row.project.clone_from(&update.info.project);
            match update.stored_id(&entry, stored_info.is_some())? {
                Some(id) => update.merge(&id, entry)?,
                None => update.add(entry)?,
            }
        }
        let Update { info, words, report, written, .. } = update;
        // Some rules compare children that ran at the same time, and the worker may have seen only some of them.
        if !written.is_empty() {
            for keys in concurrent_groups(connection, &info.id)? {
                let is_judged = keys.iter().all(|key| written.get(key) == Some(&true));
                if keys.len() > 1 && !is_judged && keys.iter().any(|key| written.contains_key(key)) {
                    report.updated.extend(rejudge::judge_together(connection, words, &info, &keys, judge, false)?);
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
            return self.write_anew(fresh);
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
        if was.run != is.run && !self.takes_over(was, is)? {
            return Ok(());
        }
        let merge::Merged { mut facts, has_fresh_window } = merge::delegation(was, is);
        facts.run.clone_from(&is.run);
        facts.id.clone_from(if is.window.is_some() { &is.id } else { &was.id });
        if facts.id != is.id {
            self.known_as.insert(is.id.clone(), facts.id.clone());
        }

        let window = if has_fresh_window { &fresh.window } else { &stored.window }.clone();
        let inspection = match [&fresh, &stored].into_iter().find(|account| account.inspection.facts == facts) {
            Some(account) => account.inspection.clone(),
            None => self.inspect(facts, &window)?,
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
        self.write_anew(Stored { inspection, window })?;
        record::delete_run_if_empty(self.connection, &was.run)
    }

    /// A forked or resumed session repeats delegations. Each goes to the run that saw most of it, else to the earlier.
    fn takes_over(&self, stored: &Delegation, fresh: &Delegation) -> Result<bool> {
        let claim = |facts: &Delegation, run: &RunInfo| {
            (facts.completeness(), Reverse((run.started_at, run.ended_at, run.id.clone())))
        };
        let takes_over = claim(fresh, &self.info) > claim(stored, &run_info(self.connection, &stored.run)?);
        let other_run = if takes_over { &stored.run } else { &fresh.run };
        execute(self.connection, "INSERT OR IGNORE INTO copies VALUES (?, ?)", (&stored.id, other_run))?;
        Ok(takes_over)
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

    fn inspect(&mut self, facts: Delegation, window: &Window) -> Result<Inspection> {
        let run = Run { info: self.info.clone(), turns: self.turns(window)?, delegations: vec![facts] };
        Ok(told_core::inspect(run, &self.judge.config).delegations.remove(0))
    }

    fn write_anew(&mut self, stored: Stored) -> Result<()> {
        self.written.insert(rejudge::write_again(self.connection, self.words, &self.info, stored, self.judge)?, false);
        Ok(())
    }
}
