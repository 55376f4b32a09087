//! Names what a search for logs or definitions could not open, so that it is not taken for empty.

use crate::LogSet;
use rustc_hash::FxHashSet;
use std::io::ErrorKind;
use std::path::Path;
use told_core::Problem;

const LOG_EXTENSIONS: [&str; 4] = ["jsonl", "gz", "zst", "db"];

/// The folders at or under `root` that cannot be listed, and the logs there that cannot be opened.
///
/// The files of `found` are left out, because their readers report them.
pub fn under(root: &Path, found: &[LogSet]) -> Vec<Problem> {
    let found: FxHashSet<_> = found.iter().flat_map(|set| &set.files).map(|file| file.path.as_os_str()).collect();
    let is_unfound_log = |entry: &walkdir::DirEntry| {
        let extension = entry.path().extension();
        entry.file_type().is_file()
            && LOG_EXTENSIONS.iter().any(|known| extension == Some(known.as_ref()))
            && !found.contains(entry.path().as_os_str())
    };
    let problem = |entry: walkdir::Result<walkdir::DirEntry>| {
        let (path, cause) = match entry {
            Ok(entry) if is_unfound_log(&entry) => (entry.path().to_owned(), std::fs::File::open(entry.path()).err()?),
            Ok(_) => return None,
            // A loop of links has no I/O error, and hides nothing.
            Err(error) => (error.path()?.to_owned(), error.into_io_error()?),
        };
        (!matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
            .then(|| Problem::new(&path, None, cause))
    };
    crate::harness::walk(root, crate::opencode::is_bulk_folder).filter_map(problem).collect()
}
