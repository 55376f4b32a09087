//! What a person writes. It is kept by id alone, so it needs no indexed delegation and no indexing touches it.

use crate::database::{execute, json_at, select};
use crate::{Result, Store};
use told_core::{Note, Writeup};

impl Store {
    /// The notes on these delegations, oldest first.
    pub fn notes(&self, delegations: &[impl AsRef<str>]) -> Result<Vec<Note>> {
        let ids = serde_json::to_string(&delegations.iter().map(AsRef::as_ref).collect::<Vec<&str>>())?;
        let sql = "SELECT note FROM notes WHERE delegation IN (SELECT value FROM json_each(?)) ORDER BY rowid";
        self.read(|connection| select(connection, sql, [ids], |row| json_at(row, 0)))
    }

    /// Adds the note, or replaces the one with its id.
    pub fn save_note(&self, note: &Note) -> Result<()> {
        let sql = "INSERT INTO notes VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET delegation = ?2, note = ?3";
        let values = (&note.id, &note.delegation, serde_json::to_string(note)?);
        self.write(|connection| execute(connection, sql, values).map(drop))
    }

    pub fn delete_note(&self, id: &str) -> Result<()> {
        self.write(|connection| execute(connection, "DELETE FROM notes WHERE id = ?", [id]).map(drop))
    }

    /// `scope` is the id of a run or a delegation.
    pub fn writeup(&self, scope: &str) -> Result<Option<Writeup>> {
        let sql = "SELECT title, summary FROM writeups WHERE scope = ?";
        let writeup = |row: &rusqlite::Row| Ok(Writeup { title: row.get(0)?, summary: row.get(1)? });
        self.read(|connection| Ok(select(connection, sql, [scope], writeup)?.pop()))
    }

    pub fn save_writeup(&self, scope: &str, writeup: &Writeup) -> Result<()> {
        let values = (scope, &writeup.title, &writeup.summary);
        self.write(|connection| {
            execute(connection, "INSERT OR REPLACE INTO writeups VALUES (?, ?, ?)", values).map(drop)
        })
    }
}

/// Moves what was written on a delegation to its new id.
pub(crate) fn rename(connection: &rusqlite::Connection, old: &str, new: &str) -> Result<()> {
    let sql = "UPDATE notes SET delegation = ?2, note = json_set(note, '$.delegation', ?2) WHERE delegation = ?1";
    execute(connection, sql, (old, new))?;
    execute(connection, "UPDATE OR IGNORE writeups SET scope = ?2 WHERE scope = ?1", (old, new)).map(drop)
}
