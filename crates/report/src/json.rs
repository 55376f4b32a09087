//! The JSON form of a report: writing it, its schema, and opening it again.

use crate::{Redaction, Report};
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::{Path, PathBuf};
use told_core::{DelegationFigures, InspectedRun, Inspection, Note, Problem, RunInfo, Span, Turn, Writeup};

/// Moves when a release that reads the version before could not open a report whole.
pub const VERSION: u32 = 1;
const MARKER: &str = "\"told_report\"";
/// The marker is written first, and a tool that sorts keys moves it to the end, before the write-up alone.
const MARKER_WITHIN: u64 = 4096;

/// What sub-agents were told. Spans are half-open, and count UTF-8 bytes in a text or items in a list.
#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(title = "told report")]
struct Document {
    /// The version of this format.
    told_report: u32,
    writeup: Writeup,
    /// What was replaced or shortened; null if the report is not redacted.
    redaction: Option<Redaction>,
    notes: Vec<Note>,
    /// As `told inspect --json` prints them.
    delegations: Vec<Inspection>,
    runs: Vec<RunEntry>,
    problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
struct RunEntry {
    info: RunInfo,
    /// Which of the report's `delegations` were made in this run.
    delegations: Span,
    /// The parents' turns. Each delegation's `window` picks from them.
    turns: Vec<Turn>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("{} is a version {version} report, and this release reads up to version {VERSION}; update told", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("{} is a damaged report: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
}

pub fn json(report: &Report) -> String {
    let Report { writeup, runs, notes, problems, redaction } = report.clone();
    let mut delegations = Vec::new();
    let runs = runs.into_iter().map(|run| {
        let range = Span::new(delegations.len(), delegations.len() + run.delegations.len());
        delegations.extend(run.delegations);
        RunEntry { info: run.info, delegations: range, turns: run.turns }
    });
    let runs = runs.collect();
    pretty(&Document { told_report: VERSION, writeup, redaction, notes, delegations, runs, problems })
}

/// The JSON Schema of what [`json`] writes.
pub fn schema() -> serde_json::Value {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Document>().to_value()
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the model has only string keys") + "\n"
}

/// Whether the file is a JSON report. It reads only the file's two ends.
pub fn is_report(path: &Path) -> bool {
    use std::io::{Seek, SeekFrom};
    let has_marker = |file: &mut std::fs::File| {
        let mut bytes = Vec::new();
        file.take(MARKER_WITHIN).read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // Inside a log's string the quotes would be escaped, so the closing one would not match.
        Some(text.split(MARKER).skip(1).any(|after| after.trim_start().starts_with(':')))
    };
    let Some(mut file) = path.is_file().then(|| std::fs::File::open(path).ok()).flatten() else { return false };
    has_marker(&mut file) == Some(true)
        || file.seek(SeekFrom::End(-(MARKER_WITHIN as i64))).is_ok() && has_marker(&mut file) == Some(true)
}

/// Opens a JSON report with everything that was exported. Its runs must not be counted or judged again.
pub fn open(path: &Path) -> Result<Report, OpenError> {
    #[derive(Deserialize)]
    struct Versioned {
        told_report: u32,
    }
    let damaged = |cause: String| OpenError::Damaged { path: path.into(), cause };
    let text = std::fs::read_to_string(path).map_err(|cause| OpenError::Unreadable { path: path.into(), cause })?;
    let text = text.trim_start_matches('\u{feff}');
    let Versioned { told_report: version } = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
    if version > VERSION {
        return Err(OpenError::Newer { path: path.into(), version });
    }
    let Document { writeup, redaction, notes, delegations, runs, problems, .. } =
        serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;

    // The first release wrote no figures. They follow from counts that it did write.
    let mut delegations = delegations.into_iter().map(|mut inspection| {
        if inspection.figures == DelegationFigures::default() {
            inspection.figures = DelegationFigures::of(&inspection.facts, inspection.boundary.as_ref());
        }
        inspection
    });
    let runs = runs.into_iter().map(|RunEntry { info, turns, delegations: range }| {
        let mut run = InspectedRun { info, turns, delegations: delegations.by_ref().take(range.len()).collect() };
        let whole = run.delegations.len() == range.len()
            && run.delegations.iter_mut().all(|inspection| fits(inspection, &run.info, &run.turns));
        if whole { Ok(run) } else { Err(damaged(format!("run {} does not match its delegations", run.info.id))) }
    });
    let runs = runs.collect::<Result<_, _>>()?;
    match delegations.next() {
        Some(stray) => Err(damaged(format!("delegation {} belongs to no run", stray.facts.id))),
        None => Ok(Report { writeup, runs, notes, problems, redaction }),
    }
}

/// Whether everything that the inspection points at exists, which those who draw it take for granted.
fn fits(inspection: &mut Inspection, info: &RunInfo, turns: &[Turn]) -> bool {
    let mut fits = inspection.facts.run == info.id
        && inspection.facts.window.iter().flatten().all(|range| turns.get(range.range()).is_some())
        && crate::places::turn_indexes(inspection).all(|turn| *turn < turns.len());
    crate::places::each_span(inspection, |facts, site, span| {
        fits &= site.text(facts, turns).is_some_and(|text| text.get(span.range()).is_some());
    });
    fits
}
