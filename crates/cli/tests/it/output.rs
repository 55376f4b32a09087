//! What the terminal and Markdown say, word for word, and that neither passes off a guess as a count.

use crate::library::{json, text};
use crate::targets::{AUDITOR, home};
use serde_json::Value;
use std::path::Path;
use told_sources::LogFile;

const COSTUME: &str = ".claude/projects/-home-dev-clinic-billing";
const MESH: &str = ".claude/projects/-home-dev-ferry-tickets";

/// `UPDATE=1 cargo test --test it snapshots` writes them again.
#[test]
fn the_snapshots_are_current() {
    let home = home();
    let commands: [(&str, &[&str]); 7] = [
        ("inspect-auditor.txt", &["inspect", AUDITOR]),
        ("inspect-costume.txt", &["inspect", COSTUME]),
        ("diff-parent.txt", &["diff", "policy-reviewer", "--in", COSTUME]),
        ("diff-children.txt", &["diff", "security-reviewer", "policy-reviewer", "--in", COSTUME]),
        ("steps.txt", &["steps", AUDITOR]),
        ("origin.txt", &["origin", MESH, "--only", "review-writer", "I paused the log shipper"]),
        ("export-costume.md", &["export", COSTUME, "--format", "md", "-o", "-"]),
    ];
    for (name, args) in commands {
        let output = crate::library::command(home.path(), args).env("TZ", "UTC").output().unwrap();
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8(output.stdout).unwrap();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&path, &printed).unwrap();
        }
        let pinned = std::fs::read_to_string(&path).unwrap();
        let changed = pinned.lines().zip(printed.lines()).find(|(pinned, printed)| pinned != printed);
        assert!(pinned.lines().eq(printed.lines()), "{name} is stale, first at {changed:#?}");
    }
}

/// The examples without the provider's counts, so that no size in them is exact, and without the logs that `drop` picks.
fn uncounted_examples(drop: fn(&str) -> bool) -> tempfile::TempDir {
    let home = home();
    for LogFile { path, .. } in LogFile::under(home.path(), |name| name.ends_with(".jsonl")) {
        let log = std::fs::read_to_string(&path).unwrap();
        match drop(path.file_name().unwrap().to_str().unwrap()) {
            true => std::fs::remove_file(path).unwrap(),
            false => std::fs::write(path, log.replace("\"usage\":", "\"other\":")).unwrap(),
        }
    }
    home
}

/// The sizes in sentences that carry neither a sign nor a word of caution.
fn plain_sizes(printed: &str) -> Vec<String> {
    let words: Vec<_> = printed.split_whitespace().map(|word| word.trim_start_matches(['(', '*'])).collect();
    let is_plain = |words: &&[&str]| {
        words[2].starts_with("token")
            && words[1].starts_with(|first: char| ('1'..='9').contains(&first))
            && !["about", "least", "most"].contains(&&*words[0].to_lowercase())
    };
    words.windows(3).filter(is_plain).map(|words| words.join(" ")).collect()
}

#[test]
fn no_view_prints_an_estimate_a_bound_or_an_unknown_as_a_plain_number() {
    let losses: [fn(&str) -> bool; 3] = [|_| false, |log| log.starts_with("agent-"), |log| !log.starts_with("agent-")];
    for (drop, sign) in losses.into_iter().zip(["≈", "≥", "≥"]) {
        let home = uncounted_examples(drop);
        let printed = |args: &[&str]| text(home.path(), args);
        let Value::Array(children) = json(home.path(), &["inspect"])["delegations"].take() else { panic!() };
        assert!(children.len() >= 9);
        printed(&["index"]);
        let tables = [&["inspect"][..], &["list"], &["export", ".", "--format", "md", "-o", "-"]].map(printed);
        let mut pages = vec![printed(&["inspect", "--full"]), printed(&["inspect", MESH]), printed(&["stats"])];
        for child in &children {
            let input = told_core::text::thousands(child["figures"]["input"]["value"].as_u64().unwrap() as usize);
            assert!(
                tables.iter().all(|table| table.contains(&format!(" {sign}{input} "))),
                "{sign}{input}: {tables:#?}"
            );
            let id = child["id"].as_str().unwrap();
            pages.extend((!child["boundary"].is_null()).then(|| printed(&["diff", id])));
        }
        for page in tables.iter().chain(&pages) {
            assert_eq!(plain_sizes(page), [""; 0]);
        }
    }
}

#[test]
fn a_step_that_does_not_exist_and_a_target_with_several_children_are_named() {
    let home = home();
    let error = |args: &[&str]| String::from_utf8(crate::library::told(home.path(), args).stderr).unwrap();
    assert!(error(&["steps", AUDITOR, "0"]).contains("there is no step 0"));
    assert!(error(&["origin", COSTUME, "cache"]).contains("--only"));
    assert!(error(&["origin", AUDITOR, "…"]).contains("no word to look for"));
}
