//! The notation in which a table's rows describe a run of tokens. Elements are separated by spaces.
//!
//! | element | matches |
//! |---|---|
//! | `never\|do_not\|NEGATOR\|*ing` | one of: a word, a phrase, a class of the table's, a word with this ending |
//! | `[a\|the]`, `[a\|the]*` | the same, once at most or any number of times |
//! | `!a\|the` | nothing, and only where none of these comes next |
//! | `_` | any one token |
//! | `..5`, `..5!,\|;` | the fewest tokens that will do, five at most; the same, without passing one of these |
//! | `^`, `$` | the start; the end, before any closing marks |
//! | `@` | the tokens that the subject is about, such as a tool's name |
//! | `{` … `}` | whatever is between them, as the next capture |
//!
//! Invariant: every gap is bounded, so the cost stays linear in a sentence that never ends.

use super::Token;
use super::words::Words;
use rustc_hash::FxHashMap;
use std::ops::Range;

const MOST_CAPTURES: usize = 3;
const MOST_REPEATS: usize = 6;

/// What a name in capitals stands for.
#[derive(Clone, Copy)]
pub(crate) enum Class {
    Words(&'static Words),
    Test(fn(&Token) -> bool),
    /// Alternatives in this notation, such as `never|do_not`.
    OneOf(&'static str),
}

pub(super) type Classes = &'static [(&'static str, Class)];

/// Where a shape matched, in indexes of tokens.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matched {
    pub whole: Range<usize>,
    /// In the order of their opening braces. Those that the shape lacks are empty.
    pub captures: [Range<usize>; MOST_CAPTURES],
}

pub(super) struct Shape(Vec<Element>);

enum Element {
    Choice { choice: Choice, least: usize, most: usize },
    NotBefore(Choice),
    Gap { most: usize, stops: Choice },
    Start,
    End,
    Focus,
    Open(usize),
    Close(usize),
}

#[derive(Default)]
pub(super) struct Choice {
    by_first_word: FxHashMap<&'static str, Vec<Phrase>>,
    /// The alternatives that start with a class or an ending.
    others: Vec<Phrase>,
    /// The most tokens that an alternative takes.
    longest: usize,
}

pub(super) type Phrase = Vec<TokenTest>;

pub(super) enum TokenTest {
    Any,
    Word(&'static str),
    Ending(&'static str),
    Among(&'static Words),
    Passes(fn(&Token) -> bool),
    OneOf(Choice),
}

impl Shape {
    /// Shapes are constants whose examples run as tests, so a malformed one panics.
    pub(super) fn parse(notation: &'static str, classes: Classes) -> Self {
        let mut captures = 0;
        let choice = |text| Choice::parse(text, classes);
        let element = |text: &'static str| match text {
            "^" => Element::Start,
            "$" => Element::End,
            "@" => Element::Focus,
            "{" => Element::Open(captures),
            "}" => {
                captures += 1;
                Element::Close(captures - 1)
            }
            _ => {
                if let Some(gap) = text.strip_prefix("..") {
                    let (most, stops) = gap.split_once('!').unwrap_or((gap, ""));
                    Element::Gap { most: most.parse().expect("a gap has a bound"), stops: choice(stops) }
                } else if let Some((inner, after)) = text.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
                    Element::Choice {
                        choice: choice(inner),
                        least: 0,
                        most: if after == "*" { MOST_REPEATS } else { 1 },
                    }
                } else if let Some(unwanted) = text.strip_prefix('!').filter(|rest| !rest.is_empty()) {
                    Element::NotBefore(choice(unwanted))
                } else {
                    Element::Choice { choice: choice(text), least: 1, most: 1 }
                }
            }
        };
        Self(notation.split_whitespace().map(element).collect())
    }

    /// The choices without which it cannot match.
    pub(super) fn required(&self) -> impl Iterator<Item = &Choice> {
        self.0.iter().filter_map(|element| match element {
            Element::Choice { choice, least: 1.., .. } => Some(choice),
            _ => None,
        })
    }

    /// The choices of which one must take the very first token. None if it may match whatever comes first.
    pub(super) fn openings(&self) -> Option<Vec<&Choice>> {
        let [Element::Start, elements @ ..] = &self.0[..] else { return None };
        let mut choices = Vec::new();
        for element in elements {
            match element {
                Element::Choice { choice, least: 0, .. } => choices.push(choice),
                Element::Choice { choice, .. } => return Some([choices, vec![choice]].concat()),
                Element::NotBefore(_) | Element::Open(_) | Element::Close(_) => {}
                Element::Gap { .. } | Element::Start | Element::End | Element::Focus => break,
            }
        }
        None
    }

    /// The matches from left to right, one for each token at which one starts.
    pub(super) fn matches<'a>(&'a self, tokens: &'a [Token], focus: Range<usize>) -> impl Iterator<Item = Matched> {
        let starts = match (self.0.first(), self.0.iter().position(|it| matches!(it, Element::Focus))) {
            (None | Some(Element::Start), _) => 0..1,
            (_, Some(place)) => {
                focus.start.saturating_sub(self.0[..place].iter().map(Element::most_tokens).sum())..focus.start + 1
            }
            _ => 0..tokens.len(),
        };
        let mut search = Search { tokens, focus, matched: Matched::default() };
        starts.filter_map(move |start| {
            search.matched.whole = start..search.end_of(&self.0, start)?;
            Some(search.matched.clone())
        })
    }
}

impl Element {
    fn most_tokens(&self) -> usize {
        match self {
            Self::Choice { choice, most, .. } => most * choice.longest,
            Self::Gap { most, .. } => *most,
            _ => 0,
        }
    }
}

struct Search<'a> {
    tokens: &'a [Token<'a>],
    focus: Range<usize>,
    matched: Matched,
}

impl Search<'_> {
    fn end_of(&mut self, elements: &[Element], at: usize) -> Option<usize> {
        let Some((element, rest)) = elements.split_first() else { return Some(at) };
        let ahead = &self.tokens[at..];
        let next = match element {
            Element::Choice { choice, least, most } => return self.repeat(choice, *least, *most, rest, at),
            Element::Gap { most, stops } => {
                let room = (0..ahead.len().min(*most)).take_while(|&skip| !stops.opens(&ahead[skip..])).count();
                return (at..=at + room).find_map(|next| self.end_of(rest, next));
            }
            Element::NotBefore(choice) => (!choice.opens(ahead)).then_some(at),
            Element::Start => (at == 0).then_some(at),
            Element::End => ahead.iter().all(Token::is_mark).then_some(at),
            Element::Focus => (at == self.focus.start).then_some(self.focus.end),
            Element::Open(capture) => {
                self.matched.captures[*capture].start = at;
                Some(at)
            }
            Element::Close(capture) => {
                self.matched.captures[*capture].end = at;
                Some(at)
            }
        };
        self.end_of(rest, next?)
    }

    /// Takes as many repeats as leave the rest able to match.
    fn repeat(&mut self, choice: &Choice, least: usize, most: usize, rest: &[Element], at: usize) -> Option<usize> {
        let mut lengths = if most > 0 { choice.lengths(&self.tokens[at..]) } else { 0 };
        while let Some(longest) = lengths.checked_ilog2() {
            if let Some(end) = self.repeat(choice, 0, most - 1, rest, at + longest as usize) {
                return Some(end);
            }
            lengths ^= 1 << longest;
        }
        if least == 0 { self.end_of(rest, at) } else { None }
    }
}

impl Choice {
    fn parse(text: &'static str, classes: Classes) -> Self {
        let mut choice = Self::default();
        choice.add(text, classes);
        choice
    }

    fn add(&mut self, text: &'static str, classes: Classes) {
        for alternative in text.split('|').map(str::trim).filter(|alternative| !alternative.is_empty()) {
            if let Some(Class::OneOf(alternatives)) = class_named(alternative, classes) {
                self.add(alternatives, classes);
                continue;
            }
            let parts = if alternative == "_" { vec!["_"] } else { alternative.split('_').collect() };
            let phrase: Phrase = parts.into_iter().map(|part| TokenTest::parse(part, classes)).collect();
            self.longest = self.longest.max(phrase.iter().map(TokenTest::most_tokens).sum());
            match phrase[0] {
                TokenTest::Word(word) => self.by_first_word.entry(word).or_default().push(phrase),
                _ => self.others.push(phrase),
            }
        }
    }

    /// How many tokens the alternatives that fit here take: bit N is set if one takes N.
    fn lengths(&self, tokens: &[Token]) -> u32 {
        let Some(first) = tokens.first() else { return 0 };
        let mut lengths = 0;
        for phrases in [self.by_first_word.get(&*first.word).map_or(&[][..], Vec::as_slice), &self.others] {
            for phrase in phrases {
                let length = phrase.iter().try_fold(0, |at, test| Some(at + test.length(&tokens[at..])?));
                lengths |= length.map_or(0, |length| 1 << length);
            }
        }
        lengths
    }

    pub(super) fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.by_first_word.values().flatten().chain(&self.others)
    }

    fn opens(&self, tokens: &[Token]) -> bool {
        self.lengths(tokens) != 0
    }
}

fn class_named(name: &str, classes: Classes) -> Option<Class> {
    classes.iter().find(|(known, _)| *known == name).map(|(_, class)| *class)
}

impl TokenTest {
    fn parse(text: &'static str, classes: Classes) -> Self {
        if !text.starts_with(|first: char| first.is_ascii_uppercase()) {
            return if text == "_" { Self::Any } else { text.strip_prefix('*').map_or(Self::Word(text), Self::Ending) };
        }
        match class_named(text, classes) {
            Some(Class::Words(words)) => Self::Among(words),
            Some(Class::Test(test)) => Self::Passes(test),
            Some(Class::OneOf(alternatives)) => Self::OneOf(Choice::parse(alternatives, classes)),
            None => panic!("the table has no class {text}"),
        }
    }

    fn most_tokens(&self) -> usize {
        if let Self::OneOf(choice) = self { choice.longest } else { 1 }
    }

    /// How many of the tokens it takes, if it passes.
    fn length(&self, tokens: &[Token]) -> Option<usize> {
        let token = tokens.first()?;
        let passes = match self {
            Self::Any => true,
            Self::Word(word) => token.word == *word,
            Self::Ending(ending) => token.word.len() > ending.len() + 1 && token.word.ends_with(ending),
            Self::Among(words) => token.among(words),
            Self::Passes(test) => test(token),
            Self::OneOf(choice) => return choice.lengths(tokens).checked_ilog2().map(|longest| longest as usize),
        };
        passes.then_some(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prose::tokens;

    const CLASSES: Classes = &[("NEVER", Class::OneOf("never|do_not")), ("CODE", Class::Test(|token| token.code))];

    /// The first capture of the first match, with the third token as the focus.
    fn captured(notation: &'static str, text: &str) -> Option<String> {
        let tokens = tokens(text);
        let matched = Shape::parse(notation, CLASSES).matches(&tokens, 2..3).next()?;
        Some(tokens[matched.captures[0].clone()].iter().map(|token| token.text).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_element_matches_what_its_table_says() {
        for (notation, text, expected) in [
            ("NEVER [ever|even]* { _ }", "Please do not ever even push.", Some("push")),
            ("^ NEVER { _ }", "Please never push.", None),
            ("avoid { *ing } [it] $", "Avoid pushing it!", Some("pushing")),
            ("avoid { *ing } $", "Avoid pushing it!", None),
            ("run { ..3 } CODE", "Run the usual `make`", Some("the usual")),
            ("run { ..1 } CODE", "Run the usual `make`", None),
            ("run { ..3!, } CODE", "Run, then `make`", None),
            ("NEVER !forget { _ }", "Never forget it, and never push", Some("push")),
            ("{ _ } the @ tool", "Use the Read tool", Some("Use")),
            ("{ _ } @", "Use the Read tool", Some("the")),
        ] {
            assert_eq!(captured(notation, text).as_deref(), expected, "{notation} on {text}");
        }
    }
}
