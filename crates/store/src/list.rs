//! Lists of delegations and runs, and the values to filter them by.

use crate::database::{json_at, select, text_at};
use crate::record::{SEVERITIES, names_in, project_name, severity};
use crate::search::{Term, between_slashes};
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
        /// Words to find in what was asked, told, done and returned; or an id, a project's name or a rule.
        pub text: Option<String>,
        /// A project's folder, or the end of it, such as its name.
        pub project: Option<String>,
        pub agent: Option<String>,
        pub rule: Option<String>,
        /// A tool that the child was directed to, or called.
        pub tool: Option<String>,
        /// A file or a folder that the child read or changed: its whole path, or some names from it.
        pub file: Option<String>,
        /// Likewise, one that it wrote or removed.
        pub changed: Option<String>,
        /// A model's name, or a part that is no model's whole name.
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

    /// Each list has the commonest first, and counts what choosing a value would leave under the other conditions.
    pub struct Facets {
        /// How many delegations the library has, whatever the filter.
        pub total: usize,
        /// How many match in any project.
        pub in_any_project: usize,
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
        let path = |value: &Option<String>| value.as_deref().map(|path| Value::from(between_slashes(path)));
        require(IS_PROJECT, self.project.as_deref().map(|project| project_name(project).into()));
        require("key IN (SELECT key FROM files WHERE instr(read, ?) OR instr(changed, ?))", path(&self.file));
        require("key IN (SELECT key FROM files WHERE instr(changed, ?))", path(&self.changed));
        require("agent = ? COLLATE NOCASE", text(&self.agent));
        require("instr(rules, ?)", line(&self.rule));
        require("instr(lower(tools), lower(?))", line(&self.tool));
        require(IS_MODEL, text(&self.model));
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
                require(HAS_TERM, Some(serde_json::json!([term.expression(), term.text]).to_string().into()));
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
const IS_MODEL: &str = "model = ? COLLATE NOCASE
    OR instr(lower(model), lower(?)) AND NOT EXISTS (SELECT 1 FROM delegations WHERE model = ? COLLATE NOCASE)";
/// Its parameter is a JSON pair: the term for FTS5, and as it was typed. A short word is not taken for the start of an id.
const HAS_TERM: &str = r"key IN (SELECT rowid FROM delegation_words WHERE delegation_words MATCH (SELECT ? ->> 0))
    OR key IN (SELECT delegation FROM shared_text_uses
               WHERE text IN (SELECT rowid FROM shared_words WHERE shared_words MATCH (SELECT ? ->> 0)))
    OR key IN (SELECT key FROM (SELECT ? ->> 1 AS typed LIMIT 1) CROSS JOIN delegations
               WHERE length(typed) >= 8 AND 1 IN (instr(id, typed), instr(run, typed), instr(agent_id, typed))
               OR instr(rules, char(10) || lower(typed) || char(10))
               OR lower(substr(project, -length(typed) - 1)) IN (lower('/' || typed), lower('\' || typed))
               OR project = typed)";

impl Store {
    pub fn list(&self, filter: &Filter) -> Result<Page> {
        let (condition, values) = filter.condition();
        self.read(|connection| {
            // One pass gives both the page and the total, so a search runs once.
            let sql = format!("SELECT at, key, severity FROM delegations WHERE {condition}");
            let mut found: Vec<(Option<i64>, i64, Option<usize>)> =
                select(connection, &sql, params_from_iter(&values), |row| Ok(row.try_into()?))?;
            found.sort_unstable();
            let page = found.iter().rev().skip(filter.offset).take(filter.limit.unwrap_or(usize::MAX));
            let worst = severity(found.iter().filter_map(|(.., severity)| *severity).max());
            Ok(Page { rows: rows(connection, page.map(|(_, key, _)| key))?, total: found.len(), worst })
        })
    }

    /// The delegations of a run, in the order of spawning.
    pub fn rows(&self, run: &str) -> Result<Vec<Row>> {
        self.read(|connection| rows(connection, crate::read::keys_of(connection, run)?.iter()))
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

    pub fn facets(&self, filter: &Filter) -> Result<Facets> {
        self.read(|connection| {
            // Returns the tally of one column, under every condition but the one that `chosen` picks.
            let counts = |column: &str, chosen: fn(&mut Filter) -> &mut Option<String>| -> Result<Vec<Count>> {
                let (mut others, mut tally) = (filter.clone(), Tally::default());
                *chosen(&mut others) = None;
                let (condition, values) = others.condition();
                let sql = format!("SELECT coalesce({column}, '') FROM delegations WHERE {condition}");
                let add =
                    |row: &rusqlite::Row| text_at(row, 0).map(|names| names_in(names).for_each(|name| tally.add(name)));
                select(connection, &sql, params_from_iter(&values), add)?;
                Ok(tally.counts())
            };
            Ok(Facets {
                total: connection.query_row("SELECT count(*) FROM delegations", [], |row| row.get(0))?,
                in_any_project: counts("'any'", |filter| &mut filter.project)?.pop().map_or(0, |all| all.count),
                projects: counts("project", |filter| &mut filter.project)?,
                agents: counts("agent", |filter| &mut filter.agent)?,
                rules: counts("rules", |filter| &mut filter.rule)?,
                tools: counts("tools", |filter| &mut filter.tool)?,
                models: counts("model", |filter| &mut filter.model)?,
                harnesses: counts("harness", |filter| &mut filter.harness)?,
            })
        })
    }
}

/// A run's title and project can be learnt after its delegations were written, so they are looked up.
pub(crate) fn rows<'a>(connection: &Connection, keys: impl Iterator<Item = &'a i64>) -> Result<Vec<Row>> {
    let sql = "SELECT row, info ->> 'title', project FROM inspections JOIN delegations USING (key)
               JOIN runs ON runs.id = run WHERE key = ?";
    let mut rows = Vec::new();
    for key in keys {
        let row = |row: &rusqlite::Row| Ok(Row { run_title: row.get(1)?, project: row.get(2)?, ..json_at(row, 0)? });
        rows.extend(select(connection, sql, [key], row)?);
    }
    Ok(rows)
}
