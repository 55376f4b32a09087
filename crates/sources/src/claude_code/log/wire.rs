//! A record as it lies in the log. What may be large or may change shape is left raw.

use crate::json::Shared;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;
use told_core::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub subtype: Option<&'a str>,
    pub uuid: Option<&'a str>,
    pub parent_uuid: Option<&'a str>,
    pub logical_parent_uuid: Option<&'a str>,
    pub agent_id: Option<&'a str>,
    pub session_id: Option<&'a str>,
    pub is_sidechain: Option<bool>,
    pub timestamp: Option<&'a str>,
    pub cwd: Option<Json<'a>>,
    pub version: Option<&'a str>,

    pub message: Option<Message<'a>>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub is_api_error_message: Option<bool>,
    pub api_error: Option<&'a RawValue>,
    pub origin: Option<&'a RawValue>,
    pub tool_use_result: Option<Json<'a>>,
    pub tool_denial_kind: Option<&'a RawValue>,
    pub permission_decision: Option<&'a RawValue>,
    pub tool_limits: Option<&'a RawValue>,
    pub effort: Option<&'a RawValue>,
    pub params: Option<&'a RawValue>,
    #[serde(rename = "id")]
    pub request_id: Option<&'a RawValue>,
    pub query_source: Option<&'a str>,

    pub attachment: Option<Attachment<'a>>,
    pub rendered: Option<&'a RawValue>,
    pub rendered_role: Option<&'a str>,
    pub shape: Option<Shape<'a>>,
    pub compact_metadata: Option<&'a RawValue>,
    pub parent_last_uuid: Option<&'a str>,
    pub data: Option<Progress<'a>>,
    #[serde(rename = "parentToolUseID")]
    pub parent_tool_use_id: Option<&'a str>,
}

/// A raw value, which may have been parsed from an abridged line.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub whole: &'a str,
    pub short: &'a str,
}

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self { whole: raw.get(), short: raw.get() })
    }
}

#[derive(Deserialize)]
pub struct Message<'a> {
    pub id: Option<&'a str>,
    pub model: Option<&'a str>,
    pub stop_reason: Option<&'a str>,
    pub usage: Option<Usage>,
    #[serde(default, borrow, deserialize_with = "text_or_blocks")]
    pub content: Vec<Block<'a>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: Count,
    pub cache_creation_input_tokens: Count,
    pub cache_read_input_tokens: Count,
    pub output_tokens: Count,
    pub cache_creation: Option<CacheCreation>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct CacheCreation {
    pub ephemeral_1h_input_tokens: Count,
}

/// A number of tokens, which a gateway may write as `900.0` or `"900"`. Anything else counts as 0, like an absent one.
#[derive(Clone, Copy, Default)]
pub struct Count(pub usize);

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = <&RawValue>::deserialize(deserializer)?.get().trim_matches('"');
        Ok(Self(written.parse().unwrap_or_else(|_| written.parse::<f64>().map_or(0, |count| count as usize))))
    }
}

#[derive(Default, Deserialize)]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    #[serde(alias = "thinking")]
    pub text: Option<Shared>,
    #[serde(alias = "tool_use_id")]
    pub id: Option<&'a str>,
    pub name: Option<String>,
    pub input: Option<Json<'a>>,
    pub content: Option<Json<'a>>,
    pub is_error: Option<bool>,
}

impl Block<'_> {
    /// Its text, unless that is blank.
    pub fn words(self) -> Option<Text> {
        self.text.map(|Shared(text)| text).filter(|text| !text.trim().is_empty())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub system_prompt: Option<&'a RawValue>,
    pub cli_prefix: Option<&'a RawValue>,
    pub tools: Option<&'a RawValue>,
    pub files: Option<&'a RawValue>,
    pub content: Option<&'a RawValue>,
    pub prompt: Option<&'a RawValue>,
    pub origin: Option<&'a RawValue>,
    pub hook_name: Option<&'a RawValue>,
    pub added_types: Option<&'a RawValue>,
    pub added_lines: Option<&'a RawValue>,
    pub added_names: Option<&'a RawValue>,
    pub failed_mcp_servers: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Shape<'a> {
    #[serde(borrow)]
    pub tools: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Tool<'a> {
    pub name: &'a str,
    pub description: Option<&'a RawValue>,
    #[serde(alias = "input_schema")]
    pub schema: Option<&'a RawValue>,
    pub defer_loading: Option<bool>,
}

#[derive(Deserialize)]
pub struct Progress<'a> {
    #[serde(rename = "type")]
    pub kind: Option<&'a str>,
    pub message: Option<&'a RawValue>,
}

fn text_or_blocks<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Block<'de>>, D::Error> {
    struct Content;

    impl<'de> Visitor<'de> for Content {
        type Value = Vec<Block<'de>>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a string or a list of blocks")
        }

        fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
            Ok(vec![Block { kind: "text", text: Some(Shared(text.into())), ..Block::default() }])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut blocks: A) -> Result<Self::Value, A::Error> {
            // Nearly every record has one block.
            let mut all = Vec::with_capacity(1);
            while let Some(block) = blocks.next_element()? {
                all.push(block);
            }
            Ok(all)
        }
    }

    deserializer.deserialize_any(Content)
}
