//! Claude Code, from release 1.0.
//!
//! `log` parses one file, `session` puts a session's files together, and `project` reads what older releases do not log.

mod files;
mod frames;
mod grants;
mod hook;
mod log;
mod plan;
mod project;
mod rebuilt;
mod release;
mod session;
pub mod tool_table;

pub use hook::{Announced, SpawnEvent};

use crate::disk::Disk;
use crate::family::files::local_project;
use crate::followed::{self, Followed};
use crate::lines::{Records, Tail, Taken};
use crate::{Context, Harness, LogSet, Machine, Plan, Reader, Reading};
use log::{Log, Owner};
use project::Project;
use rustc_hash::FxHashMap;
use serde_json::Value;
use session::{Agent, Session};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use told_core::RunInfo;

const NAME: &str = "claude-code";

pub struct ClaudeCode;

impl Harness for ClaudeCode {
    fn name(&self) -> &'static str {
        NAME
    }

    fn newest_known_release(&self) -> Option<&'static str> {
        Some(release::NEWEST)
    }

    fn usual_folders(&self, machine: &Machine) -> Vec<PathBuf> {
        vec![config_folder(machine).join("projects")]
    }

    fn find(&'static self, path: &Path) -> Vec<LogSet> {
        files::find(path)
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<SessionReader>::default()
    }

    fn plan(&self, project: &Path, context: &Context) -> Plan {
        plan::all(project, context)
    }

    fn conventions(&self) -> Option<&'static crate::Conventions> {
        Some(&plan::CONVENTIONS)
    }
}

fn config_folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", ".claude")
}

#[derive(Default)]
struct SessionReader {
    logs: Followed<Log>,
    metas: Followed<Meta>,
}

/// The file beside a child's log.
#[derive(Default)]
struct Meta(Value);

impl Records for Meta {
    fn push(&mut self, json: &str) -> serde_json::Result<Taken> {
        self.0 = serde_json::from_str(json)?;
        Ok(Taken::Known)
    }
}

impl Reader for SessionReader {
    fn read(&mut self, set: &LogSet, context: &Context) -> Reading {
        let mut reading = Reading::default();
        let (metas, logs): (Vec<_>, Vec<_>) = set.files.iter().partition(|file| files::is_meta(&file.path));
        self.logs.catch_up(logs, load_log, &mut reading);
        self.metas.catch_up(metas, followed::load_document, &mut reading);
        let metas: FxHashMap<&OsStr, &Meta> = self.metas.logs().map(|(path, meta)| (path.as_os_str(), meta)).collect();
        let mut agents = Vec::new();
        for (path, log) in self.logs.logs() {
            let meta = metas.get(files::meta_path(path).as_os_str()).map_or(&Value::Null, |meta| &meta.0);
            // The lead's records that turn up in a child's log, as in a compaction helper's, are copies.
            let threads = log.threads.iter().filter(|thread| thread.owner != Owner::Lead || path == set.key);
            agents.extend(threads.map(|thread| Agent { thread, log: path, meta }));
        }
        agents.retain(|agent| {
            !agent.thread.entries.is_empty() && !agent.id().is_some_and(|id| id.starts_with("acompact"))
        });
        agents.sort_by_key(|agent| agent.thread.owner != Owner::Lead);
        let Some(session) = Session::new(&agents) else { return reading };
        let cwd = agents.iter().find_map(|agent| agent.thread.writer()).map_or("", |writer| start_folder(&writer.cwd));
        let disk = Disk::for_log(&ClaudeCode, &set.key, cwd, context);
        let start = disk.locate(cwd);
        let name = |path: Option<&Path>| path.and_then(Path::file_stem).unwrap_or_default().display().to_string();
        let info = RunInfo {
            id: self.session_id(set).unwrap_or_else(|| name(Some(&set.key))),
            harness: NAME.into(),
            project: Some(cwd).filter(|cwd| !cwd.is_empty()).map(Into::into),
            local_project: local_project(start.as_deref()),
            log: set.key.display().to_string(),
            ..RunInfo::default()
        };
        let project = Project::new(disk, start, name(set.key.parent()));
        reading.runs.push(session.run(&project, info));
        reading.note_files(&project.disk);
        reading
    }
}

impl SessionReader {
    /// The id in the file's name is the session's own. A copied session's first records may carry the original's.
    fn session_id(&self, set: &LogSet) -> Option<String> {
        let is_named_by_id = set.key.file_stem().is_some_and(|name| name.len() == 36);
        if is_named_by_id {
            return None;
        }
        let main = self.logs.logs().filter(|(path, _)| *path == set.key);
        main.chain(self.logs.logs()).find_map(|(_, log)| log.session_id.clone())
    }
}

fn load_log(path: &Path, tail: &mut Tail<Log>) -> std::io::Result<()> {
    tail.catch_up(path);
    if tail.records.lacks_a_window() {
        *tail = Tail::default();
        tail.records.keeps_all = true;
        tail.catch_up(path);
    }
    tail.records.threads.iter_mut().for_each(|thread| thread.entries.shrink_to_fit());
    Ok(())
}

/// A child in a worktree of its own still gets its spawner's definitions and instruction files.
fn start_folder(cwd: &str) -> &str {
    ["/.claude/worktrees/agent-", "\\.claude\\worktrees\\agent-"]
        .iter()
        .find_map(|mark| cwd.split_once(mark))
        .map_or(cwd, |(folder, _)| folder)
}
