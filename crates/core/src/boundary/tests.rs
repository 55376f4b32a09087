use crate::TurnRole::{Person, Prose, Result as ToolResult};
use crate::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLAN: &str = "We keep the session token in local storage because the cookie route needs a change to the \
                    gateway, and the gateway team is away until the end of the month.";

fn child(input: Vec<Part>, window: std::ops::Range<usize>) -> Delegation {
    Delegation { input, window: Some(vec![Span::new(window.start, window.end)]), ..Delegation::default() }
}

fn task(text: &str) -> Part {
    Part::recorded(PartKind::Task, text)
}

fn measured(turns: &[(TurnRole, &str)], delegations: Vec<Delegation>) -> Vec<Boundary> {
    let turns = turns.iter().map(|&(role, text)| Turn::new(role, text)).collect();
    let run = inspect(Run { turns, delegations, ..Run::default() }, &Config::default());
    run.delegations.into_iter().map(|inspection| inspection.boundary.unwrap()).collect()
}

fn boundary(turns: &[(TurnRole, &str)], input: Vec<Part>) -> Boundary {
    measured(turns, vec![child(input, 0..turns.len())]).remove(0)
}

#[test]
fn a_copy_is_found_through_wrapping_quoting_and_line_numbers() {
    let numbered = |form: fn(usize, &str) -> String| {
        PLAN.split_inclusive(" the ").enumerate().map(|(n, line)| form(n + 1, line)).collect::<String>()
    };
    let forms: [fn(usize, &str) -> String; 4] = [
        |n, line| format!("{n:6}→{line}\n"),
        |n, line| format!("{n}\t{line}\n"),
        |_, line| format!("> {line}\r\n"),
        |n, line| format!("{n}\\t{line}\\n"),
    ];
    for (theirs, ours) in forms.iter().zip(forms.iter().cycle().skip(1)) {
        let found = boundary(&[(ToolResult, &numbered(*theirs))], vec![task(&numbered(*ours))]);
        assert_eq!((found.crossed_fraction, found.copies.len()), (1.0, 1));
        assert!(found.copies[0].edits.is_empty());
    }
}

#[test]
fn altered_words_are_shown_and_are_not_inherited() {
    let passed_on = PLAN.replace("needs a change", "needs no real change").replace("We keep", "We put");
    let found = boundary(&[(Prose, &format!("So then: {PLAN}"))], vec![task(&passed_on)]);
    let theirs = format!("So then: {PLAN}");
    let edits: Vec<_> =
        found.copies[0].edits.iter().map(|edit| (edit.parent.of(&theirs), edit.child.of(&passed_on))).collect();
    assert_eq!(edits, [("a", "no real")]);
    assert!(found.task_specific_tokens >= 4 && found.task_inherited_fraction > 0.7);
}

#[test]
fn each_child_is_measured_against_its_own_window() {
    let turns = [(Person, "Plan the login."), (Prose, PLAN)];
    let found = measured(&turns, vec![child(vec![task(PLAN)], 0..1), child(vec![task(PLAN)], 0..2)]);
    assert_eq!((found[0].inherited_fraction, found[1].inherited_fraction), (0.0, 1.0));
}

#[test]
fn a_very_short_turn_counts_only_where_it_stands_as_a_turn() {
    let turns = [(Person, "Go on")];
    assert_eq!(boundary(&turns, vec![task("Read it, then go on to the tests.")]).crossed_fraction, 0.0);
    assert_eq!(boundary(&turns, vec![task("So far:\nUser: Go on\nAssistant: Done.")]).crossed_fraction, 1.0);
}

#[test]
fn text_without_spaces_is_matched_by_character() {
    let note = "夜間のログ欠落は計画されたメンテナンスによるもので障害ではありません";
    let found = boundary(&[(Person, note)], vec![task(&format!("次を確認して。{note}。以上"))]);
    assert_eq!(found.crossed_fraction, 1.0);
    assert_eq!(
        boundary(&[(Person, note)], vec![task("計画されたメンテナンスの一覧を作ってください")]).crossed_fraction,
        0.0
    );
}

#[test]
fn history_is_inherited_and_setup_is_neither() {
    let input =
        vec![Part::recorded(PartKind::Instructions, PLAN), Part::history(Person, "Hi"), task("Carry on alone.")];
    let found = boundary(&[(Person, "Hi"), (ToolResult, PLAN)], input);
    assert_eq!((found.setup_tokens, found.inherited_from_parent_tokens), (tokens::count(PLAN), 1));
    assert_eq!(found.crossed.iter().map(|crossed| crossed.turn).collect::<Vec<_>>(), [0]);
}

#[test]
fn a_withheld_line_stands_beside_its_likely_paraphrase_and_later_arrivals_are_marked() {
    let said = "The collector was stopped for maintenance at two.\nBe quick.";
    let told = "Find the cause. Maintenance may have stopped the collector. Report back.";
    let found = boundary(&[(Person, said), (Prose, PLAN)], vec![task(told), Part::recorded(PartKind::FollowUp, PLAN)]);
    let lines: Vec<_> =
        found.withheld_lines.iter().map(|line| (line.span.of(said), line.closest.map(|at| at.span.of(told)))).collect();
    assert_eq!(
        lines,
        [
            ("The collector was stopped for maintenance at two.", Some("Maintenance may have stopped the collector.")),
            ("Be quick.", None)
        ]
    );
    assert_eq!(found.reached_later, [LateArrival { turn: 1, through: LateRoute::FollowUp }]);
    assert_eq!(found.inherited_from_parent_tokens, 0);
}

#[test]
fn nothing_is_called_withheld_from_a_task_that_cannot_be_read() {
    let found = boundary(&[(Person, PLAN)], vec![Part::unknown(PartKind::Task, "It is encrypted.")]);
    assert!(found.is_partial && found.withheld_lines.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]
    #[test]
    fn classes_sum_to_the_total_and_spans_lie_inside_their_text(
        said in prop::collection::vec("(a |b |é |語|\n|1\t|\\\\n|, ){0,80}", 1..5),
        glue in "(a |c |\n|語){0,12}",
    ) {
        let told: String = said.iter().rev().flat_map(|text| [&text[text.floor_char_boundary(5)..], &glue]).collect();
        let turns: Vec<_> = said.iter().map(|text| (Person, text.as_str())).collect();
        let found = boundary(&turns, vec![task(&told), Part::recorded(PartKind::Harness, glue.as_str())]);
        prop_assert_eq!(found.input_tokens, tokens::count(&told) + tokens::count(&glue));
        prop_assert_eq!(found.input_tokens, found.setup_tokens + found.inherited_from_parent_tokens + found.task_specific_tokens);
        prop_assert!(found.crossed_fraction <= 1.0);
        prop_assert!(found.copies.windows(2).all(|pair| pair[0].child.span.end <= pair[1].child.span.start));
        for copy in &found.copies {
            let pairs = copy.edits.iter().map(|edit| (edit.parent, edit.child)).chain([(copy.turn_span, copy.child.span)]);
            for (theirs, ours) in pairs {
                prop_assert!(said[copy.turn].get(theirs.range()).is_some() && told.get(ours.range()).is_some());
            }
        }
        for line in &found.withheld_lines {
            prop_assert!(said[line.turn].get(line.span.range()).is_some());
        }
    }
}

#[test]
fn altered_numbers_and_operators_are_edits() {
    let said = "Refund 1.5 percent whenever balance != limit and the order total is >= 100 dollars or a > b today.";
    let passed_on = said.replace("1.5", "15").replace("!=", "==").replace(">=", "<=").replace("a > b", "a < b");
    let found = boundary(&[(Person, said)], vec![task(&passed_on)]);
    let edits: Vec<_> = found.copies[0].edits.iter().map(|it| (it.parent.of(said), it.child.of(&passed_on))).collect();
    assert_eq!(edits, [("1.5", "15"), ("!=", "=="), (">=", "<="), (">", "<")]);

    let quoted = format!("> {}", said.replace(" != ", "\n> != ").replace("1.5", "**1.5**"));
    assert_eq!(boundary(&[(Person, said)], vec![task(&quoted)]).copies[0].edits, []);
}

#[test]
fn a_short_sentence_of_the_persons_is_a_copy() {
    let said = "We are on the release branch this week, so go carefully. Leave fixtures/ alone. Never push.";
    let found = boundary(&[(Person, said)], vec![task("Add a column. Never push. Leave fixtures/ alone.")]);
    let copied: Vec<_> = found.copies.iter().map(|copy| copy.turn_span.of(said)).collect();
    assert_eq!(copied, ["Never push.", "Leave fixtures/ alone."]);
    assert!(found.withheld_lines[0].span.of(said).ends_with("go carefully."));
}

#[test]
fn a_paraphrase_in_other_words_is_the_closest_sentence() {
    let text = "Add a column to the model. Keep schema changes small, and leave publishing to me.";
    let found = boundary(&[(Person, "Do not touch migrations/ and never push, as the DBA said.")], vec![task(text)]);
    assert!(found.withheld_lines[0].closest.unwrap().span.of(text).starts_with("Keep schema"));
}
