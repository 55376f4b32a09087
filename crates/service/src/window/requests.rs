//! What the page may ask, and the answers.

use super::{Failure, Window, lock};
use std::sync::Arc;
use told_core::{Comparison, Inspection, Row, RunInfo, RunOverview};
use told_store::{Filter, Forget, RunSummary, Store};

told_core::exported! {
    #[serde(tag = "ask", rename_all = "snake_case")]
    pub enum Request {
        List { filter: Filter },
        /// Why a delegation matches a search.
        Excerpt { id: String, text: String },
        Runs { filter: Filter },
        Facets,
        Stats { filter: Filter },
        Run { id: String },
        RunOutline { id: String },
        Delegation { id: String },
        Turns { id: String },
        Tokens { text: String },
        /// Without `other`, against the previous run of the same agent.
        Compare { id: String, other: Option<String> },
        Rules,
        Check { project: Project },
        Forget { what: Forget },
        OpenExamples,
        Annotations { scope: super::Scope },
        SaveNote { note: told_core::Note },
        DeleteNote { id: String },
        /// `scope` is the id of a run or a delegation.
        SaveWriteup { scope: String, writeup: told_core::Writeup },
        Preview { plan: super::ExportPlan },
        /// Sends the previewed export as a trace.
        Send { serial: usize, endpoint: String, headers: Vec<String> },
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Project {
        /// An index in the state's `projects`.
        Chosen { id: usize },
        OfRun { id: String },
    }

    pub struct RunOutline {
        pub info: RunInfo,
        pub rows: Vec<Row>,
    }

    pub struct DelegationPage {
        pub run: RunInfo,
        pub inspection: Inspection,
        /// The ids of the run's delegations, this one included, in the order of spawning.
        pub siblings: Vec<String>,
    }
}

impl Window {
    /// The answer as JSON. It may take a while, so it is never called on the UI's thread.
    pub fn answer(self: &Arc<Self>, source: usize, request: Request) -> Result<String, Failure> {
        let store = || self.store(source);
        match request {
            Request::List { filter } => json(store()?.list(&filter)?),
            Request::Excerpt { id, text } => json(store()?.excerpt(&id, &text)?),
            Request::Runs { filter } => {
                let runs = store()?.runs(&filter)?.into_iter();
                json(runs.map(|run| RunSummary { info: as_of_now(run.info), ..run }).collect::<Vec<_>>())
            }
            Request::Facets => json(store()?.facets()?),
            Request::Stats { filter } => json(store()?.stats(&filter)?),
            Request::Run { id } => {
                json(RunOverview::of(&as_of_now(store()?.run_info(&id)?), &store()?.inspections(&id)?))
            }
            Request::RunOutline { id } => json(RunOutline { info: store()?.run_info(&id)?, rows: store()?.rows(&id)? }),
            Request::Delegation { id } => json(delegation(&*store()?, &id)?),
            Request::Turns { id } => json(store()?.window(&id)?.into_iter().map(|(_, turn)| turn).collect::<Vec<_>>()),
            Request::Tokens { text } => json(told_core::tokens::count(&text)),
            Request::Compare { id, other } => json(compare(&*store()?, &id, other)?),
            Request::Rules => json(told_core::rules::catalogue()),
            Request::Check { project } => json(self.check(source, project)?),
            Request::Forget { what } => {
                let forgotten = store()?.forget(&what);
                self.revise(source, |_| {});
                json(forgotten?.delegations)
            }
            Request::Annotations { scope } => json(self.annotations(source, &scope)?),
            Request::SaveNote { note } => json(self.annotate(source, |store| store.save_note(&note))?),
            Request::DeleteNote { id } => json(self.annotate(source, |store| store.delete_note(&id))?),
            Request::SaveWriteup { scope, writeup } => {
                json(self.annotate(source, |store| store.save_writeup(&scope, &writeup))?)
            }
            Request::Preview { plan } => json(self.preview(source, plan)?),
            Request::Send { serial, endpoint, headers } => json(self.previewed(serial)?.send(&endpoint, &headers)?),
            Request::OpenExamples => {
                self.open_examples();
                json(())
            }
        }
    }

    fn check(self: &Arc<Self>, source: usize, project: Project) -> Result<crate::CheckPage, Failure> {
        let folder = match project {
            Project::Chosen { id } => lock(&self.shared).projects.get(id).cloned(),
            Project::OfRun { id } => self.store(source)?.run_info(&id)?.local_project.map(Into::into),
        };
        let folder = folder.ok_or_else(|| Failure::new("That project's folder is not on this machine"))?;
        Ok(crate::check(&folder, &self.environment)?)
    }
}

fn json<T: serde::Serialize>(answer: T) -> Result<String, Failure> {
    serde_json::to_string(&answer).map_err(Failure::new)
}

/// A project that has since been removed is not offered for checking.
fn as_of_now(info: RunInfo) -> RunInfo {
    RunInfo { local_project: info.local_project.filter(|folder| std::path::Path::new(folder).is_dir()), ..info }
}

fn delegation(store: &Store, id: &str) -> Result<DelegationPage, Failure> {
    let inspection = store.delegation(id)?;
    let run = store.run_info(&inspection.facts.run)?;
    let siblings = store.rows(&run.id)?.into_iter().map(|Row { id, .. }| id).collect();
    Ok(DelegationPage { run, inspection, siblings })
}

/// None if there is no other to compare with. The other one is on the left, as the older usually is.
fn compare(store: &Store, id: &str, other: Option<String>) -> Result<Option<Comparison>, Failure> {
    let Some(other) = other.map_or_else(|| store.previous(id), |other| Ok(Some(other)))? else { return Ok(None) };
    let (left, right) = (store.delegation(&other)?, store.delegation(id)?);
    let (left_run, right_run) = (store.run_info(&left.facts.run)?, store.run_info(&right.facts.run)?);
    Ok(Some(Comparison::of((&left, &left_run), (&right, &right_run))))
}
