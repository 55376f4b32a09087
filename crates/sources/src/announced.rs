//! The spawn that a harness's hook event announces.

use crate::{Context, FileCopy, HARNESSES};
use std::path::PathBuf;
use told_core::Delegation;

/// A spawn that is about to happen.
pub struct Announced {
    pub delegation: Delegation,
    /// The harness's id for the session; empty if the event has none.
    pub session: String,
    pub project: PathBuf,
    /// The definitions and instruction files as they are at this moment.
    pub files: Vec<FileCopy>,
    pub form: AnswerForm,
}

/// Where the harness looks for a decision in a hook's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerForm {
    /// Under `hookSpecificOutput`, beside a message for the person.
    Nested,
    /// At the top.
    Flat,
}

/// Nothing unless the event is about some harness's spawn tool.
pub fn announced(event: &str, context: &Context) -> Option<Announced> {
    HARNESSES.iter().find_map(|harness| harness.announced(event, context))
}
