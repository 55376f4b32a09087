//! A chat file. It is a journal, in which later lines amend, remove and reorder earlier messages.
//!
//! What a later line takes out of the conversation is kept, because the spawns in it did happen.

use crate::json::decode;
use crate::lines::{Records, Taken};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use told_core::Timestamp;

#[derive(Default)]
pub struct Journal {
    pub session: Option<String>,
    pub project_hash: Option<String>,
    pub started_at: Option<Timestamp>,
    pub is_child: bool,
    pub directories: Vec<String>,
    pub slots: Vec<Slot>,
    /// The slots of the messages that are in the conversation now.
    live: Vec<usize>,
    by_id: FxHashMap<String, usize>,
}

pub enum Slot {
    Message(Box<Message>),
    /// The conversation went back to before this slot.
    Rewind(usize),
    /// From here on, the conversation is the messages in these slots.
    Replace(Vec<usize>),
}

pub struct Message {
    pub at: Option<Timestamp>,
    pub kind: String,
    /// A string, or a list of parts.
    pub content: Value,
    pub thoughts: Value,
    pub model: Option<String>,
    pub tokens: Option<Tokens>,
    pub calls: Vec<LoggedCall>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Tokens {
    pub input: Option<usize>,
    pub output: Option<usize>,
    pub cached: Option<usize>,
    pub thoughts: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LoggedCall {
    pub id: String,
    pub name: String,
    pub args: Value,
    pub status: String,
    pub result: Value,
    pub timestamp: Option<Timestamp>,
    pub agent_id: Option<String>,
    /// Set when the call ran an agent.
    #[serde(rename = "resultDisplay", deserialize_with = "progress")]
    pub progress: Option<Progress>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress {
    is_subagent_progress: bool,
    pub agent_name: Option<String>,
    pub result: Option<String>,
    pub terminate_reason: Option<String>,
}

/// Any line: a header, a message or an amendment. An older file is one header with all its `messages`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line {
    session_id: Option<String>,
    project_hash: Option<String>,
    start_time: Option<Timestamp>,
    kind: Option<String>,
    directories: Option<Vec<String>>,
    messages: Option<Vec<Box<RawValue>>>,
    id: Option<String>,
    timestamp: Option<Timestamp>,
    #[serde(rename = "type")]
    message_kind: Option<String>,
    content: Value,
    thoughts: Value,
    model: Option<String>,
    tokens: Option<Tokens>,
    tool_calls: Option<Vec<LoggedCall>>,
    #[serde(rename = "$set")]
    set: Option<Box<Line>>,
    #[serde(rename = "$patch")]
    patch: Option<Patch>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Patch {
    updates: Vec<Line>,
    remove_ids: Vec<String>,
    order_ids: Vec<String>,
}

impl Records for Journal {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        let mut line: Line = serde_json::from_str(json)?;
        if let Some(header) = line.set.take() {
            self.set(*header);
        } else if let Some(patch) = line.patch.take() {
            self.patch(patch);
        } else if let Some(id) = &line.rewind_to {
            if let Some(place) = self.live.iter().rposition(|slot| Some(slot) == self.by_id.get(id)) {
                self.slots.push(Slot::Rewind(self.live[place]));
                self.live.truncate(place);
            }
        } else if line.session_id.is_some() {
            self.set(line);
        } else {
            match line.message_kind.as_deref() {
                Some("user" | "gemini") => drop(self.put(line)),
                Some("info" | "warning" | "error") => {}
                unknown => return Ok(Taken::Unknown(unknown.unwrap_or("(no type)").into())),
            }
        }
        Ok(Taken::Known)
    }
}

impl Journal {
    fn set(&mut self, header: Line) {
        self.session = self.session.take().or(header.session_id);
        self.project_hash = self.project_hash.take().or(header.project_hash);
        self.started_at = self.started_at.or(header.start_time);
        self.is_child |= header.kind.as_deref() == Some("subagent");
        self.directories.extend(header.directories.into_iter().flatten());
        if let Some(messages) = header.messages {
            let slots = messages.iter().filter_map(|raw| self.put(decode(raw)?)).collect();
            self.replace(slots);
        }
    }

    /// Adds a message, or replaces the one with its id, and gives its slot.
    fn put(&mut self, line: Line) -> Option<usize> {
        let mut message = Message {
            at: line.timestamp,
            kind: line.message_kind.filter(|kind| kind == "user" || kind == "gemini")?,
            content: line.content,
            thoughts: line.thoughts,
            model: line.model,
            tokens: line.tokens,
            calls: line.tool_calls.unwrap_or_default(),
        };
        if let Some(Slot::Message(before)) = self.slots.last()
            && let Some(parts) = message.content.as_array_mut()
        {
            // A user message repeats the results of the calls before it.
            let results = || before.calls.iter().filter_map(|call| call.result.as_array()).flatten();
            parts.retain(|part| part.get("functionResponse").is_none() || results().all(|result| result != part));
        }
        let slot = *self.by_id.entry(line.id?).or_insert(self.slots.len());
        match self.slots.get_mut(slot) {
            Some(Slot::Message(earlier)) => {
                if message.calls.is_empty() {
                    message.calls = std::mem::take(&mut earlier.calls);
                }
                **earlier =
                    Message { at: earlier.at.or(message.at), tokens: message.tokens.or(earlier.tokens), ..message };
            }
            _ => {
                self.slots.push(Slot::Message(Box::new(message)));
                self.live.push(slot);
            }
        }
        Some(slot)
    }

    /// A patch is written long after the fact, so it fills what is empty and leaves what earlier requests held.
    fn patch(&mut self, patch: Patch) {
        for update in patch.updates {
            let slot = update.id.and_then(|id| self.by_id.get(&id)).map(|&slot| &mut self.slots[slot]);
            let Some(Slot::Message(message)) = slot else { continue };
            if !update.content.is_null() && (message.content.is_null() || message.content == "") {
                message.content = update.content;
            }
            for patched in update.tool_calls.into_iter().flatten() {
                if let Some(call) = message.calls.iter_mut().find(|call| call.id == patched.id && call.result.is_null())
                {
                    call.result = patched.result;
                }
            }
        }
        let slots = |ids: &[String]| ids.iter().filter_map(|id| self.by_id.get(id).copied()).collect::<Vec<_>>();
        let ordered = slots(&patch.order_ids);
        let moved: FxHashSet<usize> = slots(&patch.remove_ids).into_iter().chain(ordered.iter().copied()).collect();
        self.replace(self.live.iter().copied().filter(|slot| !moved.contains(slot)).chain(ordered).collect());
    }

    fn replace(&mut self, live: Vec<usize>) {
        if live != self.live {
            self.slots.push(Slot::Replace(live.clone()));
            self.live = live;
        }
    }

    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.slots.iter().filter_map(|slot| if let Slot::Message(message) = slot { Some(&**message) } else { None })
    }
}

/// `resultDisplay` may also be a string, or a screenful of terminal cells.
fn progress<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<Progress>, D::Error> {
    let raw = <&RawValue>::deserialize(json)?;
    Ok(raw
        .get()
        .starts_with('{')
        .then(|| decode::<Progress>(raw))
        .flatten()
        .filter(|progress| progress.is_subagent_progress))
}
