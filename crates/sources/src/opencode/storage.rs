//! Reads sessions from the JSON files of OpenCode up to 1.1: one for each session, message and part.

use super::store::{Generation, Records, Session, StoredMessage, time};
use crate::LogFile;
use serde_json::Value;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The folder that holds `message` and `part`, if `file` is where a session's file is kept.
pub fn root_of(file: &Path) -> Option<&Path> {
    let is_session = file.file_name()?.to_str().is_some_and(|name| name.starts_with("ses_") && name.ends_with(".json"));
    let sessions = file.ancestors().nth(2).filter(|folder| is_session && folder.ends_with("session"))?;
    if file.parent()?.ends_with("info") { Some(sessions) } else { sessions.parent() }
}

pub fn session(file: &LogFile) -> io::Result<Session> {
    let json: Value = serde_json::from_str(&crate::followed::document(&file.path)?)?;
    let text = |key| json[key].as_str().map(str::to_owned);
    let id: String = file.path.file_stem().unwrap_or_default().to_string_lossy().into();
    let nanoseconds =
        |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64);
    let messages = root_of(&file.path).and_then(|root| root.join("message").join(&id).metadata().ok()?.modified().ok());
    Ok(Session {
        generation: Generation::Files,
        log: file.path.clone(),
        id,
        parent: text("parentID"),
        directory: text("directory").unwrap_or_default(),
        title: text("title").unwrap_or_default(),
        release: text("version"),
        agent: None,
        permission: json["permission"].clone(),
        created: time(json["time"]["created"].as_i64()),
        stamp: [nanoseconds(file.modified), file.bytes as i64, messages.map_or(0, nanoseconds)],
    })
}

/// Ids begin with their time, so names give the order. A file that cannot be read is an empty record.
pub fn records(session: &Session) -> Records {
    let Some(root) = root_of(&session.log) else { return Records::default() };
    let parts = if root.ends_with("session") { root.join("part").join(&session.id) } else { root.join("part") };
    let read = |path: &PathBuf| {
        String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).trim_start_matches('\u{feff}').into()
    };
    let message = |path: &PathBuf| {
        let id: String = path.file_stem().unwrap_or_default().to_string_lossy().into();
        StoredMessage {
            json: read(path),
            parts: json_files(&parts.join(&id)).iter().map(read).collect(),
            id,
            kind: None,
        }
    };
    Records {
        messages: json_files(&root.join("message").join(&session.id)).iter().map(message).collect(),
        instructions: None,
    }
}

fn json_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut files: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|found| found == "json"))
        .collect();
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files
}
