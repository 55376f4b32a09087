use super::Verdict;
use super::options::{FailOn, ProjectOption};
use crate::terminal;
use std::collections::BTreeMap;
use told_core::{Inspection, Problem, RunInfo};
use told_service::Environment;

/// Show what each child was told, with findings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  told inspect ~/.claude/projects/-home-me-shop   every session of one project
  told inspect last --full                        the newest delegation's whole input
  told inspect backup/home --fail-on error        exit 1 if a run had an error")]
pub struct Args {
    /// A log, a folder, a copy of a home folder, a JSON report, an id or `last` [default: this machine's logs]
    target: Option<String>,
    #[command(flatten)]
    project: ProjectOption,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if there is a finding of this severity or worse
    #[arg(long, value_name = "SEVERITY", default_value = "never")]
    fail_on: FailOn,
}

#[derive(serde::Serialize)]
struct Output<'a> {
    delegations: Vec<&'a Inspection>,
    runs: Vec<&'a RunInfo>,
    problems: &'a [Problem],
    skipped: &'a BTreeMap<String, usize>,
}

pub fn run(args: Args, environment: &Environment) -> anyhow::Result<Verdict> {
    let loaded = args.project.load(args.target.as_deref(), environment)?;
    let delegations: Vec<_> = loaded.delegations().into_iter().map(|(_, inspection)| inspection).collect();
    let verdict =
        args.fail_on.verdict(delegations.iter().flat_map(|one| &one.findings).map(|finding| finding.severity));
    let runs = loaded.runs.iter().map(|run| &run.info).collect();
    terminal::print_json(&Output { delegations, runs, problems: &loaded.problems, skipped: &loaded.skipped })?;
    Ok(verdict)
}
