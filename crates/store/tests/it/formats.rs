//! A library of every released format opens whole.
//!
//! Once a format is released its fixture never changes. Until then, and for a new format:
//! `cargo test -p told-store -- --ignored write_the_fixture`.

use crate::home::{Home, MISDIRECTED};
use crate::session::{Session, prose};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use told_core::{Anchor, Note, Span, Writeup};
use told_store::{Filter, Forget, Store};

const FORMATS: [usize; 1] = [2];

fn fixture(format: usize, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/formats/{format}.{extension}"))
}

fn session() -> Session {
    let session = Session::new(1, "shop").person("Please audit the pager.").reads("pager.rs", &prose("pager", 20));
    let session =
        session.delegates("toolu_000000000forgotten", "Explore", "Find the till.", "It is by the door, under the mat.");
    let session = session.spawns("toolu_000000000a", "auditor", &format!("{MISDIRECTED}\n\n{}", prose("pager", 2)));
    session.reads("cart.rs", "An empty cart.").reports("Verdict: approved.")
}

fn contents(store: &Store) -> Value {
    let found = Filter { text: Some("stockroom pager".into()), rule: Some("missing-tool".into()), ..Filter::default() };
    json!({
        "run": store.run(&session().id).unwrap(),
        "found": store.list(&found).unwrap(),
        "stats": store.stats(&Filter::default()).unwrap(),
        "notes": store.notes(&["toolu_000000000a"]).unwrap(),
        "writeup": store.writeup("toolu_000000000a").unwrap(),
    })
}

/// A later release may add fields.
fn assert_has(found: &Value, expected: &Value, place: &str) {
    match (found, expected) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(name, value)| assert_has(&found[name], value, &format!("{place}.{name}")));
        }
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            found.iter().zip(items).for_each(|(found, item)| assert_has(found, item, place));
        }
        _ => assert_eq!(found, expected, "{place}"),
    }
}

#[test]
fn every_format_opens_whole() {
    for format in FORMATS {
        let home = Home::new();
        let database = zstd::decode_all(fs::File::open(fixture(format, "sqlite.zst")).unwrap()).unwrap();
        fs::create_dir(home.path("old")).unwrap();
        fs::write(home.path("old/library.sqlite"), database).unwrap();
        let store = Store::open(&home.path("old")).unwrap();
        assert_has(
            &contents(&store),
            &serde_json::from_slice(&fs::read(fixture(format, "json")).unwrap()).unwrap(),
            "",
        );

        home.log(&session().delegates("toolu_000000000b", "auditor", "Again.", "Fine."));
        assert_eq!(home.index_into(&store).added, ["toolu_000000000b"]);
    }
}

#[test]
#[ignore = "writes a fixture"]
fn write_the_fixture_of_the_current_format() {
    let home = Home::at(tempfile::Builder::new().prefix("home").rand_bytes(0).tempdir().unwrap());
    home.log(&session());
    home.index();
    let anchor = Anchor::Window { position: 0, span: Span::new(0, 6) };
    let note = Note {
        id: "n".into(),
        delegation: "toolu_000000000a".into(),
        anchor,
        quote: "Please".into(),
        text: "Polite.".into(),
    };
    home.store.save_note(&note).unwrap();
    home.store
        .save_writeup("toolu_000000000a", &Writeup { title: "The pager".into(), summary: "It was audited.".into() })
        .unwrap();
    home.store.forget(&Forget::Delegation("toolu_000000000forgotten".into())).unwrap();

    let database = home.database();
    let format = database.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    database.execute("VACUUM INTO ?", [home.path("copy").to_str()]).unwrap();
    let compressed = zstd::encode_all(fs::File::open(home.path("copy")).unwrap(), 19).unwrap();
    fs::write(fixture(format, "sqlite.zst"), compressed).unwrap();
    fs::write(fixture(format, "json"), format!("{:#}\n", contents(&home.store))).unwrap();
}
