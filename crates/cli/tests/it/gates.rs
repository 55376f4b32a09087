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
fn a_named_config_that_is_missing_stops_every_command_but_the_hook() {
    let home = home();
    for (name, expected) in [("inspect", 2), ("list", 2), ("stats", 2), ("index", 2), ("check", 2), ("hook", 0)] {
        assert_eq!(status(home.path(), &[name, "--config", "gone.toml"]), expected, "{name}");
    }
}
