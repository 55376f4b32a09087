//! Counts the samples that had each outcome, before and after the change.

use super::{Ending, Sample, Variant};
use told_core::text::distinct;
use told_core::{Config, Inspection, RuleName, exported};
use told_store::{Classifier, Verdict};

exported! {
    pub struct Tally {
        /// Such as "format followed".
        pub outcome: String,
        /// Null where no sample of that variant was taken.
        pub before: Option<SampleCount>,
        pub after: Option<SampleCount>,
    }

    #[derive(Copy)]
    pub struct SampleCount {
        pub met: usize,
        /// The samples of which it is known. One that never replied has followed no format, and ignored none.
        pub of: usize,
    }
}

/// `judged` holds the inspection of each sample.
pub(super) fn of(recorded: &Inspection, samples: &[Sample], judged: &[Inspection], config: &Config) -> Vec<Tally> {
    let tally = |outcome: String, is_met: &dyn Fn(&Sample, &Inspection) -> Option<bool>| {
        let count = |variant| {
            let own: Vec<_> = samples.iter().zip(judged).filter(|(sample, _)| sample.variant == variant).collect();
            let known: Vec<_> = own.iter().filter_map(|(sample, child)| is_met(sample, child)).collect();
            (!own.is_empty()).then(|| SampleCount { met: known.iter().filter(|met| **met).count(), of: known.len() })
        };
        Tally { outcome, before: count(Variant::Original), after: count(Variant::Changed) }
    };
    let mut tallies = vec![tally("replied".into(), &|sample, _| Some(sample.ending == Ending::Replied))];

    let classifier = Classifier::default();
    let verdict = |child: &Inspection| {
        classifier.verdict(&child.facts, &config.verdicts).filter(|it| *it != Verdict::Unclassified)
    };
    if judged.iter().any(|child| verdict(child).is_some()) {
        tallies.push(tally("approved".into(), &|_, child| Some(verdict(child)? == Verdict::Approved)));
    }
    let findings = [recorded].into_iter().chain(judged).flat_map(|child| &child.findings);
    for rule in distinct(findings.map(|finding| finding.rule)) {
        let outcome = if rule == RuleName::FormatIgnored { "format followed".into() } else { format!("no {rule}") };
        tallies.push(tally(outcome, &|sample, child| {
            let could_run = child.unchecked.iter().all(|unchecked| !unchecked.rules.contains(&rule));
            // A sample that was stopped might yet have gone wrong.
            match sample.findings.contains(&rule) {
                true => Some(false),
                false => (could_run && sample.ending == Ending::Replied).then_some(true),
            }
        }));
    }
    tallies
}

/// Such as "format followed: 0 of 5 before, 5 of 5 after".
impl std::fmt::Display for Tally {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let words = |count: SampleCount| {
            if count.of == 0 { "unknown".into() } else { format!("{} of {}", count.met, count.of) }
        };
        match (self.before.map(words), self.after.map(words)) {
            (Some(before), Some(after)) => write!(formatter, "{}: {before} before, {after} after", self.outcome),
            (before, after) => write!(formatter, "{}: {}", self.outcome, before.or(after).unwrap_or_default()),
        }
    }
}
