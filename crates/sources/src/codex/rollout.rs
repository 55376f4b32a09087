//! Parses one thread's rollout file.

use super::record::{Block, Item, Meta, Record, ThreadSpawn};
use crate::abridge::Abridged;
use crate::lines::{Records, Taken};
use crate::{family, json, recent};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::hash::BuildHasher;
use told_core::{Text, Timestamp};

/// More than any key has.
const KEPT_BYTES: usize = 64;

#[derive(Default)]
pub struct Rollout {
    /// The first `session_meta`; a fork repeats its parent's after it.
    pub meta: Option<Meta>,
    pub records: Vec<Record>,
    /// Each line's ordinal and length, and the hash of the last line, to notice one that was written twice.
    ordinals: FxHashSet<(u64, usize)>,
    previous_line: Option<u64>,
}

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    ordinal: Option<u64>,
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    payload: Payload<'a>,
}

type Field<'a> = Option<&'a RawValue>;

/// The fields of every kind of payload. They stay raw, because kinds use the same name for different shapes.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Payload<'a> {
    /// Set when the fields point into an abridged line.
    #[serde(skip)]
    line: Option<&'a Abridged<'a>>,
    #[serde(rename = "type")]
    kind: Field<'a>,
    id: Field<'a>,
    session_id: Field<'a>,
    cwd: Field<'a>,
    cli_version: Field<'a>,
    base_instructions: Field<'a>,
    forked_from_id: Field<'a>,
    subagent_history_start_ordinal: Field<'a>,
    history_base: Field<'a>,
    source: Field<'a>,
    role: Field<'a>,
    author: Field<'a>,
    content: Field<'a>,
    summary: Field<'a>,
    #[serde(rename = "internal_chat_message_metadata_passthrough")]
    labels: Field<'a>,
    call_id: Field<'a>,
    name: Field<'a>,
    namespace: Field<'a>,
    arguments: Field<'a>,
    input: Field<'a>,
    action: Field<'a>,
    output: Field<'a>,
    tools: Field<'a>,
    model: Field<'a>,
    effort: Field<'a>,
    developer_instructions: Field<'a>,
    turn_id: Field<'a>,
    last_agent_message: Field<'a>,
    message: Field<'a>,
    num_turns: Field<'a>,
    info: Field<'a>,
    item: Field<'a>,
    replacement_history: Field<'a>,
}

impl Records for Rollout {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        let abridged = Abridged::of(json, KEPT_BYTES);
        let Line { timestamp, ordinal, kind, mut payload } =
            serde_json::from_str(abridged.as_ref().map_or(json, Abridged::short))?;
        payload.line = abridged.as_ref();
        let at = payload.get(timestamp);
        // Without ordinals, two equal lines far apart may be two messages that a fork copied in the same instant.
        let is_repeat = match ordinal {
            Some(ordinal) => !self.ordinals.insert((ordinal, json.len())),
            None => {
                let hash = Some(FxBuildHasher.hash_one(json));
                std::mem::replace(&mut self.previous_line, hash) == hash
            }
        };
        if is_repeat {
            return Ok(Taken::Known);
        }
        let item = match &*kind {
            "session_meta" => {
                self.meta = self.meta.take().or_else(|| Some(payload.meta(at)).filter(|_| self.records.is_empty()));
                None
            }
            "response_item" => match payload.response_item() {
                Ok(item) => item,
                Err(unknown) => return Ok(Taken::Unknown(unknown)),
            },
            "event_msg" => payload.event(),
            "turn_context" => Some(Item::Context {
                model: payload.get(payload.model),
                effort: payload.get(payload.effort),
                developer_instructions: payload.get(payload.developer_instructions),
            }),
            "compacted" => {
                let kept = payload
                    .whole(payload.replacement_history)
                    .and_then(|json| serde_json::from_str::<Vec<Payload>>(json).ok());
                let kept = kept.into_iter().flatten().filter_map(|item| item.response_item().ok()?).collect();
                Some(Item::Compacted { summary: payload.get(payload.message).unwrap_or_default(), kept })
            }
            "world_state" | "token_usage_record" | "inter_agent_communication_metadata" => None,
            unknown => return Ok(Taken::Unknown(unknown.into())),
        };
        self.records.extend(item.map(|item| Record { at, ordinal, item }));
        Ok(Taken::Known)
    }
}

impl<'a> Payload<'a> {
    fn whole(&self, field: Field<'a>) -> Option<&'a str> {
        field.map(|raw| self.line.map_or(raw.get(), |line| line.restore(raw.get())))
    }

    fn get<T: serde::de::DeserializeOwned>(&self, field: Field<'a>) -> Option<T> {
        json::parse(self.whole(field)?).ok()
    }

    fn string(&self, field: Field<'a>) -> String {
        self.get(field).unwrap_or_default()
    }

    /// A string, or the texts of a list of blocks.
    fn joined(&self, field: Field<'a>) -> Text {
        if !field.is_some_and(|raw| raw.get().starts_with('[')) {
            return self.whole(field).and_then(json::text).unwrap_or_default();
        }
        let blocks: Vec<Block> = self.get(field).unwrap_or_default();
        let readable = blocks.iter().filter(|block| block.kind != "encrypted_content");
        readable.filter_map(|block| block.text.as_deref()).collect::<Vec<_>>().join("\n").into()
    }

    fn meta(&self, at: Option<Timestamp>) -> Meta {
        let source: Value = self.get(self.source).unwrap_or_default();
        let text = |json: &str| json::parse::<Block>(json).ok()?.text;
        Meta {
            id: self.string(self.id),
            root: self.get(self.session_id),
            started_at: at,
            cwd: self.get(self.cwd),
            release: self.get(self.cli_version),
            base_instructions: self.whole(self.base_instructions).and_then(|json| recent::decoded(json, text)),
            is_fork: self.forked_from_id.is_some(),
            first_own_ordinal: self.get(self.subagent_history_start_ordinal),
            has_history_elsewhere: self.history_base.is_some(),
            spawn: source.pointer("/subagent/thread_spawn").and_then(|spawn| ThreadSpawn::deserialize(spawn).ok()),
        }
    }

    /// Fails with the name of an unknown type.
    fn response_item(&self) -> Result<Option<Item>, String> {
        let id = self.string(self.call_id);
        Ok(Some(match self.string(self.kind).as_str() {
            "message" => Item::Message { role: self.string(self.role), blocks: self.blocks() },
            "agent_message" => Item::Mail { author: self.string(self.author), blocks: self.blocks() },
            "reasoning" => Item::Thought(self.joined(self.summary)),
            "function_call" | "custom_tool_call" => {
                let name = qualified(&self.string(self.namespace), &self.string(self.name));
                Item::Call { id, name, arguments: self.get(self.arguments.or(self.input)).unwrap_or_default() }
            }
            kind @ ("tool_search_call" | "web_search_call" | "local_shell_call" | "image_generation_call") => {
                let arguments = self.whole(self.arguments.or(self.action)).unwrap_or_default().into();
                Item::Call { id, name: kind.trim_end_matches("_call").into(), arguments }
            }
            "function_call_output" | "custom_tool_call_output" => Item::Output { id, text: self.joined(self.output) },
            kind @ ("additional_tools" | "tool_search_output") => match self.get(self.tools) {
                Some(json) => Item::Tools { search: (kind == "tool_search_output").then_some(id), json },
                None => return Ok(None),
            },
            "compaction" | "ghost_snapshot" => return Ok(None),
            unknown => return Err(format!("response_item/{unknown}")),
        }))
    }

    /// Most events are for the screen, and repeat a response item.
    fn event(&self) -> Option<Item> {
        Some(match self.string(self.kind).as_str() {
            "task_started" | "turn_started" => Item::TurnStarted(self.string(self.turn_id)),
            "task_complete" | "turn_complete" => Item::TurnEnded(self.get(self.last_agent_message)),
            "turn_aborted" => Item::TurnAborted,
            "error" => Item::Error(self.get(self.message)?),
            "thread_rolled_back" => Item::RolledBack(self.get(self.num_turns)?),
            "token_count" => {
                #[derive(Deserialize)]
                struct Info {
                    last_token_usage: Counts,
                    total_token_usage: Option<Counts>,
                }
                #[derive(Default, Deserialize)]
                #[serde(default)]
                struct Counts {
                    input_tokens: Option<usize>,
                    cached_input_tokens: usize,
                    cache_write_input_tokens: usize,
                    output_tokens: usize,
                }
                let Info { last_token_usage: last, total_token_usage: total } = self.get(self.info)?;
                Item::Usage {
                    last: family::usage(
                        last.input_tokens,
                        last.cached_input_tokens,
                        last.cache_write_input_tokens,
                        last.output_tokens,
                    ),
                    total: total.and_then(|total| total.input_tokens),
                }
            }
            "item_completed" => {
                let is_activity =
                    |raw: &&RawValue| told_core::text::start_of(raw.get(), 400).contains("SubAgentActivity");
                let item: Value = self.get(self.item.filter(is_activity))?;
                let field = |key| item[key].as_str().filter(|_| item["kind"] == "started").map(Into::into);
                Item::ChildStarted { call: field("id")?, thread: field("agent_thread_id")? }
            }
            _ => return None,
        })
    }

    fn blocks(&self) -> Vec<Block> {
        #[derive(Default, Deserialize)]
        struct Labels {
            content_item_kinds: Vec<Option<String>>,
        }
        let mut blocks: Vec<Block> = self.get(self.content).unwrap_or_default();
        for (block, label) in
            blocks.iter_mut().zip(self.get::<Labels>(self.labels).unwrap_or_default().content_item_kinds)
        {
            block.label = label.filter(|label| label != "unknown");
        }
        blocks
    }
}

/// An MCP tool keeps its server's prefix; every other goes by its bare name.
pub fn qualified(namespace: &str, name: &str) -> String {
    if namespace.starts_with("mcp__") {
        format!("{}__{}", namespace.trim_end_matches('_'), name.trim_start_matches('_'))
    } else {
        name.into()
    }
}
