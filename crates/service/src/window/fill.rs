//! Fills each source's store in the background, and keeps it up with its logs.

use super::{Failure, LIBRARY, Landing, Origin, ReadProgress, SourceState, Window, lock};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use told_core::Problem;
use told_store::{Filter, Found, IndexOptions, Progress, Store, StoreError};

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
            let store = window.library()?;
            window.follow(LIBRARY, &store, None, || window.land(&store, then))
        });
    }

    pub(super) fn open_examples(self: &Arc<Self>) {
        self.open_in_memory(Origin::Examples, |window, source, store| {
            let home = tempfile::tempdir().map_err(Failure::new)?;
            (window.unpack_examples)(home.path()).map_err(Failure::new)?;
            let sets = told_sources::discover(Some(home.path()), &window.environment.machine).map_err(Failure::new)?;
            let report = window.with_options(source, |options| store.index(&sets, options))?;
            window.has_read(source, &report.problems);
            Ok(())
        });
    }

    /// Goes to the source, after starting to fill it if it is new or had failed.
    pub(super) fn open_in_memory(
        self: &Arc<Self>,
        origin: Origin,
        fill: impl FnOnce(&Self, usize, &Store) -> Result<(), Failure> + Send + 'static,
    ) {
        let store = Store::in_memory().map(Arc::new);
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
            if let (true, Ok(store)) = (is_unfilled, &store) {
                shared.opened.insert(source, store.clone());
            }
            shared.state.arrive(source, Landing::Library);
            is_unfilled.then_some(source)
        });
        if let Some(source) = unfilled {
            self.in_background(source, move |window| fill(window, source, &*store?));
        }
    }

    pub(super) fn fill_from_path(&self, source: usize, store: &Store, path: &Path) -> Result<(), Failure> {
        if !told_report::is_report(path) {
            return self.follow(source, store, Some(path), || Ok(()));
        }
        let mut report = told_report::open(path).map_err(Failure::new)?;
        for run in std::mem::take(&mut report.runs) {
            store.import(run)?;
        }
        lock(&self.reports).opened.insert(source, report.clone());
        self.has_read(source, &report.problems);
        Ok(())
    }

    /// Reads the logs, calls `when_read`, and goes on following them until the window closes.
    fn follow(
        &self,
        source: usize,
        store: &Store,
        target: Option<&Path>,
        when_read: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut when_read = Some(when_read);
        let watched = self.with_options(source, |options| {
            store.watch(target, options, &mut |report| {
                if let Some(Err(failure)) = when_read.take().map(|when_read| when_read()) {
                    self.revise(source, |state| state.failure = Some(failure));
                }
                self.has_read(source, &report.problems);
            })
        });
        Ok(watched?)
    }

    fn land(self: &Arc<Self>, library: &Store, then: Then) -> Result<(), Failure> {
        let at = match then {
            Then::Stay => return Ok(()),
            Then::ExamplesIfEmpty => {
                let went_elsewhere = lock(&self.shared).state.arrival.is_some();
                if !went_elsewhere && library.list(&Filter { limit: Some(0), ..Filter::default() })?.total == 0 {
                    self.open_examples();
                }
                return Ok(());
            }
            Then::Find(given) => match library.resolve(&given) {
                Ok(Found::Run(id)) => Landing::Run { id },
                Ok(Found::Delegation { id, .. }) => Landing::Delegation { id },
                Err(StoreError::NotFound(_)) => {
                    return Err(Failure::new(format!("`{given}` is neither a file nor an id in the library")));
                }
                Err(error) => return Err(error.into()),
            },
        };
        self.change(|shared| shared.state.arrive(LIBRARY, at));
        Ok(())
    }

    fn with_options<T>(&self, source: usize, work: impl FnOnce(&IndexOptions) -> T) -> T {
        let progress = |&Progress { bytes_done, bytes_total, .. }: &Progress| {
            self.revise(source, |state| {
                state.reading = state.reading.and(Some(ReadProgress { bytes_done, bytes_total }))
            });
        };
        let (context, configs) = (self.environment.context(), &self.environment.configs);
        work(&IndexOptions { context, configs, progress: &progress, cancel: &self.closed })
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

    fn in_background(
        self: &Arc<Self>,
        source: usize,
        work: impl FnOnce(&Arc<Self>) -> Result<(), Failure> + Send + 'static,
    ) {
        let window = self.clone();
        std::thread::spawn(move || {
            // Otherwise a fault in a reader would leave the window reading for ever.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&window)))
                .unwrap_or_else(|_| Err(Failure::new("told stopped reading these logs, through a fault of its own")));
            if let Err(failure) = outcome {
                window.revise(source, |state| (state.reading, state.failure) = (None, Some(failure)));
            }
        });
    }
}
