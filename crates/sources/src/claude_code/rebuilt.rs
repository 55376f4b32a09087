//! The parts of a first request that no log holds, from files and the release's rules.

use super::grants::{self, Role};
use super::project::{Loaded, Project, Setting, doubt};
use super::release::*;
use crate::disk::Period;
use told_core::{Channel, Part, PartKind, UnsentInstructions};

/// The definition's body and the harness's own text around it.
pub fn system_prompt(loaded: Option<&Loaded>, role: Role, gap: &str) -> Vec<Part> {
    let harness =
        Part::unknown(PartKind::Harness, gap).labelled("system prompt and environment").through(Channel::System);
    let definition = match loaded {
        Some(loaded) => Some(loaded.part()),
        None if role.is_built_in => None,
        None => Some(Part::unknown(
            PartKind::Definition,
            "The log does not hold the definition, and no file for it was found.",
        )),
    };
    definition.into_iter().chain([harness]).collect()
}

pub fn instructions(
    project: &Project,
    loaded: Option<&Loaded>,
    role: Role,
    setting: Setting,
) -> (Vec<Part>, Option<UnsentInstructions>) {
    let memory = loaded.and_then(|loaded| project.agent_memory(loaded, setting));
    let mut parts = project.instructions(setting);
    let opts_out = loaded.and_then(Loaded::as_of_run).is_some_and(|file| file.omits_instructions);
    let is_instructed = match (is_exempt(role), opts_out) {
        (true, _) => setting.release.does(INSTRUCTS_EXPLORERS),
        (_, true) => setting.release.does(READS_OMIT_INSTRUCTIONS).map(|omits| !omits),
        _ => Some(true),
    };
    if is_instructed == Some(false) {
        // An author who asked for this needs no finding about it.
        return (Vec::from_iter(memory), unsent(proved_paths(&parts), role).filter(|_| !opts_out));
    }
    if is_instructed.is_none() {
        parts.iter_mut().for_each(doubt);
    }
    if !project.start.as_ref().is_some_and(|start| start.is_dir()) {
        let gap = match setting.period == Period::NOW {
            true => "They depend on the project in which the agent runs.",
            false => "The log does not say which instruction files were sent, and the project's folder is not at hand.",
        };
        parts.push(Part::unknown(PartKind::Instructions, gap).labelled("the project's instruction files, if any"));
    }
    (memory.into_iter().chain(parts).collect(), None)
}

pub fn start_hook(project: &Project, release: Release) -> Option<Part> {
    let gap = "The settings have a SubagentStart hook. What it added, if anything, is not logged.";
    (!release.never(HAS_START_HOOKS) && project.has_start_hook())
        .then(|| Part::unknown(PartKind::Hook, gap).labelled("SubagentStart"))
}

pub fn proved_paths(files: &[Part]) -> Vec<String> {
    let proved = files.iter().filter(|part| part.evidence.is_proof()).filter_map(|part| part.path.clone());
    proved.filter(|path| !path.ends_with("MEMORY.md")).collect()
}

pub fn unsent(paths: Vec<String>, role: Role) -> Option<UnsentInstructions> {
    let cause = match is_exempt(role) {
        true => format!("The built-in `{}` agent is never sent instruction files.", role.agent_type),
        false => "The child's log shows a first request without them.".into(),
    };
    let remedy = "Put the rules that matter in the task prompt, or in the definition of an agent of your own.".into();
    (!paths.is_empty()).then(|| UnsentInstructions { paths, by_design: is_exempt(role), cause, remedy })
}

fn is_exempt(role: Role) -> bool {
    role.is_built_in && grants::is_explorer(role.agent_type)
}
