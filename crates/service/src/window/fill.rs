//! Fills each source's library in the background, and keeps it up with its logs.

use super::{LIBRARY, Landing, Origin, ReadProgress, SourceState, Window, lock};
use crate::library::Monitor;
use crate::{Failure, FailureKind, Library, Result, Target};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use told_core::Problem;
use told_store::{Found, Progress};

/// The state is sent whole on every change, so it stays small.
const MOST_PROBLEMS: usize = 200;

/// Where to go once the library is up to date.
pub(super) enum Then {
    Stay,
    ExamplesIfEmpty,
    Find(String),
}

impl Window {
    pub(super) fn follow_library(self: &Arc<Self>, then: Then) {
        if self.following_library.swap(true, Ordering::Relaxed) {
            return;
        }
        self.in_background(LIBRARY, move |window| {
            let library = window.library()?;
            window.follow(LIBRARY, &library, &Target::Machine, || window.land(&library, then))
        });
    }

    pub(super) fn open_examples(self: &Arc<Self>, _source: usize) -> Result<()> {
        self.open_in_memory(Origin::Examples, |window, source, library| {
            let unwritable = |cause| Failure::new(FailureKind::File, format!("cannot unpack the examples: {cause}"));
            let home = tempfile::tempdir().map_err(unwritable)?;
            (window.unpack_examples)(home.path()).map_err(unwritable)?;
            let report = window.monitored(source, |monitor| library.index(&Target::at(home.path()), monitor))?;
            window.has_read(source, &report.problems);
            Ok(())
        });
        Ok(())
    }

    /// Goes to the source, after starting to fill it if it is new or had failed.
    pub(super) fn open_in_memory(
        self: &Arc<Self>,
        origin: Origin,
        fill: impl FnOnce(&Self, usize, &Library) -> Result<()> + Send + 'static,
    ) {
        let library = Library::in_memory(&self.environment).map(Arc::new);
        let unfilled = self.change(|shared| {
            let sources = &mut shared.state.sources;
            let source = sources.iter().position(|known| known.origin == origin).unwrap_or(sources.len());
            let fresh = SourceState::new(origin);
            let is_unfilled = sources.get(source).is_none_or(|known| known.failure.is_some());
            match sources.get_mut(source) {
                None => sources.push(fresh),
                Some(known) if is_unfilled => *known = SourceState { revision: known.revision + 1, ..fresh },
                Some(_) => {}
            }
            if let (true, Ok(library)) = (is_unfilled, &library) {
                shared.opened.insert(source, library.clone());
            }
            shared.state.arrive(source, Landing::Library);
            is_unfilled.then_some(source)
        });
        if let Some(source) = unfilled {
            self.in_background(source, move |window| fill(window, source, &*library?));
        }
    }

    pub(super) fn fill_from_path(&self, source: usize, library: &Library, path: &Path) -> Result<()> {
        let target = Target::at(path);
        if !matches!(target, Target::Report(_)) {
            return self.follow(source, library, &target, || Ok(()));
        }
        let mut report = told_report::open(path)?;
        for run in std::mem::take(&mut report.runs) {
            library.store.import(run)?;
        }
        lock(&self.reports).opened.insert(source, report.clone());
        self.has_read(source, &report.problems);
        Ok(())
    }

    /// Reads the logs, calls `when_read`, and goes on following them until the window closes.
    fn follow(
        &self,
        source: usize,
        library: &Library,
        target: &Target,
        when_read: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut when_read = Some(when_read);
        self.monitored(source, |monitor| {
            library.watch(target, monitor, &mut |report| {
                if let Some(Err(failure)) = when_read.take().map(|when_read| when_read()) {
                    self.revise(source, |state| state.failure = Some(failure));
                }
                self.has_read(source, &report.problems);
            })
        })
    }

    fn land(self: &Arc<Self>, library: &Library, then: Then) -> Result<()> {
        let at = match then {
            Then::Stay => return Ok(()),
            Then::ExamplesIfEmpty => {
                let went_elsewhere = lock(&self.shared).state.arrival.is_some();
                if !went_elsewhere && library.count()? == 0 {
                    self.open_examples(LIBRARY)?;
                }
                return Ok(());
            }
            Then::Find(name) => match library.find(&name)? {
                Found::Run(id) => Landing::Run { id },
                Found::Delegation { id, .. } => Landing::Delegation { id },
            },
        };
        self.change(|shared| shared.state.arrive(LIBRARY, at));
        Ok(())
    }

    fn monitored<T>(&self, source: usize, work: impl FnOnce(Monitor) -> T) -> T {
        let progress = |&Progress { bytes_done, bytes_total, .. }: &Progress| {
            self.revise(source, |state| {
                state.reading = state.reading.and(Some(ReadProgress { bytes_done, bytes_total }))
            });
        };
        work(Monitor { progress: &progress, cancel: &self.closed })
    }

    fn has_read(&self, source: usize, problems: &[Problem]) {
        self.revise(source, |state| {
            state.reading = None;
            for problem in problems {
                if state.problems.len() < MOST_PROBLEMS && !state.problems.contains(problem) {
                    state.problems.push(problem.clone());
                }
            }
        });
    }

    fn in_background(self: &Arc<Self>, source: usize, work: impl FnOnce(&Arc<Self>) -> Result<()> + Send + 'static) {
        let window = self.clone();
        std::thread::spawn(move || {
            // Otherwise a fault in a reader would leave the window reading for ever.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&window))).unwrap_or_else(|_| {
                Err(Failure::internal("told stopped reading these logs, through a fault of its own"))
            });
            if let Err(failure) = outcome {
                window.revise(source, |state| (state.reading, state.failure) = (None, Some(failure)));
            }
        });
    }
}
