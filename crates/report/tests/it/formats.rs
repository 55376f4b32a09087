use crate::sample::{self, child, redacted, report};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};
use told_core::{Anchor, Note, Span, Writeup};
use told_report::Report;

const HOSTILE: &str =
    "</script></details><img src=x> ![a](http://x/a.png) [b](http://x) ``` ```` `c | @team \x1b[2J <!--";

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn hostile_report() -> Report {
    let mut run = sample::run(&format!("\n```\n{HOSTILE}\n````\n# heading\n"));
    let mut second = run.delegations[0].clone();
    (second.id, second.agent_type, second.description) = ("second".into(), HOSTILE.into(), Some(HOSTILE.into()));
    second.input[0].path = Some(HOSTILE.into());
    run.turns[0].text = HOSTILE.into();
    run.delegations.insert(0, second);
    let anchor = Anchor::Window { position: 0, span: Span::new(0, HOSTILE.len()) };
    let note =
        Note { id: "1".into(), delegation: "second".into(), anchor, quote: HOSTILE.into(), text: HOSTILE.into() };
    let writeup = Writeup { title: HOSTILE.into(), summary: format!("{HOSTILE}\n===\n\n1. a\n- b\n\n    <b>") };
    Report { writeup, notes: vec![note], ..sample::report_of(run) }
}

#[test]
fn markdown_shows_hostile_text_as_written() {
    let markdown = told_report::markdown(&hostile_report());
    let (mut shown, mut html) = (String::new(), String::new());
    for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::Link { .. }) => panic!("{event:?}"),
            Event::Html(text) | Event::InlineHtml(text) => html.push_str(&text),
            Event::Text(text) | Event::Code(text) => shown.push_str(&text),
            _ => {}
        }
    }
    let mut tags: Vec<_> = html.split('<').skip(1).map(|tag| tag.trim_start_matches('/').split('>').next()).collect();
    tags.sort_unstable();
    tags.dedup();
    assert_eq!(tags, ["details", "span", "summary"].map(Some));
    assert_eq!(html.matches("<details>").count(), html.matches("</details>").count());
    assert!(shown.matches(&HOSTILE.replace('\x1b', "␛")).count() >= 10, "{shown}");
    assert!(!markdown.contains('\x1b'));
}

#[test]
fn markdown_fits_an_issue_and_folds_what_is_long() {
    let markdown = told_report::markdown(&report(&"A long line of context for the reviewer. ".repeat(9000)));
    assert!(markdown.len() < 65_536 && markdown.contains("<details><summary>What the orchestrator wrote</summary>"));
}

#[test]
fn no_text_can_end_the_page_s_data() {
    let html = told_report::html(&hostile_report(), "<!--title--><!--data-->");
    assert_eq!(
        (html.matches("</script").count(), html.matches("<img").count(), html.matches("<!--").count()),
        (1, 0, 0)
    );
}

#[test]
fn sarif_points_at_the_file_line_and_column() {
    let inspections = report("").runs.remove(0).delegations;
    let sarif = parsed(&told_report::check_sarif(inspections, "/home/ingrid/shop".as_ref()));
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("missing-tool"), &json!("error")));
    let expected = json!({
        "artifactLocation": { "uri": "agents/plan%20reviewer.md", "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": 7, "endLine": 7, "startColumn": 43, "endColumn": 50, "snippet": { "text": "FileBug" } },
    });
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
}

#[test]
fn a_trace_has_a_span_per_spawn_with_figures_and_no_text() {
    let mut run = sample::run("");
    let mut nested = run.delegations[0].clone();
    (nested.parent, nested.id) = (Some(nested.id), "nested".into());
    run.delegations.push(nested);
    let mut report = sample::report_of(run);
    let spans =
        |report: &Report| parsed(&told_report::otlp_json(report))["resourceSpans"][0]["scopeSpans"][0]["spans"].take();
    let all = spans(&report);
    assert_eq!([&all[1]["parentSpanId"], &all[2]["parentSpanId"]], [&all[0]["spanId"], &all[1]["spanId"]]);
    let attribute =
        |key: &str| &all[1]["attributes"].as_array().unwrap().iter().find(|pair| pair["key"] == key).unwrap()["value"];
    let boundary = child(&report).boundary.as_ref().unwrap();
    assert_eq!(
        attribute("inherited_from_parent_tokens")["intValue"],
        boundary.inherited_from_parent_tokens.to_string()
    );
    assert_eq!(attribute("told.findings")["arrayValue"]["values"][0]["stringValue"], "missing-tool");
    assert!(["invoice", "Deliver", "reviewed", "refunds"].iter().all(|word| !all.to_string().contains(word)));

    report.retain(|child| child.facts.id == "nested");
    let mut under_the_run = all[2].clone();
    under_the_run["parentSpanId"] = all[0]["spanId"].clone();
    assert_eq!(spans(&redacted(report))[1], under_the_run);
}
