//! Forgetting in the window, and taking it back.

use super::Window;
use crate::library::Monitor;
use crate::{Result, Target};
use std::sync::Arc;
use told_store::{Forget, Forgotten};

impl Window {
    pub(super) fn forget(self: &Arc<Self>, source: usize, what: &Forget) -> Result<Forgotten> {
        let forgotten = self.source(source)?.forget(what);
        self.revise(source, |_| {});
        forgotten
    }

    /// Lifts one forgetting, and indexes at once. Returns how many delegations the logs still had.
    pub(super) fn lift(self: &Arc<Self>, source: usize, number: &i64) -> Result<usize> {
        let library = self.source(source)?;
        let before = library.count()?;
        library.lift(&Some(*number))?;
        let report = library.index(&Target::Machine, Monitor::none())?;
        self.revise(source, |state| state.skipped_as_forgotten = report.skipped_as_forgotten);
        // The watch may have taken some of them in first, so the index's own count could be short.
        Ok(library.count()?.saturating_sub(before))
    }
}
