//! The tools of deepagents, the one framework that brings its own. An application's tools may do anything.

use crate::tool_table::{ToolKind, ToolTable};

pub const TOOL_TABLE: ToolTable = ToolTable(&[
    (ToolKind::Read, &["read_file"]),
    (ToolKind::Shell, &["execute"]),
    (ToolKind::Search, &["ls", "glob", "grep"]),
    (ToolKind::Write, &["write_file", "edit_file"]),
    (ToolKind::Bookkeeping, &["write_todos"]),
    (ToolKind::Inert, &["final_result"]),
]);
