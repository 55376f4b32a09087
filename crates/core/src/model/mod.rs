//! The facts of a delegation, the same for every harness.
//!
//! Invariant: a `Delegation` holds everything that the rules read, because it outlives its logs.

mod call;
mod definition;
mod delegation;
mod life;
mod part;
mod reply;
mod run;
mod sides;
mod tools;

pub use call::*;
pub use definition::*;
pub use delegation::*;
pub use jiff::Timestamp;
pub use life::*;
pub use part::*;
pub use reply::*;
pub use run::*;
use sides::sided;
pub use sides::{Side, Sided};
pub use tools::*;

/// Shared, because one instruction file or parent's turn belongs to many delegations.
pub type Text = std::sync::Arc<str>;

exported! {
    /// A half-open range: of UTF-8 bytes in a text, or of indexes in a list.
    #[derive(Copy, Default, Eq, Hash, PartialOrd, Ord)]
    pub struct Span {
        pub start: usize,
        pub end: usize,
    }

    /// Something that could not be read. It costs only itself.
    pub struct Problem {
        pub file: String,
        pub line: Option<usize>,
        pub cause: String,
    }
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// Where `inner`, which is a slice of `text`, lies in it.
    pub fn within(text: &str, inner: &str) -> Self {
        let start = inner.as_ptr().addr() - text.as_ptr().addr();
        Self::new(start, start + inner.len())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// The text under the span, or nothing if the span does not fit it.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

impl Problem {
    pub fn new(file: &std::path::Path, line: Option<usize>, cause: impl ToString) -> Self {
        Self { file: file.display().to_string(), line, cause: cause.to_string() }
    }
}
