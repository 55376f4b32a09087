//! Computes stored delegations' findings again, when the rules, the settings, a sibling or the passing of time ask for it.

use super::judge::Judge;
use super::worker::LONGEST_SILENT_RUN;
use super::writer::Writer;
use crate::database::{column, execute, select};
use crate::read::{concurrent_groups, run_info};
use crate::record::{Entry, Stored};
use crate::search::PendingWords;
use crate::texts::{Packer, Unpacker};
use crate::{Result, merge};
use rusqlite::Connection;
use std::path::Path;
use told_core::{Delegation, RunInfo, Status, Timestamp};
use told_sources::is_recent;

/// Few enough that a note being saved does not wait long for the commit.
const DELEGATIONS_PER_COMMIT: usize = 500;

impl Writer<'_> {
    /// Judges the runs whose findings come from other rules or settings than today's.
    pub(super) fn judge_again(&mut self) -> Result<()> {
        self.transaction.commit()?;
        let (store, judges, mut committed) = (self.pass.store, &self.pass.judges, 0);
        for (project, judged_by) in store.read(|connection| judges.outdated(connection))? {
            let judge = judges.of(project.as_deref());
            let sql = "SELECT id FROM runs WHERE local_project IS ? AND judged_by = ?";
            let runs: Vec<String> = store.read(|connection| column(connection, sql, (&project, &judged_by)))?;
            for run in runs.iter().take_while(|_| !self.pass.is_cancelled()) {
                let judged = &mut self.report.judged_again;
                let outcome = self.transaction.write(|connection, words| {
                    let info = run_info(connection, run)?;
                    for keys in concurrent_groups(connection, run)? {
                        *judged += judge_together(connection, words, &info, &keys, &judge, true)?.len();
                    }
                    execute(connection, "UPDATE runs SET judged_by = ? WHERE id = ?", (judge.hash, run)).map(drop)
                });
                self.tolerate_damage(run, outcome)?;
                if self.report.judged_again - committed >= DELEGATIONS_PER_COMMIT {
                    self.transaction.commit()?;
                    committed = self.report.judged_again;
                }
            }
        }
        Ok(())
    }

    /// Ends the children that were running when they were last read, and that no reading will settle now.
    pub(super) fn settle_lapsed(&mut self) -> Result<()> {
        let (store, sql) = (self.pass.store, "SELECT id, run FROM delegations WHERE until IS NULL");
        for (id, run) in
            store.read(|connection| select::<(String, String)>(connection, sql, [], |row| Ok(row.try_into()?)))?
        {
            let outcome =
                store.read(|connection| Stored::by_id(&mut Unpacker::new(connection), &id)).and_then(|mut child| {
                    let facts = &mut child.inspection.facts;
                    let Some(last_seen) = lapsed_at(facts) else { return Ok(()) };
                    (facts.status, facts.ended_at) = (Status::Unknown, Some(last_seen));
                    self.report.updated.push(id.clone());
                    self.transaction.write(|connection, words| {
                        write_again(connection, words, &run_info(connection, &run)?, child, &Judge::default())?;
                        execute(
                            connection,
                            "UPDATE runs SET judged_by = x'' WHERE id = ? AND judged_by NOT NULL",
                            [&run],
                        )
                        .map(drop)
                    })
                });
            self.tolerate_damage(&run, outcome)?;
        }
        Ok(())
    }
}

/// Writes those that change, or all of them if the settings are new, and returns their ids.
pub fn judge_together(
    connection: &Connection,
    words: &mut PendingWords,
    run: &RunInfo,
    keys: &[i64],
    judge: &Judge,
    has_new_settings: bool,
) -> Result<Vec<String>> {
    let stored = Stored::by_keys(&mut Unpacker::new(connection), keys)?;
    let (mut inspections, windows): (Vec<_>, Vec<_>) =
        stored.into_iter().map(|one| (one.inspection, one.window)).unzip();
    let before = inspections.clone();
    told_core::judge(&mut inspections, &judge.config);
    let mut written = Vec::new();
    for ((inspection, window), before) in inspections.into_iter().zip(windows).zip(before) {
        if has_new_settings || inspection != before {
            written.push(inspection.facts.id.clone());
            write_again(connection, words, run, Stored { inspection, window }, judge)?;
        }
    }
    Ok(written)
}

/// Writes a delegation that the writer itself has changed, and returns its key.
pub fn write_again(
    connection: &Connection,
    words: &mut PendingWords,
    run: &RunInfo,
    stored: Stored,
    judge: &Judge,
) -> Result<i64> {
    let mut packer = Packer::default();
    let entry = Entry::new(stored, run, judge, &mut packer)?;
    packer.write(connection)?;
    entry.write(connection, words)
}

fn lapsed_at(facts: &Delegation) -> Option<Timestamp> {
    let last_seen = merge::last_activity(facts).max(facts.spawned_at)?;
    // A log may hold later records than the library keeps the times of, and then its reader decides.
    let has_log = facts.child_log.as_ref().or(facts.parent_log.as_ref()).is_some_and(|log| Path::new(log).exists());
    let has_lapsed =
        if has_log { last_seen < Timestamp::now() - LONGEST_SILENT_RUN } else { !is_recent(Some(last_seen)) };
    has_lapsed.then_some(last_seen)
}
