//! `index`, `list`, `search`, `stats` and `forget`, run as a user runs them.

use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use told_sources::LogFile;

pub fn command(home: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_told"));
    command.args(args).current_dir(home).env_clear().env("HOME", home).env("TOLD_DATA_DIR", home.join("data"));
    // Windows names the home folder otherwise, and opens no socket without its own folder's name.
    command
        .env("USERPROFILE", home)
        .envs(std::env::vars_os().filter(|(name, _)| name.eq_ignore_ascii_case("SystemRoot")));
    command
}

pub fn told(home: &Path, args: &[&str]) -> Output {
    command(home, args).output().unwrap()
}

pub fn text(home: &Path, args: &[&str]) -> String {
    let output = told(home, args);
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(home: &Path, args: &[&str]) -> Value {
    serde_json::from_str(&text(home, &[args, &["--json"]].concat())).unwrap()
}

/// Adds the four example runs, with ids of their own for each `copy`.
pub fn add_examples(home: &Path, copy: usize) {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/examples");
    for file in LogFile::under(&examples, |_| true) {
        let relative = file.path.strip_prefix(&examples).unwrap();
        let session = &relative.iter().nth(3).unwrap().to_str().unwrap()[..8];
        let renamed = |text: &str| {
            text.replace(session, &format!("{}{copy:04}", &session[..4])).replace("toolu_", &format!("toolu_{copy}x"))
        };
        let path = home.join(renamed(relative.to_str().unwrap()));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, renamed(&std::fs::read_to_string(&file.path).unwrap())).unwrap();
    }
}

#[test]
fn delegations_are_indexed_found_and_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    add_examples(home, 0);
    for args in [&["list"][..], &["search", "audit"], &["stats"]] {
        assert_eq!(text(home, args), "The library is empty. `told index` fills it.\n");
    }
    assert!(!home.join("data").exists());

    assert_eq!(
        text(home, &["index"]),
        "Read 4 logs: 10 delegations added, 0 updated. The library has 10 delegations.\n"
    );
    assert!(text(home, &["list", "--project", "lending-desk"]).contains("missing-tool(ReportFindings)"));
    assert!(
        text(home, &["search", "reportfindings", "--rule", "missing-tool"]).contains("through the ReportFindings tool")
    );
    assert!(text(home, &["stats"]).contains("ReportFindings 1"));
    assert_eq!(json(home, &["list", "--limit", "2"])["delegations"].as_array().unwrap().len(), 2);
    assert_eq!(json(home, &["list", "--before", "2001-01-01"])["total"], 0);
    assert_eq!(told(home, &["list", "--limit", "0", "--fail-on", "error"]).status.code(), Some(1));
    assert_eq!(told(home, &["list", "--rule", "mising-tool"]).status.code(), Some(2));

    let id = json(home, &["list", "--rule", "missing-tool"])["delegations"][0]["id"].as_str().unwrap().to_string();
    let preview = text(home, &["forget", &id[..14], "--dry-run"]);
    assert!(preview.starts_with("Would forget 1 delegation (1 whole run).\n") && preview.contains(&id[..14]));
    for slip in ["3m", "2999-01-01"] {
        assert_eq!(told(home, &["forget", "--before", slip]).status.code(), Some(2));
    }
    assert_eq!(text(home, &["forget", &id[..14]]), "Forgot 1 delegation (1 whole run).\n");
    assert_eq!(told(home, &["forget", &id]).status.code(), Some(2));
    add_examples(home, 0);
    assert!(text(home, &["index"]).contains("Skipped 1 delegation as forgotten"));
    assert_eq!(json(home, &["forget", "--before", "3m", "--yes"])["delegations"], 9);
    assert_eq!(json(home, &["forget", "--list"])["forgettings"][1]["number"], 2);
    assert_eq!(told(home, &["forget", "--lift", "3"]).status.code(), Some(2));
    text(home, &["forget", "--lift", "2"]);
    assert_eq!(json(home, &["index"])["delegations"], 9);
}

#[test]
fn an_indexer_that_is_killed_while_writing_leaves_the_library_whole() {
    const COPIES: usize = 40;
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    (0..COPIES).for_each(|copy| add_examples(home, copy));
    let total = || json(home, &["list", "--limit", "0"])["total"].as_u64().unwrap() as usize;
    let mut kept = vec![0];
    for _ in 0..3 {
        let mut indexer = command(home, &["index"]).stdout(Stdio::null()).spawn().unwrap();
        // The next transaction is under way by the time that a commit is seen.
        while kept.last() == Some(&total()) && indexer.try_wait().unwrap().is_none() {}
        indexer.kill().unwrap();
        indexer.wait().unwrap();

        let database = rusqlite::Connection::open(home.join("data/library.sqlite")).unwrap();
        assert_eq!(database.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
        let store = told_store::Store::open(&home.join("data")).unwrap();
        let runs = store.runs(&Default::default()).unwrap();
        kept.push(runs.iter().map(|run| store.run(&run.info.id).unwrap().delegations.len()).sum());
        assert_eq!(kept.last(), Some(&total()));
    }
    assert!(kept.is_sorted() && (1..10 * COPIES).contains(&kept[1]), "the first kill came too late: {kept:?}");

    assert_eq!(json(home, &["index"])["delegations"], 10 * COPIES);
    assert_eq!(json(home, &["search", "ReportFindings", "--rule", "missing-tool"])["total"], COPIES);
    let last = json(home, &["inspect", "last"])["delegations"][0].clone();
    assert!(json(home, &["inspect", ".claude"])["delegations"].as_array().unwrap().contains(&last));
}

#[test]
fn a_watch_prints_each_new_delegation_with_its_findings() {
    let folder = tempfile::tempdir().unwrap();
    let mut watch = command(folder.path(), &["index", "--watch"]).stdout(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let output = BufReader::new(watch.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let mut lines = std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(30)).ok());
    let is_watching = lines.any(|line| line.contains("Watching"));
    add_examples(folder.path(), 0);
    let finding = lines.find(|line| line.contains("error[missing-tool]"));
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(is_watching && finding.unwrap().contains("ReportFindings"));
}
