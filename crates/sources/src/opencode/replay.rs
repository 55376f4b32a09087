//! Replays a session's records into a transcript, with the calls that reached its children.

use super::calls::{SPAWNS, SpawnCall, unwrapped};
use super::records::{Message, Piece, Tokens, error_message};
use super::store::{Generation, Records, Session, StoredMessage, time};
use super::tool_table::TOOL_TABLE;
use crate::family::{Event, Transcript};
use crate::json;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use told_core::{Delivery, Part, PartKind, Problem, Reply, Text, Timestamp, Turn, TurnRole};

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
    /// The entry at which each message starts.
    starts: FxHashMap<String, usize>,
    /// The message from which the compaction that is under way keeps the conversation as it was.
    tail_start: Option<String>,
}

/// Whether the records are worth decoding, for a session that has neither parent nor children.
pub fn mentions_spawn(records: &Records) -> bool {
    let finders = SPAWNS.map(|name| memchr::memmem::Finder::new(&format!("\"{name}\"")).into_owned());
    let mut texts = records.messages.iter().flat_map(|message| message.parts.iter().chain([&message.json]));
    texts.any(|json| finders.iter().any(|finder| finder.find(json.as_bytes()).is_some()))
}

impl Replay {
    pub fn new(session: &Session, records: Records) -> Self {
        let mut replay =
            Self { transcript: Transcript::new(TOOL_TABLE), instructions: records.instructions, ..Self::default() };
        for stored in &records.messages {
            let Some(mut message) = replay.decode::<Message>(session, stored, &stored.json) else { continue };
            replay.starts.insert(stored.id.clone(), replay.transcript.entries.len());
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
                "compaction" => {
                    let summary = message.summary.as_str().map(Into::into).or(message.text.clone());
                    replay.compact(time(message.time.created), summary, &message);
                }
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
                ("compaction", _) => self.tail_start.clone_from(&piece.tail_start_id),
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
                self.transcript.push(at, Event::Report { agent, message: Some(text.clone()), text });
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
            return self.compact(ended, last_text.filter(|_| message.error.is_null()), message);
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
        if !pieces.is_empty() || message.time.completed.is_some() {
            self.transcript.push(ended, Event::Usage(message.tokens.as_ref().and_then(Tokens::usage)));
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

    fn compact(&mut self, at: Option<Timestamp>, summary: Option<Text>, message: &Message) {
        let Some(summary) = summary else { return };
        let summaries = [summary].into_iter().chain(message.recent().map(Into::into));
        let end = self.transcript.entries.len();
        let start = self.tail_start.take().and_then(|message| self.starts.get(&message).copied()).unwrap_or(end);
        let tail = (start..end).filter_map(|entry| self.transcript.turn(entry, TurnRole::Person));
        let kept = summaries.map(|text| Turn::new(TurnRole::Summary, text)).chain(tail).collect();
        self.transcript.push(at, Event::Usage(message.tokens.as_ref().and_then(Tokens::usage)));
        self.transcript.push(at, Event::Restarted(kept));
    }

    fn skip(&mut self, kind: &str) {
        self.skipped.extend((!SILENT_PARTS.contains(&kind)).then(|| format!("part/{kind}")));
    }
}
