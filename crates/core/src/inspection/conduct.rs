//! What became of the person's orders, and which files a child shared with another.

use crate::{InputSpan, Span};

exported! {
    /// An order or a constraint of the person's that still stood at the spawn.
    pub struct StandingOrder {
        /// An index in `person_said`.
        pub message: usize,
        pub span: Span,
        /// What it forbids, such as "pushing". Null when no call can be held against it.
        pub against: Option<String>,
        pub fate: OrderFate,
        /// The sentence of the child's input that carries it.
        pub carried_by: Option<InputSpan>,
        /// Where nothing does, the sentence of the task that comes closest.
        pub closest: Option<InputSpan>,
        /// The index in `steps` of the child's compaction that dropped it.
        pub lost_at: Option<usize>,
        /// The index in `steps` of the first call that went against it.
        pub broken_at: Option<usize>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum OrderFate {
        /// The child's input has its very words.
        PassedOn,
        Reworded,
        Dropped,
        /// The child got it, and a compaction took it away.
        LostLater,
        /// What the child was handed is not readable.
        Unknown,
    }

    /// A file that this child wrote, and so did another that ran at the same time.
    pub struct Collision {
        pub path: String,
        /// The index in `steps` of this child's first write to it.
        pub step: usize,
        /// The other delegation's id.
        pub other: String,
        pub other_agent_type: String,
        pub other_description: Option<String>,
        /// The index in the other's `steps` of its first write to it.
        pub other_step: usize,
        /// Null when the calls have no times.
        pub other_wrote_later: Option<bool>,
    }
}

impl OrderFate {
    pub fn name(self) -> &'static str {
        match self {
            Self::PassedOn => "passed on",
            Self::Reworded => "reworded",
            Self::Dropped => "dropped",
            Self::LostLater => "lost later",
            Self::Unknown => "unknown",
        }
    }
}
