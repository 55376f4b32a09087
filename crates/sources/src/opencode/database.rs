//! Reads sessions from `opencode.db` while OpenCode may be writing to it.
//!
//! Invariant: only named columns of the session tables are selected, since others hold credentials, and no file beside
//! the database is created or changed.

use super::store::{Generation, Records, Session, StoredMessage, time};
use crate::LogFile;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Result, Row};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
const UNLOCKED_VFS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

pub struct Database {
    pub path: PathBuf,
    connection: Connection,
    /// Set when it was opened without locks: how it and its log were then.
    unlocked: Option<[Option<LogFile>; 2]>,
}

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl Database {
    /// Opens it for one consistent reading.
    pub fn open(path: &Path) -> Result<Self> {
        // Even a read-only connection creates the write-ahead log and its index, and leaves them. Where they are
        // missing, nobody has the database open, so it is read without them and without locks.
        let state = state(path);
        let is_in_use = state[1].is_some() && beside(path, "-shm").exists();
        let options = match state[1] {
            _ if is_in_use => "mode=ro&readonly_shm=1".into(),
            Some(_) => format!("mode=ro&vfs={UNLOCKED_VFS}"),
            None => "immutable=1".into(),
        };
        let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // A view under a table's name could select from any other table.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        if !is_in_use {
            connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        }
        connection.execute_batch("BEGIN")?;
        Ok(Self { path: path.into(), connection, unlocked: (!is_in_use).then_some(state) })
    }

    /// Whether OpenCode started and wrote while it was being read without locks.
    pub fn was_disturbed(&self) -> bool {
        self.unlocked.as_ref().is_some_and(|then| *then != state(&self.path))
    }

    pub fn holds_sessions(&self) -> bool {
        self.has("session_v2", "parent_id") || self.has("session", "parent_id") && self.has("part", "message_id")
    }

    pub fn sessions(&self) -> Result<Vec<Session>> {
        // Fails for a file that is no database, which would otherwise look like one without sessions.
        self.connection.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
        let mut sessions = Vec::new();
        for (generation, table, records) in [
            (Generation::First, "session", ["message", "part"]),
            (Generation::Second, "session_v2", ["session_message", "session_part"]),
        ] {
            if !self.has(table, "parent_id") || !self.has(records[0], "data") {
                continue;
            }
            let [agent, permission] =
                ["agent", "permission"].map(|column| if self.has(table, column) { column } else { "NULL" });
            let over_records = |what: &str| {
                let tables = records.iter().filter(|records| self.has(records, "time_updated"));
                tables.fold("0".to_owned(), |sum, records| {
                    format!("{sum} + (SELECT {what} FROM {records} r WHERE r.session_id = s.id)")
                })
            };
            let query = format!(
                "SELECT id, parent_id, directory, title, version, {agent}, {permission}, time_created, time_updated, {}, {} FROM {table} s",
                over_records("count(*)"),
                over_records("coalesce(sum(r.time_updated % 1000000000), 0)"),
            );
            let session = |row: &Row| {
                Ok(Session {
                    generation,
                    log: self.path.clone(),
                    id: text(row, 0).unwrap_or_default(),
                    parent: text(row, 1),
                    directory: text(row, 2).unwrap_or_default(),
                    title: text(row, 3).unwrap_or_default(),
                    release: text(row, 4),
                    agent: text(row, 5),
                    permission: text(row, 6).and_then(|json| crate::json::parse(&json).ok()).unwrap_or_default(),
                    created: time(row.get(7).ok()),
                    stamp: [8, 9, 10].map(|column| row.get(column).unwrap_or_default()),
                })
            };
            sessions.extend(self.connection.prepare(&query)?.query_map([], session)?.collect::<Result<Vec<_>>>()?);
        }
        Ok(sessions)
    }

    pub fn records(&self, session: &Session) -> Result<Records> {
        let is_second = session.generation == Generation::Second;
        // Rows are put in order here, because SQLite would copy each one's JSON to sort it.
        let (messages, parts) = match session.generation {
            Generation::Second => (
                "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq",
                "SELECT message_id, printf('%012d', ordinal), data FROM session_part WHERE session_id = ?",
            ),
            _ => (
                "SELECT id, NULL, data FROM message WHERE session_id = ? ORDER BY time_created, id",
                "SELECT message_id, id, data FROM part WHERE session_id = ?",
            ),
        };
        let rows = |query| -> Result<Vec<_>> {
            let columns =
                |row: &Row| Ok((text(row, 0).unwrap_or_default(), text(row, 1), text(row, 2).unwrap_or_default()));
            self.connection.prepare_cached(query)?.query_map([&session.id], columns)?.collect()
        };
        let mut parts = if is_second && !self.has("session_part", "data") { Vec::new() } else { rows(parts)? };
        parts.sort_by(|a, b| a.1.cmp(&b.1));
        let mut by_message: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for (message, _, json) in parts {
            by_message.entry(message).or_default().push(json);
        }
        let message =
            |(id, kind, json)| StoredMessage { parts: by_message.remove(&id).unwrap_or_default(), id, kind, json };
        let messages = rows(messages)?.into_iter().map(message).collect();
        let has_instructions = is_second && session.parent.is_some() && self.has("instruction_state", "initial_values");
        Ok(Records { messages, instructions: if has_instructions { self.instructions(&session.id)? } else { None } })
    }

    /// The values of the session's first request. Compaction starts a new epoch, whose values may be later ones.
    fn instructions(&self, session: &str) -> Result<Option<serde_json::Map<String, serde_json::Value>>> {
        let state = "SELECT initial_values FROM instruction_state WHERE session_id = ?1 AND NOT EXISTS \
                     (SELECT 1 FROM session_message WHERE session_id = ?1 AND type = 'assistant' AND seq < epoch_start)";
        let select = |query, key: &str| -> Result<serde_json::Value> {
            let json = self.connection.prepare_cached(query)?.query_row([key], |row| Ok(text(row, 0))).optional()?;
            Ok(json.flatten().and_then(|json| crate::json::parse(&json).ok()).unwrap_or_default())
        };
        let serde_json::Value::Object(mut values) = select(state, session)? else { return Ok(None) };
        for value in values.values_mut() {
            *value = select("SELECT value FROM instruction_blob WHERE hash = ?", value.as_str().unwrap_or_default())?;
        }
        Ok(Some(values))
    }

    fn has(&self, table: &str, column: &str) -> bool {
        self.connection.column_exists(None, table, column).unwrap_or(false)
    }
}

fn state(path: &Path) -> [Option<LogFile>; 2] {
    [path.into(), beside(path, "-wal")].map(LogFile::at)
}

fn text(row: &Row, column: usize) -> Option<String> {
    match row.get_ref(column).ok()? {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Into::into))
        }
        _ => None,
    }
}
