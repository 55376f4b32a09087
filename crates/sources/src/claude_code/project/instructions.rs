//! The instruction files of a child's first request, in the order sent.

use super::markdown::{imports, without_comments};
use super::{Loaded, Project, Setting};
use crate::claude_code::release::*;
use crate::disk::Period;
use crate::family::files::{from_repository_root, resolve};
use crate::front_matter::Document;
use std::path::{Path, PathBuf};
use told_core::{Channel, Part, PartKind};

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
        if let Some(managed) = &self.managed_folder() {
            loader.file(&managed.join("CLAUDE.md"), Some(managed), 0);
            loader.rules(&managed.join(".claude").join("rules"), Some(managed));
        }
        if let Some(user) = &user {
            // The person's own files may import from anywhere. Every path starts with the empty one.
            let anywhere = Some(Path::new(""));
            loader.file(&user.join("CLAUDE.md"), anywhere, 0);
            loader.rules(&user.join("rules"), anywhere);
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
        if let Some(user) = user.as_ref().filter(|_| !self.slug.is_empty()) {
            let memory = user.join("projects").join(self.memory_slug()).join("memory").join("MEMORY.md");
            loader.when(LOADS_MEMORY, |loader| loader.file(&memory, None, 0));
        }
        loader.parts
    }

    /// What an agent with `memory:` wrote down in earlier runs. It is part of its system prompt.
    pub fn agent_memory(&self, loaded: &Loaded, setting: Setting) -> Option<Part> {
        let folder = match loaded.as_of_run()?.memory.as_deref()? {
            "user" => self.user_folder()?.join("agent-memory"),
            "project" => self.start.as_ref()?.join(".claude").join("agent-memory"),
            "local" => self.start.as_ref()?.join(".claude").join("agent-memory-local"),
            _ => return None,
        };
        let path = folder.join(loaded.agent_type.replace([':', '/', '\\'], "-")).join("MEMORY.md");
        let mut loader = Loader { project: self, setting, seen: Vec::new(), parts: Vec::new() };
        loader.when(LOADS_MEMORY, |loader| loader.file(&path, None, 0));
        Some(loader.parts.pop()?.through(Channel::System))
    }

    /// The project's rules that are sent only once an agent reads a file that they name.
    pub fn path_rules(&self) -> Vec<PathBuf> {
        let folder = self.start.as_ref().map(|start| start.join(".claude").join("rules"));
        let rules = folder.iter().flat_map(|folder| self.disk.list(folder, "md", Period::NOW));
        rules
            .filter(|path| self.is_path_rule(path, Period::NOW) && self.exclusion(path, Period::NOW).is_none())
            .collect()
    }

    fn is_path_rule(&self, path: &Path, period: Period) -> bool {
        self.disk.read(path, period).is_some_and(|version| Document::parse(&version.text).get("paths").is_some())
    }

    /// All sessions in a repository share one memory, whichever of its folders they start in.
    fn memory_slug(&self) -> String {
        let folders = self.start.as_deref().map(|start| from_repository_root(&self.disk, start)).unwrap_or_default();
        match &folders[..] {
            [root, _, ..] => super::slug(&self.disk.recorded(root)),
            _ => self.slug.clone(),
        }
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
                if !loader.project.is_path_rule(&path, loader.setting.period) {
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
        let (release, period) = (self.setting.release, self.setting.period);
        let may_exclude = !release.never(READS_EXCLUDES) && !self.project.is_managed(path);
        let exclusion = self.project.exclusion(path, period).filter(|_| may_exclude);
        if exclusion.is_some_and(|evidence| evidence.is_proof() && release.surely(READS_EXCLUDES)) {
            return;
        }
        let document = Document::parse(&version.text);
        let mut sent = document.body.to_owned();
        if !self.setting.release.surely(KEEPS_COMMENTS) && sent.contains("<!--") {
            sent = without_comments(&sent);
        }
        if path.ends_with("MEMORY.md") && confine.is_none() {
            sent = sent.split_inclusive('\n').take(MEMORY_LINES).collect();
        }
        if sent.trim().is_empty() {
            return;
        }
        let first_line = (sent.len() == document.body.len()).then_some(document.body_line);
        let part = Part { first_line, ..version.part(PartKind::Instructions, disk.recorded(path), sent) };
        let (evidence, first_import) = (part.evidence, self.parts.len() + 1);
        self.parts.push(part);
        if exclusion.is_some() {
            return self.parts[first_import - 1..].iter_mut().for_each(doubt);
        }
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
