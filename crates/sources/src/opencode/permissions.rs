//! Works out from permission rules which tools a child cannot have had.
//!
//! A tool is withheld when the last rule that matches its name denies it for every pattern.

use super::agents::{Agent, BUILT_IN};
use super::settings::Settings;
use crate::family::names;
use serde_json::{Map, Value};
use told_core::{BarredTool, Evidence, Tools};

const SHARED: [&str; 10] =
    ["apply_patch", "edit", "glob", "grep", "question", "read", "skill", "webfetch", "websearch", "write"];
const FIRST_ONLY: [&str; 7] = ["bash", "task", "todowrite", "todoread", "codesearch", "list", "lsp"];
const SECOND_ONLY: [&str; 3] = ["shell", "subagent", "execute"];
const RENAMED: [(&str, &str); 2] = [("bash", "shell"), ("task", "subagent")];
/// One rule, `edit`, covers them all.
const EDITING: [&str; 5] = ["edit", "write", "apply_patch", "patch", "multiedit"];
const EXPLORE: [&str; 8] = ["bash", "codesearch", "glob", "grep", "list", "read", "webfetch", "websearch"];
/// Permissions that are not tools.
const GUARDS: [&str; 2] = ["external_directory", "doom_loop"];

struct Rule {
    /// A tool's name, with wildcards.
    name: String,
    withholds: bool,
    origin: Origin,
    evidence: Evidence,
}

#[derive(Clone, PartialEq)]
enum Origin {
    BuiltIn,
    Settings(String),
    Agent,
    Session,
    /// Rules stood here that are not known.
    Unknown,
}

/// What is recorded of a child's own rules.
#[derive(Default)]
pub struct SessionRules<'a> {
    pub permission: Option<&'a Value>,
    pub switched_off: &'a [String],
}

struct Rules {
    list: Vec<Rule>,
    is_second: Option<bool>,
}

/// `is_second` says whether the release is 2.x. Where that is not known, both releases' names count.
pub fn tools(settings: &Settings, name: &str, agent: &Agent, session: &SessionRules, is_second: Option<bool>) -> Tools {
    let rules = Rules::gather(settings, name, agent, session, is_second);
    let own = |is_own: bool, table: &[&str]| if is_own { names(table) } else { Vec::new() };
    let vocabulary =
        [names(&SHARED), own(is_second != Some(true), &FIRST_ONLY), own(is_second != Some(false), &SECOND_ONLY)]
            .concat();
    let grant = how_to_grant(name, agent, is_second);
    let mut tools = Tools {
        how_to_grant: Some(grant.clone()),
        gap: Some("OpenCode logs no tool list. Permission rules prove what was withheld, not what plugins and MCP servers added.".into()),
        ..Tools::default()
    };
    let written = |withholds| {
        rules
            .list
            .iter()
            .filter(move |rule| rule.origin == Origin::Agent && rule.withholds == withholds)
            .map(|rule| rule.name.clone())
    };
    tools.disallowed = written(true).filter(|name| name != "*").collect();
    tools.disallowed.dedup();

    let catch_all = rules.list.iter().rposition(|rule| rule.name == "*").filter(|&index| rules.list[index].withholds);
    if let Some(index) = catch_all {
        let later = &rules.list[index..];
        let allowed = later.iter().filter(|rule| {
            !rule.withholds && !GUARDS.contains(&rule.name.as_str()) && rules.withholding(&rule.name).is_none()
        });
        let mut at_most: Vec<String> = allowed.flat_map(|rule| covered(&rule.name)).collect();
        // 2.x keeps `skill` whatever the rules say, and needs `execute` for any MCP tool that they allow.
        at_most.extend(own(is_second != Some(false), &["skill"]));
        at_most.extend(own(
            is_second != Some(false)
                && at_most.iter().any(|name| !vocabulary.contains(name) && !FIRST_ONLY.contains(&name.as_str())),
            &["execute"],
        ));
        at_most.sort();
        at_most.dedup();
        tools.at_most = Some(at_most);
        tools.at_most_evidence = later.iter().map(|rule| rule.evidence).max().unwrap_or_default();
        tools.declared = (later[0].origin == Origin::Agent).then(|| {
            let mut declared: Vec<String> = written(false).filter(|name| !GUARDS.contains(&name.as_str())).collect();
            declared.dedup();
            declared
        });
    }
    let named = rules
        .list
        .iter()
        .filter(|rule| rule.withholds && !GUARDS.contains(&rule.name.as_str()))
        .flat_map(|rule| covered(&rule.name));
    for tool in vocabulary.iter().cloned().chain(named) {
        let rule = rules.withholding(&tool).filter(|rule| rule.name != "*" || EDITING.contains(&tool.as_str()));
        if let Some(rule) = rule.filter(|_| {
            tool != "*"
                && (tool != "skill" || is_second == Some(false))
                && !tools.barred.iter().any(|barred| barred.name == tool)
        }) {
            tools.barred.push(rule.bar(tool, &grant));
        }
    }
    Tools { vocabulary: vocabulary.into(), roles: super::tool_table::TOOL_TABLE.roles(), ..tools }
}

/// The last rule wins, so one at the end of the agent's own always works, if it is spelled as the others there are.
fn how_to_grant(name: &str, agent: &Agent, is_second: Option<bool>) -> String {
    let path = agent.definition.as_ref().and_then(|definition| definition.path.as_deref());
    let place = path.map_or_else(|| format!("`agent.{name}` in opencode.json"), Into::into);
    if agent.merged["permissions"].is_array() && is_second != Some(false) {
        format!(
            "Add a rule with `action: {{tool}}`, `resource: \"*\"` and `effect: allow` at the end of `permissions` in {place}."
        )
    } else {
        format!("Add `{{tool}}: allow` at the end of `permission` in {place}.")
    }
}

impl Rules {
    fn gather(settings: &Settings, name: &str, agent: &Agent, session: &SessionRules, is_second: Option<bool>) -> Self {
        let mut rules = Self { list: Vec::new(), is_second };
        let mut built_in = |table: &[&str], withholds| {
            table.iter().for_each(|tool| rules.add(tool, withholds, &Origin::BuiltIn, Evidence::Recorded))
        };
        match name {
            "explore" => {
                built_in(&["*"], true);
                built_in(&EXPLORE, false);
            }
            "general" if is_second == Some(true) => built_in(&["question", "subagent"], true),
            _ => {}
        }
        // A settings file that has changed, or is out of reach, may have held any rule.
        let mut is_known = settings.disk.machine().is_some() && !settings.folders.is_empty();
        for (path, value, evidence) in settings.json() {
            is_known &= evidence != Evidence::DiskChanged;
            let keys =
                ["tools", "permission", "permissions"].into_iter().map(|key| (key.to_owned(), value[key].clone()));
            rules.read(
                &with_tools_as_permission(Value::Object(keys.collect())),
                &Origin::Settings(settings.disk.recorded(path)),
                evidence,
            );
        }
        if !is_known {
            rules.add("*", false, &Origin::Unknown, Evidence::Unknown);
        }
        match &agent.definition {
            Some(definition) if definition.evidence != Evidence::DiskChanged => {
                rules.read(&agent.merged, &Origin::Agent, definition.evidence)
            }
            None if BUILT_IN.contains(&name) => {}
            _ => rules.add("*", false, &Origin::Unknown, Evidence::Unknown),
        }
        match session.permission {
            Some(recorded) => rules.read_list(recorded, &Origin::Session, Evidence::Recorded),
            // With no session yet, the rules that 1.x gives every child.
            None => {
                for tool in ["task", "todowrite"] {
                    if !rules.list.iter().any(|rule| rule.origin == Origin::Agent && rule.name == tool) {
                        rules.list.push(Rule {
                            name: tool.into(),
                            withholds: true,
                            origin: Origin::Session,
                            evidence: Evidence::Disk,
                        });
                    }
                }
            }
        }
        session.switched_off.iter().for_each(|tool| rules.add(tool, true, &Origin::Session, Evidence::Recorded));
        rules
    }

    fn read(&mut self, settings: &Value, origin: &Origin, evidence: Evidence) {
        for (tool, action) in settings["permission"].as_object().into_iter().flatten() {
            // Of a tool's patterns, only the last decides whether it is offered at all.
            let (pattern, action) = action
                .as_object()
                .and_then(|patterns| patterns.iter().next_back())
                .map_or(("*", action), |(pattern, action)| (pattern, action));
            self.add(tool, pattern == "*" && action == "deny", origin, evidence);
        }
        if self.is_second != Some(false) {
            self.read_list(&settings["permissions"], origin, evidence);
        }
    }

    /// 1.x lists `{permission, pattern, action}`, and 2.x `{action, resource, effect}`.
    fn read_list(&mut self, list: &Value, origin: &Origin, evidence: Evidence) {
        for rule in list.as_array().into_iter().flatten() {
            let [tool, pattern, action] = if rule.get("effect").is_some() {
                ["action", "resource", "effect"]
            } else {
                ["permission", "pattern", "action"]
            };
            self.add(
                rule[tool].as_str().unwrap_or_default(),
                rule[pattern] == "*" && rule[action] == "deny",
                origin,
                evidence,
            );
        }
    }

    fn add(&mut self, name: &str, withholds: bool, origin: &Origin, evidence: Evidence) {
        let names = match (RENAMED.iter().find(|(old, new)| name == *old || name == *new), self.is_second) {
            (Some((_, new)), Some(true)) => vec![*new],
            (Some((old, new)), None) => vec![*old, *new],
            _ => vec![name],
        };
        self.list.extend(names.into_iter().map(|name| Rule {
            name: name.into(),
            withholds,
            origin: origin.clone(),
            evidence,
        }));
    }

    /// The rule that withholds the tool, or every tool that a wildcard stands for.
    fn withholding(&self, tool: &str) -> Option<&Rule> {
        let name = if EDITING.contains(&tool) { "edit" } else { tool };
        let matches = |pattern: &str, name: &str| {
            pattern == name || glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
        };
        let decides = |rule: &&Rule| matches(&rule.name, name) || !rule.withholds && matches(name, &rule.name);
        self.list.iter().rfind(decides).filter(|rule| rule.withholds)
    }
}

impl Rule {
    fn bar(&self, tool: String, grant: &str) -> BarredTool {
        let key = if EDITING.contains(&tool.as_str()) { "edit" } else { &tool };
        let grant = grant.replace("{tool}", key);
        let (cause, remedy) = match &self.origin {
            Origin::Session if ["task", "todowrite", "todoread"].contains(&key) => {
                (format!("OpenCode denies {tool} to a sub-agent whose definition has no rule for it."), grant)
            }
            Origin::Session => (
                format!("The session's own rules deny `{}`.", self.name),
                "Lift that rule in the session that starts it.".into(),
            ),
            Origin::Settings(path) => (format!("{path} denies `{}` to every agent.", self.name), grant),
            Origin::BuiltIn | Origin::Unknown => (format!("This built-in agent is denied `{}`.", self.name), grant),
            Origin::Agent => (format!("Its definition denies `{}`.", self.name), grant),
        };
        BarredTool {
            has_stand_in: false,
            name: tool,
            evidence: self.evidence,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }
}

/// The tools that a rule's name stands for, as patterns whose only wildcard is at the end.
fn covered(name: &str) -> Vec<String> {
    match name.find(['*', '?']) {
        Some(wildcard) => vec![format!("{}*", &name[..wildcard])],
        None if name == "edit" => names(&EDITING[..3]),
        None => vec![name.into()],
    }
}

/// Rewrites the older `tools: {bash: false}` as permission rules, which come before those under `permission`.
pub fn with_tools_as_permission(mut settings: Value) -> Value {
    let Some(fields) = settings.as_object_mut() else { return Value::Object(Map::new()) };
    let mut rules = Map::new();
    for (tool, is_on) in fields.get("tools").and_then(Value::as_object).into_iter().flatten() {
        rules.insert(
            if EDITING.contains(&tool.as_str()) { "edit" } else { tool }.into(),
            if *is_on == false { "deny" } else { "allow" }.into(),
        );
    }
    match fields.get("permission").cloned() {
        Some(Value::Object(own)) => rules.extend(own),
        Some(action @ Value::String(_)) => rules.extend([("*".into(), action)]),
        _ => {}
    }
    fields.insert("permission".into(), Value::Object(rules));
    settings
}
