//! Findings as SARIF 2.1.0, for code scanning.

use crate::quote::Quote;
use crate::redact::is_outlined;
use crate::{RedactOptions, Report, json::pretty, redact};
use serde_json::{Value, json};
use std::path::Path;
use told_core::{Delegation, Finding, InspectedRun, Inspection, Place, RunInfo, rules};

/// The redacted findings of agents that were planned from a project's files and never ran.
pub fn check_sarif(inspections: Vec<Inspection>, project: &Path) -> String {
    let info = RunInfo { project: Some(project.display().to_string()), ..RunInfo::default() };
    let runs = vec![InspectedRun { info, turns: Vec::new(), delegations: inspections }];
    sarif(&redact(Report { runs, ..Report::default() }, &RedactOptions::default(), None))
}

/// Paths inside a run's project are relative to it, as code scanning expects.
pub fn sarif(report: &Report) -> String {
    let catalogue = rules::catalogue();
    let rules = catalogue.iter().map(|rule| {
        let help = format!("{}\n\nFix: {}", rule.explanation, rule.fix);
        json!({
            "id": rule.name,
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": rule.explanation },
            "help": { "text": help, "markdown": help },
            "defaultConfiguration": { "level": rule.severity },
        })
    });
    let mut results: Vec<Value> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for (run, child) in report.delegations() {
        let files = Files { run: &run.info, facts: &child.facts, report };
        for finding in child.listed_findings() {
            let result = files.result(finding);
            // A line that many agents share is one fault.
            if seen.insert((result["message"].to_string(), result["locations"].to_string())) {
                results.push(result);
            }
        }
    }
    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "told", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() } },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

struct Files<'a> {
    run: &'a RunInfo,
    facts: &'a Delegation,
    report: &'a Report,
}

impl Files<'_> {
    fn result(&self, finding: &Finding) -> Value {
        let located = finding.marks.iter().map(|mark| (mark, self.location(mark.place)));
        let (mut places, mut lines) = (Vec::new(), vec![finding.message.clone()]);
        for (index, (mark, location)) in located.enumerate() {
            if let Some(location) = location {
                places.push(json!({ "id": index, "physicalLocation": location, "message": message(&mark.label) }));
            } else if let Some(quote) = Quote::of(self.facts, mark.place).filter(|_| index == 0) {
                lines.push(format!("In {}: “{}”", quote.source, told_core::text::outline(quote.text(), 300)));
            }
        }
        lines.extend(finding.details.iter().map(|detail| format!("{}: {}", detail.label, detail.text)));
        lines.push(format!("fix: {}", finding.fix));
        let main = if places.is_empty() { json!({ "physicalLocation": self.fallback() }) } else { places.remove(0) };
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": message(&lines.join("\n")),
            "locations": [main],
            "relatedLocations": places,
            "properties": {
                "agent": self.facts.agent_type,
                "delegation": self.facts.id,
                "author": finding.author,
                "unverified": finding.unverified,
            },
        })
    }

    fn location(&self, place: Place) -> Option<Value> {
        match place {
            Place::FrontMatter { line } => Some(self.at(self.facts.definition.as_ref()?.path.as_ref()?, line)),
            Place::Input { part, span, focus } => {
                let part = self.facts.input.get(part)?;
                let (path, text, span) = (part.path.as_ref()?, part.text.as_deref()?, focus.unwrap_or(span));
                let Some(first_line) = part.first_line.filter(|_| !is_outlined(text)) else {
                    return Some(self.at(path, 1));
                };
                let (start, end) = (self.position(text.get(..span.start)?), self.position(text.get(..span.end)?));
                let mut location = self.at(path, first_line + start.0);
                let region = &mut location["region"];
                region["endLine"] = (first_line + end.0).into();
                if let Some((start, end)) = start.1.zip(end.1) {
                    (region["startColumn"], region["endColumn"]) = (start.into(), end.into());
                }
                region["snippet"] = json!({ "text": span.of(text) });
                Some(location)
            }
            _ => None,
        }
    }

    /// How many lines end in this text, and the column after it, unless a placeholder has shifted that.
    fn position(&self, before: &str) -> (usize, Option<usize>) {
        let line = before.rsplit('\n').next().unwrap_or_default();
        let mut replaced = self.report.redaction.iter().flat_map(|redaction| &redaction.replaced);
        let is_shifted = replaced.any(|replaced| line.contains(&replaced.placeholder));
        (before.matches('\n').count(), (!is_shifted).then(|| line.chars().count() + 1))
    }

    /// Code scanning drops a result without a file, so one about a prompt or a reply goes to the definition or the log.
    fn fallback(&self) -> Value {
        let definition = self.facts.definition.as_ref().and_then(|definition| definition.path.as_ref());
        let log = self.facts.child_log.as_ref().or(self.facts.parent_log.as_ref());
        self.at(definition.or(log).unwrap_or(&self.run.log), 1)
    }

    fn at(&self, path: &str, line: usize) -> Value {
        let slashed = |path: &str| path.trim_start_matches(r"\\?\").replace('\\', "/");
        let path = slashed(path);
        let mut roots = [&self.run.project, &self.run.local_project].into_iter().flatten();
        let inside = roots.find_map(|root| path.strip_prefix(slashed(root).trim_end_matches('/'))?.strip_prefix('/'));
        let artifact = match inside {
            None if path.starts_with('/') => json!({ "uri": format!("file://{}", encoded(&path)) }),
            None if path.get(1..3) == Some(":/") => {
                json!({ "uri": format!("file:///{}:{}", &path[..1], encoded(&path[2..])) })
            }
            _ => json!({ "uri": encoded(inside.unwrap_or(&path)), "uriBaseId": "%SRCROOT%" }),
        };
        json!({ "artifactLocation": artifact, "region": { "startLine": line.max(1) } })
    }
}

fn encoded(path: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    percent_encoding::utf8_percent_encode(path, RESERVED).to_string()
}

/// In SARIF's plain text, `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", r"\](") })
}
