//! Definitions and instruction files as they were at the time of a run.

use std::path::{Path, PathBuf};
use told_core::{Text, Timestamp};

/// A file as it is now. It has held this text since `modified`.
#[derive(Clone, Debug, PartialEq)]
pub struct FileCopy {
    pub path: PathBuf,
    pub modified: Timestamp,
    pub text: Text,
}

/// Copies of files that were kept earlier.
pub trait Snapshots: Sync {
    /// The text that `path` is known to have held throughout `from..=until`.
    fn text(&self, path: &Path, from: Timestamp, until: Timestamp) -> Option<Text>;

    /// Every file under `folder` of which some copy was kept.
    fn paths_under(&self, folder: &Path) -> Vec<PathBuf>;
}
