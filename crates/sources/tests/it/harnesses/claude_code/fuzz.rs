//! The parsers of files, frames and lines, on any mixture of the marks that they look for.

use super::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const FRONT_MATTER: &str =
    "---¦\n¦\r\n¦\n---\n¦name¦tools¦skills¦: ¦:¦  - ¦[¦]¦(¦)¦\"¦'¦,¦ ¦\t¦#¦|¦>¦&a ¦*a¦é¦\u{feff}¦Read";
const MARKDOWN: &str =
    "<!--¦-->¦<!-->¦\n¦\n\n¦\r\n¦\r¦> ¦- ¦    ¦\t¦```¦`¦<div>¦é¦ ¦\\ ¦#¦ @a.md ¦ @../out.md ¦ @CLAUDE.md ¦@";
const FRAMES: &str = "<task-notification>¦<task-id>a1</task-id>¦<status>¦completed¦</status>¦<result>¦</result>¦<¦>¦\">¦\"¦\
    <teammate-message teammate_id=\"¦</teammate-message>¦<agent-message from=\"a1\">¦</agent-message>¦<fork-boilerplate>¦\
    </fork-boilerplate>¦[Workflow harness¦Base directory for this skill: ¦<system-reminder>¦</system-reminder>¦agentId: ¦\
    a1 (¦[Subagent hand-back]¦<command-message>¦<bash-input>¦\n¦  ¦é";

/// `pieces` has `¦` between them.
fn mixture(pieces: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(pieces.split('¦').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_body_stands_on_its_line_whatever_the_front_matter(keys in mixture(FRONT_MATTER)) {
        let (home, file) = (Home::new(), definition("helper", &format!("{keys}\n"), "Help."));
        home.write("app/.claude/agents/helper.md", &file);
        let agent = home.plan("claude-code").remove(0);
        let (body, line) = (agent.input[0].text.as_deref().unwrap(), agent.input[0].first_line.unwrap());
        let from_line: String = file.split_inclusive('\n').skip(line - 1).collect();
        prop_assert_eq!(from_line.trim(), body);
        prop_assert!(body.ends_with("Help."));
    }

    #[test]
    fn an_instruction_file_only_loses_text_and_imports_stay_in_the_project(text in mixture(MARKDOWN)) {
        let (home, file) = (Home::new(), format!("Kept.\n\n{text}"));
        home.write("app/CLAUDE.md", &file);
        home.write("app/a.md", "Inside.");
        home.write("out.md", "Outside.");
        let child = unrecorded(&home, "2.1.90", "general-purpose");
        let sent = texts(&child, PartKind::Instructions);
        let mut written = file.chars();
        prop_assert!(sent[0].starts_with("Kept.") && sent[0].chars().all(|letter| written.any(|other| other == letter)));
        prop_assert!(sent[1..].is_empty() || sent[1..] == ["Inside."] && text.contains("@a.md"));
    }

    #[test]
    fn what_is_cut_from_a_frame_was_in_it(task in mixture(FRAMES), later in mixture(FRAMES), result in mixture(FRAMES)) {
        let (home, mut lead) = (Home::new(), Log::lead("2.1.358"));
        lead.hears(&later).spawns("one", "a", &format!("{task}."));
        let meta = json!({"toolUseId": call_id("one")});
        lead.child("a1").hears(&format!("{task}.")).says("One.").hears(&later).says("Two.").save(&home).meta(&home, meta);
        lead.gets("one", &result).hears(&result).spawns("two", "a", "Look.").save(&home);
        let run = home.run();
        for text in run.delegations[0].input.iter().filter_map(|part| part.text.as_deref()) {
            prop_assert!(format!("{task}.").contains(text) || later.contains(text), "{text}");
        }
        prop_assert_eq!(report(&run.delegations[0]), Some("Two."));
    }

    #[test]
    fn a_torn_copy_of_any_record_and_any_bytes_hide_no_other(tears in prop::collection::vec(any::<(Index, Index, Index, Vec<u8>)>(), 1..4)) {
        let home = Home::new();
        story(&home);
        let (expected, path) = (home.run(), home.path(&format!("{FOLDER}/{SESSION}.jsonl")));
        let whole = std::fs::read(&path).unwrap();
        let records: Vec<&[u8]> = whole.split_inclusive(|&byte| byte == b'\n').collect();
        let mut damaged: Vec<Vec<u8>> = records.iter().map(|record| record.to_vec()).collect();
        for (victim, source, cut, noise) in tears {
            let torn = source.get(&records);
            victim.get_mut(&mut damaged).splice(..0, [&torn[..cut.index(torn.len() - 1)], &noise].concat());
        }
        std::fs::write(path, damaged.concat()).unwrap();
        prop_assert_eq!(home.read().runs, [expected]);
    }
}
