//! A home folder and its environment, as a value, so that nothing else reads the process's own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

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

    /// The path that an environment variable names, unless it is unset or empty.
    pub fn path(&self, variable: &str) -> Option<PathBuf> {
        self.variables.get(&OsString::from(variable)).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// The folder that `variable` names, or else `usual` under the home folder.
    pub fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.path(variable).unwrap_or_else(|| self.home.join(usual))
    }
}
