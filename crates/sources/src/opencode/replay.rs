//! Replays a session's records into a transcript, with the calls that reached its children.

use super::records::{Message, Piece, State, error_message};
use super::store::{Generation, Records, Session, StoredMessage, time};
use crate::family::{Event, ToolCall, Transcript, between};
use crate::json;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use told_core::{Delivery, Outcome, Part, PartKind, Problem, Reply, Text, Timestamp, Turn, TurnRole};

const SPAWNS: [&str; 2] = ["task", "subagent"];
const CHILD_NOTE: &str = "You are a subagent spawned by another session.";
const SILENT_PARTS: [&str; 10] =
    ["step-start", "step-finish", "snapshot", "patch", "agent", "subtask", "compaction", "retry", "file", "tool"];

#[derive(Default)]
pub struct Replay {
    pub transcript: Transcript,
    pub spawns: Vec<SpawnCall>,
    /// Each child's replies as they arrived, by its session.
    pub received: FxHashMap<String, Vec<Text>>,
    pub agent: Option<String>,
    pub model: Option<String>,
    pub directory: Option<String>,
    pub switched_off: Vec<String>,
    /// The whole tool list, which a call to a missing tool gives away.
    pub revealed_tools: Option<Vec<String>>,
    pub instructions: Option<Map<String, Value>>,
    pub was_aborted: bool,
    pub problems: Vec<Problem>,
    pub skipped: Vec<String>,
    has_task: bool,
}

pub struct SpawnCall {
    /// Unique in the store, which a provider's own call ids need not be.
    pub id: String,
    pub entry: usize,
    pub child: Option<String>,
    pub arguments: Value,
}

/// Whether the records are worth decoding, for a session that has neither parent nor children.
pub fn mentions_spawn(records: &Records) -> bool {
    let finders = SPAWNS.map(|name| memchr::memmem::Finder::new(&format!("\"{name}\"")).into_owned());
    let mut texts = records.messages.iter().flat_map(|message| message.parts.iter().chain([&message.json]));
    texts.any(|json| finders.iter().any(|finder| finder.find(json.as_bytes()).is_some()))
}

impl Replay {
    pub fn new(session: &Session, records: Records) -> Self {
        let mut replay = Self { instructions: records.instructions, ..Self::default() };
        for stored in &records.messages {
            let Some(mut message) = replay.decode::<Message>(session, stored, &stored.json) else { continue };
            let mut pieces = std::mem::take(&mut message.content);
            if pieces.is_empty() {
                pieces.extend(stored.parts.iter().filter_map(|json| replay.decode(session, stored, json)));
            }
            match stored.kind.as_deref().or(message.role.as_deref()).unwrap_or_default() {
                "user" => replay.take_input(session, &message, &pieces),
                "assistant" => replay.take_reply(session, &stored.id, &message, &pieces),
                "synthetic" | "system" => {
                    replay.take_added(time(message.time.created), message.text.unwrap_or_default(), false)
                }
                "compaction" => replay
                    .compact(time(message.time.created), message.summary.as_str().map(Into::into).or(message.text)),
                "idle" => {
                    replay.was_aborted |=
                        matches!(message.outcome.as_deref(), Some("interrupted" | "aborted" | "cancelled"))
                }
                "agent-switched" | "model-switched" | "shell" => {}
                unknown => replay.skipped.push(unknown.into()),
            }
        }
        replay
    }

    fn decode<T: serde::de::DeserializeOwned>(
        &mut self,
        session: &Session,
        stored: &StoredMessage,
        text: &str,
    ) -> Option<T> {
        let complain = |error| {
            self.problems.push(Problem::new(
                &session.log,
                None,
                format!("a record of message {} is damaged: {error}", stored.id),
            ))
        };
        json::parse(text).map_err(complain).ok()
    }

    fn take_input(&mut self, session: &Session, message: &Message, pieces: &[Piece]) {
        let at = time(message.time.created);
        let is_first = !std::mem::replace(&mut self.has_task, true);
        self.agent = self.agent.take().or_else(|| message.agent.clone());
        self.was_aborted = false;
        if is_first {
            self.switched_off = message
                .tools
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(_, on)| **on == false)
                .map(|(tool, _)| tool.clone())
                .collect();
        }
        if let Some(text) = &message.text {
            let task = text
                .strip_prefix(CHILD_NOTE)
                .filter(|_| session.generation == Generation::Second && session.parent.is_some());
            if task.is_some() {
                self.transcript.tell(at, Part::recorded(PartKind::Harness, CHILD_NOTE).labelled("sub-agent note"));
            }
            self.transcript.tell(
                at,
                Part::recorded(PartKind::Task, task.map_or(&**text, |task| task.strip_prefix('\n').unwrap_or(task))),
            );
        }
        let is_media = |mime: &&str| !mime.starts_with("text/") && *mime != "application/x-directory";
        let mimes = pieces
            .iter()
            .filter_map(|piece| piece.mime.as_deref())
            .chain(message.files.iter().filter_map(|file| file["mime"].as_str()));
        for mime in mimes.filter(is_media) {
            self.transcript.tell(at, Part::unknown(PartKind::Harness, "It is not text.").labelled(mime));
        }
        let has_files = pieces.iter().any(|piece| piece.kind == "file");
        for piece in pieces.iter().filter(|piece| !piece.ignored) {
            match (piece.kind.as_str(), piece.text.clone()) {
                ("text", Some(text)) if piece.synthetic => self.take_added(at, text, has_files),
                ("text", Some(text)) => self.transcript.tell(at, Part::recorded(PartKind::Task, text)),
                (kind, _) => self.skip(kind),
            }
        }
    }

    /// Text that the harness put in a user message: a background child's reply, a named file, or a reminder.
    fn take_added(&mut self, at: Option<Timestamp>, text: Text, is_attachment: bool) {
        let tag = text
            .lines()
            .take(3)
            .find(|line| line.starts_with("<task id=\"") || line.starts_with("<subagent sessionID=\""));
        match tag.and_then(|tag| tag.split('"').nth(1)) {
            Some(child) => {
                let spawn = self.spawns.iter().rfind(|spawn| spawn.child.as_deref() == Some(child));
                let agent = spawn.map_or(child, SpawnCall::agent).into();
                self.received.entry(child.into()).or_default().extend(unwrapped(&text));
                self.transcript.push(at, Event::Report { agent, text });
            }
            None => {
                let part = Part::recorded(PartKind::Harness, text).labelled(if is_attachment {
                    "named file"
                } else {
                    "reminder"
                });
                self.transcript.tell(at, Part { turn_role: is_attachment.then_some(TurnRole::Result), ..part });
            }
        }
    }

    fn take_reply(&mut self, session: &Session, id: &str, message: &Message, pieces: &[Piece]) {
        let at = time(message.time.created);
        let ended = time(message.time.completed).or(at);
        let last_text = pieces.iter().rfind(|piece| piece.kind == "text").and_then(|piece| piece.text.clone());
        if message.summary == true {
            return self.compact(ended, last_text.filter(|_| message.error.is_null()));
        }
        self.agent = self.agent.take().or_else(|| message.agent.clone().or(message.mode.clone()));
        self.model = self.model.take().or_else(|| message.model().map(Into::into));
        self.directory = self.directory.take().or_else(|| message.path["cwd"].as_str().map(Into::into));
        let mut open = Vec::new();
        for (number, piece) in pieces.iter().enumerate() {
            match (piece.kind.as_str(), piece.text.clone().filter(|text| !text.trim().is_empty()), &piece.state) {
                ("tool", _, Some(state)) => {
                    let (id, started) =
                        (format!("{id}-{number}"), time(state.time.created.or(piece.time.created)).or(at));
                    // A fork of a session copies its calls, and those were not made in it.
                    let is_own = at >= session.created || at.is_none();
                    self.open_call(started, &id, piece, state, is_own);
                    open.push((id, piece, state));
                }
                ("text", Some(text), _) => self.transcript.push(at, Event::Said(text)),
                ("reasoning", Some(text), _) => self.transcript.push(at, Event::Thought(text)),
                ("text" | "reasoning", None, _) => {}
                (kind, ..) => self.skip(kind),
            }
        }
        let tokens = message.tokens.as_ref();
        if !pieces.is_empty() || message.time.completed.is_some() {
            self.transcript.push(
                ended,
                Event::Usage {
                    input: tokens.and_then(|tokens| tokens.request()),
                    output: tokens.map(|tokens| tokens.output),
                },
            );
        }
        for (id, piece, state) in &open {
            self.close_call(time(state.time.completed.or(piece.time.completed)).or(ended), id, piece, state);
        }

        let error = error_message(&message.error);
        self.was_aborted = message.error["name"] == "MessageAbortedError" || message.error["type"] == "aborted";
        let goes_on = !open.is_empty() || matches!(message.finish.as_deref(), Some("tool-calls" | "unknown"));
        if !self.was_aborted
            && !goes_on
            && message.time.completed.is_some()
            && (error.is_some() || last_text.is_some() || self.problems.is_empty())
        {
            let mut reply = Reply {
                text: last_text.unwrap_or_default(),
                cause: error.map(|error| format!("Its request failed: {error}")),
                ..Reply::default()
            };
            if message.finish.as_deref() == Some("length") {
                reply.delivery = Delivery::Cut;
                reply.cause = Some("The model reached its limit on output tokens.".into());
                reply.remedy = Some("Ask for a shorter report, or have it written to a file.".into());
            }
            self.transcript.reply(ended, reply);
        }
    }

    fn open_call(&mut self, at: Option<Timestamp>, id: &str, piece: &Piece, state: &State, is_own: bool) {
        let mut call = ToolCall::new(&piece.tool, state.input.as_ref().map_or("", |input| input.get()));
        call.delegates = SPAWNS.contains(&piece.tool.as_str());
        if call.delegates && is_own {
            let named = state.metadata.as_ref().and_then(|metadata| metadata.session.clone());
            let arguments = call.parsed();
            let resumed = ["task_id", "sessionID", "session_id"]
                .iter()
                .find_map(|key| arguments[key].as_str())
                .filter(|id| !id.is_empty());
            let child = named.or_else(|| resumed.map(Into::into));
            self.spawns.push(SpawnCall { id: id.into(), entry: self.transcript.entries.len(), child, arguments });
        }
        self.transcript.call(at, id, call);
    }

    fn close_call(&mut self, at: Option<Timestamp>, id: &str, piece: &Piece, state: &State) {
        let mut text = state.text();
        let says = |phrases: &[&str]| {
            text.as_deref()
                .is_some_and(|text| phrases.iter().any(|phrase| told_core::text::start_of(text, 300).contains(phrase)))
        };
        let has_failed =
            state.metadata.as_ref().and_then(|metadata| metadata.exit.as_i64()).is_some_and(|code| code != 0);
        let mut outcome = match state.status.as_str() {
            "completed" if has_failed => Outcome::Failed,
            "completed" => Outcome::Worked,
            "error" if says(&["No tool named", "tried to call unavailable tool"]) => Outcome::Unavailable,
            "error" if says(&["specified a rule which prevents", "Permission denied:"]) => Outcome::Denied,
            "error" if says(&["user rejected", "user dismissed", "execution aborted", "execution interrupted"]) => {
                Outcome::Declined
            }
            "error" => Outcome::Failed,
            _ => return,
        };
        // 1.x files a call that it cannot run under `invalid`, with the real name among the arguments.
        if piece.tool == "invalid"
            && let Some((_, call)) = self.transcript.call_named(id)
        {
            let arguments = call.parsed();
            let error = arguments["error"].as_str().unwrap_or_default();
            *call = ToolCall::new(arguments["tool"].as_str().unwrap_or("invalid"), "");
            outcome = if error.contains("unavailable tool") { Outcome::Unavailable } else { Outcome::Failed };
            if let Some((_, list)) = error.split_once("Available tools: ") {
                let names = list.trim_end_matches('.').split(',').map(str::trim).filter(|name| *name != "invalid");
                self.revealed_tools.get_or_insert_with(|| names.map(Into::into).collect());
            }
            text = Some(error.into());
        }
        let spawn =
            SPAWNS.contains(&piece.tool.as_str()).then(|| self.spawns.iter().rfind(|spawn| spawn.id == id)).flatten();
        let reply =
            spawn.filter(|_| outcome == Outcome::Worked).and_then(|spawn| Some((spawn, unwrapped(text.as_deref()?)?)));
        self.transcript.answer(at, id, outcome, text.clone(), reply.as_ref().map(|(spawn, _)| spawn.agent()));
        if let Some((spawn, reply)) = reply {
            self.received.entry(spawn.child.clone().unwrap_or_else(|| id.into())).or_default().push(reply);
        }
        let loaded =
            state.metadata.iter().filter_map(|metadata| metadata.loaded.as_array()).flatten().filter_map(Value::as_str);
        for (path, output) in loaded.zip(text.iter().cycle()) {
            let file = between(output, &format!("Instructions from: {path}\n"), "\n</system-reminder>");
            if let Some(file) = file.and_then(|file| file.split("\n\nInstructions from: ").next()) {
                self.transcript
                    .tell(at, Part { first_line: Some(1), ..Part::recorded(PartKind::Instructions, file).at(path) });
            }
        }
    }

    fn compact(&mut self, at: Option<Timestamp>, summary: Option<Text>) {
        if let Some(summary) = summary {
            self.transcript.push(at, Event::Restarted(vec![Turn::new(TurnRole::Summary, summary)]));
        }
    }

    fn skip(&mut self, kind: &str) {
        self.skipped.extend((!SILENT_PARTS.contains(&kind)).then(|| format!("part/{kind}")));
    }
}

impl SpawnCall {
    pub fn agent(&self) -> &str {
        self.arguments["subagent_type"].as_str().or(self.arguments["agent"].as_str()).unwrap_or("general")
    }
}

/// A child's reply without the harness's frame, or nothing if the text only says that the child has started.
fn unwrapped(text: &str) -> Option<Text> {
    let opening = text.lines().next().unwrap_or_default();
    let until =
        |text: &'_ str, closing: &str| text.rsplit_once(closing).map_or(text, |(inside, _)| inside).trim().into();
    if opening.starts_with('<') && opening.contains("state=\"running\"") {
        None
    } else if opening.starts_with("<subagent ") {
        Some(until(&text[opening.len()..], "</subagent>"))
    } else {
        Some(
            text.split_once("<task_result>")
                .map_or_else(|| until(text, "<task_metadata>"), |(_, rest)| until(rest, "</task_result>")),
        )
    }
}
