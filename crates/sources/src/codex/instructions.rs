//! The AGENTS.md files. A rollout holds their text without their names; a plan has only the files.

use super::blocks::AGENTS_FILE;
use super::roles::Setup;
use crate::disk::Version;
use crate::family::files::{first_file, instructions, line_at};
use std::path::PathBuf;
use told_core::text::start_of;
use told_core::{Part, PartKind, Span};

const DEFAULT_LIMIT: usize = 32 << 10;

pub struct InstructionFiles {
    personal: Option<(PathBuf, Version)>,
    project: Vec<(PathBuf, Version)>,
}

impl InstructionFiles {
    pub fn find(setup: &Setup) -> Self {
        let fallbacks = setup.setting("project_doc_fallback_filenames");
        let fallbacks =
            fallbacks.as_ref().and_then(toml::Value::as_array).into_iter().flatten().filter_map(toml::Value::as_str);
        let names: Vec<&str> = ["AGENTS.override.md", AGENTS_FILE].into_iter().chain(fallbacks).collect();
        let first = |folder: &PathBuf, names: &[&str]| {
            first_file(setup.disk, names.iter().map(|name| folder.join(name)), setup.period)
        };
        Self {
            personal: setup.home.as_ref().and_then(|home| first(home, &names[..2])),
            project: setup.folders.iter().filter_map(|folder| first(folder, &names)).collect(),
        }
    }

    /// What Codex would send now.
    pub fn parts(&self, setup: &Setup) -> Vec<Part> {
        let limit = setup.setting("project_doc_max_bytes").and_then(|limit| limit.as_integer()?.try_into().ok());
        let mut room: usize = limit.unwrap_or(DEFAULT_LIMIT);
        let cut = |(path, version): &(PathBuf, Version)| {
            let text = start_of(&version.text, room);
            room = room.saturating_sub(version.text.len());
            (path.clone(), Version { text: text.into(), evidence: version.evidence })
        };
        let files = self.personal.clone().into_iter().chain(self.project.iter().map(cut));
        files
            .filter(|(_, version)| !version.text.trim().is_empty())
            .map(|(path, version)| instructions(setup.disk, &path, &version))
            .collect()
    }

    /// Splits a recorded block into the files whose text it holds, and names them.
    pub fn attribute(&self, setup: &Setup, part: Part) -> Vec<Part> {
        let Some(block) = part.text.clone().filter(|_| part.kind == PartKind::Instructions) else { return vec![part] };
        let piece = |text: &str| Part { text: Some(text.trim().into()), ..part.clone() };
        let (mut parts, mut rest) = (Vec::new(), &*block);
        for (path, version) in self.personal.iter().chain(&self.project) {
            let text = version.text.trim();
            // The last file may have been cut at the limit.
            let sent = if !rest.trim().is_empty() && text.starts_with(rest.trim()) { rest.trim() } else { text };
            let Some((before, after)) = rest
                .split_once(sent)
                .filter(|(before, _)| !sent.is_empty() && (before.is_empty() || before.ends_with('\n')))
            else {
                continue;
            };
            let first_line = Some(line_at(&version.text, Span::within(&version.text, text).start));
            parts
                .extend([piece(before), Part { first_line, label: None, ..piece(sent).at(setup.disk.recorded(path)) }]);
            rest = after;
        }
        parts.push(piece(rest));
        parts.retain(|part| part.text.as_deref() != Some(""));
        parts
    }
}
