//! Turns one trace into a run.

use super::replay::{Children, Replay, replay};
use super::request;
use super::span::{Dialect, Span};
use super::tree::{self, Agent, Origin};
use crate::family::{self, Spawn, Transcript};
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;
use told_core::{Delegation, Delivery, Mechanism, Outcome, Run, RunInfo, Status, Step, Tools};

const UNNAMED: &str = "agent";

/// `spans` are one trace's, each once, in the order of starting.
pub fn read(spans: &[&Span], log: &Path) -> Option<Run> {
    let mut agents = tree::agents(spans);
    if agents.len() < 2 {
        return None;
    }
    let mut children = vec![Children::default(); agents.len()];
    for agent in &agents {
        if let Origin::Call { parent: Some(parent), tool: Some(tool) } = agent.origin {
            children[parent].insert(&tool.id, agent.name.as_deref().unwrap_or(UNNAMED));
        }
    }
    let replays: Vec<Replay> = agents.iter().zip(&children).map(|(agent, children)| replay(agent, children)).collect();
    let adopted = adopt_unfinished(&mut agents, &replays);
    let tools: Vec<Tools> = agents.iter().map(tools_of).collect();
    let mut vocabulary: Vec<String> =
        tools.iter().flat_map(|tools| tools.names.iter().chain(&tools.deferred)).cloned().collect();
    vocabulary.extend(
        agents
            .iter()
            .flat_map(|agent| &agent.tools)
            .filter(|tool| !tool.is_handoff())
            .map(|tool| tool.tool_name().into()),
    );
    vocabulary.sort();
    vocabulary.dedup();
    let vocabulary: Arc<[String]> = vocabulary.into();

    let log = log.display().to_string();
    let first = spans.first()?;
    let (mut spawns, mut unreadable) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (index, (agent, replay)) in agents.iter().zip(&replays).enumerate() {
        let (parent, entry, mechanism) = match agent.origin {
            Origin::Root => continue,
            Origin::Call { parent, tool } => {
                let entry = parent.and_then(|parent| match tool {
                    Some(tool) => replays[parent].calls.get(tool.id.as_str()).copied(),
                    None => adopted[index].or_else(|| entry_at(&replays[parent].transcript, agent)),
                });
                (parent, entry, if replay.inherits_history { Mechanism::Fork } else { Mechanism::Call })
            }
            Origin::Handoff(before) => (Some(before), Some(replays[before].readable_end()), Mechanism::Handoff),
            Origin::Stage(before) => (Some(before), Some(replays[before].readable_end()), Mechanism::Stage),
        };
        let mut child = Delegation {
            // Hand-written orchestrators number their spans afresh in each trace.
            id: format!("{}-{}", agent.id, &first.trace[first.trace.len().saturating_sub(8)..]),
            mechanism,
            parent_log: parent.map(|_| log.clone()),
            child_log: Some(log.clone()),
            tools: Tools { vocabulary: vocabulary.clone(), ..tools[index].clone() },
            ..Delegation::default()
        };
        describe(agent, replay, &mut child);
        if let Some(parent) = parent {
            child.tools.parent = tools[parent].names.iter().chain(&tools[parent].deferred).cloned().collect();
            child.tools.parent_complete = tools[parent].complete;
            let call = entry.and_then(|entry| replays[parent].transcript.call_at(entry));
            settle(
                &mut child,
                call.filter(|call| call.outcome == Outcome::Worked).and_then(|call| call.result.as_ref()),
            );
        }
        if parent.zip(entry).is_some_and(|(parent, entry)| entry >= replays[parent].readable_until) {
            unreadable.insert(child.id.clone());
        }
        spawns.push(Spawn { parent, entry, child: Some(index), delegation: child });
    }
    let info = RunInfo {
        id: first.trace.clone(),
        harness: super::NAME.into(),
        title: first.name.clone(),
        project: spans.iter().find_map(|span| span.source.service.clone()),
        log,
        started_at: first.started_at(),
        ended_at: spans.iter().filter_map(|span| span.ended_at()).max(),
        ..RunInfo::default()
    };
    let mut run = family::assemble(info, &replays.iter().map(|replay| &replay.transcript).collect::<Vec<_>>(), spawns)?;
    // A window with holes would make a copy look like the child's own, and the rest look withheld.
    for child in run.delegations.iter_mut().filter(|child| unreadable.contains(&child.id)) {
        child.window = None;
    }
    Some(run)
}

impl Replay<'_> {
    /// The index that stands for the agent's whole conversation, with its last reply.
    fn readable_end(&self) -> usize {
        self.transcript.entries.iter().rposition(|entry| matches!(entry.event, family::Event::Usage(_))).unwrap_or(0)
    }
}

/// The parent's place when a child started that no tool call encloses: the end of the latest request before it.
fn entry_at(parent: &Transcript, child: &Agent) -> Option<usize> {
    let start = child.first_span()?.started_at();
    parent.entries.iter().rposition(|entry| matches!(entry.event, family::Event::Usage(_)) && entry.at <= start)
}

/// Links each agent whose enclosing spans are still open to the unanswered call that holds its task, and gives that call's index.
fn adopt_unfinished(agents: &mut [Agent], replays: &[Replay]) -> Vec<Option<usize>> {
    let mut unanswered = Vec::new();
    for (parent, replay) in replays.iter().enumerate() {
        let calls = replay.transcript.calls().filter(|(_, call)| call.outcome == Outcome::Pending);
        unanswered.extend(calls.map(|(entry, call)| (parent, entry, call.parsed())));
    }
    let adopt = |(index, agent): (usize, &mut Agent)| {
        let task = replays[index].transcript.first_message().filter(|_| agent.is_adrift())?;
        let holds_task =
            |arguments: &Value| arguments.as_object().is_some_and(|fields| fields.values().any(|value| value == task));
        let place = unanswered.iter().position(|(parent, _, arguments)| *parent != index && holds_task(arguments))?;
        let (parent, entry, _) = unanswered.remove(place);
        agent.origin = Origin::Call { parent: Some(parent), tool: None };
        Some(entry)
    };
    agents.iter_mut().enumerate().map(adopt).collect()
}

fn describe(agent: &Agent, replay: &Replay, child: &mut Delegation) {
    replay.transcript.describe(child, Some);
    let first = agent.first_span();
    child.agent_type = agent.name.clone().unwrap_or_else(|| UNNAMED.into());
    child.release = first.map(|span| span.source.release.clone()).filter(|release| !release.is_empty());
    child.spawned_at = first.and_then(Span::started_at);
    child.report_gap.clone_from(&replay.report_gap);
    let request = agent.requests.first().copied().or(first);
    child.model.ran = request
        .and_then(|span| span.text(&["gen_ai.response.model", "llm.model_name", "gen_ai.request.model"]))
        .map(Into::into);
    if let Some(span) = agent.span {
        child.ended_at = span.ended_at();
        child.status = if span.error.is_some() { Status::Interrupted } else { Status::Finished };
    }
    // A call that nothing ran or answered, to a name outside a complete list, was to a tool that the agent lacked.
    for step in &mut child.steps {
        if let Step::Call(call) = step
            && call.outcome == Outcome::Pending
            && child.tools.complete
            && !child.tools.names.iter().chain(&child.tools.deferred).any(|name| *name == call.tool)
        {
            call.outcome = Outcome::Unavailable;
        }
    }
    family::note_called_tools(child);
}

/// Application code may pass on something else than the reply, so only a beginning of it counts as cut.
fn settle(child: &mut Delegation, received: Option<&told_core::Text>) {
    let was_open = child.report.as_ref().is_some_and(|report| report.delivery == Delivery::Unknown);
    family::deliver(child, received.cloned().as_slice());
    if let (Some(report), Some(received)) = (&mut child.report, received)
        && was_open
        && report.delivery == Delivery::Cut
    {
        if report.text.starts_with(received.trim_end_matches(['.', '…', ' '])) {
            report.cause = Some("The tool that ran the agent returned only the start of its reply.".into());
            report.remedy = Some("Return the whole reply from that tool, or ask for a shorter one.".into());
        } else {
            report.delivery = Delivery::Unknown;
        }
    }
}

/// The first request's tools. Those that only later requests offer count as loaded on demand.
fn tools_of(agent: &Agent) -> Tools {
    let Some(first) = agent.requests.first().copied().or(agent.span) else { return Tools::default() };
    let name = |tool: &Value| Some(tool.get("name")?.as_str()?.to_owned());
    let offer = request::offer(first);
    let mut tools = Tools {
        names: offer.tools.iter().filter_map(name).collect(),
        complete: offer.is_complete,
        gap: (!offer.is_complete).then(|| request::tools_gap(first)),
        schemas: offer.is_complete.then(|| Value::Array(offer.tools).to_string().into()),
        how_to_grant: Some(match first.source.dialect {
            Dialect::PydanticAi | Dialect::OpenAiAgents => "Add {tool} to this agent's `tools=[…]`.".into(),
            Dialect::LangChain => "Add {tool} to this sub-agent's `tools` list.".into(),
            Dialect::Other => "Offer {tool} in this agent's requests.".into(),
        }),
        ..Tools::default()
    };
    let is_definition = |(key, _): &&(String, Value)| key == "gen_ai.tool.definitions" || key.starts_with("llm.tools.");
    let differ = |pair: &&[&Span]| {
        !pair[0].attributes.iter().filter(is_definition).eq(pair[1].attributes.iter().filter(is_definition))
    };
    for pair in agent.requests.windows(2).filter(differ) {
        for added in request::offer(pair[1]).tools.iter().filter_map(name) {
            if !tools.names.contains(&added) && !tools.deferred.contains(&added) {
                tools.deferred.push(added);
            }
        }
    }
    tools
}
