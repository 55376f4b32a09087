//! Finds the longest stretch of some words in a text, whatever its wrapping, quoting or line numbers.

use crate::Span;
use crate::text::is_unspaced;
use rustc_hash::FxHashMap;

/// The start of a long selection is enough to find its source.
const MOST_TOKENS: usize = 300;
/// A partial match counts with this many words, or with half of those sought if that makes at least `FEWEST_WORDS`.
const SURE_WORDS: usize = 8;
const FEWEST_WORDS: usize = 4;

pub(super) struct Sought<'a> {
    /// Where each token stands among those sought.
    places: FxHashMap<&'a str, Vec<usize>>,
    /// For each place, how many words come before it. Its last item is the number of words.
    words_before: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Match {
    pub span: Span,
    pub words: usize,
    pub is_whole: bool,
}

/// A match that ends at the token just read.
#[derive(Clone, Copy)]
struct Run {
    first_place: usize,
    last_place: usize,
    start: usize,
}

impl<'a> Sought<'a> {
    /// None if the text has no word to look for.
    pub fn new(text: &'a str) -> Option<Self> {
        let (mut places, mut words_before, mut words) = (FxHashMap::<_, Vec<_>>::default(), vec![0], 0);
        for (place, token) in tokens(text).take(MOST_TOKENS).enumerate() {
            places.entry(token).or_default().push(place);
            words += usize::from(token.starts_with(is_word_character));
            words_before.push(words);
        }
        (words > 0).then_some(Self { places, words_before })
    }

    /// The first whole match, or else the longest partial one that is no coincidence.
    pub fn find(&self, text: &str) -> Option<Match> {
        let length = self.words_before.len() - 1;
        let (mut runs, mut next): (Vec<Run>, Vec<Run>) = Default::default();
        let mut best: Option<Match> = None;
        for token in tokens(text) {
            let here = Span::within(text, token);
            for &place in self.places.get(token).into_iter().flatten() {
                let before = runs.binary_search_by_key(&place, |run| run.last_place + 1).ok().map(|run| runs[run]);
                let run = before.unwrap_or(Run { first_place: place, last_place: place, start: here.start });
                next.push(Run { last_place: place, ..run });
                let words = self.words_before[place + 1] - self.words_before[run.first_place];
                let is_whole = place + 1 - run.first_place == length;
                if is_whole || best.is_none_or(|best| words > best.words) {
                    best = Some(Match { span: Span::new(run.start, here.end), words, is_whole });
                }
                if is_whole {
                    return best;
                }
            }
            std::mem::swap(&mut runs, &mut next);
            next.clear();
        }
        best.filter(|best| best.words >= self.words_before[length].div_ceil(2).clamp(FEWEST_WORDS, SURE_WORDS))
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words, numbers and single signs. Operators count, so that `a != b` is not found in `a == b`.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(without_margin).flat_map(|mut line| {
        std::iter::from_fn(move || {
            line =
                line.trim_start_matches(|character: char| character.is_whitespace() || "\"'`*“”‘’".contains(character));
            let first = line.chars().next()?;
            let (token, rest) = line.split_at(word_length(line).max(first.len_utf8()));
            line = rest;
            Some(token)
        })
    })
}

/// A point between two digits belongs to the number, so that `0.0` is not found in `0.05` or `1.0.0`.
fn word_length(text: &str) -> usize {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let continues = |(at, character): (usize, char)| match character {
        '.' => at > 0 && is_digit(at - 1) && is_digit(at + 1),
        _ => is_word_character(character) && !is_unspaced(character),
    };
    text.char_indices().find(|&place| !continues(place)).map_or(text.len(), |(at, _)| at)
}

/// The line without the number that a file viewer put before it, or the sign of a diff, a list or a quotation.
fn without_margin(line: &str) -> &str {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let line = after_number.strip_prefix(['\t', '→']).unwrap_or(line).trim_start();
    ["+ ", "- ", "> "].iter().find_map(|sign| line.strip_prefix(sign)).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(sought: &str, text: &'a str) -> Option<(&'a str, bool)> {
        Sought::new(sought)?.find(text).map(|found| (found.span.of(text), found.is_whole))
    }

    #[test]
    fn wrapping_quoting_and_margins_make_no_difference() {
        let file = "  7\tdef total():\n  8\t    return `net`  +  fee\n";
        assert_eq!(found("+ def total():\n+     return net + fee", file), Some((&file[4..file.len() - 1], true)));
        assert_eq!(found("税率を下げる", "まず税率を下げること"), Some(("税率を下げる", true)));
    }

    #[test]
    fn another_number_or_operator_is_another_text() {
        assert_eq!(found("RATE = 0.0", "RATE = 0.05 or RATE = 0.2"), None);
        assert_eq!(found("a != b", "a == b"), None);
        assert_eq!(found("tax", "syntax"), None);
    }

    #[test]
    fn a_long_enough_stretch_is_a_partial_match() {
        let sought = "I believe the cache is cleared on every deploy";
        assert_eq!(found(sought, "So the cache is cleared on Mondays."), Some(("the cache is cleared on", false)));
        assert_eq!((found(sought, "Is the cache warm?"), found("…", "…")), (None, None));
    }
}
