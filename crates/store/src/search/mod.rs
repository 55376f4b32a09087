//! Full-text search: what is indexed, what a query means, and why a delegation matched.

mod searchable;

pub(crate) use searchable::{PendingWords, Searchable, between_slashes};

use crate::{Filter, Result, Store};
use searchable::{definition_text, own_texts, person_said, touched_files};
use std::borrow::Cow;
use told_core::text::{flattened, is_unspaced, start_of};
use told_core::{EffectKind, Span};

/// A shorter word is not taken as the start of longer ones: that would match everything, slowly.
const SHORTEST_PREFIX: usize = 3;
const BYTES_BEFORE: usize = 50;
const EXCERPT_BYTES: usize = 180;

told_core::exported! {
    /// One line around the first match.
    pub struct Excerpt {
        /// Where it is: such as task, reply, file, command, definition or person.
        pub field: String,
        pub text: String,
        pub marks: Vec<Span>,
    }
}

/// A word or a quoted phrase of a query. A delegation matches when it has all of them.
pub(crate) struct Term {
    /// As it was typed, for matching ids and names.
    pub text: String,
    words: Vec<String>,
    is_prefix: bool,
}

impl Term {
    /// Any text is a query: quotes group words, and other punctuation only separates them.
    pub fn parse(query: &str) -> Vec<Self> {
        let query = spaced_with(query, "-");
        let pieces = query.split(['"', '“', '”']).enumerate().flat_map(|(index, piece)| match index % 2 {
            0 => piece.split_whitespace().map(|word| (word, false)).collect(),
            _ => vec![(piece, true)],
        });
        let terms = pieces.filter_map(|(piece, is_quoted)| {
            let words: Vec<String> = word_spans(piece).map(|word| word.of(piece).to_string()).collect();
            let is_prefix = !is_quoted && words.last()?.chars().count() >= SHORTEST_PREFIX;
            (!words.is_empty()).then_some(Self { text: piece.into(), words, is_prefix })
        });
        terms.collect()
    }

    /// In FTS5's syntax. Words hold no quotes, so nothing in them is syntax.
    pub fn expression(&self) -> String {
        format!("\"{}\"{}", self.words.join(" "), if self.is_prefix { "*" } else { "" })
    }

    fn find<'a>(&'a self, text: &'a str, words: &'a [Span]) -> impl Iterator<Item = Span> + 'a {
        let matches = move |stretch: &&[Span]| {
            stretch.iter().zip(&self.words).enumerate().all(|(index, (found, wanted))| {
                let mut found = found.of(text).chars().flat_map(char::to_lowercase);
                wanted.chars().flat_map(char::to_lowercase).all(|character| found.next() == Some(character))
                    && (self.is_prefix && index + 1 == stretch.len() || found.next().is_none())
            })
        };
        words
            .windows(self.words.len())
            .filter(matches)
            .map(|found| Span::new(found[0].start, found[found.len() - 1].end))
    }
}

impl Store {
    /// Where the delegation has the words of `query`.
    pub fn excerpt(&self, id: &str, query: &str) -> Result<Option<Excerpt>> {
        let (facts, terms) = (self.delegation(id)?.facts, Term::parse(query));
        let definition = definition_text(&facts);
        let person = person_said(&facts).map(|text| ("person", &**text));
        let fields = own_texts(&facts).chain(person).chain(definition.as_deref().map(|text| ("definition", text)));
        let excerpts = fields.filter_map(|(field, text)| excerpt(field, &flattened(text), &terms));
        // The first of those that show most of the query says best why it matched.
        Ok(excerpts.min_by_key(|(shown_terms, _)| std::cmp::Reverse(*shown_terms)).map(|(_, excerpt)| excerpt))
    }

    /// What the delegation did to the files that the filter asks for: changes first, and each file once.
    pub fn touched(&self, id: &str, filter: &Filter) -> Result<Vec<(EffectKind, String)>> {
        let Some(sought) = filter.changed.as_deref().or(filter.file.as_deref()).map(between_slashes) else {
            return Ok(Vec::new());
        };
        let facts = self.delegation(id)?.facts;
        let mut files: Vec<_> =
            touched_files(&facts).filter(|(_, path)| between_slashes(path).contains(&sought)).collect();
        files.sort_by_key(|(kind, _)| *kind == EffectKind::Read);
        let mut seen = rustc_hash::FxHashSet::default();
        files.retain(|(kind, path)| {
            seen.insert(path.clone()) && (filter.changed.is_none() || *kind != EffectKind::Read)
        });
        Ok(files)
    }
}

/// With the number of terms that it shows.
fn excerpt(field: &str, text: &str, terms: &[Term]) -> Option<(usize, Excerpt)> {
    let words: Vec<Span> = word_spans(text).collect();
    let mut marks: Vec<Span> = terms.iter().flat_map(|term| term.find(text, &words)).collect();
    marks.sort();
    marks.dedup_by(|later, earlier| later.start < earlier.end);
    let first = *marks.first()?;
    let start = match first.start.checked_sub(BYTES_BEFORE) {
        Some(earliest) => words.iter().find(|word| word.start >= earliest)?.start,
        None => 0,
    };
    let end = text.floor_char_boundary(start + EXCERPT_BYTES).max(first.end);
    let (opening, closing) = (if start > 0 { "…" } else { "" }, if end < text.len() { "…" } else { "" });
    let moved = |mark: &Span| Span::new(mark.start - start + opening.len(), mark.end - start + opening.len());
    let shown_terms = terms.iter().filter(|term| term.find(text, &words).any(|mark| mark.end <= end)).count();
    let excerpt = Excerpt {
        field: field.into(),
        text: format!("{opening}{}{closing}", &text[start..end]),
        marks: marks.iter().filter(|mark| mark.end <= end).map(moved).collect(),
    };
    Some((shown_terms, excerpt))
}

/// The text with each character of a script that has no spaces set apart, so that words inside it are found.
pub(crate) fn spaced(text: &str) -> Cow<'_, str> {
    spaced_with(text, " ")
}

fn spaced_with<'a>(text: &'a str, separator: &str) -> Cow<'a, str> {
    let mut wide = text.as_bytes().chunks(64).zip((0..).step_by(64)).filter(|(chunk, _)| !chunk.is_ascii());
    if !wide.any(|(_, at)| start_of(&text[text.floor_char_boundary(at)..], 72).chars().any(is_unspaced)) {
        return text.into();
    }
    let mut spaced = String::with_capacity(text.len() * 2);
    for character in text.chars() {
        let gap = if is_unspaced(character) { separator } else { "" };
        spaced.extend(gap.chars().chain([character]).chain(gap.chars()));
    }
    spaced.into()
}

fn word_spans(text: &str) -> impl Iterator<Item = Span> {
    let is_in_word = |character: char| character.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&character);
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|&(_, character)| is_in_word(character))?;
        let continues =
            |&(_, character): &(usize, char)| !is_unspaced(first) && is_in_word(character) && !is_unspaced(character);
        while characters.next_if(continues).is_some() {}
        Some(Span::new(start, characters.peek().map_or(text.len(), |&(end, _)| end)))
    })
}
