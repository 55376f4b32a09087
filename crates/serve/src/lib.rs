//! The interfaces through which other programs reach told. They translate a protocol, and call `told_service`.
//!
//! Invariant: this is the only crate with an async runtime, and each server starts its own. No other command pays for it.

pub mod mcp;
pub mod traces;

use told_service::{Failure, Result};

/// Each of these threads may hold a whole request in memory.
const MOST_BLOCKING_THREADS: usize = 4;

fn runtime() -> Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.max_blocking_threads(MOST_BLOCKING_THREADS).enable_all().build().map_err(Failure::internal)
}
