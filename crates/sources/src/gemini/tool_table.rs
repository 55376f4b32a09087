//! What each of Gemini CLI's own tools does.

use crate::tool_table::{ToolKind, ToolTable};

pub const TOOL_TABLE: ToolTable = ToolTable(&[
    (ToolKind::Read, &["read_file", "read_many_files"]),
    (ToolKind::Shell, &["run_shell_command"]),
    (ToolKind::Search, &["grep_search", "search_file_content", "glob", "list_directory"]),
    (ToolKind::Write, &["write_file", "replace"]),
    (ToolKind::Fetch, &["web_fetch"]),
    (ToolKind::WebSearch, &["google_web_search"]),
    (ToolKind::Ask, &["ask_user"]),
    (ToolKind::Spawn, &["invoke_agent", "delegate_to_agent"]),
    (ToolKind::Bookkeeping, &["update_topic", "write_todos"]),
    (ToolKind::Mode, &["activate_skill", "enter_plan_mode", "exit_plan_mode"]),
    (
        ToolKind::Inert,
        &[
            "complete_task",
            "get_internal_docs",
            "list_background_processes",
            "list_mcp_resources",
            "read_background_output",
            "read_mcp_resource",
            "save_memory",
        ],
    ),
]);
