//! Whether a reviewing agent approved or rejected, by the patterns in `told.toml`.

use regex::Regex;
use std::sync::OnceLock;
use told_core::config::{Pattern, VerdictPatterns};
use told_core::{Delegation, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Approved,
    Rejected,
    Unclassified,
}

/// Compiles each list of patterns when it is first needed.
#[derive(Default)]
pub struct Classifier {
    agents: OnceLock<Vec<Regex>>,
    approve: OnceLock<Vec<Regex>>,
    reject: OnceLock<Vec<Regex>>,
}

impl Classifier {
    /// None unless it is a finished review.
    pub fn verdict(&self, facts: &Delegation, patterns: &VerdictPatterns) -> Option<Verdict> {
        // The first reply is the review; later ones answer follow-ups, often after a fix.
        let review = &facts.replies().next().filter(|_| facts.status == Status::Finished)?.text;
        matches(&self.agents, &patterns.agents, &facts.agent_type).then(|| {
            if matches(&self.reject, &patterns.reject, review) {
                Verdict::Rejected
            } else if matches(&self.approve, &patterns.approve, review) {
                Verdict::Approved
            } else {
                Verdict::Unclassified
            }
        })
    }
}

fn matches(compiled: &OnceLock<Vec<Regex>>, patterns: &[Pattern], text: &str) -> bool {
    compiled.get_or_init(|| patterns.iter().flat_map(Pattern::regex).collect()).iter().any(|regex| regex.is_match(text))
}
