//! What a child's tools can have been. No log holds the list, so a definition only sets its upper bound.

use crate::family::names;
use told_core::{BarredTool, Evidence, Tools};

pub const COMPLETE_TASK: &str = "complete_task";
const OLD_GREP: (&str, &str) = ("search_file_content", "grep_search");
const INVESTIGATOR: [&str; 5] = ["glob", "grep_search", "list_directory", "read_file", COMPLETE_TASK];
pub const PARENT_ONLY: [&str; 3] = ["invoke_agent", "delegate_to_agent", "update_topic"];
const VOCABULARY: [&str; 23] = [
    "activate_skill",
    "ask_user",
    COMPLETE_TASK,
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "glob",
    "google_web_search",
    "grep_search",
    "list_background_processes",
    "list_directory",
    "list_mcp_resources",
    "read_background_output",
    "read_file",
    "read_many_files",
    "read_mcp_resource",
    "replace",
    "run_shell_command",
    "save_memory",
    OLD_GREP.0,
    "web_fetch",
    "write_file",
    "write_todos",
];

/// Whether Gemini CLI accepts the name in a list of tools.
pub fn is_tool(name: &str) -> bool {
    let is_mcp = name.strip_prefix("mcp_").is_some_and(|rest| {
        rest == "*" || rest.split_once('_').is_some_and(|(server, tool)| !server.is_empty() && !tool.is_empty())
    });
    let is_added =
        is_mcp || name.starts_with("discovered_tool_") || name.starts_with("tracker_") && !name.contains("__");
    name == "*" || is_added || VOCABULARY.contains(&name) || PARENT_ONLY.contains(&name)
}

/// What holds for every child of this type.
pub fn of_type(agent_type: &str) -> Tools {
    let parent_only = |name: &&str| BarredTool {
        has_stand_in: false,
        name: (*name).into(),
        evidence: Evidence::Recorded,
        cause: format!("Gemini CLI gives {name} to the main agent only.").into(),
        remedy: "Leave that step to the main agent.".into(),
    };
    let mut tools = Tools {
        roles: super::tool_table::TOOL_TABLE.roles(),
        vocabulary: [names(&VOCABULARY), names(&PARENT_ONLY)].concat().into(),
        aliases: vec![(OLD_GREP.0.into(), OLD_GREP.1.into())],
        barred: PARENT_ONLY.iter().map(parent_only).collect(),
        gap: Some("Gemini CLI logs no tool list, and its settings and approval mode can take tools away.".into()),
        ..Tools::default()
    };
    if agent_type == "codebase_investigator" {
        tools.at_most = Some(names(&INVESTIGATOR));
        tools.at_most_evidence = Evidence::Recorded;
        tools.how_to_grant = Some(
            "Its tools are fixed: give the task to generalist, or to an agent of your own that lists {tool}.".into(),
        );
    }
    tools
}

/// Narrows the tools to a definition's list. Its own MCP servers come on top.
pub fn declare(tools: &mut Tools, declared: Vec<String>, servers: &[String], evidence: Evidence) {
    if !declared.iter().any(|name| name == "*") {
        let current = |name: &String| match name.split_once("__") {
            _ if name == OLD_GREP.0 => vec![OLD_GREP.1.into()],
            Some((server, tool)) => vec![name.clone(), tool.into(), format!("mcp_{server}_{tool}")],
            None => vec![name.clone()],
        };
        let own = servers.iter().map(|server| format!("mcp_{server}_*"));
        tools.at_most = Some(declared.iter().flat_map(current).chain(own).chain([COMPLETE_TASK.into()]).collect());
        tools.at_most_evidence = evidence;
        tools.how_to_grant = Some("Add {tool} to the `tools` list of its definition.".into());
        // Whether a listed `update_topic` is honoured is not known.
        tools.barred.retain(|barred| barred.name != PARENT_ONLY[2]);
    }
    tools.declared = Some(declared);
}
