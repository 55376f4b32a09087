//! Where installed plugins keep their files.

use super::Project;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub(super) struct Plugin {
    name: String,
    folder: PathBuf,
}

impl Project<'_> {
    pub(super) fn plugin_folder(&self, name: &str) -> Option<&Path> {
        let plugins = self.plugins.get_or_init(|| self.installed_plugins().unwrap_or_default());
        plugins.iter().find(|plugin| plugin.name == name).map(|plugin| &*plugin.folder)
    }

    /// The plugin's name, if `folder` is a plugin's own source.
    pub fn plugin_at(&self, folder: &Path) -> Option<String> {
        self.json(&folder.join(".claude-plugin/plugin.json"))["name"].as_str().map(Into::into)
    }

    fn installed_plugins(&self) -> Option<Vec<Plugin>> {
        let folder = self.user_folder()?.join("plugins");
        let marketplaces = self.json(&folder.join("known_marketplaces.json"));
        let plugin = |(id, installs): (&String, &Value)| {
            let (name, marketplace) = id.split_once('@')?;
            let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
            let is_here = |install: &&Value| {
                install["projectPath"].as_str().is_none_or(|path| self.disk.locate(path) == self.start)
            };
            let copy = || self.disk.locate(installs.iter().find(is_here)?["installPath"].as_str()?);
            Some(Plugin {
                name: name.into(),
                folder: self.in_place(&marketplaces[marketplace]["source"], name).or_else(copy)?,
            })
        };
        Some(
            self.json(&folder.join("installed_plugins.json"))["plugins"]
                .as_object()?
                .iter()
                .filter_map(plugin)
                .collect(),
        )
    }

    /// A plugin inside a marketplace that is a local folder is read where it lies, not from its installed copy.
    fn in_place(&self, source: &Value, name: &str) -> Option<PathBuf> {
        let folder = self.disk.locate(source["path"].as_str().filter(|_| source["source"] == "directory")?)?;
        let manifest = self.json(&folder.join(".claude-plugin/marketplace.json"));
        let relative =
            manifest["plugins"].as_array()?.iter().find(|plugin| plugin["name"] == name)?["source"].as_str()?;
        Some(folder.join(relative).components().collect())
    }

    fn json(&self, path: &Path) -> Value {
        self.disk
            .settings(path)
            .and_then(|text| crate::json::parse(text.trim_start_matches('\u{feff}')).ok())
            .unwrap_or_default()
    }
}
