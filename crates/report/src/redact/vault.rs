//! The secret values of one report, each with its placeholder, and every place where they stand.
//!
//! A value found once by its shape or context is masked wherever it recurs: bare, JSON-escaped, cut short, or in part.

use super::detect::{is_cut, secrets, without_escapes};
use super::edits::Edits;
use super::{Replaced, SecretKind, names, strings};
use crate::Report;
use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use told_core::Span;

/// A shorter value would also match ordinary words, so it is masked only where its context shows what it is.
const SHORTEST_SPREAD: usize = 6;
/// Any twice this many bytes of a key hold one of its pieces, and are recognised by it.
const PIECE: usize = 12;
const ANY_SPACE: &str = r"(?:\s|\\[nrt])+";
/// Passwords that tutorials use, which are also the names of things.
const DEFAULT_PASSWORDS: &[&str] = &["postgres", "example", "default", "testing", "docker", "rabbitmq", "development"];

struct Secret {
    kind: SecretKind,
    /// Its index in `replaced`, once it has been masked somewhere. What never leaves gets no number.
    entry: Option<usize>,
}

/// A string to search for, and what finding it means.
enum Needle {
    Whole(usize),
    Name(usize),
    Piece { secret: usize, value: std::sync::Arc<str>, offset: usize },
}

#[derive(Default)]
pub(super) struct Vault {
    secrets: Vec<Secret>,
    /// Every spelling of every secret. Sorted, so that the start of one finds it.
    spellings: BTreeMap<String, usize>,
    needles: Vec<Needle>,
    searcher: Option<AhoCorasick>,
    hidden: Vec<(Regex, usize)>,
    /// The report's own ids, a line each.
    ids: String,
    replaced: Vec<Replaced>,
    masks: FxHashMap<String, Edits>,
}

impl Vault {
    /// `earlier` is what an earlier export replaced, whose placeholders stay taken.
    pub fn learn(report: &Report, hide: &[String], home: Option<&str>, earlier: Vec<Replaced>) -> Self {
        let ids = report.delegations().flat_map(|(run, child)| [run.info.id.as_str(), "\n", &child.facts.id, "\n"]);
        let mut vault = Self { ids: ids.collect(), replaced: earlier, ..Self::default() };
        let texts = strings::distinct(report);
        let mut found: Vec<_> = (texts.par_iter())
            .flat_map_iter(|text| {
                vault.detect(text).into_iter().map(|(span, kind)| (is_cut(text, span.end), span.of(text), kind))
            })
            .collect();
        let own_name = home.and_then(|home| home.rsplit(['/', '\\']).find(|name| !name.is_empty()));
        found.extend(own_name.map(|name| (false, name, SecretKind::User)));
        // Whole values before cut ones and long before short, so that a beginning finds what it is the beginning of.
        found.sort_unstable_by_key(|&(cut, value, kind)| (cut, std::cmp::Reverse(value.len()), value, kind));
        found.dedup();
        for (cut, value, kind) in found {
            vault.identify(value, kind, cut);
        }
        for words in hide.iter().filter(|words| !words.trim().is_empty()) {
            // Words that were copied from a preview of JSON still have its escapes.
            let spellings =
                [Some(words.clone()), unescaped(words)].into_iter().flatten().filter(|it| !it.trim().is_empty());
            let spaced =
                |words: String| words.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(ANY_SPACE);
            let source = spellings.map(spaced).collect::<Vec<_>>().join("|");
            let finder = RegexBuilder::new(&source).case_insensitive(true).size_limit(usize::MAX).build();
            let secret = vault.identify(words.trim(), SecretKind::Hidden, false);
            vault.hidden.push((finder.expect("the words are escaped"), secret));
        }
        vault.index();
        vault
    }

    pub fn mask(&mut self, text: &str) -> &Edits {
        if !self.masks.contains_key(text) {
            let mut edits = Edits::default();
            for (span, secret) in outermost(self.places(text)) {
                // Line breaks stay, so that line numbers do.
                let breaks = "\n".repeat(span.of(text).matches('\n').count());
                edits.replace(span, self.placeholder(secret) + &breaks);
            }
            self.masks.insert(text.to_owned(), edits);
        }
        &self.masks[text]
    }

    pub fn into_replaced(self) -> Vec<Replaced> {
        self.replaced
    }

    fn detect(&self, text: &str) -> Vec<(Span, SecretKind)> {
        let hits = secrets(text).into_iter().filter(|hit| !hit.guessed || !self.ids.contains(hit.span.of(text)));
        outermost(hits.map(|hit| (hit.span, hit.kind)).collect())
    }

    /// The secret that has this value, which is added if it is new.
    fn identify(&mut self, value: &str, kind: SecretKind, cut: bool) -> usize {
        let mut spellings = vec![value.to_owned()];
        spellings.extend(unescaped(value));
        match kind {
            SecretKind::User => spellings.extend(names::spellings(value)),
            SecretKind::Email => spellings.push(value.replace("%40", "@")),
            _ => spellings.extend(serde_json::to_string(value).map(|json| json[1..json.len() - 1].to_owned())),
        }
        let known = spellings.iter().find_map(|spelling| self.spellings.get(spelling).copied());
        if let Some(secret) = self.begun_by(value).filter(|_| cut && known.is_none()) {
            return secret;
        }
        let secret = known.unwrap_or_else(|| {
            self.secrets.push(Secret { kind, entry: None });
            self.secrets.len() - 1
        });
        for spelling in spellings {
            self.spellings.entry(spelling).or_insert(secret);
        }
        secret
    }

    fn begun_by(&self, start: &str) -> Option<usize> {
        let from = (std::ops::Bound::Included(start), std::ops::Bound::Unbounded);
        let (value, &secret) = self.spellings.range::<str, _>(from).next()?;
        value.starts_with(start).then_some(secret)
    }

    fn index(&mut self) {
        let mut needles = BTreeMap::new();
        for (value, &secret) in &self.spellings {
            let bytes = value.as_bytes();
            match self.secrets[secret].kind {
                SecretKind::User if names::is_personal(value) => _ = needles.insert(bytes, Needle::Name(secret)),
                SecretKind::User | SecretKind::Email | SecretKind::Hidden => {}
                _ if value.len() < SHORTEST_SPREAD || DEFAULT_PASSWORDS.contains(&value.as_str()) => {}
                SecretKind::Key | SecretKind::PrivateKey if value.len() >= 2 * PIECE => {
                    needles.insert(bytes, Needle::Whole(secret));
                    let value: std::sync::Arc<str> = value.as_str().into();
                    let pieces = bytes.chunks_exact(PIECE).enumerate();
                    // The words of a key's armour are in every such key, and in prose about them.
                    for (index, piece) in pieces.filter(|(_, piece)| !piece.contains(&b' ')) {
                        let piece_of = || Needle::Piece { secret, value: value.clone(), offset: index * PIECE };
                        needles.entry(piece).or_insert_with(piece_of);
                    }
                }
                _ => _ = needles.insert(bytes, Needle::Whole(secret)),
            }
        }
        let searcher = AhoCorasick::builder().ascii_case_insensitive(true).build(needles.keys());
        self.searcher = Some(searcher.expect("a report's secrets fit in memory"));
        self.needles = needles.into_values().collect();
    }

    /// Every place where a secret stands. They may overlap.
    fn places(&mut self, text: &str) -> Vec<(Span, usize)> {
        let hits = self.detect(text).into_iter();
        let mut places: Vec<_> =
            hits.map(|(span, kind)| (span, self.identify(span.of(text), kind, is_cut(text, span.end)))).collect();

        let plain = without_escapes(text);
        let starts_word = |at: usize| [text, &plain].iter().any(|text| !text[..at].ends_with(char::is_alphanumeric));
        let is_word = |span: Span| starts_word(span.start) && !text[span.end..].starts_with(char::is_alphanumeric);
        for found in self.searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(text)) {
            let span = Span::new(found.start(), found.end());
            places.extend(match &self.needles[found.pattern().as_usize()] {
                &Needle::Whole(secret) => (span.len() >= PIECE || is_word(span)).then_some((span, secret)),
                &Needle::Name(secret) => {
                    (is_word(span) && names::is_in_path(text, span.range())).then_some((span, secret))
                }
                Needle::Piece { secret, value, offset } => shared(text, span.start, value, *offset).zip(Some(*secret)),
            });
        }
        for (finder, secret) in &self.hidden {
            let is_placeholder = |span: &Span| self.replaced.iter().any(|old| is_within(text, *span, &old.placeholder));
            let found = finder.find_iter(text).map(|found| Span::new(found.start(), found.end()));
            places.extend(found.filter(|span| !is_placeholder(span)).map(|span| (span, *secret)));
        }
        for cut in text.match_indices('…').map(|(at, _)| at).chain([text.len()]) {
            let starts = text[..cut].char_indices().rev().take(64).skip(SHORTEST_SPREAD - 2).map(|(at, _)| at);
            let begun = starts.filter(|&at| starts_word(at)).filter_map(|at| {
                let secret =
                    self.begun_by(&text[at..cut]).filter(|&secret| self.secrets[secret].kind != SecretKind::User)?;
                // A text may end on a whole word with which some secret happens to begin.
                let is_ordinary = cut == text.len() && text[at..].chars().all(char::is_alphabetic);
                (!is_ordinary).then_some((Span::new(at, cut), secret))
            });
            places.extend(begun);
        }
        places
    }

    fn placeholder(&mut self, secret: usize) -> String {
        let Secret { kind, entry } = &mut self.secrets[secret];
        let entry = *entry.get_or_insert_with(|| {
            let number = self.replaced.iter().filter(|replaced| replaced.kind == *kind).count() + 1;
            self.replaced.push(Replaced { placeholder: kind.placeholder(number), kind: *kind, places: 0 });
            self.replaced.len() - 1
        });
        self.replaced[entry].places += 1;
        self.replaced[entry].placeholder.clone()
    }
}

/// The text as the inside of a JSON string, if it has escapes and is one.
fn unescaped(text: &str) -> Option<String> {
    text.contains('\\').then(|| serde_json::from_str(&format!("\"{text}\"")).ok())?
}

/// The stretch that the text shares with the value where their offsets meet, if it is long enough to matter.
fn shared(text: &str, at: usize, value: &str, offset: usize) -> Option<Span> {
    let ((text_before, text_after), (before, after)) =
        (text.as_bytes().split_at(at), value.as_bytes().split_at(offset));
    let back = text_before.iter().rev().zip(before.iter().rev()).take_while(|(a, b)| a == b).count();
    let forth = text_after.iter().zip(after).take_while(|(a, b)| a == b).count();
    let span = Span::new(text.ceil_char_boundary(at - back), text.floor_char_boundary(at + forth));
    let span = told_core::text::trimmed(text, span);
    (span.len() > PIECE + 4).then_some(span)
}

fn is_within(text: &str, span: Span, placeholder: &str) -> bool {
    text[..span.end]
        .rfind('[')
        .is_some_and(|at| text[at..].starts_with(placeholder) && span.end <= at + placeholder.len())
}

/// In order and without overlaps: of two that overlap, the first grows to cover both.
fn outermost<T: Ord>(mut items: Vec<(Span, T)>) -> Vec<(Span, T)> {
    items.sort_by(|(a, first), (b, second)| (a.start, b.end, first).cmp(&(b.start, a.end, second)));
    items.dedup_by(|(next, _), (first, _)| {
        let overlaps = next.start < first.end;
        first.end = if overlaps { first.end.max(next.end) } else { first.end };
        overlaps
    });
    items
}
