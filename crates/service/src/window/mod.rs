//! Everything behind the desktop window. Each source of delegations is a store, filled on a thread of its own.
//!
//! Invariant: the page names sources, projects and delegations by id. Paths come only from the person, through the
//! command line, a dialog or a drop.

mod fill;
mod reports;
mod requests;
mod state;

pub use reports::{Annotations, ExportPlan, Preview, Scope};
pub use requests::*;
pub use state::*;

use crate::Environment;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use told_store::Store;

/// The source that holds this machine's own delegations.
pub const LIBRARY: usize = 0;

/// Writes the example runs into a folder, as a copy of a home folder.
pub type UnpackExamples = fn(&Path) -> std::io::Result<()>;

type Listener = Box<dyn Fn(&WindowState) + Send>;

pub struct Window {
    environment: Environment,
    unpack_examples: UnpackExamples,
    shared: Mutex<Shared>,
    /// Opened when first needed, so that looking at one log writes nothing.
    library: Mutex<Option<Arc<Store>>>,
    reports: Mutex<reports::Reports>,
    following_library: AtomicBool,
    closed: AtomicBool,
}

#[derive(Default)]
struct Shared {
    state: WindowState,
    /// The stores in memory, by source.
    opened: std::collections::HashMap<usize, Arc<Store>>,
    projects: Vec<PathBuf>,
    listener: Option<Listener>,
}

impl Window {
    /// Starts on `target`, a path or an id; without one, on the library, or on the examples if that is empty.
    pub fn start(environment: Environment, target: Option<&Path>, unpack_examples: UnpackExamples) -> Arc<Self> {
        let state = WindowState { sources: vec![SourceState::new(Origin::Library)], ..WindowState::default() };
        let window = Arc::new(Self {
            environment,
            unpack_examples,
            shared: Mutex::new(Shared { state, ..Shared::default() }),
            library: Mutex::default(),
            reports: Mutex::default(),
            following_library: AtomicBool::new(false),
            closed: AtomicBool::new(false),
        });
        match target {
            Some(path) if path.exists() || path.components().count() > 1 || path.extension().is_some_and(is_log) => {
                window.open(path);
            }
            Some(id) => window.follow_library(fill::Then::Find(id.to_string_lossy().into())),
            None => window.follow_library(fill::Then::ExamplesIfEmpty),
        }
        window
    }

    /// Calls `listener` with the state now, and after every change.
    pub fn listen(&self, listener: impl Fn(&WindowState) + Send + 'static) {
        self.change(|shared| shared.listener = Some(Box::new(listener)));
    }

    /// Shows a log, a folder, a copy of a home folder or a JSON report. It stays out of the library.
    pub fn open(self: &Arc<Self>, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let origin = Origin::Path { path: path.display().to_string() };
        self.open_in_memory(origin, move |window, source, store| window.fill_from_path(source, store, &path));
    }

    /// Makes a folder available for checking, and returns its id.
    pub fn add_project(&self, folder: PathBuf) -> usize {
        self.change(|shared| {
            shared.projects.iter().position(|known| *known == folder).unwrap_or_else(|| {
                shared.state.projects.push(folder.display().to_string());
                shared.projects.push(folder);
                shared.projects.len() - 1
            })
        })
    }

    pub fn set_dragging(&self, dragging: bool) {
        self.change(|shared| shared.state.dragging = dragging);
    }

    /// Stops all reading and watching.
    pub fn close(&self) {
        self.closed.store(true, Ordering::Relaxed);
    }

    /// The user's own store, which also keeps the notes on delegations of any source.
    pub fn library(&self) -> Result<Arc<Store>, Failure> {
        let mut library = lock(&self.library);
        match &*library {
            Some(store) => Ok(store.clone()),
            None => Ok(library.insert(Arc::new(Store::open(&self.environment.library_folder())?)).clone()),
        }
    }

    pub fn store(self: &Arc<Self>, source: usize) -> Result<Arc<Store>, Failure> {
        if source == LIBRARY {
            self.follow_library(fill::Then::Stay);
            return self.library();
        }
        lock(&self.shared).opened.get(&source).cloned().ok_or_else(|| Failure::new("Those logs are not open"))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Shared) -> T) -> T {
        let mut shared = lock(&self.shared);
        let result = change(&mut shared);
        if let Some(listener) = &shared.listener {
            listener(&shared.state);
        }
        result
    }

    /// Changes a source's state, and makes its views ask again.
    fn revise(&self, source: usize, change: impl FnOnce(&mut SourceState)) {
        self.change(|shared| {
            if let Some(state) = shared.state.sources.get_mut(source) {
                state.revision += 1;
                change(state);
            }
        });
    }
}

/// A mistyped file name is not an id.
fn is_log(extension: &std::ffi::OsStr) -> bool {
    extension == "json" || extension == "jsonl"
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
