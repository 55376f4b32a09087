//! Finds the logs that a target stands for, whichever harness wrote them.

use crate::{HARNESSES, Harness, LogSet, Machine, compressed, unread};
use std::io::Read;
use std::path::{Path, PathBuf};
use told_core::Problem;

/// Enough to reach the mark of a tar archive.
const HEAD_BYTES: u64 = 512;

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("cannot open {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} {}", .0.display(), why_no_logs(.0))]
    NoLogs(PathBuf),
}

/// Every folder in which some harness keeps logs on `machine`, whether or not it exists yet.
pub fn usual_folders(machine: &Machine) -> Vec<(&'static dyn Harness, PathBuf)> {
    let folders = |&harness: &&'static dyn Harness| {
        harness.usual_folders(machine).into_iter().map(move |folder| (harness, crate::machine::native(&folder)))
    };
    HARNESSES.iter().flat_map(folders).collect()
}

/// The logs in a file, a folder or a copy of a home folder; with no target, those of `machine`. Newest first.
pub fn discover(target: Option<&Path>, machine: &Machine) -> Result<Vec<LogSet>, DiscoveryError> {
    let mut sets = match target {
        None => in_home(machine),
        Some(target) => {
            let unreadable = |cause| DiscoveryError::Unreadable { path: target.into(), cause };
            target.metadata().map_err(unreadable)?;
            let path = std::path::absolute(target).map_err(unreadable)?;
            let mut sets = in_home(&Machine::at(&path));
            if sets.is_empty() {
                sets = HARNESSES.iter().flat_map(|harness| harness.find(&path)).collect();
            } else {
                sets.extend(crate::homes::nested_in(&path).iter().flat_map(in_home));
            }
            if sets.is_empty() {
                return Err(DiscoveryError::NoLogs(target.into()));
            }
            sets
        }
    };
    sets.sort_by_cached_key(|set| std::cmp::Reverse(set.modified()));
    Ok(sets)
}

/// What `discover` had to pass over where it `found` those sets, such as a folder without permission.
pub fn undiscovered(target: Option<&Path>, machine: &Machine, found: &[LogSet]) -> Vec<Problem> {
    let usual = |machine: &Machine| Vec::from_iter(usual_folders(machine).into_iter().map(|(_, folder)| folder));
    let searched = match target.and_then(|target| std::path::absolute(target).ok()) {
        None => usual(machine),
        // A session's children lie in a folder of the same name.
        Some(file) if file.is_file() => vec![file.with_extension("")],
        Some(folder) => {
            let in_home = usual(&Machine::at(&folder));
            let is_home = found.iter().any(|set| in_home.iter().any(|usual| set.key.starts_with(usual)));
            if is_home { in_home } else { vec![folder] }
        }
    };
    searched.iter().flat_map(|folder| unread::under(folder, found)).collect()
}

/// What follows the path in the message.
fn why_no_logs(path: &Path) -> String {
    if path.is_dir() {
        return match unread::under(path, &[]).first() {
            Some(Problem { file, cause, .. }) => format!("holds no log that told can open: {file}: {cause}"),
            None => "holds no log that told reads".into(),
        };
    }
    let mut head = Vec::new();
    if let Err(cause) = compressed::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)) {
        return format!("cannot be read: {cause}");
    }
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii();
    match text {
        [] => "is empty",
        [b'P', b'K', 3 | 5, ..] => "is a zip archive; unpack it first",
        [0xfd, b'7', b'z', b'X', b'Z', ..] | [b'B', b'Z', b'h', ..] | [b'7', b'z', 0xbc, ..] => {
            "is compressed with neither gzip nor zstd; unpack it first"
        }
        _ if head.get(257..262) == Some(b"ustar") => "is a tar archive; unpack it first",
        [b'[', ..] => "is one JSON list, where a log has a record on each line; `jq -c '.[]'` writes it so",
        [b'{', ..] => "is JSON, but not a log or a trace that told knows",
        _ => "is not JSON, nor any other kind of log that told reads",
    }
    .into()
}

fn in_home(machine: &Machine) -> Vec<LogSet> {
    usual_folders(machine).into_iter().flat_map(|(harness, folder)| harness.find(&folder)).collect()
}
