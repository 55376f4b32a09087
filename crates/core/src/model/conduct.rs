//! What a child did, and what it returned.

use super::{Text, Timestamp};

/// How many bytes of a call's input or result are kept. Children's tool traffic is most of a log.
pub const EXCERPT_BYTES: usize = 400;

exported! {
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Step {
        Call(Call),
        /// Prose that was not a reply.
        Said { text: Text },
        Thought { text: Text },
    }

    #[derive(Default)]
    pub struct Call {
        pub tool: String,
        /// What it is about, in one line: a file, a command, a pattern.
        pub subject: Option<String>,
        /// The start of its arguments, as JSON.
        pub input: Text,
        pub outcome: Outcome,
        /// The start of its result or error.
        pub result: Option<Text>,
        /// The size of the whole result in the log.
        pub result_bytes: usize,
        pub at: Option<Timestamp>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Outcome {
        Worked,
        /// The tool ran, or rejected its arguments.
        Failed,
        /// The agent has no such tool.
        Unavailable,
        /// The agent has the tool, and a permission rule or mode refused the call.
        Denied,
        /// The person said no, or interrupted.
        Declined,
        /// No result is recorded.
        #[default]
        Pending,
    }

    #[derive(Default)]
    pub struct Reply {
        /// What the child wrote; empty if it ended without an answer.
        pub text: Text,
        /// Counted by the inspection.
        pub tokens: usize,
        /// The index in `input` of the task or follow-up that it answers.
        pub answers: Option<usize>,
        pub delivery: Delivery,
        /// What the parent got in its place, when that was not the whole reply.
        pub received: Option<Text>,
        /// How many tokens of it entered the parent's window. Counted by the inspection.
        pub received_tokens: usize,
        /// Why it did not arrive whole, as a sentence.
        pub cause: Option<String>,
        /// What to change so that it does, as a sentence.
        pub remedy: Option<String>,
        pub at: Option<Timestamp>,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Delivery {
        Whole,
        /// The child was stopped short, or only some of its reply reached the parent.
        Cut,
        /// It is proved not to have reached the parent.
        Lost,
        /// The logs do not say, or nothing was meant to return.
        #[default]
        Unknown,
    }
}

impl Outcome {
    /// Whether a call that ended this way proves that the agent had the tool.
    pub fn proves_presence(self) -> bool {
        !matches!(self, Self::Unavailable | Self::Pending)
    }

    /// Whether the call went wrong, as opposed to being called off by the person.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Failed | Self::Unavailable | Self::Denied)
    }
}
