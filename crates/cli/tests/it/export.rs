//! `export`, run as a user runs it.

use crate::library::{add_examples, json, text, told};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;

const AUDITOR: &str = ".claude/projects/-home-dev-lending-desk";
const REVIEWERS: &str = ".claude/projects/-home-dev-clinic-billing";

fn home() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    add_examples(home.path(), 0);
    home
}

fn complaint(home: &Path, args: &[&str]) -> String {
    let output = told(home, args);
    assert_eq!(output.status.code(), Some(2), "{args:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_json_report_is_inspected_and_exported_again_as_it_was() {
    let home = home();
    let home = home.path();
    let output = told(home, &["export", AUDITOR, "-o", "report.json", "--title", "The audit"]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.starts_with("Wrote 1 delegation to report.json") && said.contains("Replaced "), "{said}");
    assert!(!home.join("data").exists());

    let written = std::fs::read_to_string(home.join("report.json")).unwrap();
    assert!(!written.contains("/home/dev") && !written.contains("-home-dev"));
    let exported: Value = serde_json::from_str(&written).unwrap();
    assert_eq!(json(home, &["inspect", "report.json"])["delegations"], exported["delegations"]);
    assert_eq!(text(home, &["export", "report.json", "--format", "json"]), written);
    assert!(text(home, &["export", "report.json"]).starts_with("# The audit\n"));
    assert!(text(home, &["export", AUDITOR, "--json", "--no-redact"]).contains("/home/dev"));
}

#[test]
fn a_log_is_never_overwritten_and_an_earlier_export_is() {
    let home = home();
    let home = home.path();
    let log = json(home, &["inspect", REVIEWERS])["runs"][0]["log"].as_str().unwrap().to_owned();
    let before = std::fs::read(&log).unwrap();
    assert!(complaint(home, &["export", AUDITOR, "--format", "md", "-o", &log]).contains("told never writes those"));
    assert_eq!(std::fs::read(&log).unwrap(), before);
    for _ in 0..2 {
        text(home, &["export", AUDITOR, "--format", "otlp", "-o", "trace.jsonl"]);
    }
    assert!(complaint(home, &["export", AUDITOR, "-o", "absent/report.md"]).contains("cannot write absent/report.md"));
}

#[test]
fn a_request_is_one_child_s() {
    let home = home();
    let args = ["export", REVIEWERS, "--format", "request", "--only", "policy-reviewer"];
    assert!(complaint(home.path(), &args[..4]).contains("choose one of security-reviewer"));
    let body: Value = serde_json::from_str(&text(home.path(), &args)).unwrap();
    assert_eq!(body["messages"][0]["role"], "user");
}

#[test]
fn notes_in_the_library_go_into_the_report_after_indexing_again() {
    let home = home();
    let home = home.path();
    text(home, &["index"]);
    let id = json(home, &["inspect", AUDITOR])["delegations"][0]["id"].as_str().unwrap().to_owned();
    let note = serde_json::json!({
        "id": "1", "delegation": id, "quote": "ReportFindings", "text": "Ask ann@example.com why.",
        "anchor": { "in": "input", "part": 0, "span": { "start": 0, "end": 0 } },
    });
    told_store::Store::open(&home.join("data")).unwrap().save_note(&serde_json::from_value(note).unwrap()).unwrap();
    add_examples(home, 0);
    text(home, &["index"]);
    let report = json(home, &["export", &id]);
    assert_eq!(
        (&report["notes"][0]["text"], &report["notes"][0]["quote"]),
        (&"Ask [email-1] why.".into(), &"ReportFindings".into())
    );
}

/// Answers one request with `status`, and returns its head and body.
fn receive(listener: &TcpListener, status: &str) -> (String, Vec<u8>) {
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    let lines = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n");
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    stream.read_exact(&mut body).unwrap();
    write!(stream.get_mut(), "HTTP/1.1 {status}\r\ncontent-length: 0\r\n\r\n").unwrap();
    (head, body)
}

#[test]
fn a_trace_is_sent_alike_each_time_and_a_refusal_is_an_error() {
    let home = home();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let receiver = std::thread::spawn(move || [receive(&listener, "200 OK"), receive(&listener, "401 Unauthorized")]);
    let args = ["export", REVIEWERS, "--endpoint", &endpoint, "--header", "x-team=billing"];
    text(home.path(), &args);
    assert!(complaint(home.path(), &args).contains("it answered 401 Unauthorized"));
    let [(head, first), (_, second)] = receiver.join().unwrap();
    assert!(head.starts_with("POST /v1/traces ") && head.contains("x-team: billing"), "{head}");
    assert!(first == second && String::from_utf8_lossy(&first).contains("inherited_from_parent_tokens"));
}
