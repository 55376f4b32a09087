//! `--fail-on` never passes by accident.

use crate::library::{command, told};
use crate::targets::{AUDITOR, auditors_session, home};
use std::path::Path;

fn status(home: &Path, args: &[&str]) -> i32 {
    told(home, args).status.code().unwrap()
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let home = home();
    for (options, expected) in [(&["--fail-on", "error"][..], 1), (&["--fail-on", "error", "--json"], 1), (&[], 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = command(home.path(), &["inspect", AUDITOR]).args(options).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(expected), "{options:?}");
    }
}

#[test]
fn what_could_not_be_read_keeps_a_gate_from_passing() {
    let home = home();
    let home = home.path();
    std::fs::write(home.join("off.toml"), "[severity]\nmissing-tool = \"off\"\nunavailable-call = \"off\"\n").unwrap();
    let gate = ["inspect", AUDITOR, "--fail-on", "error", "--config", "off.toml"];
    assert_eq!(status(home, &gate), 0);

    let log = auditors_session(home);
    std::fs::write(&log, std::fs::read_to_string(&log).unwrap() + "{\"type\":\"assis\n").unwrap();
    assert_eq!(status(home, &gate), 2);
    assert_eq!(status(home, &gate[..4]), 1);
    assert_eq!(status(home, &gate[..2]), 0);
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_listed_is_named() {
    let home = home();
    let home = home.path();
    // Permissions do not stop root, but a link to itself stops everybody.
    std::os::unix::fs::symlink("shut", home.join(".claude/projects/shut")).unwrap();
    for name in ["inspect", "index", "doctor"] {
        assert!(String::from_utf8_lossy(&told(home, &[name]).stderr).contains("projects/shut: "), "{name}");
    }
    assert_eq!(status(home, &["inspect", "--only", "policy-reviewer", "--fail-on", "error"]), 2);
}

#[test]
fn a_log_fails_the_gate_however_it_was_saved() {
    let home = home();
    let home = home.path();
    let text = std::fs::read_to_string(auditors_session(home)).unwrap();
    let indented: String =
        text.lines().map(|line| format!("{:#}\n", line.parse::<serde_json::Value>().unwrap())).collect();
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let outcome = |name: &str, content: &[u8]| {
        std::fs::write(home.join(name), content).unwrap();
        let output = told(home, &["inspect", name, "--json", "--fail-on", "error"]);
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let child = &answer["delegations"][0];
        (output.status.code(), answer["problems"].clone(), child["input"].clone(), child["findings"].clone())
    };
    let plain = outcome("plain.jsonl", text.as_bytes());
    assert_eq!(plain.0, Some(1));
    assert_eq!(outcome("packed.jsonl.gz", &crate::listen::gzip(text.as_bytes())), plain);
    assert_eq!(outcome("indented.jsonl", indented.as_bytes()), plain);
    assert_eq!(outcome("powershell.jsonl", &utf_16(&text)), plain);
    assert_eq!(outcome("both.jsonl", &utf_16(&indented.replace('\n', "\r\n"))), plain);
}

#[test]
fn a_file_that_is_no_log_is_refused_with_the_cause() {
    let home = tempfile::tempdir().unwrap();
    let cases: [(&[u8], &str); 5] = [
        (b"\n", "is empty"),
        (b"PK\x03\x04", "zip archive"),
        (b"[1, 2]", "one JSON list"),
        (b"{\"shopping\": []}", "is JSON, but"),
        (b"\x1f\x8b\x08 cut short", "cannot be read"),
    ];
    for (content, cause) in cases {
        std::fs::write(home.path().join("log.jsonl"), content).unwrap();
        let output = told(home.path(), &["inspect", "log.jsonl"]);
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(cause), "{cause}");
    }
}

#[test]
fn a_gate_on_the_library_needs_findings_from_the_settings_in_force() {
    let home = home();
    let home = home.path();
    std::fs::write(home.join("off.toml"), "[severity]\nmissing-tool = \"off\"\n").unwrap();
    let gate = ["list", "--rule", "missing-tool", "--fail-on", "error", "--config", "off.toml"];
    assert_eq!(status(home, &gate), 2);
    assert_eq!(status(home, &["index", "--config", "off.toml"]), 0);
    assert_eq!((status(home, &gate), status(home, &gate[..5])), (0, 2));
    assert_eq!(status(home, &["index"]), 0);
    assert_eq!(status(home, &gate[..5]), 1);
    assert!(String::from_utf8_lossy(&told(home, &["stats", "--config", "off.toml"]).stderr).contains("--config"));
}

#[test]
fn a_named_config_that_is_missing_stops_every_command_but_the_hook() {
    let home = home();
    for (name, expected) in [("inspect", 2), ("list", 2), ("stats", 2), ("index", 2), ("check", 2), ("hook", 0)] {
        assert_eq!(status(home.path(), &[name, "--config", "gone.toml"]), expected, "{name}");
    }
}
