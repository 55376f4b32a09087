//! Options that several commands take.

use super::Verdict;
use crate::terminal;
use anyhow::Context;
use std::path::PathBuf;
use told_core::Severity;
use told_service::{Environment, Loaded};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FailOn {
    Note,
    Warning,
    Error,
    Never,
}

impl FailOn {
    pub fn verdict(self, severities: impl IntoIterator<Item = Severity>) -> Verdict {
        let threshold = match self {
            Self::Note => Severity::Note,
            Self::Warning => Severity::Warning,
            Self::Error => Severity::Error,
            Self::Never => return Verdict::Passed,
        };
        if severities.into_iter().any(|severity| severity >= threshold) { Verdict::Failed } else { Verdict::Passed }
    }
}

#[derive(clap::Args)]
pub struct ProjectOption {
    /// The project folder of logs that lie outside a home folder
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl ProjectOption {
    pub fn apply(&self, environment: &Environment) -> anyhow::Result<Environment> {
        let resolve =
            |folder: &PathBuf| folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()));
        Ok(Environment { project: self.project.as_ref().map(resolve).transpose()?, ..environment.clone() })
    }

    /// Loads a target, with a progress bar if that takes a while.
    pub fn load(&self, target: Option<&str>, environment: &Environment) -> anyhow::Result<Loaded> {
        let bar = terminal::ProgressBar::new("reading");
        Ok(told_service::load(target, &self.apply(environment)?, &|done, total| bar.set(done, total))?)
    }
}
