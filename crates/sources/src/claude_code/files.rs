//! Groups the files under a projects folder into sessions.

use super::ClaudeCode;
use crate::harness::FILES_PER_THREAD;
use crate::{LogFile, LogSet, compressed};
use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use told_core::Timestamp;

/// Snapshots may open a log, and a record's own fields may follow a message of any length.
const HEAD_BYTES: [u64; 4] = [4 << 10, 64 << 10, 1 << 20, 32 << 20];
const META_SUFFIX: &str = ".meta.json";
const COMPRESSED_SUFFIXES: [&str; 2] = [".gz", ".zst"];

type Sessions = BTreeMap<PathBuf, Vec<LogFile>>;

pub fn find(path: &Path) -> Vec<LogSet> {
    if path.is_file() {
        let set = |key: PathBuf| LogSet { harness: &ClaudeCode, files: files_of(&key), key };
        return Vec::from_iter(session_of(path).map(set).filter(|set| !set.files.is_empty()));
    }
    let files = LogFile::under(path, is_candidate).into_par_iter().with_min_len(FILES_PER_THREAD);
    let files: Vec<_> = files.filter_map(|file| Some((session_of(&file.path)?, file))).collect();
    let mut sessions = Sessions::new();
    for (session, file) in files {
        sessions.entry(session).or_insert_with(|| Vec::with_capacity(1)).push(file);
    }
    reunite(&mut sessions);
    sessions.into_iter().map(|(key, files)| LogSet { harness: &ClaudeCode, key, files: in_order(files) }).collect()
}

/// The name that the harness gave the file, before anybody compressed it.
pub fn original(path: &Path) -> &Path {
    path.to_str().map_or(path, |path| Path::new(original_name(path)))
}

fn original_name(name: &str) -> &str {
    COMPRESSED_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

/// The agent's id, if this is a child's log.
pub fn agent_id(log: &Path) -> Option<&str> {
    original(log).file_name()?.to_str()?.strip_prefix("agent-")?.strip_suffix(".jsonl")
}

/// The session's id, if the main log still has the name that the harness gave it.
pub fn named_session(main_log: &Path) -> Option<&str> {
    original(main_log).file_stem()?.to_str().filter(|name| name.len() == 36)
}

pub fn meta_path(log: &Path) -> PathBuf {
    original(log).with_extension(&META_SUFFIX[1..])
}

pub fn is_meta(path: &Path) -> bool {
    path.to_str().is_some_and(|path| original_name(path).ends_with(META_SUFFIX))
}

fn is_candidate(name: &str) -> bool {
    let name = original_name(name);
    name.ends_with(".jsonl") || (name.starts_with("agent-") && name.ends_with(META_SUFFIX))
}

fn files_of(session: &Path) -> Vec<LogFile> {
    let neighbours = session.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let beside =
        neighbours.map(|entry| entry.path()).filter(|path| agent_id(path).is_some() || original(path) == session);
    let mut files: Vec<LogFile> = beside.filter_map(LogFile::at).collect();
    files.extend(LogFile::under(&session.with_extension(""), is_candidate));
    files.retain(|file| session_of(&file.path).as_deref() == Some(session));
    in_order(files)
}

/// Sorted by path, and without a compressed copy that lies beside its original.
fn in_order(mut files: Vec<LogFile>) -> Vec<LogFile> {
    files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    files.dedup_by(|later, earlier| original(&later.path).as_os_str() == earlier.path.as_os_str());
    files
}

/// Moves children's logs that lie apart from their session's main log to it, by the id that both hold.
fn reunite(sessions: &mut Sessions) {
    let main_log = |key: &Path, files: &[LogFile]| {
        files.iter().find(|file| original(&file.path).as_os_str() == key).map(|file| file.path.clone())
    };
    let strays = sessions.iter().filter(|(key, files)| main_log(key, files).is_none());
    let strays: Vec<(PathBuf, String)> = strays
        .filter_map(|(key, files)| {
            let child = || session_id(&files.iter().find(|file| !is_meta(&file.path))?.path);
            Some((key.clone(), named_session(key).map(Into::into).or_else(child)?))
        })
        .collect();
    if strays.is_empty() {
        return;
    }
    let with_id = |(key, files): (&PathBuf, &Vec<LogFile>)| {
        let log = main_log(key, files)?;
        Some((named_session(key).map(Into::into).or_else(|| session_id(&log))?, key.clone()))
    };
    let keys: FxHashMap<String, PathBuf> = sessions.iter().filter_map(with_id).collect();
    for (stray, key) in strays.iter().filter_map(|(stray, id)| Some((stray, keys.get(id)?))) {
        let files = sessions.remove(stray).unwrap_or_default();
        sessions.entry(key.clone()).or_default().extend(files);
    }
}

/// The main log of the session that a file belongs to, whether or not that log exists.
fn session_of(path: &Path) -> Option<PathBuf> {
    let is_childs = agent_id(path).is_some() || is_meta(path);
    if let Some(subagents) = path.ancestors().skip(1).take(3).find(|folder| folder.ends_with("subagents")) {
        return is_childs.then(|| subagents.parent().map(|folder| folder.with_added_extension("jsonl")))?;
    }
    let name = original(path);
    if is_meta(path) {
        return session_of(&name.with_extension("").with_extension("jsonl"));
    }
    let in_usual_place = path.ancestors().nth(2).is_some_and(|folder| folder.ends_with(".claude/projects"));
    if in_usual_place && !is_childs {
        return name.extension().is_some_and(|extension| extension == "jsonl").then(|| name.into());
    }
    let mut heads = heads(path);
    if !is_childs {
        return heads.take(2).any(|head| is_ours(&head)).then(|| name.into());
    }
    let first = heads.next().filter(|head| is_ours(head))?;
    let id = std::iter::once(first).chain(heads).find_map(|head| session_id_in(&head));
    Some(id.map_or_else(|| name.into(), |id| path.with_file_name(format!("{id}.jsonl"))))
}

/// Ever longer starts of a log, until one is all of it.
fn heads(path: &Path) -> impl Iterator<Item = Vec<u8>> {
    let mut has_more = true;
    HEAD_BYTES.into_iter().map_while(move |bytes| {
        let mut head = Vec::new();
        // What can be read of a damaged file is enough to recognise it by.
        let _ = has_more.then(|| compressed::open(path))?.and_then(|log| log.take(bytes).read_to_end(&mut head));
        has_more = head.len() as u64 == bytes;
        Some(head)
    })
}

fn is_ours(head: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        [r#""parentUuid":"#, r#""leafUuid":"#, r#""type":"queue-operation""#, r#""type":"file-history-snapshot""#];
    MARKS.iter().any(|mark| memmem::find(head, mark.as_bytes()).is_some())
}

/// The time of a log's first record, without reading the rest.
pub fn started_at(log: &Path) -> Option<Timestamp> {
    heads(log).find_map(|head| first_value(&head, "\"timestamp\":")?.parse().ok())
}

fn session_id(log: &Path) -> Option<String> {
    heads(log).find_map(|head| session_id_in(&head))
}

fn session_id_in(head: &[u8]) -> Option<String> {
    let is_plain = |id: &&str| id.chars().all(|character| character.is_alphanumeric() || "-_".contains(character));
    first_value(head, "\"sessionId\":").filter(is_plain).map(Into::into)
}

/// The string after the first `key`.
fn first_value<'a>(head: &'a [u8], key: &str) -> Option<&'a str> {
    let mut pieces = head[memmem::find(head, key.as_bytes())? + key.len()..].split(|&byte| byte == b'"');
    // The head may end inside the value.
    str::from_utf8(pieces.nth(1).filter(|_| pieces.next().is_some())?).ok()
}
