//! The operations that the command line and the window share. It has never heard of Tauri or terminals.

mod check;
pub mod doctor;
mod environment;
mod error;
pub mod export;
pub mod hook;
mod load;
pub mod window;

pub use check::{CheckPage, check};
pub use environment::Environment;
pub use error::Error;
pub use load::{Loaded, Progress, load};
