//! What a child returned, and what became of it in the parent.

use super::{Text, Timestamp, sided};

sided! {
    #[derive(Default)]
    pub struct Reply {
        from Child {
            /// What the child wrote; empty if it ended without an answer.
            pub text: Text,
            /// Counted by the inspection.
            pub tokens: usize,
            /// The index in `input` of the task or follow-up that it answers.
            pub answers: Option<usize>,
            pub at: Option<Timestamp>,
        }
        from Parent {
            pub delivery: Delivery,
            /// What the parent got in its place, when that was not the whole reply.
            pub received: Option<Text>,
            /// How many tokens of it entered the parent's window. Counted by the inspection.
            pub received_tokens: usize,
            /// Why it did not arrive whole, as a sentence.
            pub cause: Option<String>,
            /// What to change so that it does, as a sentence.
            pub remedy: Option<String>,
            /// The parent's last words after it got the reply, before anybody spoke to the parent again.
            #[serde(default)]
            pub retold: Option<Text>,
        }
    }
}

exported! {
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
