//! Tool calls and their results, among them the calls that reach a child.

use super::records::{Piece, State};
use super::replay::Replay;
use crate::family::{ToolCall, between};
use serde_json::Value;
use told_core::{Channel, Outcome, Part, PartKind, Text, Timestamp};

pub const SPAWNS: [&str; 2] = ["task", "subagent"];

pub struct SpawnCall {
    /// Unique in the store, which a provider's own call ids need not be.
    pub id: String,
    pub entry: usize,
    pub child: Option<String>,
    pub arguments: Value,
}

impl Replay {
    pub fn open_call(&mut self, at: Option<Timestamp>, id: &str, piece: &Piece, state: &State, is_own: bool) {
        let mut call = ToolCall::new(&piece.tool, state.input.as_ref().map_or("", |input| input.get()));
        call.id = piece.call_id.clone().or_else(|| piece.id.clone());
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

    pub fn close_call(&mut self, at: Option<Timestamp>, id: &str, piece: &Piece, state: &State) {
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
            *call =
                ToolCall { id: call.id.take(), ..ToolCall::new(arguments["tool"].as_str().unwrap_or("invalid"), "") };
            outcome = if error.contains("unavailable tool") { Outcome::Unavailable } else { Outcome::Failed };
            if let Some((_, list)) = error.split_once("Available tools: ") {
                let names = list.trim_end_matches('.').split(',').map(str::trim).filter(|name| *name != "invalid");
                self.revealed_tools.get_or_insert_with(|| names.map(Into::into).collect());
            }
            text = text.or_else(|| Some(error.into()));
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
                self.transcript.tell(
                    at,
                    Part {
                        first_line: Some(1),
                        ..Part::recorded(PartKind::Instructions, file).at(path).through(Channel::Result)
                    },
                );
            }
        }
    }
}

impl SpawnCall {
    pub fn agent(&self) -> &str {
        self.arguments["subagent_type"].as_str().or(self.arguments["agent"].as_str()).unwrap_or("general")
    }
}

/// A child's reply without the harness's frame, or nothing if the text only says that the child has started.
pub fn unwrapped(text: &str) -> Option<Text> {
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
