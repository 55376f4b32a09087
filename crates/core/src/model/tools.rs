//! What is known of a child's tools.

use super::{Evidence, Text, sided};
use std::collections::BTreeMap;
use std::sync::Arc;

sided! {
    #[derive(Default)]
    pub struct Tools {
        from Child {
            /// Only tools that the child is proved to have had.
            pub names: Vec<String>,
            /// Tools that it had, to be loaded on demand. A trailing `*` stands for a whole namespace.
            pub deferred: Vec<String>,
            /// It had no tools but `names` and `deferred`.
            pub complete: bool,
            /// Why the list is not complete, and what would record it, as a sentence.
            pub gap: Option<String>,
            /// The names of the harness's own tools, to recognise them in prose.
            pub vocabulary: Arc<[String]>,
            /// Those of the harness's own tools whose kind decides how much their absence matters.
            #[serde(default)]
            pub roles: BTreeMap<ToolRole, Vec<String>>,
            /// Pairs of names that mean the same tool.
            pub aliases: Vec<(String, String)>,
            /// The recorded schemas, as a JSON list of `{name, description, input_schema}`.
            pub schemas: Option<Text>,
            /// All that its tools may let it do. Null when nothing limits the tools that it may have had.
            #[serde(default)]
            pub abilities: Option<Vec<Ability>>,
        }
        from Files {
            /// What its definition asked for, as written; null if it asked for nothing in particular.
            pub declared: Option<Vec<String>>,
            /// What its definition ruled out, as written.
            pub disallowed: Vec<String>,
            /// When the list is not complete: it had nothing outside these. A trailing `*` is a wildcard.
            pub at_most: Option<Vec<String>>,
            /// How `at_most` is known.
            pub at_most_evidence: Evidence,
            /// Tools that it lacked for a reason of their own, which listing them would not cure.
            pub barred: Vec<BarredTool>,
            /// How to give it any other tool, as a sentence in which `{tool}` stands for the name.
            pub how_to_grant: Option<String>,
        }
        from Parent {
            /// The parent's tools, as far as known.
            pub parent: Vec<String>,
            /// The parent had no others.
            pub parent_complete: bool,
        }
    }
}

exported! {
    /// A kind of act that needs a tool. A shell counts as reading, writing and reaching the web too.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Ability {
        ReadFiles,
        WriteFiles,
        RunCommands,
        ReachWeb,
        AskPerson,
        MessageAgents,
        Delegate,
    }

    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum ToolRole {
        Shell,
        /// Searches or lists files, as a shell can too.
        Search,
        /// Writes or edits files.
        Editing,
        /// Keeps a list of steps, or loads other tools. No result depends on it.
        Bookkeeping,
        /// Delegates, plans or talks to the person, as the main agent does.
        Leading,
    }

    #[derive(Default)]
    pub struct BarredTool {
        /// A trailing `*` is a wildcard.
        pub name: String,
        /// The child has another tool that does the same work.
        #[serde(default)]
        pub has_stand_in: bool,
        pub evidence: Evidence,
        pub cause: Text,
        pub remedy: Text,
    }
}

impl Tools {
    pub fn role(&self, tool: &str) -> Option<ToolRole> {
        self.roles.iter().find_map(|(role, names)| names.iter().any(|name| name == tool).then_some(*role))
    }
}

/// Whether `name` is the tool, or one of the tools, that `pattern` stands for.
pub fn tool_matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
}

impl Ability {
    /// The act, to follow the word "to".
    pub fn deed(self) -> &'static str {
        match self {
            Self::ReadFiles => "read a file",
            Self::WriteFiles => "write a file",
            Self::RunCommands => "run a command",
            Self::ReachWeb => "reach the web",
            Self::AskPerson => "ask the person",
            Self::MessageAgents => "exchange messages with another agent",
            Self::Delegate => "start another agent",
        }
    }
}
