//! Holds a recorded task against today's files, once or as a case that is kept in the project.

mod cases;

pub use cases::keep;
pub(crate) use cases::plan_cases;

use crate::{Environment, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use told_core::{Delegation, FixState, Inspection, Mechanism, Part, PartKind, Problem, Recheck, RunInfo};

told_core::exported! {
    pub struct RecheckPage {
        /// The recorded delegation's.
        pub id: String,
        pub agent_type: String,
        /// The project whose files were read.
        pub folder: String,
        #[serde(flatten)]
        pub recheck: Recheck,
        pub problems: Vec<Problem>,
    }
}

/// What the orchestrator chose at a spawn. All else that the child is told comes from the project's files.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Spawn {
    harness: String,
    agent: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    background: bool,
    task: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    follow_ups: Vec<String>,
}

/// The project to hold a delegation against when none is named: the current folder if it has that agent's
/// definition, as another checkout does, or else the delegation's own project if that is on this machine.
pub fn usual_project(run: &RunInfo, facts: &Delegation, environment: &Environment) -> PathBuf {
    let here = crate::check::project_folder(".".as_ref()).unwrap_or_default();
    let planned = Spawn::of(facts).and_then(|spawn| spawn.plan(&here, environment, &mut Vec::new()));
    let definition = planned.ok().and_then(|planned| planned.definition?.path);
    let is_defined_here =
        here != environment.machine.home && definition.is_some_and(|path| Path::new(&path).starts_with(&here));
    let own = run.local_project.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir());
    own.filter(|_| !is_defined_here).unwrap_or(here)
}

pub fn recheck(then: &Inspection, folder: &Path, environment: &Environment) -> Result<RecheckPage> {
    let folder = crate::check::project_folder(folder)?;
    let (config, mut problems) = (environment.configs.load(Some(&folder))?, Vec::new());
    let mut judge = |background| {
        let spawn = Spawn::of(&then.facts).map(|spawn| Spawn { background, ..spawn });
        Recheck::of(then, spawn.and_then(|spawn| spawn.plan(&folder, environment, &mut problems)), &config)
    };
    let mut recheck = judge(then.facts.background);
    // The orchestrator chooses anew at each spawn, and a child in the background may get fewer tools.
    if !then.facts.background && recheck.findings.iter().any(|it| it.state == FixState::Fixed) {
        for (own, in_background) in recheck.findings.iter_mut().zip(judge(true).findings) {
            if (own.state, in_background.state) == (FixState::Fixed, FixState::StillThere) {
                own.reason += " That holds in the foreground, where this child ran, and not in the background.";
            }
        }
    }
    problems.dedup();
    Ok(RecheckPage {
        id: then.facts.id.clone(),
        agent_type: then.facts.agent_type.clone(),
        folder: folder.display().to_string(),
        recheck,
        problems,
    })
}

/// The errors are sentences that say why the files cannot tell.
impl Spawn {
    fn of(facts: &Delegation) -> Result<Self, String> {
        if facts.mechanism != Mechanism::Call {
            return Err(
                "The child was not started by a call with a task, so no file says what it would be told.".into()
            );
        }
        let follow_ups = facts.parts(PartKind::FollowUp).filter_map(|(_, part)| part.text.as_deref());
        Ok(Self {
            harness: facts.harness.clone(),
            agent: facts.agent_type.clone(),
            background: facts.background,
            task: facts.task().ok_or("The logs do not hold the task's text.")?.into(),
            follow_ups: follow_ups.map(Into::into).collect(),
        })
    }

    /// The delegation that this spawn would make in `folder` now.
    fn plan(
        &self,
        folder: &Path,
        environment: &Environment,
        problems: &mut Vec<Problem>,
    ) -> Result<Delegation, String> {
        let Self { harness, agent, .. } = self;
        let known = told_sources::HARNESSES.iter().find(|known| known.name() == harness);
        let known = known.ok_or_else(|| format!("There is no harness named `{harness}`."))?;
        let mut plan = known.plan_agent(folder, agent, self.background, &environment.context());
        problems.append(&mut plan.problems);
        let undefined = || format!("{} has no definition of `{agent}` for {harness}.", folder.display());
        let mut planned = plan.agents.pop().ok_or_else(undefined)?;
        planned.input.push(Part::recorded(PartKind::Task, &*self.task));
        planned.input.extend(self.follow_ups.iter().map(|text| Part::recorded(PartKind::FollowUp, &**text)));
        Ok(planned)
    }
}
