//! The spawn that a hook's event announces, and the file that installs the hook.

use super::plan;
use super::session::TaskArguments;
use crate::{Announced, AnswerForm, Context};
use serde_json::{Value, json};
use std::path::PathBuf;
use told_core::{Part, PartKind};

/// Copilot CLI sends its own form of event to its own hooks, and Claude Code's to a project's hooks for Claude Code.
pub fn announced(event: &str, context: &Context) -> Option<Announced> {
    let event: Value = crate::json::parse(event).ok()?;
    let (arguments, session, form) = match (event["toolName"].as_str(), event["tool_name"].as_str()) {
        (Some("task"), _) => (&event["toolArgs"], &event["sessionId"], AnswerForm::Flat),
        (_, Some("Agent" | "Task")) => (&event["tool_input"], &event["session_id"], AnswerForm::Nested),
        _ => return None,
    };
    // Older releases give the arguments as JSON inside a string.
    let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), Into::into);
    let arguments: TaskArguments = crate::json::parse(&arguments).ok()?;
    let project = PathBuf::from(event["cwd"].as_str()?);
    let mut plan = plan::named(&project, &arguments.agent_type?, context);
    let mut delegation = plan.agents.pop()?;
    delegation.input.push(Part::recorded(PartKind::Task, arguments.prompt?));
    let session = session.as_str().unwrap_or_default().into();
    Some(Announced { delegation, session, project, files: plan.files, form })
}

/// For a file in `.github/hooks` or `~/.copilot/hooks`.
pub fn settings(command: &str, options: &str) -> Value {
    let line = format!("{command}{options}");
    let hook = json!({ "type": "command", "bash": line, "powershell": format!("& {line}"), "timeoutSec": 5 });
    json!({ "version": 1, "hooks": { "preToolUse": [hook] } })
}
