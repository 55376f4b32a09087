//! Options that several commands take.

use super::Verdict;
use crate::terminal;
use anyhow::Context;
use std::path::PathBuf;
use told_core::text::counted;
use told_core::{Problem, Severity};
use told_service::{Environment, Library, Loaded, Target};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FailOn {
    #[value(name = "info", alias = "note")]
    Note,
    Warning,
    Error,
    Never,
}

impl FailOn {
    fn verdict(self, severities: impl IntoIterator<Item = Severity>) -> Verdict {
        let threshold = match self {
            Self::Note => Severity::Note,
            Self::Warning => Severity::Warning,
            Self::Error => Severity::Error,
            Self::Never => return Verdict::Passed,
        };
        if severities.into_iter().any(|severity| severity >= threshold) { Verdict::Failed } else { Verdict::Passed }
    }

    /// The verdict on stored findings. Findings that are out of date cannot pass.
    pub fn verdict_on_library(
        self,
        severities: impl IntoIterator<Item = Severity>,
        library: &Library,
    ) -> anyhow::Result<Verdict> {
        let verdict = self.verdict(severities);
        match (library.doubt_about_findings()?, self, &verdict) {
            (Some(doubt), Self::Note | Self::Warning | Self::Error, Verdict::Passed) => {
                anyhow::bail!("--fail-on cannot pass, because {doubt}")
            }
            (Some(doubt), ..) if library.count()? > 0 => terminal::warning(doubt),
            _ => {}
        }
        Ok(verdict)
    }

    /// The verdict on files that were just read. What could not be read may hide a finding, so it cannot pass.
    pub fn verdict_on_files(
        self,
        severities: impl IntoIterator<Item = Severity>,
        problems: &[Problem],
    ) -> anyhow::Result<Verdict> {
        match (self, self.verdict(severities)) {
            (Self::Never, verdict) | (_, verdict @ Verdict::Failed) => Ok(verdict),
            _ if problems.is_empty() => Ok(Verdict::Passed),
            _ => {
                let problems = counted(problems.len(), "problem");
                anyhow::bail!("not everything could be read ({problems}), so --fail-on cannot pass")
            }
        }
    }
}

#[derive(Default, clap::Args)]
pub struct ProjectOption {
    /// The project folder of logs that lie outside a home folder
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl ProjectOption {
    pub fn apply(&self, environment: &Environment) -> anyhow::Result<Environment> {
        let resolve =
            |folder: &PathBuf| dunce::canonicalize(folder).with_context(|| format!("cannot open {}", folder.display()));
        Ok(Environment { project: self.project.as_ref().map(resolve).transpose()?, ..environment.clone() })
    }

    /// Loads a target, with a progress bar if that takes a while.
    pub fn load(&self, target: Option<&str>, environment: &Environment) -> anyhow::Result<Loaded> {
        let bar = terminal::ProgressBar::new("reading");
        Ok(told_service::load(&Target::parse(target), &self.apply(environment)?, &|done, total| bar.set(done, total))?)
    }
}
