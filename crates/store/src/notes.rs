//! What a person writes. It is kept by id alone, so it needs no indexed delegation.

use crate::database::{execute, json_at, select};
use crate::{Result, Store};
use rusqlite::Connection;
use told_core::{Anchor, Delegation, Note, Turn, Writeup};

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
pub(crate) fn rename(connection: &Connection, old: &str, new: &str) -> Result<()> {
    let sql = "UPDATE notes SET delegation = ?2, note = json_set(note, '$.delegation', ?2) WHERE delegation = ?1";
    execute(connection, sql, (old, new))?;
    execute(connection, "UPDATE OR IGNORE writeups SET scope = ?2 WHERE scope = ?1", (old, new)).map(drop)
}

pub(crate) fn on(connection: &Connection, delegation: &str) -> Result<Vec<Note>> {
    select(connection, "SELECT note FROM notes WHERE delegation = ?", [delegation], |row| json_at(row, 0))
}

/// Keeps a note on its part or turn when a fuller account of the delegation has more of them before it.
pub(crate) fn keep_in_place(
    connection: &Connection,
    mut note: Note,
    (old, old_turns): (&Delegation, &[Turn]),
    (new, new_turns): (&Delegation, &[Turn]),
) -> Result<()> {
    if let Anchor::Input { part, .. } = &mut note.anchor {
        let [old, new] = [old, new].map(|facts| facts.input.iter().map(|part| &part.text).collect::<Vec<_>>());
        *part = moved(*part, &old, &new);
    } else if let Anchor::Window { position, .. } = &mut note.anchor {
        let [old, new] = [old_turns, new_turns].map(|turns| turns.iter().map(|turn| &turn.text).collect::<Vec<_>>());
        *position = moved(*position, &old, &new);
    }
    execute(connection, "UPDATE notes SET note = ? WHERE id = ?", (serde_json::to_string(&note)?, &note.id)).map(drop)
}

/// Equal items are told apart by counting from the end, since it is the start of a log that comes and goes.
fn moved<T: PartialEq>(index: usize, old: &[T], new: &[T]) -> usize {
    let Some(item) = old.get(index).filter(|_| !new.starts_with(old)) else { return index };
    let later_copies = old[index + 1..].iter().filter(|&other| other == item).count();
    (0..new.len()).rev().filter(|&place| new[place] == *item).nth(later_copies).unwrap_or(index)
}
