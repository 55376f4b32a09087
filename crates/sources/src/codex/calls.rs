//! What a call was to, and how it ended.

use super::blocks::is_ciphertext;
use super::tool_table::script_effects;
use crate::family::ToolCall;
use crate::json::SUBJECT_CHARS;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;
use told_core::text::{outline, start_of};
use told_core::{EffectKind, Outcome, Text};

pub const SPAWN: &str = "spawn_agent";
const FOLLOW_UPS: [&str; 3] = ["send_input", "followup_task", "send_message"];

/// The arguments of a call that starts or addresses a child.
pub struct Address {
    pub arguments: Value,
    /// `None` where it is encrypted.
    pub message: Option<Text>,
}

pub fn call(name: &str, arguments: &Text) -> (ToolCall, Option<Address>) {
    let effects = (name == "exec").then(|| script_effects(arguments));
    let call = ToolCall { effects, ..ToolCall::new(name, arguments.clone()) };
    if name != SPAWN && !FOLLOW_UPS.contains(&name) {
        return (call, None);
    }
    let mut arguments = call.parsed();
    let items = arguments["items"].as_array().into_iter().flatten().filter_map(|item| item["text"].as_str());
    let message = arguments["message"].as_str().map_or_else(|| items.collect::<Vec<_>>().join("\n"), Into::into);
    let message = (!is_ciphertext(&message)).then(|| message.into());
    let call = match message {
        Some(_) => call,
        None => {
            if let Some(fields) = arguments.as_object_mut() {
                fields.retain(|key, _| key != "message" && key != "items");
            }
            ToolCall::new(name, arguments.to_string())
        }
    };
    (ToolCall { delegates: true, ..call }, Some(Address { arguments, message }))
}

/// How the call ended. A script that ran one tool, or missed one, becomes a call to that tool.
pub fn settle(call: &mut ToolCall, output: &str) -> Outcome {
    static EXIT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(Process exited with code|Exit code:) -?[1-9]"));
    static MISSING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^TypeError: tools\.(\w+) is not a function"));
    let head = start_of(output, 300);
    let head = head.split("Output:").next().unwrap_or(head);
    let starts = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
    if starts(&["unsupported call:", "unsupported custom tool call:"]) {
        Outcome::Unavailable
    } else if starts(&["Script failed"]) {
        let missing = MISSING.captures(output).map(|found| found[1].to_owned());
        missing.map_or(Outcome::Failed, |tool| {
            name_after_script(call, tool);
            Outcome::Unavailable
        })
    } else if starts(&[
        "aborted",
        "exec command rejected by user",
        "patch rejected by user",
        "user rejected",
        "user cancelled",
    ]) {
        Outcome::Declined
    } else if starts(&["patch rejected"]) {
        Outcome::Denied
    } else if starts(&["failed to parse", "apply_patch verification failed", "tool call error"]) || EXIT.is_match(head)
    {
        Outcome::Failed
    } else {
        if starts(&["Script completed"])
            && !output.contains("is not a function")
            && let Some(tool) = only_tool(&call.arguments)
        {
            name_after_script(call, tool);
        }
        // A script completes whether or not the command that it ran has failed.
        let commands = call.effects.iter().flatten().filter(|effect| effect.kind == EffectKind::Run).count();
        let codes = || output.match_indices("\"exit_code\":").map(|(at, key)| output[at + key.len()..].trim_start());
        let has_failed = |code: &str| code.starts_with(|first: char| matches!(first, '-' | '1'..='9'));
        if commands == 1 && codes().next().is_some_and(has_failed) { Outcome::Failed } else { Outcome::Worked }
    }
}

fn only_tool(script: &str) -> Option<String> {
    static CALLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bawait tools\.\w+\("));
    let mut names = CALLED.find_iter(script).map(|found| &found.as_str()["await tools.".len()..found.len() - 1]);
    let first = names.next()?;
    names.all(|name| name == first).then(|| first.into())
}

fn name_after_script(call: &mut ToolCall, tool: String) {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"cmd"?\s*:\s*("(?:[^"\\]|\\.)*")"#));
    let command = COMMAND
        .captures(start_of(&call.arguments, 2000))
        .and_then(|found| crate::json::parse::<String>(&found[1]).ok());
    call.subject = Some(outline(command.as_deref().unwrap_or(&call.arguments), SUBJECT_CHARS));
    call.tool = tool;
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
