//! The spawn that a `PreToolUse` event announces, and the settings that install the hook.

use super::grants::Declaration;
use super::log::{Log, Thread};
use super::plan;
use super::project::{Setting, Spawned};
use super::release::{BACKGROUND_BY_DEFAULT, Release};
use crate::disk::Period;
use crate::lines::{self, Tail};
use crate::{Announced, AnswerForm, Context};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use told_core::{Part, PartKind};

/// A log's opening has the start folder and the agent listing, and its end has the release that runs now.
const END_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
struct SpawnEvent {
    #[serde(default)]
    session_id: String,
    transcript_path: Option<PathBuf>,
    cwd: PathBuf,
    tool_name: String,
    tool_input: SpawnInput,
}

#[derive(Deserialize)]
struct SpawnInput {
    prompt: String,
    subagent_type: Option<String>,
    /// Only Copilot CLI writes this. It runs a project's hooks for Claude Code too.
    agent_type: Option<Value>,
    name: Option<String>,
    #[serde(default)]
    run_in_background: Value,
}

pub fn announced(event: &str, context: &Context) -> Option<Announced> {
    let is_spawn =
        |event: &SpawnEvent| ["Agent", "Task"].contains(&&*event.tool_name) && event.tool_input.agent_type.is_none();
    crate::json::parse(event).ok().filter(is_spawn).map(|event| event.announced(context))
}

/// For `settings.json`. At the end of a session the same command indexes it.
pub fn settings(command: &str, options: &str) -> Value {
    let before_spawn = json!({ "type": "command", "command": format!("{command}{options}"), "timeout": 5 });
    let at_end = json!({ "type": "command", "command": command });
    json!({ "hooks": {
        "PreToolUse": [{ "matcher": "Agent|Task", "hooks": [before_spawn] }],
        "SessionEnd": [{ "hooks": [at_end] }],
    } })
}

impl SpawnEvent {
    fn announced(&self, context: &Context) -> Announced {
        let log = self.transcript_path.as_deref().map(both_ends).unwrap_or_default();
        let lead = log.threads.first();
        let started_in = lead.and_then(Thread::writer).map(|writer| PathBuf::from(&writer.cwd));
        let folder = context.machine.path("CLAUDE_PROJECT_DIR").or(started_in).unwrap_or(self.cwd.clone());
        let version = lead.and_then(|lead| lead.entries.last()).map(|entry| &entry.writer.version);
        let release =
            version.filter(|version| !version.is_empty()).map_or(Release::newest(), |version| Release::parse(version));
        let setting = Setting { release, period: Period::NOW };
        let agent_type = self.tool_input.subagent_type.as_deref().unwrap_or("general-purpose");
        let listings = lead.into_iter().flat_map(Thread::listings).map(|(_, listed)| listed);
        let listed = listings.filter(|listed| listed.name == agent_type).last();
        let project = plan::project(&folder, context);
        let loaded = project.definition(agent_type, setting, Spawned::Untried);
        let switch = context.machine.path("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS");
        let allows_background = switch.is_none_or(|value| value.ends_with("0") || value.ends_with("false"));
        let mut delegation = plan::one(&project, agent_type, loaded.as_ref(), setting, |declaration, role| {
            role.is_teammate = self.tool_input.name.is_some();
            let is_asked_for =
                self.tool_input.run_in_background.as_bool().unwrap_or(release.surely(BACKGROUND_BY_DEFAULT));
            role.is_background = (role.is_background || is_asked_for) && allows_background;
            if let Some(at_start) = listed.map(|listed| Declaration::of_listing(&listed.tools)) {
                *declaration = if loaded.is_some() { declaration.clone().either(at_start) } else { at_start };
            }
        });
        if agent_type == "fork" {
            delegation.tools = super::grants::unknown_tools();
        } else if let Some(log) = &self.transcript_path {
            delegation.person_said = super::typed::messages(log).unwrap_or_default();
        }
        delegation.input.push(Part::recorded(PartKind::Task, &*self.tool_input.prompt));
        let (session, files) = (self.session_id.clone(), project.disk.files_read());
        Announced { delegation, session, project: folder, files, form: AnswerForm::Nested }
    }
}

/// The hook must be quick however long the log is, and can do without it.
fn both_ends(path: &Path) -> Log {
    let mut tail = Tail::<Log>::default();
    let _ = tail.read_from(&lines::head(path, END_BYTES)[..]);
    let _ = lines::foot(path, END_BYTES).and_then(|foot| tail.read_from(foot));
    tail.records
}
