//! Indexing in pieces equals indexing at once.

use crate::home::{Home, MISDIRECTED, difference, json};
use crate::session::{Session, prose};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use told_store::{Filter, Store};

/// A session with nested children, repeated turns and pasted passages.
pub fn session(script: &[u8]) -> Session {
    let (mut session, mut depth) = (Session::new(1, "shop").person("Go through the shop."), 0);
    for (index, step) in script.iter().enumerate() {
        let (id, topic) = (format!("toolu_000000000{index}"), format!("aisle{}", index % 3));
        session = match step {
            0 if depth == 0 => session.says("Done.").person("Go on."),
            0 | 1 => session.reads(&topic, &prose(&topic, 30)),
            2..=4 if depth < 2 => {
                depth += 1;
                let agent = if *step == 2 { "auditor" } else { "general-purpose" };
                session.spawns(&id, agent, &format!("{MISDIRECTED} {}", prose(&topic, 4)))
            }
            _ if depth > 0 => {
                depth -= 1;
                session.reports(&prose(&topic, 2 + index))
            }
            _ => session,
        };
    }
    (0..depth).fold(session, |session, _| session.reports("Fine.")).delegates(
        "toolu_000000000last",
        "auditor",
        "Sum up.",
        "Fine.",
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn indexing_in_pieces_equals_indexing_at_once(
        script in prop::collection::vec(0..7u8, 1..16),
        cuts in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>()), 1..8),
    ) {
        let (home, session) = (Home::new(), session(&script));
        for (number, (path, line)) in session.lines.iter().enumerate() {
            let cut = cuts.iter().find(|(cut_line, _)| cut_line.index(session.lines.len()) == number);
            let (start, rest) = line.split_at(cut.map_or(0, |(_, byte)| byte.index(line.len())));
            home.append(&[(path.clone(), start.into())]);
            if cut.is_some() {
                home.index();
            }
            home.append(&[(path.clone(), rest.into())]);
        }
        home.index();
        let at_once = Store::in_memory().unwrap();
        home.index_into(&at_once);

        // An earlier index has kept copies of the files, which is one more way of knowing the same text.
        let [pieces, whole] = [&home.store, &at_once].map(|store| json(&store.run(&session.id).unwrap()));
        let pieces = pieces.replace("\"snapshot\"", "\"disk\"");
        prop_assert_eq!(difference(&pieces, &whole), None);
        prop_assert_eq!(at_once.run(&session.id).unwrap(), home.inspect(&session.id));
        for text in [None, Some("aisle1".to_string())] {
            let filter = Filter { text, ..Filter::default() };
            prop_assert_eq!(home.store.list(&filter).unwrap(), at_once.list(&filter).unwrap());
        }
    }
}
