//! Finds the logs that a target stands for, whichever harness wrote them.

use crate::{HARNESSES, Harness, LogSet, Machine};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("cannot open {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error(
        "{} holds no log that told reads. It reads the logs of Claude Code, Codex, OpenCode and Gemini CLI, \
         OpenTelemetry traces in OTLP JSON or protobuf, and its own JSON reports",
        .0.display()
    )]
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

fn in_home(machine: &Machine) -> Vec<LogSet> {
    usual_folders(machine).into_iter().flat_map(|(harness, folder)| harness.find(&folder)).collect()
}
