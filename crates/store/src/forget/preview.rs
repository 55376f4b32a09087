//! What a forgetting would remove.

use super::{Forget, Forgotten};
use crate::database::{column, select};
use crate::list::{IS_PROJECT, rows};
use crate::record::project_name;
use crate::{Result, StoreError};
use rusqlite::Connection;
use rusqlite::types::Value;
use rustc_hash::FxHashSet;
use std::time::Duration;
use told_core::Timestamp;

const MOST_EXAMPLES: usize = 5;
/// Under a day, so that `1d` is taken as it is even when the clocks change.
const DOUBTFUL_AGE: Duration = Duration::from_secs(22 * 60 * 60);

/// A delegation that is to go.
pub struct Chosen {
    pub key: i64,
    pub id: String,
    pub run: String,
    pub agent_id: Option<String>,
    at: Option<i64>,
}

/// With a project's whole name. It is an error to name something that the library does not have.
pub fn resolved(connection: &Connection, what: &Forget) -> Result<Forget> {
    match what {
        Forget::Project(given) => {
            let (sql, given) = (
                format!("SELECT DISTINCT project FROM delegations WHERE {}", IS_PROJECT.replace('?', "?1")),
                project_name(given),
            );
            let mut matches: Vec<String> = column(connection, &sql, [&given])?;
            match matches.len() {
                0 => Err(StoreError::NotFound(given)),
                _ if matches.contains(&given) => Ok(Forget::Project(given)),
                1 => Ok(Forget::Project(matches.remove(0))),
                _ => Err(StoreError::Ambiguous { given, matches }),
            }
        }
        Forget::Before(_) => Ok(what.clone()),
        Forget::Delegation(id) | Forget::Run(id) => {
            let sql = "SELECT 1 FROM delegations WHERE id = ?1 OR run = ?1
                       UNION ALL SELECT 1 FROM notes WHERE delegation = ?1 UNION ALL SELECT 1 FROM writeups WHERE scope = ?1";
            connection.prepare(sql)?.exists([id])?.then(|| what.clone()).ok_or_else(|| StoreError::NotFound(id.clone()))
        }
    }
}

/// The delegations that it names and all that those spawned, newest first.
pub fn chosen(connection: &Connection, what: &Forget) -> Result<Vec<Chosen>> {
    let (condition, value) = match what {
        Forget::Delegation(id) => ("id = ?", Value::from(id.clone())),
        Forget::Run(id) => ("run = ?", id.clone().into()),
        Forget::Project(project) => ("project = ?", project.clone().into()),
        Forget::Before(time) => ("at < ?", time.as_millisecond().into()),
    };
    let sql = format!(
        "WITH RECURSIVE chosen (key, id, run, agent_id, at) AS (
             SELECT key, id, run, agent_id, at FROM delegations WHERE {condition} UNION
             SELECT child.key, child.id, child.run, child.agent_id, child.at
             FROM chosen JOIN delegations AS child ON child.parent = chosen.id
         ) SELECT * FROM chosen ORDER BY at DESC, key DESC"
    );
    select(connection, &sql, [value], |row| {
        let (key, id, run, agent_id, at) = row.try_into()?;
        Ok(Chosen { key, id, run, agent_id, at })
    })
}

pub fn describe(connection: &Connection, what: &Forget, chosen: &[Chosen]) -> Result<Forgotten> {
    let keys: FxHashSet<i64> = chosen.iter().map(|one| one.key).collect();
    let mut staying: Vec<(i64, String)> =
        select(connection, "SELECT key, run FROM delegations", [], |row| Ok(row.try_into()?))?;
    staying.retain(|(key, _)| !keys.contains(key));
    let staying_runs: FxHashSet<&String> = staying.iter().map(|(_, run)| run).collect();
    let runs: FxHashSet<&String> =
        chosen.iter().map(|one| &one.run).filter(|run| !staying_runs.contains(run)).collect();
    let named = if let Forget::Delegation(id) = what { Some(id) } else { None };
    let ids: FxHashSet<&String> = chosen.iter().map(|one| &one.id).chain(named).collect();
    let noted: Vec<String> = column(connection, "SELECT delegation FROM notes", [])?;
    let times = || chosen.iter().filter_map(|one| Timestamp::from_millisecond(one.at?).ok());
    Ok(Forgotten {
        delegations: chosen.len(),
        runs: runs.len(),
        notes: noted.iter().filter(|id| ids.contains(id)).count(),
        remaining: staying.len(),
        oldest: times().min(),
        newest: times().max(),
        examples: rows(connection, chosen.iter().take(MOST_EXAMPLES).map(|one| &one.key))?,
        doubt: doubt(what).map(Into::into),
        unerased: None,
    })
}

fn doubt(what: &Forget) -> Option<&'static str> {
    match (what, Timestamp::now()) {
        (Forget::Before(time), now) if *time > now => {
            Some("That date is in the future, so it covers everything so far.")
        }
        (Forget::Before(time), now) if *time > now - DOUBTFUL_AGE => {
            Some("That time is less than a day ago, so it covers nearly everything.")
        }
        _ => None,
    }
}
