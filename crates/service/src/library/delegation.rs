//! One delegation, as its views ask for it: first without its steps, then a line for each step, then one step in full.

use super::Library;
use crate::Result;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use told_core::{
    Activity, Delegation, Inspection, Moment, Provenance, Row, RunInfo, StepDetail, StepsInBrief, Timeline,
};

told_core::exported! {
    pub struct DelegationPage {
        pub run: RunInfo,
        /// Its `steps` are left empty.
        pub inspection: Inspection,
        pub steps: StepsInBrief,
        /// The delegation whose child started this one.
        pub parent: Option<Row>,
        /// The ids of the run's delegations, this one included, in the order of spawning.
        pub siblings: Vec<String>,
    }
}

/// The views of one delegation ask many questions, and a long life takes a while to read, so the latest is kept.
#[derive(Default)]
pub(super) struct LastOpened(Mutex<Option<Arc<Opened>>>);

struct Opened {
    /// That of the store when it was read.
    revision: u64,
    inspection: Inspection,
    whole: OnceLock<Delegation>,
}

impl Opened {
    /// With every call whole that the child's log still holds.
    fn whole(&self) -> &Delegation {
        self.whole.get_or_init(|| {
            let mut facts = self.inspection.facts.clone();
            told_sources::make_whole(&mut facts);
            facts
        })
    }
}

impl Library {
    pub fn delegation(&self, id: &str) -> Result<DelegationPage> {
        let mut inspection = self.opened(id)?.inspection.clone();
        let steps = StepsInBrief::of(&inspection);
        inspection.facts.steps = Vec::new();
        let run = self.store.run_info(&inspection.facts.run)?;
        let rows = self.store.rows(&run.id)?;
        let parent = rows.iter().find(|row| Some(&row.id) == inspection.facts.parent.as_ref()).cloned();
        Ok(DelegationPage { run, inspection, steps, parent, siblings: rows.into_iter().map(|row| row.id).collect() })
    }

    pub fn timeline(&self, id: &str) -> Result<Timeline> {
        Ok(Timeline::of(&self.opened(id)?.inspection.facts))
    }

    pub fn activity(&self, id: &str) -> Result<Activity> {
        Ok(Activity::of(&self.opened(id)?.inspection.facts))
    }

    pub fn step(&self, id: &str, step: &usize) -> Result<StepDetail> {
        let opened = self.opened(id)?;
        let kept = StepDetail::of(&opened.inspection.facts, *step);
        Ok(if kept.is_cut { StepDetail::of(opened.whole(), *step) } else { kept })
    }

    /// The indexes of the steps whose texts hold the words.
    pub fn steps_with(&self, id: &str, words: &str) -> Result<Vec<usize>> {
        Ok(told_core::steps_with(self.opened(id)?.whole(), words))
    }

    /// None if there is no word to look for.
    pub fn provenance(&self, id: &str, words: &str, moment: &Moment) -> Result<Option<Provenance>> {
        Ok(Provenance::of(words, *moment, self.opened(id)?.whole(), &self.turns(id)?))
    }

    fn opened(&self, id: &str) -> Result<Arc<Opened>> {
        let revision = self.store.revision()?;
        let mut last = self.last_opened.0.lock().unwrap_or_else(PoisonError::into_inner);
        let opened = match last.take().filter(|last| last.revision == revision && last.inspection.facts.id == id) {
            Some(opened) => opened,
            None => Arc::new(Opened { revision, inspection: self.inspection(id)?, whole: OnceLock::new() }),
        };
        Ok(last.insert(opened).clone())
    }
}
