//! Traces that came over the network, kept as files beside the library until they are complete.
//!
//! A trace arrives in pieces over the length of a run, and each piece can change how the earlier ones are read. So a
//! trace has a folder, each piece is a file in it, and the folder is indexed like any other log.
//!
//! Invariant: a piece is on disk before `keep` returns, and is removed only once it is indexed or forgotten.

use super::{Library, Monitor};
use crate::{Failure, FailureKind, Result};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use told_sources::otlp_export::{Encoding, Signal, split_by_trace};
use told_sources::{LogFile, LogSet};
use told_store::IndexReport;

/// A trace that has got no span for this long is taken to be complete.
const OPEN_FOR: Duration = Duration::from_secs(24 * 3600);

/// Ids of traces, which are also the ids of their runs.
pub type Traces = BTreeSet<String>;

impl Library {
    /// Saves an OTLP export, and returns the traces that it adds to. Saving it twice changes nothing.
    pub fn keep_export(&self, export: &[u8], signal: Signal, encoding: Encoding) -> Result<Traces> {
        let invalid = |cause| Failure::new(FailureKind::Invalid, format!("this is not an OTLP export: {cause}"));
        let pieces = split_by_trace(export, signal, encoding).map_err(invalid)?;
        let extension = if encoding == Encoding::Json { "jsonl" } else { "pb" };
        let write = |(trace, piece): (&String, &Vec<u8>)| {
            let name = format!("{}.{extension}", &blake3::hash(piece).to_hex()[..32]);
            write_durably(&self.inbox().join(trace), &name, piece)
        };
        // One export may hold hundreds of traces, and each write waits for the disk.
        pieces.par_iter().try_for_each(write).map_err(|cause| self.inbox_failure(cause))?;
        Ok(pieces.into_keys().collect())
    }

    pub fn index_traces(&self, traces: &Traces) -> Result<IndexReport> {
        let find = |trace| told_sources::discover(Some(&self.inbox().join(trace)), &self.environment.machine);
        // A trace that was forgotten meanwhile has no files.
        let sets: Vec<LogSet> = traces.iter().filter_map(|trace| find(trace).ok()).flatten().collect();
        Ok(self.store.index(&sets, &self.index_options(Monitor::none()))?)
    }

    /// Indexes whatever is still waiting, as after a crash, and removes the files of complete traces.
    pub fn clear_inbox(&self) -> Result<IndexReport> {
        let traces = self.waiting_traces();
        let is_old = |file: &LogFile| file.modified.elapsed().is_ok_and(|age| age > OPEN_FOR);
        let folders = traces.iter().map(|trace| self.inbox().join(trace));
        let mut complete: Vec<_> = folders.map(|folder| (LogFile::under(&folder, |_| true), folder)).collect();
        complete.retain(|(files, _)| files.iter().all(is_old));
        let report = self.index_traces(&traces)?;
        for (files, folder) in complete {
            files
                .iter()
                .try_for_each(|file| std::fs::remove_file(&file.path))
                .map_err(|cause| self.inbox_failure(cause))?;
            // This fails if a late piece has just arrived, which must then stay.
            let _ = std::fs::remove_dir(folder);
        }
        Ok(report)
    }

    /// Runs `forget`, and removes the files of each trace that it took a delegation from, since they hold its text.
    pub(super) fn forget_in_inbox_too<T>(&self, forget: impl FnOnce() -> Result<T>) -> Result<T> {
        let traces = self.waiting_traces();
        if traces.is_empty() {
            return forget();
        }
        self.index_traces(&traces)?;
        let count = |trace: &String| self.store.rows(trace).map_or(0, |rows| rows.len());
        let before: Vec<usize> = traces.iter().map(count).collect();
        let forgotten = forget();
        for (trace, _) in traces.iter().zip(before).filter(|(trace, before)| count(trace) < *before) {
            std::fs::remove_dir_all(self.inbox().join(trace)).map_err(|cause| self.inbox_failure(cause))?;
        }
        forgotten
    }

    fn inbox(&self) -> PathBuf {
        self.environment.library_folder().join("traces")
    }

    fn waiting_traces(&self) -> Traces {
        let entries = self.inbox().read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| entry.path().is_dir()).filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn inbox_failure(&self, cause: io::Error) -> Failure {
        Failure::new(FailureKind::Library, format!("cannot write in {}: {cause}", self.inbox().display()))
    }
}

/// The file appears whole or not at all, and is flushed to the disk.
fn write_durably(folder: &Path, name: &str, content: &[u8]) -> io::Result<()> {
    told_store::create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(content)?;
    draft.persist(folder.join(name))?.sync_all()
}
