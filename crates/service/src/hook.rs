//! Answers Claude Code's `PreToolUse` event for a spawn.
//!
//! Invariant: it never grants a permission, and whatever goes wrong, it lets the spawn go ahead.

use crate::Environment;
use serde_json::{Value, json};
use std::path::Path;
use std::time::Duration;
use told_core::text::{listed, outline, visible};
use told_core::{DetailValue, Finding, Inspection, PartKind, Place, RuleName, Severity};
use told_sources::claude_code::SpawnEvent;

const QUOTED_CHARS: usize = 200;
const REWRITE: &str = "Rewrite the task so that it needs only the agent's own tools, or choose another agent. \
    If the task is right as it stands, send it again unchanged and it will go through.";
/// How long a denied prompt is remembered.
const MEMORY: Duration = Duration::from_secs(7 * 24 * 3600);

/// What to paste into `settings.json`.
pub fn settings(block: bool) -> Value {
    let hook =
        json!({ "type": "command", "command": if block { "told hook --block" } else { "told hook" }, "timeout": 5 });
    let at_end = json!({ "type": "command", "command": "told hook" });
    json!({ "hooks": { "PreToolUse": [{ "matcher": "Agent|Task", "hooks": [hook] }], "SessionEnd": [{ "hooks": [at_end] }] } })
}

/// Whether the event says that a session has ended, which is the time to index its logs.
pub fn ends_session(event: &str) -> bool {
    event.contains("SessionEnd")
        && serde_json::from_str::<Value>(event).is_ok_and(|it| it["hook_event_name"] == "SessionEnd")
}

/// Nothing, unless the task directs the child to a tool that it will lack.
pub fn answer(event: &str, block: bool, environment: &Environment) -> Option<Value> {
    let event = SpawnEvent::parse(event)?;
    let spawn = event.announced(&environment.context());
    // A copy that cannot be kept costs only later evidence.
    let _ = told_store::keep_snapshots(&environment.library_folder(), &spawn.files);
    let config = environment.configs.load(Some(&spawn.project)).unwrap_or_default();
    let mut inspection = Inspection { facts: spawn.delegation, ..Inspection::default() };
    inspection.facts.input.retain(|part| part.kind == PartKind::Task);
    told_core::rules::apply(&mut inspection, &config);
    let (agent, task) = (&inspection.facts.agent_type, inspection.facts.task()?);
    let missing = inspection
        .findings
        .iter()
        .filter(|finding| finding.rule == RuleName::MissingTool && finding.severity > Severity::Note);
    let missing: Vec<&Finding> = missing.collect();
    let tools: Vec<&str> = missing.iter().filter_map(|finding| finding.tool.as_deref()).collect();
    if tools.is_empty() {
        return None;
    }
    let fault = format!("told: the task tells {agent} to use {}, which it does not have.", listed(&tools, 8));
    let explanation = explain(&missing, task);
    let is_denied = block
        && missing.iter().any(|finding| finding.severity == Severity::Error)
        && is_first_denial(&environment.library_folder(), [&event.session_id, agent, task]);
    let event = "PreToolUse";
    Some(if is_denied {
        // The person is shown the reason too.
        let reason = format!("{fault}{explanation} {REWRITE}");
        json!({ "hookSpecificOutput": { "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": visible(&reason) } })
    } else {
        let context = format!("{fault}{explanation} Do not assume that the agent did that part.");
        json!({ "systemMessage": visible(&fault), "hookSpecificOutput": { "hookEventName": event, "additionalContext": visible(&context) } })
    })
}

fn explain(missing: &[&Finding], task: &str) -> String {
    let mut sentences: Vec<String> = Vec::new();
    for finding in missing {
        let quote = finding.marks.first().and_then(|mark| match mark.place {
            Place::Input { span, .. } => Some(format!(" It says: \"{}\"", outline(span.of(task), QUOTED_CHARS))),
            _ => None,
        });
        let details = finding.details.iter().map(|detail| match &detail.value {
            Some(DetailValue::AllowedTools { tools, .. }) if !tools.is_empty() => {
                format!(" Its tools: {}.", listed(tools, 12))
            }
            _ => format!(" {}", detail.text),
        });
        for sentence in quote.into_iter().chain(details) {
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
    }
    sentences.concat()
}

/// A prompt is denied only if that could be written down, so that no spawn is ever denied for good.
fn is_first_denial(library: &Path, identity: [&str; 3]) -> bool {
    let folder = library.join("denied");
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > MEMORY) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    let marker = folder.join(blake3::hash(identity.join("\0").as_bytes()).to_string());
    told_store::create_private_folder(&folder).and_then(|()| std::fs::File::create_new(marker)).is_ok()
}
