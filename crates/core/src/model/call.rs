//! A tool call: its arguments, its result, and what it did to the world.

use super::{Text, Timestamp};
use crate::text::counted;
use std::borrow::Cow;

/// How many bytes are kept of the start of a long argument or result, and again of its end.
///
/// Children's tool traffic is most of a log, so the rest is read from the log when somebody asks for it.
pub const EXCERPT_BYTES: usize = 400;
/// What stands before and after the size of a cut, where one is marked in a text.
pub(crate) const CUT_MARK: (&str, &str) = ("[… ", " not kept …]");

exported! {
    #[derive(Default)]
    pub struct Call {
        /// The provider's id for the call.
        #[serde(default)]
        pub id: Option<String>,
        pub tool: String,
        /// What it is about, in one line: a file, a command, a pattern.
        pub subject: Option<String>,
        /// Its arguments, as JSON, or as free text for a tool that takes that.
        pub input: Text,
        /// Where long strings of `input` lost their middle. What is left is still JSON.
        #[serde(default)]
        pub input_cuts: Vec<Cut>,
        pub outcome: Outcome,
        /// Its result or error. That of a failed call is whole.
        pub result: Option<Text>,
        /// Where `result` lost its middle.
        #[serde(default)]
        pub result_cut: Option<Cut>,
        /// The size of the whole result in the log.
        pub result_bytes: usize,
        /// What its arguments ask for, whatever the outcome. A command line's own effects are worked out on demand.
        #[serde(default)]
        pub effects: Vec<Effect>,
        /// The id of the delegation that it spawned.
        #[serde(default)]
        pub spawned: Option<String>,
        pub at: Option<Timestamp>,
    }

    /// A stretch that told left out of a text. The agent saw it.
    #[derive(Copy, Eq)]
    pub struct Cut {
        /// The byte of the kept text before which it stood.
        pub at: usize,
        pub bytes: usize,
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
        /// The harness called it off, as when another call of the same batch failed.
        Cancelled,
        /// No result is recorded.
        #[default]
        Pending,
    }

    #[derive(Eq, Hash)]
    pub struct Effect {
        pub kind: EffectKind,
        /// A path (absolute, or from the delegation's `folder`), a whole command line or an address, as written.
        /// Null when it could be anything, as with a script.
        pub target: Option<Text>,
        /// False when it is only possible.
        pub is_certain: bool,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum EffectKind {
        Read,
        Write,
        Remove,
        Run,
        Fetch,
    }

    /// One replacement in a file, for showing as a diff.
    pub struct FileEdit {
        pub path: String,
        /// Null when the whole file was written, and the call does not say what it held before.
        pub before: Option<String>,
        pub after: String,
    }
}

impl Call {
    /// The arguments with each cut marked in place, which leaves JSON valid.
    pub fn marked_input(&self) -> Cow<'_, str> {
        with_cuts_marked(&self.input, &self.input_cuts)
    }

    pub fn marked_result(&self) -> Option<Cow<'_, str>> {
        Some(with_cuts_marked(self.result.as_deref()?, self.result_cut.as_slice()))
    }

    /// Whether this whole text is its result, as far as the part that was kept shows.
    pub fn has_result(&self, whole: &str) -> bool {
        let kept = self.result.as_deref().unwrap_or_default();
        let start = kept.get(..self.result_cut.map_or(kept.len(), |cut| cut.at)).unwrap_or_default();
        self.outcome == Outcome::Worked
            && self.result_bytes == whole.len()
            && !start.is_empty()
            && whole.starts_with(start)
    }

    /// Whether told left out some of its arguments or of its result.
    pub fn is_cut(&self) -> bool {
        self.result_cut.is_some() || !self.input_cuts.is_empty()
    }

    /// The command lines that it ran.
    pub fn command_lines(&self) -> impl Iterator<Item = &str> {
        self.effects.iter().filter(|effect| effect.kind == EffectKind::Run).filter_map(|run| run.target.as_deref())
    }
}

fn with_cuts_marked<'a>(text: &'a str, cuts: &[Cut]) -> Cow<'a, str> {
    let mut marked = Cow::from(text);
    for cut in cuts.iter().rev().filter(|cut| text.is_char_boundary(cut.at)) {
        marked.to_mut().insert_str(cut.at, &[CUT_MARK.0, &counted(cut.bytes, "byte"), CUT_MARK.1].concat());
    }
    marked
}

impl Effect {
    pub fn certain(kind: EffectKind, target: impl Into<Text>) -> Self {
        Self { kind, target: Some(target.into()), is_certain: true }
    }

    pub fn possible(kind: EffectKind, target: impl Into<Text>) -> Self {
        Self { is_certain: false, ..Self::certain(kind, target) }
    }

    /// An effect that is possible on anything at all.
    pub fn anywhere(kind: EffectKind) -> Self {
        Self { kind, target: None, is_certain: false }
    }

    pub fn changes_files(&self) -> bool {
        matches!(self.kind, EffectKind::Write | EffectKind::Remove)
    }
}

impl Outcome {
    /// Whether a call that ended this way proves that the agent had the tool.
    pub fn proves_presence(self) -> bool {
        !matches!(self, Self::Unavailable | Self::Cancelled | Self::Pending)
    }

    /// Whether the call went wrong, as opposed to being called off by the person.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Failed | Self::Unavailable | Self::Denied)
    }
}
