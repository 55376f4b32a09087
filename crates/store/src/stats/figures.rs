//! What some delegations add up to.

use super::Spawn;
use crate::record::VERDICTS;
use told_core::{Figure, Inspection, Severity, Spend};

told_core::exported! {
    pub struct Figures {
        /// How many delegations there are.
        pub runs: usize,
        /// The mean, over those of which it is known, and not just bounded.
        pub inherited_fraction: Option<f64>,
        /// Likewise, over those that replied.
        pub returned_tokens: Option<usize>,
        /// Those with a warning or an error.
        pub flagged: usize,
        /// Null for an agent that does not review.
        pub verdicts: Option<Verdicts>,
        pub spend: Spend,
        /// The mean tokens and cost of a child that has any counts.
        pub mean_tokens: Figure<usize>,
        pub mean_microdollars: Figure<usize>,
        /// The share of the spend that went to the flagged ones: of the cost if all of it is priced, else of the tokens.
        pub flagged_share: Figure<f64>,
    }

    #[derive(Copy)]
    pub struct Verdicts {
        pub approved: usize,
        pub rejected: usize,
        pub unclassified: usize,
    }
}

/// What the library keeps of a delegation for the sake of `Figures`.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Measures {
    pub inherited_share: Figure<f64>,
    /// None if no reply came.
    returned: Option<Figure<usize>>,
    /// None if the child never started.
    spend: Option<Spend>,
}

impl Measures {
    pub fn of(Inspection { facts, figures, spend, .. }: &Inspection) -> Self {
        Self {
            inherited_share: figures.inherited_share,
            returned: facts.report.as_ref().map(|_| figures.returned),
            spend: facts.started.then(|| spend.clone()),
        }
    }
}

impl Figures {
    pub(super) fn of<'a>(spawns: impl Iterator<Item = &'a Spawn> + Clone) -> Self {
        let measures = spawns.clone().map(|spawn| &spawn.measures);
        let flagged = spawns.clone().filter(|spawn| spawn.severity >= Some(Severity::Warning));
        let spends = measures.clone().filter_map(|measures| measures.spend.as_ref());
        let spend = Spend::total(spends.clone());
        let returned = measures.clone().filter_map(|measures| measures.returned?.complete());
        let [approved, rejected, unclassified] =
            VERDICTS.map(|verdict| spawns.clone().filter(|spawn| spawn.verdict == Some(verdict)).count());
        Self {
            runs: spawns.count(),
            inherited_fraction: mean(measures.filter_map(|measures| measures.inherited_share.complete())),
            returned_tokens: mean(returned.map(|tokens| tokens as f64)).map(|mean| mean.round() as usize),
            flagged: flagged.clone().count(),
            verdicts: (approved + rejected + unclassified > 0).then_some(Verdicts { approved, rejected, unclassified }),
            mean_tokens: mean_or_bound(spends.clone().map(|spend| spend.tokens)),
            mean_microdollars: mean_or_bound(spends.map(|spend| spend.microdollars)),
            flagged_share: Spend::total(flagged.filter_map(|spawn| spawn.measures.spend.as_ref())).share_of(&spend),
            spend,
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Lower bounds count here, because it is the longest children whose counts are most often incomplete.
fn mean_or_bound(figures: impl Iterator<Item = Figure<usize>>) -> Figure<usize> {
    let known: Vec<_> = figures.filter(|figure| figure.value().is_some()).collect();
    let total: Figure<usize> = known.iter().copied().sum();
    let mean = total.value().and_then(|total| total.checked_div(known.len())).map_or(Figure::Unknown, Figure::Estimate);
    if total.complete().is_some() { mean } else { mean.or_more() }
}
