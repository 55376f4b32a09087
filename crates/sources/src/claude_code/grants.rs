//! How a declared tool list becomes the real one.
//!
//! Invariant: a declaration proves only what was absent. Where a release's behaviour is unknown, nothing is ruled out.

use super::project::AgentFile;
use super::release::*;
use crate::family::files::defect;
use crate::recent;
use std::sync::{Arc, LazyLock};
use told_core::{BarredTool, Defect, DefectKind, Evidence, Text, Tools, tool_matches};

const ALIASES: [(&str, &str); 2] = [("Task", "Agent"), ("KillShell", "TaskStop")];
const LEADS_ONLY: [&str; 6] =
    ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TaskOutput", "Workflow", "ScheduleWakeup"];
const SUCCESSORS: [(&str, &str); 5] = [
    ("MultiEdit", "Edit"),
    ("LS", "Glob"),
    ("NotebookRead", "Read"),
    ("SlashCommand", "Skill"),
    ("KillBash", "TaskStop"),
];
const TEAM_TOOLS: [&str; 5] = ["SendMessage", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"];
const SEARCH_TOOLS: [&str; 2] = ["Glob", "Grep"];
const EXPLORERS: [&str; 2] = ["Explore", "Plan"];
const BUILT_IN_TYPES: [&str; 10] = [
    "general-purpose",
    "statusline-setup",
    "output-style-setup",
    "Explore",
    "Plan",
    "Bash",
    "claude",
    "claude-code-guide",
    "fork",
    "workflow-subagent",
];

pub fn is_built_in(agent_type: &str) -> bool {
    BUILT_IN_TYPES.contains(&agent_type)
}

/// The built-in types that only look, and that later releases send no instruction files.
pub fn is_explorer(agent_type: &str) -> bool {
    EXPLORERS.contains(&agent_type)
}

#[derive(Clone, Default)]
pub struct Declaration {
    /// Nothing means whatever a child may have.
    pub tools: Option<Vec<String>>,
    pub disallowed: Vec<String>,
    /// What the harness adds to any list.
    pub additions: Vec<&'static str>,
    /// The release read the list as empty.
    pub is_unread: bool,
    pub evidence: Evidence,
}

impl Declaration {
    pub fn of_file(file: &AgentFile, evidence: Evidence, release: Release) -> Self {
        let disallowed = file.disallowed.as_ref().filter(|_| release.surely(READS_DISALLOWED_TOOLS));
        Self {
            tools: file.tools.as_ref().map(|tools| tools.names.clone()),
            disallowed: disallowed.map(|list| list.names.clone()).unwrap_or_default(),
            additions: if file.has_memory && !release.never(MEMORY_GRANTS_WRITING) {
                vec!["Read", "Write", "Edit"]
            } else {
                Vec::new()
            },
            is_unread: file.has_unread_list(release),
            evidence,
        }
    }

    /// From the end of an agent's line in the parent's listing.
    pub fn of_listing(tools: &str) -> Self {
        let names = crate::front_matter::split_names;
        let (tools, disallowed) = match tools.strip_prefix("All tools") {
            Some(rest) => (None, names(rest.trim_start_matches(" except"))),
            None => (Some(if tools == "None" { Vec::new() } else { names(tools) }), Vec::new()),
        };
        Self { tools, disallowed, evidence: Evidence::Recorded, ..Self::default() }
    }

    /// From the `toolLimits` on a child's records.
    pub fn of_limits(limits: &serde_json::Value) -> Self {
        let names = |key: &str| serde_json::from_value::<Vec<String>>(limits[key].clone()).ok();
        Self {
            tools: names("tools"),
            disallowed: names("disallowedTools").unwrap_or_default(),
            evidence: Evidence::Recorded,
            ..Self::default()
        }
    }

    /// What either of two versions allows, when it is not known which of them the harness holds.
    pub fn either(mut self, other: Self) -> Self {
        match (&mut self.tools, other.list()) {
            (Some(ours), Some(theirs)) => {
                ours.extend(theirs.iter().filter(|name| !ours.contains(name)).cloned().collect::<Vec<_>>())
            }
            (Some(ours), None) if !ours.is_empty() => self.tools = None,
            _ => {}
        }
        self
    }

    /// The list, unless it asks for everything.
    pub fn list(&self) -> Option<&Vec<String>> {
        self.tools.as_ref().filter(|tools| !tools.iter().any(|tool| tool == "*"))
    }
}

/// Who the child is, beyond its declaration.
#[derive(Clone, Copy)]
pub struct Role<'a> {
    pub agent_type: &'a str,
    pub is_built_in: bool,
    pub is_teammate: bool,
    pub is_background: bool,
    pub release: Release,
}

/// Names that only older releases offer, and that definitions still use.
const FORMER_TOOLS: [&str; 3] = ["Task", "TeamCreate", "TeamDelete"];

/// The harness's tool names, with nothing known of the child.
pub fn unknown_tools() -> Tools {
    static VOCABULARY: LazyLock<Arc<[String]>> =
        LazyLock::new(|| CHILD_TOOLS.iter().map(|(name, _)| *name).chain(FORMER_TOOLS).map(Into::into).collect());
    Tools {
        vocabulary: VOCABULARY.clone(),
        aliases: ALIASES.map(|(old, new)| (old.into(), new.into())).into(),
        ..Tools::default()
    }
}

/// Sets what the child could have had at most, and what it could not have whatever was listed.
pub fn limit(tools: &mut Tools, declaration: &Declaration, role: Role) {
    let release = role.release;
    if let Some(list) = declaration.list() {
        let listed = list.iter().filter(|_| !declaration.is_unread).filter_map(|name| pattern(name, release));
        let team = TEAM_TOOLS.into_iter().filter(|_| role.is_teammate);
        let added =
            declaration.additions.iter().copied().chain(team).filter(|name| !list.iter().any(|listed| listed == name));
        tools.at_most = Some(listed.filter(|name| !is_misspelt(name)).chain(added.map(Into::into)).collect());
        tools.at_most_evidence = declaration.evidence;
    }
    tools.how_to_grant = Some(match role.is_built_in {
        true => {
            format!("`{}` is built in, so delegate to an agent of your own that lists `{{tool}}`.", role.agent_type)
        }
        false if declaration.list().is_some() => "Add `{tool}` to `tools:` in the agent's definition.".into(),
        false => "Make `{tool}` available to the session, by connecting its server or enabling it.".into(),
    });
    let mut bar = |name: &str, evidence, cause: Text, remedy: Text| {
        tools.barred.push(BarredTool { has_stand_in: false, name: name.into(), evidence, cause, remedy })
    };
    for (name, _) in CHILD_TOOLS.iter().filter(|(_, child_has)| release.never(*child_has)) {
        if !role.is_teammate || !LEADS_ONLY.contains(name) {
            let (cause, remedy) = recent::decoded(name, why_no_child_has);
            bar(name, Evidence::Recorded, cause, remedy);
        }
    }
    if role.is_built_in && is_explorer(role.agent_type) {
        for name in ["Edit", "Write", "NotebookEdit", "Agent"] {
            let cause = format!("The built-in `{}` agent never has {name}.", role.agent_type);
            bar(
                name,
                Evidence::Recorded,
                cause.into(),
                "Delegate to `general-purpose`, or to an agent of your own.".into(),
            );
        }
    }
    // `Bash(rm:*)` may forbid less than the whole tool.
    for name in declaration.disallowed.iter().filter(|name| !name.contains('(') && !role.is_built_in) {
        if let Some(pattern) = pattern(name, release) {
            bar(
                &pattern,
                declaration.evidence,
                format!("{name} is under `disallowedTools:`.").into(),
                format!("Remove {name} from `disallowedTools:`.").into(),
            );
        }
    }
    if role.is_background && release.surely(FILES_FINDINGS) {
        let cause = "A child that runs in the background never has ReportFindings.";
        bar(
            "ReportFindings",
            Evidence::Recorded,
            cause.into(),
            "Have the child return its findings as text, and let the parent file them.".into(),
        );
    }
}

/// Explains a loss that the recorded list, or the newest release's rules, already prove.
pub fn bar_search_beside_bash(tools: &mut Tools, release: Release) {
    if release.surely(BASH_REPLACES_SEARCH) && tools.names.iter().any(|name| name == "Bash") {
        tools.barred.extend(SEARCH_TOOLS.map(|name| BarredTool {
            has_stand_in: true,
            name: name.into(),
            evidence: Evidence::Recorded,
            cause: "This release takes Glob and Grep away from an agent that has Bash.".into(),
            remedy: "Tell the agent to search with Bash, or remove Bash from its `tools:`.".into(),
        }));
    }
}

pub fn bar_failed_server(tools: &mut Tools, server: &str) {
    tools.barred.push(BarredTool {
        has_stand_in: false,
        name: format!("mcp__{server}__*"),
        evidence: Evidence::Recorded,
        cause: format!("The MCP server `{server}` was not connected.").into(),
        remedy: format!("Get `{server}` running; `/mcp` shows why it failed.").into(),
    });
}

/// The tools that an agent would get from the newest release, MCP servers being up.
pub fn expected(tools: &Tools, release: Release) -> Vec<String> {
    let usual = || {
        CHILD_TOOLS.iter().filter(|(_, child_has)| release.surely(*child_has)).map(|(name, _)| (*name).into()).collect()
    };
    let mut names: Vec<String> = tools.at_most.clone().unwrap_or_else(usual);
    names.retain(|name| barring(tools, name).is_none());
    if release.surely(BASH_REPLACES_SEARCH) && names.iter().any(|name| name == "Bash") {
        names.retain(|name| !SEARCH_TOOLS.contains(&&**name));
    }
    names
}

/// The listed tools that the child did not get.
pub fn dropped(tools: &Tools, declaration: &Declaration, release: Release, line: Option<usize>) -> Vec<Defect> {
    let dropped = |written: &String| {
        let name = pattern(written, release).unwrap_or_else(|| written.clone());
        let is_had =
            tools.names.iter().chain(&tools.deferred).any(|had| tool_matches(&name, had) || had == bare(written));
        // Bash does the work of the search tools that it displaces, so their loss alone is no fault.
        if is_had || declaration.is_unread || SEARCH_TOOLS.contains(&&*name) || declaration.disallowed.contains(written)
        {
            return None;
        }
        let (cause, remedy) = match (barring(tools, &name), proper_spelling(&name)) {
            (Some(barred), _) => (barred.cause.to_string(), barred.remedy.to_string()),
            (_, Some(proper)) => ("Tool names are case-sensitive.".into(), format!("Change `{name}` to `{proper}`.")),
            _ if is_misspelt(&name) => {
                ("Claude Code has no tool of that name.".into(), "Correct the name, or remove it.".into())
            }
            _ if pattern(written, release).is_none() => (
                "This release does not take a server's name for all of its tools.".into(),
                "List each tool by its full name.".into(),
            ),
            _ if tools.complete => (
                "The session did not offer it to this child.".into(),
                "Make it available to the session, or remove it.".into(),
            ),
            _ => return None,
        };
        let cause = format!("`{written}` is listed under `tools:` but is dropped. {cause}");
        Some(defect(DefectKind::DroppedTool, written, line, cause, remedy))
    };
    declaration.list().into_iter().flatten().filter_map(dropped).collect()
}

fn barring<'a>(tools: &'a Tools, name: &str) -> Option<&'a BarredTool> {
    tools.barred.iter().find(|barred| tool_matches(&barred.name, name))
}

/// Without a pattern in brackets, which restricts nothing here.
fn bare(written: &str) -> &str {
    written.split('(').next().unwrap_or(written)
}

/// The tools that a listed name grants, if any.
fn pattern(written: &str, release: Release) -> Option<String> {
    let name = bare(written);
    let is_server = name.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__"));
    match ALIASES.iter().find(|(old, _)| *old == name) {
        _ if is_server => (!release.never(EXPANDS_MCP_SERVERS)).then(|| format!("{name}__*")),
        Some((_, new)) if *new == "Agent" || release.surely(RENAMES_KILL_SHELL) => Some((*new).into()),
        _ => Some(name.into()),
    }
}

fn proper_spelling(name: &str) -> Option<&'static str> {
    CHILD_TOOLS.iter().map(|(known, _)| *known).find(|known| *known != name && known.eq_ignore_ascii_case(name))
}

/// An unknown name of the usual form may be a tool that told has not heard of; one of another form is none.
fn is_misspelt(name: &str) -> bool {
    let has_usual_form = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric());
    !name.starts_with("mcp__") && (!has_usual_form || proper_spelling(name).is_some())
}

fn why_no_child_has(name: &str) -> (Text, Text) {
    let (cause, remedy) = match SUCCESSORS.iter().find(|(old, _)| *old == name) {
        Some((_, successor)) => (format!("This release has no {name} tool."), format!("Use {successor} instead.")),
        None if LEADS_ONLY.contains(&name) || name == "Agent" => (
            format!("In this release only the main agent has {name}, whatever a definition lists."),
            "Have the child say what it needs in its report, and let the parent do it.".into(),
        ),
        None => (
            format!("This release gives no child {name}."),
            format!("Remove {name} from the definition and from what the child is told."),
        ),
    };
    (cause.into(), remedy.into())
}
