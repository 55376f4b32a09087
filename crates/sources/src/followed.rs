//! Keeps the files of a `LogSet` as far as each has been read.

use crate::lines::{Records, Tail};
use crate::{LogFile, Reading, compressed};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use told_core::Problem;

/// Far above any log that is written in one piece.
const LARGEST_DOCUMENT: u64 = 1 << 30;

#[derive(Default)]
pub struct Followed<R> {
    logs: Vec<(PathBuf, Log<R>)>,
}

#[derive(Default)]
struct Log<R> {
    tail: Tail<R>,
    seen: Option<LogFile>,
    failure: Option<String>,
}

/// Reads one file into its tail. It is called again whenever the file has changed.
pub type Load<R> = fn(&Path, &mut Tail<R>) -> io::Result<()>;

impl<R: Records + Send> Followed<R> {
    /// Brings every file up to date, forgets those that are gone, and adds their problems to the reading.
    pub fn catch_up<'f>(&mut self, files: impl IntoIterator<Item = &'f LogFile>, load: Load<R>, reading: &mut Reading) {
        let mut known: FxHashMap<OsString, Log<R>> =
            self.logs.drain(..).map(|(path, log)| (path.into(), log)).collect();
        let with_log = |file: &'f LogFile| (file, known.remove(file.path.as_os_str()).unwrap_or_default());
        let mut logs: Vec<_> = files.into_iter().map(with_log).collect();
        let mut changed: Vec<_> = logs.iter_mut().filter(|(file, log)| log.seen.as_ref() != Some(file)).collect();
        // The longest job must start first.
        changed.sort_by_key(|(file, _)| Reverse(file.bytes));
        changed.into_par_iter().with_max_len(1).for_each(|(file, log)| {
            log.failure = load(&file.path, &mut log.tail).err().map(|error| error.to_string());
            log.seen = Some((*file).clone());
        });
        self.logs = logs.into_iter().map(|(file, log)| (file.path.clone(), log)).collect();
        self.logs.sort_by(|(one, _), (other, _)| one.as_os_str().cmp(other.as_os_str()));
        for (path, log) in &self.logs {
            log.tail.report(path, reading);
            reading.problems.extend(log.failure.iter().map(|cause| Problem::new(path, None, cause)));
        }
    }

    /// In the order of their paths.
    pub fn logs(&self) -> impl Iterator<Item = (&Path, &R)> {
        self.logs.iter().map(|(path, log)| (path.as_path(), &log.tail.records))
    }
}

/// Loads JSON Lines: what was appended to a plain file, or all of any other.
pub fn load_lines<R: Records>(path: &Path, tail: &mut Tail<R>) -> io::Result<()> {
    if !compressed::is_plain_lines(path) {
        tail.restart();
        return tail.read_from(compressed::open_lines(path)?);
    }
    tail.catch_up(path);
    Ok(())
}

/// Loads a JSON file that is written anew each time. One that is caught half written keeps what it held before.
pub fn load_document<R: Records>(path: &Path, tail: &mut Tail<R>) -> io::Result<()> {
    let mut records = R::default();
    records.push(&document(path)?)?;
    tail.records = records;
    Ok(())
}

/// All of a stream that cannot be read in pieces.
pub fn whole(stream: impl BufRead) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match stream.take(LARGEST_DOCUMENT).read_to_end(&mut bytes)? as u64 {
        LARGEST_DOCUMENT => Err(io::Error::other("it is over 1 GB and not split into lines")),
        _ => Ok(bytes),
    }
}

/// The text of a JSON file that spans many lines, ready for a strict parser.
pub fn document(path: &Path) -> io::Result<String> {
    let bytes = whole(compressed::open(path)?)?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_matches(['\u{feff}', '\0']);
    Ok(crate::json::mend_surrogates(text).unwrap_or_else(|| text.into()))
}
