//! Groups the files under a projects folder into sessions.

use super::ClaudeCode;
use crate::harness::FILES_PER_THREAD;
use crate::{LogFile, LogSet, lines};
use memchr::memmem;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Snapshots may open a log, and the session's id may follow a first message of any length.
const HEAD_BYTES: [usize; 4] = [4 << 10, 64 << 10, 1 << 20, 32 << 20];
const META_SUFFIX: &str = ".meta.json";

pub fn find(path: &Path) -> Vec<LogSet> {
    if path.is_file() {
        let set = |key: PathBuf| LogSet { harness: &ClaudeCode, files: files_of(&key), key };
        return Vec::from_iter(session_of(path).map(set).filter(|set| !set.files.is_empty()));
    }
    let files = LogFile::under(path, is_candidate).into_par_iter().with_min_len(FILES_PER_THREAD);
    let files: Vec<_> = files.filter_map(|file| Some((session_of(&file.path)?, file))).collect();
    let mut sessions: BTreeMap<PathBuf, Vec<LogFile>> = BTreeMap::new();
    for (session, file) in files {
        sessions.entry(session).or_insert_with(|| Vec::with_capacity(1)).push(file);
    }
    sessions.into_iter().map(|(key, files)| LogSet { harness: &ClaudeCode, key, files }).collect()
}

/// The agent's id, if this is a child's log.
fn agent_id(log: &Path) -> Option<&str> {
    log.file_name()?.to_str()?.strip_prefix("agent-")?.strip_suffix(".jsonl")
}

pub fn meta_path(log: &Path) -> PathBuf {
    log.with_extension(&META_SUFFIX[1..])
}

pub fn is_meta(path: &Path) -> bool {
    path.to_str().is_some_and(|path| path.ends_with(META_SUFFIX))
}

fn is_candidate(name: &str) -> bool {
    name.ends_with(".jsonl") || (name.starts_with("agent-") && name.ends_with(META_SUFFIX))
}

fn files_of(session: &Path) -> Vec<LogFile> {
    let neighbours = session.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let flat_children = neighbours.map(|entry| entry.path()).filter(|path| agent_id(path).is_some());
    let mut files: Vec<LogFile> = flat_children.chain([session.into()]).filter_map(LogFile::at).collect();
    files.extend(LogFile::under(&session.with_extension(""), is_candidate));
    files.retain(|file| session_of(&file.path).as_deref() == Some(session));
    files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    files
}

/// The main log of the session that a file belongs to, whether or not that log exists.
fn session_of(path: &Path) -> Option<PathBuf> {
    let is_childs = agent_id(path).is_some() || is_meta(path);
    if let Some(subagents) = path.ancestors().skip(1).take(3).find(|folder| folder.ends_with("subagents")) {
        return is_childs.then(|| subagents.parent().map(|folder| folder.with_added_extension("jsonl")))?;
    }
    if is_meta(path) {
        return session_of(&path.with_extension("").with_extension("jsonl"));
    }
    let in_usual_place = path.ancestors().nth(2).is_some_and(|folder| folder.ends_with(".claude/projects"));
    if in_usual_place && !is_childs {
        return path.extension().is_some_and(|extension| extension == "jsonl").then(|| path.into());
    }
    let mut heads = HEAD_BYTES.into_iter().map(|bytes| lines::head(path, bytes));
    if !is_childs {
        return heads.take(2).any(|head| is_ours(&head)).then(|| path.into());
    }
    let first = heads.next().filter(|head| is_ours(head))?;
    let named = std::iter::once(first).chain(heads).find_map(|head| Some(format!("{}.jsonl", session_id(&head)?)));
    Some(named.map_or_else(|| path.into(), |name| path.with_file_name(name)))
}

fn is_ours(head: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        [r#""parentUuid":"#, r#""leafUuid":"#, r#""type":"queue-operation""#, r#""type":"file-history-snapshot""#];
    MARKS.iter().any(|mark| memmem::find(head, mark.as_bytes()).is_some())
}

fn session_id(head: &[u8]) -> Option<&str> {
    const KEY: &[u8] = b"\"sessionId\":";
    let mut pieces = head[memmem::find(head, KEY)? + KEY.len()..].split(|&byte| byte == b'"');
    // The head may end inside the id.
    let value = pieces.nth(1).filter(|_| pieces.next().is_some())?;
    str::from_utf8(value)
        .ok()
        .filter(|id| id.chars().all(|character| character.is_alphanumeric() || "-_".contains(character)))
}
