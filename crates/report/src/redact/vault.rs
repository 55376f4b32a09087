//! The secret values of one report, each with its placeholder, and every place where they stand.
//!
//! A value found once by its shape or context is masked wherever it recurs: bare, JSON-escaped, cut short, or in part.
//! An ordinary word is the exception: it is masked only where it stands as a secret.

use super::edits::Edits;
use super::secrets::{self, is_cut, is_ordinary_text, people, starts_word};
use super::{Replaced, SecretKind};
use crate::Report;
use aho_corasick::AhoCorasick;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use told_core::Span;
use told_core::text::is_unspaced;

/// A shorter value would also match ordinary words, so it is masked only where its context shows what it is.
const SHORTEST_SPREAD: usize = 6;
/// Any twice this many bytes of a key hold one of its pieces, and are recognised by it.
const PIECE: usize = 12;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const ANY_SPACE: &str = r"(?:\s|\\[nrt])+";
/// A longer value is data, such as a picture, and searching for its pieces would cost more than the rest of an export.
const LONGEST_SPREAD: usize = 8192;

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
    /// The report's own ids, and the words that they are made of.
    ids: FxHashSet<String>,
    replaced: Vec<Replaced>,
    /// How many placeholders of each kind are taken.
    taken: FxHashMap<SecretKind, usize>,
}

/// The texts of a report, each once.
pub(super) struct Texts<'a> {
    pub leaving: &'a FxHashSet<String>,
    /// What was cut away. It is searched for frames alone, since a value that it names may leave without its name.
    pub staying: &'a FxHashSet<String>,
}

impl Vault {
    /// `earlier` is what an earlier export replaced, whose placeholders stay taken.
    pub fn learn(report: &Report, texts: Texts, hide: &[String], home: Option<&str>, earlier: Vec<Replaced>) -> Self {
        let ids = report.delegations().flat_map(|(run, child)| [&run.info.id, &child.facts.id]);
        let ids = ids.flat_map(|id| id.split([':', '/', '.']).chain([id.as_str()])).map(str::to_owned);
        let mut vault = Self { ids: ids.collect(), replaced: earlier, ..Self::default() };
        vault.replaced.iter().for_each(|replaced| *vault.taken.entry(replaced.kind).or_default() += 1);
        let leaving = texts.leaving.par_iter().map(|text| (text, vault.detect(text)));
        let staying = texts.staying.par_iter().map(|text| (text, vault.without_ids(text, secrets::framed(text))));
        let mut found: Vec<_> = (leaving.chain(staying))
            .flat_map_iter(|(text, hits)| {
                hits.into_iter().map(|(span, kind)| (is_cut(text, span.end), span.of(text), kind))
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

    /// What to replace in the text. Each call counts the places again, so call it once for each different text.
    pub fn mask(&mut self, text: &str) -> Edits {
        let mut edits = Edits::default();
        for (span, secret) in outermost(self.places(text)) {
            // Line breaks stay, so that line numbers do.
            let breaks = "\n".repeat(span.of(text).matches('\n').count());
            edits.replace(span, self.placeholder(secret) + &breaks);
        }
        edits
    }

    pub fn into_replaced(self) -> Vec<Replaced> {
        self.replaced
    }

    fn detect(&self, text: &str) -> Vec<(Span, SecretKind)> {
        outermost(self.without_ids(text, secrets::all(text)))
    }

    fn without_ids(&self, text: &str, hits: Vec<secrets::Hit>) -> Vec<(Span, SecretKind)> {
        let hits = hits.into_iter().filter(|hit| !hit.guessed || !self.ids.contains(hit.span.of(text)));
        hits.map(|hit| (hit.span, hit.kind)).collect()
    }

    /// The secret that has this value, which is added if it is new.
    fn identify(&mut self, value: &str, kind: SecretKind, cut: bool) -> usize {
        let mut spellings = vec![value.to_owned()];
        spellings.extend(unescaped(value));
        match kind {
            SecretKind::User => spellings.extend(people::spellings(value)),
            SecretKind::Email => spellings.push(value.replace("%40", "@")),
            _ if value.len() > LONGEST_SPREAD => {}
            _ => {
                spellings.extend(serde_json::to_string(value).map(|json| json[1..json.len() - 1].to_owned()));
                spellings.push(percent_encoding::percent_decode_str(value).decode_utf8_lossy().into());
                spellings.push(percent_encoding::utf8_percent_encode(value, ENCODED).to_string());
            }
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
                SecretKind::User if people::is_personal(value) => _ = needles.insert(bytes, Needle::Name(secret)),
                SecretKind::User | SecretKind::Email | SecretKind::Hidden => {}
                _ if !spreads(value) => {}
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

        let is_word = |span: Span| starts_word(text, span.start) && !text[span.end..].starts_with(is_word_character);
        for found in self.searcher.iter().flat_map(|searcher| searcher.find_overlapping_iter(text)) {
            let span = Span::new(found.start(), found.end());
            places.extend(match &self.needles[found.pattern().as_usize()] {
                &Needle::Whole(secret) => (span.len() >= PIECE || is_word(span)).then_some((span, secret)),
                &Needle::Name(secret) => {
                    (is_word(span) && people::is_in_path(text, span.range())).then_some((span, secret))
                }
                Needle::Piece { secret, value, offset } => shared(text, span.start, value, *offset).zip(Some(*secret)),
            });
        }
        for (finder, secret) in &self.hidden {
            let is_placeholder = |span: &Span| is_in_placeholder(text, *span);
            let found = finder.find_iter(text).map(|found| Span::new(found.start(), found.end()));
            places.extend(
                found.filter(|span| is_whole_words(text, *span) && !is_placeholder(span)).map(|span| (span, *secret)),
            );
        }
        for cut in text.match_indices('…').map(|(at, _)| text[..at].trim_end_matches('[').len()).chain([text.len()]) {
            let starts = text[..cut].char_indices().rev().take(64).skip(SHORTEST_SPREAD - 2).map(|(at, _)| at);
            let begun = starts.filter(|&at| starts_word(text, at)).filter_map(|at| {
                let secret =
                    self.begun_by(&text[at..cut]).filter(|&secret| self.secrets[secret].kind != SecretKind::User)?;
                // A text may end on a whole word with which some secret happens to begin.
                let is_ordinary = cut == text.len() && text[at..].chars().all(char::is_alphabetic);
                (!is_ordinary && spreads(&text[at..cut])).then_some((Span::new(at, cut), secret))
            });
            places.extend(begun);
        }
        places
    }

    fn placeholder(&mut self, secret: usize) -> String {
        let Secret { kind, entry } = &mut self.secrets[secret];
        let entry = *entry.get_or_insert_with(|| {
            let number = *self.taken.entry(*kind).and_modify(|taken| *taken += 1).or_insert(1);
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

/// Whether the value is masked wherever it recurs, and not only where its frame or its shape gives it away.
fn spreads(value: &str) -> bool {
    (SHORTEST_SPREAD..=LONGEST_SPREAD).contains(&value.len()) && !is_ordinary_text(value)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() && !is_unspaced(character)
}

/// Whether no word runs across either end of the span. A capital after a small letter starts a word, as in `AcmeClient`.
fn is_whole_words(text: &str, span: Span) -> bool {
    let is_edge = |at: usize| {
        let (before, after) = text.split_at(at);
        starts_word(text, at)
            || !after.starts_with(is_word_character)
            || before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase)
    };
    is_edge(span.start) && is_edge(span.end)
}

/// Whether the span lies in a placeholder or an outline's size, which are told's own words.
fn is_in_placeholder(text: &str, span: Span) -> bool {
    static OWN_WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let source = r"^\[(?:(?:private-key|key|password|email|user|hidden)-[0-9]+|outline of [0-9a-z, ]+)\]";
        Regex::new(source).expect("a valid pattern")
    });
    let from = text.ceil_char_boundary(span.start.saturating_sub(64));
    let opening = text[from..span.start].rfind('[').map(|at| from + at);
    opening.is_some_and(|at| OWN_WORDS.find(&text[at..]).is_some_and(|own| span.end <= at + own.end()))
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
