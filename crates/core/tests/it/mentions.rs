use crate::child::child;
use crate::labelled::{Labelled, assert_readings, passages};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;
use told_core::mentions::{self, Force};

/// The labels are the tools that a passage directs its reader to.
const PASSAGES: &str = include_str!("mentions.txt");

fn directed(text: &str) -> BTreeSet<&str> {
    let found = mentions::find(text, &child().0.facts.tools);
    found.iter().filter(|mention| mention.force > Force::Mentioned).map(|mention| mention.name.of(text)).collect()
}

#[test]
fn passages_direct_the_tools_that_they_are_labelled_with() {
    assert_readings(PASSAGES, directed);
}

#[test]
fn line_endings_indentation_and_a_byte_order_mark_change_nothing() {
    for Labelled { text, .. } in passages(PASSAGES) {
        let saved = format!("\u{feff}<role>\r\n    {}\r\n</role>\r\n", text.replace('\n', "\r\n    "));
        assert_eq!(directed(&saved), directed(&text), "{text}");
    }
}

#[test]
fn a_mention_has_its_sentence_across_wrapped_lines() {
    let text = "Café first. When you are done, hand the list\nin with the `file_report` tool. Then stop.";
    let [mention] = mentions::find(text, &child().0.facts.tools)[..] else { panic!() };
    assert_eq!(mention.name.of(text), "file_report");
    assert_eq!(mention.sentence.of(text), "When you are done, hand the list\nin with the `file_report` tool.");
}

#[test]
fn force_tells_an_order_from_a_list_and_from_a_hedge() {
    let force = |text| mentions::find(text, &child().0.facts.tools)[0].force;
    assert_eq!(force("Use WebSearch."), Force::Ordered);
    assert_eq!(force("Your tools: WebSearch"), Force::Implied);
    assert_eq!(force("Use WebSearch if it is available."), Force::Optional);
    assert_eq!(force("When using the Bash tool, quote every path."), Force::Optional);
    assert_eq!(force("If the web is available:\n\n1. Use WebSearch."), Force::Optional);
    assert_eq!(
        force("```\n2. Use the design tools (if connected):\n   mcp__pad__open - Open it\n```"),
        Force::Optional
    );
    assert_eq!(force("Never use WebSearch."), Force::Mentioned);
}

#[test]
fn names_in_lower_case_are_read_too() {
    let tools =
        told_core::Tools { parent: crate::child::names("read grep glob bash webfetch write"), ..Default::default() };
    for (text, expected) in [
        ("Pull the page with webfetch.", &["webfetch"][..]),
        ("Use glob to list them, and the read tool to open each.", &["glob", "read"]),
        ("Verify it with glob and read, then use write to save it.", &["glob", "read", "write"]),
        ("Time the build via bash.", &["bash"]),
        ("Save it with `write`.", &["write"]),
        ("Read the notes and write a bash script that uses a glob pattern.", &[]),
    ] {
        let found = mentions::find(text, &tools).into_iter().filter(|mention| mention.force > Force::Mentioned);
        assert_eq!(found.map(|mention| mention.name.of(text)).collect::<Vec<_>>(), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1),  ..ProptestConfig::default() })]
    #[test]
    fn any_text_gives_spans_that_fit_it(
        text in "(Read|Bash|Task|WebSearch|mcp__a__b|mcp__a__\\*|x_y|tools?|[Uu]se|via|not|you|if|to|and|agent|the|calls|must|fields|Return|Output format|é|を使|[ ]|[ ]| |\n|\n- |\n# |\n```\n|\n\\| |<a>|</a>|\\*\\*|->|[`\"'“”(),.:;|/={}—-]){0,40}"
    ) {
        for mention in mentions::find(&text, &child().0.facts.tools) {
            prop_assert!(!mention.name.of(&text).is_empty());
            prop_assert!(mention.sentence.of(&text).contains(mention.name.of(&text)));
        }
        let inspection = child().defined(&text).task(&text).replied(&text).judged();
        for finding in &inspection.findings {
            prop_assert!(crate::child::marked(finding, &inspection.facts).iter().all(|text| !text.is_empty()));
        }
    }
}
