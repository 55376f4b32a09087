//! How each agent has fared over time.

mod alerts;
mod figures;

pub use alerts::{Alert, AlertKind};
pub(crate) use figures::Measures;
pub use figures::{Figures, Verdicts};

use crate::database::{json_at, select, text_at};
use crate::list::Tally;
use crate::record::{names_in, severity, verdict};
use crate::verdict::Verdict;
use crate::{Count, Filter, Result, Store};
use std::collections::BTreeMap;
use told_core::{Severity, Timestamp, Trend};

const DAY: i64 = 86_400_000;
/// A longer history is shown by the week.
const MOST_DAYS: i64 = 92;
const A_MONDAY: i64 = 4 * DAY;

told_core::exported! {
    pub struct Stats {
        /// The one whose latest delegations fared worst comes first, and then the busiest.
        pub agents: Vec<AgentStats>,
        pub alerts: Vec<Alert>,
        /// Of all the agents together.
        pub totals: Figures,
        /// How long a period is: a day or a week, in UTC.
        pub period_days: u32,
    }

    pub struct AgentStats {
        pub agent_type: String,
        pub first_at: Option<Timestamp>,
        pub last_at: Option<Timestamp>,
        pub totals: Figures,
        pub trend: Trend,
        /// How many delegations raised each rule.
        pub findings: Vec<Count>,
        /// How many delegations were directed to each tool and lacked it.
        pub missing_tools: Vec<Count>,
        /// Those in which it ran, oldest first.
        pub periods: Vec<Period>,
        /// Each time that it first ran in a project with a changed definition.
        pub versions: Vec<DefinitionVersion>,
        /// Each known text of its definition in each project, by project and then oldest first.
        pub definitions: Vec<DefinitionUse>,
    }

    pub struct Period {
        pub start: Timestamp,
        pub figures: Figures,
    }

    pub struct DefinitionUse {
        pub project: Option<String>,
        /// Counts the texts in that project, from 1.
        pub number: usize,
        /// The first delegation that got it.
        pub delegation: String,
        pub first_at: Option<Timestamp>,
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
    measures: Measures,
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
            "SELECT agent, id, at, key, project, definition, json, verdict, severity, rules, missing_tools
             FROM delegations JOIN measures USING (key) WHERE {condition}"
        );
        let mut by_agent: BTreeMap<String, Vec<Spawn>> = BTreeMap::new();
        let add = |row: &rusqlite::Row| {
            by_agent.entry(text_at(row, 0)?.into()).or_default().push(Spawn {
                id: row.get(1)?,
                at: row.get(2)?,
                key: row.get(3)?,
                project: row.get(4)?,
                definition: row.get(5)?,
                measures: json_at(row, 6)?,
                verdict: verdict(row.get(7)?),
                severity: severity(row.get(8)?),
                rules: row.get(9)?,
                missing_tools: row.get(10)?,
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
        agents.sort_by_key(|agent| std::cmp::Reverse((agent.trend.urgency(), agent.totals.runs)));
        let alerts = by_agent.iter().flat_map(|(agent, spawns)| alerts::find(agent, spawns)).collect();
        Ok(Stats { agents, alerts, totals: Figures::of(by_agent.values().flatten()), period_days })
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
    let definitions = definitions(spawns);
    AgentStats {
        agent_type: agent.into(),
        first_at: timestamp(spawns.iter().find_map(|spawn| spawn.at)),
        last_at: timestamp(spawns.last().and_then(|spawn| spawn.at)),
        totals: Figures::of(spawns.iter()),
        findings: tally(|spawn| &spawn.rules),
        missing_tools: tally(|spawn| &spawn.missing_tools),
        periods: periods
            .filter_map(|spawns| Some(Period { start: period_start(&spawns[0])?, figures: Figures::of(spawns.iter()) }))
            .collect(),
        trend: Trend::of(&spawns.iter().map(|spawn| spawn.severity).collect::<Vec<_>>()),
        versions: changes(&definitions),
        definitions,
    }
}

/// Two sessions may run side by side with an older and a newer text, so the texts are ordered by their first use.
fn definitions(spawns: &[Spawn]) -> Vec<DefinitionUse> {
    let mut by_project: BTreeMap<&Option<String>, Vec<Vec<&Spawn>>> = BTreeMap::new();
    for spawn in spawns.iter().filter(|spawn| spawn.definition.is_some()) {
        let texts = by_project.entry(&spawn.project).or_default();
        match texts.iter_mut().rfind(|users| users[0].definition == spawn.definition) {
            Some(users) => users.push(spawn),
            None => texts.push(vec![spawn]),
        }
    }
    let uses =
        by_project.into_values().flat_map(|texts| texts.into_iter().zip(1..)).map(|(users, number)| DefinitionUse {
            project: users[0].project.clone(),
            number,
            delegation: users[0].id.clone(),
            first_at: timestamp(users[0].at),
            figures: Figures::of(users.iter().copied()),
        });
    uses.collect()
}

fn changes(definitions: &[DefinitionUse]) -> Vec<DefinitionVersion> {
    let changed = definitions.iter().filter(|text| text.number > 1).filter_map(|text| {
        Some(DefinitionVersion {
            at: text.first_at?,
            project: text.project.clone(),
            delegation: text.delegation.clone(),
        })
    });
    let mut changes: Vec<_> = changed.collect();
    changes.sort_by_key(|change| change.at);
    changes
}

fn timestamp(milliseconds: Option<i64>) -> Option<Timestamp> {
    Timestamp::from_millisecond(milliseconds?).ok()
}
