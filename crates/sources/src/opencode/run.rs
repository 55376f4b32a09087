//! Turns a session and its descendants into a run.

use super::agents::{self, Agent, BUILT_IN};
use super::calls::SpawnCall;
use super::permissions::{self, SessionRules};
use super::replay::Replay;
use super::settings::Settings;
use super::store::{Generation, Session};
use super::{NAME, OpenCode, prompt};
use crate::disk::{Disk, Period};
use crate::family::{self, Spawn, between, files};
use crate::{Context, Reading};
use rustc_hash::FxHashMap;
use serde_json::Value;
use told_core::{BarredTool, Delegation, Delivery, Evidence, Outcome, Part, PartKind, Reply, RunInfo, Status, Text};

pub type Member<'a> = (&'a Session, &'a Replay);

/// A child, the calls that reached it, or both.
#[derive(Default)]
struct Link<'a> {
    parent: Option<usize>,
    calls: Vec<&'a SpawnCall>,
    child: Option<usize>,
}

struct Family<'a> {
    members: &'a [Member<'a>],
    settings: Settings<'a>,
    no_definition: Part,
    /// Read only if some child is from 1.x.
    instructions: std::cell::OnceCell<Vec<Part>>,
}

/// `members` are in the order of creation. The main session, whose id is `root`, may be gone.
pub fn read(root: &str, members: &[Member], context: &Context) -> Option<Reading> {
    let links = link(members);
    let (top, replay) =
        members.iter().find(|(session, _)| session.id == root).or(members.first()).filter(|_| !links.is_empty())?;
    let cwd =
        Some(top.directory.clone()).filter(|directory| !directory.is_empty()).or_else(|| replay.directory.clone());
    let disk = Disk::for_log(&OpenCode, &top.log, cwd.as_deref().unwrap_or_default(), context);
    let project = cwd.as_deref().and_then(|cwd| disk.locate(cwd));
    let period = Period::new(top.created, members.iter().filter_map(|(session, _)| session.created).max());
    let family = Family {
        members,
        settings: Settings::read(&disk, project.as_deref(), period),
        no_definition: files::unknown_definition(&disk, project.as_deref()),
        instructions: std::cell::OnceCell::new(),
    };
    let spawns = links.iter().filter_map(|link| family.spawn(link)).collect();
    let info = RunInfo {
        id: root.into(),
        harness: NAME.into(),
        title: top.title.clone(),
        project: cwd,
        local_project: files::local_project(project.as_deref()),
        log: top.log.display().to_string(),
        started_at: top.created,
        ended_at: None,
    };
    let run =
        family::assemble(info, &members.iter().map(|(_, replay)| &replay.transcript).collect::<Vec<_>>(), spawns)?;
    let mut reading = Reading { runs: vec![run], ..Reading::default() };
    reading.note_files(&disk);
    Some(reading)
}

/// One child session is one delegation, however many calls reach it.
fn link<'a>(members: &[Member<'a>]) -> Vec<Link<'a>> {
    let indexes: FxHashMap<&str, usize> =
        members.iter().enumerate().map(|(index, (session, _))| (session.id.as_str(), index)).collect();
    let mut links: Vec<Link> = Vec::new();
    let mut by_child: FxHashMap<&str, usize> = FxHashMap::default();
    for (child, (session, _)) in members.iter().enumerate() {
        if let Some(parent) = &session.parent {
            by_child.insert(&session.id, links.len());
            links.push(Link { parent: indexes.get(parent.as_str()).copied(), child: Some(child), calls: Vec::new() });
        }
    }
    let children = links.len();
    let calls = || {
        members
            .iter()
            .enumerate()
            .flat_map(|(parent, (_, replay))| replay.spawns.iter().map(move |call| (parent, call)))
    };
    for (parent, call) in calls() {
        let Some(child) = &call.child else { continue };
        let number = *by_child.entry(child).or_insert_with(|| {
            links.push(Link { parent: Some(parent), ..Link::default() });
            links.len() - 1
        });
        if links[number].parent == Some(parent) {
            links[number].calls.push(call);
        }
    }
    // A call that failed or was interrupted loses the id of its child.
    for (parent, call) in calls().filter(|(_, call)| call.child.is_none()) {
        let has_its_task = |link: &&mut Link| {
            let task = link.child.and_then(|child| members[child].1.transcript.first_message());
            link.parent == Some(parent) && link.calls.is_empty() && task == call.arguments["prompt"].as_str()
        };
        match links[..children].iter_mut().find(has_its_task) {
            Some(link) => link.calls.push(call),
            None => links.push(Link { parent: Some(parent), calls: vec![call], child: None }),
        }
    }
    links
}

impl Family<'_> {
    fn spawn(&self, link: &Link) -> Option<Spawn> {
        let (above, own) =
            (link.parent.map(|parent| self.members[parent]), link.child.map(|child| self.members[child]));
        let call = link.calls.first();
        let argument = |key: &str| call?.arguments[key].as_str();
        let (session, _) = own.or(above)?;
        let titled = own.and_then(|(session, _)| between(&session.title, " (@", " subagent)"));
        let named = own.and_then(|(session, replay)| replay.agent.as_deref().or(session.agent.as_deref()));
        let mut child = Delegation {
            id: own
                .map(|(session, _)| &session.id)
                .or(call.map(|call| call.child.as_ref().unwrap_or(&call.id)))?
                .clone(),
            release: session.release.clone(),
            agent_type: named.or(call.map(|call| call.agent())).or(titled).unwrap_or("general").into(),
            description: argument("description")
                .or_else(|| own?.0.title.split(" (@").next())
                .filter(|text| !text.is_empty())
                .map(Into::into),
            background: call.is_some_and(|call| call.arguments["background"] == true),
            spawned_at: above
                .zip(call)
                .and_then(|((_, above), call)| above.transcript.entries[call.entry].at)
                .or(own.and_then(|(own, _)| own.created)),
            parent_log: above.map(|(above, _)| above.log.display().to_string()),
            child_log: own.map(|(own, _)| own.log.display().to_string()),
            folder: Some(session.directory.clone()).filter(|directory| !directory.is_empty()),
            ..Delegation::default()
        };
        child.model.asked_by_call = argument("model").map(agents::model_id);
        let is_second = session.generation == Generation::Second;
        let agent = Agent::find(&self.settings, &child.agent_type, Some(is_second));
        let rules = SessionRules {
            permission: Some(own.map_or(&Value::Null, |(own, _)| &own.permission)),
            switched_off: own.map_or(&[], |(_, own)| &own.switched_off),
        };
        child.tools = permissions::tools(&self.settings, &child.agent_type, &agent, &rules, Some(is_second));

        let last_call =
            above.zip(link.calls.last()).and_then(|((_, above), call)| above.transcript.call_at(call.entry));
        let outcome = last_call.map_or(Outcome::Pending, |call| call.outcome);
        let received = above.and_then(|(_, above)| above.received.get(&child.id)).map_or(&[][..], Vec::as_slice);
        let prompts = link
            .calls
            .iter()
            .filter_map(|call| Some(Part::recorded(PartKind::Task, call.arguments["prompt"].as_str()?)));
        if let Some((_, own)) = own {
            self.add_system_prompt(&agent, is_second, Some(own), &mut child);
            describe(own, outcome, received, &mut child);
        } else if outcome == Outcome::Worked || call.is_some_and(|call| was_started(call, outcome)) {
            self.add_system_prompt(&agent, is_second, None, &mut child);
            family::from_parent_alone(&mut child, prompts.collect(), received);
        } else if matches!(outcome, Outcome::Pending | Outcome::Unavailable) {
            return None;
        } else {
            child.input.extend(prompts);
            family::refuse(&mut child, last_call?.result.clone());
        }
        agent.describe(&mut child);
        bar_by_model(&mut child, session.generation);
        family::note_called_tools(&mut child);
        if let Some(tools) = above.and_then(|(_, above)| above.revealed_tools.clone()) {
            (child.tools.parent, child.tools.parent_complete) = (tools, true);
        }
        Some(Spawn { parent: link.parent, entry: call.map(|call| call.entry), child: link.child, delegation: child })
    }

    /// A definition's body replaces the vendor's prompt.
    fn add_system_prompt(&self, agent: &Agent, is_second: bool, own: Option<&Replay>, child: &mut Delegation) {
        let is_known = agent.definition.is_some() || BUILT_IN.contains(&child.agent_type.as_str());
        child.input.push(
            agent
                .body
                .clone()
                .unwrap_or_else(|| if is_known { prompt::lost("built-in prompt") } else { self.no_definition.clone() }),
        );
        match own.and_then(|own| own.instructions.as_ref()) {
            Some(values) => {
                child.input.push(prompt::lost("model line and wording"));
                child.input.extend(prompt::from_values(values));
                prompt::add_code_mode(values, &mut child.tools);
            }
            None if is_second => {
                child.input.push(prompt::lost("model line and environment"));
                child.input.push(
                    Part::unknown(
                        PartKind::Instructions,
                        "The instruction files of its first request are no longer in the database.",
                    )
                    .through(told_core::Channel::System),
                );
            }
            None => {
                child.input.push(prompt::lost("model line and environment"));
                child.input.extend(self.instructions.get_or_init(|| prompt::from_disk(&self.settings)).iter().cloned());
            }
        }
    }
}

/// Whether a call that names a session which is gone had started it, as opposed to asking for one that never was.
fn was_started(call: &SpawnCall, outcome: Outcome) -> bool {
    let is_argument =
        |child: &String| call.arguments.as_object().is_some_and(|fields| fields.values().any(|value| value == child));
    call.child.as_ref().is_some_and(|child| outcome == Outcome::Pending || !is_argument(child))
}

fn describe(own: &Replay, outcome: Outcome, received: &[Text], child: &mut Delegation) {
    own.transcript.describe(child, Some);
    child.model.ran.clone_from(&own.model);
    if let Some(names) = &own.revealed_tools {
        child.tools.names.clone_from(names);
        child.tools.barred.retain(|barred| !names.iter().any(|name| told_core::tool_matches(&barred.name, name)));
        (child.tools.complete, child.tools.gap, child.tools.at_most) = (true, None, None);
    }
    if own.was_aborted || outcome == Outcome::Declined {
        child.status = Status::Interrupted;
    } else if child.status != Status::Finished && outcome == Outcome::Worked && received.len() > child.replies().count()
    {
        // A refused permission or a limit on steps ends the child on a call, and the parent gets its last text.
        let answers = child.input.iter().rposition(|part| matches!(part.kind, PartKind::Task | PartKind::FollowUp));
        let last =
            received.last().map(|text| Reply { text: text.clone(), answers, at: child.ended_at, ..Reply::default() });
        child.set_replies(child.replies().cloned().chain(last).collect());
        child.status = Status::Finished;
    }
    family::deliver(child, received);
    for reply in child
        .earlier_replies
        .iter_mut()
        .chain(&mut child.report)
        .filter(|reply| reply.delivery == Delivery::Cut && reply.cause.is_none())
    {
        reply.cause = Some("OpenCode shortens a long tool result, and a child's reply is one.".into());
        reply.remedy = Some("Ask for a shorter report, or have it written to a file.".into());
    }
}

/// 1.x gives newer GPT models `apply_patch` in place of `edit` and `write`.
fn bar_by_model(child: &mut Delegation, generation: Generation) {
    let Some(model) = child.model.ran.as_deref().filter(|_| generation == Generation::First && !child.tools.complete)
    else {
        return;
    };
    if model.contains("gpt-") && !model.contains("gpt-4") && !model.contains("oss") {
        child.tools.barred.extend(["edit", "write"].map(|tool| BarredTool {
            has_stand_in: false,
            name: tool.into(),
            evidence: Evidence::Recorded,
            cause: format!("OpenCode gives {model} apply_patch in place of {tool}.").into(),
            remedy: "Say apply_patch, or name no tool.".into(),
        }));
    }
}
