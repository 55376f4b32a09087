//! The instruction files of a child's first request, in the order sent.

use super::markdown::{imports, without_comments};
use super::{Project, Setting};
use crate::claude_code::release::*;
use crate::family::files::resolve;
use crate::front_matter::Document;
use std::path::{Path, PathBuf};
use told_core::{Part, PartKind};

/// The harness's own limits.
const DEEPEST_IMPORT: usize = 5;
const MEMORY_LINES: usize = 200;

struct Loader<'a> {
    project: &'a Project<'a>,
    setting: Setting,
    seen: Vec<PathBuf>,
    parts: Vec<Part>,
}

impl Project<'_> {
    pub fn instructions(&self, setting: Setting) -> Vec<Part> {
        self.recall(&self.last_instructions, setting, |setting| self.read_instructions(setting))
    }

    fn read_instructions(&self, setting: Setting) -> Vec<Part> {
        let mut loader = Loader { project: self, setting, seen: Vec::new(), parts: Vec::new() };
        let user = self.user_folder();
        if let Some(user) = &user {
            loader.file(&user.join("CLAUDE.md"), Some(user), 0);
            loader.rules(&user.join("rules"), Some(user));
        }
        let start = self.start.as_deref();
        let mut folders: Vec<&Path> = start.iter().flat_map(|start| self.disk.ancestors(start)).collect();
        folders.reverse();
        let own_files = |folder: &Path| [folder.join("CLAUDE.md"), folder.join(".claude").join("CLAUDE.md")];
        let is_the_projects =
            |path: &PathBuf| path.parent() != user.as_deref() && self.disk.read(path, setting.period).is_some();
        let has_own_file = folders.iter().flat_map(|folder| own_files(folder)).any(|path| is_the_projects(&path));
        for folder in folders {
            own_files(folder).iter().for_each(|path| loader.file(path, start, 0));
            if !has_own_file {
                loader.when(LOADS_AGENTS_MD, |loader| loader.file(&folder.join("AGENTS.md"), start, 0));
            }
            loader.rules(&folder.join(".claude").join("rules"), start);
            loader.file(&folder.join("CLAUDE.local.md"), start, 0);
        }
        if let Some(user) = &user {
            let memory = user.join("projects").join(&self.slug).join("memory").join("MEMORY.md");
            loader.when(LOADS_MEMORY, |loader| loader.file(&memory, None, 0));
        }
        loader.parts
    }
}

impl Loader<'_> {
    /// Loads what only some releases load. If this one may or may not, the files are named and no text is claimed.
    fn when(&mut self, behaviour: Behaviour, load: impl FnOnce(&mut Self)) {
        let before = self.parts.len();
        if !self.setting.release.never(behaviour) {
            load(self);
        }
        if !self.setting.release.surely(behaviour) {
            self.parts[before..].iter_mut().for_each(doubt);
        }
    }

    fn rules(&mut self, folder: &Path, confine: Option<&Path>) {
        self.when(LOADS_RULES, |loader| {
            for path in loader.project.disk.list(folder, "md", loader.setting.period) {
                let version = loader.project.disk.read(&path, loader.setting.period);
                if version.is_some_and(|version| Document::parse(&version.text).get("paths").is_none()) {
                    loader.file(&path, confine, 0);
                }
            }
        });
    }

    /// The file, then its imports that lie within `confine`.
    fn file(&mut self, path: &Path, confine: Option<&Path>, depth: usize) {
        let disk = &self.project.disk;
        let Some(version) = disk.read(path, self.setting.period).filter(|_| !self.seen.iter().any(|seen| seen == path))
        else {
            return;
        };
        self.seen.push(path.into());
        let document = Document::parse(&version.text);
        let mut sent = document.body.to_owned();
        if !self.setting.release.surely(KEEPS_COMMENTS) && sent.contains("<!--") {
            sent = without_comments(&sent);
        }
        if path.ends_with("memory/MEMORY.md") {
            sent = sent.split_inclusive('\n').take(MEMORY_LINES).collect();
        }
        if sent.trim().is_empty() {
            return;
        }
        let first_line = (sent.len() == document.body.len()).then_some(document.body_line);
        let part = Part { first_line, ..version.part(PartKind::Instructions, disk.recorded(path), sent) };
        let (evidence, first_import) = (part.evidence, self.parts.len() + 1);
        self.parts.push(part);
        for import in imports(document.body).iter().filter(|_| depth + 1 < DEEPEST_IMPORT) {
            let target = path.parent().and_then(|folder| resolve(disk, folder, import));
            if let Some(target) = target.filter(|target| confine.is_some_and(|folder| target.starts_with(folder))) {
                self.file(&target, confine, depth + 1);
            }
        }
        // An import is no better known than the line that names it.
        for import in self.parts[first_import..].iter_mut().filter(|import| import.evidence < evidence) {
            import.evidence = evidence;
            if evidence > told_core::Evidence::Git {
                import.later_text = import.text.take();
                import.gap = Some("It is imported by a file that changed after the session began.".into());
            }
        }
    }
}

/// Keeps a file's name in the input, and withdraws the claim that its text was sent.
pub fn doubt(part: &mut Part) {
    let gap = "It is not known whether this release sends this file to this kind of agent.";
    *part = Part { path: part.path.take(), ..Part::unknown(part.kind, gap) };
}
