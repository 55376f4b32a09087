//! Replays a rollout into a transcript, with the spawns that the thread made and the replies that it got.

use super::blocks::{self, Mail, SYSTEM_PROMPT};
use super::calls::{self, Address, SPAWN};
use super::earlier::{first_own, kept_turns};
use super::record::{Block, Item, Meta, Record};
use super::tool_table::TOOL_TABLE;
use super::tools::Offer;
use crate::family::{Event, Transcript};
use rustc_hash::FxHashMap;
use serde_json::Value;
use told_core::{Outcome, Part, PartKind, Reply, Text, Timestamp, TurnRole};

pub struct Thread<'a> {
    pub meta: &'a Meta,
    pub transcript: Transcript,
    pub offer: Offer<'a>,
    pub model: Option<&'a str>,
    pub effort: Option<&'a str>,
    pub spawns: Vec<SpawnCall<'a>>,
    /// Its later messages to children, and their replies, by the child's id, path or task name.
    pub follow_ups: FxHashMap<String, Vec<Option<Text>>>,
    pub received: FxHashMap<String, Vec<Text>>,
    /// The error that it got in place of a child's last reply, under the same keys.
    pub errors: FxHashMap<String, Text>,
    pub was_aborted: bool,
    /// When it last ended a turn, if it has done nothing since.
    pub idle_since: Option<Timestamp>,
    error: Option<&'a str>,
    total_tokens: Option<usize>,
    developer_instructions: Vec<&'a str>,
    /// The agent type for each child's id and path.
    types: &'a FxHashMap<&'a str, &'a str>,
    /// Where each turn that is still in the window began.
    turn_starts: Vec<usize>,
}

pub struct SpawnCall<'a> {
    pub id: &'a str,
    pub entry: usize,
    pub address: Address,
    pub thread: Option<String>,
    pub path: Option<String>,
}

impl<'a> Thread<'a> {
    /// `parent` is the records of the thread that this one may be a fork of.
    pub fn replay(
        meta: &'a Meta,
        records: &'a [Record],
        parent: Option<&[Record]>,
        types: &'a FxHashMap<&'a str, &'a str>,
    ) -> Self {
        let developer_instructions = records.iter().filter_map(|record| match &record.item {
            Item::Context { developer_instructions, .. } => developer_instructions.as_deref().map(str::trim),
            _ => None,
        });
        let mut developer_instructions: Vec<&str> = developer_instructions.collect();
        developer_instructions.dedup();
        let mut thread = Self {
            meta,
            transcript: Transcript::new(TOOL_TABLE),
            offer: Offer::default(),
            model: None,
            effort: None,
            spawns: Vec::new(),
            follow_ups: FxHashMap::default(),
            received: FxHashMap::default(),
            errors: FxHashMap::default(),
            was_aborted: false,
            idle_since: None,
            error: None,
            total_tokens: None,
            developer_instructions,
            types,
            turn_starts: Vec::new(),
        };
        let (inherited, own) = records.split_at(first_own(meta, records, parent));
        thread.inherit(inherited);
        for record in own {
            thread.take(record.at, &record.item);
        }
        thread
    }

    /// A fork repeats its parent's records. They are its history, not its own spawns and calls.
    fn inherit(&mut self, records: &'a [Record]) {
        for record in records {
            match &record.item {
                Item::Compacted { summary, kept } => {
                    self.transcript = Transcript::new(TOOL_TABLE);
                    kept.iter().for_each(|item| self.take(record.at, item));
                    if kept.is_empty() {
                        self.transcript.tell(record.at, Part::history(TurnRole::Summary, summary.clone()));
                    }
                }
                Item::RolledBack(turns) => {
                    let start = self.roll_back(*turns);
                    self.transcript.forget_from(start);
                }
                item => self.take(record.at, item),
            }
        }
        self.transcript.inherit();
        if self.meta.has_history_elsewhere {
            self.transcript
                .tell(None, Part::unknown(PartKind::History, "The inherited turns are kept in another rollout."));
        }
        self.spawns.clear();
        self.follow_ups.clear();
        self.received.clear();
        self.errors.clear();
        self.turn_starts.clear();
        self.offer.is_settled = false;
        (self.model, self.was_aborted, self.idle_since) = (None, false, None);
    }

    fn take(&mut self, at: Option<Timestamp>, item: &'a Item) {
        match item {
            Item::Message { role, blocks } if role == "assistant" => {
                for text in blocks.iter().filter_map(|block| block.text.clone()) {
                    self.transcript.push(at, Event::Said(text));
                }
                self.offer.is_settled = true;
            }
            Item::Message { role, blocks } => blocks.iter().for_each(|block| self.take_block(at, role, block)),
            Item::Mail { author, blocks } => self.take_mail(at, author, blocks),
            Item::Thought(text) if text.is_empty() => {}
            Item::Thought(text) => self.transcript.push(at, Event::Thought(text.clone())),
            Item::Call { id, name, arguments } => self.take_call(at, id, name, arguments),
            Item::Output { id, text } => self.take_output(at, id, text),
            Item::Tools { search, json } => {
                self.offer.add(json, search.is_some());
                if let Some(id) = search {
                    self.transcript.answer(at, id, Outcome::Worked, None, None);
                }
            }
            Item::Context { model, effort, .. } if self.model.is_none() => {
                (self.model, self.effort) = (model.as_deref(), effort.as_deref());
            }
            Item::Context { .. } => {}
            Item::TurnStarted(_) => {
                self.turn_starts.push(self.transcript.entries.len());
                (self.was_aborted, self.idle_since, self.error) = (false, None, None);
            }
            Item::TurnEnded(text) => {
                let cause =
                    self.error.filter(|_| text.is_none()).map(|error| format!("Its turn ended in an error: {error}"));
                self.transcript.reply(at, Reply { text: text.clone().unwrap_or_default(), cause, ..Reply::default() });
                self.idle_since = at;
            }
            Item::TurnAborted => self.was_aborted = true,
            Item::Error(message) => self.error = Some(message),
            Item::RolledBack(turns) => {
                let start = self.roll_back(*turns);
                self.transcript.push(at, Event::Rewound(start));
            }
            Item::Usage { last, total } => {
                if total.is_none() || std::mem::replace(&mut self.total_tokens, *total) != *total {
                    self.transcript.push(at, Event::Usage(*last));
                }
            }
            Item::ChildStarted { call, thread } => {
                if let Some(spawn) = self.spawns.iter_mut().rfind(|spawn| spawn.id == call) {
                    spawn.thread = Some(thread.clone());
                }
            }
            Item::Compacted { summary, kept } => self.compact(at, summary, kept),
        }
    }

    fn compact(&mut self, at: Option<Timestamp>, summary: &Text, kept: &[Item]) {
        self.transcript.push(at, Event::Restarted(kept_turns(summary, kept)));
        for item in kept {
            match item {
                Item::Message { role, blocks } if role != "assistant" => {
                    let parts =
                        blocks.iter().flat_map(|block| blocks::parts(role, block, &self.developer_instructions));
                    for part in parts.filter(|part| part.kind != PartKind::Task && part.text.as_ref() != Some(summary))
                    {
                        self.transcript.tell(at, part);
                    }
                }
                Item::Mail { author, blocks } if self.is_from_above(author) => self.take_mail(at, author, blocks),
                _ => {}
            }
        }
        if summary.is_empty() {
            let part = Part::unknown(PartKind::Harness, "OpenAI's service wrote the summary, and encrypted it.");
            self.transcript.tell(at, Part { turn_role: Some(TurnRole::Summary), ..part.labelled("summary") });
        }
    }

    fn is_from_above(&self, author: &str) -> bool {
        let own_path = self.meta.spawn.as_ref().and_then(|spawn| spawn.agent_path.as_deref()).unwrap_or("/root");
        own_path.strip_prefix(author).is_some_and(|rest| rest.starts_with('/'))
    }

    fn take_block(&mut self, at: Option<Timestamp>, role: &str, block: &'a Block) {
        if let Some((child, status)) = blocks::notification(block) {
            return self.take_status(at, &child, &status, block.text.clone());
        }
        if role != "user" {
            self.offer.note(block.text.as_deref().unwrap_or_default());
        }
        for part in blocks::parts(role, block, &self.developer_instructions) {
            self.transcript.tell(at, part);
        }
    }

    fn take_mail(&mut self, at: Option<Timestamp>, author: &str, blocks: &[Block]) {
        let message = || Some(blocks.iter().filter_map(|block| block.text.as_deref()).collect::<String>().into());
        match blocks::mail(blocks) {
            Mail::Answer(text) => match text.strip_prefix("Agent errored: ") {
                Some(error) => self.take_error(at, author, error, message()),
                None => self.take_reply(at, author, text, message()),
            },
            Mail::Addressed(envelope, payload) if self.is_from_above(author) => {
                self.transcript.tell(at, Part::recorded(PartKind::Harness, envelope).labelled("envelope"));
                self.transcript.tell(at, blocks::task(payload));
            }
            Mail::Addressed(_, Some(text)) => {
                self.transcript.push(at, Event::Report { agent: self.type_of(author), text, message: message() })
            }
            Mail::Addressed(_, None) => {}
        }
    }

    fn take_call(&mut self, at: Option<Timestamp>, id: &'a str, name: &str, arguments: &Text) {
        if !id.is_empty()
            && self
                .transcript
                .call_named(id)
                .is_some_and(|(_, call)| call.arguments == *arguments && call.outcome == Outcome::Pending)
        {
            return;
        }
        let (mut call, address) = calls::call(name, arguments);
        // The provider runs these itself, so no output follows.
        if id.is_empty() {
            call.outcome = Outcome::Worked;
        }
        let entry = self.transcript.entries.len();
        self.transcript.call(at, id, call);
        self.offer.is_settled = true;
        match address {
            Some(address) if name == SPAWN => {
                self.spawns.push(SpawnCall { id, entry, address, thread: None, path: None })
            }
            Some(Address { arguments, message }) => {
                let target = arguments["target"].as_str().or(arguments["id"].as_str()).unwrap_or_default();
                self.follow_ups.entry(target.into()).or_default().push(message);
            }
            None => {}
        }
    }

    fn take_output(&mut self, at: Option<Timestamp>, id: &str, text: &Text) {
        let Some((_, call)) = self.transcript.call_named(id).filter(|(_, call)| call.outcome == Outcome::Pending)
        else {
            return;
        };
        let mut outcome = calls::settle(call, text);
        let is_about_children = matches!(call.tool.as_str(), SPAWN | "wait_agent" | "wait" | "close_agent");
        let answer: Value = if is_about_children { crate::json::parse(text).unwrap_or_default() } else { Value::Null };
        let statuses = answer["status"].as_object().filter(|statuses| !statuses.is_empty());
        call.delegates |= statuses.is_some() || answer.get("previous_status").is_some();
        if call.tool == SPAWN
            && let Some(spawn) = self.spawns.iter_mut().rfind(|spawn| spawn.id == id)
        {
            spawn.thread = spawn.thread.take().or(answer["agent_id"].as_str().map(Into::into));
            spawn.path = answer["task_name"].as_str().map(Into::into);
            if outcome == Outcome::Worked && spawn.thread.is_none() && spawn.path.is_none() {
                outcome = Outcome::Failed;
            }
        }
        let closed = answer.get("previous_status").map(|status| (call.parsed(), status));
        self.transcript.answer(at, id, outcome, Some(text.clone()), None);
        for (child, status) in statuses.into_iter().flatten() {
            self.take_status(at, child, status, None);
        }
        if let Some((arguments, status)) = closed {
            self.take_status(at, arguments["target"].as_str().unwrap_or_default(), status, None);
        }
    }

    fn take_status(&mut self, at: Option<Timestamp>, child: &str, status: &Value, message: Option<Text>) {
        if let Some(text) = status.get("completed") {
            self.take_reply(at, child, text.as_str().unwrap_or_default().into(), message);
        } else if let Some(error) = status["errored"].as_str() {
            self.take_error(at, child, error, message);
        }
    }

    fn take_error(&mut self, at: Option<Timestamp>, child: &str, error: &str, message: Option<Text>) {
        self.errors.insert(child.into(), error.into());
        self.transcript.push(at, Event::Report { agent: self.type_of(child), text: error.into(), message });
    }

    /// One reply can arrive three times: in a notification, from a wait and on closing.
    fn take_reply(&mut self, at: Option<Timestamp>, child: &str, text: Text, message: Option<Text>) {
        self.errors.remove(child);
        let agent = self.type_of(child);
        let received = self.received.entry(child.into()).or_default();
        if received.last() != Some(&text) {
            received.push(text.clone());
            self.transcript.push(at, Event::Report { agent, text, message });
        } else if let Some(message) = message {
            self.transcript.tell(at, Part::recorded(PartKind::Harness, message).labelled(format!("reply of {agent}")));
        }
    }

    fn type_of(&self, child: &str) -> String {
        self.types.get(child).copied().unwrap_or(child).into()
    }

    /// Drops the last turns, and says at which entry the first of them began.
    fn roll_back(&mut self, turns: usize) -> usize {
        let dropped = self.turn_starts.split_off(self.turn_starts.len().saturating_sub(turns));
        dropped.first().copied().unwrap_or(self.transcript.entries.len())
    }

    /// The vendor's prompt, where it was sent beside the messages and not among them.
    pub fn unlisted_system_prompt(&self) -> Option<&'a Text> {
        let is_listed =
            |event: &Event| matches!(event, Event::Told(part) if part.label.as_deref() == Some(SYSTEM_PROMPT));
        self.meta
            .base_instructions
            .as_ref()
            .filter(|_| !self.transcript.entries.iter().any(|entry| is_listed(&entry.event)))
    }
}
