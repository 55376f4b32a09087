//! What a word on the command line stands for. Every interface decides that here, so it means the same in all.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The name of the newest delegation. A file of that name is given as `./last`.
pub const LAST: &str = "last";
/// A mistyped file name is then reported as a missing file, not as an unknown id.
const FILE_EXTENSIONS: [&str; 4] = ["json", "jsonl", "gz", "zst"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// The harnesses' usual folders.
    Machine,
    /// A log, a folder of logs, or a copy of a home folder.
    Logs(PathBuf),
    /// An exported JSON report.
    Report(PathBuf),
    /// A log or a report that can be read only once: the pipe at this path, or else standard input.
    Stream(Option<PathBuf>),
    /// An id, the start of one, or `last`. `Library::find` looks it up.
    Name(String),
}

impl Target {
    pub fn parse(given: Option<impl AsRef<OsStr>>) -> Self {
        let Some(given) = given else { return Self::Machine };
        let path = Path::new(&given);
        let has_extension = FILE_EXTENSIONS.iter().any(|extension| path.extension() == Some(extension.as_ref()));
        let is_path = path.exists() || path.components().count() > 1 || has_extension;
        match path.to_str() {
            Some("-") => Self::Stream(None),
            Some(name) if name == LAST || !is_path => Self::Name(name.into()),
            _ => Self::at(path),
        }
    }

    /// For what is known to be a path, such as a dropped file.
    pub fn at(path: &Path) -> Self {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            Self::Stream(Some(path.into()))
        } else if told_report::is_report(path) {
            Self::Report(path.into())
        } else {
            Self::Logs(path.into())
        }
    }
}
