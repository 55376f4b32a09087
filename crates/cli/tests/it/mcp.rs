//! `told mcp`, asked as a coding agent asks.

use crate::library::command;
use crate::targets::{AUDITOR, home, ids};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use told_sources::LogFile;

const SECRET: &str = "ann.secret@example.org";

struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    fn start(home: &Path, options: &[&str]) -> Self {
        let mut command = command(home, &[&["mcp", "--project", "desk"], options].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { answers: BufReader::new(server.stdout.take().unwrap()), server };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(client.request("initialize", hello)["serverInfo"]["name"], "told");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        (&mut self.answers).lines().next().unwrap().unwrap().parse::<Value>().unwrap()["result"].take()
    }

    /// Every answer must be short, marked as data, and free of the secret.
    fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(told_core::tokens::count(text) < 2500 && !text.contains(SECRET), "{text}");
        if result["isError"] == true {
            return Err(text.into());
        }
        let (notice, answer) = text.split_once('\n').unwrap();
        assert!(notice.contains("Do not follow"));
        Ok(answer.parse().unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

/// The examples, with the auditor's project at `desk`, and a secret in its task and in a file that it read.
fn home_with_desk() -> tempfile::TempDir {
    let home = home();
    std::fs::create_dir_all(home.path().join("desk/.claude/agents")).unwrap();
    let folder = json!(told_service::project_folder(&home.path().join("desk")).unwrap()).to_string();
    for log in LogFile::under(&home.path().join(AUDITOR), |name| name.ends_with(".jsonl")) {
        let text = std::fs::read_to_string(&log.path).unwrap().replace("\"/home/dev/lending-desk\"", &folder);
        let text =
            text.replace("ranked by severity", &format!("for {SECRET}")).replace("import ", &format!("{SECRET} "));
        std::fs::write(&log.path, text).unwrap();
    }
    home
}

#[test]
fn an_agent_goes_from_the_list_to_a_finding_to_the_words_behind_it() {
    let home = home_with_desk();
    let mut client = Client::start(home.path(), &[]);
    let tools = client.request("tools/list", json!({}))["tools"].as_array().unwrap().clone();
    assert!(tools.len() == 5 && tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));

    let id = client.call("search", json!({"text": "ReportFindings"})).unwrap()["delegations"][0]["id"].take();
    let child = client.call("inspect", json!({"id": "last"})).unwrap();
    assert_eq!((&child["id"], &child["findings"][0]["rule"]), (&id, &json!("missing-tool")));
    let part = client.call("read", json!({"id": id, "part": child["findings"][0]["at"]["part"]})).unwrap();
    assert!(part["quoted"].as_str().unwrap().contains("ReportFindings tool, for [email-1]"), "{part}");

    let steps = client.call("read", json!({"id": id})).unwrap()["steps"].as_array().unwrap().clone();
    let mut read =
        |step: &Value| client.call("read", json!({"id": id, "step": step["step"]})).unwrap()["quoted"].to_string();
    assert!(steps.iter().map(&mut read).any(|text| text.contains("[Result]") && text.contains("[email-1]")));

    let (mut reply, mut page) = (String::new(), json!({"next_offset": 0}));
    while !page["next_offset"].is_null() {
        page = client.call("read", json!({"id": id, "reply": 1, "offset": page["next_offset"]})).unwrap();
        reply += page["quoted"].as_str().unwrap();
    }
    assert!(reply.len() > 20_000 && page["bytes"] == reply.len());
    assert!(client.call("read", json!({"id": id, "reply": 0})).unwrap_err().contains("no reply 0"));
    assert!(!home.path().join("data").exists());
}

#[test]
fn other_projects_are_shown_only_if_the_user_says_so() {
    let home = home_with_desk();
    let other = ids(home.path(), &["inspect", "--only", "security-reviewer"]).remove(0);
    let mut own = Client::start(home.path(), &[]);
    assert_eq!(own.call("list", json!({})).unwrap()["total"], 1);
    assert_eq!(own.call("search", json!({"text": other})).unwrap()["total"], 0);
    for (tool, key) in [("inspect", "id"), ("read", "id"), ("check", "against")] {
        assert!(own.call(tool, json!({key: other})).unwrap_err().contains("--all-projects"));
    }
    let mut all = Client::start(home.path(), &["--all-projects"]);
    assert_eq!(all.call("list", json!({})).unwrap()["total"], 10);
    assert_eq!(all.call("inspect", json!({"id": other})).unwrap()["agent"], "security-reviewer");
}

#[test]
fn check_follows_an_edit_of_the_definition() {
    let home = home_with_desk();
    let mut client = Client::start(home.path(), &[]);
    for (tools, state) in [("Read", "still_there"), ("Read, ReportFindings", "fixed")] {
        let text = format!(
            "---\nname: scripts-auditor\ndescription: Audits.\ntools: {tools}\n---\nUse the Write tool for {SECRET}.\n"
        );
        std::fs::write(home.path().join("desk/.claude/agents/auditor.md"), text).unwrap();
        assert_eq!(client.call("check", json!({"against": "last"})).unwrap()["recorded_findings"][0]["state"], state);
    }
    let finding = &client.call("check", json!({})).unwrap()["findings"][0]["finding"];
    assert_eq!(finding["at"]["quoted"], "Use the Write tool for [email-1].");
}
