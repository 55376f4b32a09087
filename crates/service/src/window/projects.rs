//! The project folders that the window can check.

use super::{Window, lock};
use crate::{CheckPage, Failure, FailureKind, Result};
use std::path::PathBuf;
use std::sync::Arc;

told_core::exported! {
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Project {
        /// An index in the state's `projects`.
        Chosen { id: usize },
        OfRun { id: String },
    }
}

impl Window {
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

    pub(super) fn check(self: &Arc<Self>, source: usize, project: &Project) -> Result<CheckPage> {
        let folder = match project {
            Project::Chosen { id } => lock(&self.shared).projects.get(*id).cloned(),
            Project::OfRun { id } => self.source(source)?.store.run_info(id)?.local_project.map(Into::into),
        };
        let missing = || Failure::new(FailureKind::NotFound, "that project's folder is not on this machine");
        crate::check(&folder.ok_or_else(missing)?, &self.environment)
    }
}
