//! How much each sentence reads like a request for a form of answer.
//!
//! People word that request in more ways than a table can list, so each word, pair of words and shape has a weight, and a
//! sentence's score is the sum of its own. `training` works the weights out from `passages.txt`. To mend a misreading,
//! add passages like it there.

mod features;
#[cfg(test)]
mod training;

use crate::Span;
use crate::prose::Block;
use features::Feature;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// In hundredths. At 0 a request is as likely as not, and at 100 it is as clear as the passages' usual one.
pub(super) type Score = i32;

/// Each feature's line in the file, and its weight.
static WEIGHTS: LazyLock<FxHashMap<Feature<'static>, (u32, Score)>> = LazyLock::new(|| {
    let entry = |(line, number): (&'static str, u32)| {
        let (weight, feature) = line.split_once(' ')?;
        Some((feature.split_once(' ')?.into(), (number, weight.parse().ok()?)))
    };
    include_str!("weights.txt").lines().zip(0..).filter_map(entry).collect()
});

/// Each sentence of a text, in order, with its score.
pub(super) struct Scores(Vec<(Span, Score)>);

impl Scores {
    pub(super) fn of(blocks: &[Block]) -> Self {
        let (weights, mut scores, mut found) = (&*WEIGHTS, Vec::new(), Vec::new());
        features::each_sentence(blocks, |span, features| {
            found.clear();
            found.extend(features.iter().filter_map(|feature| weights.get(feature).copied()));
            // A feature counts once, however often the sentence has it.
            found.sort_unstable();
            found.dedup();
            scores.push((span, found.iter().map(|(_, weight)| weight).sum()));
        });
        Self(scores)
    }

    /// The highest score of the sentences that reach into the span.
    pub(super) fn best_in(&self, span: Span) -> Score {
        let later = &self.0[self.0.partition_point(|(sentence, _)| sentence.end <= span.start)..];
        let within = later.iter().take_while(|(sentence, _)| sentence.start < span.end);
        within.map(|(_, score)| *score).max().unwrap_or(Score::MIN)
    }
}
