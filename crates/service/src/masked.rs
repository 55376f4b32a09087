//! Inspections for a reader that may pass them on, such as a model: every text is there, with its secrets replaced.

use crate::{Environment, Library, Result};
use told_core::{InspectedRun, Inspection, Problem};
use told_report::{Content, RedactOptions, Report};

/// The parents' turns are not needed, so the boundaries, which point into them, are left out. The figures stay.
pub fn masked(
    mut delegations: Vec<Inspection>,
    problems: Vec<Problem>,
    environment: &Environment,
) -> (Vec<Inspection>, Vec<Problem>) {
    delegations.iter_mut().for_each(|child| (child.facts.window, child.boundary) = (None, None));
    let report =
        Report { runs: vec![InspectedRun { delegations, ..InspectedRun::default() }], problems, ..Report::default() };
    let options = RedactOptions {
        include: vec![Content::ToolResults, Content::Withheld, Content::Reasoning],
        ..RedactOptions::default()
    };
    let report = told_report::redact(report, &options, environment.machine.home.to_str());
    (report.runs.into_iter().flat_map(|run| run.delegations).collect(), report.problems)
}

impl Library {
    /// One delegation, with its calls whole while its log exists. A secret that a long result gives away is then
    /// replaced in the reply too.
    pub fn masked_whole(&self, id: &str) -> Result<Inspection> {
        let mut child = self.inspection(id)?;
        told_sources::make_whole(&mut child.facts);
        Ok(masked(vec![child], Vec::new(), &self.environment).0.remove(0))
    }
}
