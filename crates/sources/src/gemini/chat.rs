//! Replays a journal into a transcript, with the calls in it that may have started an agent.

use super::instructions::{LOADED_CONTEXT, recorded_parts};
use super::journal::{Journal, LoggedCall, Message, Slot};
use super::tool_table::TOOL_TABLE;
use super::tools;
use crate::family::{self, Event, ToolCall, Transcript, between};
use crate::json::argument_text;
use rustc_hash::FxHashMap;
use serde_json::Value;
use told_core::{Channel, Outcome, Part, PartKind, Reply, Text, Timestamp, TurnRole};

const DISCOVERED: &str = "\n--- Newly Discovered Project Context ---";
const GENERIC_SPAWNS: [&str; 2] = ["invoke_agent", "delegate_to_agent"];

#[derive(Default)]
pub struct Chat<'a> {
    pub transcript: Transcript,
    pub spawns: Vec<SpawnCall<'a>>,
    pub model: Option<&'a str>,
    /// The harness's opening message, in releases that log it.
    pub session_context: Option<&'a str>,
    is_child: bool,
    has_begun: bool,
}

pub struct SpawnCall<'a> {
    pub call: &'a LoggedCall,
    pub entry: usize,
    pub agent: &'a str,
    pub task: String,
    /// Otherwise it is only shaped like a spawn, until a child's log is found for it.
    pub is_certain: bool,
}

impl<'a> Chat<'a> {
    pub fn replay(journal: &'a Journal, is_child: bool) -> Self {
        // A refusal is only in the next user message, and after a resume each call can hold its siblings' responses too.
        let results = journal
            .messages()
            .flat_map(|message| message.calls.iter().map(|call| &call.result).chain([&message.content]));
        let responses = results.flat_map(parts).filter_map(|part| part.get("functionResponse"));
        let responses: FxHashMap<&str, &Value> =
            responses.filter_map(|response| Some((response["id"].as_str()?, response))).collect();
        let mut chat = Self { transcript: Transcript::new(TOOL_TABLE), is_child, ..Self::default() };
        let mut starts = Vec::with_capacity(journal.slots.len());
        for slot in &journal.slots {
            starts.push(chat.transcript.entries.len());
            match slot {
                Slot::Message(message) if message.kind == "user" => chat.take_input(message),
                Slot::Message(message) => chat.take_reply(message, &responses),
                Slot::Rewind(slot) => chat.transcript.push(None, Event::Rewound(starts[*slot])),
                // A child's messages are written again when old results are shortened, and none of them goes.
                Slot::Replace(slots) if is_child && slots.first() == Some(&0) => {}
                Slot::Replace(slots) => {
                    let entries = slots.iter().flat_map(|&slot| starts[slot]..starts[slot + 1]);
                    let turns = entries.filter_map(|entry| chat.transcript.turn(entry, TurnRole::Person)).collect();
                    chat.transcript.push(None, Event::Restarted(turns));
                }
            }
        }
        chat
    }

    fn take_input(&mut self, message: &'a Message) {
        let harness = |text: &str, label: &str| Part::recorded(PartKind::Harness, text).labelled(label);
        let mut is_attachment = false;
        for text in texts(&message.content) {
            let opening = text.trim_start();
            is_attachment |= opening.starts_with("--- Content from referenced files");
            let parts = if opening.starts_with("<session_context>") {
                self.session_context = Some(text);
                vec![harness(text, "session context")]
            } else if opening.starts_with(LOADED_CONTEXT) {
                recorded_parts(text)
            } else if opening.starts_with("<hook_context>") {
                vec![Part::recorded(PartKind::Hook, text)]
            } else if self.is_child && self.has_begun {
                vec![harness(text, "last warning")]
            } else if self.is_child {
                task_parts(text)
            } else if opening.starts_with("<state_snapshot>") {
                vec![Part::history(TurnRole::Summary, text)]
            } else if is_attachment {
                vec![Part::history(TurnRole::Result, text)]
            } else {
                vec![Part::recorded(PartKind::Task, text)]
            };
            parts.into_iter().for_each(|part| self.transcript.tell(message.at, part));
        }
    }

    fn take_reply(&mut self, message: &'a Message, responses: &FxHashMap<&str, &Value>) {
        let at = message.at;
        self.has_begun = true;
        self.model = self.model.or(message.model.as_deref());
        for thought in parts(&message.thoughts).filter_map(|thought| thought["description"].as_str()) {
            self.transcript.push(at, Event::Thought(thought.into()));
        }
        for text in texts(&message.content).filter(|text| !text.trim().is_empty()) {
            self.transcript.push(at, Event::Said(text.into()));
        }
        let first_spawn = self.spawns.len();
        for call in &message.calls {
            let spawn = SpawnCall::new(call, self.transcript.entries.len()).filter(|_| !self.is_child);
            let delegates = spawn.as_ref().is_some_and(|spawn| spawn.is_certain || call.result.is_null());
            self.transcript.call(
                at,
                &call.id,
                ToolCall { delegates, ..ToolCall::new(&call.name, call.args.to_string()) },
            );
            self.spawns.extend(spawn);
        }
        let usage = message.tokens.and_then(|tokens| {
            let output = tokens.output.unwrap_or(0).saturating_add(tokens.thoughts.unwrap_or(0));
            family::usage(tokens.input, tokens.cached.unwrap_or(0), 0, output)
        });
        self.transcript.push(at, Event::Usage(usage));
        for call in &message.calls {
            let own = parts(&call.result)
                .filter_map(|part| part.get("functionResponse"))
                .find(|response| response["id"] == *call.id || response["id"].is_null());
            let response =
                own.or_else(|| responses.get(call.id.as_str()).copied()).map(|response| &response["response"]);
            let agent = self.spawns[first_spawn..]
                .iter()
                .find(|spawn| spawn.is_certain && spawn.call.id == call.id)
                .map(|spawn| spawn.agent);
            self.take_result(call.timestamp.or(at), call, response, agent);
        }
    }

    fn take_result(&mut self, at: Option<Timestamp>, call: &LoggedCall, response: Option<&Value>, agent: Option<&str>) {
        let error = response.and_then(|response| response["error"].as_str());
        let text = error.map(Text::from).or_else(|| Some(argument_text(response?.get("output").or(response)?).into()));
        let outcome = match (call.status.as_str(), error) {
            (_, Some(error))
                if error.starts_with("Unauthorized tool call") || error.contains("not found in registry") =>
            {
                Outcome::Unavailable
            }
            (_, Some(error)) if error.starts_with(&format!("Tool \"{}\" not found", call.name)) => Outcome::Unavailable,
            (_, Some(error)) if error.contains("denied by policy") => Outcome::Denied,
            ("cancelled", _) => Outcome::Declined,
            ("error", _) | (_, Some(_)) => Outcome::Failed,
            _ if call.name == "run_shell_command" && text.as_deref().is_some_and(has_exit_code) => Outcome::Failed,
            ("success", _) => Outcome::Worked,
            _ if response.is_some() => Outcome::Worked,
            _ => return,
        };
        self.transcript.answer(at, &call.id, outcome, text.clone(), agent.filter(|_| outcome == Outcome::Worked));
        if !self.is_child || outcome != Outcome::Worked {
            return;
        }
        if call.name == tools::COMPLETE_TASK {
            self.transcript.reply(at, Reply { text: argument_text(&call.args).into(), ..Reply::default() });
        }
        // Instruction files in subfolders come with the result of the call that first touches the folder.
        let text = text.unwrap_or_default();
        if let Some(mark) = memchr::memmem::find_iter(text.as_bytes(), DISCOVERED).last() {
            let parts = recorded_parts(&text[mark + DISCOVERED.len()..]).into_iter();
            parts
                .filter(|part| part.kind == PartKind::Instructions)
                .for_each(|part| self.transcript.tell(at, part.through(Channel::Result)));
        }
    }
}

impl<'a> SpawnCall<'a> {
    fn new(call: &'a LoggedCall, entry: usize) -> Option<Self> {
        let is_generic = GENERIC_SPAWNS.contains(&call.name.as_str());
        let output = parts(&call.result).find_map(|part| part.pointer("/functionResponse/response/output")?.as_str());
        let is_certain = is_generic
            || call.progress.is_some()
            || call.agent_id.is_some()
            || super::agents::BUILT_IN.contains(&call.name.as_str())
            || output.is_some_and(|output| output.starts_with(&format!("Subagent '{}' finished", call.name)));
        if !is_certain && (call.args.get("query").is_none() || tools::is_tool(&call.name)) {
            return None;
        }
        let named = call.progress.as_ref().and_then(|progress| progress.agent_name.as_deref());
        let values = call.args.as_object().into_iter().flatten().filter(|(key, _)| *key != "agent_name");
        let task =
            ["prompt", "query", "objective", "request", "question"].iter().find_map(|key| call.args[key].as_str());
        Some(Self {
            call,
            entry,
            agent: if is_generic {
                call.args["agent_name"].as_str().or(named).unwrap_or(&call.name)
            } else {
                &call.name
            },
            task: task.map_or_else(
                || values.map(|(_, value)| argument_text(value)).collect::<Vec<_>>().join("\n"),
                Into::into,
            ),
            is_certain,
        })
    }
}

/// A command's call succeeds whatever its exit code, which is one of the last lines of the result.
fn has_exit_code(result: &str) -> bool {
    let mut codes = result.lines().rev().take(6).filter_map(|line| line.strip_prefix("Exit Code: "));
    codes.next().is_some_and(|code| code.trim().parse::<i32>().is_ok_and(|code| code != 0))
}

/// A built-in agent wraps the task in a sentence of the vendor's.
fn task_parts(text: &str) -> Vec<Part> {
    let wrapped =
        [("objective", "Your task is to"), ("question", "Your task is to")].iter().find_map(|(tag, opening)| {
            between(text, &format!("<{tag}>\n"), &format!("\n</{tag}>"))
                .filter(|_| text.starts_with(opening) && text.ends_with(&format!("</{tag}>")))
        });
    let task = told_core::Span::within(text, wrapped.unwrap_or(text));
    let frame = |text: &str| Part::recorded(PartKind::Harness, text.trim()).labelled("task frame");
    vec![frame(&text[..task.start]), Part::recorded(PartKind::Task, task.of(text)), frame(&text[task.end..])]
}

/// A list's entries, or the value itself.
fn parts(content: &Value) -> impl Iterator<Item = &Value> {
    content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice).iter()
}

fn texts(content: &Value) -> impl Iterator<Item = &str> {
    parts(content).filter(|part| part["thought"] != true).filter_map(|part| part.as_str().or(part["text"].as_str()))
}
