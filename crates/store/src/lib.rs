//! The library of delegations: one SQLite file that outlives the logs.
//!
//! Invariant: it is not a cache. Only `forget` removes a delegation, and indexing never replaces evidence with worse.

mod database;
mod error;
mod forget;
mod index;
mod list;
mod merge;
mod notes;
mod packs;
mod problems;
mod read;
mod record;
mod search;
mod snapshots;
mod stats;
mod texts;
mod turns;
mod upgrade;
mod verdict;
mod watch;

pub use database::{Store, create_private_folder};
pub use error::{Result, StoreError};
pub use forget::{Forget, Forgetting, ForgettingKind, Forgotten};
pub use index::{IndexOptions, IndexReport, Progress};
pub use list::{Count, Facets, Filter, Page, RunSummary};
pub use read::Found;
pub use search::Excerpt;
pub use snapshots::{KeptFiles, keep_snapshots};
pub use stats::{AgentStats, Alert, AlertKind, DefinitionUse, DefinitionVersion, Figures, Period, Stats, Verdicts};
pub use verdict::{Classifier, Verdict};
