//! What the harness loads from files for a session started in one folder, by each release's own rules.

mod agent_file;
mod definitions;
mod instructions;
mod markdown;
mod plugins;
mod settings;
mod skills;

pub use agent_file::AgentFile;
pub use definitions::{Loaded, Spawned};
pub use instructions::doubt;
pub use plugins::{MANIFEST, MARKETPLACE, Plugin};
pub use settings::Denial;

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
    plugins: OnceCell<Vec<Plugin>>,
    settings: OnceCell<Vec<settings::SettingsFile>>,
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
        let (last_definitions, last_instructions, plugins, settings) = Default::default();
        Self { disk, start, slug, last_definitions, last_instructions, plugins, settings }
    }

    /// For agents that are made to be installed anywhere: no project, and no plugin but their own.
    pub fn of_package(disk: Disk<'a>, plugin: Option<Plugin>) -> Self {
        Self { plugins: Vec::from_iter(plugin).into(), ..Self::new(disk, None, String::new()) }
    }

    /// Bash takes the place of Glob and Grep only where the harness has its own search programs built in.
    pub fn is_on_windows(&self) -> bool {
        let start = self.start.as_deref().map(|start| self.disk.recorded(start));
        start.is_some_and(|start| start.get(1..2) == Some(":") || start.starts_with(r"\\"))
    }

    pub fn is_managed(&self, path: &Path) -> bool {
        self.managed_folder().is_some_and(|folder| path.starts_with(folder))
    }

    /// An administrator's files, which win over the person's and the project's.
    fn managed_folder(&self) -> Option<PathBuf> {
        let name = if cfg!(target_os = "linux") { "claude-code" } else { "ClaudeCode" };
        Some(self.disk.machine()?.system_settings.as_ref()?.join(name))
    }

    fn recall<T: Clone>(&self, last: &Last<T>, setting: Setting, read: impl FnOnce(Setting) -> T) -> T {
        let (setting, mut last) = (Setting { period: self.disk.alike(setting.period), ..setting }, last.borrow_mut());
        last.take_if(|(asked, _)| *asked != setting);
        last.get_or_insert_with(|| (setting, read(setting))).1.clone()
    }

    fn user_folder(&self) -> Option<PathBuf> {
        self.disk.machine().map(super::config_folder)
    }

    /// The `.claude` folders that may hold agents and skills, the one whose agents win first.
    fn own_folders(&self, looks_above: bool) -> Vec<PathBuf> {
        let home = self.disk.machine().map(|machine| machine.home.as_path());
        let mut folders = Vec::from_iter(self.managed_folder().map(|folder| folder.join(".claude")));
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
}

/// The name that the harness gives a folder's place among the logs.
pub fn slug(folder: &str) -> String {
    folder.replace(|character: char| !character.is_ascii_alphanumeric(), "-")
}
