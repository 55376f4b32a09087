//! A home folder and its environment, as a value, so that nothing else reads the process's own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub home: PathBuf,
    variables: HashMap<OsString, OsString>,
}

impl Machine {
    pub fn current() -> Self {
        Self { home: std::env::home_dir().unwrap_or_default(), variables: std::env::vars_os().collect() }
    }

    /// A home folder with no environment, such as a backup of one.
    pub fn at(home: impl Into<PathBuf>) -> Self {
        Self { home: home.into(), variables: HashMap::new() }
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
