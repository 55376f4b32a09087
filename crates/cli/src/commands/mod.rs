//! A file for each command, with its `Args` and its `run`.

mod inspect;
mod options;

use told_service::Environment;

#[derive(clap::Subcommand)]
pub enum Command {
    Inspect(inspect::Args),
}

/// Whether a command that did its job found something at or above `--fail-on`.
pub enum Verdict {
    Passed,
    Failed,
}

impl Command {
    pub fn run(self, environment: &Environment) -> anyhow::Result<Verdict> {
        match self {
            Self::Inspect(args) => inspect::run(args, environment),
        }
    }
}
