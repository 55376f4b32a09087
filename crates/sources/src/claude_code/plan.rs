//! What an agent would be told and given by the files as they are now.

use super::grants::{self, Declaration, Role};
use super::project::{Loaded, Project, Setting, Spawned};
use super::rebuilt;
use super::release::Release;
use crate::disk::{Disk, Period};
use crate::{Context, Plan};
use std::path::Path;
use told_core::{Delegation, Evidence, Mechanism, Model};

pub fn project<'a>(folder: &Path, context: &Context<'a>) -> Project<'a> {
    let slug = folder.display().to_string().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    Project::new(Disk::local(context), Some(folder.into()), slug)
}

/// Each of the folder's own definitions, and each skill that runs as a child.
pub fn all(folder: &Path, context: &Context) -> Plan {
    let project = project(folder, context);
    let setting = Setting { release: Release::newest(), period: Period::NOW };
    let mut files = project.definitions(setting).to_vec();
    let is_personal = |loaded: &Loaded| loaded.local_path.starts_with(super::config_folder(context.machine));
    files.retain(|loaded| !is_personal(loaded) || super::config_folder(context.machine).parent() == Some(folder));
    files
        .extend(project.plugin_at(folder).iter().flat_map(|name| project.definitions_of_plugin(name, folder, setting)));
    let mut agents = Vec::new();
    for mut file in files.into_iter().filter(|loaded| loaded.file.is_meant_as_definition()) {
        let error = file.file.load_error(setting.release, false);
        let winner = project.definition(&file.agent_type, setting, Spawned::Untried);
        file.defects = match (error, winner) {
            (Some(error), _) => vec![error],
            (_, Some(winner)) if winner.local_path == file.local_path => winner.defects,
            (_, Some(_)) if file.plugin.is_none() => continue,
            _ => file.file.ignored_keys(setting.release),
        };
        agents.push(Delegation {
            id: file.path.clone(),
            ..one(&project, &file.agent_type, Some(&file), setting, |_, _| {})
        });
    }
    for (agent_type, body) in project.forked_skills(setting) {
        let loaded = project.definition(&agent_type, setting, Spawned::Untried);
        let mut agent = one(&project, &agent_type, loaded.as_ref(), setting, |_, _| {});
        if let Some(definition) = &mut agent.definition {
            // They are the agent's own, and are reported there.
            definition.defects.clear();
        }
        agent.id = body.path.clone().unwrap_or_default();
        agent.description = body.label.as_ref().map(|name| format!("the skill {name}"));
        agent.mechanism = Mechanism::Skill;
        agent.input.push(body);
        agents.push(agent);
    }
    Plan::new(agents, &project.disk)
}

/// `adjust` may say more about the child than its definition does.
pub fn one(
    project: &Project,
    agent_type: &str,
    loaded: Option<&Loaded>,
    setting: Setting,
    adjust: impl FnOnce(&mut Declaration, &mut Role),
) -> Delegation {
    let release = setting.release;
    let is_built_in = loaded.is_none() && grants::is_built_in(agent_type);
    let mut role = Role { agent_type, is_built_in, is_teammate: false, is_background: false, release };
    let mut declaration =
        loaded.map(|loaded| Declaration::of_file(&loaded.file, Evidence::Disk, release)).unwrap_or_default();
    adjust(&mut declaration, &mut role);
    let mut tools = grants::unknown_tools();
    (tools.declared, tools.disallowed) = (declaration.list().cloned(), declaration.disallowed.clone());
    grants::limit(&mut tools, &declaration, role);
    let mut definition = loaded.map(Loaded::definition);
    if let Some((definition, loaded)) = definition.as_mut().zip(loaded) {
        definition.defects.extend(grants::dropped(&tools, &declaration, release, definition.tools_line));
        definition.defects.extend(project.dropped_skills(loaded, None, setting));
    }
    if loaded.is_some() {
        tools.names = grants::expected(&tools, release);
        grants::bar_search_beside_bash(&mut tools, release);
    }
    let (instructions, unsent_instructions) = rebuilt::instructions(project, role, setting);
    let mut input = rebuilt::system_prompt(loaded, role, "The harness adds its own text at the spawn.");
    input.extend(instructions);
    input.extend(loaded.iter().flat_map(|loaded| project.preloaded_skills(loaded, setting)));
    input.extend(rebuilt::start_hook(project, release));
    Delegation {
        harness: super::NAME.into(),
        agent_type: agent_type.into(),
        depth: 1,
        started: loaded.is_none_or(|loaded| loaded.file.load_error(release, false).is_none()),
        model: Model { asked_by_definition: loaded.and_then(|loaded| loaded.file.model.clone()), ..Model::default() },
        input,
        definition,
        unsent_instructions,
        tools,
        ..Delegation::default()
    }
}
