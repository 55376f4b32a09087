//! The library's files, and several users of them at once.

use crate::home::Home;
use crate::session::Session;
use told_store::{Filter, Store, StoreError};

#[test]
fn reading_creates_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open_existing(&folder.path().join("told")).unwrap();
    assert_eq!(store.list(&Filter::default()).unwrap().total, 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    home.index();
    // The write-ahead log and its index appear when they are first used.
    home.ids(Filter::default());
    let folder = Store::default_path(&home.machine);
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([folder]).collect();
    assert_eq!(paths.len(), 5);
    paths.iter().for_each(|path| assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}"));
}

#[test]
fn a_newer_or_foreign_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("library.sqlite");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Newer { found: 999, .. })));

    let text = "not a database, though it has the name of one".repeat(20);
    std::fs::write(&file, &text).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Unusable { .. })));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn a_read_only_library_of_any_format_is_read_and_left_alone() {
    let home = Home::new();
    home.log(&Session::new(1, "shop").person("Go.").delegates("toolu_000000000a", "auditor", "Look.", "Fine."));
    home.index();
    home.database().execute("VACUUM INTO ?", [home.path("current").to_str()]).unwrap();
    let earlier = zstd::decode_all(&include_bytes!("../formats/2.sqlite.zst")[..]).unwrap();
    for bytes in [std::fs::read(home.path("current")).unwrap(), earlier] {
        let folder = tempfile::Builder::new().prefix("100% odd #name").tempdir().unwrap();
        std::fs::write(folder.path().join("library.sqlite"), &bytes).unwrap();
        let store = Store::open_read_only(folder.path(), "it is a backup".into()).unwrap();
        assert_eq!(store.list(&Filter::default()).unwrap().total, 1);
        assert!(matches!(store.index(&[], &home.options()), Err(StoreError::ReadOnly(_))));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(std::fs::read(folder.path().join("library.sqlite")).unwrap(), bytes);
    }
}

#[test]
fn reads_do_not_wait_for_a_writer() {
    let home = Home::new();
    let folder = Store::default_path(&home.machine);
    let writer = rusqlite::Connection::open(folder.join("library.sqlite")).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE; INSERT INTO writeups VALUES ('run', 'Unsaved', '')").unwrap();
    assert_eq!(Store::open_existing(&folder).unwrap().writeup("run").unwrap(), None);
}

#[test]
fn indexers_that_start_together_add_each_delegation_once() {
    let home = Home::new();
    for number in 0..12 {
        home.log(&Session::new(number, "shop").person("Go.").delegates(
            &format!("toolu_000000000{number}"),
            "auditor",
            "Look.",
            "Fine.",
        ));
    }
    let index = || home.index_into(&Store::open(&home.path("new")).unwrap()).added.len();
    let added: usize = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(index)).map(|thread| thread.join().unwrap()).iter().sum()
    });
    assert_eq!(added, 12);
}

#[test]
fn sessions_that_are_too_large_to_share_the_memory_are_indexed_among_the_rest() {
    let home = Home::new();
    for number in 0..7 {
        home.log(&Session::new(number, "shop").delegates(&format!("call{number}"), "auditor", "Audit.", "Fine."));
    }
    let mut sets = told_sources::discover(None, &home.machine).unwrap();
    [0, 3, 4].into_iter().for_each(|large| sets[large].files[0].bytes = 1 << 40);
    let report = home.store.index(&sets, &home.options()).unwrap();
    assert_eq!((report.logs_read, report.added.len()), (7, 7));
}

#[test]
fn another_process_sees_changes_and_problems_come_and_go() {
    let (home, session) =
        (Home::new(), Session::new(1, "shop").person("Go.").delegates("call", "auditor", "Look.", "Fine."));
    let other = Store::open(&Store::default_path(&home.machine)).unwrap();
    let moves_by = |change: &dyn Fn()| {
        let before = other.revision().unwrap();
        change();
        home.index();
        (other.revision().unwrap() != before, other.problems().unwrap().len())
    };
    assert_eq!(moves_by(&|| home.log(&session)), (true, 0));
    assert_eq!(moves_by(&|| home.touch(&session.log())), (false, 0));
    assert_eq!(moves_by(&|| home.write("shop/told.toml", "[severity")), (true, 1));
    assert_eq!(moves_by(&|| {}), (false, 1));
    assert_eq!(moves_by(&|| home.write("shop/told.toml", "")), (true, 0));
    assert_eq!(moves_by(&|| drop(home.store.forget(&told_store::Forget::Run(session.id.clone())))), (true, 0));
}
