//! Finds altered numbers and operators in a copy, which matching by words cannot see as it ignores punctuation.

use super::words::{self, Word};
use crate::text::trimmed;
use crate::{Edit, Span};

/// These mean the same wherever they stand.
const OPERATORS: [&str; 10] = ["==", "!=", "===", "!==", "<=", ">=", "&&", "||", "+=", "-="];
/// These are bullets, dashes and quoting marks too, so they count only against another operator.
const SIGNS: [&str; 7] = ["<", ">", "=", "+", "-", "*", "/"];

/// Each side is a text and the same number of its words, which agree one by one.
pub(super) fn altered((parent, theirs): (&str, &[Word]), (child, ours): (&str, &[Word])) -> Vec<Edit> {
    if words::span(theirs).of(parent) == words::span(ours).of(child) {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for index in 0..ours.len() {
        let word = |words: &[Word]| words::span(&words[index..=index]);
        if let Some(previous) = index.checked_sub(1) {
            let gap = |text, words: &[Word]| {
                trimmed(text, Span::new(words::span(&words[previous..index]).end, word(words).start))
            };
            let gap = Edit { parent: gap(parent, theirs), child: gap(child, ours) };
            edits.extend(gaps_differ(gap.parent.of(parent), gap.child.of(child)).then_some(gap));
        }
        let word = Edit { parent: word(theirs), child: word(ours) };
        edits.extend(words_differ(word.parent.of(parent), word.child.of(child)).then_some(word));
    }
    edits
}

fn operators(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !"=!<>+*/&|-".contains(character)).filter(|run| OPERATORS.contains(run))
}

fn gaps_differ(one: &str, other: &str) -> bool {
    one != other && (!operators(one).eq(operators(other)) || SIGNS.contains(&one) && SIGNS.contains(&other))
}

fn words_differ(one: &str, other: &str) -> bool {
    let is_negated = |word: &str| word.trim_start_matches(['(', '`']).starts_with('!');
    one != other
        && (!operators(one).eq(operators(other))
            || number(one) != number(other)
            || is_negated(one) != is_negated(other))
}

/// A number with its sign, its points and its percent sign.
fn number(word: &str) -> Option<&str> {
    let bare = word
        .trim_start_matches(['(', '[', '`', '\'', '*', '$'])
        .trim_end_matches(|it: char| !it.is_alphanumeric() && it != '%');
    bare.trim_start_matches(['-', '.']).starts_with(|first: char| first.is_ascii_digit()).then_some(bare)
}
