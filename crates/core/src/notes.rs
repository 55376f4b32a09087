//! What a person adds to an inspection for a postmortem.

use crate::Span;

exported! {
    pub struct Note {
        pub id: String,
        pub delegation: String,
        pub anchor: Anchor,
        /// The words that were marked, which find the place again if the input is later known better.
        pub quote: String,
        /// Why it matters.
        pub text: String,
    }

    #[derive(Copy)]
    #[serde(tag = "in", rename_all = "snake_case")]
    pub enum Anchor {
        Input { part: usize, span: Span },
        /// `position` counts the turns of this delegation's window, from 0.
        Window { position: usize, span: Span },
    }

    /// The title and summary of a report.
    #[derive(Default)]
    pub struct Writeup {
        pub title: String,
        pub summary: String,
    }
}
