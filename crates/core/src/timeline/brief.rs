//! What a delegation's views need before any step is opened.

use super::TimelineEntry;
use crate::{Inspection, Place};

exported! {
    /// What stands in for a delegation's steps, of which there may be tens of thousands.
    pub struct StepsInBrief {
        pub calls: usize,
        /// The steps that the findings point at.
        pub cited: Vec<TimelineEntry>,
    }
}

impl StepsInBrief {
    pub fn of(Inspection { facts, findings, .. }: &Inspection) -> Self {
        let listed: Vec<_> = facts.listed_steps().collect();
        let cited = findings.iter().flat_map(|finding| &finding.marks).filter_map(|mark| match mark.place {
            Place::Step { step } if step < facts.steps.len() => {
                Some(TimelineEntry::of(facts, step, listed.partition_point(|&listed| listed <= step)))
            }
            _ => None,
        });
        Self { calls: facts.calls().count(), cited: cited.collect() }
    }
}
