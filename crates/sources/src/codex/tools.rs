//! A thread's tools, from the definitions in its rollout and the harness's notices about them.

use super::rollout::qualified;
use crate::family::names;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use told_core::{BarredTool, Evidence, Tools};

const VOCABULARY: [&str; 17] = [
    "apply_patch",
    "exec",
    "exec_command",
    "followup_task",
    "interrupt_agent",
    "list_agent_models",
    "list_agents",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "read_mcp_resource",
    "send_message",
    "shell_command",
    "tool_search",
    "update_plan",
    "view_image",
    "web_search",
    "write_stdin",
];
const ROOT_ONLY: [&str; 2] = ["request_user_input_async", "send_message_to_user_async"];
/// The log names these namespaces without their tools.
const NAMESPACES: [(&str, &[&str]); 3] = [
    ("goals", &["create_goal", "get_goal", "update_goal"]),
    ("message_user", &["request_user_input"]),
    ("multi_agent_v1", &["close_agent", "resume_agent", "send_input", "spawn_agent", "wait_agent"]),
];

/// The records about tools, in order.  They are decoded only in a run that has delegations.
#[derive(Default)]
pub struct Offer<'a> {
    /// The first request has been sent, so what is added from now on came later.
    pub is_settled: bool,
    changes: Vec<Change<'a>>,
}

enum Change<'a> {
    Offered(&'a RawValue),
    Loaded(&'a RawValue),
    Namespaces(&'a str),
    Removed(&'a str),
}

impl<'a> Offer<'a> {
    pub fn add(&mut self, json: &'a RawValue, was_searched: bool) {
        self.changes.push(if was_searched || self.is_settled && self.has_list() {
            Change::Loaded(json)
        } else {
            Change::Offered(json)
        });
    }

    /// Takes note of a developer message, if it is about tools.
    pub fn note(&mut self, text: &'a str) {
        if text.starts_with("<tools>") {
            self.changes.push(Change::Namespaces(text));
        } else if text.starts_with("The following tools are no longer available") && !self.is_settled {
            self.changes.push(Change::Removed(text));
        }
    }

    fn has_list(&self) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Offered(_)))
    }

    pub fn tools(&self) -> Tools {
        let mut tools = Tools { complete: self.has_list(), ..unlisted() };
        let (mut schemas, mut loaded) = (Vec::new(), Vec::new());
        let listed = |text: &'a str| text.lines().filter_map(|line| line.strip_prefix("- "));
        for change in &self.changes {
            match *change {
                Change::Offered(json) => read_definitions(&decoded(json), "", &mut schemas),
                Change::Loaded(json) => read_definitions(&decoded(json), "", &mut loaded),
                Change::Removed(text) => {
                    for (namespace, name) in listed(text).map(|line| line.trim().rsplit_once('.').unwrap_or(("", line)))
                    {
                        let name = qualified(namespace, name);
                        loaded.retain(|schema: &Value| schema["name"] != name);
                        schemas.retain(|schema: &Value| schema["name"] != name);
                    }
                }
                Change::Namespaces(text) => {
                    for namespace in listed(text).filter_map(|line| line.split(':').next()) {
                        match NAMESPACES.iter().find(|(known, _)| *known == namespace) {
                            Some((_, members)) => tools.deferred.extend(names(members)),
                            None => {
                                tools.deferred.push(format!("{}__*", namespace.trim_end_matches('_')));
                                // Only MCP tools carry their namespace in their name, so any bare name may be in this one.
                                tools.complete &= namespace.starts_with("mcp__");
                            }
                        }
                    }
                }
            }
        }
        tools.names = schemas.iter().flat_map(names_in).collect();
        tools.deferred.extend(loaded.iter().flat_map(names_in));
        tools.deferred.retain(|name| !tools.names.contains(name));
        tools.deferred.sort();
        tools.deferred.dedup();
        tools.schemas = self.has_list().then(|| Value::Array(schemas).to_string().into());
        tools.gap = match (tools.complete, self.has_list()) {
            (true, _) => None,
            (false, true) => Some("The log names a namespace of deferred tools without the tools in it.".into()),
            (false, false) => Some(
                "Codex logs the tool list only for models of the second multi-agent version (gpt-6 and later).".into(),
            ),
        };
        if tools.complete {
            let lacked = ROOT_ONLY.iter().filter(|name| !tools.names.iter().any(|had| had == *name));
            tools.barred = lacked.map(|name| root_only(name, Evidence::Recorded)).collect();
        }
        tools
    }
}

/// What holds for any Codex child, with no log to go by.
pub fn unlisted() -> Tools {
    let namespaced = NAMESPACES.iter().flat_map(|(_, members)| names(members));
    Tools {
        roles: super::tool_table::TOOL_TABLE.roles(),
        vocabulary: names(&VOCABULARY).into_iter().chain(names(&ROOT_ONLY)).chain(namespaced).collect(),
        how_to_grant: Some("Codex has no list of tools to add {tool} to: switch on the feature or MCP server that provides it, in config.toml. Codex ignores a server in a role's file.".into()),
        ..Tools::default()
    }
}

pub fn root_only_tools(evidence: Evidence) -> impl Iterator<Item = BarredTool> {
    ROOT_ONLY.iter().map(move |name| root_only(name, evidence))
}

fn root_only(name: &str, evidence: Evidence) -> BarredTool {
    BarredTool {
        has_stand_in: false,
        name: name.into(),
        evidence,
        cause: format!("Codex gives {name} to the main agent only.").into(),
        remedy: "Have sub-agents say it in their report, and keep this direction for the main agent.".into(),
    }
}

fn decoded(json: &RawValue) -> Value {
    crate::json::decode(json).unwrap_or_default()
}

/// Adds the tools of a list to `schemas`, each in place of an earlier one of its name.
fn read_definitions(list: &Value, namespace: &str, schemas: &mut Vec<Value>) {
    for tool in list.as_array().into_iter().flatten() {
        let Some(name) = tool["name"].as_str().or(tool["type"].as_str()) else { continue };
        if tool["type"] == "namespace" {
            read_definitions(&tool["tools"], name, schemas);
            continue;
        }
        let name = qualified(namespace, name);
        schemas.retain(|schema| schema["name"] != name);
        schemas.push(json!({"name": name, "description": tool["description"], "input_schema": tool["parameters"]}));
    }
}

/// A tool's own name. The tools that scripts may call are headings in the description of `exec`.
fn names_in(schema: &Value) -> impl Iterator<Item = String> {
    let description = schema["description"].as_str().filter(|_| schema["name"] == "exec").unwrap_or_default();
    let nested = description.lines().filter_map(|line| line.strip_prefix("### `")?.split('`').next());
    schema["name"].as_str().into_iter().chain(nested).map(Into::into)
}
