//! The docs that come from the code.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use told_core::{Config, rules};

const START: &str = "<!-- Generated from crates/core/src/rules by `UPDATE=1 cargo test -p told-core manual`. -->\n";
const END: &str = "<!-- End of the generated part. -->\n";

fn docs(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)
}

#[test]
fn the_page_of_rules_is_current() {
    let mut table = "\n| Rule | Severity | Needs a run | Finds |\n|---|---|---|---|\n".to_owned();
    let mut sections = String::new();
    for rules::RuleInfo { name, severity, summary, explanation, stays_quiet, fix, before_run } in rules::catalogue() {
        let (severity, needs_run) = (severity.name(), if before_run { "no" } else { "yes" });
        writeln!(table, "| [`{name}`](#{name}) | {severity} | {needs_run} | {summary} |").unwrap();
        writeln!(sections, "\n## {name}\n\n{explanation}\n\n**Stays quiet:** {stays_quiet}\n\n**Fix:** {fix}").unwrap();
    }
    let saved = std::fs::read_to_string(docs("rules.md")).unwrap().replace("\r\n", "\n");
    let (before, after) = (saved.split_once(START).unwrap().0, saved.split_once(END).unwrap().1);
    let page = format!("{before}{START}{table}{sections}\n{END}{after}");
    if std::env::var_os("UPDATE").is_some() {
        return std::fs::write(docs("rules.md"), page).unwrap();
    }
    assert!(saved == page, "docs/rules.md is stale: run UPDATE=1 cargo test -p told-core manual");
}

#[test]
fn the_documented_settings_parse_and_the_first_are_the_defaults() {
    let page = std::fs::read_to_string(docs("configuration.md")).unwrap();
    let examples: Vec<_> =
        page.split("```toml").skip(1).map(|rest| Config::parse(rest.split("```").next().unwrap()).unwrap()).collect();
    assert_eq!(examples[0], Config::default());
    assert!(examples[1..].iter().all(|example| *example != Config::default()));
}
