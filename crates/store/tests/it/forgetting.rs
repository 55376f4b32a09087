//! What is forgotten leaves the files, and stays out.

use crate::home::Home;
use crate::session::{DAY, START, Session, prose};
use told_core::{Timestamp, Writeup};
use told_store::{Filter, Forget, Forgotten, Store};

/// Whether the word is anywhere in the library's files, plain or in a compressed frame, in use or not.
fn is_on_disk(home: &Home, word: &str) -> bool {
    // The search index leaves out the start that a word shares with the one before it.
    let has_word = |bytes: &[u8]| bytes.windows(word.len() - 2).any(|window| window == &word.as_bytes()[2..]);
    let files =
        Store::default_path(&home.machine).read_dir().unwrap().flat_map(|entry| std::fs::read(entry.unwrap().path()));
    files.into_iter().any(|bytes| {
        let starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&[0x28, 0xb5, 0x2f, 0xfd]));
        let mut frames = starts.filter_map(|at| {
            let length = zstd::zstd_safe::find_frame_compressed_size(&bytes[at..]).ok()?;
            zstd::decode_all(&bytes[at..at + length]).ok()
        });
        has_word(&bytes) || frames.any(|frame| has_word(&frame))
    })
}

fn library() -> (Home, Session) {
    let home = Home::new();
    let shop = Session::new(1, "shop").person("Look at the quinces.");
    let shop = shop
        .spawns("toolu_000000000a", "general-purpose", &prose("tamarind", 30))
        .reads("notes", &prose("wolfberry", 30));
    let shop = shop
        .delegates("toolu_000000000nested", "auditor", &prose("nectarine", 2), "Fine.")
        .reports(&prose("rambutan", 30));
    let shop = shop.later(2 * DAY).person("Now the kumquats.").delegates(
        "toolu_000000000b",
        "auditor",
        "Count them.",
        "Twelve.",
    );
    home.log(&shop);
    home.log(&Session::new(2, "yard").later(5 * DAY).person("Sweep.").delegates(
        "toolu_000000000c",
        "Explore",
        "Find the elderflower.",
        "Here.",
    ));
    home.index();
    (home, shop)
}

/// Forgets, reads the logs again, and checks both times which delegations and words are left.
fn check(home: &Home, logs: &[&Session], what: Forget, gone: &[&str], left: &[&str]) -> Forgotten {
    gone.iter().for_each(|word| assert!(is_on_disk(home, word), "{word} was never there"));
    let expected = home.store.forgettable(&what).unwrap();
    assert_eq!(home.store.forget(&what).unwrap(), expected);
    for _ in 0..2 {
        assert_eq!(home.ids(Filter::default()), left);
        gone.iter().for_each(|word| assert!(!is_on_disk(home, word), "{word} is still there"));
        assert_eq!(home.search("elderflower"), ["toolu_000000000c"]);
        logs.iter().for_each(|session| home.touch(&session.log()));
        assert_eq!(home.index().logs_read, logs.len());
    }
    expected
}

#[test]
fn a_delegation_goes_with_its_children_and_from_its_siblings_windows() {
    let (home, shop) = library();
    let fork =
        shop.forked(3).later(9 * DAY).person("Again.").delegates("toolu_000000000d", "auditor", "Recount.", "Twelve.");
    home.log(&fork);
    home.index();
    home.store
        .save_writeup("toolu_000000000a", &Writeup { title: "Persimmon".into(), summary: String::new() })
        .unwrap();
    let sibling = home.store.delegation("toolu_000000000b").unwrap();
    let gone = ["tamarind", "wolfberry", "nectarine", "rambutan", "Persimmon"];
    let forgotten = check(
        &home,
        &[&shop, &fork],
        Forget::Delegation("toolu_000000000a".into()),
        &gone,
        &["toolu_000000000d", "toolu_000000000c", "toolu_000000000b"],
    );
    assert_eq!((forgotten.delegations, forgotten.runs, forgotten.remaining), (2, 0, 3));
    assert_eq!(home.store.delegation("toolu_000000000b").unwrap().worth, sibling.worth);
    let window: Vec<String> =
        home.store.window("toolu_000000000b").unwrap().iter().map(|(_, turn)| turn.text.trim().into()).collect();
    assert_eq!(window, ["Look at the quinces.", "[forgotten]", "Now the kumquats."]);

    let written = shop.lines.len();
    home.append(&shop.delegates("toolu_000000000e", "auditor", "Once more.", "Twelve.").lines[written..]);
    assert_eq!(home.index().added, ["toolu_000000000e"]);
    assert!(!is_on_disk(&home, "rambutan"));
}

#[test]
fn a_run_goes_whole_with_its_projects_files() {
    let (home, shop) = library();
    let forgotten = check(
        &home,
        &[&shop],
        Forget::Run(shop.id.clone()),
        &["quinces", "rambutan", "stockroom", "dev/shop"],
        &["toolu_000000000c"],
    );
    assert_eq!((forgotten.delegations, forgotten.runs, forgotten.remaining), (3, 1, 1));
}

#[test]
fn a_project_goes_until_a_new_session_starts_in_it() {
    let (home, shop) = library();
    check(
        &home,
        &[&shop],
        Forget::Project("shop".into()),
        &["kumquats", "stockroom", "are in pence", "dev/shop"],
        &["toolu_000000000c"],
    );
    let session = |number, id, delay| {
        Session::new(number, "shop").later(delay).person("Hello.").delegates(id, "auditor", "Go.", "Fine.")
    };
    home.log(&session(4, "toolu_000000000old", 0));
    home.log(&session(5, "toolu_000000000new", Timestamp::now().as_second() - START));
    assert_eq!(home.index().added, ["toolu_000000000new"]);
}

#[test]
fn everything_before_a_date_goes() {
    let (home, shop) = library();
    let date = Timestamp::from_second(START + DAY).unwrap();
    check(&home, &[&shop], Forget::Before(date), &["tamarind", "rambutan"], &["toolu_000000000c", "toolu_000000000b"]);
}

#[test]
fn a_nested_child_leaves_its_parents_calls() {
    let (home, shop) = library();
    let left = ["toolu_000000000c", "toolu_000000000b", "toolu_000000000a"];
    check(&home, &[&shop], Forget::Delegation("toolu_000000000nested".into()), &["nectarine"], &left);
    let outer = home.store.delegation("toolu_000000000a").unwrap().facts;
    assert!(outer.calls().any(|(_, call)| call.result.as_deref().is_some_and(|result| result.contains("wolfberry"))));
}

#[test]
fn what_a_date_keeps_out_is_counted_and_can_be_let_in() {
    let (home, _) = library();
    let date = Timestamp::from_second(START + DAY).unwrap();
    assert_eq!(home.store.forget(&Forget::Before(date)).unwrap().doubt, None);
    home.store.forget(&Forget::Delegation("toolu_000000000c".into())).unwrap();
    home.log(&Session::new(7, "shed").person("From a backup.").delegates(
        "toolu_000000000old",
        "auditor",
        "Go.",
        "Fine.",
    ));
    let report = home.index();
    assert_eq!((report.added.len(), report.skipped_as_forgotten), (0, 1));

    let forgettings = home.store.forgettings().unwrap();
    assert_eq!(
        Vec::from_iter(forgettings.iter().map(|one| (one.before, one.delegations))),
        [(Some(date), 2), (None, 1)]
    );
    assert_eq!(home.store.lift(Some(forgettings[0].number)).unwrap(), 1);
    let report = home.index();
    assert_eq!((report.added.len(), report.skipped_as_forgotten), (3, 1));
    assert!(home.store.resolve("toolu_000000000c").is_err());
}

#[test]
fn a_date_within_the_last_day_or_in_the_future_is_doubted() {
    let (home, _) = library();
    let is_doubted = |seconds_ago: i64| {
        let date = Timestamp::from_second(Timestamp::now().as_second() - seconds_ago).unwrap();
        home.store.forgettable(&Forget::Before(date)).unwrap().doubt.is_some()
    };
    assert_eq!([-DAY, 180, DAY].map(is_doubted), [true, true, false]);
}
