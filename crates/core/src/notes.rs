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
        Reply { reply: usize, span: Span },
        /// A step is laid out for reading, and its texts may be whole or cut, so the note's quote alone finds the words.
        Step { step: usize, in_result: bool },
    }

    /// The title and summary of a report.
    #[derive(Default)]
    pub struct Writeup {
        pub title: String,
        pub summary: String,
    }
}

impl Anchor {
    pub fn span_mut(&mut self) -> Option<&mut Span> {
        match self {
            Self::Input { span, .. } | Self::Window { span, .. } | Self::Reply { span, .. } => Some(span),
            Self::Step { .. } => None,
        }
    }
}
