//! The spawn that a `PreToolUse` event announces.

use super::grants::Declaration;
use super::log::{Log, Payload};
use super::plan;
use super::project::{Setting, Spawned};
use super::release::Release;
use crate::disk::Period;
use crate::lines::{self, Tail};
use crate::{Context, FileCopy};
use serde::Deserialize;
use std::path::PathBuf;
use told_core::{Delegation, Part, PartKind};

/// A log's opening has the release, the start folder and the agent listing.
const OPENING_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
pub struct SpawnEvent {
    #[serde(default)]
    pub session_id: String,
    transcript_path: Option<PathBuf>,
    cwd: PathBuf,
    tool_name: String,
    tool_input: SpawnInput,
}

#[derive(Deserialize)]
struct SpawnInput {
    prompt: String,
    subagent_type: Option<String>,
    name: Option<String>,
    #[serde(default)]
    run_in_background: serde_json::Value,
}

/// A spawn that is about to happen.
pub struct Announced {
    pub delegation: Delegation,
    pub project: PathBuf,
    /// The definitions and instruction files as they are at this moment.
    pub files: Vec<FileCopy>,
}

impl SpawnEvent {
    /// Nothing unless it is an event about the spawn tool.
    pub fn parse(json: &str) -> Option<Self> {
        crate::json::parse::<Self>(json).ok().filter(|event| event.tool_name == "Agent" || event.tool_name == "Task")
    }

    pub fn announced(&self, context: &Context) -> Announced {
        let mut opening = Tail::<Log>::default();
        let head = self.transcript_path.as_ref().map(|path| lines::head(path, OPENING_BYTES)).unwrap_or_default();
        opening.read_from(&head[..]).expect("reading from memory cannot fail");
        let lead = opening.records.threads.first();
        let place = lead.and_then(|lead| lead.place());
        let folder = context
            .machine
            .path("CLAUDE_PROJECT_DIR")
            .or(place.map(|place| place.cwd.clone().into()))
            .unwrap_or(self.cwd.clone());
        let setting = Setting {
            release: place.map_or(Release::newest(), |place| Release::parse(&place.version)),
            period: Period::NOW,
        };
        let agent_type = self.tool_input.subagent_type.as_deref().unwrap_or("general-purpose");
        let listed = lead.into_iter().flat_map(|lead| lead.attachments()).find_map(|(_, attachment)| match &attachment
            .payload
        {
            Payload::Agents(listed) => listed.iter().find(|listed| listed.name == agent_type),
            _ => None,
        });
        let project = plan::project(&folder, context);
        let loaded = project.definition(agent_type, setting, Spawned::Untried);
        let mut delegation = plan::one(&project, agent_type, loaded.as_ref(), setting, |(declaration, role)| {
            role.is_teammate = self.tool_input.name.is_some();
            role.is_background = self.tool_input.run_in_background == true;
            if let Some(at_start) = listed.map(|listed| Declaration::of_listing(&listed.tools)) {
                *declaration = if loaded.is_some() { declaration.clone().either(at_start) } else { at_start };
            }
        });
        if agent_type == "fork" {
            delegation.tools = super::grants::unknown_tools();
        }
        delegation.input.push(Part::recorded(PartKind::Task, &*self.tool_input.prompt));
        Announced { delegation, project: folder, files: project.disk.files_read() }
    }
}
