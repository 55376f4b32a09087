//! Parses one thread's rollout file.

use super::record::{Block, Item, Meta, Record, ThreadSpawn};
use crate::json::{self, decode};
use crate::lines::{Records, Taken};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::hash::BuildHasher;
use told_core::{Text, Timestamp};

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
        let Line { timestamp, ordinal, kind, payload } = serde_json::from_str(json)?;
        let at = get(timestamp);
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
                model: get(payload.model),
                developer_instructions: get(payload.developer_instructions),
            }),
            "compacted" => {
                let kept =
                    payload.replacement_history.and_then(|raw| serde_json::from_str::<Vec<Payload>>(raw.get()).ok());
                let kept = kept.into_iter().flatten().filter_map(|item| item.response_item().ok()?).collect();
                Some(Item::Compacted { summary: get(payload.message).unwrap_or_default(), kept })
            }
            "world_state" | "token_usage_record" | "inter_agent_communication_metadata" => None,
            unknown => return Ok(Taken::Unknown(unknown.into())),
        };
        self.records.extend(item.map(|item| Record { at, ordinal, item }));
        Ok(Taken::Known)
    }
}

impl Payload<'_> {
    fn meta(&self, at: Option<Timestamp>) -> Meta {
        let source: Value = get(self.source).unwrap_or_default();
        let base: Value = get(self.base_instructions).unwrap_or_default();
        Meta {
            id: string(self.id),
            root: get(self.session_id),
            started_at: at,
            cwd: get(self.cwd),
            release: get(self.cli_version),
            base_instructions: base["text"].as_str().map(Into::into),
            is_fork: self.forked_from_id.is_some(),
            first_own_ordinal: get(self.subagent_history_start_ordinal),
            has_history_elsewhere: self.history_base.is_some(),
            spawn: source.pointer("/subagent/thread_spawn").and_then(|spawn| ThreadSpawn::deserialize(spawn).ok()),
        }
    }

    /// Fails with the name of an unknown type.
    fn response_item(&self) -> Result<Option<Item>, String> {
        let id = string(self.call_id);
        Ok(Some(match string(self.kind).as_str() {
            "message" => Item::Message { role: string(self.role), blocks: self.blocks() },
            "agent_message" => Item::Mail { author: string(self.author), blocks: self.blocks() },
            "reasoning" => Item::Thought(joined(self.summary)),
            "function_call" | "custom_tool_call" => {
                let name = qualified(&string(self.namespace), &string(self.name));
                Item::Call { id, name, arguments: get(self.arguments.or(self.input)).unwrap_or_default() }
            }
            kind @ ("tool_search_call" | "web_search_call" | "local_shell_call" | "image_generation_call") => {
                let arguments = self.arguments.or(self.action).map_or("", RawValue::get).into();
                Item::Call { id, name: kind.trim_end_matches("_call").into(), arguments }
            }
            "function_call_output" | "custom_tool_call_output" => Item::Output { id, text: joined(self.output) },
            kind @ ("additional_tools" | "tool_search_output") => match self.tools {
                Some(json) => {
                    Item::Tools { search: (kind == "tool_search_output").then_some(id), json: json.to_owned() }
                }
                None => return Ok(None),
            },
            "compaction" | "ghost_snapshot" => return Ok(None),
            unknown => return Err(format!("response_item/{unknown}")),
        }))
    }

    /// Most events are for the screen, and repeat a response item.
    fn event(&self) -> Option<Item> {
        Some(match string(self.kind).as_str() {
            "task_started" | "turn_started" => Item::TurnStarted(string(self.turn_id)),
            "task_complete" | "turn_complete" => Item::TurnEnded(get(self.last_agent_message)),
            "turn_aborted" => Item::TurnAborted,
            "error" => Item::Error(get(self.message)?),
            "thread_rolled_back" => Item::RolledBack(get(self.num_turns)?),
            "token_count" => {
                #[derive(Deserialize)]
                struct Info {
                    last_token_usage: Counts,
                }
                #[derive(Deserialize)]
                struct Counts {
                    input_tokens: Option<usize>,
                    output_tokens: Option<usize>,
                }
                let counts = get::<Info>(self.info)?.last_token_usage;
                Item::Usage { input: counts.input_tokens, output: counts.output_tokens }
            }
            "item_completed" => {
                let is_activity =
                    |raw: &&RawValue| told_core::text::start_of(raw.get(), 400).contains("SubAgentActivity");
                let item: Value = get(self.item.filter(is_activity))?;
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
        let mut blocks: Vec<Block> = get(self.content).unwrap_or_default();
        for (block, label) in blocks.iter_mut().zip(get::<Labels>(self.labels).unwrap_or_default().content_item_kinds) {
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

fn get<T: serde::de::DeserializeOwned>(field: Field) -> Option<T> {
    decode(field?)
}

fn string(field: Field) -> String {
    get(field).unwrap_or_default()
}

/// A string, or the texts of a list of blocks.
fn joined(field: Field) -> Text {
    match field.map(RawValue::get) {
        Some(list) if list.starts_with('[') => {
            let blocks: Vec<Block> = json::parse(list).unwrap_or_default();
            blocks
                .iter()
                .filter(|block| block.kind != "encrypted_content")
                .filter_map(|block| block.text.as_deref())
                .collect::<Vec<_>>()
                .join("\n")
                .into()
        }
        _ => get(field).unwrap_or_default(),
    }
}
