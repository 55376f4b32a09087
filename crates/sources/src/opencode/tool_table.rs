//! What each of OpenCode's own tools does.

use crate::tool_table::{ToolKind, ToolTable};

pub const TOOL_TABLE: ToolTable = ToolTable(&[
    (ToolKind::Read, &["read"]),
    (ToolKind::Shell, &["bash", "shell"]),
    (ToolKind::Search, &["grep", "glob", "list", "lsp"]),
    (ToolKind::Write, &["edit", "write", "multiedit"]),
    (ToolKind::Patch, &["apply_patch", "patch"]),
    (ToolKind::Fetch, &["webfetch"]),
    (ToolKind::WebSearch, &["websearch", "codesearch"]),
    (ToolKind::Ask, &["question"]),
    (ToolKind::Spawn, &["task", "subagent"]),
    (ToolKind::Bookkeeping, &["todowrite", "todoread"]),
    (ToolKind::Mode, &["skill"]),
    (ToolKind::Inert, &["invalid"]),
]);
