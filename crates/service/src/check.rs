//! The rules that need no run, on a project's definitions and instruction files.

use crate::{Environment, Failure, FailureKind, Result};
use std::path::Path;
use told_core::{FindingGroup, Inspection, Problem, Run};

told_core::exported! {
    pub struct CheckPage {
        pub folder: String,
        /// What each agent would be told, with no task.
        pub agents: Vec<Inspection>,
        pub findings: Vec<FindingGroup>,
        pub problems: Vec<Problem>,
    }
}

pub fn check(folder: &Path, environment: &Environment) -> Result<CheckPage> {
    told_core::tokens::warm_up();
    let missing = || Failure::new(FailureKind::NotFound, format!("{} is not a folder", folder.display()));
    let folder = dunce::canonicalize(folder).ok().filter(|folder| folder.is_dir()).ok_or_else(missing)?;
    let config = environment.configs.load(Some(&folder))?;
    let (mut run, mut problems) = (Run::default(), Vec::new());
    for harness in told_sources::HARNESSES {
        let plan = harness.plan(&folder, &environment.context());
        run.delegations.extend(plan.agents);
        problems.extend(plan.problems);
    }
    let agents = told_core::inspect(run, &config).delegations;
    Ok(CheckPage { folder: folder.display().to_string(), findings: FindingGroup::gather(&agents), agents, problems })
}
