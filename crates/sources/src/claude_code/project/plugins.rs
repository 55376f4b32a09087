//! Where plugins keep their agents, whether they are installed or lie in the folder that is checked.

use super::Project;
use crate::disk::Period;
use crate::family::files::{defect, resolve};
use serde_json::Value;
use std::path::{Path, PathBuf};
use told_core::{Defect, DefectKind};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

#[derive(Clone)]
pub struct Plugin {
    pub name: String,
    pub folder: PathBuf,
    /// The `agents` of its marketplace's entry, which come on top of its own.
    added: Vec<String>,
}

/// A plugin's definition files.
pub struct PluginAgents {
    /// Each with the sub-folders of `agents` that become part of its type, as `review:`.
    pub files: Vec<(PathBuf, String)>,
    /// The files in `agents` that the manifest's own list leaves out.
    pub unlisted: Vec<PathBuf>,
    /// Why Claude Code rejects the whole plugin.
    pub rejection: Option<Defect>,
}

impl Project<'_> {
    pub(super) fn plugin(&self, name: &str) -> Option<&Plugin> {
        let plugins = self.plugins.get_or_init(|| self.installed_plugins().unwrap_or_default());
        plugins.iter().find(|plugin| plugin.name == name)
    }

    /// The plugins whose source is in `folder`: those of its marketplace, and the folder itself.
    pub fn plugins_at(&self, folder: &Path) -> Vec<Plugin> {
        let mut plugins = self.marketplace(folder);
        if let Some(name) = self.json(&folder.join(MANIFEST))["name"].as_str() {
            plugins.push(Plugin { name: name.into(), folder: folder.into(), added: Vec::new() });
        }
        plugins
    }

    pub fn plugin_agents(&self, plugin: &Plugin, period: Period) -> PluginAgents {
        let own = paths(&self.json(&plugin.folder.join(MANIFEST))["agents"]);
        let usual = plugin.folder.join("agents");
        let in_usual = self.disk.list(&usual, "md", period);
        let named = own.iter().flatten().chain(&plugin.added).filter_map(|path| self.within(&plugin.folder, path));
        let named = named.flat_map(|path| self.disk.list(&path, "md", period));
        let mut files: Vec<(PathBuf, String)> = named.map(|path| (path, String::new())).collect();
        let mut unlisted: Vec<PathBuf> =
            in_usual.into_iter().filter(|path| files.iter().all(|(it, _)| it != path)).collect();
        if own.is_none() {
            files.extend(unlisted.drain(..).map(|path| {
                let subfolders =
                    path.parent().and_then(|folder| folder.strip_prefix(&usual).ok()).into_iter().flatten();
                let prefix = subfolders.map(|folder| format!("{}:", folder.display())).collect();
                (path, prefix)
            }));
        }
        let invalid = own.iter().flatten().find(|path| !path.starts_with("./") || !path.ends_with(".md"));
        let rejection = invalid.map(|path| {
            let cause = format!(
                "The manifest of {} has `{path}` under `agents`, so Claude Code does not load the plugin.",
                plugin.name
            );
            let remedy =
                "In plugin.json, list each file, as `./agents/NAME.md`, or remove the key to load all of `agents/`.";
            defect(DefectKind::NotLoaded, path, None, cause, remedy)
        });
        PluginAgents { files, unlisted, rejection }
    }

    fn installed_plugins(&self) -> Option<Vec<Plugin>> {
        let folder = self.user_folder()?.join("plugins");
        let marketplaces = self.json(&folder.join("known_marketplaces.json"));
        let plugin = |(id, installs): (&String, &Value)| {
            let (name, marketplace) = id.split_once('@')?;
            let known = &marketplaces[marketplace];
            let is_local = known["source"]["source"] == "directory";
            let source = if is_local { &known["source"]["path"] } else { &known["installLocation"] };
            let source = source.as_str().and_then(|path| self.disk.locate(path));
            let entry = source.and_then(|source| self.marketplace(&source).into_iter().find(|it| it.name == name));
            // A plugin inside a marketplace that is a local folder is read where it lies, not from its installed copy.
            if is_local && entry.is_some() {
                return entry;
            }
            let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
            let is_here = |install: &&Value| {
                install["projectPath"].as_str().is_none_or(|path| self.disk.locate(path) == self.start)
            };
            let folder = self.disk.locate(installs.iter().find(is_here)?["installPath"].as_str()?)?;
            Some(Plugin { name: name.into(), folder, added: entry.map(|entry| entry.added).unwrap_or_default() })
        };
        let installed = self.json(&folder.join("installed_plugins.json"));
        Some(installed["plugins"].as_object()?.iter().filter_map(plugin).collect())
    }

    /// The plugins that lie in the marketplace's own folder, as opposed to those that it fetches.
    fn marketplace(&self, folder: &Path) -> Vec<Plugin> {
        let manifest = self.json(&folder.join(MARKETPLACE));
        let root = manifest["metadata"]["pluginRoot"].as_str().unwrap_or(".");
        let plugin = |entry: &Value| {
            let source = entry["source"].as_str()?;
            let source = if source.starts_with('.') { source.into() } else { format!("{root}/{source}") };
            Some(Plugin {
                name: entry["name"].as_str()?.into(),
                folder: self.within(folder, &source)?,
                added: paths(&entry["agents"]).unwrap_or_default(),
            })
        };
        manifest["plugins"].as_array().into_iter().flatten().filter_map(plugin).collect()
    }

    /// A manifest may name only what lies in its own folder.
    fn within(&self, folder: &Path, relative: &str) -> Option<PathBuf> {
        resolve(&self.disk, folder, relative).filter(|path| path.starts_with(folder))
    }

    fn json(&self, path: &Path) -> Value {
        let Some(text) = self.disk.settings(path) else { return Value::Null };
        crate::json::parse(text.trim_start_matches('\u{feff}')).unwrap_or_else(|error| {
            self.disk.note_problem(path, format!("it is not valid JSON, from line {}", error.line()));
            Value::Null
        })
    }
}

/// A manifest gives one path, or a list of them.
fn paths(value: &Value) -> Option<Vec<String>> {
    let one = || value.as_str().map(|path| vec![path.into()]);
    value.as_array().map(|paths| paths.iter().filter_map(Value::as_str).map(Into::into).collect()).or_else(one)
}
