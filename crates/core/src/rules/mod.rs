//! The rules, a file each. One source feeds the findings, the app's help, SARIF and docs/rules.md.
//!
//! Invariant: a rule reads only the inspection, so it runs alike on a finished child, a planned one and a stored one.

mod constraint_broken;
mod constraint_dropped;
mod context_lost;
mod definition_fault;
mod edit_collision;
mod empty_replies;
mod format_ignored;
mod heavy_return;
mod imagined_calls;
mod impossible_task;
mod inherited_context;
mod instructions_absent;
mod made_up_for;
mod manual;
mod missing_tool;
mod model_mismatch;
mod needs;
mod pasted;
mod references;
mod report_lost;
mod same_cause;
mod spawn_refused;
mod unavailable_call;
mod unsupported_claim;
mod wording;

pub use manual::{RuleInfo, catalogue, names};

use crate::conduct::calls::Calls;
use crate::conduct::standing::{Followed, Ledger};
use crate::{
    Author, Config, Delegation, DelegationFigures, Detail, DetailValue, Finding, Inspection, Mark, Part, Place,
    RuleName, Severity, SilencedFinding, Worth,
};
use needs::Need;
use references::Reference;
use std::cmp::Reverse;

/// Moves whenever a rule's results do, so that stored findings are computed again.
pub const VERSION: u32 = 9;

/// Causes come before their effects.
const RULES: [&Rule; 17] = [
    &missing_tool::RULE,
    &definition_fault::RULE,
    &spawn_refused::RULE,
    &impossible_task::RULE,
    &unavailable_call::RULE,
    &imagined_calls::RULE,
    &report_lost::RULE,
    &constraint_dropped::RULE,
    &context_lost::RULE,
    &constraint_broken::RULE,
    &unsupported_claim::RULE,
    &edit_collision::RULE,
    &inherited_context::RULE,
    &format_ignored::RULE,
    &instructions_absent::RULE,
    &model_mismatch::RULE,
    &heavy_return::RULE,
];

struct Rule {
    name: RuleName,
    severity: Severity,
    summary: &'static str,
    explanation: &'static str,
    stays_quiet: &'static str,
    fix: &'static str,
    before_run: bool,
    /// Without these it may miss a fault, so the inspection lists it as unchecked.
    needs: &'static [Need],
    check: fn(&Case) -> Vec<Finding>,
}

/// What a rule is given.
struct Case<'a> {
    inspection: &'a Inspection,
    facts: &'a Delegation,
    /// `facts.input`, without most of what was pasted into it.
    own_words: &'a [Part],
    references: &'a [Reference<'a>],
    calls: &'a Calls<'a>,
    ledger: &'a Ledger<'a>,
    /// The person's standing orders.
    orders: &'a [Followed],
    config: &'a Config,
}

/// Replaces the figures, references, findings and worth. It counts no tokens, so the hook can afford it.
pub fn apply(inspection: &mut Inspection, config: &Config) {
    inspection.spend = crate::Spend::of(&inspection.facts, &config.prices);
    inspection.figures = DelegationFigures::of(&inspection.facts, inspection.boundary.as_ref());
    inspection.served_request = inspection.facts.served_request();
    let facts = &inspection.facts;
    let (references, mentions) = if facts.started { references::find(inspection) } else { Default::default() };
    let (calls, own_words) = (Calls::of(facts), pasted::own_words(inspection));
    let ledger = Ledger::new(facts, &own_words, &calls);
    let orders = if facts.started { ledger.follow() } else { Vec::new() };
    let case = Case {
        inspection,
        facts,
        own_words: &own_words,
        references: &references,
        calls: &calls,
        ledger: &ledger,
        orders: &orders,
        config,
    };
    let (mut findings, mut silenced, mut unchecked) = (Vec::new(), Vec::new(), Vec::new());
    // Of a child that never started, only the reason can be told.
    for rule in RULES
        .into_iter()
        .filter(|rule| facts.started || matches!(rule.name, RuleName::DefinitionFault | RuleName::SpawnRefused))
    {
        let configured = match config.level(rule.name).map(|level| level.severity()) {
            Some(None) => {
                needs::record(&mut unchecked, rule.name, "Switched off in told.toml.".into());
                continue;
            }
            level => level.flatten(),
        };
        if let Some(reason) = rule.needs.iter().filter(|_| facts.started).find_map(|need| need.unmet(&case)) {
            needs::record(&mut unchecked, rule.name, reason);
        }
        for mut finding in (rule.check)(&case) {
            finding.severity = if finding.unverified { Severity::Note } else { configured.unwrap_or(finding.severity) };
            match config.silences(&finding, &facts.agent_type) {
                Some(reason) => {
                    silenced.push(SilencedFinding { rule: finding.rule, tool: finding.tool, reason: reason.into() })
                }
                None => findings.push(finding),
            }
        }
    }
    findings.sort_by_key(|finding| Reverse(finding.severity));
    same_cause::mark_repeats(&mut findings);
    findings.sort_by_key(|finding| Reverse(finding.severity));
    inspection.references = references.iter().map(Reference::exported).collect();
    inspection.mentions = mentions;
    inspection.orders = orders.into_iter().map(|followed| followed.order).collect();
    inspection.worth = Worth::of(inspection, &config.thresholds);
    (inspection.findings, inspection.silenced, inspection.unchecked) = (findings, silenced, unchecked);
}

impl Case<'_> {
    /// One of told's own token counts, in the words that the views use for it.
    fn size(&self, tokens: usize) -> String {
        self.inspection.figures.estimate(tokens).in_words("token")
    }
}

impl Rule {
    /// A finding with the rule's own severity and fix.
    fn finding(&self, author: Author, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.name,
            severity: self.severity,
            tool: None,
            message: message.into(),
            author,
            marks: Vec::new(),
            details: Vec::new(),
            fix: self.fix.into(),
            unverified: false,
            pattern: None,
            is_repeat: false,
        }
    }
}

impl Finding {
    fn mark(&mut self, place: Place, label: impl Into<String>) {
        self.marks.push(Mark { place, label: label.into() });
    }

    fn detail(&mut self, label: &str, text: impl Into<String>) {
        self.details.push(Detail { label: label.into(), text: text.into(), value: None });
    }

    fn value(&mut self, value: DetailValue) {
        self.details.push(value.into());
    }
}
