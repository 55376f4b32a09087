//! Definitions and instruction files as they were at the time of a run.
//!
//! Invariant: a log is filled in only from the home folder that it lies in, or from a project that the user named.

mod git;
mod scope;

use crate::{Context, Harness, LogFile, Machine};
use git::Commit;
use rustc_hash::FxHashMap;
use scope::Scope;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use told_core::{Evidence, Part, PartKind, Problem, Text, Timestamp};

/// Far above any real definition or instruction file.
pub const LARGEST_FILE: u64 = 8 << 20;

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

    /// Whether some copy is known to hold at `from`, and not at `until`.
    fn lapses_between(&self, from: Timestamp, until: Timestamp) -> bool;
}

/// A harness may keep the version that it read at start-up, so a file must have been the same throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    pub session_start: Timestamp,
    pub spawn: Timestamp,
}

/// The best that is known of a file in a period. With `DiskChanged`, `text` is what the file says now.
#[derive(Clone, Debug)]
pub struct Version {
    pub evidence: Evidence,
    pub text: Text,
}

/// The files that one run may be filled in from. Its methods take and give paths on this machine.
pub struct Disk<'a> {
    scope: Scope,
    snapshots: Option<&'a dyn Snapshots>,
    files: RefCell<FxHashMap<PathBuf, Option<FileCopy>>>,
    /// The files that are there and could not be read, with the cause.
    unread: RefCell<BTreeMap<PathBuf, String>>,
    commits: Memo<Option<Rc<Commit>>>,
    versions: Memo<Option<Version>>,
    listings: Memo<Vec<PathBuf>>,
}

/// Answers by path and session start. Every child of a session asks the same questions.
type Memo<T> = RefCell<FxHashMap<(PathBuf, Timestamp), T>>;

impl Period {
    /// Files as they are, for a spawn that has not happened yet.
    pub const NOW: Self = Self { session_start: Timestamp::MAX, spawn: Timestamp::MAX };

    /// Without times, no file can be shown to be old enough.
    pub fn new(session_start: Option<Timestamp>, spawn: Option<Timestamp>) -> Self {
        let session_start = session_start.or(spawn).unwrap_or(Timestamp::UNIX_EPOCH);
        Self { session_start, spawn: spawn.unwrap_or(session_start).max(session_start) }
    }
}

impl Version {
    /// The file as a part of the input, `sent` being what the harness makes of its text.
    pub fn part(&self, kind: PartKind, path: String, sent: impl Into<Text>) -> Part {
        let part = if self.evidence == Evidence::DiskChanged {
            let gap = "The file was changed or created after the session began, and no earlier version is known.";
            Part { later_text: Some(sent.into()), ..Part::unknown(kind, gap) }
        } else {
            Part::recorded(kind, sent)
        };
        Part { evidence: self.evidence, ..part.at(path) }
    }
}

impl<'a> Disk<'a> {
    /// For a log of `harness` whose session ran in `cwd`, as the log spells it.
    pub fn for_log(harness: &dyn Harness, log: &Path, cwd: &str, context: &Context<'a>) -> Self {
        Self::new(Scope::for_log(harness, log, cwd, context), context)
    }

    /// For this machine's own files, with no log.
    pub fn local(context: &Context<'a>) -> Self {
        Self::new(Scope::local(context.machine), context)
    }

    fn new(scope: Scope, context: &Context<'a>) -> Self {
        let (files, unread, commits, versions, listings) = Default::default();
        Self { scope, snapshots: context.snapshots, files, unread, commits, versions, listings }
    }

    /// The home folder whose user-level files the harness read, if they may be consulted.
    pub fn machine(&self) -> Option<&Machine> {
        self.scope.machine.as_ref()
    }

    /// Where a path from the log is on this machine, if it may be consulted. It need not exist.
    pub fn locate(&self, recorded: &str) -> Option<PathBuf> {
        self.scope.locate(recorded)
    }

    /// A path on this machine, as the log would spell it.
    pub fn recorded(&self, path: &Path) -> String {
        self.scope.recorded(path)
    }

    /// The folder and those above it that may be consulted, innermost first.
    pub fn ancestors<'p>(&self, folder: &'p Path) -> impl Iterator<Item = &'p Path> {
        folder.ancestors().take_while(|ancestor| self.scope.contains(ancestor))
    }

    /// The file as it is now.
    pub fn current(&self, path: &Path) -> Option<FileCopy> {
        self.files.borrow_mut().entry(path.into()).or_insert_with(|| self.copy(path)).clone()
    }

    /// A settings file as it is now. It may hold secrets, so it is not among the files that get kept.
    pub fn settings(&self, path: &Path) -> Option<Text> {
        self.copy(path).map(|copy| copy.text)
    }

    /// The file in that period, or nothing if there is no sign that it existed.
    pub fn read(&self, path: &Path, period: Period) -> Option<Version> {
        if !self.scope.contains(path) {
            return None;
        }
        let found = remembered(&self.versions, path, period, || self.version(path, period));
        let kept = self.snapshots.and_then(|kept| kept.text(path, period.session_start, period.spawn));
        kept.map(|text| Version { evidence: Evidence::Snapshot, text }).or(found)
    }

    /// The same period for as many spawns of a session as are known to have had the same files.
    pub fn alike(&self, period: Period) -> Period {
        let differs = self.snapshots.is_some_and(|kept| kept.lapses_between(period.session_start, period.spawn));
        if differs { period } else { Period { spawn: period.session_start, ..period } }
    }

    /// The files under `folder` with that extension which `read` may know, deleted ones included, sorted.
    pub fn list(&self, folder: &Path, extension: &str, period: Period) -> Vec<PathBuf> {
        let mut paths = remembered(&self.listings, folder, period, || self.listing(folder, period));
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths
    }

    /// Every definition and instruction file that was read, for `Reading::files`.
    pub fn files_read(&self) -> Vec<FileCopy> {
        self.files.borrow().values().flatten().cloned().collect()
    }

    /// Records that a file which is there could not be used.
    pub fn note_problem(&self, path: &Path, cause: String) {
        self.unread.borrow_mut().insert(path.into(), cause);
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.unread.borrow().iter().map(|(path, cause)| Problem::new(path, None, cause)).collect()
    }

    fn version(&self, path: &Path, period: Period) -> Option<Version> {
        let later = match self.current(path) {
            Some(copy) if copy.modified <= period.session_start => {
                return Some(Version { evidence: Evidence::Disk, text: copy.text });
            }
            None if !changed_since(path, period) => return None,
            later => later,
        };
        match self.commit(path, period).and_then(|commit| commit.text(path)) {
            Some(text) => Some(Version { evidence: Evidence::Git, text }),
            None => Some(Version { evidence: Evidence::DiskChanged, text: later?.text }),
        }
    }

    fn listing(&self, folder: &Path, period: Period) -> Vec<PathBuf> {
        if !self.scope.contains(folder) {
            return Vec::new();
        }
        // Before a run, a folder that cannot be listed would pass for one with no agents.
        for problem in (period == Period::NOW).then(|| crate::unread::under(folder, &[])).into_iter().flatten() {
            self.note_problem(Path::new(&problem.file), problem.cause);
        }
        let present = if self.scope.holds(folder) { LogFile::under(folder, |_| true) } else { Vec::new() };
        let mut paths: Vec<PathBuf> = present.into_iter().map(|file| file.path).collect();
        paths.extend(self.snapshots.map(|kept| kept.paths_under(folder)).unwrap_or_default());
        if changed_since(folder, period) {
            paths.extend(self.commit(folder, period).map(|commit| commit.paths_under(folder)).unwrap_or_default());
        }
        paths.sort();
        paths.dedup();
        paths
    }

    fn copy(&self, path: &Path) -> Option<FileCopy> {
        let file = LogFile::at(path.into()).filter(|_| self.scope.holds(path))?;
        let bytes = match file.bytes {
            ..=LARGEST_FILE => std::fs::read(path).map_err(|error| error.to_string()),
            _ => Err(format!("the file is larger than {} MB, so it was not read", LARGEST_FILE >> 20)),
        };
        let bytes = bytes.map_err(|cause| self.note_problem(path, cause)).ok()?;
        let text = String::from_utf8_lossy(&bytes).into();
        Some(FileCopy { path: file.path, modified: file.modified.try_into().ok()?, text })
    }

    fn commit(&self, path: &Path, period: Period) -> Option<Rc<Commit>> {
        let root = self.ancestors(path).find(|folder| folder.join(".git").exists())?;
        let open = || Commit::before(root, period.session_start, |git_folder| self.scope.holds(git_folder));
        remembered(&self.commits, root, period, || open().map(Rc::new))
    }
}

fn remembered<T: Clone>(memo: &Memo<T>, path: &Path, period: Period, find: impl FnOnce() -> T) -> T {
    memo.borrow_mut().entry((path.into(), period.session_start)).or_insert_with(find).clone()
}

/// Whether something may have been removed at `path` since the session began. It spares most look-ups in git.
fn changed_since(path: &Path, period: Period) -> bool {
    let modified = path.ancestors().find_map(|folder| folder.metadata().ok()?.modified().ok());
    modified.and_then(|time| Timestamp::try_from(time).ok()).is_some_and(|time| time > period.session_start)
}
