//! What an inspection says of the rules that could not run.

use crate::child::{Child, boundary, child};
use told_core::*;

/// A child of which everything is known.
fn known() -> Child {
    child().task("Use Read.").replied("Done.").bounded(boundary(0, 10, 0.0, &[]))
}

fn reason(inspection: &Inspection, rule: RuleName) -> Option<&str> {
    inspection.unchecked.iter().find(|it| it.rules.contains(&rule)).map(|it| it.reason.as_str())
}

#[test]
fn each_gap_in_the_evidence_names_the_rules_that_it_stops() {
    type Gap = fn(&mut Delegation);
    let gaps: [(Gap, RuleName, &str); 5] = [
        (|facts| facts.child_log = None, RuleName::UnavailableCall, "The child's own log was not found."),
        (|facts| facts.status = Status::Running, RuleName::FormatIgnored, "The child has not finished."),
        (|facts| facts.input[0].text = None, RuleName::MissingTool, "The text of the task prompt is not known."),
        (
            |facts| facts.tools = Tools { parent: vec!["Read".into()], ..Tools::default() },
            RuleName::MissingTool,
            "The logs do not say which tools the child had.",
        ),
        (
            |facts| facts.model.asked_by_call = Some("small".into()),
            RuleName::ModelMismatch,
            "The logs do not say which model ran.",
        ),
    ];
    for (gap, rule, expected) in gaps {
        assert_eq!(reason(&known().judged(), rule), None);
        assert_eq!(reason(&known().with(gap).judged(), rule), Some(expected));
    }
}

#[test]
fn a_rule_that_is_switched_off_did_not_run() {
    let inspection = known().judged_by(&Config::parse("[severity]\nheavy-return = \"off\"").unwrap());
    assert_eq!(reason(&inspection, RuleName::HeavyReturn), Some("Switched off in told.toml."));
}
