//! What the window is told whenever it changes.

use crate::Error;
use told_core::Problem;
use told_store::StoreError;

told_core::exported! {
    #[derive(Default)]
    pub struct WindowState {
        /// Requests name a source by its index here. The library comes first.
        pub sources: Vec<SourceState>,
        /// The folders chosen for checking, which requests also name by index.
        pub projects: Vec<String>,
        /// Where the window was last asked to go.
        pub arrival: Option<Arrival>,
        /// A file is being dragged over the window.
        pub dragging: bool,
    }

    pub struct SourceState {
        pub origin: Origin,
        /// Set until its logs have been read once.
        pub reading: Option<ReadProgress>,
        /// Moves whenever its delegations do.
        pub revision: usize,
        /// The first of what could not be read.
        pub problems: Vec<Problem>,
        /// Why it is not being read, or no longer followed.
        pub failure: Option<Failure>,
    }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Origin {
        Library,
        Examples,
        Path { path: String },
    }

    #[derive(Copy, Default)]
    pub struct ReadProgress {
        pub bytes_done: u64,
        pub bytes_total: u64,
    }

    pub struct Arrival {
        /// Tells one arrival from the next.
        pub serial: usize,
        pub source: usize,
        pub at: Landing,
    }

    #[serde(tag = "view", rename_all = "snake_case")]
    pub enum Landing {
        Library,
        Run { id: String },
        Delegation { id: String },
    }

    pub struct Failure {
        pub message: String,
        pub next_step: Option<String>,
    }
}

impl WindowState {
    pub(super) fn arrive(&mut self, source: usize, at: Landing) {
        let serial = self.arrival.as_ref().map_or(0, |last| last.serial + 1);
        self.arrival = Some(Arrival { serial, source, at });
    }
}

impl SourceState {
    pub(super) fn new(origin: Origin) -> Self {
        Self { origin, reading: Some(ReadProgress::default()), revision: 0, problems: Vec::new(), failure: None }
    }
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), next_step: None }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        let next_step = match error {
            StoreError::NotFound(_) => Some("It may have been forgotten. Search the library for it."),
            StoreError::Discovery(_) => Some("Open a log, a folder of logs, a copy of a home folder or a JSON report."),
            _ => None,
        };
        Self { next_step: next_step.map(Into::into), ..Self::new(error) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}
