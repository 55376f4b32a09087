//! Makes a new library, or brings one of an earlier format up to date in one transaction.

use crate::database::{column, execute, json_at, select};
use crate::texts::{Unpacker, unfilled};
use crate::{Result, StoreError, record};
use rusqlite::{Connection, TransactionBehavior};
use std::path::Path;
use told_core::{DelegationFigures, InspectedRun, Inspection, Turn};

const FORMAT: usize = 3;
const SCHEMA: &str = include_str!("schema.sql");

pub fn is_current(connection: &Connection, path: &Path) -> Result<bool> {
    Ok(format_of(connection, path)? == FORMAT)
}

pub fn to_current_format(connection: &mut Connection, path: &Path) -> Result<()> {
    if is_current(connection, path)? {
        return Ok(());
    }
    connection.execute_batch("PRAGMA page_size = 16384")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match format_of(&transaction, path)? {
        0 => transaction.execute_batch(SCHEMA)?,
        2 => from_format_2(&transaction)?,
        // Another process was quicker.
        FORMAT => {}
        other => {
            return Err(StoreError::Unusable { path: path.into(), cause: format!("no release wrote format {other}") });
        }
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}

fn format_of(connection: &Connection, path: &Path) -> Result<usize> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        found if found > FORMAT => Err(StoreError::Newer { path: path.into(), found, known: FORMAT }),
        found => Ok(found),
    }
}

/// Texts, snapshots, notes and writeups stay where they are, and every run is written anew.
fn from_format_2(connection: &Connection) -> Result<()> {
    const REWRITTEN: [&str; 4] = ["runs", "delegations", "inspections", "turn_batches"];
    connection.execute_batch(
        "DROP INDEX delegations_by_run; DROP INDEX running; DROP TABLE log_sets;
         DROP TABLE definitions; DROP TABLE definition_words; DROP TABLE delegation_words",
    )?;
    for table in REWRITTEN {
        connection.execute_batch(&format!("ALTER TABLE {table} RENAME TO old_{table}"))?;
    }
    connection.execute_batch(SCHEMA)?;
    connection.execute_batch("CREATE INDEX old_delegations_by_run ON old_delegations (run, position)")?;
    let sql = "SELECT id, judged_by IS NULL FROM old_runs";
    for (id, is_imported) in select::<(String, bool)>(connection, sql, [], |row| Ok(row.try_into()?))? {
        let run = run_of_format_2(connection, &id).map_err(|error| match error {
            StoreError::Damaged(cause) => StoreError::Damaged(format!(
                "{cause} in run {id}, so it was not upgraded. Restore a backup, or forget that run with the earlier told"
            )),
            other => other,
        })?;
        record::write_run(connection, run, is_imported)?;
    }
    connection.execute_batch(
        "UPDATE delegations SET verdict = old.verdict FROM old_delegations AS old WHERE old.id = delegations.id;
         INSERT INTO forgettings (kind, before, delegations, is_erased)
             SELECT 'earlier', max(iif(kind = 'before', before, NULL)), 0, min(erased) FROM forgotten HAVING count(*);
         INSERT INTO tombstones SELECT 1, kind, subject, before FROM forgotten ORDER BY rowid",
    )?;
    for table in REWRITTEN.map(|table| format!("old_{table}")).into_iter().chain(["forgotten".into()]) {
        execute(connection, &format!("DROP TABLE {table}"), [])?;
    }
    Ok(())
}

/// Format 2 numbers a run's turns by their place in its batches.
fn run_of_format_2(connection: &Connection, id: &str) -> Result<InspectedRun> {
    let mut infos = select(connection, "SELECT info FROM old_runs WHERE id = ?", [id], |row| json_at(row, 0))?;
    let mut run = InspectedRun { info: infos.remove(0), ..InspectedRun::default() };
    let unpacker = &mut Unpacker::new(connection);
    let sql = "SELECT record FROM old_turn_batches WHERE run = ? ORDER BY first_slot";
    for record in column::<Vec<u8>>(connection, sql, [id])? {
        run.turns.extend(unfilled::<Vec<Turn>>(&record)?);
    }
    unpacker.fill(&mut run.turns)?;
    let sql = "SELECT record FROM old_delegations JOIN old_inspections USING (key) WHERE run = ? ORDER BY position";
    for record in column::<Vec<u8>>(connection, sql, [id])? {
        let mut inspection: Inspection = unfilled(&record)?;
        unpacker.fill(&mut inspection)?;
        inspection.figures = DelegationFigures::of(&inspection.facts, inspection.boundary.as_ref());
        run.delegations.push(inspection);
    }
    Ok(run)
}
