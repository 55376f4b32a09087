//! What did not cross: the person's own lines, and what reached the child by other routes.

use super::passages::Reached;
use super::words;
use crate::text::{start_of, trimmed};
use crate::{
    CrossedTurn, Delegation, InputSpan, LateArrival, LateRoute, Outcome, PartKind, Span, Turn, TurnRole, WithheldLine,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

/// A longer stretch is a paste, and is listed as one.
const MOST_LINES_APART: usize = 12;
/// Shorter words are mostly grammar, which any two sentences share.
const SHORTEST_CONTENT_WORD: usize = 4;
const GRAMMAR: &str = "about after also been before both could does don't each from have here into just more only other \
    please should some than that their them then there these they this those what when where which will with would your";
const COMPARED_RESULT_BYTES: usize = 200;

pub(super) fn lines(turns: &[Turn], delegation: &Delegation, crossed: &[CrossedTurn]) -> Vec<WithheldLine> {
    let task = TaskSentences::of(delegation);
    let mut lines = Vec::new();
    for turn in delegation.window_turns().filter(|&turn| turns[turn].role == TurnRole::Person) {
        let text = &*turns[turn].text;
        let copied = crossed.iter().find(|copy| copy.turn == turn).map_or(&[][..], |copy| &copy.spans);
        let starts = std::iter::once(0).chain(copied.iter().map(|span| span.end));
        for (start, end) in starts.zip(copied.iter().map(|span| span.start).chain([text.len()])) {
            let stretch = Span::new(start, end);
            let apart = cut(text, stretch, |at| text.as_bytes()[at] == b'\n');
            let spans = if apart.len() > MOST_LINES_APART { vec![trimmed(text, stretch)] } else { apart };
            lines.extend(spans.into_iter().map(|span| WithheldLine {
                turn,
                span,
                closest: task.closest(span.of(text)),
            }));
        }
    }
    lines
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
    /// The sentences in which each word stands.
    places: FxHashMap<u64, Vec<usize>>,
}

impl TaskSentences {
    fn of(delegation: &Delegation) -> Self {
        let mut task = Self::default();
        for (part, text) in
            delegation.parts(PartKind::Task).filter_map(|(index, part)| Some((index, part.text.as_deref()?)))
        {
            let ends_sentence =
                |at: usize| matches!(text.as_bytes()[at..], [b'\n', ..] | [b'.' | b'!' | b'?', b' ', ..]);
            for span in cut(text, Span::new(0, text.len()), ends_sentence) {
                content_words(span.of(text))
                    .into_iter()
                    .for_each(|word| task.places.entry(word).or_default().push(task.sentences.len()));
                task.sentences.push(InputSpan { part, span });
            }
        }
        task
    }

    fn closest(&self, line: &str) -> Option<InputSpan> {
        let words = content_words(line);
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for &sentence in words.iter().filter_map(|word| self.places.get(word)).flatten() {
            *shared.entry(sentence).or_default() += 1;
        }
        let (sentence, count) =
            shared.into_iter().max_by_key(|&(sentence, count)| (count, std::cmp::Reverse(sentence)))?;
        (count >= 2 && count * 5 >= words.len()).then(|| self.sentences[sentence])
    }
}

fn content_words(text: &str) -> Vec<u64> {
    static GRAMMAR_HASHES: LazyLock<FxHashSet<u64>> =
        LazyLock::new(|| words::split(GRAMMAR).iter().map(|word| word.hash).collect());
    let words = words::split(text);
    let is_long = |word: &&[words::Word]| words::span(word).len() >= SHORTEST_CONTENT_WORD || words::weight(word) == 0;
    let mut hashes: Vec<u64> = words
        .chunks(1)
        .filter(is_long)
        .map(|word| word[0].hash)
        .filter(|hash| !GRAMMAR_HASHES.contains(hash))
        .collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The pieces of a stretch that have words, each ending at a byte for which `ends` holds.
fn cut(text: &str, stretch: Span, ends: impl Fn(usize) -> bool) -> Vec<Span> {
    let mut start = stretch.start;
    let cuts = stretch.range().filter(|&at| ends(at)).map(|at| at + 1).chain([stretch.end]);
    let pieces = cuts.map(|end| trimmed(text, Span::new(std::mem::replace(&mut start, end), end)));
    pieces.filter(|piece| piece.of(text).contains(char::is_alphanumeric)).collect()
}
