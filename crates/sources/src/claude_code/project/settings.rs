//! The settings files that decide which tools and instruction files an agent gets.

use super::{Project, Setting};
use crate::claude_code::release::*;
use crate::disk::Period;
use crate::family::files;
use serde_json::Value;
use std::path::{Path, PathBuf};
use told_core::{Evidence, Timestamp};

/// It may hold secrets, so only single values ever leave it.
pub(super) struct SettingsFile {
    path: PathBuf,
    modified: Timestamp,
    value: Value,
}

/// A tool that a rule under `permissions.deny` takes away whole.
pub struct Denial {
    pub rule: String,
    pub path: String,
    pub evidence: Evidence,
}

impl SettingsFile {
    fn evidence(&self, period: Period) -> Evidence {
        if self.modified <= period.session_start { Evidence::Disk } else { Evidence::DiskChanged }
    }

    fn list(&self, pointer: &str) -> impl Iterator<Item = &str> {
        self.value.pointer(pointer).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }
}

impl Project<'_> {
    /// Whether the settings, as they are now, have a hook that runs when a child starts.
    pub fn has_start_hook(&self) -> bool {
        self.settings().iter().any(|file| file.value.pointer("/hooks/SubagentStart").is_some())
    }

    /// The rules without a pattern. One with a pattern, as `Bash(rm:*)`, leaves the tool in the list.
    pub fn denials(&self, setting: Setting) -> Vec<Denial> {
        let mut denials = Vec::new();
        for file in self.settings().iter().filter(|_| setting.release.surely(DENIAL_REMOVES_TOOL)) {
            let rules = file.list("/permissions/deny").map(|rule| rule.strip_suffix("(*)").unwrap_or(rule));
            denials.extend(rules.filter(|rule| !rule.contains('(')).map(|rule| Denial {
                rule: rule.into(),
                path: self.disk.recorded(&file.path),
                evidence: file.evidence(setting.period),
            }));
        }
        denials
    }

    /// How it is known that `claudeMdExcludes` names this file, if it does. Its patterns match the whole path.
    pub(super) fn exclusion(&self, path: &Path, period: Period) -> Option<Evidence> {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        let names_it = |pattern: &str| {
            let path = self.disk.recorded(path).replace('\\', "/");
            glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches_with(&path, options))
        };
        let excluding = self.settings().iter().filter(|file| file.list("/claudeMdExcludes").any(names_it));
        excluding.map(|file| file.evidence(period)).min()
    }

    /// The one that wins first. Unlike agents, a project's settings are not looked for above the start folder.
    fn settings(&self) -> &[SettingsFile] {
        self.settings.get_or_init(|| {
            let managed = self.managed_folder().map(|folder| folder.join("managed-settings.json"));
            let own = ["settings.local.json", "settings.json"]
                .map(|name| Some(self.start.as_ref()?.join(".claude").join(name)));
            let user = self.user_folder().map(|folder| folder.join("settings.json"));
            let read = |path: PathBuf| {
                let value = files::parse_settings(self.disk.settings(&path)?.trim_start_matches('\u{feff}')).ok()?;
                Some(SettingsFile { modified: path.metadata().ok()?.modified().ok()?.try_into().ok()?, value, path })
            };
            [managed].into_iter().chain(own).chain([user]).flatten().filter_map(read).collect()
        })
    }
}
