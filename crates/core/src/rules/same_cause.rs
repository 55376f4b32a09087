//! One cause is one finding. The others that it brings about stay as data, for programs that look up a tool.

use crate::{Author, DetailValue, Finding, RuleName, Severity};
use rustc_hash::FxHashMap;

/// `findings` are worst first, so the one that is kept for a cause is its worst.
pub(super) fn mark_repeats(findings: &mut [Finding]) {
    let mut first_of_cause = FxHashMap::<String, usize>::default();
    let mut others = FxHashMap::<usize, Vec<String>>::default();
    for (index, finding) in findings.iter_mut().enumerate() {
        let Some(tool) = finding.tool.as_deref() else { continue };
        let cause = server(tool).unwrap_or(tool);
        match (finding.rule, first_of_cause.get(cause)) {
            (RuleName::MissingTool, None) => drop(first_of_cause.insert(cause.into(), index)),
            (RuleName::MissingTool, Some(&first)) => {
                others.entry(first).or_default().push(tool.into());
                finding.is_repeat = true;
            }
            // The direction's own finding says that the child tried the call.
            (RuleName::UnavailableCall, Some(_)) => finding.is_repeat = finding.author == Author::Child,
            _ => {}
        }
        if finding.is_repeat {
            finding.severity = Severity::Note;
        }
    }
    for (first, tools) in others {
        findings[first].value(DetailValue::SameServer { tools });
    }
}

/// `mcp__docs` of `mcp__docs__find`.
fn server(tool: &str) -> Option<&str> {
    tool.rsplit_once("__").map(|(server, _)| server).filter(|server| server.contains("__"))
}
