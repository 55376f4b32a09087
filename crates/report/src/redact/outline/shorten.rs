//! The outline of one text: its size in place of its words.

use crate::redact::edits::Edits;
use told_core::Span;
use told_core::text::{counted, outline, trimmed};

const MARKER: &str = "[outline of ";

pub(crate) fn is_outlined(text: &str) -> bool {
    text.contains(MARKER)
}

/// The text before the outline that it ends with, as in a report that is exported again.
fn before_outline(text: &str) -> Option<&str> {
    let (before, size) = text.trim_end().strip_suffix(']')?.rsplit_once(MARKER)?;
    let is_unit = |word: &str| matches!(word.trim_end_matches(['s', ',']), "line" | "byte");
    let is_size = size.split(' ').all(|word| is_unit(word) || word.chars().all(|c| c.is_ascii_digit() || c == ','));
    is_size.then_some(before.trim_end())
}

/// Whether the text has no words of its own left.
pub(crate) fn is_outline(mut text: &str) -> bool {
    while let Some(before) = before_outline(text) {
        text = before;
    }
    !text.contains(char::is_alphanumeric)
}

pub(crate) fn size(text: &str) -> String {
    format!("{MARKER}{}, {}]", counted(text.lines().count(), "line"), counted(text.len(), "byte"))
}

/// For a text of which only some is at hand.
pub(super) fn size_in_bytes(bytes: usize) -> String {
    format!("{MARKER}{}]", counted(bytes, "byte"))
}

pub(super) fn whole(text: &str) -> Vec<Span> {
    vec![Span::new(0, text.len())]
}

/// Replaces each stretch with its size, except for what is kept.
pub(super) fn sizes(text: &str, stretches: Vec<Span>, kept: Vec<Span>) -> Edits {
    let mut edits = Edits::default();
    for gap in gaps(text, stretches, kept) {
        edits.replace(gap, size(gap.of(text)));
    }
    edits
}

/// Shortens each stretch between the kept spans to its first words, unless it is that short already.
pub(super) fn first_words(text: &str, kept: Vec<Span>, chars: usize) -> Edits {
    let mut edits = Edits::default();
    for gap in gaps(text, whole(text), kept) {
        let stretch = gap.of(text);
        // One more character is the ellipsis of an earlier export.
        if before_outline(stretch).unwrap_or(stretch).chars().nth(chars + 1).is_some() {
            edits.replace(gap, format!("{} {}", outline(stretch, chars), size(stretch)));
        }
    }
    edits
}

/// The pieces of the stretches that lie outside the kept spans and still have words, in order.
fn gaps(text: &str, stretches: Vec<Span>, kept: Vec<Span>) -> impl Iterator<Item = Span> {
    without(stretches, kept).into_iter().map(|gap| trimmed(text, gap)).filter(|gap| !is_outline(gap.of(text)))
}

/// What `spans` cover and `holes` do not, in order.
pub(super) fn without(spans: Vec<Span>, holes: Vec<Span>) -> Vec<Span> {
    let (holes, mut pieces) = (merged(holes), Vec::new());
    for span in merged(spans) {
        let mut start = span.start;
        let later = &holes[holes.partition_point(|hole| hole.end <= span.start)..];
        for hole in later.iter().take_while(|hole| hole.start < span.end) {
            pieces.push(Span::new(start, hole.start));
            start = hole.end;
        }
        pieces.push(Span::new(start, span.end));
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// In order, with those that touch joined.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable();
    spans.dedup_by(|next, first| {
        let touches = next.start <= first.end;
        first.end = if touches { first.end.max(next.end) } else { first.end };
        touches
    });
    spans
}
