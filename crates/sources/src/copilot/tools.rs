//! How a definition's list becomes a child's tools. No log holds their names, but newer ones hold their number.

use super::is_before;
use crate::family::files::{defect, harmless};
use crate::family::names;
use crate::tool_table::{ToolKind, ToolTable};
use told_core::text::distinct;
use told_core::{BarredTool, Defect, DefectKind, Evidence, Tools, tool_matches};

const SHELL: [&str; 4] = ["bash", "list_bash", "read_bash", "stop_bash"];
/// What comes with the shell in other releases, and on Windows in its place.
const OTHER_SHELL: [&str; 6] =
    ["write_bash", "powershell", "list_powershell", "read_powershell", "stop_powershell", "write_powershell"];
/// The names that a list may use, in lower case, and the tools that they give.
const GROUPS: [(&[&str], &[&str]); 7] = [
    (&["read", "notebookread"], &["view"]),
    (&["search"], &["grep", "glob"]),
    (&["grep", "rg"], &["grep"]),
    (&["edit", "write", "multiedit", "notebookedit"], &["create", "edit"]),
    (&["execute", "shell", "bash", "powershell"], &SHELL),
    (&["agent", "task", "custom-agent"], &["task", "list_agents", "read_agent", "write_agent"]),
    (&["todo", "todowrite"], &["update_todo"]),
];
/// These need a connection to GitHub, so a list only makes them possible.
const WEB: (&[&str], &[&str]) = (&["web", "webfetch", "websearch"], &["web_fetch", "web_search"]);
/// A GPT model gets the second in the place of the first.
const FOR_GPT: [(&str, &str); 3] = [("grep", "rg"), ("create", "apply_patch"), ("edit", "apply_patch")];
/// The built-in `explore` agent's list, where the log lacks it.
pub const EXPLORE: [&str; 6] = ["grep", "glob", "view", "bash", "lsp", "github/*"];

pub const TOOL_TABLE: ToolTable = ToolTable(&[
    (ToolKind::Read, &["view"]),
    (ToolKind::Search, &["grep", "rg", "glob", "lsp"]),
    (ToolKind::Write, &["create", "edit"]),
    (ToolKind::Patch, &["apply_patch"]),
    (ToolKind::Shell, &["bash", "powershell"]),
    (ToolKind::Script, &["write_bash", "write_powershell"]),
    (ToolKind::Fetch, &["web_fetch"]),
    (ToolKind::WebSearch, &["web_search"]),
    (ToolKind::Ask, &["ask_user"]),
    (ToolKind::Message, &["write_agent"]),
    (ToolKind::Spawn, &["task"]),
    (
        ToolKind::Inert,
        &[
            "fetch_copilot_cli_documentation",
            "list_agents",
            "list_bash",
            "list_powershell",
            "read_agent",
            "read_bash",
            "read_powershell",
            "report_intent",
            "session_store_sql",
            "skill",
            "sql",
            "stop_bash",
            "stop_powershell",
            "tool_search_tool",
            "update_todo",
        ],
    ),
]);

/// What decides a child's tools besides its list. What is not known leaves more tools possible.
#[derive(Clone, Copy, Default)]
pub struct Circumstances<'a> {
    pub release: Option<&'a str>,
    pub model: Option<&'a str>,
    /// How many tools its first request offered.
    pub count: Option<usize>,
}

/// The harness's names, with nothing known of the child.
pub fn unknown() -> Tools {
    let aliases = GROUPS.iter().flat_map(|(written, given)| written.iter().map(|name| (*name, given[0])));
    Tools {
        vocabulary: own_names().map(Into::into).collect(),
        // Definitions speak of a tool by the name under which they list it.
        aliases: aliases
            .filter(|(name, _)| own_names().all(|own| own != *name))
            .map(|(name, tool)| (name.into(), tool.into()))
            .collect(),
        gap: Some("Copilot CLI logs no tool list, only a definition's own.".into()),
        ..Tools::default()
    }
}

/// Narrows the tools to a list. Returns those that the list is sure to give in the newest release.
pub fn limit(tools: &mut Tools, list: &[String], evidence: Evidence, given: Circumstances) -> Vec<String> {
    if list.iter().any(|name| name == "*") {
        return Vec::new();
    }
    let (mut sure, mut possible): (Vec<String>, Vec<String>) = Default::default();
    for written in list.iter().filter(|written| !gives_nothing(written, given.release)) {
        let lower = written.to_lowercase();
        match (group(&lower), written.split_once('/')) {
            (Some(group), _) => sure.extend(names(group)),
            _ if WEB.0.contains(&&*lower) => possible.extend(names(WEB.1)),
            _ if own_names().any(|own| own == lower) => possible.push(lower),
            (_, Some((server, tool))) => {
                possible.extend(group(server).map(names).unwrap_or_default());
                possible.extend((server == "github").then(|| format!("github-mcp-server-{tool}")));
                possible.push(format!("{server}-{tool}"));
            }
            _ => possible.push(written.clone()),
        }
    }
    sure.extend(possible.extract_if(.., |name| ["view", "glob"].contains(&&**name)));
    possible.extend(is_before(given.release, 102).then(|| "view".into()));
    let is_gpt = given.model.and_then(is_gpt);
    for (usual, for_gpt) in
        FOR_GPT.into_iter().filter(|(usual, _)| sure.iter().any(|name| name == usual)).collect::<Vec<_>>()
    {
        match is_gpt {
            Some(true) => sure.iter_mut().filter(|name| *name == usual).for_each(|name| *name = for_gpt.into()),
            Some(false) => {}
            None => possible.push(for_gpt.into()),
        }
        tools.barred.extend(
            is_gpt.map(
                |is_gpt| if is_gpt { renamed(usual, for_gpt, evidence) } else { renamed(for_gpt, usual, evidence) },
            ),
        );
    }
    let sure = distinct(sure);
    possible.extend(names(&OTHER_SHELL).into_iter().filter(|_| sure.iter().any(|name| name == "bash")));
    let at_most = distinct(sure.iter().cloned().chain(possible));
    // The count proves the list wrong if it is higher, as when a file takes a built-in agent's name.
    if given.count.is_none_or(|count| count <= at_most.len() || at_most.iter().any(|name| name.ends_with('*'))) {
        (tools.at_most, tools.at_most_evidence) = (Some(at_most), evidence);
    }
    sure
}

/// Whether a model gets the names for GPT, if that has been seen of its family.
pub fn is_gpt(model: &str) -> Option<bool> {
    model.starts_with("gpt-5.").then_some(true).or(model.starts_with("claude").then_some(false))
}

pub fn how_to_grant(agent_type: &str) -> String {
    match super::agents::BUILT_IN.contains(&agent_type) {
        true => format!("`{agent_type}` is built in, so delegate to an agent of your own that lists `{{tool}}`."),
        false => "Add `{tool}` to `tools:` in the agent's definition. An MCP tool is listed as `SERVER/TOOL`.".into(),
    }
}

/// From 1.0.68 a child gets only what its parent has too. The two may have different names for a tool.
pub fn limit_to_parent(tools: &mut Tools, parent: &Tools) {
    let Some(limit) = &parent.at_most else { return };
    let renamings = FOR_GPT.into_iter().flat_map(|(usual, for_gpt)| [(usual, for_gpt), (for_gpt, usual)]);
    let others = renamings.filter(|(name, _)| limit.iter().any(|had| had == name)).map(|(_, other)| other.to_owned());
    let limit: Vec<String> = distinct(limit.iter().cloned().chain(others));
    let is_parents = |name: &String| limit.iter().any(|had| tool_matches(had, name) || tool_matches(name, had));
    let kept = tools
        .at_most
        .as_ref()
        .map_or_else(|| limit.clone(), |own| own.iter().filter(|name| is_parents(name)).cloned().collect());
    if tools.at_most.as_ref() != Some(&kept) {
        let own_evidence = tools.at_most.as_ref().map_or(Evidence::Recorded, |_| tools.at_most_evidence);
        (tools.at_most, tools.at_most_evidence) = (Some(kept), own_evidence.max(parent.at_most_evidence));
        tools.how_to_grant =
            Some("A child has only tools that its parent has too, so see that both list `{tool}`.".into());
    }
}

/// The names in a list that give nothing.
pub fn dropped(list: &[String], release: Option<&str>, line: Option<usize>) -> Vec<Defect> {
    let has_own_search = || list.iter().any(|name| name.eq_ignore_ascii_case("grep"));
    let lost = list.iter().filter(|written| gives_nothing(written, release)).map(|written| {
        let (cause, remedy) = match written.strip_prefix("mcp__") {
            Some(rest) => {
                ("Copilot CLI spells an MCP tool otherwise.", format!("Add `{}`.", rest.replacen("__", "/", 1)))
            }
            None => {
                ("It gives tools only from release 1.0.100.", "Upgrade Copilot CLI, or list `grep` and `glob`.".into())
            }
        };
        let found = defect(
            DefectKind::DroppedTool,
            written,
            line,
            format!("`{written}` is listed under `tools:` but is dropped. {cause}"),
            remedy,
        );
        if written == "search" && has_own_search() { harmless(found) } else { found }
    });
    let foreign = for_other_products(list);
    let cause = "Some names under `tools:` are an editor's, and give nothing in Copilot CLI.";
    let remedy = "For the command line, also list what it needs of `read`, `search`, `edit`, `execute` and `web`.";
    let foreign = foreign.first().map(|first| harmless(defect(DefectKind::DroppedTool, first, line, cause, remedy)));
    lost.chain(foreign).collect()
}

/// Editors read the same folder of definitions, and have tools of their own.
pub fn for_other_products(list: &[String]) -> Vec<&str> {
    let is_foreign = |written: &&str| {
        let lower = written.to_lowercase();
        let is_editors = |(set, _): (&str, &str)| group(set).is_some() || ["web", "vscode"].contains(&set);
        let is_own = group(&lower).is_some() || WEB.0.contains(&&*lower) || own_names().any(|own| own == lower);
        written.split_once('/').map_or(!is_own && lower != "*" && !lower.starts_with("mcp__"), is_editors)
    };
    list.iter().map(String::as_str).filter(is_foreign).collect()
}

fn gives_nothing(written: &str, release: Option<&str>) -> bool {
    written.starts_with("mcp__") || written == "search" && is_before(release, 90)
}

fn group(name: &str) -> Option<&'static [&'static str]> {
    GROUPS.iter().find(|(written, _)| written.contains(&name)).map(|(_, given)| *given)
}

fn own_names() -> impl Iterator<Item = &'static str> {
    TOOL_TABLE.0.iter().flat_map(|(_, names)| names.iter().copied())
}

fn renamed(name: &str, stand_in: &str, evidence: Evidence) -> BarredTool {
    BarredTool {
        name: name.into(),
        has_stand_in: true,
        evidence,
        cause: format!("On this child's model, Copilot CLI offers `{stand_in}` in its place.").into(),
        remedy: "Say what to do without naming the tool.".into(),
    }
}
