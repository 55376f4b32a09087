//! Lists, searches and ids.

use crate::home::{Home, MISDIRECTED};
use crate::session::{DAY, START, Session};
use serde_json::json;
use told_core::{Severity, Timestamp};
use told_store::{Filter, Found, StoreError};

fn library() -> Home {
    let home = Home::new();
    let shop = Session::new(1, "shop").person("Check.").delegates(
        "toolu_000000000aa",
        "auditor",
        MISDIRECTED,
        "The café's max_tokens is low.",
    );
    home.log(
        &shop
            .spawns("toolu_000000000ab", "Explore", "Find the retry budget.")
            .reads("a", "b")
            .reports("設定ファイルを確認した"),
    );
    let workshop = Session::new(2, "workshop").later(3 * DAY).person("Look.");
    home.log(&workshop.delegates("toolu_000000000b", "Explore", "Is the budget for a retry spent?", "No."));
    home.index();
    home
}

#[test]
fn search_covers_tasks_definitions_and_reports() {
    let home = library();
    for (query, expected) in [
        ("PAGER", &["toolu_000000000aa"][..]),
        ("stockroom", &["toolu_000000000aa"]),
        ("cafe stockroom pag", &["toolu_000000000aa"]),
        ("max_tokens", &["toolu_000000000aa"]),
        ("retry budget", &["toolu_000000000b", "toolu_000000000ab"]),
        ("\"retry budget\"", &["toolu_000000000ab"]),
        ("ファイル", &["toolu_000000000ab"]),
        ("pager budget", &[]),
    ] {
        assert_eq!(home.search(query), expected, "{query}");
    }
    let excerpt = home.store.excerpt("toolu_000000000ab", "BUDG").unwrap().unwrap();
    assert_eq!((excerpt.field.as_str(), excerpt.marks[0].of(&excerpt.text)), ("task", "budget"));
}

#[test]
fn nothing_that_is_typed_is_a_syntax_error() {
    let home = library();
    for query in ["pager*", "\"pager", "(pager)", "-pager", "^pager:", "pager'; --", "pager\0", "{pager} +", "“pager”"]
    {
        assert_eq!(home.search(query), ["toolu_000000000aa"], "{query}");
    }
    for query in
        ["pager OR budget", "NEAR(", "\"", "*", "%", "\u{301}", "🙂", &"word ".repeat(5000), &"a-".repeat(5000)]
    {
        assert!(home.search(query).is_empty(), "{query}");
    }
    assert_eq!(home.search("  ").len(), 3);
}

#[test]
fn filters_narrow_and_pages_follow_on() {
    let home = library();
    let (all, text) = (Filter::default, |text: &str| Some(text.to_string()));
    let next_day = Timestamp::from_second(START + DAY).ok();
    for (filter, expected) in [
        (Filter { project: text("shop"), ..all() }, &["toolu_000000000ab", "toolu_000000000aa"][..]),
        (Filter { project: text("/home/dev/workshop"), ..all() }, &["toolu_000000000b"]),
        (Filter { agent: text("explore"), until: next_day, ..all() }, &["toolu_000000000ab"]),
        (Filter { rule: text("missing-tool"), ..all() }, &["toolu_000000000aa"]),
        (Filter { severity: Some(Severity::Error), ..all() }, &["toolu_000000000aa"]),
        (Filter { tool: text("Write"), ..all() }, &["toolu_000000000aa"]),
        (Filter { tool: text("Read"), ..all() }, &["toolu_000000000ab"]),
        (Filter { model: text("opus"), harness: text("claude-code"), since: next_day, ..all() }, &["toolu_000000000b"]),
        (Filter { model: text("haiku"), ..all() }, &[]),
        (Filter { offset: 1, limit: Some(1), ..all() }, &["toolu_000000000ab"]),
    ] {
        assert_eq!(home.ids(filter.clone()), expected, "{filter:?}");
    }
    let facets = home.store.facets(&all()).unwrap();
    assert_eq!((facets.total, facets.agents[0].name.as_str(), facets.agents[0].count), (3, "Explore", 2));
    let runs = home.store.runs(&all()).unwrap();
    assert_eq!(runs.iter().map(|run| run.delegations).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(runs[1].worst, Some(Severity::Error));
}

#[test]
fn an_id_is_found_by_a_unique_start_or_as_the_last() {
    let home = library();
    let store = &home.store;
    assert_eq!(store.resolve("last").unwrap().id(), "toolu_000000000b");
    assert_eq!(store.resolve("00000002").unwrap(), Found::Run(Session::new(2, "").id));
    assert!(
        matches!(store.resolve("toolu_000000000a"), Err(StoreError::Ambiguous { matches, .. }) if matches == ["toolu_000000000aa", "toolu_000000000ab"])
    );
    assert!(matches!(store.resolve("toolu%"), Err(StoreError::NotFound(_))));
    assert_eq!(store.previous("toolu_000000000b").unwrap().as_deref(), Some("toolu_000000000ab"));
    assert_eq!(store.previous("toolu_000000000ab").unwrap(), None);
}

/// One child edits a migration, one only reads it, and one removes a file through the shell in another project.
fn damage() -> Home {
    let (home, migration) = (Home::new(), "/home/dev/shop/db/migrations/0007_loyalty.sql");
    let shop = Session::new(1, "shop").person("Leave the ledger alone.").says("Yes.").person("Go on.");
    let edit = json!({"file_path": migration, "old_string": "a", "new_string": "b"});
    let shop = shop
        .spawns("toolu_000000000editor", "general-purpose", "Fix it.")
        .calls("Edit", edit, "Done.")
        .reports("Fixed.");
    home.log(&shop.spawns("toolu_000000000reader", "auditor", MISDIRECTED).reads(migration, "b").reports("Seen."));
    let yard = Session::new(2, "yard").later(DAY).person("Tidy.").spawns(
        "toolu_000000000sweeper",
        "general-purpose",
        "Use git.",
    );
    let command = json!({"command": "git status && rm old_migrations/1.sql"});
    home.log(&yard.calls("Bash", command, "").reports("Swept."));
    home.index();
    home
}

#[test]
fn a_search_finds_paths_commands_ids_projects_rules_and_the_persons_words() {
    let home = damage();
    for (query, expected) in [
        ("migrations/0007_loyalty", &["toolu_000000000reader", "toolu_000000000editor"][..]),
        ("\"git status\"", &["toolu_000000000sweeper"]),
        ("toolu_000000000ed", &["toolu_000000000editor"]),
        ("00000002-0000", &["toolu_000000000sweeper"]),
        ("Yard", &["toolu_000000000sweeper"]),
        ("missing-tool", &["toolu_000000000reader"]),
        ("ledger alone fixed", &["toolu_000000000editor"]),
        ("toolu", &[]),
    ] {
        assert_eq!(home.search(query), expected, "{query}");
    }
    let field = |id, query| home.store.excerpt(id, query).unwrap().unwrap().field;
    assert_eq!(
        [field("toolu_000000000sweeper", "git status"), field("toolu_000000000editor", "ledger")],
        ["command", "person"]
    );
}

#[test]
fn files_match_by_whole_names_and_changes_apart_from_reading() {
    let home = damage();
    let file = |path: &str| home.ids(Filter { file: Some(path.into()), ..Filter::default() });
    let changed = |path: &str| home.ids(Filter { changed: Some(path.into()), ..Filter::default() });
    assert_eq!(file("migrations/"), ["toolu_000000000reader", "toolu_000000000editor"]);
    assert_eq!(changed(r".\db\migrations"), ["toolu_000000000editor"]);
    assert_eq!(changed("/home/dev/yard/old_migrations/1.sql"), ["toolu_000000000sweeper"]);
    assert!(file("0007").is_empty());
}

#[test]
fn each_count_respects_the_other_filters_and_a_models_whole_name_is_exact() {
    let home = damage();
    let mut newer =
        Session::new(3, "yard").person("Go.").delegates("toolu_000000000newer", "auditor", "Look.", "Fine.");
    newer.lines.iter_mut().for_each(|(_, line)| *line = line.replace("claude-opus-4-8", "claude-opus-4-8-1"));
    home.log(&newer);
    home.index();
    let model = |name: &str| home.ids(Filter { model: Some(name.into()), ..Filter::default() }).len();
    assert_eq!(["claude-opus-4-8", "claude-opus-4-8-1", "opus"].map(model), [3, 1, 4]);

    let filter = Filter { project: Some("yard".into()), agent: Some("auditor".into()), ..Filter::default() };
    let facets = home.store.facets(&filter).unwrap();
    let counts = |counts: &[told_store::Count]| Vec::from_iter(counts.iter().map(|value| value.count));
    assert_eq!(
        [&facets.projects, &facets.agents, &facets.models].map(|list| counts(list)),
        [vec![1, 1], vec![1, 1], vec![1]]
    );
    assert_eq!((facets.total, facets.in_any_project), (4, 2));
}
