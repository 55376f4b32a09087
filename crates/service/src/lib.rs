//! The operations that the command line and the window share. It has never heard of Tauri or terminals.

mod environment;
mod error;
pub mod export;
mod load;
pub mod window;

pub use environment::Environment;
pub use error::Error;
pub use load::{Loaded, Progress, load};
