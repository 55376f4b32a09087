//! Children that were running when their logs were last read, and that no reading can settle because the log is gone.

use super::Pass;
use super::transaction::Transaction;
use super::worker::LONGEST_SILENT_RUN;
use crate::Result;
use crate::database::column;
use crate::read::{inspection, run_info};
use crate::record::Entry;
use crate::texts::{Packer, Unpacker};
use std::path::Path;
use told_core::{Delegation, Status, Timestamp};
use told_sources::is_recent;

impl Pass<'_> {
    /// Gives each the status that its log would by now, and returns their ids.
    pub(super) fn settle_lapsed(&self) -> Result<Vec<String>> {
        let sql = "SELECT id FROM inspections INDEXED BY running CROSS JOIN delegations USING (key)
                   WHERE row ->> 'status' = 'running'";
        let (mut transaction, mut settled) = (Transaction::new(self.store), Vec::new());
        for id in self.store.read(|connection| column::<String>(connection, sql, []))? {
            let mut child = self.store.read(|connection| inspection(&mut Unpacker::new(connection), &id))?;
            let Some(last_seen) = lapsed_at(&child.facts) else { continue };
            (child.facts.status, child.facts.ended_at) = (Status::Unknown, Some(last_seen));
            let info = self.store.read(|connection| run_info(connection, &child.facts.run))?;
            let (judge, mut packer) = (self.judges.of(info.local_project.as_deref()), Packer::default());
            told_core::judge(std::slice::from_mut(&mut child), &judge.config);
            let entry = Entry::new(child, &info, &judge, &mut packer)?;
            transaction.write(|connection, words| entry.write_again(connection, words))?;
            settled.push(id);
        }
        transaction.commit()?;
        Ok(settled)
    }
}

fn lapsed_at(facts: &Delegation) -> Option<Timestamp> {
    let times = facts.calls().map(|(_, call)| call.at).chain(facts.replies().map(|reply| reply.at));
    let last_seen = times.chain([facts.spawned_at]).max()??;
    // A log may hold later records than the library keeps the times of, and then its reader decides.
    let has_log = facts.child_log.as_ref().or(facts.parent_log.as_ref()).is_some_and(|log| Path::new(log).exists());
    let has_lapsed =
        if has_log { last_seen < Timestamp::now() - LONGEST_SILENT_RUN } else { !is_recent(Some(last_seen)) };
    has_lapsed.then_some(last_seen)
}
