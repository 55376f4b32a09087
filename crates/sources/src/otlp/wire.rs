//! The few OTLP messages and fields that are read, from JSON or protobuf.
//!
//! The generated types reject JSON that the specification allows, such as 64-bit numbers without quotes.

use prost::Message;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Export {
    #[serde(alias = "resource_spans", alias = "batches")]
    pub resource_spans: Vec<Batch>,
    #[serde(alias = "resource_logs")]
    pub resource_logs: Vec<Batch>,
}

/// What one resource exported.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Batch {
    pub resource: Resource,
    #[serde(rename = "scopeSpans", alias = "scope_spans", alias = "scopeLogs", alias = "scope_logs")]
    pub scopes: Vec<Scoped>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scoped {
    pub scope: Scope,
    pub spans: Vec<Span>,
    #[serde(rename = "logRecords", alias = "log_records")]
    pub log_records: Vec<LogRecord>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct Resource {
    #[prost(message, repeated, tag = "1")]
    pub attributes: Vec<KeyValue>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct Scope {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub version: String,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Span {
    #[prost(bytes, tag = "1")]
    #[serde(alias = "trace_id", deserialize_with = "id")]
    pub trace_id: Vec<u8>,
    #[prost(bytes, tag = "2")]
    #[serde(alias = "span_id", deserialize_with = "id")]
    pub span_id: Vec<u8>,
    #[prost(bytes, tag = "4")]
    #[serde(alias = "parent_span_id", deserialize_with = "id")]
    pub parent_span_id: Vec<u8>,
    #[prost(string, tag = "5")]
    pub name: String,
    #[prost(fixed64, tag = "7")]
    #[serde(alias = "start_time_unix_nano", deserialize_with = "number")]
    pub start_time_unix_nano: u64,
    #[prost(fixed64, tag = "8")]
    #[serde(alias = "end_time_unix_nano", deserialize_with = "number")]
    pub end_time_unix_nano: u64,
    #[prost(message, repeated, tag = "9")]
    pub attributes: Vec<KeyValue>,
    #[prost(uint64, tag = "10")]
    #[serde(alias = "dropped_attributes_count", deserialize_with = "number")]
    pub dropped_attributes_count: u64,
    #[prost(message, repeated, tag = "11")]
    pub events: Vec<SpanEvent>,
    #[prost(message, optional, tag = "15")]
    pub status: Option<Status>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct SpanEvent {
    #[prost(message, repeated, tag = "3")]
    pub attributes: Vec<KeyValue>,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LogRecord {
    #[prost(message, repeated, tag = "6")]
    pub attributes: Vec<KeyValue>,
    #[prost(bytes, tag = "9")]
    #[serde(alias = "trace_id", deserialize_with = "id")]
    pub trace_id: Vec<u8>,
    #[prost(bytes, tag = "10")]
    #[serde(alias = "span_id", deserialize_with = "id")]
    pub span_id: Vec<u8>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct Status {
    #[prost(string, tag = "2")]
    pub message: String,
    #[prost(uint64, tag = "3")]
    #[serde(deserialize_with = "number")]
    pub code: u64,
}

pub const STATUS_ERROR: u64 = 2;

#[derive(Message, Deserialize)]
#[serde(default)]
pub struct KeyValue {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(message, optional, tag = "2")]
    pub value: Option<AnyValue>,
}

#[derive(Message, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AnyValue {
    #[prost(string, optional, tag = "1")]
    #[serde(alias = "string_value")]
    string_value: Option<String>,
    #[prost(bool, optional, tag = "2")]
    #[serde(alias = "bool_value")]
    bool_value: Option<bool>,
    #[prost(int64, optional, tag = "3")]
    #[serde(alias = "int_value", deserialize_with = "parsed")]
    int_value: Option<i64>,
    #[prost(double, optional, tag = "4")]
    #[serde(alias = "double_value", deserialize_with = "parsed")]
    double_value: Option<f64>,
    #[prost(message, optional, tag = "5")]
    #[serde(alias = "array_value")]
    array_value: Option<Array>,
    #[prost(message, optional, tag = "6")]
    #[serde(alias = "kvlist_value")]
    kvlist_value: Option<Fields>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
struct Array {
    #[prost(message, repeated, tag = "1")]
    values: Vec<AnyValue>,
}

#[derive(Message, Deserialize)]
#[serde(default)]
struct Fields {
    #[prost(message, repeated, tag = "1")]
    values: Vec<KeyValue>,
}

impl KeyValue {
    pub fn into_pair(self) -> (String, Value) {
        (self.key, self.value.map_or(Value::Null, AnyValue::into_json))
    }
}

impl AnyValue {
    fn into_json(self) -> Value {
        let array = || Some(self.array_value?.values.into_iter().map(Self::into_json).collect());
        let fields = || Some(Value::Object(self.kvlist_value?.values.into_iter().map(KeyValue::into_pair).collect()));
        (self.string_value.map(Value::from))
            .or(self.bool_value.map(Value::from))
            .or(self.int_value.map(Value::from))
            .or(self.double_value.map(Value::from))
            .or_else(array)
            .or_else(fields)
            .unwrap_or_default()
    }
}

/// A number, with or without quotes.
fn parsed<'de, D: Deserializer<'de>, T: std::str::FromStr>(json: D) -> Result<Option<T>, D::Error> {
    let raw = <&serde_json::value::RawValue>::deserialize(json)?.get().trim_matches('"');
    Ok(if raw == "STATUS_CODE_ERROR" { "2" } else { raw }.parse().ok())
}

fn number<'de, D: Deserializer<'de>>(json: D) -> Result<u64, D::Error> {
    Ok(parsed(json)?.unwrap_or_default())
}

/// Ids are hex. One in another spelling still links to itself.
fn id<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<u8>, D::Error> {
    let text = Option::<String>::deserialize(json)?.unwrap_or_default();
    let bytes = (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok());
    Ok(bytes.collect::<Option<_>>().unwrap_or_else(|| text.into_bytes()))
}
