//! What could not be read, kept until a later index finds it mended, so that every process can show it.

use crate::database::{execute, json_at, revise, select};
use crate::{Result, Store};
use rusqlite::Connection;
use std::path::Path;
use told_core::Problem;

/// The source of the problems of `told.toml` files. That of a set of logs is the hash of its path.
pub const SETTINGS: &[u8] = b"settings";

impl Store {
    /// The problems of logs and settings as they were when last read, but for files that have gone since.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let sql = "SELECT problems FROM problems ORDER BY rowid";
        let lists: Vec<Vec<Problem>> = self.read(|connection| select(connection, sql, [], |row| json_at(row, 0)))?;
        let mut problems = lists.concat();
        problems.retain(|problem| Path::new(&problem.file).try_exists().unwrap_or(true));
        Ok(without_repeats(problems))
    }
}

/// Replaces those of one source.
pub fn keep(connection: &Connection, source: &[u8], problems: &[Problem]) -> Result<()> {
    let changed = if problems.is_empty() {
        execute(connection, "DELETE FROM problems WHERE source = ?", [source])?
    } else {
        let sql = "INSERT INTO problems VALUES (?1, ?2) ON CONFLICT DO UPDATE SET problems = ?2 WHERE problems != ?2";
        execute(connection, sql, (source, serde_json::to_string(problems)?))?
    };
    if changed > 0 { revise(connection) } else { Ok(()) }
}

/// Every session of a project meets the same unreadable definition.
pub fn without_repeats(mut problems: Vec<Problem>) -> Vec<Problem> {
    let mut seen = rustc_hash::FxHashSet::default();
    problems.retain(|Problem { file, line, cause }| seen.insert((file.clone(), *line, cause.clone())));
    problems
}
