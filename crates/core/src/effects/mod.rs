//! What calls did to the world, beyond what their arguments say outright: the commands in a command line, the files
//! that those touch, and edits as diffs.
//!
//! Parsing a command line costs far more than reading it from a log, so it is done only when a rule or a view asks.

mod edits;
pub mod patch;
pub mod paths;
mod programs;
pub mod shell;

use crate::text::distinct;
use crate::{Call, Effect};

impl Call {
    /// Its own effects, then those of the commands that it ran.
    pub fn all_effects(&self) -> Vec<Effect> {
        let commands = self.command_lines().flat_map(shell::commands);
        distinct(self.effects.iter().cloned().chain(commands.flat_map(|command| command.effects())))
    }
}
