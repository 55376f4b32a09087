//! Whatever happens to the logs and the indexer, in whatever order, nothing that the library knew is lost or doubled.

use crate::home::{DEFINITION, Home, definition, difference, json};
use crate::pieces::session;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use told_core::text::distinct;
use told_core::{Anchor, Inspection, Note, Span, Step};
use told_store::{Filter, Store};

#[derive(Clone, Debug)]
enum Mishap {
    Append(usize),
    CutStart(Index, Index),
    CutEnd(Index, Index),
    Delete(Index),
    Restore(Index),
    EditDefinition,
    /// The readers and the rules are a new release's.
    Upgrade,
    /// The indexer dies in the middle of a transaction.
    Kill,
}

fn mishap() -> impl Strategy<Value = Mishap> {
    let index = any::<Index>;
    prop_oneof![
        4 => (1..12usize).prop_map(Mishap::Append),
        2 => (index(), index()).prop_map(|(file, line)| Mishap::CutStart(file, line)),
        2 => (index(), index()).prop_map(|(file, line)| Mishap::CutEnd(file, line)),
        2 => index().prop_map(Mishap::Delete),
        2 => index().prop_map(Mishap::Restore),
        1 => Just(Mishap::EditDefinition),
        1 => Just(Mishap::Upgrade),
        1 => Just(Mishap::Kill),
    ]
}

/// The logs as their harness has written them so far, and the lines of each that are left. None means deleted.
struct Logs<'a> {
    home: &'a Home,
    written: &'a [(String, String)],
    left: BTreeMap<String, Option<Range<usize>>>,
}

impl Logs<'_> {
    fn lines(&self, file: &str) -> Vec<&str> {
        self.written.iter().filter(|(path, _)| path == file).map(|(_, line)| line.as_str()).collect()
    }

    fn files(&self) -> Vec<String> {
        distinct(self.written.iter().map(|(path, _)| path.clone()))
    }

    fn leave(&mut self, file: Index, left: impl Fn(usize) -> Option<Range<usize>>) {
        let logs: Vec<String> = self.files().into_iter().filter(|path| path.ends_with(".jsonl")).collect();
        let file = file.get(&logs);
        self.left.insert(file.clone(), left(self.lines(file).len()));
    }

    fn save(&self) {
        for file in self.files() {
            match self.left.get(&file).cloned().unwrap_or(Some(0..usize::MAX)) {
                Some(left) => self
                    .home
                    .write(&file, &String::from_iter(self.lines(&file).into_iter().take(left.end).skip(left.start))),
                None => drop(std::fs::remove_file(self.home.path(&file))),
            }
        }
    }
}

/// Every text and lasting finding of the library, each with its delegation and role. It fails on a repeat.
fn knowledge(store: &Store) -> BTreeSet<(String, &'static str, String)> {
    let (mut known, rows) = (BTreeSet::new(), store.list(&Filter::default()).unwrap().rows);
    let inspections: Vec<Inspection> = rows.iter().map(|row| store.delegation(&row.id).unwrap()).collect();
    let children: Vec<_> = inspections.iter().filter_map(|one| one.facts.agent_id.as_ref()).collect();
    assert_eq!(distinct(&children).len(), children.len(), "a child is there twice");
    for Inspection { facts, findings, .. } in &inspections {
        let mut add = |role, text: &str| known.insert((facts.id.clone(), role, text.to_string()));
        for text in facts.input.iter().filter_map(|part| part.text.as_deref()) {
            assert!(add("told", text), "{} was told this twice: {text}", facts.id);
        }
        for reply in facts.replies().filter(|reply| !reply.text.is_empty()) {
            assert!(add("said", &reply.text), "{} replied this twice: {}", facts.id, reply.text);
        }
        for finding in findings.iter().filter(|finding| finding.rule == told_core::RuleName::MissingTool) {
            assert!(add("finding", finding.tool.as_deref().unwrap()), "{} has a finding twice", facts.id);
        }
        for step in &facts.steps {
            match step {
                Step::Said { text } => _ = add("said", text),
                Step::Call(call) => call.result.iter().chain([&call.input]).for_each(|text| _ = add("call", text)),
                _ => {}
            }
        }
        store.window(&facts.id).unwrap().iter().for_each(|(_, turn)| _ = add("window", &turn.text));
    }
    known
}

/// Writes a note on the last turn, part and call of each delegation that has none, and checks those from before.
fn check_and_add_notes(store: &Store) {
    for row in store.list(&Filter::default()).unwrap().rows {
        let (facts, window) = (store.delegation(&row.id).unwrap().facts, store.window(&row.id).unwrap());
        let text_at = |anchor| match anchor {
            Anchor::Window { position, .. } => window.get(position).map(|(_, turn)| turn.text.to_string()),
            Anchor::Input { part, .. } => facts.input.get(part)?.text.as_deref().map(String::from),
            Anchor::Reply { reply, .. } => facts.replies().nth(reply).map(|reply| reply.text.to_string()),
            Anchor::Step { step, .. } => facts.calls().find(|(index, _)| *index == step)?.1.id.clone(),
        };
        let (notes, span) = (store.notes(&[&row.id]).unwrap(), Span::new(0, 1));
        notes.iter().for_each(|note| assert_eq!(text_at(note.anchor).as_ref(), Some(&note.quote), "{note:?}"));
        let last = |count: usize| count.saturating_sub(1);
        let anchors = [
            Anchor::Window { position: last(window.len()), span },
            Anchor::Input { part: last(facts.input.len()), span },
            Anchor::Step { step: facts.calls().last().map_or(0, |(index, _)| index), in_result: false },
        ];
        for (number, anchor) in anchors.into_iter().enumerate() {
            let id = format!("{} {number}", row.id);
            if let Some(quote) = text_at(anchor).filter(|_| notes.iter().all(|note| note.id != id)) {
                store.save_note(&Note { id, delegation: row.id.clone(), anchor, quote, text: "Here.".into() }).unwrap();
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn nothing_known_is_lost_or_doubled(script in prop::collection::vec(0..7u8, 2..10), mishaps in prop::collection::vec(mishap(), 2..14)) {
        let (home, session) = (Home::new(), session(&script));
        let sql = |sql| home.database().execute_batch(sql).unwrap();
        let mut logs = Logs { home: &home, written: &session.lines[..1], left: BTreeMap::new() };
        let (mut known, mut is_edited) = (BTreeSet::new(), false);
        for mishap in mishaps {
            let append = |logs: &Logs, count| &session.lines[..session.lines.len().min(logs.written.len() + count)];
            match mishap {
                Mishap::Append(count) => logs.written = append(&logs, count),
                Mishap::CutStart(file, line) => logs.leave(file, |count| Some(line.index(count)..usize::MAX)),
                Mishap::CutEnd(file, line) => logs.leave(file, |count| Some(0..line.index(count))),
                Mishap::Delete(file) => logs.leave(file, |_| None),
                Mishap::Restore(file) => logs.leave(file, |_| Some(0..usize::MAX)),
                Mishap::EditDefinition => {
                    home.write(DEFINITION, &definition("Read, Write", "You now fix what you find."));
                    is_edited = true;
                }
                Mishap::Upgrade => sql("UPDATE log_sets SET reader = x''; UPDATE runs SET judged_by = x''"),
                Mishap::Kill => {
                    logs.written = append(&logs, 5);
                    logs.save();
                    sql("CREATE TRIGGER kill AFTER INSERT ON inspections BEGIN SELECT raise(FAIL, 'killed'); END");
                    drop(home.store.index(&told_sources::discover(None, &home.machine).unwrap(), &home.options()));
                    sql("DROP TRIGGER kill");
                    prop_assert!(knowledge(&home.store).is_superset(&known));
                }
            }
            // After a kill the files stay as they were, so that only the library can say that they are still unread.
            if !matches!(mishap, Mishap::Kill) {
                logs.save();
            }
            home.index();
            let now = knowledge(&home.store);
            prop_assert_eq!(Vec::from_iter(known.difference(&now)), Vec::<&(String, &str, String)>::new(), "lost at {:?}", mishap);
            known = now;
            check_and_add_notes(&home.store);
        }

        Logs { written: &session.lines, left: BTreeMap::new(), ..logs }.save();
        home.index();
        check_and_add_notes(&home.store);
        prop_assert!(knowledge(&home.store).is_superset(&known));
        if !is_edited {
            let at_once = Store::in_memory().unwrap();
            home.index_into(&at_once);
            let [ours, whole] = [&home.store, &at_once].map(|store| json(&store.run(&session.id).unwrap()));
            let ours = ours.replace("\"snapshot\"", "\"disk\"");
            prop_assert_eq!(difference(&ours, &whole), None);
        }
    }
}
