//! Rules out most rows of a table with one look-up for each token, before any shape is tried.
//!
//! Most sentences have none of the words that a row needs, or open with another word than it does. Trying each row on
//! them anyway adds over 5% to an index.
//!
//! Invariant: it only ever rules out a row whose shape cannot match.

use super::Token;
use super::shape::{Choice, Phrase, Shape, TokenTest};
use rustc_hash::FxHashMap;

/// A bit for each row, or for each element that some shape needs. Elements may share a bit, which only lets more through.
type Bits = u128;
type Test = fn(&Token) -> bool;

#[derive(Default)]
pub(super) struct Screen {
    /// The rows that each first token may open.
    openings: Lookup,
    /// The rows that any token may open.
    always_open: Bits,
    /// The elements that each token may satisfy.
    elements: Lookup,
    /// For each row, the elements without which it cannot match.
    needed: Vec<Bits>,
}

/// The bits that a token sets.
#[derive(Default)]
struct Lookup {
    by_word: FxHashMap<&'static str, Bits>,
    by_ending: Vec<(&'static str, Bits)>,
    by_test: Vec<(Test, Bits)>,
    /// The bits that some test can set.
    testable: Bits,
}

/// The bits that some tokens set. Tests cost more than look-ups, so each is run only once a row hangs on it.
struct Screening<'a> {
    lookup: &'a Lookup,
    tokens: &'a [Token<'a>],
    set: Bits,
    /// A bit for each of `by_test`.
    tested: u64,
}

impl Screen {
    pub(super) fn of(shapes: &[Shape]) -> Self {
        assert!(shapes.len() <= Bits::BITS as usize, "a table has too many rows");
        let (mut screen, mut element) = (Self::default(), 1 as Bits);
        for (row, shape) in shapes.iter().enumerate() {
            let mut add = |choice| screen.openings.add(choice, |phrase| &phrase[0], 1 << row);
            if !shape.openings().is_some_and(|choices| choices.into_iter().all(&mut add)) {
                screen.always_open |= 1 << row;
            }
            let mut needed = 0;
            for choice in shape.required() {
                if screen.elements.add(choice, rarest_test, element) {
                    needed |= element;
                }
                element = element.rotate_left(1);
            }
            screen.needed.push(needed);
        }
        screen
    }

    /// The rows whose shapes may match, in order.
    pub(super) fn rows<'a>(&'a self, tokens: &'a [Token<'a>]) -> impl Iterator<Item = usize> {
        let mut first = self.openings.look_at(&tokens[..tokens.len().min(1)]);
        let mut all = self.elements.look_at(tokens);
        let mut left = self.always_open | first.set | self.openings.testable;
        let rows = std::iter::from_fn(move || {
            let row = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(row)
        });
        rows.filter(move |&row| {
            all.may_set(self.needed[row]) && first.sets(1 << row & !self.always_open) && all.sets(self.needed[row])
        })
    }
}

/// A phrase's last word tends to be its rarest.
fn rarest_test(phrase: &Phrase) -> &TokenTest {
    phrase.iter().rfind(|test| matches!(test, TokenTest::Word(_))).unwrap_or(&phrase[0])
}

impl Lookup {
    /// Notes one token that each alternative needs. False if some alternative fits any token there.
    fn add(&mut self, choice: &Choice, pick: fn(&Phrase) -> &TokenTest, bit: Bits) -> bool {
        choice.phrases().all(|phrase| {
            match pick(phrase) {
                TokenTest::Any => return false,
                TokenTest::OneOf(inner) => return self.add(inner, pick, bit),
                TokenTest::Word(word) => *self.by_word.entry(word).or_default() |= bit,
                TokenTest::Among(words) => words.all().for_each(|word| *self.by_word.entry(word).or_default() |= bit),
                TokenTest::Ending(ending) => merge(&mut self.by_ending, ending, bit, |one, other| one == other),
                TokenTest::Passes(test) => {
                    merge(&mut self.by_test, *test, bit, std::ptr::fn_addr_eq::<Test, Test>);
                    assert!(self.by_test.len() <= u64::BITS as usize, "a table has too many classes that are tests");
                    self.testable |= bit;
                }
            }
            true
        })
    }

    fn look_at<'a>(&'a self, tokens: &'a [Token<'a>]) -> Screening<'a> {
        let mut set = 0;
        for token in tokens {
            set |= self.by_word.get(&*token.word).copied().unwrap_or(0);
            for (ending, bits) in &self.by_ending {
                if token.word.as_bytes().last() == ending.as_bytes().last() && token.word.ends_with(ending) {
                    set |= bits;
                }
            }
        }
        Screening { lookup: self, tokens, set, tested: 0 }
    }
}

fn merge<K: Copy>(list: &mut Vec<(K, Bits)>, key: K, bit: Bits, is_same: impl Fn(K, K) -> bool) {
    match list.iter_mut().find(|(known, _)| is_same(*known, key)) {
        Some((_, bits)) => *bits |= bit,
        None => list.push((key, bit)),
    }
}

impl Screening<'_> {
    /// What can be said without running a test.
    fn may_set(&self, wanted: Bits) -> bool {
        wanted & !self.set & !self.lookup.testable == 0
    }

    fn sets(&mut self, wanted: Bits) -> bool {
        for (index, (test, bits)) in self.lookup.by_test.iter().enumerate() {
            if wanted & !self.set == 0 {
                break;
            }
            if wanted & !self.set & bits != 0 && self.tested & 1 << index == 0 {
                self.tested |= 1 << index;
                if self.tokens.iter().any(test) {
                    self.set |= bits;
                }
            }
        }
        wanted & !self.set == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::{Class, tokens};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn shapes() -> Vec<Shape> {
        let classes = &[("NEVER", Class::OneOf("never|do_not")), ("CODE", Class::Test(|token| token.code))];
        let notations = [
            "NEVER [ever] push|CODE",
            "^ *ing ..2 CODE_now",
            "_ NEVER_CODE|do",
            "!never [push]",
            "^ [now|CODE] { use }",
            "^ !it [ever] NEVER_push|CODE",
            "^ [it] ..2 now",
        ];
        notations.into_iter().map(|notation| Shape::parse(notation, classes)).collect()
    }

    #[test]
    fn a_row_is_ruled_out_when_one_of_its_words_is_missing_or_another_comes_first() {
        assert_eq!(Screen::of(&shapes()).rows(&tokens("Never use `make`")).collect::<Vec<_>>(), [0, 2, 3, 5]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]
        #[test]
        fn no_row_that_matches_is_ruled_out(text in "((never|do|not|ever|push|pushing|now|use|`make`|it) ){0,6}") {
            let (shapes, tokens) = (shapes(), tokens(&text));
            let rows: Vec<usize> = Screen::of(&shapes).rows(&tokens).collect();
            for (row, shape) in shapes.iter().enumerate() {
                prop_assert!(rows.contains(&row) || shape.matches(&tokens, 0..0).next().is_none());
            }
        }
    }
}
