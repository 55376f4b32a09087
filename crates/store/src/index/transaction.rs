//! One write transaction that all workers share, committed now and then.

use crate::database::lock;
use crate::record::PendingWords;
use crate::{Result, Store, StoreError};
use rusqlite::Connection;
use std::sync::Mutex;

pub struct Transaction<'a> {
    pub store: &'a Store,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    words: PendingWords,
    /// Set once a write has stopped half-way. Nothing may be committed after that.
    failure: Option<String>,
}

impl<'a> Transaction<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, state: Mutex::default() }
    }

    /// Reads, seeing what is not committed yet.
    pub fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        read(&self.store.writer())
    }

    /// Either all that `write` does is committed, or none of it.
    pub fn write<T>(&self, write: impl FnOnce(&Connection, &mut PendingWords) -> Result<T>) -> Result<T> {
        self.guarded(|connection, words| {
            if connection.is_autocommit() {
                connection.execute_batch("BEGIN IMMEDIATE")?;
            }
            write(connection, words)
        })
    }

    pub fn commit(&self) -> Result<()> {
        self.guarded(|connection, words| {
            if !connection.is_autocommit() {
                words.write(connection)?;
                connection.execute_batch("COMMIT")?;
            }
            Ok(())
        })
    }

    fn guarded<T>(&self, work: impl FnOnce(&Connection, &mut PendingWords) -> Result<T>) -> Result<T> {
        let (connection, mut state) = (self.store.writer(), lock(&self.state));
        if let Some(cause) = &state.failure {
            return Err(StoreError::Abandoned(cause.clone()));
        }
        state.failure = Some("told failed while writing".into());
        let result = work(&connection, &mut state.words);
        state.failure = result.as_ref().err().map(ToString::to_string);
        result
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let connection = self.store.writer();
        if !connection.is_autocommit() {
            // If this fails too, closing the connection rolls back.
            let _ = connection.execute_batch("ROLLBACK");
        }
    }
}
