//! The instruction files and skills on disk.

use crate::disk::{Disk, Period};
use crate::family::files::{self, first_file};
use crate::front_matter::Document;
use std::path::{Path, PathBuf};
use told_core::{Channel, Part, PartKind, UnsentInstructions};

const PROJECT_FILES: [&str; 4] = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/// The files that an agent gets from the start, if it gets any, in the order sent.
pub fn from_disk(disk: &Disk, project: Option<&Path>, period: Period) -> Vec<Part> {
    let home = disk.machine().map(super::home);
    let folders = project.map(|project| files::from_repository_root(disk, project)).unwrap_or_default();
    let in_projects = |name: &'static str| folders.iter().map(move |folder| folder.join(name));
    let tagged = home
        .iter()
        .map(|home| home.join("copilot-instructions.md"))
        .chain(PROJECT_FILES.into_iter().flat_map(in_projects));
    let mut paths = Vec::new();
    for path in tagged {
        let text = disk.read(&path, period).map(|version| version.text).unwrap_or_default();
        let named =
            text.lines().filter_map(|line| files::resolve(disk, path.parent()?, line.trim().strip_prefix('@')?));
        let is_near = |import: &PathBuf| folders.first().into_iter().chain(&home).any(|root| import.starts_with(root));
        let imports: Vec<PathBuf> = named.filter(is_near).collect();
        paths.extend([path].into_iter().chain(imports));
    }
    let scoped = home.iter().map(|home| home.join("instructions")).chain(in_projects(".github/instructions"));
    let applies_everywhere = |path: &PathBuf| {
        let scope = disk.read(path, period).map(|version| Document::parse(&version.text).text("applyTo"));
        path.to_string_lossy().ends_with(".instructions.md") && scope.flatten().is_none_or(|scope| scope == "**")
    };
    paths.extend(scoped.flat_map(|folder| disk.list(&folder, "md", period)).filter(applies_everywhere));
    let is_for_all =
        |path: &PathBuf| disk.read(path, period).is_some_and(|it| Document::parse(&it.text).get("paths").is_none());
    paths.extend(in_projects(".claude/rules").flat_map(|folder| disk.list(&folder, "md", period)).filter(is_for_all));
    let mut parts: Vec<Part> = Vec::new();
    for (path, version) in paths.into_iter().filter_map(|path| first_file(disk, [path], period)) {
        let part = files::instructions(disk, &path, &version).through(Channel::System);
        // Identical files are sent once.
        if !version.text.trim().is_empty()
            && !parts.iter().any(|it| it.text == part.text && it.later_text == part.later_text)
        {
            parts.push(part);
        }
    }
    parts
}

/// A skill that a definition has preloaded.
pub fn skill(disk: &Disk, project: Option<&Path>, name: &str, period: Period) -> Part {
    let root = project.and_then(|project| files::from_repository_root(disk, project).into_iter().next());
    let own = [".github", ".agents", ".claude"].into_iter().filter_map(|folder| Some(root.as_ref()?.join(folder)));
    let paths =
        own.chain(disk.machine().map(super::home)).map(|folder| folder.join("skills").join(name).join("SKILL.md"));
    let Some((path, version)) = first_file(disk, paths.filter(|_| !name.contains(['/', '\\'])), period) else {
        return Part::unknown(PartKind::Skill, "No file was found for this skill.").labelled(name);
    };
    let document = Document::parse(&version.text);
    let part = version.part(PartKind::Skill, disk.recorded(&path), document.body).labelled(name);
    Part { first_line: Some(document.body_line), ..part }
}

/// For a child that got none of `files`, which is the harness's default for every type but one.
pub fn unsent(files: &[Part], can_opt_in: bool) -> Option<UnsentInstructions> {
    let remedy = match can_opt_in {
        true => "Add `include-custom-instructions: true` to its definition.",
        false => "Put the rules that matter in the task, or delegate to `general-purpose`.",
    };
    (!files.is_empty()).then(|| UnsentInstructions {
        paths: told_core::text::distinct(files.iter().filter_map(|file| file.path.clone())),
        by_design: true,
        cause: "Copilot CLI sends instruction files only to `general-purpose`, and to agents that ask for them.".into(),
        remedy: remedy.into(),
    })
}
