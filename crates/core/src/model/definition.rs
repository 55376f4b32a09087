//! An agent's definition as the harness loaded it. Its body is a part of the input.

use super::{Evidence, Text};

exported! {
    #[derive(Default)]
    pub struct Definition {
        pub path: Option<String>,
        /// How the file's state at the time of the run is known.
        pub evidence: Evidence,
        /// What the parent reads about this agent in every request.
        pub description: Option<Text>,
        /// Counted by the inspection.
        pub description_tokens: usize,
        /// The file from its first line to the end of its front matter.
        pub front_matter: Option<Text>,
        /// The line that declares its tools.
        pub tools_line: Option<usize>,
        pub defects: Vec<Defect>,
    }

    /// Something that the harness did other than what the file's author wrote.
    pub struct Defect {
        pub kind: DefectKind,
        /// The key, tool, skill or other file concerned.
        pub subject: Option<String>,
        pub line: Option<usize>,
        /// What happened and why, as a sentence.
        pub cause: String,
        /// What to change, as a sentence.
        pub remedy: String,
        /// The agent works as its author meant all the same, as when a retired tool is listed beside its successor.
        #[serde(default)]
        pub is_harmless: bool,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum DefectKind {
        NotLoaded,
        /// Another file of the same name is hidden by this one, or hides it.
        Shadowed,
        IgnoredKey,
        DroppedTool,
        DroppedSkill,
        /// Edited before the spawn, while the child got the older text.
        Stale,
    }
}
