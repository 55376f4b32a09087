//! The outline of one text.
//!
//! What somebody said keeps its first words. What a tool read or wrote keeps only its size, since even a first line
//! is source code.

use super::edits::Edits;
use told_core::text::{counted, outline, trimmed};
use told_core::{Passage, Span};

pub(super) const LINE_CHARS: usize = 160;
/// The person's request is what a summary opens on, so it keeps more than a line.
pub(super) const REQUEST_CHARS: usize = 600;
pub(super) const MARKER: &str = "[outline of ";

pub(crate) fn is_outlined(text: &str) -> bool {
    text.contains(MARKER)
}

/// Whether this is already nothing but an outline, as in a report that is exported again.
pub(super) fn is_outline(text: &str) -> bool {
    text.ends_with(']') && !text.contains('\n') && text.len() < REQUEST_CHARS * 5 && is_outlined(text)
}

fn size(text: &str) -> String {
    format!("{MARKER}{}, {}]", counted(text.lines().count(), "line"), counted(text.len(), "byte"))
}

pub(super) fn size_only(text: &str) -> Edits {
    let mut edits = Edits::default();
    if !text.trim().is_empty() && !is_outline(text) {
        edits.replace(Span::new(0, text.len()), size(text));
    }
    edits
}

/// Shortens each stretch between the kept spans to its first words, unless it is that short already.
pub(super) fn first_words(text: &str, kept: Vec<Span>, chars: usize) -> Edits {
    let mut edits = Edits::default();
    for gap in gaps(text, Span::new(0, text.len()), kept) {
        let stretch = gap.of(text);
        if stretch.chars().nth(chars).is_some() && !is_outline(stretch) {
            let words = if chars == 0 { String::new() } else { outline(stretch, chars) + " " };
            edits.replace(gap, words + &size(stretch));
        }
    }
    edits
}

/// Shortens what was pasted into a prompt from tool traffic. A line or two is a quotation, and stays.
pub(super) fn without_pastes<'a>(text: &str, pasted: impl Iterator<Item = &'a Passage>, kept: &[Span]) -> Edits {
    let mut stretches: Vec<_> = pasted.map(|copy| (copy.turn, copy.child.span)).collect();
    stretches.sort_unstable_by_key(|&(_, span)| span);
    stretches.dedup_by(|(next_turn, next), (turn, first)| {
        let continues = next.start <= first.end + if next_turn == turn { LINE_CHARS } else { 0 };
        first.end = if continues { first.end.max(next.end) } else { first.end };
        continues
    });
    let mut edits = Edits::default();
    for (_, stretch) in stretches {
        let paste = stretch.of(text);
        if (paste.lines().count() > 2 || paste.len() > 2 * LINE_CHARS) && !is_outlined(paste) {
            gaps(text, stretch, kept.into()).for_each(|gap| edits.replace(gap, size(gap.of(text))));
        }
    }
    edits
}

/// The stretches of `whole` that hold words and lie outside the kept spans, in order.
fn gaps(text: &str, whole: Span, mut kept: Vec<Span>) -> impl Iterator<Item = Span> {
    kept.retain(|span| !span.of(text).is_empty() && span.start < whole.end);
    kept.sort_unstable();
    let mut done = whole.start;
    kept.into_iter().chain([Span::new(whole.end, whole.end)]).filter_map(move |next| {
        let gap = trimmed(text, Span::new(done, next.start.max(done)));
        done = done.max(next.end);
        (!gap.is_empty()).then_some(gap)
    })
}
