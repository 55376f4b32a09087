//! One piece of a child's input, and how it is known.

use super::{Text, TurnRole};

exported! {
    pub struct Part {
        pub kind: PartKind,
        pub author: Author,
        /// A few words that name the part, such as "environment" or a skill's name.
        pub label: Option<String>,
        /// Exactly what was sent; null when that is not known.
        pub text: Option<Text>,
        /// With `disk_changed`, what the file says now. It was not necessarily sent.
        pub later_text: Option<Text>,
        pub path: Option<String>,
        /// The line of `path` on which `text` starts, where the lines still correspond.
        pub first_line: Option<usize>,
        pub evidence: Evidence,
        /// Why the text is not known, as a sentence.
        pub gap: Option<String>,
        pub channel: Channel,
        /// For history, what kind of turn it was in the parent.
        pub turn_role: Option<TurnRole>,
        /// Sent after the child's first request, and so outside the boundary's figures.
        pub late: bool,
        /// Counted by the inspection; 0 without text.
        pub tokens: usize,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum PartKind {
        Definition,
        Instructions,
        Task,
        History,
        Skill,
        Hook,
        Harness,
        FollowUp,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Author {
        You,
        Orchestrator,
        Harness,
        Child,
    }

    /// How a text is known, best first.
    #[derive(Copy, Default, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Evidence {
        /// It is in the log.
        Recorded,
        /// A kept copy was current from the session's start to the spawn.
        Snapshot,
        /// The file has not been modified since the session started.
        Disk,
        /// The newest commit before the session; uncommitted edits cannot be ruled out.
        Git,
        /// Only a later version exists.
        DiskChanged,
        /// It existed, but its text is unrecorded or encrypted.
        #[default]
        Unknown,
    }

    /// Where in the request a part was sent.
    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Channel {
        System,
        User,
        Assistant,
        /// Inside the result of a call, which holds its text too.
        Result,
    }
}

impl Part {
    /// A part whose text is in the log, with the author and channel that are usual for its kind.
    pub fn recorded(kind: PartKind, text: impl Into<Text>) -> Self {
        Self { text: Some(text.into()), evidence: Evidence::Recorded, ..Self::blank(kind) }
    }

    /// A part that existed and whose text is not known.
    pub fn unknown(kind: PartKind, gap: impl Into<String>) -> Self {
        Self { gap: Some(gap.into()), ..Self::blank(kind) }
    }

    /// An earlier message that crossed as it was.
    pub fn history(role: TurnRole, text: impl Into<Text>) -> Self {
        let (author, channel) = match role {
            TurnRole::Person => (Author::You, Channel::User),
            TurnRole::Prose | TurnRole::Thinking | TurnRole::Call => (Author::Orchestrator, Channel::Assistant),
            TurnRole::Brief | TurnRole::Summary => (Author::Orchestrator, Channel::User),
            TurnRole::Result | TurnRole::Report => (Author::Harness, Channel::User),
        };
        Self { author, channel, turn_role: Some(role), ..Self::recorded(PartKind::History, text) }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub fn through(self, channel: Channel) -> Self {
        Self { channel, ..self }
    }

    /// Whether the harness adds it by itself.
    pub fn is_setup(&self) -> bool {
        matches!(self.kind, PartKind::Instructions | PartKind::Hook | PartKind::Harness)
    }

    /// Whether the person or the orchestrator speaks to the child in it, in words that are known.
    pub fn directs(&self) -> bool {
        self.author != Author::Harness
            && !matches!(self.kind, PartKind::History | PartKind::Harness)
            && self.text.is_some()
    }

    fn blank(kind: PartKind) -> Self {
        Self {
            kind,
            author: match kind {
                PartKind::Definition | PartKind::Instructions | PartKind::Skill | PartKind::Hook => Author::You,
                PartKind::Task | PartKind::History | PartKind::FollowUp => Author::Orchestrator,
                PartKind::Harness => Author::Harness,
            },
            label: None,
            text: None,
            later_text: None,
            path: None,
            first_line: None,
            evidence: Evidence::Unknown,
            gap: None,
            channel: if kind == PartKind::Definition { Channel::System } else { Channel::User },
            turn_role: None,
            late: kind == PartKind::FollowUp,
            tokens: 0,
        }
    }
}

impl PartKind {
    /// What such a part is called within a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Definition => "the definition",
            Self::Instructions => "an instruction file",
            Self::Task => "the task prompt",
            Self::History => "an inherited message",
            Self::Skill => "a skill",
            Self::Hook => "a hook's text",
            Self::Harness => "the harness's own text",
            Self::FollowUp => "a follow-up",
        }
    }
}

impl Evidence {
    /// Whether a finding may rest on it without being marked unverified.
    pub fn is_proof(self) -> bool {
        self <= Self::Disk
    }
}
