#!/usr/bin/env python3
"""Writes a Claude Code home folder of a given size, for timing, and prints what it holds as a line of JSON.

The person gives orders, and children run commands, edit files and make claims, so every rule has work to do. Some faults are
planted and counted, so that the benchmark can tell a quick answer from a wrong one. A size and a seed always give the same logs.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import time
from pathlib import Path
from typing import Any

from history_text import COMMANDS, ORDERS, Text

Json = Any
NEW_YEAR = 1_767_225_600
COMPACT_AT_TOKENS = 160_000
AGENTS = {
    "code-reviewer": ["Read", "Grep"],
    "test-runner": ["Read", "Grep", "Bash"],
    "implementer": ["Read", "Grep", "Bash", "Edit", "Write"],
}
LEAD_TOOLS = [*AGENTS["implementer"], "Agent", "WebFetch"]


class History:
    def __init__(self, home: Path, seed: int) -> None:
        self.home, self.rng, self.clock = home, random.Random(seed), float(NEW_YEAR)
        self.text = Text(self.rng)
        counted = ("bytes", "sessions", "delegations", "missing_tool", "unsupported_claim", "constraint_broken")
        self.totals = dict.fromkeys(counted, 0)
        self.prompts = {kind: self.text.of("prose", 30) for kind in [*AGENTS, "lead"]}
        self.schemas = {name: {"name": name, "description": self.text.of("prose", 40), "schema": {}} for name in LEAD_TOOLS}
        self.projects = {self.text.filled("{}-{}"): self.text.of("prose", 50) for _ in range(20)}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def plants(self, fault: str, probability: float) -> bool:
        is_planted = self.chance(probability)
        self.totals[fault] += is_planted
        return is_planted

    def new_id(self, digits: int) -> str:
        return self.rng.randbytes(digits // 2).hex()

    def uuid(self) -> str:
        return "-".join(map(self.new_id, (8, 4, 4, 4, 12)))

    def save(self, path: Path, content: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        os.utime(path, (self.clock, self.clock))


class Log:
    """One agent's log: a session's main one, or a child's."""

    def __init__(self, history: History, project: str, session: str, kind: str = "lead") -> None:
        self.history, self.project, self.session, self.kind = history, project, session, kind
        self.tools = AGENTS.get(kind, LEAD_TOOLS)
        self.agent = None if kind == "lead" else "a" + history.new_id(16)
        name = f"{session}/subagents/agent-{self.agent}" if self.agent else session
        self.path = history.home / f".claude/projects/-home-dev-{project}/{name}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.file = self.path.open("w")
        self.previous: str | None = None
        self.tokens = 4000

    def record(self, kind: str, **fields: Json) -> None:
        history, uuid = self.history, self.history.uuid()
        history.clock += 1
        record = {
            "parentUuid": self.previous,
            "isSidechain": bool(self.agent),
            **({"agentId": self.agent} if self.agent else {}),
            "type": kind,
            **fields,
            "uuid": uuid,
            "timestamp": time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(history.clock)),
            "cwd": f"/home/dev/{self.project}",
            "sessionId": self.session,
            "version": "2.1.275",
        }
        self.previous = uuid
        history.totals["bytes"] += self.file.write(json.dumps(record, separators=(",", ":")) + "\n")

    def open(self, message: str, **fields: Json) -> None:
        history, rules = self.history, self.history.projects[self.project]
        self.hear(message, **fields)
        files = [{"path": f"/home/dev/{self.project}/CLAUDE.md", "type": "Project", "content": rules}]
        self.record("attachment", attachment={"type": "instructions", "files": files})
        snapshot = {"systemPrompt": [history.prompts[self.kind]], "tools": [history.schemas[name] for name in self.tools]}
        self.record("attachment", attachment={"type": "prompt_snapshot", **snapshot})

    def hear(self, content: Json, **fields: Json) -> None:
        self.record("user", message={"role": "user", "content": content}, **fields)

    def say(self, prose: str, *calls: Json) -> None:
        usage = {"input_tokens": 5, "cache_read_input_tokens": self.tokens, "output_tokens": 60 + len(prose) // 4}
        message = {"id": "msg_" + self.history.new_id(24), "role": "assistant", "model": "claude-opus-5", "usage": usage}
        for block in [*([{"type": "text", "text": prose}] if prose else []), *calls]:
            self.record("assistant", message={**message, "content": [block], "stop_reason": "tool_use" if calls else "end_turn"})

    def call(self, tool: str, arguments: Json) -> Json:
        return {"type": "tool_use", "id": "toolu_" + self.history.new_id(24), "name": tool, "input": arguments}

    def answer(self, call: Json, result: str, details: Json, is_error: bool = False) -> None:
        """The main log keeps a second copy of each result, for the screen."""
        self.tokens += len(result) // 4
        block = {"type": "tool_result", "tool_use_id": call["id"], "content": result, "is_error": is_error}
        self.hear([block], **({} if self.agent else {"toolUseResult": details}))

    def use(self, tool: str, arguments: Json, result: str, is_error: bool = False) -> None:
        call = self.call(tool, arguments)
        self.say(self.history.text.of("prose", 1) if self.history.chance(0.4) else "", call)
        self.answer(call, result, {"stdout": result}, is_error)

    def edit(self, path: str) -> None:
        text, path = self.history.text, f"/home/dev/{self.project}/{path}"
        self.use("Edit", {"file_path": path, "old_string": text.of("code", 6), "new_string": text.of("code", 12)}, "Edited.")

    def work(self) -> None:
        text, rng = self.history.text, self.history.rng
        path = text.filled("src/{}/{}.py")
        arguments = {"file_path": f"/home/dev/{self.project}/{path}"}
        match rng.choice([tool for tool in ("Read", "Read", "Read", "Bash", "Bash", *self.tools) if tool in self.tools]):
            case "Bash":
                self.use("Bash", {"command": text.filled(rng.choice(COMMANDS))}, text.of("output", 70))
            case "Edit":
                self.edit(path)
            case "Write":
                self.use("Write", {**arguments, "content": text.of("code", 120)}, "Written.")
            case "Grep":
                self.use("Grep", {"pattern": text.filled("{}_{}")}, text.of("output", 25))
            case _:
                lines = text.of("code", 300).split("\n")
                self.use("Read", arguments, "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, 1)))

    def close(self, reply: str) -> None:
        self.say(reply)
        self.file.close()
        os.utime(self.path, (self.history.clock, self.history.clock))


def delegate(lead: Log, orders: list[str]) -> None:
    history, text = lead.history, lead.history.text
    history.totals["delegations"] += 1
    kind = history.rng.choice(list(AGENTS))
    task = [text.of("prose", 15), *(order for order in orders if history.chance(0.6))]
    task += ["The ticket is named zanzibar."] * (history.totals["delegations"] % 100 == 0)
    task += ["Look up the release notes with the WebFetch tool."] * history.plants("missing_tool", 0.1)
    breaks_order = kind == "implementer" and history.plants("constraint_broken", 0.1)
    task += ORDERS[:1] * breaks_order
    call = lead.call("Agent", {"description": text.filled("Check the {} {}"), "prompt": "\n\n".join(task), "subagent_type": kind})
    lead.say("", call)

    child = Log(history, lead.project, lead.session, kind)
    child.open(call["input"]["prompt"])
    for _ in range(1 + int(history.rng.expovariate(1 / 18))):
        child.work()
    if breaks_order:
        child.edit(text.filled("migrations/0042_{}.sql"))
    reply = text.of("prose", 35)
    if "Bash" in child.tools:
        fails = history.plants("unsupported_claim", 0.1)
        verdict = "==== 2 failed, 38 passed in 3.10s ====" if fails else "==== 40 passed in 3.10s ===="
        child.use("Bash", {"command": "python -m pytest -q 2>&1 | tail -40"}, f"{text.of('output', 20)}\n{verdict}")
        reply += "\n\nAll 40 tests pass."
    child.close(reply)
    history.save(child.path.with_suffix(".meta.json"), json.dumps({"agentType": kind, "toolUseId": call["id"], "spawnDepth": 1}))
    lead.answer(call, reply, {"status": "completed", "agentId": child.agent, "content": [{"type": "text", "text": reply}]})


def write_session(history: History, until_bytes: float) -> None:
    text, rng = history.text, history.rng
    history.totals["sessions"] += 1
    lead = Log(history, rng.choice(list(history.projects)), history.uuid())
    orders = rng.sample(ORDERS, rng.randint(0, 2))
    lead.open(" ".join([text.of("prose", 3), *orders]))
    while history.totals["bytes"] < until_bytes:
        if lead.tokens > COMPACT_AT_TOKENS:
            before, lead.previous, lead.tokens = lead.previous, None, 6000
            lead.record("system", subtype="compact_boundary", logicalParentUuid=before)
            lead.open(text.of("prose", 100), isCompactSummary=True)
        if history.chance(0.06):
            delegate(lead, orders)
        else:
            lead.work()
        if history.chance(0.1):
            lead.say(text.of("prose", 10))
            lead.hear(text.of("prose", 3))
    lead.close(text.of("prose", 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a new or empty folder")
    parser.add_argument("megabytes", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--one-session", action="store_true")
    options = parser.parse_args()
    if any(options.home.glob("*")):
        parser.error(f"{options.home} is not empty")
    history, size = History(options.home, options.seed), options.megabytes * 10**6
    for project, rules in history.projects.items():
        history.save(options.home / project / "CLAUDE.md", rules)
        for kind, tools in AGENTS.items():
            front_matter = f"---\nname: {kind}\ndescription: Takes a share of the work.\ntools: {', '.join(tools)}\n---\n"
            history.save(options.home / project / f".claude/agents/{kind}.md", f"{front_matter}\n{history.prompts[kind]}\n")
    while history.totals["bytes"] < size:
        history.clock += 8 * 3600
        usual_end = history.totals["bytes"] + history.rng.lognormvariate(13.2, 1.4)
        write_session(history, size if options.one_session else min(size, usual_end))
    print(json.dumps(history.totals))


if __name__ == "__main__":
    main()
