//! A file for each command, with its `Args` and its `run`.

mod export;
mod forget;
mod index;
mod inspect;
mod library;
mod list;
mod options;
mod search;
mod stats;

use told_service::Environment;

#[derive(clap::Subcommand)]
pub enum Command {
    Inspect(inspect::Args),
    Index(index::Args),
    List(list::Args),
    Search(search::Args),
    Stats(stats::Args),
    Forget(forget::Args),
    Export(export::Args),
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
            Self::Index(args) => index::run(args, environment),
            Self::List(args) => list::run(args, environment),
            Self::Search(args) => search::run(args, environment),
            Self::Stats(args) => stats::run(args, environment),
            Self::Export(args) => export::run(args, environment),
            Self::Forget(args) => forget::run(args, environment),
        }
    }
}
