use crate::child::{child, reply};
use told_core::*;

fn severities(toml: &str) -> Vec<(String, Severity)> {
    let told = child().task("Use WebSearch. Then use Bash.").with(|facts| facts.report = Some(reply("Done.")));
    told.judged_by(&Config::parse(toml).unwrap())
        .findings
        .into_iter()
        .map(|it| (it.tool.unwrap_or(it.rule.to_string()), it.severity))
        .collect()
}

#[test]
fn thresholds_and_severities_apply() {
    let toml = "[thresholds]\nheavy-return-tokens = 5\n[severity]\nmissing-tool = \"off\"\nheavy-return = \"error\"\n";
    assert_eq!(severities(toml), [("heavy-return".into(), Severity::Error)]);
    assert_eq!(severities(&format!("\u{feff}{}", toml.replace('\n', "\r\n"))), severities(toml));
}

#[test]
fn a_silence_holds_for_its_agent_and_tool_and_keeps_its_reason() {
    let silence = |agent: &str| {
        format!("[[silence]]\nrule = \"missing-tool\"\nagent = \"{agent}\"\ntool = \"Web*\"\nreason = \"Offline.\"")
    };
    assert_eq!(severities(&silence("check*")), [("Bash".into(), Severity::Error)]);
    assert_eq!(severities(&silence("other")).len(), 2);
    let inspection = child().task("Use WebSearch.").judged_by(&Config::parse(&silence("checker")).unwrap());
    assert_eq!(inspection.silenced[0].reason, "Offline.");
}

#[test]
fn mistakes_are_errors_that_name_the_line() {
    for (toml, complaint) in [
        ("[thresholds]\nheavy = 1", "unknown field `heavy`"),
        ("[thresholds]\ncrossed-fraction = 50", "50 is not between 0 and 1"),
        ("[severity]\nmissing-tools = \"note\"", "there is no rule `missing-tools`; the rules are missing-tool, "),
        ("[severity]\nmissing-tool = \"fatal\"", "expected one of `off`, `info`, `note`, `warning`, `error`"),
        ("\n[[silence]]\nrule = \"heavy-return\"\nagent = \"a\"", "missing field `reason`"),
        ("[[silence]]\nreason = \" \"\nrule = \"heavy-return\"\nagent = \"a\"", "say why"),
        ("[verdicts]\napprove = [\"(\"]", "unclosed group"),
    ] {
        let error = Config::parse(toml).unwrap_err().to_string();
        assert!(error.contains(complaint) && error.contains("line 2"), "{error}");
    }
}
