//! Builds traces. A span's id is a number, which is also when it starts.

use super::{Home, START_MILLISECONDS, lines};
use serde_json::{Value, json};

pub const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
pub const TASK: &str = "Audit it, then use the `file_report` tool.";

/// `attributes` that are lists or objects become JSON in strings.
pub fn span((id, parent, end): (u8, u8, u8), name: &str, attributes: Value) -> Value {
    let value = |value: &Value| match value {
        Value::Number(number) => json!({"intValue": number.to_string()}),
        Value::String(text) => json!({"stringValue": text}),
        other => json!({"stringValue": other.to_string()}),
    };
    let attributes: Vec<_> =
        attributes.as_object().unwrap().iter().map(|(key, plain)| json!({"key": key, "value": value(plain)})).collect();
    let time = |second: u8| ((START_MILLISECONDS + i64::from(second) * 1000) * 1_000_000).to_string();
    let parent = if parent == 0 { String::new() } else { format!("{parent:016x}") };
    json!({"traceId": TRACE, "spanId": format!("{id:016x}"), "parentSpanId": parent, "name": name,
           "startTimeUnixNano": time(id), "endTimeUnixNano": time(end), "attributes": attributes})
}

pub fn export(scope: &str, spans: &[Value]) -> Value {
    json!({"resourceSpans": [{"scopeSpans": [{"scope": {"name": scope}, "spans": spans}]}]})
}

/// One export a span, the last to start first.
pub fn write(home: &Home, scope: &str, spans: &[Value]) {
    home.write("trace.jsonl", lines(&spans.chunks(1).rev().map(|span| export(scope, span)).collect::<Vec<_>>()));
}

pub fn text(role: &str, content: &str) -> Value {
    json!({"role": role, "parts": [{"type": "text", "content": content}]})
}

pub fn agent(place: (u8, u8, u8), name: &str) -> Value {
    span(place, "invoke_agent", json!({"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}))
}

/// The attributes of a GenAI model span.
pub fn request(agent: &str, input: &[Value], output: Value, tool: &str) -> Value {
    json!({"gen_ai.operation.name": "chat", "gen_ai.agent.name": agent, "gen_ai.usage.input_tokens": 100 * input.len(),
           "gen_ai.system_instructions": [{"type": "text", "content": format!("You are the {agent}.")}],
           "gen_ai.input.messages": input, "gen_ai.output.messages": [output], "gen_ai.tool.definitions": [{"name": tool}]})
}

/// A lead runs an auditor as a tool. `change` is applied to the attributes of each model span.
pub fn called_as_a_tool(change: impl Fn(&mut Value)) -> Vec<Value> {
    let chat = |id, parent, mut attributes: Value| {
        change(&mut attributes);
        span((id, parent, id), "chat", attributes)
    };
    let call = |id, name, arguments| json!({"role": "assistant", "parts": [{"type": "tool_call", "id": id, "name": name, "arguments": arguments}]});
    let result =
        |id, text| json!({"role": "tool", "parts": [{"type": "tool_call_response", "id": id, "response": text}]});
    let lead = [text("user", "Audit the fines."), call("c1", "ask", json!({"brief": TASK})), result("c1", "One bug.")];
    let child =
        [text("user", TASK), call("c2", "file_report", json!({})), result("c2", "Unknown tool name: 'file_report'")];
    vec![
        agent((1, 0, 9), "lead"),
        chat(2, 1, request("lead", &lead[..1], lead[1].clone(), "ask")),
        span(
            (3, 1, 7),
            "execute_tool",
            json!({"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "ask", "gen_ai.tool.call.id": "c1"}),
        ),
        agent((4, 3, 7), "auditor"),
        chat(5, 4, request("auditor", &child[..1], child[1].clone(), "read")),
        chat(6, 4, request("auditor", &child, text("assistant", "One bug."), "read")),
        chat(8, 1, request("lead", &lead, text("assistant", "Done."), "ask")),
    ]
}

pub fn story(home: &Home) {
    write(home, "pydantic-ai", &called_as_a_tool(|_| {}));
}

/// The attributes of an OpenInference model span, whose messages are a role and a text.
pub fn flattened(input: &[(&str, &str)], reply: &str) -> Value {
    let mut attributes = json!({"openinference.span.kind": "LLM"});
    for (list, messages) in [("input", input), ("output", &[("assistant", reply)])] {
        for (number, (role, text)) in messages.iter().enumerate().rev() {
            let key = |name| format!("llm.{list}_messages.{number}.message.{name}");
            attributes[key("role")] = (*role).into();
            attributes[key("content")] = (*text).into();
            attributes[key("contents.0.message_content.text")] = (*text).into();
        }
    }
    attributes
}
