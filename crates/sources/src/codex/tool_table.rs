//! What each of Codex's own tools does, also when a script calls it.

use super::calls::pattern;
use crate::tool_table::{ToolKind, ToolTable};
use regex::Regex;
use serde_json::{Map, Value};
use std::sync::LazyLock;
use told_core::effects::patch;
use told_core::{Effect, EffectKind};

pub const TOOL_TABLE: ToolTable = ToolTable(&[
    (ToolKind::Shell, &["exec_command", "shell_command", "shell", "local_shell"]),
    (ToolKind::Patch, &["apply_patch"]),
    (ToolKind::Read, &["read_file", "view_image"]),
    (ToolKind::Search, &["grep_files", "list_dir"]),
    (ToolKind::WebSearch, &["web_search"]),
    (ToolKind::Ask, &["request_user_input", "request_user_input_async", "send_message_to_user_async"]),
    (ToolKind::Message, &["send_message", "wait_agent"]),
    (ToolKind::Spawn, &["spawn_agent", "send_input", "followup_task", "resume_agent"]),
    (ToolKind::Bookkeeping, &["tool_search", "update_plan"]),
    (
        ToolKind::Inert,
        &[
            "close_agent",
            "create_goal",
            "get_goal",
            "interrupt_agent",
            "list_agent_models",
            "list_agents",
            "list_mcp_resource_templates",
            "list_mcp_resources",
            "read_mcp_resource",
            "update_goal",
            "wait",
        ],
    ),
]);

/// The effects of a script in JavaScript, which can act only through `tools`. Only literal arguments are known.
pub fn script_effects(script: &str) -> Vec<Effect> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"\b(cmd|command|workdir|path)"?\s*:\s*("(?:[^"\\]|\\.)*"|'[^'\\]*'|`[^`\\$]*`)\s*[,}]"#)
    });
    let mut effects = Vec::new();
    for call in script.split("tools.").skip(1) {
        let Some((tool, rest)) = call.split_once('(') else { continue };
        let literal = |text: &str| crate::json::parse(text).unwrap_or_else(|_| text[1..text.len() - 1].into());
        let arguments = match TOOL_TABLE.kind(tool) {
            // The patch is often put in a variable first.
            ToolKind::Patch => patch::within(rest).or_else(|| patch::within(script)).unwrap_or_default().into(),
            _ => Value::Object(
                FIELD.captures_iter(rest).map(|field| (field[1].into(), literal(&field[2]))).collect::<Map<_, _>>(),
            ),
        };
        effects.extend(TOOL_TABLE.effects(tool, &arguments));
    }
    if script.contains("tools[") {
        effects.push(Effect::anywhere(EffectKind::Write));
    }
    effects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_has_the_effects_of_its_literal_calls() {
        let script = r#"const a = await tools.exec_command({cmd: "cat \"a b\"", workdir: 'db'});
            await tools.apply_patch("*** Begin Patch\n*** Delete File: old.py\n*** End Patch");
            await tools.exec_command({cmd: "rm " + name});"#;
        let expected = [
            Effect::certain(EffectKind::Run, "cd db\ncat \"a b\""),
            Effect::certain(EffectKind::Remove, "old.py"),
            Effect::anywhere(EffectKind::Write),
        ];
        assert_eq!(script_effects(script), expected);
    }
}
