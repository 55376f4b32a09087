//! What did not cross: the person's own lines, and what reached the child by other routes.

use super::Overlap;
use super::closest::{Sentences, content_words};
use super::passages::Reached;
use crate::text::{distinct, start_of, trimmed};
use crate::{CrossedTurn, Delegation, LateArrival, LateRoute, Outcome, Span, Turn, TurnRole, WithheldLine};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// A longer stretch is a paste, and is listed as one.
const MOST_LINES_APART: usize = 12;
const COMPARED_RESULT_BYTES: usize = 200;

/// A line of the person's, with each of its words once.
pub(super) type Line = (Span, Vec<u64>);

pub(super) fn lines(overlap: &Overlap, delegation: &Delegation, crossed: &[CrossedTurn]) -> Vec<WithheldLine> {
    let task = LazyCell::new(|| Sentences::of_task(delegation));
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
            closest: task.closest_to(words).map(|closest| closest.at),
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
    spans.map(|span| (span, distinct(content_words(span.of(text))))).collect()
}

/// The withheld turns that reached the child afterwards, and the steps at which it fetched one for itself.
pub(super) fn reached_later(
    turns: &[Turn],
    delegation: &Delegation,
    at_first: &Reached,
    in_follow_ups: &Reached,
) -> (Vec<LateArrival>, Vec<usize>) {
    let worked = delegation.calls().filter(|(_, call)| call.outcome == Outcome::Worked);
    let own_results: FxHashMap<(&str, &str, &str), usize> = worked
        .filter_map(|(step, call)| {
            Some((
                (&*call.tool, call.subject.as_deref()?, start_of(call.result.as_ref()?, COMPARED_RESULT_BYTES)),
                step,
            ))
        })
        .collect();
    let own_reading = |turn: &Turn| {
        let (tool, subject) =
            turn.name.as_deref().zip(turn.subject.as_deref()).filter(|_| turn.role == TurnRole::Result)?;
        own_results.get(&(tool, subject, start_of(&turn.text, COMPARED_RESULT_BYTES))).copied()
    };
    let (mut arrivals, mut steps) = (Vec::new(), Vec::new());
    for turn in delegation.window_turns() {
        let step = own_reading(&turns[turn]);
        steps.extend(step);
        let through =
            in_follow_ups.contains_key(&turn).then_some(LateRoute::FollowUp).or(step.map(|_| LateRoute::OwnReading));
        arrivals.extend(through.filter(|_| !at_first.contains_key(&turn)).map(|through| LateArrival { turn, through }));
    }
    (arrivals, distinct(steps))
}

/// The pieces of a stretch that have words, each ending with the byte at one of `ends`.
pub(super) fn cut(text: &str, stretch: Span, ends: impl IntoIterator<Item = usize>) -> Vec<Span> {
    let mut start = stretch.start;
    let cuts = ends.into_iter().map(|at| at + 1).chain([stretch.end]);
    let pieces = cuts.map(|end| trimmed(text, Span::new(std::mem::replace(&mut start, end), end)));
    pieces.filter(|piece| piece.of(text).contains(char::is_alphanumeric)).collect()
}
