//! Word-level differences between two texts, at a bounded cost.

use super::Difference;
use crate::Span;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// A longer changed stretch is aligned by lines first.
const MOST_WORDS: usize = 3000;
/// A longer changed stretch is one difference.
const MOST_LINES: usize = 10_000;
/// Texts that share fewer of their word pairs are unrelated, and a diff would match only "the" and "of".
const LEAST_SHARED: f64 = 0.3;

/// None if the texts are unrelated. White space alone makes no difference.
pub(super) fn differences(left: &str, right: &str) -> Option<Vec<Difference>> {
    if left == right {
        return Some(Vec::new());
    }
    let whole = Difference { left: Span::new(0, left.len()), right: Span::new(0, right.len()) };
    let by_words = |within| align(left, right, within, char::is_whitespace, MOST_WORDS);
    let by_lines =
        || line_differences(left, right).into_iter().flat_map(|lines| by_words(lines).unwrap_or(vec![lines])).collect();
    are_related(left, right).then(|| by_words(whole).unwrap_or_else(by_lines))
}

pub(super) fn line_differences(left: &str, right: &str) -> Vec<Difference> {
    let whole = Difference { left: Span::new(0, left.len()), right: Span::new(0, right.len()) };
    align(left, right, whole, |character| character == '\n', MOST_LINES).unwrap_or(vec![whole])
}

fn are_related(left: &str, right: &str) -> bool {
    fn pairs(text: &str) -> FxHashSet<(&str, &str)> {
        let words = || text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        std::iter::once("").chain(words()).zip(words().chain([""])).collect()
    }
    let (one, other) = (pairs(left), pairs(right));
    one.intersection(&other).count() as f64 >= LEAST_SHARED * one.len().min(other.len()) as f64
}

/// None if more than `most` units remain on a side once the common start and end are set aside.
fn align(
    left: &str,
    right: &str,
    within: Difference,
    separator: fn(char) -> bool,
    most: usize,
) -> Option<Vec<Difference>> {
    let (one, other) = (units(left, within.left, separator), units(right, within.right, separator));
    let start = one.iter().zip(&other).take_while(|(one, other)| one == other).count();
    let end =
        one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    if one.len().max(other.len()) - start - end > most {
        return None;
    }
    let operations = capture_diff_slices(Algorithm::Myers, &one, &other);
    let changes = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal).map(|operation| Difference {
        left: covered(left, &one, operation.old_range(), within.left.end),
        right: covered(right, &other, operation.new_range(), within.right.end),
    });
    Some(changes.collect())
}

fn units(text: &str, within: Span, separator: fn(char) -> bool) -> Vec<&str> {
    within.of(text).split(separator).map(str::trim).filter(|unit| !unit.is_empty()).collect()
}

fn covered(text: &str, units: &[&str], range: std::ops::Range<usize>, end: usize) -> Span {
    let start = units.get(range.start).map_or(end, |unit| Span::within(text, unit).start);
    Span::new(start, units[range].last().map_or(start, |unit| Span::within(text, unit).end))
}
