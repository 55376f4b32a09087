//! Lists of delegations and runs, and the values to filter them by.

use crate::database::{column, json_at, select, text_at};
use crate::record::{SEVERITIES, names_in, severity};
use crate::search::Term;
use crate::{Result, Store};
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use rustc_hash::FxHashMap;
use told_core::{Row, RunInfo, Severity, Timestamp};

/// More words than this narrow nothing further, and SQLite limits the depth of an expression.
const MOST_TERMS: usize = 64;

told_core::exported! {
    /// A delegation must meet every condition that is set.
    #[derive(Default)]
    #[serde(default)]
    pub struct Filter {
        /// Words to find in tasks, definitions and reports.
        pub text: Option<String>,
        /// A project's folder, or the end of it, such as its name.
        pub project: Option<String>,
        pub agent: Option<String>,
        pub rule: Option<String>,
        /// A tool that the child was directed to, or called.
        pub tool: Option<String>,
        /// A model's name, or part of it.
        pub model: Option<String>,
        pub harness: Option<String>,
        pub run: Option<String>,
        /// It has a finding at least this severe.
        pub severity: Option<Severity>,
        pub since: Option<Timestamp>,
        /// Exclusive.
        pub until: Option<Timestamp>,
        pub offset: usize,
        pub limit: Option<usize>,
    }

    pub struct Page {
        /// Newest first.
        pub rows: Vec<Row>,
        /// How many match, on all pages.
        pub total: usize,
        /// The severity of the worst finding, on all pages.
        pub worst: Option<Severity>,
    }

    pub struct RunSummary {
        pub info: RunInfo,
        /// How many of its delegations match.
        pub delegations: usize,
        pub worst: Option<Severity>,
    }

    /// Each list has the commonest first.
    pub struct Facets {
        pub total: usize,
        pub projects: Vec<Count>,
        pub agents: Vec<Count>,
        pub rules: Vec<Count>,
        pub tools: Vec<Count>,
        pub models: Vec<Count>,
        pub harnesses: Vec<Count>,
    }

    pub struct Count {
        pub name: String,
        pub count: usize,
    }
}

#[derive(Default)]
pub(crate) struct Tally(FxHashMap<String, usize>);

impl Tally {
    pub fn add(&mut self, name: &str) {
        match self.0.get_mut(name) {
            Some(count) => *count += 1,
            None => drop(self.0.insert(name.into(), 1)),
        }
    }

    pub fn counts(self) -> Vec<Count> {
        let mut counts: Vec<Count> = self.0.into_iter().map(|(name, count)| Count { name, count }).collect();
        counts.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| a.name.cmp(&b.name)));
        counts
    }
}

impl Filter {
    /// A condition on `delegations`, and its parameters.
    pub(crate) fn condition(&self) -> (String, Vec<Value>) {
        let (mut sql, mut values) = (String::from("true"), Vec::new());
        let mut require = |condition: &str, value: Option<Value>| {
            if let Some(value) = value {
                values.push(value);
                sql += &format!(" AND ({})", condition.replace('?', &format!("?{}", values.len())));
            }
        };
        let text = |value: &Option<String>| value.clone().map(Value::from);
        let line = |value: &Option<String>| value.as_ref().map(|name| Value::from(format!("\n{name}\n")));
        let time = |value: Option<Timestamp>| value.map(|at| Value::from(at.as_millisecond()));
        require(IS_PROJECT, text(&self.project));
        require("agent = ? COLLATE NOCASE", text(&self.agent));
        require("instr(rules, ?)", line(&self.rule));
        require("instr(lower(tools), lower(?))", line(&self.tool));
        require("instr(lower(model), lower(?))", text(&self.model));
        require("harness = ?", text(&self.harness));
        require("run = ?", text(&self.run));
        let severity = SEVERITIES.iter().position(|&severity| Some(severity) == self.severity);
        require("severity >= ?", severity.map(|severity| Value::from(severity as i64)));
        require("at >= ?", time(self.since));
        require("at < ?", time(self.until));
        if let Some(query) = self.text.as_deref().filter(|query| !query.trim().is_empty()) {
            let terms = Term::parse(query);
            // Punctuation is not indexed, so nothing is known to have it.
            require("?", terms.is_empty().then_some(Value::from(false)));
            for term in terms.iter().take(MOST_TERMS) {
                require(HAS_TERM, Some(term.expression().into()));
            }
        }
        (sql, values)
    }

    fn paging(&self) -> String {
        let bounded = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        format!("LIMIT {} OFFSET {}", self.limit.map_or(-1, bounded), bounded(self.offset))
    }
}

pub(crate) const IS_PROJECT: &str = r"project = ? OR substr(project, -length(?) - 1) IN ('/' || ?, '\' || ?)";
const HAS_TERM: &str = "key IN (SELECT rowid FROM delegation_words WHERE delegation_words MATCH ?)
    OR definition IN (SELECT rowid FROM definition_words WHERE definition_words MATCH ?)";

impl Store {
    pub fn list(&self, filter: &Filter) -> Result<Page> {
        let (condition, values) = filter.condition();
        self.read(|connection| {
            // One pass gives both the page and the total, so a search runs once.
            let sql = format!("SELECT at, position, key, severity FROM delegations WHERE {condition}");
            let mut found: Vec<(Option<i64>, usize, i64, Option<usize>)> =
                select(connection, &sql, params_from_iter(&values), |row| Ok(row.try_into()?))?;
            found.sort_unstable();
            let page = found.iter().rev().skip(filter.offset).take(filter.limit.unwrap_or(usize::MAX));
            let worst = severity(found.iter().filter_map(|(.., severity)| *severity).max());
            Ok(Page { rows: rows(connection, page.map(|(_, _, key, _)| key))?, total: found.len(), worst })
        })
    }

    /// The delegations of a run, in the order of spawning.
    pub fn rows(&self, run: &str) -> Result<Vec<Row>> {
        let sql = "SELECT key FROM delegations WHERE run = ? ORDER BY position";
        self.read(|connection| rows(connection, column(connection, sql, [run])?.iter()))
    }

    /// The runs that have a matching delegation, newest first.
    pub fn runs(&self, filter: &Filter) -> Result<Vec<RunSummary>> {
        let (condition, values) = filter.condition();
        let sql = format!(
            "SELECT info, matches, worst FROM (
                 SELECT run, count(*) AS matches, max(severity) AS worst, max(at) AS latest FROM delegations
                 WHERE {condition} GROUP BY run ORDER BY latest DESC, run {}
             ) JOIN runs ON runs.id = run ORDER BY latest DESC, run",
            filter.paging()
        );
        let summary = |row: &rusqlite::Row| {
            let worst = severity(row.get(2)?);
            Ok(RunSummary { info: json_at(row, 0)?, delegations: row.get(1)?, worst })
        };
        self.read(|connection| select(connection, &sql, params_from_iter(&values), summary))
    }

    pub fn facets(&self) -> Result<Facets> {
        let sql = "SELECT coalesce(project, ''), agent, rules, tools, coalesce(model, ''), harness FROM delegations";
        let mut tallies: [Tally; 6] = Default::default();
        let count = |row: &rusqlite::Row| {
            for (index, tally) in tallies.iter_mut().enumerate() {
                names_in(text_at(row, index)?).for_each(|name| tally.add(name));
            }
            Ok(())
        };
        let total = self.read(|connection| select(connection, sql, [], count))?.len();
        let [projects, agents, rules, tools, models, harnesses] = tallies.map(Tally::counts);
        Ok(Facets { total, projects, agents, rules, tools, models, harnesses })
    }
}

fn rows<'a>(connection: &Connection, keys: impl Iterator<Item = &'a i64>) -> Result<Vec<Row>> {
    let sql = "SELECT row FROM inspections WHERE key = ?";
    let mut rows = Vec::new();
    for key in keys {
        rows.extend(select(connection, sql, [key], |row| json_at::<Row>(row, 0))?);
    }
    Ok(rows)
}
