//! Finds OpenCode's stores. Those of one data folder are read together, since an upgrade leaves the old one behind.

use super::database::{Database, beside};
use super::storage;
use crate::LogFile;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Folders that hold no sessions and, in a data folder, a great many files.
const SKIPPED: [&str; 7] = ["message", "part", "snapshot", "tool-output", "worktree", "node_modules", ".git"];

/// Whether it is one of those folders, in a data folder.
pub fn is_bulk_folder(entry: &walkdir::DirEntry) -> bool {
    SKIPPED.iter().any(|name| entry.file_name() == *name) && entry.path().iter().any(|name| name == "opencode")
}

pub fn stores(path: &Path) -> BTreeMap<PathBuf, Vec<LogFile>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if let Some(database) = name.strip_suffix("-wal").filter(|_| path.is_file()) {
        return stores(&path.with_file_name(database));
    }
    // One file brings the rest of its store along, and in a data folder the other stores too.
    let is_stored = ["ses_", "msg_", "prt_"].iter().any(|prefix| name.starts_with(prefix));
    let start = path.ancestors().find(|folder| is_stored && folder.ends_with("storage")).unwrap_or(path);
    let start = start
        .parent()
        .filter(|data| data.ends_with("opencode") && (start != path || is_database(path)))
        .unwrap_or(start);
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !SKIPPED.iter().any(|name| entry.file_name() == *name);
    let mut stores: BTreeMap<PathBuf, Vec<LogFile>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(start)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
        .flatten()
    {
        let file = entry.path();
        if is_database(file) || entry.depth() == 0 && is_renamed_database(file) {
            let key = file.parent().filter(|_| entry.depth() > 0).unwrap_or(file);
            stores
                .entry(key.into())
                .or_default()
                .extend([file.into(), beside(file, "-wal")].into_iter().filter_map(LogFile::at));
        } else if let Some(root) = storage::root_of(file) {
            let data =
                root.ancestors().find(|folder| folder.ends_with("storage")).and_then(Path::parent).unwrap_or(root);
            let data =
                data.parent().filter(|projects| projects.ends_with("project")).and_then(Path::parent).unwrap_or(data);
            stores.entry(data.into()).or_default().extend(LogFile::at(file.into()));
        }
    }
    stores.retain(|_, files| !files.is_empty());
    stores
}

/// Each release channel has its own: `opencode.db`, `opencode-beta.db`.
pub fn is_database(file: &Path) -> bool {
    file.file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name.starts_with("opencode") && name.ends_with(".db"))
}

fn is_renamed_database(file: &Path) -> bool {
    let is_named_so =
        file.extension().is_some_and(|found| ["db", "sqlite", "sqlite3", "bak"].iter().any(|known| found == *known));
    is_named_so && file.is_file() && Database::open(file).is_ok_and(|database| database.holds_sessions())
}
