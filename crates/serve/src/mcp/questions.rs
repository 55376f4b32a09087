//! The tools' arguments, and how each tool gets its answer.
//!
//! Invariant: text leaves only from what the service has masked, and a delegation only if it is in scope.

use super::compact;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use told_core::text::listed;
use told_core::{FindingGroup, Inspection, Problem, Severity};
use told_service::library::{Filter, Found, Monitor};
use told_service::{Environment, Failure, FailureKind, Library, Result, Target, masked, recheck};

const ROWS: usize = 10;
const MOST_FINDINGS: usize = 8;
const MOST_PROBLEMS: usize = 3;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct List {
    /// An agent type.
    agent: Option<String>,
    /// Only those with a finding of this rule, such as missing-tool.
    rule: Option<String>,
    /// Only those with a warning or an error.
    flagged: bool,
    /// Only those that wrote or removed this file, or a file in this folder.
    changed: Option<String>,
    /// The `next_offset` of an earlier answer.
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words that must all occur. Double quotes make a phrase.
    text: String,
    /// The `next_offset` of an earlier answer.
    #[serde(default)]
    offset: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inspect {
    /// A delegation's id, the start of one, or "last" for the newest.
    id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// A delegation's id, the start of one, or "last" for the newest.
    id: String,
    /// The number of a part of the input, from 1.
    part: Option<usize>,
    /// The number of a step, from 1.
    step: Option<usize>,
    /// The number of a reply, from 1.
    reply: Option<usize>,
    /// The `next_offset` of an earlier answer.
    #[serde(default)]
    offset: usize,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// A delegation's id or "last". Its task is held against today's files.
    against: Option<String>,
    /// Only this agent's findings.
    agent: Option<String>,
}

pub struct Questions {
    environment: Environment,
    library: Library,
    project: PathBuf,
    /// What every delegation that is shown must match.
    scope: Filter,
}

impl Questions {
    pub fn new(environment: &Environment, project: PathBuf, all_projects: bool) -> Result<Self> {
        let scope = Filter { project: (!all_projects).then(|| project.display().to_string()), ..Filter::default() };
        Ok(Self { environment: environment.clone(), library: Library::existing(environment)?, project, scope })
    }

    pub fn list(&self, List { agent, rule, flagged, changed, offset }: List) -> Result<Value> {
        let rules = Vec::from_iter(told_core::rules::names());
        if let Some(unknown) = rule.as_deref().filter(|rule| !rules.contains(rule)) {
            return Err(invalid(format!("there is no rule {unknown}; the rules are {}", listed(&rules, rules.len()))));
        }
        let severity = flagged.then_some(Severity::Warning);
        self.rows(Filter { agent, rule, severity, changed, offset, ..self.scope.clone() })
    }

    pub fn search(&self, Search { text, offset }: Search) -> Result<Value> {
        self.rows(Filter { text: Some(text), offset, ..self.scope.clone() })
    }

    pub fn inspect(&self, Inspect { id }: Inspect) -> Result<Value> {
        Ok(compact::delegation(&self.library.masked_whole(&self.find(&id)?)?))
    }

    pub fn read(&self, Read { id, part, step, reply, offset }: Read) -> Result<Value> {
        let facts = &self.library.masked_whole(&self.find(&id)?)?.facts;
        match (part, step, reply) {
            (None, None, None) => Ok(compact::steps(facts, offset)),
            (Some(number), None, None) => Ok(compact::part(numbered(facts.input.iter(), number, "part")?, offset)),
            (None, Some(number), None) => {
                Ok(compact::step(facts, numbered(facts.listed_steps(), number, "step")?, number, offset))
            }
            (None, None, Some(number)) => Ok(compact::page(&numbered(facts.replies(), number, "reply")?.text, offset)),
            _ => Err(invalid("give only one of part, step and reply")),
        }
    }

    pub fn check(&self, Check { against, agent }: Check) -> Result<Value> {
        if let Some(name) = against {
            return self.check_against(&self.find(&name)?);
        }
        let mut checked = told_service::check(&self.project, &self.environment)?;
        checked.agents.retain(|planned| agent.as_ref().is_none_or(|agent| planned.facts.agent_type == *agent));
        let (agents, problems) = masked(checked.agents, checked.problems, &self.environment);
        let groups = FindingGroup::gather(&agents);
        let shown = groups.iter().take(MOST_FINDINGS).filter_map(|group| {
            let first = agents.iter().find(|planned| planned.facts.id == group.occurrences[0].delegation)?;
            let names = told_core::text::distinct(group.occurrences.iter().map(|it| &it.agent_type));
            Some(json!({ "agents": listed(&names, 5), "finding": compact::planned_finding(&group.finding, &first.facts) }))
        });
        Ok(json!({
            "agents_checked": agents.len(),
            "total_findings": groups.len(),
            "findings": Vec::from_iter(shown),
            "not_checked": Vec::from_iter(checked.not_checked.iter().map(|skipped| &skipped.reason)),
            "could_not_read": first_of(&problems),
        }))
    }

    fn check_against(&self, id: &str) -> Result<Value> {
        let then = self.library.inspection(id)?;
        let folder = match self.scope.project {
            Some(_) => self.project.clone(),
            None => recheck::usual_project(&self.library.delegation(id)?.run, &then.facts, &self.environment),
        };
        let page = recheck::recheck(&then, &folder, &self.environment)?;
        let (today, problems) = masked(Vec::from_iter(page.recheck.today), page.problems, &self.environment);
        let recorded = self.mask(then).findings.into_iter().zip(page.recheck.findings).take(MOST_FINDINGS);
        let recorded = recorded.map(|(finding, rechecked)| {
            json!({ "finding": finding.title(), "state": rechecked.state, "reason": self.mask_words(rechecked.reason) })
        });
        let findings =
            today.iter().flat_map(|today| today.findings.iter().map(|it| compact::planned_finding(it, &today.facts)));
        Ok(json!({
            "recorded_findings": Vec::from_iter(recorded),
            "findings_today": Vec::from_iter(findings.take(MOST_FINDINGS)),
            "not_checked": page.recheck.unplanned.map(|reason| self.mask_words(reason)),
            "could_not_read": first_of(&problems),
        }))
    }

    /// The failure as the client is told it.
    pub fn explain(&self, Failure { message, next_step, .. }: Failure) -> String {
        self.mask_words(next_step.into_iter().fold(message, |message, next_step| format!("{message}. {next_step}")))
    }

    fn rows(&self, filter: Filter) -> Result<Value> {
        let stale = self.catch_up();
        let page = self.library.list(&Filter { limit: Some(ROWS), ..filter.clone() })?;
        let mut rows = Vec::new();
        for listed in &page.rows {
            // A row's own text is cut short, and half a secret would not be recognised.
            let mut row = compact::row(&self.mask(self.library.inspection(&listed.id)?));
            let excerpt = filter.text.as_ref().map(|text| self.library.excerpt(&listed.id, text)).transpose()?;
            row["found_in"] = excerpt.flatten().map(|excerpt| excerpt.field).into();
            rows.push(row);
        }
        Ok(json!({
            "scope": if self.scope.project.is_some() { "this project" } else { "all projects" },
            "total": page.total,
            "delegations": rows,
            "next_offset": Some(filter.offset.saturating_add(ROWS)).filter(|&next| next < page.total),
            "may_be_out_of_date": stale,
        }))
    }

    /// Indexes what is new, so that the session that asks finds its own children. Returns why it could not.
    fn catch_up(&self) -> Option<String> {
        self.library.index(&Target::Machine, Monitor::none()).err().map(|failure| self.explain(failure))
    }

    /// The whole id of a delegation in scope. `last` is the newest of those.
    fn find(&self, name: &str) -> Result<String> {
        self.catch_up();
        let out_of_scope = || {
            Failure::new(FailureKind::NotFound, format!("this project has no delegation `{name}`")).with_next_step(
                "The list tool gives ids. Only the user can add other projects, with `told mcp --all-projects`.",
            )
        };
        let newest = |run| {
            Ok::<_, Failure>(self.library.list(&Filter { run, limit: Some(1), ..self.scope.clone() })?.rows.pop())
        };
        if name == told_service::LAST {
            return Ok(newest(None)?.ok_or_else(out_of_scope)?.id);
        }
        match self.library.find(name) {
            Ok(Found::Delegation { id, run }) if newest(Some(run.clone()))?.is_some() => Ok(id),
            // The message names the candidates, which may be other projects'.
            Err(failure) if failure.kind == FailureKind::Ambiguous => {
                Err(invalid("several ids start so; give more of it"))
            }
            Err(failure) if failure.kind != FailureKind::NotFound => Err(failure),
            _ => Err(out_of_scope()),
        }
    }

    fn mask(&self, child: Inspection) -> Inspection {
        masked(vec![child], Vec::new(), &self.environment).0.remove(0)
    }

    /// For told's own sentences, which may name a path.
    fn mask_words(&self, words: String) -> String {
        let carrier = Problem::new("".as_ref(), None, words);
        masked(Vec::new(), vec![carrier], &self.environment).1.remove(0).cause
    }
}

fn first_of(problems: &[Problem]) -> &[Problem] {
    &problems[..problems.len().min(MOST_PROBLEMS)]
}

/// The item with that number, from 1.
fn numbered<T>(items: impl Iterator<Item = T>, number: usize, noun: &str) -> Result<T> {
    let mut items = Vec::from_iter(items);
    match number.checked_sub(1).filter(|&index| index < items.len()) {
        Some(index) => Ok(items.swap_remove(index)),
        None => Err(invalid(format!("there is no {noun} {number}: the delegation has {}", items.len()))),
    }
}

fn invalid(message: impl ToString) -> Failure {
    Failure::new(FailureKind::Invalid, message)
}
