//! What the harness loads from files for a session started in one folder, by each release's own rules.

mod agent_file;
mod definitions;
mod instructions;
mod markdown;
mod plugins;
mod skills;

pub use agent_file::AgentFile;
pub use definitions::{Loaded, Spawned};
pub use instructions::doubt;

use super::release::Release;
use crate::disk::{Disk, Period};
use crate::front_matter::Document;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use told_core::Part;

pub struct Project<'a> {
    pub disk: Disk<'a>,
    /// Where the session started, on this machine.
    pub start: Option<PathBuf>,
    /// The name of the project's folder among the logs.
    slug: String,
    last_definitions: Last<Rc<[Loaded]>>,
    last_instructions: Last<Vec<Part>>,
    plugins: OnceCell<Vec<plugins::Plugin>>,
}

/// An answer, kept for the next spawn.
type Last<T> = RefCell<Option<(Setting, T)>>;

/// When, and by which release, the files were read.
#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    pub release: Release,
    pub period: Period,
}

impl<'a> Project<'a> {
    pub fn new(disk: Disk<'a>, start: Option<PathBuf>, slug: String) -> Self {
        let (last_definitions, last_instructions, plugins) = Default::default();
        Self { disk, start, slug, last_definitions, last_instructions, plugins }
    }

    fn recall<T: Clone>(&self, last: &Last<T>, setting: Setting, read: impl FnOnce(Setting) -> T) -> T {
        let (setting, mut last) = (Setting { period: self.disk.alike(setting.period), ..setting }, last.borrow_mut());
        last.take_if(|(asked, _)| *asked != setting);
        last.get_or_insert_with(|| (setting, read(setting))).1.clone()
    }

    fn user_folder(&self) -> Option<PathBuf> {
        self.disk.machine().map(super::config_folder)
    }

    /// The `.claude` folders that may hold agents, skills and settings, the one that wins first.
    fn settings_folders(&self, looks_above: bool) -> Vec<PathBuf> {
        let home = self.disk.machine().map(|machine| machine.home.as_path());
        let mut folders = Vec::new();
        for folder in
            self.start.iter().flat_map(|start| self.disk.ancestors(start)).take_while(|&folder| Some(folder) != home)
        {
            folders.push(folder.join(".claude"));
            if !looks_above || folder.join(".git").exists() {
                break;
            }
        }
        folders.extend(self.user_folder());
        folders
    }

    /// Places a recorded instruction file's or skill's text in its file, if that still holds it.
    pub fn find_first_line(&self, part: &mut Part) {
        let (Some(path), Some(sent), None) = (&part.path, &part.text, part.first_line) else { return };
        // Only files that the harness itself loads are opened, whatever path a log names.
        let is_named =
            ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "SKILL.md"].iter().any(|name| path.ends_with(name));
        let is_rule = path.contains("rules") && path.contains(".claude") && path.ends_with(".md");
        if (is_named || is_rule)
            && let Some(file) = self.disk.locate(path).and_then(|path| self.disk.current(&path))
        {
            let document = Document::parse(&file.text);
            part.first_line = document.body.starts_with(&**sent).then_some(document.body_line);
        }
    }

    /// Whether the settings, as they are now, have a hook that runs when a child starts.
    pub fn has_start_hook(&self) -> bool {
        let has_hook =
            |path: &Path| self.disk.settings(path).is_some_and(|settings| settings.contains("\"SubagentStart\""));
        let files = |folder: &PathBuf| ["settings.json", "settings.local.json"].map(|name| folder.join(name));
        self.settings_folders(false).iter().flat_map(files).any(|path| has_hook(&path))
    }
}
