//! A run's changes, encoded and ready to be inserted.

use super::held::{Held, note_copy};
use super::layout::Placement;
use super::{IndexReport, Judge};
use crate::database::execute;
use crate::forget::delete_delegation;
use crate::read::find_run;
use crate::record::{Entry, PendingWords};
use crate::texts::{Hash, Packer};
use crate::turns::{self, BATCH_TURNS, Batch};
use crate::{Result, notes};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use told_core::{Inspection, RunInfo, Span};

pub struct Update {
    info: RunInfo,
    order: Vec<Span>,
    batches: Vec<Batch>,
    leaves_unused: bool,
    pub entries: Vec<Entry>,
    /// The place in the run of each delegation that is written or has moved.
    pub positions: FxHashMap<String, usize>,
    /// The old and new id of each delegation that a parent's log has since named.
    pub renamed: Vec<(String, String)>,
    pub judged_by: Option<Hash>,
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
        let positions = inspections.iter().map(|inspection| inspection.facts.id.clone()).zip(0..).collect();
        let entry = |mut inspection: Inspection| {
            turns::renumber(&mut inspection, &slots);
            inspection.facts.run.clone_from(&info.id);
            Entry::new(inspection, &info, judge, packer)
        };
        let entries = inspections.into_iter().map(entry).collect::<Result<_>>()?;
        // The turns come second, so that opening the run's delegations unpacks none of them.
        let batches = new_turns.chunks(BATCH_TURNS).zip((first_new_slot..).step_by(BATCH_TURNS));
        let batches = batches.map(|(turns, slot)| Batch::new(slot, turns.to_vec(), packer)).collect::<Result<_>>()?;
        let (renamed, judged_by) = Default::default();
        Ok(Self { info, order, batches, entries, leaves_unused, positions, renamed, judged_by })
    }

    /// Of the run, and of the delegations that are written.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().map(|entry| &entry.row.id).chain([&self.info.id])
    }

    /// Returns the runs that it left with unused turns.
    pub fn write(
        self,
        connection: &Connection,
        words: &mut PendingWords,
        report: &mut IndexReport,
    ) -> Result<FxHashSet<String>> {
        let info = &self.info;
        write_info(connection, info, self.judged_by, &self.order)?;
        self.batches.iter().try_for_each(|batch| batch.write(connection, &info.id))?;
        for (old, new) in &self.renamed {
            Held::of(connection, old)?.iter().try_for_each(|held| delete_delegation(connection, held.key))?;
            notes::rename(connection, old, new)?;
        }
        let sql = "UPDATE delegations SET position = ?1 WHERE id = ?2 AND run = ?3 AND position != ?1";
        for (id, position) in &self.positions {
            execute(connection, sql, (position, id, &info.id))?;
        }
        let mut untidy: FxHashSet<String> = self.leaves_unused.then(|| info.id.clone()).into_iter().collect();
        for entry in self.entries {
            let id = entry.row.id.clone();
            // Another worker may have written a copy of it since this one looked.
            let held = Held::of(connection, &id)?;
            if let Some(rival) = held.as_ref().filter(|held| held.run != info.id) {
                let is_lost = rival.prevails(connection, entry.completeness, info)?;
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
    let stored = find_run(connection, &info.id)?;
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
