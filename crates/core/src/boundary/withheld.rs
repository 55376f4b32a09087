//! What did not cross: the person's own lines, and what reached the child by other routes.

use super::Overlap;
use super::passages::Reached;
use super::words::{self, Word};
use crate::text::{distinct, start_of, trimmed};
use crate::{
    CrossedTurn, Delegation, InputSpan, LateArrival, LateRoute, Outcome, PartKind, Span, Turn, TurnRole, WithheldLine,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::LazyLock;

/// A longer stretch is a paste, and is listed as one.
const MOST_LINES_APART: usize = 12;
/// Shorter words are mostly grammar, which any two sentences share.
const SHORTEST_CONTENT_WORD: usize = 4;
const GRAMMAR: &str = "about after also been before both could does don't each from have here into just more only other \
    please should some than that their them then there these they this those what when where which will with would your";
const COMPARED_RESULT_BYTES: usize = 200;

/// A line of the person's, with each of its words once.
pub(super) type Line = (Span, Vec<u64>);

pub(super) fn lines(overlap: &Overlap, delegation: &Delegation, crossed: &[CrossedTurn]) -> Vec<WithheldLine> {
    let task = LazyCell::new(|| TaskSentences::of(delegation));
    let mut withheld = Vec::new();
    for turn in delegation.window_turns().filter(|&turn| overlap.turns[turn].role == TurnRole::Person) {
        let text = &*overlap.turns[turn].text;
        let lines = match crossed.iter().find(|copy| copy.turn == turn) {
            Some(copy) => &lines_outside(text, &copy.spans),
            None => overlap.scans[turn].lines.get_or_init(|| lines_outside(text, &[])),
        };
        withheld.extend(lines.iter().map(|(span, words)| WithheldLine {
            turn,
            span: *span,
            closest: task.closest(words),
        }));
    }
    withheld
}

fn lines_outside(text: &str, copied: &[Span]) -> Vec<Line> {
    let starts = std::iter::once(0).chain(copied.iter().map(|span| span.end));
    let spans = starts.zip(copied.iter().map(|span| span.start).chain([text.len()])).flat_map(|(start, end)| {
        let stretch = Span::new(start, end);
        let apart = cut(text, stretch, stretch.range().filter(|&at| text.as_bytes()[at] == b'\n'));
        if apart.len() > MOST_LINES_APART { vec![trimmed(text, stretch)] } else { apart }
    });
    spans.map(|span| (span, distinct(content_words(span.of(text), &mut Vec::new())))).collect()
}

pub(super) fn reached_later(
    turns: &[Turn],
    delegation: &Delegation,
    at_first: &Reached,
    in_follow_ups: &Reached,
) -> Vec<LateArrival> {
    let worked = delegation.calls().map(|(_, call)| call).filter(|call| call.outcome == Outcome::Worked);
    let own_results: FxHashSet<(&str, &str, &str)> = worked
        .filter_map(|call| {
            Some((&*call.tool, call.subject.as_deref()?, start_of(call.result.as_ref()?, COMPARED_RESULT_BYTES)))
        })
        .collect();
    let was_read = |turn: &Turn| {
        let call = turn.name.as_deref().zip(turn.subject.as_deref()).filter(|_| turn.role == TurnRole::Result);
        call.is_some_and(|(tool, subject)| {
            own_results.contains(&(tool, subject, start_of(&turn.text, COMPARED_RESULT_BYTES)))
        })
    };
    let arrival = |turn: usize| match in_follow_ups.contains_key(&turn) {
        true => Some(LateArrival { turn, through: LateRoute::FollowUp }),
        false => was_read(&turns[turn]).then_some(LateArrival { turn, through: LateRoute::OwnReading }),
    };
    delegation.window_turns().filter(|turn| !at_first.contains_key(turn)).filter_map(arrival).collect()
}

#[derive(Default)]
struct TaskSentences {
    sentences: Vec<InputSpan>,
    /// For each word a linked list of the sentences in which it stands: its head, and each link's sentence and next.
    last_places: FxHashMap<u64, usize>,
    places: Vec<(usize, Option<usize>)>,
}

impl TaskSentences {
    fn of(delegation: &Delegation) -> Self {
        let (mut task, mut buffer) = (Self::default(), Vec::new());
        for (part, text) in
            delegation.parts(PartKind::Task).filter_map(|(index, part)| Some((index, part.text.as_deref()?)))
        {
            task.last_places.reserve(text.len().min(1 << 16) / 8);
            let ends = (0..text.len())
                .filter(|&at| matches!(text.as_bytes()[at..], [b'\n', ..] | [b'.' | b'!' | b'?', b' ', ..]));
            for span in cut(text, Span::new(0, text.len()), ends) {
                content_words(span.of(text), &mut buffer).for_each(|word| task.add(word));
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

    /// `words` are a line's, each once.
    fn closest(&self, words: &[u64]) -> Option<InputSpan> {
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
        (most.len() >= 2 && most.len() * 5 >= words.len()).then(|| self.sentences[most[0]])
    }
}

fn content_words<'a>(text: &str, buffer: &'a mut Vec<Word>) -> impl Iterator<Item = u64> + use<'a> {
    static GRAMMAR_HASHES: LazyLock<FxHashSet<u64>> =
        LazyLock::new(|| words::split(GRAMMAR).iter().map(|word| word.hash).collect());
    words::split_into(text, buffer);
    let is_long = |word: &&[Word]| words::span(word).len() >= SHORTEST_CONTENT_WORD || words::weight(word) == 0;
    buffer.chunks(1).filter(is_long).map(|word| word[0].hash).filter(|hash| !GRAMMAR_HASHES.contains(hash))
}

/// The pieces of a stretch that have words, each ending with the byte at one of `ends`.
fn cut(text: &str, stretch: Span, ends: impl IntoIterator<Item = usize>) -> Vec<Span> {
    let mut start = stretch.start;
    let cuts = ends.into_iter().map(|at| at + 1).chain([stretch.end]);
    let pieces = cuts.map(|end| trimmed(text, Span::new(std::mem::replace(&mut start, end), end)));
    pieces.filter(|piece| piece.of(text).contains(char::is_alphanumeric)).collect()
}
