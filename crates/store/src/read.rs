//! Opens runs and delegations by id.

use crate::database::{column, json_at, select};
use crate::texts::Unpacker;
use crate::{Result, Store, StoreError, turns};
use rusqlite::Connection;
use told_core::{InspectedRun, Inspection, RunInfo, Turn};

const MOST_MATCHES_NAMED: usize = 4;
/// Long enough to stay unique as the library grows, though ids may share a start such as `toolu_01`.
const SHORTEST_ID: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    Run(String),
    Delegation { id: String, run: String },
}

impl Found {
    pub fn run(&self) -> &str {
        match self {
            Self::Run(run) | Self::Delegation { run, .. } => run,
        }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Run(id) | Self::Delegation { id, .. } => id,
        }
    }
}

impl Store {
    /// What an id, the start of only one id, or `last` stands for.
    pub fn resolve(&self, given: &str) -> Result<Found> {
        let found = |row: &rusqlite::Row| match row.get(1)? {
            Some(run) => Ok(Found::Delegation { id: row.get(0)?, run }),
            None => Ok(Found::Run(row.get(0)?)),
        };
        let mut matches = self.read(|connection| match given {
            "" => Ok(Vec::new()),
            "last" => select(
                connection,
                "SELECT id, run FROM delegations ORDER BY at DESC, position DESC, key DESC LIMIT 1",
                [],
                found,
            ),
            _ => {
                let sql = "SELECT id, NULL FROM runs WHERE id BETWEEN ?1 AND ?2
                           UNION ALL SELECT id, run FROM delegations WHERE id BETWEEN ?1 AND ?2";
                select(connection, sql, (given, format!("{given}{}", char::MAX)), found)
            }
        })?;
        if let Some(exact) = matches.iter().position(|found| found.id() == given) {
            return Ok(matches.swap_remove(exact));
        }
        // Some harnesses start a delegation's id with its run's, which would make every prefix of that ambiguous.
        if let Some(Found::Run(first)) = matches.first().cloned() {
            matches.retain(|found| !matches!(found, Found::Delegation { id, .. } if id.starts_with(&first)));
        }
        match matches.len() {
            0 => Err(StoreError::NotFound(given.into())),
            1 => Ok(matches.remove(0)),
            count => {
                let named = matches.iter().take(MOST_MATCHES_NAMED).map(|found| found.id().to_string());
                let rest = (count > MOST_MATCHES_NAMED).then(|| format!("{} more", count - MOST_MATCHES_NAMED));
                Err(StoreError::Ambiguous { given: given.into(), matches: named.chain(rest).collect() })
            }
        }
    }

    /// A start of the id that `resolve` takes for it alone.
    pub fn short_id<'a>(&self, id: &'a str) -> &'a str {
        let mut starts = (SHORTEST_ID..id.len()).step_by(2).filter_map(|length| id.get(..length));
        starts.find(|start| self.resolve(start).is_ok_and(|found| found.id() == id)).unwrap_or(id)
    }

    pub fn run(&self, id: &str) -> Result<InspectedRun> {
        self.read(|connection| {
            let (unpacker, order) = (&mut Unpacker::new(connection), turns::order(connection, id)?);
            Ok(InspectedRun {
                info: run_info(connection, id)?,
                delegations: numbered(inspections_of(unpacker, id)?, &order),
                turns: turns::load(unpacker, id, &order)?,
            })
        })
    }

    pub fn run_info(&self, id: &str) -> Result<RunInfo> {
        self.read(|connection| run_info(connection, id))
    }

    /// A run's delegations in the order of spawning, without loading its turns.
    pub fn inspections(&self, run: &str) -> Result<Vec<Inspection>> {
        self.read(|connection| {
            run_info(connection, run)?;
            Ok(numbered(inspections_of(&mut Unpacker::new(connection), run)?, &turns::order(connection, run)?))
        })
    }

    pub fn delegation(&self, id: &str) -> Result<Inspection> {
        self.read(|connection| {
            let mut inspection = inspection(&mut Unpacker::new(connection), id)?;
            let places = turns::places(&turns::order(connection, &inspection.facts.run)?);
            turns::renumber(&mut inspection, &places);
            Ok(inspection)
        })
    }

    /// The turns of a delegation's window in order, each with its index in the run.
    pub fn window(&self, id: &str) -> Result<Vec<(usize, Turn)>> {
        self.read(|connection| {
            let unpacker = &mut Unpacker::new(connection);
            let facts = inspection(unpacker, id)?.facts;
            let places = turns::places(&turns::order(connection, &facts.run)?);
            let slots: Vec<usize> = facts.window_turns().collect();
            let turns = turns::load(unpacker, &facts.run, &slots)?;
            Ok(slots.iter().filter_map(|&slot| places.get(slot).copied()).zip(turns).collect())
        })
    }

    /// The same agent's delegation before this one: in the same project if there is one, else anywhere.
    pub fn previous(&self, id: &str) -> Result<Option<String>> {
        let sql = "SELECT other.id FROM delegations AS this JOIN delegations AS other USING (agent) WHERE this.id = ?
                   AND (coalesce(other.at, 0), other.position, other.id) < (coalesce(this.at, 0), this.position, this.id)
                   ORDER BY other.project IS this.project DESC, other.at DESC, other.position DESC, other.id DESC LIMIT 1";
        self.read(|connection| Ok(column(connection, sql, [id])?.pop()))
    }
}

pub(crate) fn find_run(connection: &Connection, id: &str) -> Result<Option<RunInfo>> {
    Ok(select(connection, "SELECT info FROM runs WHERE id = ?", [id], |row| json_at(row, 0))?.pop())
}

pub(crate) fn run_info(connection: &Connection, id: &str) -> Result<RunInfo> {
    find_run(connection, id)?.ok_or_else(|| StoreError::NotFound(id.into()))
}

/// With its turns numbered by slot.
pub(crate) fn inspection(unpacker: &mut Unpacker, id: &str) -> Result<Inspection> {
    let sql = "SELECT record FROM delegations JOIN inspections USING (key) WHERE id = ?";
    let record: Option<Vec<u8>> = column(unpacker.connection, sql, [id])?.pop();
    unpacker.unpack(&record.ok_or_else(|| StoreError::NotFound(id.into()))?)
}

/// With their turns numbered by slot.
pub(crate) fn inspections_of(unpacker: &mut Unpacker, run: &str) -> Result<Vec<Inspection>> {
    let sql = "SELECT record FROM delegations JOIN inspections USING (key) WHERE run = ? ORDER BY position";
    let records: Vec<Vec<u8>> = column(unpacker.connection, sql, [run])?;
    unpacker.unpack_all(&records)
}

fn numbered(mut inspections: Vec<Inspection>, order: &[usize]) -> Vec<Inspection> {
    let places = turns::places(order);
    inspections.iter_mut().for_each(|inspection| turns::renumber(inspection, &places));
    inspections
}
