//! Replacements in one text, and where its spans go.

use told_core::Span;

#[derive(Debug, Default)]
pub(super) struct Edits(Vec<Edit>);

#[derive(Debug)]
struct Edit {
    old: Span,
    new: Span,
    text: String,
}

impl Edits {
    /// Edits are added in order, and do not overlap.
    pub fn replace(&mut self, old: Span, text: String) {
        let start = self.0.last().map_or(old.start, |last| last.new.end + old.start - last.old.end);
        self.0.push(Edit { old, new: Span::new(start, start + text.len()), text });
    }

    /// The edited text, or `None` if it is unchanged.
    pub fn apply(&self, text: &str) -> Option<String> {
        let last = self.0.last()?;
        let mut edited = String::with_capacity(last.new.end + text.len() - last.old.end);
        let mut done = 0;
        for edit in &self.0 {
            edited.push_str(&text[done..edit.old.start]);
            edited.push_str(&edit.text);
            done = edit.old.end;
        }
        Some(edited + &text[done..])
    }

    /// The same stretch in the edited text. An end inside a replaced stretch grows to cover the replacement.
    pub fn moved(&self, span: Span) -> Span {
        self.carried(span, |edit| (edit.old, edit.new))
    }

    /// The stretch of the unedited text that became this one.
    pub fn origin(&self, span: Span) -> Span {
        self.carried(span, |edit| (edit.new, edit.old))
    }

    /// `sides` gives an edit's stretch in the text that the span is of, and then in the other.
    fn carried(&self, span: Span, sides: fn(&Edit) -> (Span, Span)) -> Span {
        let carried = |offset: usize, inside: fn(Span) -> usize| {
            let earlier = &self.0[..self.0.partition_point(|edit| sides(edit).0.start < offset)];
            match earlier.last().map(sides) {
                None => offset,
                Some((from, to)) if offset < from.end => inside(to),
                Some((from, to)) => to.end + offset - from.end,
            }
        };
        let start = carried(span.start, |to| to.start);
        Span::new(start, if span.is_empty() { start } else { carried(span.end, |to| to.end) })
    }
}
