use super::{Verdict, library};
use crate::terminal;
use jiff::Timestamp;
use told_core::text::counted;
use told_service::library::{Forget, Found};
use told_service::{Environment, FailureKind, Library};

/// Remove delegations from the library for good; the harness's logs are left alone
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true)), after_help = "\
Examples:
  told forget last                      the newest delegation, and those that it spawned
  told forget --project ~/work/shop     every run of one project so far
  told forget --before 90d --dry-run    say what is older than 90 days")]
pub struct Args {
    /// The id of a delegation or a run, the start of one, or `last`
    #[arg(group = "what")]
    id: Option<String>,
    /// A project's folder, or its name
    #[arg(long, value_name = "DIR", group = "what")]
    project: Option<String>,
    /// Everything spawned before a date, a time, or an age such as 90d
    #[arg(long, value_name = "WHEN", value_parser = library::moment, group = "what")]
    before: Option<Timestamp>,
    /// Say how much would go, and remove nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, environment: &Environment) -> anyhow::Result<Verdict> {
    // Logs that were never indexed are kept out too, and that needs a library to be remembered in.
    let library = if args.dry_run { Library::existing(environment)? } else { Library::open(environment)? };
    let what = match (args.before, args.project) {
        (Some(time), _) => Forget::Before(time),
        (_, Some(project)) => Forget::Project(library::project(&project)?),
        _ => {
            let name = args.id.unwrap_or_default();
            match library.find(&name) {
                Ok(Found::Run(id)) => Forget::Run(id),
                Ok(Found::Delegation { id, .. }) => Forget::Delegation(id),
                // Notes can be kept on a delegation that was never indexed.
                Err(failure) if failure.kind == FailureKind::NotFound => Forget::Delegation(name),
                Err(failure) => return Err(failure.into()),
            }
        }
    };
    let forgotten = if args.dry_run { library.forgettable(&what)? } else { library.forget(&what)? };
    if args.json {
        terminal::print_json(&forgotten)?;
    } else {
        let verb = if args.dry_run { "Would forget" } else { "Forgot" };
        let runs =
            if forgotten.runs > 0 { format!(" ({})", counted(forgotten.runs, "whole run")) } else { String::new() };
        terminal::print(&format!("{verb} {}{runs}.\n", counted(forgotten.delegations, "delegation")))?;
    }
    Ok(Verdict::Passed)
}
