//! GEMINI.md files: as a child's first message records them, or rebuilt from disk with their imports.

use crate::disk::{Disk, Period, Version};
use crate::family::files::{self, first_file, line_at};
use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use told_core::{Channel, Part, PartKind, Span};

pub const LOADED_CONTEXT: &str = "<loaded_context>";
const DEEPEST_IMPORT: usize = 5;
/// Far above any real tree of imports, which could otherwise double at each level.
const MOST_PARTS: usize = 1000;

/// Splits a block of the log into the files in it and the harness's lines around them.
pub fn recorded_parts(mut rest: &str) -> Vec<Part> {
    let frame = |text: &str| Part::recorded(PartKind::Harness, text.trim()).labelled("instructions frame");
    let mut parts = Vec::new();
    let mut searched = 0;
    while let Some((_, opened)) = rest[searched..].split_once("--- Context from: ")
        && let Some((path, inside)) = opened.split_once(" ---\n")
        && let Some((text, after)) = inside.split_once(&format!("\n--- End of Context from: {path} ---"))
    {
        let file = Span::within(rest, text);
        let first_line = (!text.contains("<!-- Imported from: ")).then_some(1);
        parts.extend([
            frame(&rest[..file.start]),
            Part { first_line, ..Part::recorded(PartKind::Instructions, text).at(path) },
        ]);
        rest = &rest[file.end..];
        searched = rest.len() - after.len();
    }
    parts.push(frame(rest));
    parts
}

pub struct InstructionFiles<'a> {
    disk: &'a Disk<'a>,
    project: Option<&'a Path>,
    period: Period,
    names: Vec<String>,
}

impl<'a> InstructionFiles<'a> {
    /// In 0.72.0 the names in the settings come on top of GEMINI.md. In 0.38.2 they took its place.
    pub fn new(disk: &'a Disk<'a>, project: Option<&'a Path>, period: Period, keeps_usual_name: bool) -> Self {
        let folders = project.map(|project| project.join(".gemini")).into_iter().chain(disk.machine().map(super::home));
        let mut settings = folders.filter_map(|folder| {
            files::parse_settings(&files::settings(disk, &folder.join("settings.json"), period)?.text).ok()
        });
        let named = settings
            .find_map(|settings| settings.pointer("/context/fileName").or(settings.get("contextFileName")).cloned());
        let mut names: Vec<String> = match named {
            Some(Value::String(name)) => vec![name],
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).map(Into::into).collect(),
            _ => Vec::new(),
        };
        if (names.is_empty() || keeps_usual_name) && !names.iter().any(|name| name == "GEMINI.md") {
            names.push("GEMINI.md".into());
        }
        Self { disk, project, period, names }
    }

    /// The user's own files, and the project's private memory under `project_store`.
    pub fn personal(&self, project_store: Option<&Path>) -> Vec<Part> {
        let memory = project_store.and_then(|store| {
            first_file(self.disk, ["MEMORY.md", "GEMINI.md"].map(|name| store.join("memory").join(name)), self.period)
        });
        self.parts(self.in_folders(self.disk.machine().map(super::home)).into_iter().chain(memory))
    }

    pub fn of_project(&self) -> Vec<Part> {
        self.parts(self.in_folders(
            self.project.map(|project| files::from_repository_root(self.disk, project)).unwrap_or_default(),
        ))
    }

    fn in_folders(&self, folders: impl IntoIterator<Item = PathBuf>) -> Vec<(PathBuf, Version)> {
        let named =
            |folder: PathBuf| self.names.iter().filter_map(move |name| files::resolve(self.disk, &folder, name));
        folders.into_iter().flat_map(named).filter_map(|path| first_file(self.disk, [path], self.period)).collect()
    }

    fn parts(&self, files: impl IntoIterator<Item = (PathBuf, Version)>) -> Vec<Part> {
        let mut parts = Vec::new();
        for (path, version) in files {
            let root =
                path.parent().and_then(|folder| files::from_repository_root(self.disk, folder).into_iter().next());
            self.expand(&version, &root.unwrap_or_default(), &mut vec![path], &mut parts);
        }
        parts
    }

    /// Adds the last file of `chain`, each of its imports in the place of the `@` line. Imports stay under `root`.
    fn expand(&self, version: &Version, root: &Path, chain: &mut Vec<PathBuf>, parts: &mut Vec<Part>) {
        let Some(path) = chain.last().cloned() else { return };
        let text = version.text.trim_start_matches('\u{feff}');
        let stretch = |span: Span| {
            let span = told_core::text::trimmed(text, span);
            let part = version.part(PartKind::Instructions, self.disk.recorded(&path), span.of(text));
            (!span.is_empty())
                .then(|| Part { first_line: Some(line_at(text, span.start)), ..part.through(Channel::System) })
        };
        let mut start = 0;
        for import in imports(text) {
            parts.extend(stretch(Span::new(start, import.start)));
            start = import.end;
            let target = path.parent().and_then(|folder| files::resolve(self.disk, folder, &import.of(text)[1..]));
            let target = target.filter(|target| {
                target.starts_with(root)
                    && !chain.contains(target)
                    && chain.len() <= DEEPEST_IMPORT
                    && parts.len() < MOST_PARTS
            });
            if let Some((target, imported)) = first_file(self.disk, target, self.period) {
                chain.push(target);
                self.expand(
                    &Version { evidence: imported.evidence.max(version.evidence), ..imported },
                    root,
                    chain,
                    parts,
                );
                chain.pop();
            }
        }
        parts.extend(stretch(Span::new(start, text.len())));
    }
}

/// Each `@path` outside code. The harness replaces it, whether or not the file is there.
fn imports(text: &str) -> Vec<Span> {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|\s)(@[./A-Za-z]\S*)").expect("the pattern is valid"));
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<_> =
        Parser::new(text).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect();
    let found = IMPORT.captures_iter(text).filter_map(|found| found.get(1));
    found
        .filter(|found| !code.iter().any(|range| range.contains(&found.start())))
        .map(|found| Span::new(found.start(), found.end()))
        .collect()
}
