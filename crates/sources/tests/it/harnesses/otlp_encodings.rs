//! One trace in every encoding gives one run.

use super::traces::*;
use super::*;
use serde_json::json;
use std::io::Write;

fn field(number: u8, bytes: &[u8]) -> Vec<u8> {
    let mut field = vec![number << 3 | 2];
    prost::encode_length_delimiter(bytes.len(), &mut field).unwrap();
    [&field, bytes].concat()
}

pub fn protobuf(spans: &[Value]) -> Vec<u8> {
    let encode = |span: &Value| {
        let text = |key: &str| span[key].as_str().unwrap();
        let id = |key: &str| {
            text(key)
                .as_bytes()
                .chunks(2)
                .map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap())
                .collect::<Vec<_>>()
        };
        let time =
            |tag: u8, key: &str| [&[tag << 3 | 1][..], &text(key).parse::<u64>().unwrap().to_le_bytes()].concat();
        let attributes = span["attributes"].as_array().unwrap().iter().flat_map(|pair| {
            let value = pair["value"].as_object().unwrap().values().next().unwrap().as_str().unwrap();
            field(
                9,
                &[field(1, pair["key"].as_str().unwrap().as_bytes()), field(2, &field(1, value.as_bytes()))].concat(),
            )
        });
        let ids = [field(1, &id("traceId")), field(2, &id("spanId")), field(4, &id("parentSpanId"))].concat();
        field(
            2,
            &[
                ids,
                field(5, text("name").as_bytes()),
                time(7, "startTimeUnixNano"),
                time(8, "endTimeUnixNano"),
                attributes.collect(),
            ]
            .concat(),
        )
    };
    field(1, &field(2, &[field(1, &field(1, b"pydantic-ai")), spans.iter().flat_map(encode).collect()].concat()))
}

/// A value as OTLP's own tree.
fn tree(value: &Value) -> Value {
    match value {
        Value::Array(items) => json!({"arrayValue": {"values": items.iter().map(tree).collect::<Vec<_>>()}}),
        Value::Object(fields) => {
            json!({"kvlistValue": {"values": fields.iter().map(|(key, value)| json!({"key": key, "value": tree(value)})).collect::<Vec<_>>()}})
        }
        text => json!({"stringValue": text}),
    }
}

/// Content as trees in log records, bare numbers, and ids in capitals.
fn with_log_events(mut spans: Vec<Value>) -> String {
    let mut logs = Vec::new();
    for span in &mut spans {
        let is_content = |pair: &mut Value| pair["key"].as_str().unwrap().ends_with(".messages");
        let as_tree = |pair: Value| json!({"key": pair["key"], "value": tree(&serde_json::from_str(pair["value"]["stringValue"].as_str().unwrap()).unwrap())});
        let content: Vec<_> =
            span["attributes"].as_array_mut().unwrap().extract_if(.., is_content).map(as_tree).collect();
        logs.push(json!({"traceId": TRACE.to_uppercase(), "spanId": span["spanId"], "attributes": content}));
        span["startTimeUnixNano"] = span["startTimeUnixNano"].as_str().unwrap().parse::<u64>().unwrap().into();
    }
    lines(&[json!({"resourceLogs": [{"scopeLogs": [{"logRecords": logs}]}]}), export("pydantic-ai", &spans)])
}

#[test]
fn every_encoding_gives_the_same_run() {
    let spans = called_as_a_tool(|_| {});
    let json = export("pydantic-ai", &spans);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&protobuf(&spans)).unwrap();
    let framed = |pack: fn(Vec<u8>) -> Vec<u8>| -> Vec<u8> {
        spans
            .chunks(2)
            .map(protobuf)
            .map(pack)
            .flat_map(|message| [&(message.len() as u32).to_be_bytes()[..], &message].concat())
            .collect()
    };
    let encodings = [
        format!("\u{feff}{json:#}").into_bytes(),
        json!([json, json]).to_string().into_bytes(),
        with_log_events(spans.clone()).into_bytes(),
        protobuf(&spans),
        gzip.finish().unwrap(),
        framed(|message| message),
        framed(|message| zstd::encode_all(&message[..], 1).unwrap()),
    ];
    let home = Home::new();
    let expected = read(&home.write("anything", json.to_string())).runs;
    assert_eq!(expected.len(), 1);
    for (number, bytes) in encodings.iter().enumerate() {
        let reading = read(&home.write("anything", bytes));
        assert_eq!((&reading.runs, reading.problems), (&expected, vec![]), "encoding {number}");
    }
}

#[test]
fn protobuf_that_is_cut_keeps_its_whole_spans() {
    let (home, bytes) = (Home::new(), protobuf(&called_as_a_tool(|_| {})));
    let reading = read(&home.write("trace.pb", &bytes[..bytes.len() - 20]));
    assert_eq!((report(&reading.runs[0].delegations[0]), reading.problems.len()), (Some("One bug."), 1));
}

#[test]
fn a_folder_joins_a_trace_across_files_and_keeps_traces_apart() {
    let (home, spans) = (Home::new(), called_as_a_tool(|_| {}));
    home.write("traces/1.pb", protobuf(&spans[..4]));
    home.write("traces/2.json", export("pydantic-ai", &spans[4..]).to_string());
    home.write("traces/3.jsonl", export("pydantic-ai", &spans).to_string().replace(TRACE, &"1".repeat(32)));
    let runs = home.read().runs;
    assert_eq!(runs.iter().map(|run| report(&run.delegations[0])).collect::<Vec<_>>(), [Some("One bug."); 2]);
    assert_ne!(runs[0].delegations[0].id, runs[1].delegations[0].id);
}

#[test]
fn a_file_that_may_hold_credentials_is_not_read_whatever_is_in_it() {
    let (home, trace) = (Home::new(), export("pydantic-ai", &called_as_a_tool(|_| {})).to_string());
    for name in ["traces/auth.json", "traces/oauth_creds.json", "app/service-account.json"] {
        home.write(name, &trace);
    }
    assert_eq!(home.read().runs, []);
}
