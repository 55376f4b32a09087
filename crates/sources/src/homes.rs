//! Home folders inside a copy of a home folder, as a backup or a run with another `HOME` leaves them.

use crate::{Machine, usual_folders};
use std::path::{Path, PathBuf};

/// A whole home folder takes too long to search, so only the first levels are.
const DEEPEST: usize = 3;

/// The folders inside a home that have some harness's own folder.
pub fn nested_in(folder: &Path) -> Vec<Machine> {
    let logs: Vec<PathBuf> = usual_folders(&Machine::at(folder)).into_iter().map(|(_, logs)| logs).collect();
    let own_names: Vec<_> = logs.iter().filter_map(|logs| logs.strip_prefix(folder).ok()?.iter().next()).collect();
    let is_searched = |entry: &walkdir::DirEntry| {
        let is_clutter = entry.file_name() == ".git" || entry.file_name() == "node_modules";
        entry.file_type().is_dir() && !is_clutter && !logs.iter().any(|logs| logs == entry.path())
    };
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(DEEPEST + 1).sort_by_file_name();
    let own_folders =
        walk.into_iter().filter_entry(is_searched).flatten().filter(|it| own_names.contains(&it.file_name()));
    let homes = own_folders.filter_map(|entry| entry.path().parent().map(Path::to_owned));
    told_core::text::distinct(homes.filter(|home| home != folder)).into_iter().map(Machine::at).collect()
}
