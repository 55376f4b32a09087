//! OpenCode's settings files and agent files, in the order in which it merges them.

use crate::Machine;
use crate::disk::{Disk, Period, Version};
use crate::family::files;
use serde_json::Value;
use std::path::{Path, PathBuf};
use told_core::{Evidence, Problem};

const FILE_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

pub struct Settings<'a> {
    pub disk: &'a Disk<'a>,
    pub period: Period,
    /// From the repository's root down to the start folder.
    pub folders: Vec<PathBuf>,
    /// The one that wins is last.
    pub layers: Vec<Layer>,
    pub problems: Vec<Problem>,
}

pub enum Layer {
    /// It may hold API keys, so it is never kept or shown.
    Json {
        path: PathBuf,
        value: Value,
        evidence: Evidence,
    },
    Markdown {
        path: PathBuf,
        name: String,
        version: Version,
    },
}

pub fn folder(machine: &Machine) -> PathBuf {
    machine.folder("XDG_CONFIG_HOME", ".config").join("opencode")
}

impl<'a> Settings<'a> {
    pub fn read(disk: &'a Disk<'a>, start: Option<&Path>, period: Period) -> Self {
        let folders = start.map(|start| files::from_repository_root(disk, start)).unwrap_or_default();
        let machine = disk.machine();
        let own = machine.map(folder);
        let in_folder = |folder: &PathBuf| FILE_NAMES.map(|name| folder.join(name));
        let mut settings = Self { disk, period, folders: folders.clone(), layers: Vec::new(), problems: Vec::new() };
        let personal = own.iter().flat_map(|own| [own.join("config.json")].into_iter().chain(in_folder(own)));
        for path in personal
            .chain(machine.and_then(|machine| machine.path("OPENCODE_CONFIG")))
            .chain(folders.iter().flat_map(in_folder))
        {
            settings.add_json(path);
        }
        let hidden =
            machine.map(|machine| &machine.home).into_iter().chain(&folders).map(|folder| folder.join(".opencode"));
        let mut seen = Vec::new();
        for folder in
            own.clone().into_iter().chain(hidden).chain(machine.and_then(|machine| machine.path("OPENCODE_CONFIG_DIR")))
        {
            if !seen.contains(&folder) {
                in_folder(&folder)
                    .into_iter()
                    .filter(|_| Some(&folder) != own.as_ref())
                    .for_each(|path| settings.add_json(path));
                ["agent", "agents"].iter().for_each(|name| settings.add_agents(&folder.join(name)));
                seen.push(folder);
            }
        }
        // The variable is this process's, so it says nothing about an earlier run.
        if let Some(content) = machine.and_then(|machine| machine.path("OPENCODE_CONFIG_CONTENT")) {
            let evidence = if period == Period::NOW { Evidence::Disk } else { Evidence::DiskChanged };
            settings.add_text("OPENCODE_CONFIG_CONTENT".into(), &content.to_string_lossy(), evidence);
        }
        settings
    }

    /// Nothing but one agent's file, as it is now.
    pub fn of_one_agent(disk: &'a Disk<'a>, path: &Path) -> Self {
        let mut settings =
            Self { disk, period: Period::NOW, folders: Vec::new(), layers: Vec::new(), problems: Vec::new() };
        settings.add_agent(path.parent().unwrap_or(path), path.into());
        settings
    }

    /// The JSON layers, each with its file and how its state at the time is known.
    pub fn json(&self) -> impl Iterator<Item = (&Path, &Value, Evidence)> {
        self.layers.iter().filter_map(|layer| match layer {
            Layer::Json { path, value, evidence } => Some((path.as_path(), value, *evidence)),
            Layer::Markdown { .. } => None,
        })
    }

    fn add_json(&mut self, path: PathBuf) {
        if let Some(version) = files::settings(self.disk, &path, self.period) {
            self.add_text(path, &version.text, version.evidence);
        }
    }

    fn add_text(&mut self, path: PathBuf, text: &str, evidence: Evidence) {
        match files::parse_settings(text) {
            Ok(value) => self.layers.push(Layer::Json { path, value, evidence }),
            Err(_) if text.trim().is_empty() => {}
            Err(error) => {
                self.problems.push(Problem::new(&path, Some(error.line()), "it is not valid JSON"));
                self.layers.push(Layer::Json { path, value: Value::Null, evidence: Evidence::DiskChanged });
            }
        }
    }

    fn add_agents(&mut self, folder: &Path) {
        self.disk.list(folder, "md", self.period).into_iter().for_each(|path| self.add_agent(folder, path));
    }

    fn add_agent(&mut self, folder: &Path, path: PathBuf) {
        let Some(version) = self.disk.read(&path, self.period) else { return };
        let by_path =
            path.strip_prefix(folder).unwrap_or(&path).with_extension("").to_string_lossy().replace('\\', "/");
        let name = crate::front_matter::Document::parse(&version.text).text("name").unwrap_or(by_path);
        self.layers.push(Layer::Markdown { path, name, version });
    }
}
