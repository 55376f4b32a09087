//! Splits an export that came over the network by trace, so that each trace can be kept and read by itself.
//!
//! Invariant: an export is split whole or refused. Each piece is a file that this reader recognises.

use super::protobuf::{FIRST_BYTE, fields};
use super::wire::{LogRecord, Span};
use prost::Message;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// The field that holds an export's resources.
const RESOURCES: u8 = 1;
/// The field that holds a resource's scopes, and a scope's spans or log records.
const MEMBERS: u8 = 2;
const TRACE_ID_BYTES: usize = 16;

/// What an export carries. GenAI instrumentations may send a span's content as log records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Spans,
    Logs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Json,
    Protobuf,
}

/// The content of a file for each trace, by the trace's id in hex.
pub type ByTrace = BTreeMap<String, Vec<u8>>;

/// The error says what is wrong with the export. Log records that belong to no trace are left out.
pub fn split_by_trace(export: &[u8], signal: Signal, encoding: Encoding) -> Result<ByTrace, String> {
    match encoding {
        Encoding::Json => split_json(export, signal),
        Encoding::Protobuf => split_protobuf(export, signal),
    }
}

fn split_protobuf(export: &[u8], signal: Signal) -> Result<ByTrace, String> {
    let (mut files, mut is_sound) = (ByTrace::new(), true);
    for resource in Envelope::open(export, RESOURCES, &mut is_sound).members {
        let resource = Envelope::open(resource, MEMBERS, &mut is_sound);
        for scope in &resource.members {
            let scope = Envelope::open(scope, MEMBERS, &mut is_sound);
            let traces = group(scope.members.iter().copied(), signal, |record| match signal {
                Signal::Spans if record.first() != Some(&FIRST_BYTE) => {
                    Err("a span does not start with its trace id".into())
                }
                Signal::Spans => Span::decode(*record).map(|span| span.trace_id).map_err(|error| error.to_string()),
                Signal::Logs => LogRecord::decode(*record).map(|log| log.trace_id).map_err(|error| error.to_string()),
            })?;
            for (trace, records) in traces {
                let piece = resource.around(&[&scope.around(&records)]);
                // Protobuf messages that are joined end to end read as one.
                write_field(RESOURCES, &piece, files.entry(trace).or_default());
            }
        }
    }
    is_sound.then_some(files).ok_or_else(|| "the protobuf is cut short, or is not an export".into())
}

/// A protobuf message that holds a list, and fields that describe it.
struct Envelope<'a> {
    members: Vec<&'a [u8]>,
    others: Vec<(u8, &'a [u8])>,
}

impl<'a> Envelope<'a> {
    fn open(message: &'a [u8], list: u8, is_sound: &mut bool) -> Self {
        let (members, others): (Vec<_>, _) = fields(message, is_sound).into_iter().partition(|field| field.0 == list);
        Self { members: members.into_iter().map(|(_, bytes)| bytes).collect(), others }
    }

    /// The same message with other members. They come first, because a file is recognised by a span near its start.
    fn around(&self, members: &[&[u8]]) -> Vec<u8> {
        let mut message = Vec::new();
        members.iter().for_each(|member| write_field(MEMBERS, member, &mut message));
        self.others.iter().for_each(|(number, bytes)| write_field(*number, bytes, &mut message));
        message
    }
}

fn write_field(number: u8, bytes: &[u8], message: &mut Vec<u8>) {
    const LENGTH_DELIMITED: u8 = 2;
    message.push(number << 3 | LENGTH_DELIMITED);
    prost::encoding::encode_varint(bytes.len() as u64, message);
    message.extend(bytes);
}

fn split_json(export: &[u8], signal: Signal) -> Result<ByTrace, String> {
    let [resources, scopes, records] = match signal {
        Signal::Spans => ["resourceSpans", "scopeSpans", "spans"],
        Signal::Logs => ["resourceLogs", "scopeLogs", "logRecords"],
    };
    let text = str::from_utf8(export).map_err(|_| "the JSON is not UTF-8")?;
    // The reader's own types are tried first, so that nothing is accepted which they would later refuse.
    let checked: super::wire::Export = crate::json::parse(text).map_err(|error| error.to_string())?;
    let mut export: Value = crate::json::parse(text).map_err(|error| error.to_string())?;
    let (mut files, mut taken) = (ByTrace::new(), 0);
    for mut resource in take_list(&mut export, resources) {
        for mut scope in take_list(&mut resource, scopes) {
            let all = take_list(&mut scope, records);
            taken += all.len();
            // A span has its trace's id under the same key as a log record.
            let trace_of = |record: &Value| {
                let id = json!({ "traceId": record["traceId"] }).to_string();
                serde_json::from_str::<LogRecord>(&id).map(|record| record.trace_id).map_err(|error| error.to_string())
            };
            for (trace, members) in group(all, signal, trace_of)? {
                let piece = with_list(&resource, scopes, vec![with_list(&scope, records, members)]);
                files.entry(trace).or_default().extend(format!("{}\n", json!({ resources: [piece] })).bytes());
            }
        }
    }
    let all_scopes = checked.resource_spans.iter().chain(&checked.resource_logs).flat_map(|batch| &batch.scopes);
    let sent: usize = all_scopes.map(|scope| scope.spans.len() + scope.log_records.len()).sum();
    (taken == sent).then_some(files).ok_or_else(|| format!("the keys must be {resources}, {scopes} and {records}"))
}

fn take_list(object: &mut Value, key: &str) -> Vec<Value> {
    match object.get_mut(key).map(Value::take) {
        Some(Value::Array(members)) => members,
        _ => Vec::new(),
    }
}

fn with_list(object: &Value, key: &str, members: Vec<Value>) -> Value {
    let mut object: Map<_, _> = object.as_object().cloned().unwrap_or_default();
    object.insert(key.into(), members.into());
    object.into()
}

fn group<R>(
    records: impl IntoIterator<Item = R>,
    signal: Signal,
    trace_of: impl Fn(&R) -> Result<Vec<u8>, String>,
) -> Result<BTreeMap<String, Vec<R>>, String> {
    let mut traces: BTreeMap<String, Vec<R>> = BTreeMap::new();
    for record in records {
        match <[u8; TRACE_ID_BYTES]>::try_from(trace_of(&record)?) {
            Ok(id) => traces.entry(format!("{:032x}", u128::from_be_bytes(id))).or_default().push(record),
            Err(_) if signal == Signal::Logs => {}
            Err(_) => return Err("a span's trace id is not 16 bytes, which JSON writes as 32 hex digits".into()),
        }
    }
    Ok(traces)
}
