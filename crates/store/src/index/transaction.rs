//! The indexer's write transaction, which holds many runs and is committed now and then.

use crate::search::PendingWords;
use crate::{Result, Store};
use rusqlite::Connection;

/// What is not committed when it is dropped is undone, so a write that fails must end its use.
pub struct Transaction<'a> {
    store: &'a Store,
    words: PendingWords,
}

impl<'a> Transaction<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, words: PendingWords::default() }
    }

    pub fn write<T>(&mut self, write: impl FnOnce(&Connection, &mut PendingWords) -> Result<T>) -> Result<T> {
        let connection = self.store.writer();
        if connection.is_autocommit() {
            connection.execute_batch("BEGIN IMMEDIATE")?;
        }
        write(&connection, &mut self.words)
    }

    pub fn commit(&mut self) -> Result<()> {
        let connection = self.store.writer();
        if !connection.is_autocommit() {
            self.words.write(&connection)?;
            connection.execute_batch("COMMIT")?;
        }
        Ok(())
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
