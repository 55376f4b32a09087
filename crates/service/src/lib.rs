//! The operations that the command line and the window share. It has never heard of Tauri or terminals.

mod environment;
mod error;
mod load;

pub use environment::Environment;
pub use error::Error;
pub use load::{Loaded, Progress, load};
