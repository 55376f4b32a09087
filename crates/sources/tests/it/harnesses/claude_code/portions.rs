//! Sessions that are read a portion at a time, from a saved place.

use super::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;
use told_core::{Problem, RunInfo, Turn};
use told_sources::Place;

/// A delegation with the turns of its window, which each portion numbers in its own way.
type Account = (Delegation, Vec<Turn>);

fn accounts(run: &Run) -> impl Iterator<Item = (String, Account)> {
    run.delegations.iter().map(|child| {
        let turns = child.window_turns().map(|turn| run.turns[turn].clone()).collect();
        (child.id.clone(), (Delegation { window: child.window.as_ref().map(|_| Vec::new()), ..child.clone() }, turns))
    })
}

/// Keeps the place and the last account of each delegation, as the library does.
#[derive(Default)]
struct Keeper {
    place: Option<Place>,
    accounts: BTreeMap<String, Account>,
    info: Option<RunInfo>,
    problems: Vec<Problem>,
}

impl Keeper {
    /// Reads to the end, each portion with a new reader, and returns the ids that each handed over.
    fn catch_up(&mut self, home: &Home, portion_bytes: u64) -> Vec<Vec<String>> {
        let machine = Machine::at("/nowhere");
        let set = discover(Some(home.0.path()), &machine).unwrap().remove(0);
        let mut handed = Vec::new();
        self.problems.clear();
        loop {
            let portion =
                set.harness.reader().read_on(&set, &Context::new(&machine), self.place.as_ref(), portion_bytes);
            let runs = &portion.reading.runs;
            handed.push(runs.iter().flat_map(accounts).map(|(id, _)| id).collect());
            self.accounts.extend(runs.iter().flat_map(accounts));
            self.info = runs.first().map(|run| run.info.clone()).or(self.info.take());
            self.problems.extend(portion.reading.problems);
            self.place = portion.place;
            if portion.is_last {
                return handed;
            }
        }
    }

    fn assert_agrees_with_a_whole_read(&self, home: &Home) {
        let whole = home.read();
        assert_eq!(self.problems.len(), whole.problems.len());
        assert!(whole.problems.iter().all(|problem| self.problems.contains(problem)));
        for run in whole.runs {
            assert_eq!(self.info.as_ref(), Some(&run.info));
            for (id, account) in accounts(&run) {
                assert_eq!(self.accounts.get(&id), Some(&account));
            }
        }
    }
}

/// Forty turns with a delegation each, and a compaction after every fourth.
fn long_session(home: &Home) -> Log {
    let mut lead = Log::lead("2.1.210");
    for turn in 0..40 {
        lead.hears(&format!("Step {turn}.")).delegates(home, &turn.to_string(), "helper", "Look.").says("Looked.");
        if turn % 4 == 3 {
            lead.compacts("So far.", 0);
        }
    }
    lead.hears("Thanks.").save(home);
    lead
}

#[test]
fn a_long_session_comes_in_small_portions_and_an_append_brings_only_what_is_new() {
    let (home, mut keeper) = (Home::new(), Keeper::default());
    let mut lead = long_session(&home);
    let portions = keeper.catch_up(&home, 8000);
    assert!(portions.concat().len() == 40 && portions.iter().all(|ids| ids.len() <= 6), "{portions:?}");
    lead.delegates(&home, "new", "helper", "Look again.").save(&home);
    assert_eq!(keeper.catch_up(&home, 80_000), [[call_id("new")]]);
    keeper.assert_agrees_with_a_whole_read(&home);
    assert!(!String::from_utf8_lossy(&keeper.place.unwrap().0).contains("Step"));
}

#[test]
fn a_changed_start_is_noticed_even_when_the_log_grew() {
    type Change = fn(&mut Log, &mut Keeper);
    let changes: [Change; 4] = [
        |lead, _| lead.records[0]["message"]["content"] = "Stop 0.".into(),
        |lead, _| lead.records[80]["more"] = true.into(),
        |lead, _| drop(lead.records.remove(0)),
        |_, keeper| keeper.place = Some(Place(b"damaged".into())),
    ];
    for change in changes {
        let (home, mut keeper) = (Home::new(), Keeper::default());
        let mut lead = long_session(&home);
        keeper.catch_up(&home, 8000);
        change(&mut lead, &mut keeper);
        lead.says(&"More. ".repeat(200)).save(&home);
        assert_eq!(keeper.catch_up(&home, 8000).concat().len(), 40);
        keeper.assert_agrees_with_a_whole_read(&home);
    }
}

#[test]
fn broken_lines_keep_their_numbers_and_an_unfinished_one_ends_the_read() {
    let (home, mut keeper) = (Home::new(), Keeper::default());
    let lead = long_session(&home);
    let (before, after) = (lines(&lead.records[..100]), lines(&lead.records[100..]));
    home.write_later(&lead.path(), format!("{before}{{\"torn\n{after}{{\"type\":\"{}", "x".repeat(50_000)));
    let child = &told_sources::LogFile::under(&home.path(FOLDER), |name| name.starts_with("agent-"))[0].path;
    let whole = std::fs::read_to_string(child).unwrap();
    let (torn, mended) = (format!("{{\n{whole}"), whole);
    for (log, problems) in [(Some(torn), 3), (None, 3), (Some(mended), 2)] {
        log.into_iter().for_each(|log| std::fs::write(child, log).unwrap());
        keeper.catch_up(&home, 8000);
        assert_eq!(keeper.problems.len(), problems);
        keeper.assert_agrees_with_a_whole_read(&home);
    }
}

/// A session that grows by random events.
struct Growing<'a> {
    home: &'a Home,
    lead: Log,
    /// Each child's log, with the id or name that it is addressed by.
    children: Vec<(Log, String)>,
    /// What the lead's tip was before each of the person's messages.
    checkpoints: Vec<Value>,
}

impl Growing<'_> {
    fn happen(&mut self, event: u8, which: Index) {
        let (home, lead) = (self.home, &mut self.lead);
        let id = &format!("{:x}", lead.records.len());
        let chosen = (!self.children.is_empty()).then(|| which.get_mut(&mut self.children));
        match (event, chosen) {
            (0..=3, _) => self.speak(id),
            (4, _) if !self.checkpoints.is_empty() => {
                lead.tip = which.get(&self.checkpoints).clone();
                self.speak(id);
            }
            (5 | 6, _) => _ = lead.reads(id, &format!("Text {id}.")).says(&format!("Read {id}.")),
            (7, _) => _ = lead.calls(id, ["Edit", "Bash", "Grep"][which.index(3)], json!({})).fails(id, "No."),
            (8..=10, _) => _ = lead.says("Full.").compacts(&format!("Summary {id}."), which.index(3)),
            (11, _) => {
                lead.common["version"] = (*which.get(&["2.1.210", "2.1.275", "2.1.358"])).into();
                lead.snapshot(
                    &[*which.get(&["You lead.", "You steer."])],
                    &["Agent", "Read", "Skill"][..2 + which.index(2)],
                );
            }
            (12, _) => {
                let line = format!("- helper: Helps. (Tools: {})", which.get(&["Read", "Bash"]));
                lead.attaches(
                    json!({"type": "agent_listing_delta", "addedTypes": ["helper"], "addedLines": [line]}),
                    None,
                );
            }
            (13 | 14, Some((child, address))) => {
                child.says(&format!("Report {id}.")).save(home);
                lead.is_notified(address, "completed", &format!("Report {id}.")).says(&format!("Retold {id}."));
            }
            (15, Some((child, address))) => {
                lead.calls(id, "SendMessage", json!({"to": address, "message": format!("More {id}.")}))
                    .gets(id, "Sent.");
                if which.index(2) == 0 {
                    child.hears(&format!("More {id}.")).save(home);
                }
            }
            (16, Some((child, _))) => {
                let mut nested = child.spawns(id, "counter", "Count.").child(&format!("a{id}"));
                nested.hears("Count.").says("Nine.").save(home).meta(home, json!({"toolUseId": call_id(id)}));
                child.gets(id, "Nine.").save(home);
            }
            (17, Some((child, _))) if std::fs::remove_file(home.path(&child.path())).is_err() => _ = child.save(home),
            (18, Some((_, address))) => {
                _ = lead.calls(id, "TaskStop", json!({"task_id": address})).gets(id, "Stopped.")
            }
            (19, _) => _ = lead.child(&format!("a{id}")).hears("Nobody asked.").says("Alone.").save(home),
            (20, _) => _ = lead.spawns(id, "fork", "Go on.").launches(id, &format!("a{id}")),
            (21 | 22, _) => _ = lead.delegates(home, id, "helper", &format!("Task {id}.")),
            _ => self.launch(id, (which.index(4) == 0).then_some("scout")),
        }
    }

    fn speak(&mut self, id: &str) {
        self.checkpoints.push(self.lead.tip.clone());
        self.lead.hears(&format!("Order {id}.")).says("Yes.");
    }

    fn launch(&mut self, id: &str, name: Option<&str>) {
        let agent = format!("a{id}");
        self.lead.calls(id, "Agent", json!({"prompt": "Watch.", "subagent_type": "watcher", "name": name}));
        let mut child = self.lead.launches(id, &agent).child(&agent);
        child.hears("Watch.").reads("x", "Quiet.").save(self.home).meta(self.home, json!({"toolUseId": call_id(id)}));
        self.children.push((child, name.map_or(agent, Into::into)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), cases: 48, max_shrink_iters: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn reading_on_from_a_place_equals_reading_whole(
        appends in prop::collection::vec(prop::collection::vec((0..25_u8, any::<Index>()), 1..20), 1..8),
        portion_bytes in 2000..30_000_u64,
    ) {
        let (home, mut keeper) = (Home::new(), Keeper::default());
        let mut session = Growing { home: &home, lead: Log::lead("2.1.210"), children: Vec::new(), checkpoints: Vec::new() };
        session.speak("first");
        for events in appends {
            events.into_iter().for_each(|(event, which)| session.happen(event, which));
            session.lead.says("So.").save(&home);
            keeper.catch_up(&home, portion_bytes);
            keeper.assert_agrees_with_a_whole_read(&home);
        }
    }
}
