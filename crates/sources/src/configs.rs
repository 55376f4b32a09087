//! Finds the `told.toml` that governs a project.

use crate::Machine;
use std::path::{Path, PathBuf};
use told_core::Config;

const FILE_NAME: &str = "told.toml";

#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause}", path.display())]
pub struct ConfigError {
    pub path: PathBuf,
    pub cause: String,
}

#[derive(Clone, Debug)]
pub struct Configs {
    named: Option<PathBuf>,
    personal: PathBuf,
}

impl Configs {
    /// `named` is a file that governs every project.
    pub fn new(machine: &Machine, named: Option<PathBuf>) -> Self {
        Self { named, personal: machine.folder("XDG_CONFIG_HOME", ".config").join("told").join(FILE_NAME) }
    }

    pub fn named(&self) -> Option<&Path> {
        self.named.as_deref()
    }

    /// The named file, else the nearest at or above the project, else the person's own.
    pub fn path(&self, project: Option<&Path>) -> Option<PathBuf> {
        let near = project.into_iter().flat_map(Path::ancestors).map(|folder| folder.join(FILE_NAME));
        self.named.clone().or_else(|| near.chain([self.personal.clone()]).find(|path| path.is_file()))
    }

    /// For a run, `project` is its `local_project`.
    pub fn load(&self, project: Option<&Path>) -> Result<Config, ConfigError> {
        let Some(path) = self.path(project) else { return Ok(Config::default()) };
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string());
        text.and_then(|text| Config::parse(&text).map_err(|error| error.to_string()))
            .map_err(|cause| ConfigError { path, cause })
    }
}
