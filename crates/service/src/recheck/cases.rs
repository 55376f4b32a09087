//! Cases: recorded tasks that are saved in a project, and that `told check` holds against its files from then on.

use super::Spawn;
use crate::{Environment, Failure, FailureKind, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use told_core::text::{distinct, flattened, listed, start_of};
use told_core::{Delegation, Finding, PartKind, Problem};
use told_report::{RedactOptions, Report};
use told_sources::LogFile;

const FOLDER: &str = ".told/cases";
const LONGEST_AGENT_IN_NAME: usize = 40;

/// Saves the report's one delegation as a case, redacted as an export is, and returns the file.
pub fn keep(report: Report, folder: &Path, environment: &Environment) -> Result<PathBuf> {
    let folder = crate::check::project_folder(folder)?;
    let report = told_report::redact(report, &RedactOptions::default(), environment.machine.home.to_str());
    let (_, child) = report.delegations().next().ok_or_else(|| Failure::internal("there is nothing to keep"))?;
    let spawn = Spawn::of(&child.facts).map_err(cannot_keep)?;
    // A case that cannot be planned would only make every later check fail.
    spawn.plan(&folder, environment, &mut Vec::new()).map_err(cannot_keep)?;

    let found = distinct(child.findings.iter().map(Finding::title));
    let found = if found.is_empty() { "nothing".into() } else { flattened(&listed(&found, 8)) };
    let day = child.facts.spawned_at.map(|at| format!(" on {}", at.strftime("%Y-%m-%d"))).unwrap_or_default();
    let text = format!(
        "# `told check` holds this task against the project's files, and reports what the agent would meet.\n\
         # When it ran{day}, told found {found}.\n\n{}",
        toml::to_string(&spawn).map_err(Failure::internal)?
    );
    let agent = start_of(&spawn.agent, LONGEST_AGENT_IN_NAME).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let path =
        folder.join(FOLDER).join(format!("{agent}-{}.toml", &blake3::hash(child.facts.id.as_bytes()).to_hex()[..8]));
    if std::fs::read_to_string(&path).is_ok_and(|kept| kept == text) {
        return Ok(path);
    }
    // A file that is there may have been edited since, so it is never replaced.
    let created = std::fs::create_dir_all(folder.join(FOLDER)).and_then(|()| std::fs::File::create_new(&path));
    match created.and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => Ok(path),
        Err(cause) => Err(Failure::new(FailureKind::File, format!("cannot write {}: {cause}", path.display()))),
    }
}

/// The delegation that each case would make now. A case that cannot be run is a problem, so it never passes.
pub fn plan_cases(folder: &Path, environment: &Environment, problems: &mut Vec<Problem>) -> Vec<Delegation> {
    let cases = folder.join(FOLDER);
    let mut met = told_sources::unread::under(&cases, &[]);
    let mut planned = Vec::new();
    for LogFile { path, .. } in LogFile::under(&cases, |name| name.ends_with(".toml")) {
        match plan_case(&path, folder, environment, &mut met) {
            Ok(case) => planned.push(case),
            Err(problem) => met.push(problem),
        }
    }
    for problem in met {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    planned
}

fn plan_case(
    path: &Path,
    folder: &Path,
    environment: &Environment,
    problems: &mut Vec<Problem>,
) -> Result<Delegation, Problem> {
    let text = std::fs::read_to_string(path).map_err(|cause| Problem::new(path, None, cause))?;
    let line_at = |byte: usize| text.as_bytes()[..byte].iter().filter(|&&byte| byte == b'\n').count() + 1;
    let spawn: Spawn = toml::from_str(&text)
        .map_err(|error| Problem::new(path, error.span().map(|span| line_at(span.start)), error.message()))?;
    let mut planned = spawn.plan(folder, environment, problems).map_err(|cause| Problem::new(path, None, cause))?;

    planned.id = path.display().to_string();
    planned.description = Some(format!("the case {}", path.file_stem().unwrap_or_default().display()));
    // Those are the agent's own, and are reported there.
    planned.definition.iter_mut().for_each(|definition| definition.defects.clear());
    for part in planned.input.iter_mut().filter(|part| matches!(part.kind, PartKind::Task | PartKind::FollowUp)) {
        part.path = Some(planned.id.clone());
        part.first_line = part.text.as_deref().and_then(|words| text.find(words.lines().next()?)).map(line_at);
    }
    Ok(planned)
}

fn cannot_keep(reason: String) -> Failure {
    Failure::new(FailureKind::Invalid, "this delegation cannot be kept as a case").with_next_step(reason)
}
