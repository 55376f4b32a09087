//! What went through one agent's window, in order, in terms that no harness owns.

use crate::excerpt;
use crate::json::{self, argument_text, call_subject};
use crate::tool_table::{ToolKind, ToolTable};
use rustc_hash::FxHashMap;
use serde_json::Value;
use told_core::{Call, Effect, Outcome, Part, PartKind, Reply, RequestUsage, Text, Timestamp, Turn, TurnRole};

#[derive(Default)]
pub struct Transcript {
    pub tool_table: ToolTable,
    pub entries: Vec<Entry>,
    calls: FxHashMap<String, usize>,
}

pub struct Entry {
    pub at: Option<Timestamp>,
    pub event: Event,
}

pub enum Event {
    /// Input. A message addressed to the agent has the kind `Task`, whoever wrote it and however late.
    Told(Box<Part>),
    Said(Text),
    Thought(Text),
    Call(Box<ToolCall>),
    /// The result of the call at this index entered the window.
    Returned(usize),
    /// Another agent's reply entered the window.
    Report {
        agent: String,
        text: Text,
        /// The whole message, where it came as one of its own and not as a call's result.
        message: Option<Text>,
    },
    /// The end of a request, with the provider's counts. The agent's entries before this one are its response.
    Usage(Option<RequestUsage>),
    /// The agent ended its turn.
    Replied(Box<Reply>),
    /// The window was replaced by these turns.
    Restarted(Vec<Turn>),
    /// The window went back to what it was before the entry at this index.
    Rewound(usize),
}

#[derive(Default)]
pub struct ToolCall {
    /// The provider's id, where it is not the one that the transcript knows the call by.
    pub id: Option<String>,
    pub tool: String,
    /// JSON, or free text for a tool that takes that.
    pub arguments: Text,
    /// Set where the arguments do not give it away.
    pub subject: Option<String>,
    /// Set where the table of tools does not give them.
    pub effects: Option<Vec<Effect>>,
    /// It starts or addresses a child, so its arguments are no part of the conversation.
    pub delegates: bool,
    pub outcome: Outcome,
    pub result: Option<Text>,
}

impl Transcript {
    pub fn new(tool_table: ToolTable) -> Self {
        Self { tool_table, entries: Vec::new(), calls: FxHashMap::default() }
    }

    pub fn push(&mut self, at: Option<Timestamp>, event: Event) {
        self.entries.push(Entry { at, event });
    }

    pub fn tell(&mut self, at: Option<Timestamp>, part: Part) {
        if part.text.as_deref().is_none_or(|text| !text.trim().is_empty()) {
            self.push(at, Event::Told(Box::new(part)));
        }
    }

    pub fn reply(&mut self, at: Option<Timestamp>, reply: Reply) {
        self.push(at, Event::Replied(Box::new(Reply { at, ..reply })));
    }

    pub fn call(&mut self, at: Option<Timestamp>, id: &str, mut call: ToolCall) {
        call.id = call.id.or_else(|| (!id.is_empty()).then(|| id.into()));
        self.calls.insert(id.into(), self.entries.len());
        self.push(at, Event::Call(Box::new(call)));
    }

    /// The latest call with this id, and its index.
    pub fn call_named(&mut self, id: &str) -> Option<(usize, &mut ToolCall)> {
        let index = *self.calls.get(id)?;
        match &mut self.entries.get_mut(index)?.event {
            Event::Call(call) => Some((index, call)),
            _ => None,
        }
    }

    pub fn call_at(&self, index: usize) -> Option<&ToolCall> {
        match &self.entries.get(index)?.event {
            Event::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = (usize, &ToolCall)> {
        (0..self.entries.len()).filter_map(|index| Some((index, self.call_at(index)?)))
    }

    /// Records how a call ended. With `agent`, the result is that child's reply.
    pub fn answer(
        &mut self,
        at: Option<Timestamp>,
        id: &str,
        outcome: Outcome,
        text: Option<Text>,
        agent: Option<&str>,
    ) {
        let Some((index, call)) = self.call_named(id).filter(|(_, call)| call.outcome == Outcome::Pending) else {
            return;
        };
        call.outcome = outcome;
        call.result.clone_from(&text);
        match (agent, text) {
            (Some(agent), Some(text)) => self.push(at, Event::Report { agent: agent.into(), text, message: None }),
            _ => self.push(at, Event::Returned(index)),
        }
    }

    pub fn forget_from(&mut self, index: usize) {
        self.entries.truncate(index);
        self.calls.retain(|_, call| *call < index);
    }

    /// Turns the conversation so far into history: it was another agent's, and this one starts with a copy.
    pub fn inherit(&mut self) {
        let mut parts = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let part = match &entry.event {
                Event::Told(part) if part.kind != PartKind::Task || part.text.is_none() => {
                    let kind = if part.kind == PartKind::Task { PartKind::History } else { part.kind };
                    Some(Part { kind, ..(**part).clone() })
                }
                Event::Call(call) => Some(history(call.turn())),
                _ => self.turn(index, TurnRole::Person).map(history),
            };
            parts.extend(part.map(|part| (entry.at, part)));
        }
        *self = Self::new(self.tool_table);
        for (at, part) in parts {
            self.tell(at, part);
        }
    }

    /// The entry as a turn of the conversation. Messages addressed to the agent take the role `addressed`.
    pub fn turn(&self, index: usize, addressed: TurnRole) -> Option<Turn> {
        match &self.entries[index].event {
            Event::Told(part) => {
                let role = if part.kind == PartKind::Task { addressed } else { part.turn_role? };
                Some(Turn { name: part.label.clone(), ..Turn::new(role, part.text.clone()?) })
            }
            Event::Said(text) => Some(Turn::new(TurnRole::Prose, text.clone())),
            Event::Thought(text) => Some(Turn::new(TurnRole::Thinking, text.clone())),
            Event::Call(call) => (!call.delegates).then(|| call.turn()),
            Event::Returned(call) => {
                let call = self.call_at(*call).filter(|call| !call.delegates)?;
                let result = Turn::new(TurnRole::Result, call.result.clone()?);
                Some(Turn { name: Some(call.tool.clone()), subject: call.subject(&call.parsed()), ..result })
            }
            Event::Report { agent, text, .. } => {
                Some(Turn { name: Some(agent.clone()), ..Turn::new(TurnRole::Report, text.clone()) })
            }
            _ => None,
        }
    }

    /// The call at this index as a step, with its long texts cut.
    pub fn step(&self, index: usize) -> Option<Call> {
        Some(self.call_at(index)?.step(self.tool_table, self.entries[index].at))
    }

    /// The first message that was addressed to the agent, where it is readable.
    pub fn first_message(&self) -> Option<&str> {
        self.entries.iter().find_map(|entry| match &entry.event {
            Event::Told(part) if part.kind == PartKind::Task => part.text.as_deref(),
            _ => None,
        })
    }

    pub fn last_at(&self) -> Option<Timestamp> {
        self.entries.iter().rev().find_map(|entry| entry.at)
    }
}

impl ToolCall {
    pub fn new(tool: impl Into<String>, arguments: impl Into<Text>) -> Self {
        Self { tool: tool.into(), arguments: arguments.into(), ..Self::default() }
    }

    pub fn parsed(&self) -> Value {
        json::arguments(&self.arguments)
    }

    /// The call as a step. Its long texts are cut, unless it failed.
    pub fn step(&self, tool_table: ToolTable, at: Option<Timestamp>) -> Call {
        let is_whole = self.outcome.is_error();
        let (input, input_cuts) =
            if is_whole { (self.arguments.clone(), Vec::new()) } else { excerpt::of_arguments(&self.arguments) };
        // A written file's content is the bulk of all arguments, and says nothing of the subject or the effects.
        let arguments =
            json::arguments(if tool_table.kind(&self.tool) == ToolKind::Write { &input } else { &self.arguments });
        let kept = |result: &Text| if is_whole { (result.clone(), None) } else { excerpt::of_text(result) };
        let (result, result_cut) = self.result.as_ref().map(kept).unzip();
        Call {
            id: self.id.clone(),
            tool: self.tool.clone(),
            subject: self.subject(&arguments),
            input,
            input_cuts,
            outcome: self.outcome,
            result,
            result_cut: result_cut.flatten(),
            result_bytes: self.result.as_deref().map_or(0, str::len),
            effects: self.effects.clone().unwrap_or_else(|| tool_table.effects(&self.tool, &arguments)),
            spawned: None,
            at,
        }
    }

    fn subject(&self, arguments: &Value) -> Option<String> {
        self.subject.clone().or_else(|| call_subject(arguments))
    }

    fn turn(&self) -> Turn {
        let arguments = self.parsed();
        let turn = Turn::new(TurnRole::Call, argument_text(&arguments));
        Turn { name: Some(self.tool.clone()), subject: self.subject(&arguments), ..turn }
    }
}

fn history(turn: Turn) -> Part {
    Part { label: turn.name, ..Part::history(turn.role, turn.text) }
}
