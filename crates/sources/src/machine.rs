//! A home folder and its environment, as a value, so that nothing else reads the process's own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    /// Where an administrator keeps settings for every user. A copy of a home folder has no such place.
    pub system_settings: Option<PathBuf>,
    variables: HashMap<OsString, OsString>,
}

impl Machine {
    pub fn current() -> Self {
        let system_settings = match std::env::consts::OS {
            "windows" => std::env::var_os("ProgramFiles").map(PathBuf::from),
            "macos" => Some("/Library/Application Support".into()),
            _ => Some("/etc".into()),
        };
        Self {
            home: std::env::home_dir().unwrap_or_default(),
            system_settings,
            variables: std::env::vars_os().collect(),
        }
    }

    /// A home folder with no environment, such as a backup of one.
    pub fn at(home: impl Into<PathBuf>) -> Self {
        Self { home: home.into(), ..Self::default() }
    }

    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// Adds the variables that the person's shell would set. An app that Finder starts inherits none of them.
    pub fn with_login_shell(mut self) -> Self {
        for (name, value) in
            self.path("SHELL").and_then(|shell| crate::login_shell::variables(&shell)).unwrap_or_default()
        {
            self.variables.entry(name.into()).or_insert(value.into());
        }
        self
    }

    /// The path that an environment variable names, unless it is unset or empty.
    pub fn path(&self, variable: &str) -> Option<PathBuf> {
        self.variables.get(&OsString::from(variable)).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// The text of an environment variable, unless it is unset or blank.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(&OsString::from(name))?.to_str().map(str::trim).filter(|value| !value.is_empty())
    }

    /// The folder that `variable` names, or else `usual` under the home folder.
    pub fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.path(variable).unwrap_or_else(|| native(&self.home.join(usual)))
    }
}

/// The path with this system's own separators throughout. On Windows, joining `.local/share` leaves both kinds.
pub fn native(path: &Path) -> PathBuf {
    path.components().collect()
}
