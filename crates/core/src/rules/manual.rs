//! The rules as people read them: in the app's help, in SARIF and in the docs.

use super::{RULES, Rule};
use crate::{RuleName, Severity};

exported! {
    /// A rule's manual. The texts are plain sentences, with `code` in backticks.
    pub struct RuleInfo {
        pub name: RuleName,
        /// The usual one; `explanation` says when it differs.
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

pub fn names() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|rule| rule.name.as_str())
}

pub fn catalogue() -> Vec<RuleInfo> {
    let info = |rule: &Rule| RuleInfo {
        name: rule.name,
        severity: rule.severity,
        summary: rule.summary.into(),
        explanation: rule.explanation.into(),
        stays_quiet: rule.stays_quiet.into(),
        fix: rule.fix.into(),
        before_run: rule.before_run,
    };
    RULES.into_iter().map(info).collect()
}
