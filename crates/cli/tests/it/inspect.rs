//! `inspect`, `diff` and `doctor`, run as a user runs them.

use crate::library::{json, text, told};
use crate::targets::{AUDITOR, home};
use told_sources::LogFile;

fn edit_logs(folder: &std::path::Path, edit: impl Fn(&str) -> String) {
    for log in LogFile::under(folder, |name| name.ends_with(".jsonl")) {
        std::fs::write(&log.path, edit(&std::fs::read_to_string(&log.path).unwrap())).unwrap();
    }
}

#[test]
fn the_auditors_missing_tool_reads_as_a_diagnostic() {
    let home = home();
    let printed = text(home.path(), &["inspect", AUDITOR]);
    let diagnostic: Vec<&str> = printed.lines().skip_while(|line| !line.starts_with("error[missing-tool]")).collect();
    let carets = diagnostic.iter().position(|line| line.contains('^')).unwrap();
    let underlined: String = diagnostic[carets - 1]
        .chars()
        .zip(diagnostic[carets].chars())
        .filter(|(_, mark)| *mark == '^')
        .map(|(letter, _)| letter)
        .collect();
    assert_eq!(underlined, "ReportFindings");
    for expected in
        ["the orchestrator wrote this", "= allowed: Read, Grep and Glob.", "= instead:", "= afterwards:", "= fix:"]
    {
        assert!(diagnostic.iter().any(|line| line.contains(expected)), "{expected}");
    }
    assert!(!printed.contains('\x1b') && !home.path().join("data").exists());
}

#[test]
fn the_exit_status_separates_findings_from_failure() {
    let home = home();
    let status = |args: &[&str]| told(home.path(), args).status.code().unwrap();
    assert_eq!(status(&["inspect"]), 0);
    assert_eq!(status(&["inspect", "--fail-on", "error"]), 1);
    assert_eq!(status(&["inspect", "--only", "policy-reviewer", "--fail-on", "note"]), 0);
    std::fs::write(home.path().join("notes.jsonl"), "{\"shopping\":[]}\n").unwrap();
    for target in ["notes.jsonl", "no/such.jsonl", "toolu_nobody", "toolu_"] {
        assert_eq!(status(&["inspect", target]), 2, "{target}");
    }
}

#[test]
fn an_id_or_last_is_found_with_or_without_a_library() {
    let home = home();
    let newest = json(home.path(), &["inspect"])["delegations"].as_array().unwrap().last().unwrap()["id"]
        .as_str()
        .unwrap()
        .to_owned();
    let found = |target: &str| json(home.path(), &["inspect", target])["delegations"][0]["id"].clone();
    assert_eq!([found("last"), found(&newest[..14])], [&*newest; 2]);
    text(home.path(), &["index", ".claude/projects/-home-dev-ferry-tickets"]);
    text(home.path(), &["forget", "--project", "ferry-tickets"]);
    let survivor = json(home.path(), &["inspect", "last"]);
    assert_ne!(survivor["runs"][0]["project"], "/home/dev/ferry-tickets");
}

#[test]
fn a_copied_session_adds_no_delegation() {
    let home = home();
    let log = LogFile::under(&home.path().join(AUDITOR), |name| name.len() == 42).remove(0).path;
    std::fs::copy(&log, log.with_file_name("00000000-0000-4000-8000-000000000000.jsonl")).unwrap();
    let delegations = json(home.path(), &["inspect", AUDITOR])["delegations"].take();
    assert!(delegations.as_array().unwrap().len() == 1 && delegations[0]["child_log"].is_string());
}

#[test]
fn escapes_in_a_log_never_reach_the_terminal() {
    let home = home();
    edit_logs(home.path(), |log| log.replace(" the ", " \\u001b]0;x\\u0007\\u009b\\u202e the "));
    let commands = [
        &["inspect", "--full"][..],
        &["diff", "security-reviewer", "--in", ".", "--full"],
        &["diff", "log-sifter", "cause-analyst", "--in", "."],
    ];
    for args in commands {
        let output = crate::library::command(home.path(), args).env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(printed.contains("\x1b[1m") && printed.contains("␛]0;x"), "{args:?}");
        assert!(!printed.contains("\x1b]") && !printed.contains(['\x07', '\u{9b}', '\u{202e}']), "{args:?}");
    }
}

#[test]
fn a_diff_shows_what_was_withheld_and_what_was_altered() {
    let home = home();
    let diff = |agent| text(home.path(), &["diff", agent, "--in", "."]);
    assert!(diff("security-reviewer").contains("[-probably-]{+always+}"));
    assert!(diff("policy-reviewer").contains("withheld  thinking"));
    let against_parent = json(home.path(), &["diff", "policy-reviewer", "--in", "."]);
    let opening = &against_parent["turns"][against_parent["window"][0].as_u64().unwrap() as usize];
    assert!(opening["text"].as_str().unwrap().starts_with("Receptionists say"));
    let compared = json(home.path(), &["diff", "security-reviewer", "policy-reviewer", "--in", "."]);
    let change = |subject: &str| {
        compared["sections"].as_array().unwrap().iter().find(|section| section["subject"] == subject).unwrap()["change"]
            .clone()
    };
    assert_eq!([change("instructions"), change("task")], ["same", "edited"]);
}

#[test]
fn the_doctor_names_newer_releases_unknown_records_and_broken_lines() {
    let home = home();
    edit_logs(&home.path().join(AUDITOR), |log| {
        log.replace("\"2.1.275\"", "\"9.0.1\"") + "{\"type\":\"hologram\"}\n{torn\n"
    });
    let diagnosis = json(home.path(), &["doctor"]);
    let found = &diagnosis["harnesses"][0];
    assert_eq!(
        (&found["delegations"], &found["newer_releases"][0], &found["skipped"]["hologram"]),
        (&10.into(), &"9.0.1".into(), &2.into())
    );
    assert_eq!(diagnosis["problems"].as_array().unwrap().len(), 2);
}
