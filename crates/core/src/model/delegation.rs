//! One spawn: what the child was told, what it could do, and what came of it.

use super::{Author, Call, Definition, Part, PartKind, Reply, Span, Step, Text, Timestamp, Tools, sided};

sided! {
    #[derive(Default)]
    pub struct Delegation {
        identity {
            /// From the harness's own ids, so it holds when either log appears or disappears.
            pub id: String,
            /// The harness's id for the child. Where only the parent's log names the call, this is what both logs share.
            pub agent_id: Option<String>,
            /// The id of the run.
            pub run: String,
            pub harness: String,
            /// Set on a sample of a replay, which no harness ran: the id of the recorded delegation.
            #[serde(default)]
            pub replay_of: Option<String>,
        }
        from Parent {
            /// The delegation whose child spawned this one.
            pub parent: Option<String>,
            pub agent_type: String,
            /// The short label that the orchestrator gave the task.
            pub description: Option<String>,
            pub depth: u32,
            pub mechanism: Mechanism,
            pub background: bool,
            /// The harness's words when it refused the spawn.
            pub refusal: Option<Text>,
            /// Who refused the spawn: the person or the harness. Null when that is not known.
            #[serde(default)]
            pub refused_by: Option<Author>,
            pub spawned_at: Option<Timestamp>,
            /// The log that holds the spawn, if it was found.
            pub parent_log: Option<String>,
            /// The last thing that the person typed before the spawn.
            pub asked: Option<Text>,
            /// What the person typed before the spawn, oldest first, from before a compaction too.
            #[serde(default)]
            pub person_said: Vec<PersonMessage>,
            /// The parent's window at the spawn, in order, as ranges of the run's `turns`. Null without a parent log.
            pub window: Option<Vec<Span>>,
            /// The parent's own calls that failed after the spawn, before the person spoke again.
            pub parent_errors: Vec<Call>,
            /// What the child read and the parent then read again, before the person spoke again, as `Call::subject`.
            #[serde(default)]
            pub read_again_by_parent: Vec<String>,
        }
        from Child {
            pub release: Option<String>,
            /// False for a refused spawn.
            pub started: bool,
            pub status: Status,
            pub ended_at: Option<Timestamp>,
            /// The log that holds the child's own work, if it was found.
            pub child_log: Option<String>,
            /// The child's working folder, as its log names it.
            #[serde(default)]
            pub folder: Option<String>,
            /// Everything that the child was told, in the order sent.
            pub input: Vec<Part>,
            /// The child's life after its first input: requests, calls, what it was told later, compactions, replies.
            pub steps: Vec<Step>,
            /// The replies before the last one, each answering the task or a follow-up.
            pub earlier_replies: Vec<Reply>,
            /// The last reply; null if none came.
            pub report: Option<Reply>,
            /// Set when the child did reply and the log lacks the text: why, and what would record it, as a sentence.
            pub report_gap: Option<String>,
        }
        from Files {
            pub definition: Option<Definition>,
            /// Set when the project has instruction files and the child is known to have got none.
            pub unsent_instructions: Option<UnsentInstructions>,
        }
        mixed {
            pub tools: Tools,
            pub model: Model,
            pub usage: Usage,
        }
    }
}

sided! {
    #[derive(Default)]
    pub struct Model {
        from Parent {
            /// What the spawning call asked for; an alias or a full name.
            pub asked_by_call: Option<String>,
        }
        from Child {
            pub ran: Option<String>,
            /// The model that ran is not one of the harness maker's own, as behind a gateway that maps their names.
            #[serde(default)]
            pub is_foreign: bool,
            /// What can override both in this harness and release, as a sentence.
            pub overridden_by: Option<String>,
            /// The request settings that the log records, as a JSON object of the provider's own fields.
            #[serde(default)]
            pub settings: Option<Text>,
        }
        from Files {
            /// What the definition asked for; null when it inherits.
            pub asked_by_definition: Option<String>,
        }
    }
}

sided! {
    /// The provider's own counts, cache reads and writes included; null where unrecorded.
    #[derive(Default)]
    pub struct Usage {
        from Parent {
            /// The parent's request that produced the spawn.
            pub parent_window_tokens: Option<usize>,
        }
        from Child {
            /// The child's first request.
            pub first_request_tokens: Option<usize>,
            /// The child's largest request, with the reply to it.
            pub peak_window_tokens: Option<usize>,
        }
    }
}

exported! {
    pub struct PersonMessage {
        pub text: Text,
        /// The agent that the person spoke to still had it in view when it delegated: no compaction had removed it.
        pub in_view: bool,
    }

    /// How the child was started.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Mechanism {
        #[default]
        Call,
        /// It continues the parent's conversation, by design.
        Fork,
        Skill,
        Workflow,
        Teammate,
        /// Control passed to the child, and nothing returns.
        Handoff,
        /// Code ran it after another stage, which stands in for its parent.
        Stage,
    }

    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Status {
        Finished,
        Running,
        Interrupted,
        Refused,
        #[default]
        Unknown,
    }

    pub struct UnsentInstructions {
        pub paths: Vec<String>,
        /// This agent type never gets them.
        pub by_design: bool,
        pub cause: String,
        pub remedy: String,
    }
}

impl Delegation {
    pub fn parts(&self, kind: PartKind) -> impl Iterator<Item = (usize, &Part)> {
        self.input.iter().enumerate().filter(move |(_, part)| part.kind == kind)
    }

    /// The task prompt, where it is readable.
    pub fn task(&self) -> Option<&str> {
        self.parts(PartKind::Task).find_map(|(_, part)| part.text.as_deref())
    }

    /// Every reply in order. A reply's number is its place here.
    pub fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.earlier_replies.iter().chain(&self.report)
    }

    pub fn set_replies(&mut self, mut replies: Vec<Reply>) {
        self.report = replies.pop();
        self.earlier_replies = replies;
    }

    /// The indexes in the run's `turns` that the parent had in view.
    pub fn window_turns(&self) -> impl Iterator<Item = usize> {
        self.window.iter().flatten().flat_map(|span| span.range())
    }

    /// Orders two accounts of one delegation, as a copied session gives: the greater saw more of it.
    pub fn completeness(&self) -> (bool, bool, bool) {
        (self.child_log.is_some(), self.window.is_some(), !matches!(self.status, Status::Running | Status::Unknown))
    }
}
