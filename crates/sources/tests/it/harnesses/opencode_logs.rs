//! Builds OpenCode's three kinds of store.

use super::{Home, PROJECT, START_MILLISECONDS};
use rusqlite::{Connection, params};
use serde_json::{Value, json};

pub const DATA: &str = ".local/share/opencode";
pub const AGENT: &str =
    "---\ndescription: Audits.\nmode: subagent\npermission:\n  \"*\": deny\n  read: allow\n---\n\nYou audit.\n";
pub const TASK: &str = "Audit it with the `bash` tool.";

/// A 1.x message, with its parts.
pub type Message = (Value, Vec<Value>);

pub fn user(text: &str) -> Message {
    (json!({"role": "user", "agent": "team/auditor"}), vec![json!({"type": "text", "text": text})])
}

pub fn assistant(part: Value) -> Message {
    let tokens = json!({"input": 10, "output": -5, "cache": {"read": 200, "write": 30}});
    let time = json!({"created": START_MILLISECONDS, "completed": START_MILLISECONDS});
    (json!({"role": "assistant", "modelID": "small", "tokens": tokens, "time": time}), vec![part])
}

pub fn said(text: &str) -> Message {
    assistant(json!({"type": "text", "text": text}))
}

pub fn tool(name: &str, state: Value) -> Message {
    assistant(json!({"type": "tool", "tool": name, "callID": "call_0", "state": state}))
}

pub fn task(prompt: &str, reply: &str) -> Message {
    let output = format!("task_id: ses_child\n\n<task_result>\n{reply}\n</task_result>");
    let input = json!({"subagent_type": "team/auditor", "prompt": prompt});
    tool(
        "task",
        json!({"status": "completed", "input": input, "output": output, "metadata": {"sessionId": "ses_child"}}),
    )
}

pub fn project(home: &Home) {
    home.write("app/.opencode/agents/team/auditor.md", AGENT);
    home.write("app/AGENTS.md", "Money is in pence.");
    home.write("app/CLAUDE.md", "Not sent beside AGENTS.md.");
}

pub fn parent() -> Vec<Message> {
    vec![user("Audit the fines."), task(TASK, "One bug."), task("Which line?", "Line 8.")]
}

pub fn child() -> Vec<Message> {
    vec![user(TASK), said("One bug."), user("Which line?"), said("Line 8.")]
}

pub fn story(home: &Home) {
    project(home);
    let database = open(home);
    insert(&database, "ses_main", &parent());
    insert(&database, "ses_child", &child());
}

/// `ses_child` is the child of `ses_main`.
fn parent_of(session: &str) -> Option<&str> {
    (session == "ses_child").then_some("ses_main")
}

pub fn write_files(home: &Home, session: &str, messages: &[Message]) {
    let info = json!({"parentID": parent_of(session), "directory": PROJECT, "version": "1.1.65", "time": {"created": START_MILLISECONDS}});
    home.write(&format!("{DATA}/storage/session/project/{session}.json"), info.to_string());
    for (number, (message, parts)) in messages.iter().enumerate() {
        let id = format!("msg_{session}{number}");
        home.write(&format!("{DATA}/storage/message/{session}/{id}.json"), message.to_string());
        home.write(&format!("{DATA}/storage/part/{id}/prt_0.json"), parts[0].to_string());
    }
}

pub fn open(home: &Home) -> Connection {
    std::fs::create_dir_all(home.path(DATA)).unwrap();
    let database = Connection::open(home.path(DATA).join("opencode.db")).unwrap();
    let schema = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
        CREATE TABLE credential (value); INSERT INTO credential VALUES ('hush');
        CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, version, permission, time_created, time_updated);
        CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
        CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);
        CREATE TABLE session_message (id, session_id, type, seq, time_updated, data);";
    database.execute_batch(schema).unwrap();
    database
}

/// Adds the session, and those of its messages that are new.
pub fn insert(database: &Connection, session: &str, messages: &[Message]) {
    let row = params![session, parent_of(session), PROJECT, START_MILLISECONDS];
    database.execute("INSERT OR IGNORE INTO session VALUES (?, ?, ?, '', '1.19.5', NULL, ?, 0)", row).unwrap();
    for (number, (message, parts)) in messages.iter().enumerate() {
        let id = format!("msg_{session}{number}");
        database
            .execute("INSERT OR IGNORE INTO message VALUES (?, ?, 0, 0, ?)", params![id, session, message.to_string()])
            .unwrap();
        database
            .execute(
                "INSERT OR IGNORE INTO part VALUES (?1, ?1, ?2, 0, ?3)",
                params![id, session, parts[0].to_string()],
            )
            .unwrap();
    }
}

/// Adds a 2.x session, whose messages are a type and their data.
pub fn insert_second(database: &Connection, session: &str, messages: &[(&str, Value)]) {
    let schema = "CREATE TABLE IF NOT EXISTS session_v2 (id, parent_id, directory, title, version, agent, time_created, time_updated);
        CREATE TABLE IF NOT EXISTS instruction_state (session_id, epoch_start, initial_values);
        CREATE TABLE IF NOT EXISTS instruction_blob (hash, value);";
    database.execute_batch(schema).unwrap();
    let row = params![session, parent_of(session), PROJECT, START_MILLISECONDS];
    database.execute("INSERT INTO session_v2 VALUES (?, ?, ?, '', '2.2.5', 'team/auditor', ?, 0)", row).unwrap();
    for (seq, (kind, data)) in (1..).zip(messages) {
        let row = params![format!("msg_{session}{seq}"), session, kind, seq, data.to_string()];
        database.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, 0, ?)", row).unwrap();
    }
}
