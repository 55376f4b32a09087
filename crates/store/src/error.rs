//! What can go wrong with the library.

use rusqlite::{ErrorCode, ffi};
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use the library at {}: {cause}. TOLD_DATA_DIR names another folder for it", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error(
        "the library at {} was written by a newer told (format {found}; this release reads up to {known}). Update told",
        path.display()
    )]
    Newer { path: PathBuf, found: usize, known: usize },
    #[error("nothing in the library matches `{0}`")]
    NotFound(String),
    #[error("`{given}` could mean {}. Give more of it", matches.join(" or "))]
    Ambiguous { given: String, matches: Vec<String> },
    #[error("the library cannot be written: {0}. TOLD_DATA_DIR names another folder for it")]
    ReadOnly(String),
    #[error("the library's disk is full. What was saved before is safe; make room, and try again")]
    DiskFull,
    /// What a worker gets once the writer has failed. The writer's own error is the one that is reported.
    #[error("the index stopped")]
    Abandoned,
    #[error("the library is damaged: {0}")]
    Damaged(String),
    #[error("cannot use the library: {0}")]
    Database(rusqlite::Error),
    #[error("cannot use the library: {0}")]
    Io(std::io::Error),
    #[error("{0}")]
    Discovery(told_sources::DiscoveryError),
}

// Written out because `#[from]` would make each cause print twice in a chain of errors.
impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error().map(|error| (error.code, error.extended_code.get())) {
            Some((ErrorCode::DiskFull, _)) => Self::DiskFull,
            Some((ErrorCode::DatabaseCorrupt, _)) => Self::Damaged(error.to_string()),
            // SQLite cannot make the files that it keeps beside the database.
            Some((_, ffi::SQLITE_READONLY_DIRECTORY)) => Self::ReadOnly("its folder is read-only".into()),
            Some((_, ffi::SQLITE_IOERR_SHMSIZE)) => Self::ReadOnly("its disk is full".into()),
            _ => Self::Database(error),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::StorageFull { Self::DiskFull } else { Self::Io(error) }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
