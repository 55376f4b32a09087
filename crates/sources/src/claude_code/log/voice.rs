//! Who is speaking in a user record. The harness writes most of them itself.

use crate::json;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    /// Whoever directs this agent: the person for a lead, the parent for a child.
    Direct,
    /// A slash command or shell line that the person typed.
    Command,
    /// The text of a skill or command.
    Expansion,
    /// What the person's own shell line printed, or a file that they attached.
    Output,
    /// A follow-up from the parent.
    Coordinator,
    /// Messages from teammates or children.
    Peer,
    /// A background task has stopped.
    Notification(Notice),
    Summary,
    Interruption,
    Harness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    Report,
    /// The report came by another route.
    Pointer,
    NoReport,
}

const HARNESS_OPENINGS: [&str; 10] = [
    "<system-reminder>",
    "<local-command-",
    "<command-name>",
    "<ide_",
    "<user-prompt-submit-hook>",
    "Caveat: The messages",
    "[handback",
    "[Your previous response",
    "Output token limit hit",
    "Stop hook feedback:",
];

impl Voice {
    pub(super) fn of(text: &str, is_meta: bool, origin: Option<&RawValue>) -> Self {
        let origin: Value = origin.and_then(json::decode).unwrap_or_default();
        let text = text.trim_start();
        let starts = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
        match origin["kind"].as_str() {
            Some("coordinator") => Self::Coordinator,
            Some("peer") => Self::Peer,
            _ if origin.get("noReportNote").is_some() => Self::Notification(Notice::NoReport),
            _ if origin.get("reportPointer").is_some() => Self::Notification(Notice::Pointer),
            Some("task-notification") => Self::Notification(Notice::Report),
            _ if starts(&["<task-notification>", "<agent-notification>"]) => Self::Notification(Notice::Report),
            _ if starts(&["<teammate-message", "<agent-message", "Another Claude session sent"]) => Self::Peer,
            _ if starts(&["This session is being continued"]) => Self::Summary,
            _ if starts(&["[Request interrupted by user"]) => Self::Interruption,
            _ if starts(&["Base directory for this skill:"]) => Self::Expansion,
            _ if starts(&["<bash-stdout>", "<bash-stderr>"]) => Self::Output,
            _ if starts(&["<command-message>", "<bash-input>"]) => Self::Command,
            _ if starts(&HARNESS_OPENINGS) || (is_meta && starts(&["[Image"])) => Self::Harness,
            _ if is_meta => Self::Expansion,
            _ => Self::Direct,
        }
    }
}
