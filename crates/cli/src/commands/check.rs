use super::Verdict;
use super::options::FailOn;
use crate::show::{delegation, diagnostic, short_path};
use crate::terminal::{self, Page};
use anyhow::ensure;
use std::path::{Path, PathBuf};
use told_core::text::{counted, listed};
use told_core::{Inspection, Severity};
use told_service::{CheckPage, Environment};

/// Check a project's agent definitions, instruction files and skills, with no run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  told check                                  this project; exit 1 on an error
  told check --only reviewer --full           everything that one agent would be told
  told check --format sarif > told.sarif      for code scanning")]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Only this agent
    #[arg(long, value_name = "AGENT")]
    only: Option<String>,
    /// Print every part of each agent's input whole
    #[arg(long)]
    full: bool,
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Exit with status 1 if there is a finding of this severity or worse
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args, environment: &Environment) -> anyhow::Result<Verdict> {
    let mut checked = told_service::check(&args.dir, environment)?;
    if let Some(only) = &args.only {
        checked.agents.retain(|agent| agent.facts.agent_type == *only);
        ensure!(!checked.agents.is_empty(), "{} defines no agent named {only}", checked.folder);
        checked.findings = told_core::FindingGroup::gather(&checked.agents);
    }
    let severities: Vec<Severity> = checked.findings.iter().map(|group| group.finding.severity).collect();
    match if args.json { Format::Json } else { args.format } {
        Format::Json => terminal::print_json(&checked)?,
        Format::Sarif => {
            terminal::print(&terminal::safe(&told_report::check_sarif(checked.agents, Path::new(&checked.folder))))?
        }
        Format::Text => {
            page(&checked, &severities, args.full).print()?;
            terminal::warn(&checked.problems);
        }
    }
    args.fail_on.verdict_on_files(severities, &checked.problems)
}

fn page(checked: &CheckPage, severities: &[Severity], full: bool) -> Page {
    let (mut page, project) = (Page::new(), Some(&*checked.folder));
    if checked.agents.is_empty() {
        let readable = if checked.problems.is_empty() { "" } else { " that could be read" };
        page.paragraph(
            anstyle::Style::new(),
            &format!("{} defines no agents{readable}, so there is nothing to check.", checked.folder),
        );
        return page;
    }
    checked.agents.iter().for_each(|inspection| agent(&mut page, inspection, project, full));
    diagnostic::groups(&mut page, &checked.findings, &Vec::from_iter(&checked.agents), project);
    page.gap();
    page.line(&format!("{} checked: {}.", counted(checked.agents.len(), "agent"), diagnostic::tally(severities)));
    page
}

fn agent(page: &mut Page, inspection: &Inspection, project: Option<&str>, full: bool) {
    let facts = &inspection.facts;
    let path = facts
        .definition
        .as_ref()
        .and_then(|definition| definition.path.as_deref())
        .map(|path| short_path(path, project));
    page.heading(&facts.agent_type, facts.description.as_deref().or(path).unwrap_or_default());
    if !facts.started {
        return page.field("told", "Nothing: it does not load.");
    }
    let known = facts.input.iter().filter(|part| part.text.is_some());
    let told: Vec<String> = known
        .map(|part| format!("{} ({})", delegation::source(part, project), counted(part.tokens, "token")))
        .collect();
    page.field("told", &told.join(", "));
    let tools = Some(&facts.tools.names).filter(|names| !names.is_empty()).or(facts.tools.at_most.as_ref());
    page.field(
        "tools",
        &match tools {
            Some(tools) if tools.is_empty() => "None.".into(),
            Some(tools) if facts.tools.at_most.is_some() || facts.tools.complete => listed(tools, 24),
            Some(tools) => format!("{}, and whatever else the session has", tools.join(", ")),
            None => "Whatever the session has.".into(),
        },
    );
    inspection
        .silenced
        .iter()
        .for_each(|silenced| page.field("silenced", &format!("{}: {}", silenced.rule, silenced.reason)));
    if full {
        delegation::texts(page, facts, project);
    }
}
