//! Turns a family of rollouts into a run.

use super::blocks::{self, DEVELOPER_INSTRUCTIONS, SYSTEM_PROMPT};
use super::instructions::InstructionFiles;
use super::record::{Meta, Record};
use super::roles::{Role, Setup};
use super::thread::{SpawnCall, Thread};
use super::{Codex, NAME, find, minor_release, tools};
use crate::disk::{Disk, Period};
use crate::family::{self, Event, Spawn};
use crate::{Context, Reading};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::path::Path;
use told_core::{
    Channel, Delegation, Delivery, Mechanism, Outcome, Part, PartKind, Reply, Run, RunInfo, Status, Text, Tools,
};

const BUILT_IN: [&str; 3] = ["default", "explorer", "worker"];

pub struct Log<'a> {
    pub path: &'a Path,
    pub meta: Meta,
    pub records: &'a [Record],
}

struct Family<'a> {
    logs: &'a [Log<'a>],
    threads: &'a [Thread<'a>],
    setup: Setup<'a>,
    roles: Vec<Role>,
    has_plan_tool: bool,
    instructions: InstructionFiles,
    /// Each thread's tools.
    tools: Vec<Tools>,
    /// The logs in which some line could not be read.
    damaged: Vec<String>,
}

/// `logs` has each thread once.
pub fn read(logs: &[Log], context: &Context, reading: &mut Reading) -> Option<Run> {
    let by_id: FxHashMap<&str, usize> =
        logs.iter().enumerate().map(|(index, log)| (log.meta.id.as_str(), index)).collect();
    let parent_of = |log: &Log| by_id.get(log.meta.spawn.as_ref()?.parent_thread_id.as_str()).copied();
    let mut types = FxHashMap::default();
    let mut by_path = FxHashMap::default();
    for (index, log) in logs.iter().enumerate() {
        let Some(spawn) = &log.meta.spawn else { continue };
        types.extend(
            spawn
                .agent_path
                .iter()
                .chain([&log.meta.id])
                .map(|key| (key.as_str(), agent_type(spawn.agent_role.as_deref()))),
        );
        by_path.extend(spawn.agent_path.as_deref().map(|path| (path, index)));
    }
    let threads: Vec<Thread> = logs
        .iter()
        .map(|log| Thread::replay(&log.meta, log.records, parent_of(log).map(|parent| logs[parent].records), &types))
        .collect();

    let mut links = Vec::new();
    let mut is_linked = vec![false; logs.len()];
    for (parent, thread) in threads.iter().enumerate() {
        for call in &thread.spawns {
            let child = match (&call.thread, &call.path) {
                (Some(id), _) => by_id.get(id.as_str()),
                (None, path) => path.as_deref().and_then(|path| by_path.get(path)),
            };
            if child.is_none_or(|&child| !std::mem::replace(&mut is_linked[child], true)) {
                links.push((Some(parent), Some(call), child.copied()));
            }
        }
    }
    let unlinked = logs.iter().enumerate().filter(|&(index, log)| log.meta.spawn.is_some() && !is_linked[index]);
    links.extend(unlinked.map(|(child, log)| (parent_of(log), None, Some(child))));
    if links.is_empty() {
        return None;
    }

    let top = logs
        .iter()
        .min_by_key(|log| (log.meta.spawn.as_ref().map_or(0, |spawn| spawn.depth.max(1)), log.meta.started_at))?;
    let cwd = top.meta.cwd.as_ref().or_else(|| logs.iter().find_map(|log| log.meta.cwd.as_ref()));
    let disk = Disk::for_log(&Codex, top.path, cwd.map_or("", String::as_str), context);
    let project = cwd.and_then(|cwd| disk.locate(cwd));
    let last_spawn = logs.iter().filter_map(|log| log.meta.started_at).max();
    let setup = Setup::new(&disk, project.as_deref(), Period::new(top.meta.started_at, last_spawn));
    let family = Family {
        logs,
        threads: &threads,
        roles: setup.roles(),
        has_plan_tool: setup.has_plan_tool(),
        instructions: InstructionFiles::find(&setup),
        setup,
        tools: threads.iter().map(|thread| thread.offer.tools()).collect(),
        damaged: reading.problems.iter().map(|problem| problem.file.clone()).collect(),
    };
    let spawns = links.into_iter().filter_map(|(parent, call, child)| family.spawn(parent, call, child)).collect();
    let metas = logs.iter().map(|log| (log.meta.id.as_str(), &log.meta)).collect();
    let info = RunInfo {
        id: find::root_id(&top.meta, &metas).into(),
        harness: NAME.into(),
        project: cwd.cloned(),
        local_project: family::files::local_project(project.as_deref()),
        log: top.path.display().to_string(),
        started_at: top.meta.started_at,
        ..RunInfo::default()
    };
    reading.note_files(&disk);
    family::assemble(info, &threads.iter().map(|thread| &thread.transcript).collect::<Vec<_>>(), spawns)
}

fn agent_type(role: Option<&str>) -> &str {
    role.map(str::trim).filter(|role| !role.is_empty()).unwrap_or(BUILT_IN[0])
}

impl Family<'_> {
    fn spawn(&self, parent: Option<usize>, call: Option<&SpawnCall>, child: Option<usize>) -> Option<Spawn> {
        let (above, own) = (parent.map(|parent| &self.threads[parent]), child.map(|child| &self.threads[child]));
        let argument = |key: &str| call?.address.arguments.get(key)?.as_str();
        let spawned = own.and_then(|own| own.meta.spawn.as_ref());
        let path = spawned.and_then(|spawn| spawn.agent_path.as_deref()).or(call.and_then(|call| call.path.as_deref()));
        let started_at = own.and_then(|own| own.meta.started_at);
        // A child starts before its spawn's output is written, and a script can spawn one with no call of its own.
        let entry = call.map(|call| call.entry).or_else(|| {
            above?
                .transcript
                .entries
                .iter()
                .rposition(|entry| matches!(entry.event, Event::Call(_)) && entry.at <= started_at)
        });
        let mut delegation = Delegation {
            id: own
                .map(|own| own.meta.id.clone())
                .or_else(|| call?.thread.clone())
                .or_else(|| Some(call?.id.into()))?,
            release: own.into_iter().chain(above).find_map(|thread| thread.meta.release.clone()),
            agent_type: agent_type(spawned.map_or(argument("agent_type"), |spawn| spawn.agent_role.as_deref())).into(),
            description: path.and_then(|path| path.rsplit('/').next()).or(argument("task_name")).map(Into::into),
            depth: spawned.map_or(0, |spawn| spawn.depth),
            background: true,
            spawned_at: above.zip(entry).and_then(|(above, entry)| above.transcript.entries[entry].at).or(started_at),
            parent_log: parent.map(|parent| self.logs[parent].path.display().to_string()),
            child_log: child.map(|child| self.logs[child].path.display().to_string()),
            tools: child.map_or_else(tools::unlisted, |child| self.tools[child].clone()),
            ..Delegation::default()
        };
        delegation.model.asked_by_call = argument("model").map(Into::into);
        let addresses = [Some(delegation.id.as_str()), path, delegation.description.as_deref()]
            .map(|key| key.unwrap_or_default().to_owned());
        let received: Vec<Text> = above
            .iter()
            .flat_map(|above| addresses.iter().filter_map(|key| above.received.get(key)))
            .flatten()
            .cloned()
            .collect();
        match (own, above.zip(call)) {
            (Some(own), _) => self.describe(own, above, &received, &mut delegation),
            (None, Some((above, call))) => describe_from_call(above, call, &addresses, &received, &mut delegation)?,
            (None, None) => return None,
        }
        if let Some(error) = above.and_then(|above| addresses.iter().find_map(|key| above.errors.get(key))) {
            end_in_error(&mut delegation, error);
        }
        if let Some(parent) = parent {
            let tools = &self.tools[parent];
            delegation.tools.parent = tools.names.iter().chain(&tools.deferred).cloned().collect();
            delegation.tools.parent_complete = tools.complete;
        }
        family::note_called_tools(&mut delegation);
        self.apply_role(above, &mut delegation);
        Some(Spawn { parent, entry, child, delegation })
    }

    fn describe(&self, own: &Thread, above: Option<&Thread>, received: &[Text], child: &mut Delegation) {
        child.input.extend(
            own.unlisted_system_prompt()
                .map(|prompt| system_prompt(own, prompt, self.has_plan_tool))
                .unwrap_or_default(),
        );
        own.transcript.describe(child, |part| self.instructions.attribute(&self.setup, part));
        child.mechanism = if own.meta.is_fork { Mechanism::Fork } else { Mechanism::Call };
        child.folder.clone_from(&own.meta.cwd);
        child.model.ran = own.model.map(Into::into);
        child.model.settings = own.effort.map(|effort| json!({"reasoning": {"effort": effort}}).to_string().into());
        if own.was_aborted {
            child.status = Status::Interrupted;
        }
        family::deliver(child, received);
        let parent_is_done =
            above.is_some_and(|above| above.idle_since.is_some_and(|since| Some(since) > child.ended_at));
        let is_sound = child.parent_log.as_ref().is_some_and(|log| !self.damaged.contains(log));
        if let Some(report) =
            child.report.as_mut().filter(|report| report.delivery == Delivery::Unknown && parent_is_done && is_sound)
        {
            report.delivery = Delivery::Lost;
            report.cause = Some("The parent ended its turn without taking the reply.".into());
            report.remedy = Some("Tell the parent to call wait_agent until every child has answered.".into());
        }
    }

    /// The slot that holds a role's body also holds the top-level setting, which is then an instruction to all.
    fn apply_role(&self, above: Option<&Thread>, child: &mut Delegation) {
        let named = || self.roles.iter().filter(|role| role.name == child.agent_type);
        let role = named().find(|role| role.loads()).or_else(|| named().next());
        let body = role.and_then(|role| role.text("developer_instructions")).map(str::trim);
        let is_custom = !BUILT_IN.contains(&child.agent_type.as_str());
        let parent_had = |text: &Option<Text>| {
            let mut events = above.into_iter().flat_map(|above| &above.transcript.entries).map(|entry| &entry.event);
            events.any(
                |event| matches!(event, Event::Told(part) if part.kind == PartKind::Definition && part.text == *text),
            )
        };
        let has_parents_role =
            above.and_then(|above| above.meta.spawn.as_ref()?.agent_role.as_ref()) == Some(&child.agent_type);
        for part in child.input.iter_mut().filter(|part| part.label.as_deref() == Some(DEVELOPER_INSTRUCTIONS)) {
            let sent = part.text.clone().unwrap_or_default();
            let is_on_disk = body.is_some_and(|body| body.replace("\r\n", "\n") == sent.trim().replace("\r\n", "\n"));
            if is_on_disk || is_custom && (has_parents_role || !parent_had(&part.text)) {
                part.label = None;
                part.path = role.map(|role| role.path.clone());
                part.first_line = role.and_then(|role| role.body_line(&sent));
            } else {
                part.kind = PartKind::Instructions;
            }
        }
        if let Some(role) = role {
            if child.child_log.is_none()
                && child.started
                && let Some(body) = body
            {
                child.input[0] = Part {
                    first_line: role.body_line(body),
                    ..role.version.part(PartKind::Definition, role.path.clone(), body)
                };
            }
            role.describe(child);
        }
    }
}

/// The parent got this error in place of the child's last reply.
fn end_in_error(child: &mut Delegation, error: &Text) {
    let mut replies: Vec<Reply> = child.replies().cloned().collect();
    let unanswered = replies.pop_if(|reply| reply.text.is_empty()).unwrap_or_default();
    replies.push(Reply {
        delivery: Delivery::Lost,
        received: Some(error.clone()),
        cause: Some(format!("Its turn ended in an error: {error}")),
        remedy: Some("Run it again once that error is mended.".into()),
        ..unanswered
    });
    child.set_replies(replies);
    child.status = Status::Finished;
}

/// Without the child's log. A spawn that is still waiting for its output is left for the next read.
fn describe_from_call(
    above: &Thread,
    call: &SpawnCall,
    addresses: &[String],
    received: &[Text],
    child: &mut Delegation,
) -> Option<()> {
    let task = blocks::task(call.address.message.clone());
    let outcome = above.transcript.call_at(call.entry)?;
    if call.thread.is_none() && call.path.is_none() {
        child.input.push(task);
        family::refuse(child, outcome.result.clone());
        return (!matches!(outcome.outcome, Outcome::Pending | Outcome::Unavailable)).then_some(());
    }
    const GAP: &str = "The child's rollout is gone.";
    let kind = if BUILT_IN.contains(&child.agent_type.as_str()) { PartKind::Harness } else { PartKind::Definition };
    child.input.extend([Part::unknown(kind, GAP).through(Channel::System), Part::unknown(PartKind::Instructions, GAP)]);
    let arguments = &call.address.arguments;
    if arguments["fork_context"] == true || call.path.is_some() && arguments["fork_turns"] != "none" {
        child.mechanism = Mechanism::Fork;
        child.input.push(Part::unknown(PartKind::History, GAP));
    }
    let follow_ups = addresses.iter().filter_map(|key| above.follow_ups.get(key)).flatten().cloned().map(blocks::task);
    child.tools.gap = Some(GAP.into());
    family::from_parent_alone(child, [task].into_iter().chain(follow_ups).collect(), received);
    Some(())
}

/// From 0.177 the line about checklists is sent only with the `update_plan` tool, which the log need not show.
fn system_prompt(own: &Thread, prompt: &str, has_plan_tool: bool) -> Vec<Part> {
    let part = |text: &str| Part::recorded(PartKind::Harness, text).labelled(SYSTEM_PROMPT).through(Channel::System);
    let is_in_doubt = !has_plan_tool
        && minor_release(own.meta.release.as_deref()).is_some_and(|minor| minor > 130)
        && !own.transcript.calls().any(|(_, call)| call.tool == "update_plan" && call.outcome.proves_presence());
    let line = prompt.split_inclusive('\n').find(|line| is_in_doubt && line.contains("create a checklist"));
    match line.and_then(|line| prompt.split_once(line)) {
        Some((before, after)) => {
            let gap = "One line about checklists is sent here only when the update_plan tool is on, which the log does not say.";
            vec![
                part(before),
                Part::unknown(PartKind::Harness, gap).labelled(SYSTEM_PROMPT).through(Channel::System),
                part(after),
            ]
        }
        None => vec![part(prompt)],
    }
}
