//! Writes logs in Claude Code's shapes.

use super::super::{Home, PROJECT, START_MILLISECONDS, lines};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicI64, Ordering};
use told_core::Timestamp;

pub const SESSION: &str = "11111111-0000-4000-8000-000000000000";
pub const FOLDER: &str = ".claude/projects/-home-dev-app";

/// Records are timed in the order in which a test writes them, across all of its logs.
static CLOCK: AtomicI64 = AtomicI64::new(0);

#[derive(Clone)]
pub struct Log {
    pub records: Vec<Value>,
    /// The record that the next one hangs off.
    pub tip: Value,
    pub common: Value,
    agent: Option<String>,
}

pub fn call_id(name: &str) -> String {
    format!("toolu_{name:_<12}")
}

impl Log {
    pub fn lead(version: &str) -> Self {
        let common = json!({"isSidechain": false, "cwd": PROJECT, "sessionId": SESSION, "version": version});
        Self { records: Vec::new(), tip: Value::Null, common, agent: None }
    }

    pub fn child(&self, agent: &str) -> Self {
        let mut common = self.common.clone();
        (common["isSidechain"], common["agentId"]) = (true.into(), agent.into());
        Self { records: Vec::new(), tip: Value::Null, common, agent: Some(agent.into()) }
    }

    pub fn record(&mut self, kind: &str, fields: Value) -> &mut Self {
        let tick = CLOCK.fetch_add(1, Ordering::Relaxed);
        let at = Timestamp::from_millisecond(START_MILLISECONDS + tick * 1000).unwrap();
        let mut record = json!({"parentUuid": self.tip, "type": kind, "uuid": format!("u{tick}"), "timestamp": at});
        for extra in [&self.common, &fields] {
            record.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        }
        self.tip = record["uuid"].clone();
        self.records.push(record);
        self
    }

    /// Sets a field of the last record.
    pub fn with(&mut self, pointer: &str, value: Value) -> &mut Self {
        *pointer.split('/').fold(self.records.last_mut().unwrap(), |inner, key| &mut inner[key]) = value;
        self
    }

    pub fn hears(&mut self, text: &str) -> &mut Self {
        self.record("user", json!({"message": {"role": "user", "content": text}}))
    }

    pub fn says(&mut self, text: &str) -> &mut Self {
        self.reply(json!({"type": "text", "text": text}), "end_turn")
    }

    pub fn calls(&mut self, id: &str, tool: &str, input: Value) -> &mut Self {
        self.reply(json!({"type": "tool_use", "id": call_id(id), "name": tool, "input": input}), "tool_use")
    }

    pub fn gets(&mut self, id: &str, text: &str) -> &mut Self {
        let block = json!({"type": "tool_result", "tool_use_id": call_id(id), "content": text});
        self.record("user", json!({"message": {"role": "user", "content": [block]}}))
    }

    pub fn fails(&mut self, id: &str, error: &str) -> &mut Self {
        self.gets(id, error).records.last_mut().unwrap()["message"]["content"][0]["is_error"] = true.into();
        self
    }

    pub fn reads(&mut self, id: &str, text: &str) -> &mut Self {
        self.calls(id, "Read", json!({"file_path": format!("{id}.txt")})).gets(id, text)
    }

    pub fn spawns(&mut self, id: &str, agent_type: &str, task: &str) -> &mut Self {
        self.calls(id, "Agent", json!({"description": "Look", "prompt": task, "subagent_type": agent_type}))
    }

    pub fn receives(&mut self, id: &str, agent: &str, report: &str) -> &mut Self {
        self.gets(id, &format!("{report}\nagentId: {agent} (to continue it)"))
            .with("toolUseResult", json!({"status": "completed", "agentId": agent}))
    }

    pub fn launches(&mut self, id: &str, agent: &str) -> &mut Self {
        self.gets(id, "Under way.").with("toolUseResult", json!({"status": "async_launched", "agentId": agent}))
    }

    pub fn is_notified(&mut self, agent: &str, status: &str, result: &str) -> &mut Self {
        self.hears(&format!(
            "<task-notification>\n<task-id>{agent}</task-id>\n<status>{status}</status>\n<result>{result}</result>\n</task-notification>"
        ))
    }

    pub fn attaches(&mut self, attachment: Value, rendered: Option<&str>) -> &mut Self {
        self.record(
            "attachment",
            json!({"attachment": attachment, "rendered": rendered.map(|text| [json!({"content": text})])}),
        )
    }

    pub fn snapshot(&mut self, system: &[&str], tools: &[&str]) -> &mut Self {
        let tool =
            |name: &&str| json!({"name": name, "schema": {"name": name, "description": "A tool.", "input_schema": {}}});
        let tools: Vec<Value> = tools.iter().map(tool).collect();
        self.attaches(json!({"type": "prompt_snapshot", "systemPrompt": system, "tools": tools}), None)
    }

    /// A boundary and a summary. The last `preserved` records stay in view.
    pub fn compacts(&mut self, summary: &str, preserved: usize) -> &mut Self {
        let head = self.records.iter().rev().take(preserved).next_back().map(|head| head["uuid"].clone());
        let segment = head.map(|head| json!({"headUuid": head, "tailUuid": self.tip}));
        let logical = self.tip.take();
        let boundary = json!({
            "subtype": "compact_boundary", "logicalParentUuid": logical, "compactMetadata": {"preservedSegment": segment}
        });
        self.record("system", boundary).hears(summary).with("isCompactSummary", true.into())
    }

    /// A spawn, a child that only answers, and the result.
    pub fn delegates(&mut self, home: &Home, id: &str, agent_type: &str, task: &str) -> &mut Self {
        let agent = format!("a{:x}", CLOCK.fetch_add(1, Ordering::Relaxed));
        self.spawns(id, agent_type, task).child(&agent).hears(task).says("Done.").save(home);
        self.receives(id, &agent, "Done.")
    }

    pub fn path(&self) -> String {
        let session = self.common["sessionId"].as_str().unwrap();
        match &self.agent {
            Some(agent) => format!("{FOLDER}/{session}/subagents/agent-{agent}.jsonl"),
            None => format!("{FOLDER}/{session}.jsonl"),
        }
    }

    pub fn save(&mut self, home: &Home) -> &mut Self {
        home.write_later(&self.path(), lines(&self.records));
        self
    }

    pub fn meta(&mut self, home: &Home, meta: Value) -> &mut Self {
        home.write_later(&self.path().replace(".jsonl", ".meta.json"), meta.to_string());
        self
    }

    fn reply(&mut self, block: Value, stop_reason: &str) -> &mut Self {
        let id = format!("msg{}", CLOCK.fetch_add(1, Ordering::Relaxed));
        let usage = json!({"input_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 95, "output_tokens": 20});
        self.record("assistant", json!({"message": {"id": id, "model": "big-1", "content": [block], "stop_reason": stop_reason, "usage": usage}}))
    }
}
