//! A fault, where it is, who wrote it, and what to change.

use crate::{Author, InputSpan, Span};

exported! {
    pub struct Finding {
        pub rule: String,
        pub severity: Severity,
        pub tool: Option<String>,
        /// One sentence.
        pub message: String,
        pub author: Author,
        /// What it points at, the main place first.
        pub marks: Vec<Mark>,
        /// Supporting facts, a sentence each: the allowlist, what the child did instead.
        pub details: Vec<Detail>,
        pub fix: String,
        /// It rests on a commit alone, which uncommitted edits may have differed from.
        pub unverified: bool,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Severity {
        Note,
        Warning,
        Error,
    }

    pub struct SilencedFinding {
        pub rule: String,
        pub tool: Option<String>,
        pub reason: String,
    }

    pub struct Mark {
        pub place: Place,
        /// A few words to print under it.
        pub label: String,
    }

    #[derive(Copy)]
    #[serde(tag = "in", rename_all = "snake_case")]
    pub enum Place {
        /// `span` is the sentence or block; `focus` the words within the same text that matter most.
        Input { part: usize, span: Span, focus: Option<Span> },
        /// A line of the definition's file, counted from 1.
        FrontMatter { line: usize },
        /// An index in `steps`.
        Step { step: usize },
        /// An index in the replies: the earlier ones, then the report.
        Reply { reply: usize, span: Span },
    }

    pub struct Detail {
        /// A word or two, such as "allowed" or "instead".
        pub label: String,
        pub text: String,
    }

    /// A place where the input directs the child to a tool.
    pub struct ToolReference {
        /// As it is written there.
        pub tool: String,
        pub at: InputSpan,
        pub sentence: Span,
        pub availability: Availability,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Availability {
        Allowed,
        Missing,
        /// Neither presence nor absence is proved.
        Unverified,
    }
}
