use crate::child::{Child, child, names};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use told_core::*;

fn compare(left: Child, right: Child) -> Comparison {
    let run = |project: &str| RunInfo { project: Some(project.into()), ..RunInfo::default() };
    Comparison::of((&left.judged(), &run("/one")), (&right.judged(), &run("/two")))
}

fn section(comparison: Comparison, subject: Subject) -> Section {
    comparison.sections.into_iter().find(|section| section.subject == subject).unwrap()
}

fn tasks(left: &str, right: &str) -> Section {
    section(compare(child().task(left), child().task(right)), Subject::Task)
}

#[test]
fn an_edit_shows_as_words_and_rewrapping_as_nothing() {
    let (left, right) = ("Audit the four scripts and change nothing.", "Audit the five\nscripts and change nothing.");
    let edited = tasks(left, right);
    assert_eq!(
        edited.differences.iter().map(|it| (it.left.of(left), it.right.of(right))).collect::<Vec<_>>(),
        [("four", "five")]
    );
    assert_eq!(tasks(left, &left.replace(' ', "\r\n")).change, Change::Same);
}

#[test]
fn unrelated_prompts_get_no_diff() {
    let unrelated = tasks(
        "Audit the four scripts and change nothing in the tree.",
        "Draft a release note for the parser, and keep it short.",
    );
    assert_eq!((unrelated.change, unrelated.differences.len()), (Change::Different, 0));
}

#[test]
fn a_long_text_is_still_compared_word_by_word() {
    let left: String = (0..5000).map(|line| format!("line {line} of the log\n")).collect();
    let right = left.replace("line 7 of", "line 7 in").replace("line 4990 of", "row 4990 of");
    assert_eq!(
        tasks(&left, &right).differences.iter().map(|it| it.right.of(&right)).collect::<Vec<_>>(),
        ["in", "row"]
    );
}

#[test]
fn parts_are_paired_and_unknown_text_is_not_called_a_difference() {
    let told = |project: &str, model: &str, tools: &str, definition: Part| {
        child().with(|facts| {
            facts.input =
                vec![definition, Part::recorded(PartKind::Instructions, "Use tabs.").at(format!("{project}/RULES.md"))];
            (facts.model.ran, facts.release, facts.tools.names) =
                (Some(model.into()), Some("1.0".into()), names(tools));
        })
    };
    let left = told("/one", "grand", "Read Bash", Part::recorded(PartKind::Definition, "Be brief."));
    let comparison = compare(left, told("/two", "swift", "Grep Read", Part::unknown(PartKind::Definition, "Lost.")));
    assert_eq!(comparison.summary, "They differ in tools and model. Not known for both: definition.");
    assert_eq!(section(comparison.clone(), Subject::Instructions).title, "RULES.md");
    assert_eq!(section(comparison, Subject::Tools).summary, "only the first has Bash; only the second has Grep");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn applying_the_differences_turns_one_text_into_the_other(left in "([abé]{1,2}[ \n]){8,30}", right in "([abé]{1,2}[ \n]){8,30}") {
        let task = tasks(&left, &right);
        prop_assume!(task.change == Change::Edited);
        let mut patched = left.clone();
        for difference in task.differences.iter().rev() {
            patched.replace_range(difference.left.range(), &format!(" {} ", difference.right.of(&right)));
        }
        prop_assert_eq!(text::flattened(&patched), text::flattened(&right));
    }
}
