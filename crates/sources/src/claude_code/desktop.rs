//! Claude Desktop's local agent sessions. Each is reported to have a `.claude` folder of its own, in Claude Code's format.

use crate::Machine;
use std::path::PathBuf;

/// The app's data on macOS, on Linux, and on Windows with its own installer or from the Store.
const DATA_FOLDERS: [&str; 4] = [
    "Library/Application Support/Claude",
    ".config/Claude",
    "AppData/Roaming/Claude",
    "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude",
];

/// Those that exist. Every system's are tried, since a copy of a home folder may come from another.
pub fn session_folders(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let folders = DATA_FOLDERS.iter().map(|folder| machine.home.join(folder).join("local-agent-mode-sessions"));
    folders.filter(|folder| folder.is_dir())
}
