//! Sorts a session's interleaved events into a transcript for each agent, and links each child to its spawning call.

use super::events::{self, Child, Line, Message, Response, ToolResult, Usage};
use super::prompt;
use super::tools::TOOL_TABLE;
use crate::family::{self, Event, ToolCall, Transcript};
use crate::lines::{Records, Taken};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use told_core::{Outcome, Part, PartKind, Reply, RequestUsage, Text, Timestamp, Turn, TurnRole};

/// The main agent's place among the agents.
pub const MAIN: usize = 0;

#[derive(Default)]
pub struct Session {
    pub id: Option<String>,
    pub release: Option<String>,
    pub folder: Option<String>,
    pub started_at: Option<Timestamp>,
    pub agents: Vec<Agent>,
    pub spawns: Vec<SpawnCall>,
    /// When the session was last started or resumed, which is when the harness read its files.
    opened_at: Option<Timestamp>,
    /// A child goes by its own id, its spawning call's, and in older releases the name that the call gave it.
    children: FxHashMap<String, usize>,
    /// The index in `spawns` of the latest call with each id.
    calls: FxHashMap<String, usize>,
    /// The runs of a `subagentStart` hook that no child has claimed yet.
    start_hooks: Vec<StartHook>,
    /// The ids of the lines so far, since a line can be written twice.
    seen: FxHashSet<String>,
}

#[derive(Default)]
pub struct Agent {
    pub id: Option<String>,
    pub agent_type: Option<String>,
    pub transcript: Transcript,
    pub system_prompt: Option<Text>,
    /// Its definition's list of tools, as written.
    pub selected_tools: Option<Vec<String>>,
    /// How many tools its first request offered.
    pub tool_count: Option<usize>,
    pub model: Option<String>,
    pub failure: Option<String>,
    pub is_aborted: bool,
    /// What its parent got back each time that it waited for it or read from it.
    pub received: Vec<Text>,
    /// The index in the session's `spawns` of the call that started it.
    pub spawn: Option<usize>,
    pub has_task: bool,
    is_working: bool,
    /// The skills that were loaded for it, until its task comes.
    skills: Vec<Part>,
    /// A request's counts are logged before its response.
    usage: Option<RequestUsage>,
}

pub struct SpawnCall {
    pub id: String,
    pub parent: usize,
    /// The call's index in its parent's transcript.
    pub entry: usize,
    pub arguments: TaskArguments,
    pub child: Option<usize>,
    pub opened_at: Option<Timestamp>,
    /// The main agent's system prompt at the time.
    pub main_prompt: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskArguments {
    pub agent_type: Option<String>,
    pub prompt: Option<Text>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub mode: Option<String>,
    pub model: Option<String>,
}

struct StartHook {
    invocation: String,
    agent_type: Option<String>,
    text: Option<Text>,
}

impl Records for Session {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        use events::Event::*;
        let Line { id: line, at, agent, event } = Line::parse(json)?;
        let (id, call) = match &event {
            Unknown(kind) => return Ok(Taken::Unknown(kind.clone())),
            PassedOver => return Ok(Taken::Known),
            _ if line.is_some_and(|line| !self.seen.insert(line)) => return Ok(Taken::Known),
            Responded(Response { parent_tool_call_id: call, .. })
            | Returned(ToolResult { parent_tool_call_id: call, .. })
            | Started(Child { tool_call_id: call, .. })
            | Completed(Child { tool_call_id: call, .. })
            | Failed(Child { tool_call_id: call, .. }) => (agent.or(call.clone()), call.clone()),
            _ => (agent, None),
        };
        if self.agents.is_empty() {
            self.agents.push(Agent::new(None));
        }
        let index = id.map_or(MAIN, |id| self.child(id, call.as_deref(), matches!(event, Started(_))));
        let agent = &mut self.agents[index];
        match event {
            Opened(opening) if index == MAIN => {
                self.id = self.id.take().or(opening.session_id);
                self.release = self.release.take().or(opening.copilot_version);
                self.folder = self.folder.take().or(opening.context["cwd"].as_str().map(Into::into));
                (self.started_at, self.opened_at) = (self.started_at.or(at), at);
            }
            SystemPrompt(message) if index == MAIN || agent.system_prompt.is_none() => {
                agent.system_prompt = Some(message.content)
            }
            Heard(message) => self.hear(index, at, message),
            Notified(message) => {
                agent.transcript.tell(at, Part::recorded(PartKind::Harness, message.content).labelled("notification"))
            }
            Responded(response) => self.respond(index, at, response),
            Returned(result) => self.answer(index, at, result),
            Counted(usage) => agent.count(usage),
            Started(child) | Configured(child) => agent.learn(child),
            Completed(child) | Failed(child) if index != MAIN => {
                agent.learn(child);
                self.tell_unlogged_task(index, at);
                self.agents[index].end(at);
            }
            SkillLoaded(skill) => agent.load(at, skill),
            Hook(hook) => self.note_hook(hook),
            Compacted(compaction) => {
                let kept = compaction.summary_content.map(|text| vec![Turn::new(TurnRole::Summary, text)]);
                kept.into_iter().for_each(|kept| agent.transcript.push(at, Event::Restarted(kept)));
            }
            Aborted if index == MAIN => self.agents.iter_mut().for_each(|agent| agent.is_aborted |= agent.is_working),
            Aborted => agent.is_aborted = true,
            _ => {}
        }
        Ok(Taken::Known)
    }
}

impl Session {
    /// The child with this id, which is added if it is new. Any line that names its call links the two.
    fn child(&mut self, id: String, call: Option<&str>, is_start: bool) -> usize {
        let spawn = call.and_then(|call| self.calls.get(call).copied()).filter(|&it| self.spawns[it].child.is_none());
        // Where a child goes by its call's id, and a provider repeats those, a new start is a new child.
        let known = self
            .children
            .get(&id)
            .copied()
            .filter(|&it| !is_start || spawn.is_none() || self.agents[it].spawn.is_none());
        let index = known.unwrap_or_else(|| {
            self.children.insert(id.clone(), self.agents.len());
            self.agents.push(Agent::new(Some(id)));
            self.agents.len() - 1
        });
        if let Some(spawn) = spawn.filter(|_| self.agents[index].spawn.is_none()) {
            (self.agents[index].spawn, self.spawns[spawn].child) = (Some(spawn), Some(index));
            self.children.extend(self.spawns[spawn].arguments.name.clone().map(|name| (name, index)));
        }
        index
    }

    fn hear(&mut self, index: usize, at: Option<Timestamp>, message: Message) {
        let is_spoken = message.source.as_deref().is_none_or(|source| source == "user" || source.starts_with("agent"));
        let is_task = index != MAIN && !self.agents[index].has_task;
        let skills = if is_task { self.claim_opening(index) } else { Vec::new() };
        let agent = &mut self.agents[index];
        match (is_spoken || is_task, index) {
            (true, MAIN) => agent.transcript.tell(at, Part::recorded(PartKind::Task, message.content)),
            (true, _) => {
                prompt::message(&message, is_task, &skills).into_iter().for_each(|part| agent.transcript.tell(at, part))
            }
            // The text of a skill that the agent asked for was told when it was loaded.
            (false, _) if message.source.is_some_and(|source| source.starts_with("skill")) => {}
            (false, _) => agent
                .transcript
                .tell(at, Part::recorded(PartKind::Harness, message.transformed_content.unwrap_or(message.content))),
        }
        agent.is_working = true;
    }

    /// What was logged for a child before its task: a hook's text, then its skills.
    fn claim_opening(&mut self, index: usize) -> Vec<Part> {
        let agent = &mut self.agents[index];
        agent.has_task = true;
        let hook = self.start_hooks.iter().position(|hook| hook.agent_type == agent.agent_type);
        let text = hook.and_then(|hook| self.start_hooks.remove(hook).text);
        let hook = text.map(|text| Part::recorded(PartKind::Hook, text).labelled("subagentStart"));
        hook.into_iter().chain(agent.skills.drain(..)).collect()
    }

    /// Before 1.0.80 a child's first message is not logged, but its pieces are.
    fn tell_unlogged_task(&mut self, index: usize, at: Option<Timestamp>) {
        if index != MAIN && !self.agents[index].has_task {
            let task = self.agents[index].spawn.and_then(|spawn| self.spawns[spawn].arguments.prompt.clone());
            let parts = self.claim_opening(index).into_iter().chain([prompt::task(task)]);
            parts.for_each(|part| self.agents[index].transcript.tell(at, part));
        }
    }

    fn respond(&mut self, index: usize, at: Option<Timestamp>, response: Response) {
        self.tell_unlogged_task(index, at);
        let main_prompt = self.agents[MAIN].system_prompt.clone();
        let agent = &mut self.agents[index];
        let transcript = &mut agent.transcript;
        // One response can be logged as several messages, and then the text of an earlier one was no reply.
        if matches!(transcript.entries.last().map(|entry| &entry.event), Some(Event::Replied(_))) {
            transcript.entries.pop();
        }
        let is_written = |text: &Text| !text.trim().is_empty();
        let said = response.content.filter(is_written);
        let written = response
            .reasoning_text
            .filter(is_written)
            .map(Event::Thought)
            .into_iter()
            .chain(said.clone().map(Event::Said));
        written.for_each(|event| transcript.push(at, event));
        let requests = response.tool_requests.unwrap_or_default();
        let reply = said.filter(|_| requests.is_empty());
        for request in requests {
            let json = request.arguments.as_ref().map_or("{}", |arguments| arguments.get());
            if request.name == "task" {
                self.calls.insert(request.tool_call_id.clone(), self.spawns.len());
                self.spawns.push(SpawnCall {
                    id: request.tool_call_id.clone(),
                    parent: index,
                    entry: transcript.entries.len(),
                    arguments: crate::json::parse(json).unwrap_or_default(),
                    child: None,
                    opened_at: self.opened_at,
                    main_prompt: main_prompt.clone(),
                });
            }
            // A tool that takes free text, as a patch, has it logged as a JSON string.
            let arguments =
                json.starts_with('"').then(|| crate::json::text(json)).flatten().unwrap_or_else(|| json.into());
            let delegates = ["task", "read_agent", "write_agent"].contains(&&*request.name);
            transcript.call(
                at,
                &request.tool_call_id,
                ToolCall { delegates, ..ToolCall::new(request.name, arguments) },
            );
        }
        agent.usage.take().into_iter().for_each(|usage| transcript.push(at, Event::Usage(Some(usage))));
        (agent.is_working, agent.is_aborted) = (reply.is_none(), false);
        reply.into_iter().for_each(|text| transcript.reply(at, Reply { text, ..Reply::default() }));
        agent.model = response.model.or(agent.model.take());
    }

    fn answer(&mut self, index: usize, at: Option<Timestamp>, result: ToolResult) {
        let (outcome, text) = outcome_and_text(&result);
        let child =
            text.as_deref().filter(|_| result.success).and_then(|text| self.replier(index, &result.tool_call_id, text));
        let name = child.map(|child| self.agents[child].agent_type.clone().unwrap_or_default());
        child.into_iter().for_each(|child| self.agents[child].received.extend(text.clone()));
        self.agents[index].transcript.answer(at, &result.tool_call_id, outcome, text, name.as_deref());
    }

    /// The child whose reply a call's result holds.
    fn replier(&mut self, index: usize, call_id: &str, text: &str) -> Option<usize> {
        let (_, call) =
            self.agents[index].transcript.call_named(call_id).filter(|(_, call)| call.outcome == Outcome::Pending)?;
        match &*call.tool {
            "task" => Some(&self.spawns[*self.calls.get(call_id)?]).filter(|spawn| !spawn.is_background())?.child,
            "read_agent" => {
                let (heading, _) = text.split_once("\n\n")?;
                self.children
                    .get(call.parsed()["agent_id"].as_str()?)
                    .copied()
                    .filter(|_| !heading.contains("status: running"))
            }
            _ => None,
        }
    }

    fn note_hook(&mut self, hook: events::Hook) {
        let text = hook.output["additionalContext"].as_str().map(Into::into);
        match self.start_hooks.iter_mut().rfind(|known| known.invocation == hook.hook_invocation_id) {
            Some(known) => known.text = text,
            None => {
                let agent_type = hook.input["agentName"].as_str().map(Into::into);
                self.start_hooks.push(StartHook { invocation: hook.hook_invocation_id, agent_type, text });
            }
        }
    }
}

impl SpawnCall {
    pub fn is_background(&self) -> bool {
        self.arguments.mode.as_deref() == Some("background")
    }
}

impl Agent {
    fn new(id: Option<String>) -> Self {
        Self { id, transcript: Transcript::new(TOOL_TABLE), is_working: true, ..Self::default() }
    }

    pub fn has_logged_skills(&self) -> bool {
        let is_skill = |event: &Event| matches!(event, Event::Told(part) if part.kind == PartKind::Skill);
        self.transcript
            .entries
            .iter()
            .map(|entry| &entry.event)
            .take_while(|event| matches!(event, Event::Told(_)))
            .any(is_skill)
    }

    fn learn(&mut self, child: Child) {
        self.agent_type = self.agent_type.take().or(child.agent_name);
        self.model = self.model.take().or(child.model);
        self.selected_tools = self.selected_tools.take().or(child.tools);
        self.failure = child.error.or(self.failure.take());
    }

    fn count(&mut self, usage: Usage) {
        // The harness also makes requests of its own, as for a summary.
        if usage.interaction_type.is_none_or(|kind| kind.ends_with("agent") || kind.ends_with("user")) {
            let whole = |count: Option<f64>| count.map(|count| count as usize);
            let [read, written, output] = [usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens]
                .map(|it| whole(it).unwrap_or(0));
            self.usage = family::usage(whole(usage.input_tokens), read, written, output);
            self.tool_count = self.tool_count.or(whole(usage.available_tool_count));
            self.model = usage.model.or(self.model.take());
        }
    }

    fn load(&mut self, at: Option<Timestamp>, skill: events::Skill) {
        let Some(text) = skill.content else { return };
        let part = Part { path: skill.path, ..Part::recorded(PartKind::Skill, text.trim()).labelled(skill.name) };
        if self.has_task || self.id.is_none() { self.transcript.tell(at, part) } else { self.skills.push(part) }
    }

    /// A child that ends without a word has given an empty reply.
    fn end(&mut self, at: Option<Timestamp>) {
        if std::mem::take(&mut self.is_working) && !self.is_aborted {
            self.transcript.reply(at, Reply::default());
        }
    }
}

fn outcome_and_text(result: &ToolResult) -> (Outcome, Option<Text>) {
    let output = result.result.as_ref().and_then(|output| output.content.clone());
    if result.success {
        // A command that fails is a success to the harness. Only the last line of its output tells.
        let status = output.as_deref().and_then(|text| text.strip_suffix('>')?.rsplit_once(" with exit code "));
        let has_failed = status.is_some_and(|(_, code)| code.parse::<i64>().is_ok_and(|code| code != 0));
        return (if has_failed { Outcome::Failed } else { Outcome::Worked }, output);
    }
    let message = result.error.as_ref().and_then(|error| error.message.clone()).or(output);
    let outcome = match result.error.as_ref().and_then(|error| error.code.as_deref()) {
        _ if message.as_deref().is_some_and(|text| text.starts_with("Tool '") && text.contains("' does not exist")) => {
            Outcome::Unavailable
        }
        Some("denied") => Outcome::Denied,
        Some("rejected") => Outcome::Declined,
        _ => Outcome::Failed,
    };
    (outcome, message)
}
