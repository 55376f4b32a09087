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

pub use hook::{Announced, SpawnEvent};

use crate::disk::Disk;
use crate::lines::Tail;
use crate::{Context, Harness, LogFile, LogSet, Machine, Plan, Reader, Reading};
use log::{Log, Owner};
use project::Project;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;
use session::{Agent, Session};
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
}

fn config_folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", ".claude")
}

#[derive(Default)]
struct SessionReader {
    logs: Vec<OpenLog>,
}

struct OpenLog {
    path: PathBuf,
    /// The log and the meta file beside it, as they were at the last read.
    seen: Option<(LogFile, Option<LogFile>)>,
    tail: Tail<Log>,
    meta: Value,
}

impl Reader for SessionReader {
    fn read(&mut self, set: &LogSet, context: &Context) -> Reading {
        self.catch_up(set);
        let mut reading = Reading::default();
        let mut agents = Vec::new();
        for log in &self.logs {
            log.tail.report(&log.path, &mut reading);
            // The lead's records that turn up in a child's log, as in a compaction helper's, are copies.
            let threads =
                log.tail.records.threads.iter().filter(|thread| thread.owner != Owner::Lead || log.path == set.key);
            agents.extend(threads.map(|thread| Agent { thread, log: &log.path, meta: &log.meta }));
        }
        agents.retain(|agent| {
            !agent.thread.entries.is_empty() && !agent.id().is_some_and(|id| id.starts_with("acompact"))
        });
        agents.sort_by_key(|agent| agent.thread.owner != Owner::Lead);
        let Some(session) = Session::new(&agents) else { return reading };
        let cwd = agents.iter().find_map(|agent| agent.thread.place()).map_or("", |place| start_folder(&place.cwd));
        let disk = Disk::for_log(&ClaudeCode, &set.key, cwd, context);
        let start = disk.locate(cwd);
        let name = |path: Option<&Path>| path.and_then(Path::file_stem).unwrap_or_default().display().to_string();
        let info = RunInfo {
            id: self.session_id(set).unwrap_or_else(|| name(Some(&set.key))),
            harness: NAME.into(),
            project: Some(cwd).filter(|cwd| !cwd.is_empty()).map(Into::into),
            local_project: start.as_ref().filter(|start| start.is_dir()).map(|start| start.display().to_string()),
            log: set.key.display().to_string(),
            ..RunInfo::default()
        };
        let project = Project::new(disk, start, name(set.key.parent()));
        reading.runs.push(session.run(&project, info));
        reading.files = project.disk.files_read();
        reading
    }
}

impl SessionReader {
    fn catch_up(&mut self, set: &LogSet) {
        let mut open: FxHashMap<PathBuf, OpenLog> = self.logs.drain(..).map(|log| (log.path.clone(), log)).collect();
        let by_path: FxHashMap<&Path, &LogFile> = set.files.iter().map(|file| (&*file.path, file)).collect();
        for file in set.files.iter().filter(|file| !files::is_meta(&file.path)) {
            let new = || OpenLog { path: file.path.clone(), seen: None, tail: Tail::default(), meta: Value::Null };
            self.logs.push(open.remove(&file.path).unwrap_or_else(new));
        }
        // The main log is by far the longest job, so it must start first.
        self.logs.sort_by_key(|log| log.path != set.key);
        self.logs.par_iter_mut().with_max_len(1).for_each(|log| {
            let meta = by_path.get(&*files::meta_path(&log.path)).map(|&meta| meta.clone());
            let now = Some((by_path[&*log.path].clone(), meta));
            if log.seen != now {
                log.seen = now;
                log.catch_up();
            }
        });
    }

    /// The id in the file's name is the session's own. A copied session's first records may carry the original's.
    fn session_id(&self, set: &LogSet) -> Option<String> {
        let is_named_by_id = set.key.file_stem().is_some_and(|name| name.len() == 36);
        self.logs.iter().filter(|_| !is_named_by_id).find_map(|log| log.tail.records.session_id.clone())
    }
}

impl OpenLog {
    fn catch_up(&mut self) {
        self.tail.catch_up(&self.path);
        if self.tail.records.lacks_a_window() {
            self.tail = Tail::default();
            self.tail.records.keeps_all = true;
            self.tail.catch_up(&self.path);
        }
        if let Some((_, Some(meta))) = &self.seen {
            let text = std::fs::read_to_string(&meta.path).unwrap_or_default();
            self.meta = crate::json::parse(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        }
    }
}

/// A child in a worktree of its own still gets its spawner's definitions and instruction files.
fn start_folder(cwd: &str) -> &str {
    ["/.claude/worktrees/agent-", "\\.claude\\worktrees\\agent-"]
        .iter()
        .find_map(|mark| cwd.split_once(mark))
        .map_or(cwd, |(folder, _)| folder)
}
