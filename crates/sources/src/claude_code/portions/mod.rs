//! Reads a session from a saved place, so that time follows what was appended and memory follows a context window.
//!
//! A delegation is settled once its parent has moved on. Its child's log is then left alone, and the lead's log is read
//! only from the earliest context window that is still needed. When a new line names a settled delegation, or one of its
//! files changes, it is reopened, and the read goes back to its window.
//!
//! Invariant: the last account of each delegation equals that of a whole read. The same code builds both.

mod progress;

use super::files;
use super::log::{Key, Log, Owner};
use super::reader::{self, SessionReader};
use super::session::{Agent, Footprint, Session};
use crate::lines::Tail;
use crate::{Context, LogFile, LogSet, Place, Portion, Reading, compressed};
use progress::Progress;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use told_core::{Problem, Timestamp};

/// A session smaller than this share of a portion is read whole faster than a place is kept for it.
const SMALLEST_SHARE: u64 = 16;

/// A child's log, and the file beside it.
struct ChildFiles<'a> {
    log: &'a LogFile,
    meta: Option<&'a LogFile>,
    stamp: u64,
}

impl<'a> ChildFiles<'a> {
    fn files(&self) -> impl Iterator<Item = &'a LogFile> + use<'a> {
        self.meta.into_iter().chain([self.log])
    }
}

/// One call of `read`.
struct Pass<'a> {
    set: &'a LogSet,
    context: &'a Context<'a>,
    lead: &'a LogFile,
    file: File,
    children: Vec<ChildFiles<'a>>,
    /// The lead's lines that start before this byte are read.
    end: u64,
    progress: Progress,
}

enum Attempt {
    Read(Reading),
    /// More must be read, and `progress` now says what.
    GoBack,
}

/// Nothing for a session that must be read whole: a small one, or one whose main log is gone, packed or unusual.
pub fn read(
    reader: &mut SessionReader,
    set: &LogSet,
    context: &Context,
    from: Option<&Place>,
    portion_bytes: u64,
) -> Option<Portion> {
    let is_large = set.bytes() >= portion_bytes / SMALLEST_SHARE;
    let lead = set.files.iter().find(|file| is_large && file.path.as_os_str() == set.key)?;
    let file = File::open(&lead.path).ok().filter(|_| compressed::is_plain_lines(&lead.path))?;
    let mut progress = from.and_then(|place| Progress::restore(place, lead, &file)).unwrap_or_default();
    let children = child_files(set);
    progress.reopen_changed(&children.iter().map(|child| child.stamp).collect());

    // Each portion reads at least as much as it reads again, which keeps the total time linear.
    let leads_share = (portion_bytes as f64 * lead.bytes as f64 / set.bytes().max(1) as f64) as u64;
    let end = progress.read_to.saturating_add(leads_share.max(progress.read_to - progress.start).max(1));
    let mut pass = Pass { set, context, lead, file, children, end: end.min(lead.bytes), progress };
    loop {
        if let Attempt::Read(reading) = pass.attempt(reader)? {
            let is_last = pass.is_last();
            return Some(Portion { reading, is_last, place: Some(pass.progress.save(lead, &pass.file)?) });
        }
    }
}

impl<'a> Pass<'a> {
    fn is_last(&self) -> bool {
        self.end == self.lead.bytes
    }

    fn attempt(&mut self, reader: &mut SessionReader) -> Option<Attempt> {
        let mut reading = Reading::default();
        let tail = self.load(reader, &mut reading)?;
        if tail.position().0 < self.end && !self.is_last() {
            // The log ends in an unfinished line, so this is the last portion after all.
            self.end = self.lead.bytes;
            return Some(Attempt::GoBack);
        }
        let in_lead = tail.records.threads.iter().filter(|thread| !thread.entries.is_empty());
        let mut agents: Vec<Agent> =
            in_lead.map(|thread| Agent { thread, log: &self.lead.path, meta: &Value::Null }).collect();
        agents.sort_by_key(|agent| agent.thread.owner != Owner::Lead);
        // No offset keeps apart the children that release 1.0 writes into the lead's log, or sessions that were joined.
        let is_usual = |(number, agent): (usize, &Agent)| match agent.thread.owner {
            Owner::Lead => number == 0,
            Owner::Progress(_) => true,
            Owner::Agent(_) | Owner::Inline(_) => false,
        };
        if !agents.iter().enumerate().all(is_usual) {
            return None;
        }
        let children = reader.agents(self.set);
        if self.progress.has_settled() {
            let in_lead = agents.iter().flat_map(|agent| agent.mentions(self.progress.read_to));
            let named = in_lead.chain(children.iter().flat_map(|child| child.keys().chain(child.mentions(0))));
            if self.progress.reopen(&named.collect(), false) {
                return Some(Attempt::GoBack);
            }
        }
        agents.extend(&children);

        let (agents, settled, start) =
            (reader::without_earlier_copies(agents), self.progress.settled(), self.progress.start);
        let session = Session::new(&agents, &settled);
        let (project, info) = reader::surroundings(&agents, self.set, self.context);
        let drafts = session.drafts(&project, &info.id);
        let footprints = session.footprints(&drafts, start);
        if self.must_go_back(&footprints) {
            return Some(Attempt::GoBack);
        }

        let mut is_open: Vec<bool> = footprints.iter().map(|footprint| !footprint.is_over).collect();
        progress::open_relatives(
            &footprints.iter().map(|footprint| &*footprint.keys).collect::<Vec<_>>(),
            &mut is_open,
        );
        // Before the end of the log, an open delegation is only half read.
        let due = drafts.into_iter().zip(&is_open).filter(|(_, is_open)| self.is_last() || !**is_open);
        let run = session.run(due.map(|(draft, _)| draft), info);

        self.forget_reopened_problems();
        self.progress.start = session.next_window_start(start);
        self.settle(footprints.into_iter().zip(is_open), &children);
        tail.report(&self.lead.path, &mut reading);
        let progress = &mut self.progress;
        (progress.read_to, progress.lines_read) = tail.position();
        (progress.started_at, progress.ended_at) = (run.info.started_at, run.info.ended_at);
        progress.typed_lines.extend(session.typed_lines());
        progress.lasting_lines.extend(session.lasting_lines());
        if !run.delegations.is_empty() || progress.has_settled() {
            reading.runs.push(run);
            reading.note_files(&project.disk);
        }
        self.carry_problems(&mut reading);
        Some(Attempt::Read(reading))
    }

    /// Reads the needed lines of the lead's log, and has the reader load the children that are not settled.
    fn load(&self, reader: &mut SessionReader, reading: &mut Reading) -> Option<Tail<Log>> {
        let settled = self.progress.settled_logs();
        let unsettled = self.children.iter().filter(|child| !settled.contains(&child.stamp));
        if self.is_last() {
            let (progress, file, lead, end) = (&self.progress, &self.file, self.lead, self.end);
            return rayon::join(
                || read_lead(progress, file, lead, end),
                || reader.load(unsettled.flat_map(ChildFiles::files), reading),
            )
            .0
            .ok();
        }
        let tail = read_lead(&self.progress, &self.file, self.lead, self.end).ok()?;
        let now: Option<Timestamp> = tail.records.threads.iter().filter_map(|thread| thread.ended_at()).max();
        let has_started = |child: &&ChildFiles| {
            *reader.start_times.entry(child.stamp).or_insert_with(|| files::started_at(&child.log.path)) < now
        };
        let due: Vec<&LogFile> = unsettled.filter(has_started).flat_map(ChildFiles::files).collect();
        reader.load(due, reading);
        Some(tail)
    }

    /// Moves the start back and reopens settled delegations, as far as these need. Returns whether it did either.
    fn must_go_back(&mut self, footprints: &[Footprint]) -> bool {
        let start = self.progress.start;
        self.progress.start = footprints.iter().filter_map(|footprint| footprint.start).fold(start, u64::min);
        let keys = footprints.iter().flat_map(|footprint| &footprint.keys).copied().collect();
        self.progress.reopen(&keys, footprints.iter().any(|footprint| footprint.lacks_call))
            || self.progress.start < start
    }

    /// Notes the delegations that are not open as settled, and keeps the start at or before the windows of the others.
    fn settle(&mut self, footprints: impl Iterator<Item = (Footprint, bool)>, children: &[Agent]) {
        let stamps: FxHashMap<&OsStr, u64> =
            self.children.iter().map(|child| (child.log.path.as_os_str(), child.stamp)).collect();
        let mut logs: FxHashMap<Key, Vec<u64>> = FxHashMap::default();
        for child in children {
            if let Some(first_record) = child.thread.first_id() {
                logs.entry(first_record).or_default().extend(stamps.get(child.log.as_os_str()));
            }
        }
        for (footprint, is_open) in footprints {
            if is_open {
                self.progress.start = self.progress.start.min(footprint.start.unwrap_or(u64::MAX));
            } else {
                let own = footprint.keys.iter().filter_map(|key| logs.remove(key)).flatten().collect();
                self.progress.settle(footprint, own);
            }
        }
    }

    /// A child's log that was loaded again has just given its own problems.
    fn forget_reopened_problems(&mut self) {
        if self.progress.problems.is_empty() {
            return;
        }
        let done = self.settled_files();
        self.progress.problems.retain(|problem| {
            let file = Path::new(&problem.file);
            file == self.lead.path || done.contains(file)
        });
    }

    fn settled_files(&self) -> FxHashSet<&'a Path> {
        let settled = self.progress.settled_logs();
        let children = self.children.iter().filter(|child| settled.contains(&child.stamp));
        children.flat_map(ChildFiles::files).map(|file| &*file.path).collect()
    }

    /// Keeps the problems of what will not be read again, and gives all of them in the last portion, as a whole read would.
    fn carry_problems(&mut self, reading: &mut Reading) {
        let done = if reading.problems.is_empty() { FxHashSet::default() } else { self.settled_files() };
        let lines_read = self.progress.lines_read;
        let is_final = |problem: &Problem| match Path::new(&problem.file) {
            file if file == self.lead.path => problem.line.is_none_or(|line| line <= lines_read),
            file => done.contains(file),
        };
        let (lasting, passing): (Vec<_>, Vec<_>) = reading.problems.drain(..).partition(is_final);
        self.progress.problems.extend(lasting);
        if self.is_last() {
            reading.problems = self.progress.problems.iter().cloned().chain(passing).collect();
        }
    }
}

fn read_lead(progress: &Progress, file: &File, lead: &LogFile, end: u64) -> std::io::Result<Tail<Log>> {
    let mut tail = Tail::<Log>::default();
    tail.records.may_be_joined = files::named_session(&lead.path).is_none();
    for line in progress.earlier_lines() {
        tail.read_range(file, line..line + 1)?;
    }
    tail.read_range(file, progress.start..progress.read_to)?;
    tail.count_from(progress.lines_read);
    tail.read_range(file, progress.read_to..end)?;
    Ok(tail)
}

fn child_files(set: &LogSet) -> Vec<ChildFiles<'_>> {
    let others =
        set.files.iter().filter(|file| file.path.as_os_str() != set.key && !reader::is_helpers_log(&file.path));
    let (metas, logs): (Vec<&LogFile>, Vec<&LogFile>) = others.partition(|file| files::is_meta(&file.path));
    let metas: FxHashMap<&OsStr, &LogFile> =
        metas.into_iter().map(|meta| (files::original(&meta.path).as_os_str(), meta)).collect();
    let with_meta = |log| {
        let log: &LogFile = log;
        let meta = metas.get(files::meta_path(&log.path).as_os_str()).copied();
        ChildFiles { log, meta, stamp: progress::stamp(meta.into_iter().chain([log])) }
    };
    logs.into_iter().map(with_meta).collect()
}
