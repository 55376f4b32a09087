//! What an agent would be told and given by the files as they are now.

use super::agents::{self, AgentFile, BUILT_IN};
use super::tools::{self, Circumstances, TOOL_TABLE};
use super::{NAME, instructions};
use crate::disk::{Disk, Period};
use crate::family::{self, files};
use crate::{Context, Conventions, Plan};
use std::path::Path;
use told_core::{Delegation, Evidence};

pub static CONVENTIONS: Conventions = Conventions {
    marks: &[".github/agents"],
    folder_instructions: &["AGENTS.md"],
    is_definition: |path, _| is_named_as_definition(path),
    plan_loose: |paths, context| {
        let disk = Disk::local(context);
        let files = paths.iter().filter_map(|path| AgentFile::read(&disk, path.parent()?, path, Period::NOW));
        of_files(&disk, None, files)
    },
};

const NOTES: &str = "These files have no front matter, so Copilot CLI does not load them as agents.";
const MATERIAL: &str = "These files lie below the agents and do not load, so they are taken to be templates or notes.";
const FOR_PEOPLE: &str = "Only a person can choose these agents, so they never run as a child.";

/// The project's own definitions. Those that it shares with Claude Code are checked as Claude Code's.
pub fn all(project: &Path, context: &Context) -> Plan {
    let disk = Disk::local(context);
    let personal = super::home(context.machine);
    let is_personal = |file: &AgentFile| file.local_path.starts_with(&personal) && personal.parent() != Some(project);
    let files = agents::find(&disk, Some(project), Period::NOW);
    of_files(&disk, Some(project), files.into_iter().filter(|file| !file.is_for_claude_code() && !is_personal(file)))
}

/// One agent, from wherever the harness would take it. Built-in ones count.
pub fn named(project: &Path, agent_type: &str, context: &Context) -> Plan {
    let disk = Disk::local(context);
    let files = agents::find(&disk, Some(project), Period::NOW);
    let (file, is_built_in) = (agents::named(&files, agent_type), BUILT_IN.contains(&agent_type));
    let list = match file {
        Some(file) => file.tools.clone().filter(|_| !is_built_in),
        None => (agent_type == "explore").then(|| family::names(&tools::EXPLORE)),
    };
    let agent = (file.is_some() || is_built_in).then(|| one(&disk, Some(project), agent_type, file, list.as_deref()));
    Plan::new(Vec::from_iter(agent), &disk)
}

fn of_files(disk: &Disk, project: Option<&Path>, files: impl Iterator<Item = AgentFile>) -> Plan {
    let mut plan = Plan::default();
    for file in files {
        if !file.version.text.trim_start_matches('\u{feff}').starts_with("---")
            && !is_named_as_definition(&file.local_path)
        {
            plan.skip(file.local_path, NOTES);
        } else if !file.loads() && !is_named_as_definition(&file.local_path) && !is_in_agents_folder(&file.local_path) {
            plan.skip(file.local_path, MATERIAL);
        } else if file.is_for_people {
            plan.skip(file.local_path, FOR_PEOPLE);
        } else {
            // A list with an editor's tools is meant for that editor, and says nothing of what the agent has there.
            let list = file.tools.as_deref().filter(|list| tools::for_other_products(list).is_empty());
            let mut agent = one(disk, project, &file.name, Some(&file), list);
            if !file.is_only_child {
                files::may_be_main_agent(&mut agent);
            }
            plan.agents.push(agent);
        }
    }
    plan.add(Plan::new(Vec::new(), disk));
    plan
}

fn one(
    disk: &Disk,
    project: Option<&Path>,
    agent_type: &str,
    file: Option<&AgentFile>,
    list: Option<&[String]>,
) -> Delegation {
    let mut agent = files::planned(NAME, agent_type, file.map_or("", |file| &file.path));
    agent.started = file.is_none_or(AgentFile::loads);
    agent.tools = tools::unknown();
    agent.tools.how_to_grant = Some(tools::how_to_grant(agent_type));
    if let Some(list) = list {
        agent.tools.names = tools::limit(&mut agent.tools, list, Evidence::Disk, Circumstances::default());
    }
    agent.tools.abilities = TOOL_TABLE.abilities(&agent.tools);
    agent.folder = project.and_then(Path::to_str).map(Into::into);
    let shared = instructions::from_disk(disk, project, Period::NOW);
    if agent_type == "general-purpose" {
        agent.input = shared;
    } else if let Some(file) = file {
        agent.tools.declared.clone_from(&file.tools);
        agent.input.push(file.part(agent.folder.as_deref()));
        match file.wants_instructions {
            true => agent.input.extend(shared),
            false => agent.unsent_instructions = instructions::unsent(&shared, true),
        }
        agent.input.extend(file.skills.iter().map(|name| instructions::skill(disk, project, name, Period::NOW)));
        file.describe(&mut agent);
    }
    agent
}

fn is_named_as_definition(path: &Path) -> bool {
    path.to_string_lossy().ends_with(".agent.md")
}

fn is_in_agents_folder(path: &Path) -> bool {
    path.parent().is_some_and(|folder| folder.ends_with("agents"))
}
