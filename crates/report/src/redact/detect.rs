//! Finds secrets by their shape or their context, in one text.

use super::{SecretKind, assignments, names, tokens};
use regex::bytes::{Regex, RegexBuilder};
use std::borrow::Cow;
use std::sync::LazyLock;
use told_core::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub span: Span,
    pub kind: SecretKind,
    /// It only looks random, so it is left alone if it is one of the report's own ids.
    pub guessed: bool,
}

impl Hit {
    pub fn new(kind: SecretKind, range: std::ops::Range<usize>) -> Self {
        Self { span: Span::new(range.start, range.end), kind, guessed: false }
    }
}

/// Patterns are ASCII: they compile and run several times faster, and their word boundaries hold beside any script.
pub(super) fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a valid pattern")
}

/// Whether the text was cut short at this offset, by an excerpt or an outline.
pub(super) fn is_cut(text: &str, offset: usize) -> bool {
    offset == text.len() || text.as_bytes()[offset..].starts_with("…".as_bytes())
}

/// The hits may overlap.
pub(super) fn secrets(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    names::homes(text, &mut hits);
    let plain = without_escapes(text);
    names::emails(&plain, &mut hits);
    tokens::find(&plain, &mut hits);
    assignments::find(&plain, &mut hits);
    hits.retain(|hit| !hit.span.of(text).is_empty());
    hits
}

/// Blanks JSON's escaped line breaks and terminal colours, whose last letter would join the next word. Offsets hold.
pub(super) fn without_escapes(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\+[nrt]|(?:\x1b|\\+u001[bB])\[[0-9;]*m"));
    let blanked = ESCAPE.replace_all(text.as_bytes(), |escape: &regex::bytes::Captures| {
        vec![if escape[0].ends_with(b"n") { b'\n' } else { b' ' }; escape[0].len()]
    });
    match blanked {
        Cow::Borrowed(_) => Cow::Borrowed(text),
        Cow::Owned(bytes) => Cow::Owned(String::from_utf8(bytes).expect("ASCII was replaced by ASCII")),
    }
}
