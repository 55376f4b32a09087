//! Turns a session into a run.

use super::agents::{self, AgentFile, BUILT_IN};
use super::session::{Agent, MAIN, Session, SpawnCall};
use super::tools::{self, Circumstances};
use super::{CopilotCli, NAME, instructions, is_before, prompt};
use crate::disk::{Disk, Period};
use crate::family::{self, Spawn, files};
use crate::{Context, Reading};
use rustc_hash::FxHashMap;
use std::path::Path;
use told_core::{Channel, Delegation, Delivery, Evidence, Outcome, Part, PartKind, Run, RunInfo, Status, Tools};

/// A provider that numbers its calls gives ids shorter than this, which repeat from session to session.
const SHORTEST_UNIQUE_ID: usize = 16;

/// The files that the harness read when the session was started or resumed.
struct Files {
    period: Period,
    agents: Vec<AgentFile>,
    instructions: Vec<Part>,
}

struct Builder<'a> {
    session: &'a Session,
    disk: &'a Disk<'a>,
    project: Option<&'a Path>,
    log: String,
}

pub fn read(session: &Session, path: &Path, context: &Context, reading: &mut Reading) -> Option<Run> {
    let unlinked = session.agents.iter().enumerate().skip(1).filter(|(_, agent)| agent.spawn.is_none());
    let unlinked =
        unlinked.filter(|(_, agent)| !agent.transcript.entries.is_empty()).map(|(index, _)| (None, Some(index)));
    let links: Vec<_> = session.spawns.iter().map(|call| (Some(call), call.child)).chain(unlinked).collect();
    links.first()?;
    let folder = session.folder.as_deref().unwrap_or_default();
    let disk = Disk::for_log(&CopilotCli, path, folder, context);
    let project = disk.locate(folder);
    let id = session.id.clone().or_else(|| Some(path.parent()?.file_name()?.to_string_lossy().into()))?;
    let builder = Builder { session, disk: &disk, project: project.as_deref(), log: path.display().to_string() };
    let mut files_by_period: FxHashMap<Period, Files> = FxHashMap::default();
    let mut tools_by_agent: FxHashMap<usize, Tools> = FxHashMap::default();
    let mut uses_of_id: FxHashMap<String, usize> = FxHashMap::default();
    let mut spawns = Vec::new();
    for (call, child) in links {
        let at = builder.spawned_at(call, child);
        let period = disk.alike(Period::new(call.and_then(|call| call.opened_at).or(session.started_at), at));
        let files = files_by_period.entry(period).or_insert_with(|| builder.files(period));
        let parents_tools = call.and_then(|call| tools_by_agent.get(&call.parent));
        let Some(mut delegation) = builder.delegation(call, child.map(|it| &session.agents[it]), files, parents_tools)
        else {
            continue;
        };
        if delegation.id.len() < SHORTEST_UNIQUE_ID {
            delegation.id = format!("{}-{}", told_core::text::start_of(&id, 8), delegation.id);
        }
        let uses = uses_of_id.entry(delegation.id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            delegation.id = format!("{}-{uses}", delegation.id);
        }
        delegation.spawned_at = at;
        tools_by_agent.extend(child.map(|child| (child, delegation.tools.clone())));
        spawns.push(Spawn {
            parent: call.map(|call| call.parent),
            entry: call.map(|call| call.entry),
            child,
            delegation,
        });
    }
    reading.note_files(&disk);
    let info = RunInfo {
        id,
        harness: NAME.into(),
        project: session.folder.clone(),
        local_project: files::local_project(project.as_deref()),
        log: builder.log,
        started_at: session.started_at,
        ..RunInfo::default()
    };
    family::assemble(info, &session.agents.iter().map(|agent| &agent.transcript).collect::<Vec<_>>(), spawns)
}

impl Builder<'_> {
    fn files(&self, period: Period) -> Files {
        let agents = agents::find(self.disk, self.project, period);
        Files { period, agents, instructions: instructions::from_disk(self.disk, self.project, period) }
    }

    fn spawned_at(&self, call: Option<&SpawnCall>, child: Option<usize>) -> Option<told_core::Timestamp> {
        let (agent, entry) = call.map(|call| (call.parent, call.entry)).or(child.map(|child| (child, 0)))?;
        self.session.agents[agent].transcript.entries.get(entry)?.at
    }

    /// Nothing for a call that has neither started a child nor been answered.
    fn delegation(
        &self,
        call: Option<&SpawnCall>,
        agent: Option<&Agent>,
        files: &Files,
        parents_tools: Option<&Tools>,
    ) -> Option<Delegation> {
        let arguments = call.map(|call| &call.arguments);
        let agent_type = agent.and_then(|agent| agent.agent_type.clone()).or_else(|| arguments?.agent_type.clone());
        let mut child = Delegation {
            id: call.map(|call| call.id.clone()).or_else(|| agent?.id.clone())?,
            agent_id: agent.and_then(|agent| agent.id.clone()),
            agent_type: agent_type.unwrap_or_else(|| "unknown".into()),
            description: arguments.and_then(|arguments| arguments.description.clone()),
            background: call.is_some_and(SpawnCall::is_background),
            release: self.session.release.clone(),
            folder: self.session.folder.clone(),
            parent_log: call.map(|_| self.log.clone()),
            child_log: agent.map(|_| self.log.clone()),
            tools: tools::unknown(),
            ..Delegation::default()
        };
        child.model.asked_by_call = arguments.and_then(|arguments| arguments.model.clone());
        let file = agents::named(&files.agents, &child.agent_type);
        let task = prompt::task(arguments.and_then(|arguments| arguments.prompt.clone()));
        let logged = call.and_then(|call| self.session.agents[call.parent].transcript.call_at(call.entry));
        match (agent, logged.map_or(Outcome::Pending, |logged| logged.outcome)) {
            (Some(agent), outcome) => {
                self.add_system_prompt(&mut child, call, agent, file, files);
                agent.transcript.describe(&mut child, Some);
                child.input.extend((!agent.has_task).then_some(task));
                child.model.ran.clone_from(&agent.model);
                limit_tools(&mut child, agent, file, parents_tools);
                settle(&mut child, agent, outcome);
            }
            (None, Outcome::Pending | Outcome::Unavailable) => return None,
            (None, Outcome::Worked) => {
                child
                    .input
                    .push(Part::unknown(PartKind::Harness, "The child's own lines are gone.").through(Channel::System));
                let received = logged?.result.clone().filter(|_| !child.background);
                family::from_parent_alone(&mut child, vec![task], received.as_slice());
            }
            (None, outcome) => {
                child.input.push(task);
                family::refuse(&mut child, logged?.result.clone());
                if outcome == Outcome::Declined {
                    child.status = Status::Interrupted;
                }
            }
        }
        file.into_iter().for_each(|file| file.describe(&mut child));
        family::note_called_tools(&mut child);
        Some(child)
    }

    fn add_system_prompt(
        &self,
        child: &mut Delegation,
        call: Option<&SpawnCall>,
        agent: &Agent,
        file: Option<&AgentFile>,
        files: &Files,
    ) {
        let is_custom = !BUILT_IN.contains(&&*child.agent_type);
        let on_disk = file.filter(|_| is_custom).map(|file| file.part(child.folder.as_deref()));
        let main_prompt =
            call.and_then(|call| call.main_prompt.as_ref()).or(self.session.agents[MAIN].system_prompt.as_ref());
        let main_files =
            || main_prompt.map(|text| prompt::instruction_files(text, &files.instructions)).unwrap_or_default();
        if let Some(text) = &agent.system_prompt {
            let written = on_disk.as_ref().and_then(|part| part.text.as_deref());
            let definition = is_custom.then(|| prompt::body(text, written)).map(|body| Part {
                path: on_disk.as_ref().and_then(|part| part.path.clone()),
                first_line: on_disk.as_ref().filter(|_| written == Some(body)).and_then(|part| part.first_line),
                ..Part::recorded(PartKind::Definition, body)
            });
            child.input = prompt::system(text, definition, &files.instructions);
        } else {
            child
                .input
                .extend(on_disk.or_else(|| is_custom.then(|| files::unknown_definition(self.disk, self.project))));
            let gap = "Copilot CLI logs a child's system prompt only from release 1.0.80.";
            child.input.push(Part::unknown(PartKind::Harness, gap).labelled("system prompt").through(Channel::System));
            let opts_in = file.is_some_and(|file| file.wants_instructions) && !is_before(child.release.as_deref(), 86);
            if child.agent_type == "general-purpose" || opts_in {
                child.input.extend(main_files());
            }
            let skills = file.filter(|file| file.version.evidence <= Evidence::Git && !agent.has_logged_skills());
            let skills = skills.into_iter().flat_map(|file| &file.skills);
            child.input.extend(skills.map(|name| instructions::skill(self.disk, self.project, name, files.period)));
        }
        if child.parts(PartKind::Instructions).next().is_none() {
            child.unsent_instructions =
                instructions::unsent(&main_files(), is_custom && !is_before(child.release.as_deref(), 86));
        }
    }
}

fn limit_tools(child: &mut Delegation, agent: &Agent, file: Option<&AgentFile>, parents_tools: Option<&Tools>) {
    let (tools, release) = (&mut child.tools, child.release.as_deref());
    let is_built_in = BUILT_IN.contains(&&*child.agent_type);
    let written = file.filter(|file| file.version.evidence <= Evidence::Git);
    let list = match (&agent.selected_tools, written) {
        // A file that takes a built-in agent's name may change its tools, and the log does not show that.
        _ if is_built_in && file.is_some() => None,
        (Some(selected), _) => Some((selected.clone(), Evidence::Recorded)),
        _ if child.agent_type == "explore" => Some((family::names(&tools::EXPLORE), Evidence::Recorded)),
        (None, written) => written.and_then(|file| Some((file.tools.clone()?, file.version.evidence))),
    };
    let mut sure = Vec::new();
    if let Some((list, evidence)) = list {
        sure = tools::limit(
            tools,
            &list,
            evidence,
            Circumstances { release, model: agent.model.as_deref(), count: agent.tool_count },
        );
        tools.declared = Some(list).filter(|list| !is_built_in && *list != ["*"]);
    }
    tools.how_to_grant = Some(tools::how_to_grant(&child.agent_type));
    if let Some(parents_tools) = parents_tools.filter(|_| !is_before(release, 68)) {
        tools::limit_to_parent(tools, parents_tools);
    }
    sure.retain(|name| tools.at_most.as_ref().is_some_and(|limit| limit.contains(name)));
    let has_known_names = agent.model.as_deref().and_then(tools::is_gpt).is_some()
        && child.folder.as_deref().is_some_and(|folder| folder.starts_with('/'));
    if has_known_names
        && tools.at_most.is_some()
        && tools.at_most_evidence.is_proof()
        && agent.tool_count == Some(sure.len())
    {
        (tools.names, tools.complete, tools.gap) = (sure, true, None);
    }
}

/// Says how the child ended, and what its parent got.
fn settle(child: &mut Delegation, agent: &Agent, outcome: Outcome) {
    if agent.is_aborted || outcome == Outcome::Declined {
        child.status = Status::Interrupted;
        return;
    }
    if let Some(reply) = child.report.as_mut().filter(|reply| reply.text.is_empty()) {
        reply.delivery = Delivery::Lost;
        reply.cause = Some(match &agent.failure {
            Some(error) => format!("It ended without a reply: {}.", error.trim_end_matches('.')),
            None => "It ended without a reply.".into(),
        });
    }
    family::deliver(child, &agent.received);
    for reply in child.earlier_replies.iter_mut().chain(&mut child.report) {
        if reply.received.as_deref().is_some_and(|received| received.starts_with("Output too large")) {
            reply.cause = Some("It was over 20 KB, so the parent got only its start and the path of a copy.".into());
            reply.remedy = Some("Ask for a shorter reply, or have the child write the details to a file.".into());
        }
    }
}
