//! What a person writes. It is kept by id alone, so it needs no indexed delegation.

use crate::database::{execute, json_at, select};
use crate::{Result, Store};
use rusqlite::Connection;
use told_core::{Anchor, Delegation, Note, Step, Timestamp, Turn, Writeup};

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

/// Keeps a note on its text when a fuller account of the delegation has more before it.
pub(crate) fn keep_in_place(
    connection: &Connection,
    mut note: Note,
    (old, old_turns): (&Delegation, &[Turn]),
    (new, new_turns): (&Delegation, &[Turn]),
) -> Result<()> {
    let accounts = [old, new];
    match &mut note.anchor {
        Anchor::Input { part, .. } => follow(part, accounts.map(|facts| facts.input.iter().map(|part| &part.text))),
        Anchor::Window { position, .. } => {
            follow(position, [old_turns, new_turns].map(|turns| turns.iter().map(|turn| &turn.text)))
        }
        Anchor::Reply { reply, .. } => follow(reply, accounts.map(|facts| facts.replies().map(|reply| &reply.text))),
        Anchor::Step { step, .. } => follow(step, accounts.map(|facts| facts.steps.iter().map(identity))),
    }
    execute(connection, "UPDATE notes SET note = ? WHERE id = ?", (serde_json::to_string(&note)?, &note.id)).map(drop)
}

/// What any reading of a step agrees on.
fn identity(step: &Step) -> Option<(&str, Option<Timestamp>)> {
    match step {
        Step::Call(call) => Some((call.subject.as_deref().unwrap_or(&call.tool), call.at)),
        Step::Said { text } | Step::Thought { text } => Some((text, None)),
        _ => None,
    }
}

/// Turns an index in the old list into that of the same item in the new one.
fn follow<T: PartialEq>(index: &mut usize, lists: [impl Iterator<Item = T>; 2]) {
    let [old, new] = lists.map(Vec::from_iter);
    let Some(item) = old.get(*index).filter(|_| !new.starts_with(&old)) else { return };
    // Equal items are told apart by counting from the end, since it is the start of a log that comes and goes.
    let later_copies = old[*index + 1..].iter().filter(|&other| other == item).count();
    *index = (0..new.len()).rev().filter(|&place| new[place] == *item).nth(later_copies).unwrap_or(*index);
}
