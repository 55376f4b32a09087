//! One delegation, as its views ask for it: first without its steps, then a line for each step, then one step in full.

use super::Library;
use crate::Result;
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

impl Library {
    pub fn delegation(&self, id: &str) -> Result<DelegationPage> {
        let mut inspection = self.inspection(id)?;
        let steps = StepsInBrief::of(&inspection);
        inspection.facts.steps = Vec::new();
        let run = self.store.run_info(&inspection.facts.run)?;
        let rows = self.store.rows(&run.id)?;
        let parent = rows.iter().find(|row| Some(&row.id) == inspection.facts.parent.as_ref()).cloned();
        Ok(DelegationPage { run, inspection, steps, parent, siblings: rows.into_iter().map(|row| row.id).collect() })
    }

    pub fn timeline(&self, id: &str) -> Result<Timeline> {
        Ok(Timeline::of(&self.inspection(id)?.facts))
    }

    pub fn activity(&self, id: &str) -> Result<Activity> {
        Ok(Activity::of(&self.inspection(id)?.facts))
    }

    pub fn step(&self, id: &str, step: &usize) -> Result<StepDetail> {
        Ok(StepDetail::of(&self.whole(id)?, *step))
    }

    /// None if there is no word to look for.
    pub fn provenance(&self, id: &str, words: &str, moment: &Moment) -> Result<Option<Provenance>> {
        Ok(Provenance::of(words, *moment, &self.whole(id)?, &self.turns(id)?))
    }

    fn whole(&self, id: &str) -> Result<Delegation> {
        Ok(self.inspection(id)?.facts)
    }
}
