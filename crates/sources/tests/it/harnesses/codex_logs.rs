//! Builds Codex rollouts.

use super::{Home, PROJECT, START, lines};
use serde_json::{Value, json};

/// Ids sort by time, as Codex's do.
pub fn id(number: u8) -> String {
    format!("018f0000-00{number:02}-7000-8000-000000000000")
}

pub fn path(number: u8) -> String {
    format!(".codex/sessions/2024/03/{number:02}/rollout-2024-03-01T08-00-00-{}.jsonl", id(number))
}

/// Writes thread `number`. `meta` is added to its first record.
pub fn write(home: &Home, number: u8, mut meta: Value, records: &[Value]) {
    let usual = json!({"id": id(number), "cwd": PROJECT, "cli_version": "0.130.0", "base_instructions": {"text": "You write code."}});
    for (key, value) in usual.as_object().unwrap() {
        meta.as_object_mut().unwrap().entry(key).or_insert(value.clone());
    }
    let mut all = [&[record("session_meta", meta)], records].concat();
    for (ordinal, record) in all.iter_mut().enumerate() {
        record["ordinal"] = ordinal.into();
    }
    home.write(&path(number), lines(&all));
}

pub fn child_of(parent: u8, role: Option<&str>, path: Option<&str>) -> Value {
    let depth = path.map_or(1, |path| path.matches('/').count() - 1);
    json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": id(parent), "depth": depth, "agent_role": role, "agent_path": path}}}})
}

pub fn record(kind: &str, payload: Value) -> Value {
    json!({"timestamp": START, "type": kind, "payload": payload})
}

pub fn item(payload: Value) -> Value {
    record("response_item", payload)
}

pub fn message(role: &str, text: &str) -> Value {
    item(json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}))
}

pub fn call(id: &str, name: &str, arguments: Value) -> Value {
    item(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}))
}

pub fn output(id: &str, text: &str) -> Value {
    item(json!({"type": "function_call_output", "call_id": id, "output": text}))
}

pub fn spawned(call: &str, child: u8) -> Value {
    output(call, &json!({"agent_id": id(child)}).to_string())
}

pub fn notice(child: u8, reply: &str) -> Value {
    let status = json!({"agent_path": id(child), "status": {"completed": reply}});
    message("user", &format!("<subagent_notification>\n{status}\n</subagent_notification>"))
}

pub fn mail(author: &str, kind: &str, payload: &str) -> Value {
    let envelope = format!("Message Type: {kind}\nSender: {author}\nPayload:\n");
    let content =
        json!([{"type": "input_text", "text": envelope}, {"type": "encrypted_content", "encrypted_content": payload}]);
    item(json!({"type": "agent_message", "author": author, "content": content}))
}

/// A turn that starts just after thread `number` did.
pub fn started(number: u8) -> Value {
    record("event_msg", json!({"type": "task_started", "turn_id": id(number).replace("-7000-", "-7001-")}))
}

pub fn ended(reply: &str) -> Value {
    record("event_msg", json!({"type": "task_complete", "last_agent_message": reply}))
}

pub fn usage(input: usize) -> Value {
    record(
        "event_msg",
        json!({"type": "token_count", "info": {"last_token_usage": {"input_tokens": input, "output_tokens": 5}}}),
    )
}

pub const ROLE: &str = "name = \"tester\"\ndescription = \"Runs tests.\"\ndeveloper_instructions = \"\"\"\nYou run tests.\n\"\"\"\n[features]\nshell_tool = false\n";

/// A first-version spawn of a role without a shell, with one follow-up.
pub fn story(home: &Home) {
    home.write("app/.codex/agents/any-name.toml", ROLE);
    home.write("app/AGENTS.md", "\nMoney is in pence.\n");
    home.write(".codex/AGENTS.md", "Be brief.\n");
    let parent = [
        started(1),
        message("user", "<environment_context>bash</environment_context>"),
        message("user", "Do the tests pass?"),
        call("c1", "spawn_agent", json!({"agent_type": "tester", "message": "Run them with the `exec_command` tool."})),
        usage(900),
        spawned("c1", 2),
        notice(2, "I have no shell."),
        call("c2", "send_input", json!({"target": id(2), "message": "Then read them."})),
        output("c2", "{}"),
        notice(2, "They look right."),
        call("c3", "run_tests", json!({})),
        output("c3", "unsupported call: run_tests"),
        ended("Unknown."),
    ];
    write(home, 1, json!({"source": "cli"}), &parent);
    let child = [
        started(2),
        message("developer", "<permissions instructions>None.</permissions instructions>"),
        message("developer", "You run tests.\n"),
        message(
            "user",
            "# AGENTS.md instructions for /home/dev/app\n\n<INSTRUCTIONS>\nBe brief.\n\n--- project-doc ---\n\nMoney is in pence.\n</INSTRUCTIONS>",
        ),
        record("turn_context", json!({"model": "gpt-5.5", "developer_instructions": "You run tests.\n"})),
        message("user", "Run them with the `exec_command` tool."),
        message("assistant", "I have no shell."),
        usage(300),
        ended("I have no shell."),
        started(3),
        message("user", "Then read them."),
        call("c4", "view_image", json!({"path": "tests.png"})),
        output("c4", "Seen."),
        ended("They look right."),
    ];
    write(home, 2, child_of(1, Some("tester"), None), &child);
}
