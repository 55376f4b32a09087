//! The rules, a file each. One source feeds the findings, the app's help, SARIF and docs/rules.md.
//!
//! Invariant: a rule reads only the inspection, so it runs alike on a finished child, a planned one and a stored one.

mod heavy_return;

use crate::{Author, Config, Detail, Finding, Inspection, Mark, Place, Severity, SilencedFinding};

/// Moves whenever a rule's results do, so that stored findings are computed again.
pub const VERSION: u32 = 1;

const RULES: [&Rule; 1] = [&heavy_return::RULE];

exported! {
    /// A rule's manual. The texts are plain sentences, with `code` in backticks.
    pub struct RuleInfo {
        pub name: String,
        /// The usual one; `explanation` says when it is lower.
        pub severity: Severity,
        pub summary: String,
        /// When it fires, and why that matters.
        pub explanation: String,
        pub stays_quiet: String,
        pub fix: String,
        /// It can fire with no run, as in `told check`.
        pub before_run: bool,
    }
}

struct Rule {
    name: &'static str,
    severity: Severity,
    summary: &'static str,
    explanation: &'static str,
    stays_quiet: &'static str,
    fix: &'static str,
    before_run: bool,
    check: fn(&Inspection, &Config) -> Vec<Finding>,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.name)
}

pub fn catalogue() -> Vec<RuleInfo> {
    let info = |rule: &Rule| RuleInfo {
        name: rule.name.into(),
        severity: rule.severity,
        summary: rule.summary.into(),
        explanation: rule.explanation.into(),
        stays_quiet: rule.stays_quiet.into(),
        fix: rule.fix.into(),
        before_run: rule.before_run,
    };
    RULES.into_iter().map(info).collect()
}

/// Replaces the references, findings and worth. It counts no tokens, so the hook can afford it.
pub fn apply(inspection: &mut Inspection, config: &Config) {
    inspection.worth = crate::Worth::of(inspection);
    let (mut findings, mut silenced) = (Vec::new(), Vec::new());
    for rule in RULES {
        let level = config.level(rule.name).map(|level| level.severity());
        if level == Some(None) {
            continue;
        }
        for mut finding in (rule.check)(inspection, config) {
            finding.severity =
                if finding.unverified { Severity::Note } else { level.flatten().unwrap_or(finding.severity) };
            match config.silences(&finding, &inspection.facts.agent_type) {
                Some(reason) => {
                    silenced.push(SilencedFinding { rule: finding.rule, tool: finding.tool, reason: reason.into() })
                }
                None => findings.push(finding),
            }
        }
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    (inspection.findings, inspection.silenced) = (findings, silenced);
}

impl Rule {
    /// A finding with the rule's own severity and fix.
    fn finding(&self, author: Author, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.name.into(),
            severity: self.severity,
            tool: None,
            message: message.into(),
            author,
            marks: Vec::new(),
            details: Vec::new(),
            fix: self.fix.into(),
            unverified: false,
        }
    }
}

impl Finding {
    fn mark(&mut self, place: Place, label: impl Into<String>) {
        self.marks.push(Mark { place, label: label.into() });
    }

    fn detail(&mut self, label: &str, text: impl Into<String>) {
        self.details.push(Detail { label: label.into(), text: text.into() });
    }
}
