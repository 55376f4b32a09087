use super::*;

fn last_window(home: &Home, lead: &mut Log) -> Vec<String> {
    lead.spawns("last", "a", "Look.").save(home);
    let run = home.run();
    window(&run, run.delegations.last().unwrap()).into_iter().map(|(_, text)| text.into()).collect()
}

#[test]
fn a_rewind_takes_its_branch_out_of_later_windows() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    let before = lead.hears("Start.").says("Ready.").tip.clone();
    lead.hears("Buy a pump.").delegates(&home, "one", "a", "Price it.").tip = before;
    assert_eq!(last_window(&home, lead.hears("No money.")), ["Start.", "Ready.", "No money."]);
    assert_eq!(home.run().delegations.len(), 2);
}

#[test]
fn after_a_compaction_come_the_summary_and_then_the_preserved_turns() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.358"));
    let head = lead.hears("Old.").says("Kept.").tip.clone();
    let segment = json!({"preservedSegment": {"headUuid": head, "tailUuid": lead.hears("Kept too.").tip}});
    lead.record("system", json!({"subtype": "compact_boundary", "parentUuid": null, "compactMetadata": segment}));
    lead.attaches(json!({"type": "date"}), Some("Today."))
        .hears("So far.")
        .with("isCompactSummary", true.into())
        .says("Next.");
    assert_eq!(last_window(&home, &mut lead), ["So far.", "Kept.", "Kept too.", "Next."]);
}

#[test]
fn parallel_results_on_side_branches_are_in_the_window() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.90"));
    let first =
        lead.hears("Go.").calls("x", "Read", json!({"file_path": "x"})).with("message/id", "both".into()).tip.clone();
    lead.calls("y", "Read", json!({"file_path": "y"})).with("message/id", "both".into()).gets("y", "Why.").tip = first;
    assert_eq!(last_window(&home, lead.gets("x", "Ex.")), ["Go.", "x", "y", "Why.", "Ex."]);
}

#[test]
fn broken_and_circular_links_are_bridged_by_file_order() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.90"));
    lead.hears("One.").says("Two.").with("parentUuid", "lost".into()).hears("Three.").says("Four.");
    lead.records[2]["parentUuid"] = lead.tip.clone();
    assert_eq!(last_window(&home, &mut lead), ["One.", "Two.", "Three.", "Four."]);
}

#[test]
fn the_harnesss_text_and_earlier_prompts_are_not_conversation() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.hears("<command-message>count</command-message>\n<command-name>/count</command-name>\n<command-args>trees</command-args>");
    lead.hears("<system-reminder>Mind the time.</system-reminder>")
        .reads("x", "Text.\n<system-reminder>Take care.</system-reminder>");
    lead.delegates(&home, "one", "a", "An earlier prompt.");
    assert_eq!(last_window(&home, &mut lead), ["/count trees", "x.txt", "Text.", "Done."]);
}
