//! How each agent has fared over time.

mod alerts;

pub use alerts::{Alert, AlertKind};

use crate::database::{select, text_at};
use crate::list::Tally;
use crate::record::{VERDICTS, names_in, severity, verdict};
use crate::verdict::Verdict;
use crate::{Count, Filter, Result, Store};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use told_core::{Severity, Timestamp};

const DAY: i64 = 86_400_000;
/// A longer history is shown by the week.
const MOST_DAYS: i64 = 92;
const A_MONDAY: i64 = 4 * DAY;

told_core::exported! {
    pub struct Stats {
        /// The busiest first.
        pub agents: Vec<AgentStats>,
        pub alerts: Vec<Alert>,
        /// How long a period is: a day or a week, in UTC.
        pub period_days: u32,
    }

    pub struct AgentStats {
        pub agent_type: String,
        pub first_at: Option<Timestamp>,
        pub last_at: Option<Timestamp>,
        pub totals: Figures,
        /// How many runs raised each rule.
        pub findings: Vec<Count>,
        /// How many runs were directed to each tool and lacked it.
        pub missing_tools: Vec<Count>,
        /// Those in which it ran, oldest first.
        pub periods: Vec<Period>,
        /// Each time that it first ran in a project with a changed definition.
        pub versions: Vec<DefinitionVersion>,
    }

    pub struct Figures {
        pub runs: usize,
        /// The mean, over the runs whose parent's log is known.
        pub inherited_fraction: Option<f64>,
        /// The mean, over the runs that replied.
        pub returned_tokens: Option<usize>,
        /// The runs with a warning or an error.
        pub flagged: usize,
        /// Null for an agent that does not review.
        pub verdicts: Option<Verdicts>,
    }

    #[derive(Copy)]
    pub struct Verdicts {
        pub approved: usize,
        pub rejected: usize,
        pub unclassified: usize,
    }

    pub struct Period {
        pub start: Timestamp,
        pub figures: Figures,
    }

    pub struct DefinitionVersion {
        pub at: Timestamp,
        pub project: Option<String>,
        /// The first delegation that got it.
        pub delegation: String,
    }
}

/// What the statistics need of one delegation.
struct Spawn {
    id: String,
    at: Option<i64>,
    key: i64,
    project: Option<String>,
    definition: Option<i64>,
    inherited_fraction: Option<f64>,
    returned_tokens: Option<usize>,
    verdict: Option<Verdict>,
    severity: Option<Severity>,
    rules: String,
    missing_tools: String,
}

impl Store {
    /// Over the delegations that match, whatever the filter's paging.
    pub fn stats(&self, filter: &Filter) -> Result<Stats> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT agent, id, at, key, project, definition, inherited_fraction, returned_tokens, verdict, severity,
                    rules, missing_tools FROM delegations WHERE {condition}"
        );
        let mut by_agent: BTreeMap<String, Vec<Spawn>> = BTreeMap::new();
        let add = |row: &rusqlite::Row| {
            by_agent.entry(text_at(row, 0)?.into()).or_default().push(Spawn {
                id: row.get(1)?,
                at: row.get(2)?,
                key: row.get(3)?,
                project: row.get(4)?,
                definition: row.get(5)?,
                inherited_fraction: row.get(6)?,
                returned_tokens: row.get(7)?,
                verdict: verdict(row.get(8)?),
                severity: severity(row.get(9)?),
                rules: row.get(10)?,
                missing_tools: row.get(11)?,
            });
            Ok(())
        };
        self.read(|connection| select(connection, &sql, rusqlite::params_from_iter(&values), add))?;
        for spawns in by_agent.values_mut() {
            spawns.sort_by_key(|spawn| (spawn.at, spawn.key));
        }

        let times = || by_agent.values().flatten().filter_map(|spawn| spawn.at);
        let days = times().max().zip(times().min()).map_or(0, |(last, first)| (last - first) / DAY);
        let period_days = if days > MOST_DAYS { 7 } else { 1 };
        let mut agents: Vec<_> =
            by_agent.iter().map(|(agent, spawns)| agent_stats(agent, spawns, i64::from(period_days) * DAY)).collect();
        agents.sort_by_key(|agent| std::cmp::Reverse(agent.totals.runs));
        let alerts = by_agent.iter().flat_map(|(agent, spawns)| alerts::find(agent, spawns)).collect();
        Ok(Stats { agents, alerts, period_days })
    }
}

fn agent_stats(agent: &str, spawns: &[Spawn], period: i64) -> AgentStats {
    let tally = |field: fn(&Spawn) -> &str| {
        let mut tally = Tally::default();
        spawns.iter().flat_map(|spawn| names_in(field(spawn))).for_each(|name| tally.add(name));
        tally.counts()
    };
    let period_start = |spawn: &Spawn| timestamp(spawn.at.map(|at| at - (at - A_MONDAY).rem_euclid(period)));
    let periods = spawns.chunk_by(|a, b| period_start(a) == period_start(b));
    AgentStats {
        agent_type: agent.into(),
        first_at: timestamp(spawns.iter().find_map(|spawn| spawn.at)),
        last_at: timestamp(spawns.last().and_then(|spawn| spawn.at)),
        totals: figures(spawns.iter()),
        findings: tally(|spawn| &spawn.rules),
        missing_tools: tally(|spawn| &spawn.missing_tools),
        periods: periods
            .filter_map(|spawns| Some(Period { start: period_start(&spawns[0])?, figures: figures(spawns.iter()) }))
            .collect(),
        versions: versions(spawns),
    }
}

fn figures<'a>(spawns: impl Iterator<Item = &'a Spawn> + Clone) -> Figures {
    let mean = |field: fn(&Spawn) -> Option<f64>| {
        let (sum, count) =
            spawns.clone().filter_map(field).fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        (count > 0.0).then(|| sum / count)
    };
    let [approved, rejected, unclassified] =
        VERDICTS.map(|verdict| spawns.clone().filter(|spawn| spawn.verdict == Some(verdict)).count());
    Figures {
        runs: spawns.clone().count(),
        inherited_fraction: mean(|spawn| spawn.inherited_fraction),
        returned_tokens: mean(|spawn| spawn.returned_tokens.map(|tokens| tokens as f64))
            .map(|mean| mean.round() as usize),
        flagged: spawns.clone().filter(|spawn| spawn.severity >= Some(Severity::Warning)).count(),
        verdicts: (approved + rejected + unclassified > 0).then_some(Verdicts { approved, rejected, unclassified }),
    }
}

/// Two sessions may run side by side with an older and a newer text, so only a text's first use in a project counts.
fn versions(spawns: &[Spawn]) -> Vec<DefinitionVersion> {
    let mut used: FxHashMap<&Option<String>, Vec<i64>> = FxHashMap::default();
    let first_use = spawns.iter().filter_map(|spawn| {
        let (definition, earlier) = (spawn.definition?, used.entry(&spawn.project).or_default());
        if earlier.contains(&definition) {
            return None;
        }
        earlier.push(definition);
        let at = timestamp(spawn.at).filter(|_| earlier.len() > 1)?;
        Some(DefinitionVersion { at, project: spawn.project.clone(), delegation: spawn.id.clone() })
    });
    first_use.collect()
}

fn timestamp(milliseconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds?).ok()
}
