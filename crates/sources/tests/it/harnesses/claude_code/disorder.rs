//! Records that are out of order, torn, or not where they usually are.

use super::*;

#[test]
fn a_record_written_before_its_parent_changes_no_answer() {
    let home = Home::new();
    story(&home);
    let expected = [home.run()];
    for log in told_sources::LogFile::under(&home.path(FOLDER), |name| name.ends_with(".jsonl")) {
        let whole = std::fs::read_to_string(&log.path).unwrap();
        let records: Vec<&str> = whole.split_inclusive('\n').collect();
        let pairs = (0..records.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        for (earlier, later) in pairs {
            let mut swapped = records.clone();
            swapped.swap(earlier, later);
            std::fs::write(&log.path, swapped.concat()).unwrap();
            assert!(home.read().runs == expected, "lines {earlier} and {later} of {}", log.path.display());
        }
        std::fs::write(&log.path, whole).unwrap();
    }
}

#[test]
fn a_record_glued_to_a_long_torn_one_is_kept() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.26"));
    lead.spawns("one", "a", r#"Mind the } and the \" too."#);
    let torn = format!(r#"{{"type":"progress","data":[{}{{"text":"cut sh"#, r#"{"n":1},"#.repeat(5000));
    home.write_later(&lead.path(), torn + &lines(&lead.records));
    let reading = home.read();
    let tasks: Vec<_> = reading.runs.iter().map(|run| run.delegations[0].task()).collect();
    assert_eq!((tasks, reading.problems.len()), (vec![Some(r#"Mind the } and the \" too."#)], 1));
}

#[test]
fn a_compaction_whose_boundary_is_lost_still_restarts_the_window() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.358"));
    lead.hears("Old.").says("Older still.").tip = "lost".into();
    lead.attaches(json!({"type": "date"}), Some("Today.")).hears("So far.").with("isCompactSummary", true.into());
    lead.spawns("one", "a", "Look.").save(&home);
    let run = home.run();
    assert_eq!(window(&run, &run.delegations[0]), [(TurnRole::Summary, "So far.")]);
}

#[test]
fn a_log_that_opens_with_a_long_queued_prompt_is_found_in_any_folder() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.210"));
    lead.records.push(json!({"type": "queue-operation"}));
    lead.with("content", "Pasted. ".repeat(20_000).into()).spawns("one", "a", "Look.");
    let log = lines(&lead.records).replacen(r#"{"content":"#, r#"{"type":"queue-operation","content":"#, 1);
    assert_eq!(read(&home.write("elsewhere/session.jsonl", log)).runs.len(), 1);
}

#[test]
fn an_over_long_line_is_named_and_the_next_is_read() {
    let (home, mut lead) = (Home::new(), Log::lead("2.1.90"));
    let log = "x".repeat(129 << 20) + "\n" + &lines(&lead.spawns("one", "a", "Look.").records);
    let path = home.write_later(&lead.path(), log);
    let reading = home.read();
    let problem = told_core::Problem::new(&path, Some(1), "the line is longer than 128 MB");
    assert_eq!((reading.runs.len(), reading.problems), (1, vec![problem]));
}
