//! Takes in a run that is already inspected, such as one from a JSON report.

use super::layout::{Layout, window};
use super::transaction::Transaction;
use super::update::Update;
use super::{IndexReport, Judge};
use crate::database::column;
use crate::texts::Packer;
use crate::{Result, Store, forget, turns};
use told_core::{Config, InspectedRun};

impl Store {
    /// Keeps its findings and figures as they are, in place of any run with its id.
    pub fn import(&self, run: InspectedRun) -> Result<()> {
        let _exclusive = self.exclusive()?;
        let InspectedRun { info, turns, delegations } = run;
        if delegations.is_empty() {
            return Ok(());
        }
        let (id, mut packer) = (info.id.clone(), Packer::default());
        let mut layout = Layout::new(turns, &[], &[], &[], &mut packer.hashes);
        let placement = layout.place(delegations.iter().flat_map(|inspection| window(&inspection.facts)));
        let update = Update::new(info, placement, delegations, &Judge::new(Config::default(), None), &mut packer)?;
        let mut transaction = Transaction::new(self);
        transaction.write(|connection, words| {
            let replaced: Vec<i64> = column(connection, "SELECT key FROM delegations WHERE run = ?", [&id])?;
            replaced.iter().try_for_each(|&key| forget::delete_delegation(connection, key))?;
            turns::tidy(connection, &id)?;
            packer.write(connection)?;
            let untidy = update.write(connection, words, &mut IndexReport::default())?;
            untidy.iter().try_for_each(|run| turns::tidy(connection, run))
        })?;
        transaction.commit()
    }
}
