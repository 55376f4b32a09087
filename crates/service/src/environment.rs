//! What every operation needs to know of the machine and the user's options.

use std::path::PathBuf;
use told_sources::{Configs, Context, Machine};
use told_store::{Store, StoreError};

#[derive(Clone, Debug)]
pub struct Environment {
    pub machine: Machine,
    pub configs: Configs,
    /// The project of logs that lie outside any home folder.
    pub project: Option<PathBuf>,
}

impl Environment {
    /// `config` is a `told.toml` that governs every project.
    pub fn new(machine: Machine, config: Option<PathBuf>) -> Self {
        Self { configs: Configs::new(&machine, config), machine, project: None }
    }

    /// Fails if a `told.toml` was named and cannot be used. A command must not go on as if it applied.
    pub fn check_named_config(&self) -> crate::Result<()> {
        if self.configs.named().is_some() {
            self.configs.load(None)?;
        }
        Ok(())
    }

    pub fn context(&self) -> Context<'_> {
        Context { project: self.project.as_deref(), ..Context::new(&self.machine) }
    }

    pub fn library_folder(&self) -> PathBuf {
        Store::default_path(&self.machine)
    }

    pub fn has_library(&self) -> bool {
        Store::exists(&self.library_folder())
    }

    /// The library as it is, or an empty one. Nothing is created.
    pub(crate) fn library(&self) -> Result<Store, StoreError> {
        Store::open_existing(&self.library_folder())
    }
}
