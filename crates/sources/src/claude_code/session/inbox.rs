//! What parents received from their children, by whichever route it came.

use crate::claude_code::frames;
use crate::claude_code::log::{Block, Notice, ToolCall, ToolResult, Voice};
use serde_json::Value;
use told_core::{Outcome, Text, Timestamp};

/// Something that entered a parent's window because of a child.
pub struct Arrival {
    /// The call's id, the agent's id or the teammate's name.
    pub from: String,
    /// The child's words, without the harness's frame.
    pub text: Text,
    pub ending: Ending,
}

/// An arrival, and where it stands in a parent's thread.
pub struct Received {
    pub at: Option<Timestamp>,
    pub parent: usize,
    pub entry: usize,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// A message; the child may go on.
    None,
    Completed,
    TurnLimit,
    /// It stopped, and its last text was not passed on.
    Unreported,
    /// A teammate stopped, and its last text was not passed on.
    Idle,
    Stopped,
    Failed,
}

pub fn arrivals(block: &Block, call: Option<&ToolCall>) -> Vec<Arrival> {
    match block {
        Block::Heard(Voice::Notification(notice), text) => {
            text.split("<task-notification>").filter_map(|one| notification(*notice, one)).collect()
        }
        Block::Heard(Voice::Peer, text) => frames::peer_messages(text).filter_map(peer_message).collect(),
        Block::Result(result) => Vec::from_iter(call.and_then(|call| answer(call, result))),
        _ => Vec::new(),
    }
}

/// Whether a spawn's result only says that the child is under way.
pub fn is_launch(result: &ToolResult) -> bool {
    matches!(result.detail("status"), Some("async_launched" | "teammate_spawned"))
        || ["Async agent launched", "Spawned successfully", "Fork started"]
            .iter()
            .any(|opening| result.text.starts_with(opening))
}

fn answer(call: &ToolCall, result: &ToolResult) -> Option<Arrival> {
    if call.name == "TaskOutput" {
        let text = frames::tagged(&result.text, "output")
            .filter(|_| frames::field(&result.text, "status") == Some("completed"))?;
        return Some(delivered(call.argument("task_id")?, text));
    }
    if call.name == "TaskStop" && result.outcome == Outcome::Worked {
        let from = call.argument("task_id").or(call.argument("shell_id"))?;
        return Some(Arrival { from: from.into(), text: Text::default(), ending: Ending::Stopped });
    }
    if !(call.is_spawn() || result.detail("status") == Some("forked")) || is_launch(result) {
        return None;
    }
    let arrival = delivered(&call.id, &result.text);
    Some(match result.outcome {
        Outcome::Worked => arrival,
        Outcome::Declined | Outcome::Cancelled => Arrival { ending: Ending::Stopped, ..arrival },
        _ => Arrival { ending: Ending::Failed, ..arrival },
    })
}

fn delivered(from: &str, text: &str) -> Arrival {
    let report = frames::report(text);
    let ending = match () {
        () if frames::hit_turn_limit(text) => Ending::TurnLimit,
        () if frames::is_api_error(&report) => Ending::Failed,
        () => Ending::Completed,
    };
    Arrival { from: from.into(), text: report.into(), ending }
}

fn notification(notice: Notice, text: &str) -> Option<Arrival> {
    let from = frames::field(text, "task-id").or_else(|| frames::field(text, "agent-id"))?;
    let bare = |ending, text: &str| Arrival { from: from.into(), text: text.into(), ending };
    let summary = frames::field(text, "summary").unwrap_or_default();
    Some(match (frames::field(text, "status")?, notice, frames::tagged(text, "result")) {
        ("killed" | "stopped", ..) => bare(Ending::Stopped, ""),
        ("failed", ..) => bare(Ending::Failed, summary),
        (.., None) if frames::is_api_error(summary) => bare(Ending::Failed, summary),
        (_, Notice::NoReport, _) => bare(Ending::Unreported, ""),
        (_, Notice::Report, Some(result)) => {
            delivered(from, &result.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
        }
        _ => bare(Ending::Completed, ""),
    })
}

fn peer_message((sender, body): (&str, &str)) -> Option<Arrival> {
    let protocol: Value = crate::json::parse(body).unwrap_or_default();
    let (text, ending) = match (protocol["type"].as_str(), protocol["result"].as_str()) {
        (Some("idle_notification"), Some(result)) => (result.into(), Ending::Completed),
        (Some("idle_notification"), None) => (String::new(), Ending::Idle),
        (Some(kind), _) if kind.starts_with("shutdown") || kind.starts_with("teammate") => return None,
        _ => (frames::report(body), Ending::None),
    };
    Some(Arrival { from: sender.into(), text: text.into(), ending })
}
