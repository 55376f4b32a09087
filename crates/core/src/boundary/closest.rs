//! Finds the sentence of a task that comes closest to a line of the person's, and so may be its paraphrase.

use super::withheld::cut;
use crate::prose::words::Words;
use crate::text::{distinct, is_unspaced};
use crate::{Delegation, InputSpan, PartKind, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::BuildHasher;

/// Shorter words are mostly grammar, which any two sentences share.
const SHORTEST_CONTENT_WORD: usize = 4;
/// Words that start with this many of the same letters count as one, so "changes" is "changing".
const STEM_BYTES: usize = 5;

static GRAMMAR: Words = Words::new(
    "about after also always anything been before both could does each ever from have here into just make more must never \
     only other please should some sure than that their them then there these they this those what when where which will \
     with would your",
);

#[derive(Clone, Copy)]
pub(crate) struct Closest {
    pub at: InputSpan,
    /// It has at least two in three of the line's words.
    pub is_most_of_it: bool,
}

#[derive(Default)]
pub(crate) struct Sentences {
    sentences: Vec<InputSpan>,
    /// For each word a linked list of the sentences in which it stands: its head, and each link's sentence and next.
    last_places: FxHashMap<u64, usize>,
    places: Vec<(usize, Option<usize>)>,
}

impl Sentences {
    pub(crate) fn of_task(delegation: &Delegation) -> Self {
        let mut task = Self::default();
        for (part, text) in
            delegation.parts(PartKind::Task).filter_map(|(index, part)| Some((index, part.text.as_deref()?)))
        {
            task.last_places.reserve(text.len().min(1 << 16) / 8);
            let ends = (0..text.len())
                .filter(|&at| matches!(text.as_bytes()[at..], [b'\n', ..] | [b'.' | b'!' | b'?', b' ', ..]));
            for span in cut(text, Span::new(0, text.len()), ends) {
                content_words(span.of(text)).for_each(|word| task.add(word));
                task.sentences.push(InputSpan { part, span });
            }
        }
        task
    }

    fn add(&mut self, word: u64) {
        let (sentence, earlier) = (self.sentences.len(), self.last_places.get(&word).copied());
        if earlier.is_none_or(|earlier| self.places[earlier].0 != sentence) {
            self.last_places.insert(word, self.places.len());
            self.places.push((sentence, earlier));
        }
    }

    pub(crate) fn closest(&self, text: &str) -> Option<Closest> {
        self.closest_to(&distinct(content_words(text)))
    }

    /// `words` are a line's, each once.
    pub(super) fn closest_to(&self, words: &[u64]) -> Option<Closest> {
        let mut shared = Vec::new();
        for word in words {
            let mut place = self.last_places.get(word).copied();
            while let Some((sentence, earlier)) = place.map(|place| self.places[place]) {
                shared.push(sentence);
                place = earlier;
            }
        }
        shared.sort_unstable();
        let most = shared.chunk_by(usize::eq).min_by_key(|words| Reverse(words.len()))?;
        let is_most_of_it = most.len() * 3 >= words.len() * 2;
        let is_close = most.len() >= 2 && most.len() * 5 >= words.len();
        (is_close || is_most_of_it).then(|| Closest { at: self.sentences[most[0]], is_most_of_it })
    }
}

/// A hash of each word that carries meaning. In a script without spaces, each character is a word.
pub(super) fn content_words(text: &str) -> impl Iterator<Item = u64> {
    text.split(|character: char| !character.is_alphanumeric()).flat_map(|word| {
        let is_spaced = word.is_ascii() || !word.contains(is_unspaced);
        let characters = (if is_spaced { "" } else { word }).chars().map(u64::from);
        characters.chain((is_spaced && word.len() >= SHORTEST_CONTENT_WORD).then(|| meaning(word)).flatten())
    })
}

fn meaning(word: &str) -> Option<u64> {
    let word =
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) { Cow::from(word) } else { word.to_lowercase().into() };
    let stem = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(&word);
    // The commonest ways in which an orchestrator rewords an order.
    let stem = match &stem[..stem.floor_char_boundary(STEM_BYTES)] {
        "touch" | "edit" | "modif" | "alter" => "chang",
        "publi" => "push",
        "remov" => "delet",
        "migra" => "schem",
        "packa" | "libra" => "depen",
        stem => stem,
    };
    (!GRAMMAR.has(&word)).then(|| FxBuildHasher.hash_one(stem))
}
