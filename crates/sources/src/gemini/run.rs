//! Turns a session's chats into a run.

use super::agents::{self, AgentFile, BUILT_IN};
use super::chat::{Chat, SpawnCall};
use super::instructions::{InstructionFiles, LOADED_CONTEXT};
use super::journal::Journal;
use super::{GeminiCli, NAME, find, tools};
use crate::disk::{Disk, Period};
use crate::family::{self, Spawn, files};
use crate::json::argument_text;
use crate::{Context, Reading};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::path::Path;
use told_core::{
    Channel, Delegation, Delivery, Outcome, Part, PartKind, Reply, Run, RunInfo, Status, Step, Text, UnsentInstructions,
};

pub struct Log<'a> {
    pub path: &'a Path,
    pub journal: &'a Journal,
    pub is_child: bool,
}

struct Session<'a> {
    id: &'a str,
    logs: &'a [Log<'a>],
    chats: &'a [Chat<'a>],
    agents: Vec<AgentFile>,
    no_definition: Part,
    personal: Vec<Part>,
    project: Vec<Part>,
}

type Link<'a> = (Option<(usize, &'a SpawnCall<'a>)>, Option<usize>);

/// `logs` are one session's, the main ones first and then the children in the order of starting.
pub fn read(id: &str, logs: &[Log], context: &Context, reading: &mut Reading) -> Option<Run> {
    let chats: Vec<Chat> = logs.iter().map(|log| Chat::replay(log.journal, log.is_child)).collect();
    let links = link(logs, &chats);
    let top = logs.first().filter(|_| !links.is_empty())?;
    let cwd = find::project_of(top.path, &logs.iter().map(|log| log.journal).collect::<Vec<_>>());
    let named = context.project.map(|project| project.display().to_string());
    let disk = Disk::for_log(&GeminiCli, top.path, cwd.as_deref().or(named.as_deref()).unwrap_or_default(), context);
    let project = cwd.as_deref().or(named.as_deref()).and_then(|cwd| disk.locate(cwd));
    let period = Period::new(top.journal.started_at, logs.iter().filter_map(|log| log.journal.started_at).max());
    let is_newer_release = top.path.extension().is_some_and(|extension| extension == "jsonl");
    let instructions = InstructionFiles::new(&disk, project.as_deref(), period, is_newer_release);
    let session = Session {
        id,
        logs,
        chats: &chats,
        agents: agents::find(&disk, project.as_deref(), period),
        no_definition: files::unknown_definition(&disk, project.as_deref()),
        personal: instructions.personal(find::chats_folder(top.path).and_then(Path::parent)),
        project: instructions.of_project(),
    };
    let mut spawns: Vec<Spawn> = links.into_iter().filter_map(|link| session.spawn(link)).collect();
    spawns.iter_mut().for_each(|spawn| spawn.delegation.folder.clone_from(&cwd));
    let info = RunInfo {
        id: id.into(),
        harness: NAME.into(),
        project: cwd,
        local_project: files::local_project(project.as_deref()),
        log: top.path.display().to_string(),
        started_at: top.journal.started_at,
        ..RunInfo::default()
    };
    reading.note_files(&disk);
    family::assemble(info, &chats.iter().map(|chat| &chat.transcript).collect::<Vec<_>>(), spawns)
}

/// Pairs calls with children by id, else by the task, which is all that an older or unfinished call has.
fn link<'a>(logs: &[Log], chats: &'a [Chat]) -> Vec<Link<'a>> {
    let mut seen = FxHashSet::default();
    let calls = chats.iter().enumerate().flat_map(|(parent, chat)| chat.spawns.iter().map(move |call| (parent, call)));
    let mut links: Vec<Link> =
        calls.filter(|(_, spawn)| seen.insert((&spawn.call.id, &spawn.task))).map(|call| (Some(call), None)).collect();
    let named = |link: &Link<'a>| link.0?.1.call.agent_id.as_deref();
    let by_id: FxHashMap<&str, usize> =
        links.iter().enumerate().filter_map(|(index, link)| Some((named(link)?, index))).collect();
    let mut by_task: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    // A spawn that was turned down and tried again has the same task, so calls that ran are served first.
    let mut nameless: Vec<_> = links
        .iter()
        .enumerate()
        .filter_map(|(index, link)| Some((index, link.0?.1)))
        .filter(|(_, spawn)| spawn.call.agent_id.is_none())
        .collect();
    nameless.sort_by_key(|(_, spawn)| {
        spawn.call.progress.is_none() && matches!(spawn.call.status.as_str(), "error" | "cancelled")
    });
    for (index, spawn) in nameless.iter().rev() {
        by_task.entry(spawn.task.trim()).or_default().push(*index);
    }
    for (child, log) in logs.iter().enumerate().filter(|(_, log)| log.is_child) {
        let task = chats[child].transcript.first_message().unwrap_or_default();
        let is_held = |(index, spawn): &&(usize, &SpawnCall)| {
            links[*index].1.is_none() && !spawn.task.is_empty() && task.contains(&spawn.task)
        };
        let call = (by_id.get(&*agent_id(log)).copied())
            .or_else(|| by_task.get_mut(task.trim())?.pop())
            .or_else(|| nameless.iter().find(is_held).map(|(index, _)| *index));
        match call.filter(|&call| links[call].1.is_none()) {
            Some(call) => links[call].1 = Some(child),
            None => links.push((None, Some(child))),
        }
    }
    links.retain(|(call, child)| child.is_some() || call.is_some_and(|(_, call)| call.is_certain));
    links
}

fn agent_id<'a>(log: &'a Log) -> std::borrow::Cow<'a, str> {
    log.path.file_stem().unwrap_or_default().to_string_lossy()
}

impl Session<'_> {
    fn spawn(&self, (call, own): Link) -> Option<Spawn> {
        let (parent, spawn) = call.unzip();
        let logged = call.and_then(|(parent, spawn)| self.chats[parent].transcript.call_at(spawn.entry));
        let agent_type = spawn.map_or("unknown", |spawn| spawn.agent);
        let log_path = |index: usize| self.logs[index].path.display().to_string();
        // A call that is named after its agent never names the child, so its own id is the one that lasts.
        let by_call = spawn.map(|spawn| format!("{}-{}", told_core::text::start_of(self.id, 8), spawn.call.id));
        let by_agent = spawn.and_then(|spawn| spawn.call.agent_id.clone()).or_else(|| {
            own.filter(|_| spawn.is_none_or(|spawn| spawn.call.name != spawn.agent))
                .map(|own| agent_id(&self.logs[own]).into())
        });
        let mut child = Delegation {
            agent_id: own.map(|own| agent_id(&self.logs[own]).into()).or(by_agent.clone()),
            id: by_agent.or(by_call)?,
            agent_type: agent_type.into(),
            spawned_at: call
                .and_then(|(parent, spawn)| self.chats[parent].transcript.entries[spawn.entry].at)
                .or_else(|| self.logs[own?].journal.started_at),
            parent_log: parent.map(log_path),
            child_log: own.map(log_path),
            tools: tools::of_type(agent_type),
            ..Delegation::default()
        };
        let named = || self.agents.iter().filter(|file| file.name == agent_type && !BUILT_IN.contains(&agent_type));
        let file = named().find(|file| file.loads()).or_else(|| named().next());
        let outcome = logged.map_or(Outcome::Pending, |logged| logged.outcome);
        let task = spawn.map(|spawn| Part::recorded(PartKind::Task, spawn.task.as_str()));
        let has_run = spawn.is_some_and(|spawn| {
            spawn.call.agent_id.is_some()
                || spawn.call.progress.as_ref().is_some_and(|progress| progress.terminate_reason.is_some())
        });
        if own.is_some() || has_run || outcome == Outcome::Worked {
            self.add_system_prompt(parent, own, file, spawn, &mut child);
            match own {
                Some(own) => self.chats[own].transcript.describe(&mut child, Some),
                None => family::from_parent_alone(&mut child, task.into_iter().collect(), &[]),
            }
            child.model.ran = own.and_then(|own| self.chats[own].model).map(Into::into);
            if let Some((spawn, logged)) = spawn.zip(logged) {
                settle(&mut child, spawn, outcome, logged.result.as_ref());
            }
            self.note_unsent(parent, &mut child);
        } else if matches!(outcome, Outcome::Pending | Outcome::Unavailable) {
            return None;
        } else {
            child.input.extend(task);
            family::refuse(&mut child, logged?.result.clone());
        }
        if let Some(file) = file {
            file.describe(&mut child);
        }
        family::note_called_tools(&mut child);
        Some(Spawn { parent, entry: spawn.map(|spawn| spawn.entry), child: own, delegation: child })
    }

    /// No log holds any of it.
    fn add_system_prompt(
        &self,
        parent: Option<usize>,
        own: Option<usize>,
        file: Option<&AgentFile>,
        spawn: Option<&SpawnCall>,
        child: &mut Delegation,
    ) {
        let lost = |label: &str| {
            Part::unknown(PartKind::Harness, "Gemini CLI does not log a child's system prompt.")
                .labelled(label)
                .through(Channel::System)
        };
        child.input.push(match file {
            Some(file) if file.is_remote() => {
                return child.input.push(Part::unknown(PartKind::Definition, "The agent runs on another server."));
            }
            Some(file) => file.part(spawn.map(|spawn| spawn.task.as_str())),
            None if BUILT_IN.contains(&child.agent_type.as_str()) => lost("built-in prompt"),
            None if spawn.is_none() => {
                Part::unknown(PartKind::Definition, "Only the parent's log names a child's agent, and that is gone.")
            }
            None => self.no_definition.clone(),
        });
        child.input.extend(self.personal.iter().cloned());
        // Releases that log the opening message also log a child's project instructions.
        let is_old = |own: usize| self.logs[own].path.extension().is_some_and(|extension| extension == "json");
        let has_files = |own: usize| {
            self.logs[own]
                .journal
                .messages()
                .next()
                .is_some_and(|first| argument_text(&first.content).contains(LOADED_CONTEXT))
        };
        if own.is_none_or(|own| {
            is_old(own) || !has_files(own) && parent.is_some_and(|parent| self.chats[parent].session_context.is_none())
        }) {
            child.input.extend(self.project.iter().cloned());
        }
        child.input.push(lost("folder listing and rules"));
    }

    fn note_unsent(&self, parent: Option<usize>, child: &mut Delegation) {
        let opening = parent.and_then(|parent| self.chats[parent].session_context).unwrap_or_default();
        let paths: Vec<String> =
            super::instructions::recorded_parts(opening).into_iter().filter_map(|part| part.path).collect();
        if !paths.is_empty()
            && child.child_log.is_some()
            && child.input.iter().any(|part| part.kind == PartKind::Task)
            && child.parts(PartKind::Instructions).next().is_none()
        {
            let cause = "The main agent got them, and this child's first message holds none.".into();
            child.unsent_instructions = Some(UnsentInstructions {
                paths,
                by_design: false,
                cause,
                remedy: "Put what it needs from them in its definition.".into(),
            });
        }
    }
}

/// Takes from the parent's call how the child ended and whether its report arrived.
fn settle(child: &mut Delegation, spawn: &SpawnCall, outcome: Outcome, output: Option<&Text>) {
    let progress = spawn.call.progress.as_ref();
    let stated = output.and_then(|output| output.split_once("Termination Reason: ")?.1.lines().next());
    let reason = progress.and_then(|progress| progress.terminate_reason.as_deref()).or(stated);
    let result = progress
        .and_then(|progress| progress.result.as_deref())
        .or(output.map(|output| output.split_once("\nResult:\n").map_or(&**output, |(_, result)| result)));
    let answers = child.parts(PartKind::Task).map(|(index, _)| index).last();
    let (cause, remedy) = match (outcome, reason) {
        (Outcome::Pending, _) => return,
        (Outcome::Declined, _) | (_, Some("ABORTED")) => return child.status = Status::Interrupted,
        (Outcome::Worked, None | Some("GOAL")) => {
            let words = |result: &str| {
                crate::json::parse::<Value>(result)
                    .ok()
                    .filter(Value::is_object)
                    .map_or(result.into(), |object| argument_text(&object))
            };
            let report = child.report.take().unwrap_or_else(|| Reply {
                text: words(result.unwrap_or_default()).into(),
                answers,
                ..Reply::default()
            });
            child.report = Some(Reply { delivery: Delivery::Whole, ..report });
            return child.status = Status::Finished;
        }
        (_, Some("MAX_TURNS")) => (
            "It used all its turns without calling complete_task.",
            "Raise `max_turns` in its definition, or narrow the task.",
        ),
        (_, Some("TIMEOUT")) => (
            "It ran out of time without calling complete_task.",
            "Raise `timeout_mins` in its definition, or narrow the task.",
        ),
        (_, Some("ERROR_NO_COMPLETE_TASK_CALL")) => (
            "It stopped without calling complete_task, and only that call returns anything.",
            "Tell it in its definition to pass its answer to complete_task.",
        ),
        _ => ("It ended in an error.", "Run it again once the error in the parent's result is mended."),
    };
    let said = child
        .steps
        .iter()
        .rev()
        .find_map(|step| if let Step::Said { text } = step { Some(text.clone()) } else { None });
    let text = child.report.take().map(|report| report.text).or(said).unwrap_or_default();
    let (cause, remedy) = (Some(cause.into()), Some(remedy.into()));
    child.report = Some(Reply {
        text,
        answers,
        delivery: Delivery::Lost,
        received: result.map(Into::into),
        cause,
        remedy,
        at: child.ended_at,
        ..Reply::default()
    });
    child.status = Status::Finished;
}
