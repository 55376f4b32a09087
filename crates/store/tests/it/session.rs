//! Writes sessions in the shape of a Claude Code release that records no definitions, so that they come from disk.

use serde_json::{Value, json};
use told_core::Timestamp;

pub const DAY: i64 = 86_400;
/// When sessions start unless they say otherwise: 2 March 2026, a Monday.
pub const START: i64 = 1_772_442_000;

/// The records of a session and its children, in the order of writing.
#[derive(Clone)]
pub struct Session {
    pub id: String,
    project: String,
    now: i64,
    /// The agents at work, outermost first: the call that spawned each, and its last record.
    stack: Vec<(Option<String>, Option<String>)>,
    /// Each line, with its file's path in the home folder.
    pub lines: Vec<(String, String)>,
}

impl Session {
    pub fn new(number: usize, project: &str) -> Self {
        let id = format!("{number:08x}-0000-4000-8000-000000000000");
        Self { id, project: project.into(), now: START + number as i64, stack: vec![(None, None)], lines: Vec::new() }
    }

    pub fn later(mut self, seconds: i64) -> Self {
        self.now += seconds;
        self
    }

    pub fn person(self, text: &str) -> Self {
        self.record("user", json!({"role": "user", "content": text}), Value::Null)
    }

    pub fn says(self, text: &str) -> Self {
        self.assistant(json!({"type": "text", "text": text}), "end_turn")
    }

    pub fn reads(self, file: &str, text: &str) -> Self {
        self.calls("Read", json!({"file_path": file}), text)
    }

    pub fn calls(self, tool: &str, input: Value, text: &str) -> Self {
        let id = format!("toolu_read{}", self.fresh_id());
        let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.assistant(call, "tool_use").result(&id, text, Value::Null)
    }

    /// Starts a child, whose work follows until `reports`.
    pub fn spawns(mut self, id: &str, agent: &str, task: &str) -> Self {
        let input = json!({"description": "Look into it", "prompt": task, "subagent_type": agent});
        self = self.assistant(json!({"type": "tool_use", "id": id, "name": "Agent", "input": input}), "tool_use");
        let meta =
            json!({"agentType": agent, "description": "Look into it", "toolUseId": id, "spawnDepth": self.stack.len()});
        self.stack.push((Some(id.into()), None));
        self.lines.push((self.log().replace(".jsonl", ".meta.json"), meta.to_string()));
        self.person(task)
    }

    pub fn reports(mut self, report: &str) -> Self {
        self = self.says(report);
        let call = self.stack.pop().and_then(|(child, _)| child).expect("a child is at work");
        let summary =
            json!({"status": "completed", "agentId": agent_id(&call), "content": [{"type": "text", "text": report}]});
        self.result(&call, report, summary)
    }

    pub fn delegates(self, id: &str, agent: &str, task: &str, report: &str) -> Self {
        self.spawns(id, agent, task).reports(report)
    }

    /// The session as a fork copies it: the main log's records under another id, without the children's logs.
    pub fn forked(&self, number: usize) -> Self {
        let mut fork = Self { now: self.now, stack: self.stack.clone(), ..Self::new(number, &self.project) };
        let main = self.lines.iter().filter(|(path, _)| *path == self.log());
        fork.lines = main.map(|(_, line)| (fork.log(), line.replace(&self.id, &fork.id))).collect();
        fork
    }

    /// The log of the agent that is at work.
    pub fn log(&self) -> String {
        match self.stack.last() {
            Some((Some(call), _)) => self.child_log(call),
            _ => format!("{}.jsonl", self.stem()),
        }
    }

    pub fn child_log(&self, call: &str) -> String {
        format!("{}/subagents/agent-{}.jsonl", self.stem(), agent_id(call))
    }

    fn stem(&self) -> String {
        format!(".claude/projects/-home-dev-{}/{}", self.project, self.id)
    }

    fn fresh_id(&self) -> String {
        format!("{}{:06}", &self.id[..8], self.lines.len())
    }

    fn assistant(self, block: Value, stop_reason: &str) -> Self {
        let usage = json!({"input_tokens": 900 + self.lines.len(), "output_tokens": 20});
        let message = json!({"id": format!("msg_{}", self.fresh_id()), "role": "assistant", "model": "claude-opus-4-8",
            "content": [block], "stop_reason": stop_reason, "usage": usage});
        self.record("assistant", message, Value::Null)
    }

    fn result(self, call: &str, text: &str, summary: Value) -> Self {
        let block = json!({"type": "tool_result", "tool_use_id": call, "content": [{"type": "text", "text": text}]});
        self.record("user", json!({"role": "user", "content": [block]}), summary)
    }

    fn record(mut self, kind: &str, message: Value, summary: Value) -> Self {
        self.now += 2;
        let (uuid, log) = (self.fresh_id(), self.log());
        let (child, last) = self.stack.last_mut().expect("the lead is always there");
        let mut record = json!({"parentUuid": last.replace(uuid.clone()), "isSidechain": child.is_some(), "type": kind,
            "message": message, "uuid": uuid, "timestamp": Timestamp::from_second(self.now).unwrap(),
            "cwd": format!("/home/dev/{}", self.project), "sessionId": self.id, "version": "2.1.210"});
        if let Some(call) = child {
            record["agentId"] = json!(agent_id(call));
        }
        if !summary.is_null() {
            record["toolUseResult"] = summary;
        }
        self.lines.push((log, record.to_string() + "\n"));
        self
    }
}

fn agent_id(call: &str) -> String {
    format!("a{}", &blake3::hash(call.as_bytes()).to_hex()[..16])
}

/// Sentences that share no run of words with those of another topic.
pub fn prose(topic: &str, sentences: usize) -> String {
    let sentence =
        |number| format!("Entry {number} of {topic} is checked against {topic} ledger page {} daily.", number * 7);
    (0..sentences).map(sentence).collect::<Vec<_>>().join(" ")
}
