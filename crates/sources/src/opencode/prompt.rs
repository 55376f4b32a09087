//! What follows the definition in a child's system prompt: rebuilt from disk for 1.x, from stored values for 2.x.

use super::settings::{self, Settings};
use crate::disk::Version;
use crate::family::files::{self, first_file};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};
use told_core::{Channel, Evidence, Part, PartKind, Tools};

const PROJECT_FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];

pub fn lost(label: &str) -> Part {
    Part::unknown(PartKind::Harness, "OpenCode does not log this part of a system prompt.")
        .labelled(label)
        .through(Channel::System)
}

/// The instruction files that 1.x sends to every child.
pub fn from_disk(settings: &Settings) -> Vec<Part> {
    let (disk, period) = (settings.disk, settings.period);
    if disk.machine().is_none() && settings.folders.is_empty() {
        return vec![Part::unknown(
            PartKind::Instructions,
            "The log does not hold instruction files. Name the project with --project to read them from there.",
        )];
    }
    let personal = disk.machine().into_iter().flat_map(|machine| {
        let named = machine.path("OPENCODE_CONFIG_DIR").into_iter().chain([settings::folder(machine)]);
        named.map(|folder| folder.join(PROJECT_FILES[0])).chain([machine.home.join(".claude/CLAUDE.md")])
    });
    let named = |name: &&str| {
        settings
            .folders
            .iter()
            .rev()
            .filter_map(|folder| first_file(disk, [folder.join(name)], period))
            .collect::<Vec<_>>()
    };
    let mut found: Vec<(PathBuf, Version)> = first_file(disk, personal, period).into_iter().collect();
    found.extend(PROJECT_FILES.iter().map(named).find(|files| !files.is_empty()).unwrap_or_default());
    let mut remote = Vec::new();
    for (_, value, evidence) in settings.json() {
        for reference in value["instructions"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if reference.contains("://") {
                remote.extend((evidence != Evidence::DiskChanged).then(|| {
                    Part::unknown(PartKind::Instructions, "It was fetched from a URL in the settings, and is not kept.")
                }));
                continue;
            }
            for (path, file) in
                matching(settings, reference).into_iter().filter_map(|path| first_file(disk, [path], period))
            {
                if !found.iter().any(|(known, _)| *known == path) {
                    found.push((path, Version { evidence: file.evidence.max(evidence), ..file }));
                }
            }
        }
    }
    let parts = found
        .iter()
        .filter(|(_, file)| !file.text.trim().is_empty())
        .map(|(path, file)| files::instructions(disk, path, file));
    parts.chain(remote).map(|part| part.through(Channel::System)).collect()
}

/// The files that a path or glob names, from each folder up to the repository's root.
fn matching(settings: &Settings, reference: &str) -> Vec<PathBuf> {
    let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let fixed =
        reference.find(['*', '?', '[']).map(|wildcard| reference[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let under = |folder: &PathBuf| -> Option<Vec<PathBuf>> {
        let Some((base, pattern)) = fixed.map(|fixed| reference.split_at(fixed)) else {
            return Some(vec![files::resolve(settings.disk, folder, reference)?]);
        };
        let (base, pattern) = (files::resolve(settings.disk, folder, base)?, glob::Pattern::new(pattern).ok()?);
        let extension = Path::new(reference)
            .extension()
            .and_then(|extension| extension.to_str())
            .filter(|extension| *extension != "json");
        let mut paths = settings.disk.list(&base, extension.unwrap_or("md"), settings.period);
        paths.retain(|path| path.strip_prefix(&base).is_ok_and(|rest| pattern.matches_path_with(rest, options)));
        Some(paths)
    };
    settings.folders.iter().rev().filter_map(under).flatten().collect()
}

/// 2.x keeps the values that it put into the prompt, without the wording around them.
pub fn from_values(values: &Map<String, Value>) -> Vec<Part> {
    let value = |key: &str| values.get(key).unwrap_or(&Value::Null);
    let harness = |label: &str, lines: Vec<&str>| {
        (!lines.is_empty()).then(|| Part::recorded(PartKind::Harness, lines.join("\n")).labelled(label))
    };
    let mut parts = Vec::new();
    parts.extend(harness(
        "Code Mode tools",
        code_mode_entries(values).filter_map(|entry| entry["line"].as_str()).collect(),
    ));
    parts.extend(harness(
        "skill descriptions",
        list(value("core/skill-guidance")).filter_map(|skill| skill["description"].as_str()).collect(),
    ));
    let file = |file: &Value| {
        Some(Part {
            first_line: Some(1),
            ..Part::recorded(PartKind::Instructions, file["content"].as_str()?).at(file["path"].as_str()?)
        })
    };
    parts.extend(list(value("core/instructions")).filter_map(file));
    parts.extend(harness("date", value("core/date").as_str().into_iter().collect()));
    parts.extend(harness("environment", value("core/environment").as_str().into_iter().collect()));
    parts.into_iter().map(|part| part.through(Channel::System)).collect()
}

/// Adds the tools that 2.x offers through `execute`, MCP tools among them.
pub fn add_code_mode(values: &Map<String, Value>, tools: &mut Tools) {
    for path in code_mode_entries(values).filter_map(|entry| entry["path"].as_str()) {
        tools.deferred.push(path.into());
        tools.aliases.push((path.into(), path.replace('.', "_")));
    }
    let is_abridged =
        |namespace: &&Value| namespace["count"].as_u64() > Some(list(&namespace["entries"]).count() as u64);
    let abridged = namespaces(values).filter(is_abridged).filter_map(|namespace| namespace["name"].as_str());
    tools.deferred.extend(abridged.flat_map(|name| [format!("{name}.*"), format!("{name}_*")]));
}

fn namespaces(values: &Map<String, Value>) -> impl Iterator<Item = &Value> {
    values.get("core/codemode").into_iter().flat_map(|catalogue| list(&catalogue["namespaces"]))
}

fn code_mode_entries(values: &Map<String, Value>) -> impl Iterator<Item = &Value> {
    namespaces(values).flat_map(|namespace| list(&namespace["entries"]))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
