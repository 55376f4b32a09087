"""Writes the same made-up sessions in each harness's format. Every writer takes a folder and one session."""

from __future__ import annotations

import json
import random
import sqlite3
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PROJECT, TIME, MILLISECONDS = "/home/dev/depot", "2027-01-02T08:00:00.000Z", 1798876800000
WORDS = "parcel label route depot driver scan weight zone queue retry manifest invoice shelf van slot customs".split()
dice = random.Random(1)


def prose(words: int) -> str:
    return " ".join(dice.choices(WORDS, k=words)) + "."


LINES = [f'    {dice.choice(WORDS)}_{n} = find("{prose(3)}", {dice.choice(WORDS)}, limit={n})' for n in range(5000)]
VENDOR_PROMPT = "\n".join(prose(12) for _ in range(230))
TOOLS = [{"type": "function", "name": name, "description": prose(60), "parameters": {}} for name in ["read", "task", *WORDS[:6]]]


def new_id() -> str:
    return str(uuid.UUID(int=dice.getrandbits(128)))


@dataclass
class Agent:
    """Each step is a sentence and a call, which either reads a file or runs a child."""

    task: str
    steps: list[tuple[str, str | Agent]]
    report: str = field(default_factory=lambda: prose(150))
    id: str = field(default_factory=new_id)

    def calls(self) -> Iterator[tuple[str, str, Agent | None, str]]:
        for number, (said, work) in enumerate(self.steps):
            child = work if isinstance(work, Agent) else None
            yield f"call_{self.id[:13]}_{number}", said, child, child.report if child else str(work)


def session(children: int, reads: int) -> Agent:
    def reading(count: int) -> list[tuple[str, str | Agent]]:
        return [(prose(20), "\n".join(dice.choices(LINES, k=dice.randint(10, 130)))) for _ in range(count)]

    rounds = ([*reading(reads), (prose(20), Agent(prose(120), reading(reads)))] for _ in range(children))
    return Agent(prose(30), [step for steps in rounds for step in steps])


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def append(path: Path, records: list[Json]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(compact(record) + "\n" for record in records)


def codex(home: Path, agent: Agent, parent: Agent | None = None) -> None:
    def message(role: str, text: str) -> tuple[str, Json]:
        return "response_item", {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent.id, "depth": 1}}} if parent else "cli"
    meta = {"id": agent.id, "cwd": PROJECT, "cli_version": "0.130.0", "source": source, "base_instructions": {"text": VENDOR_PROMPT}}
    records = [("session_meta", meta), ("event_msg", {"type": "task_started", "turn_id": new_id()}), message("user", agent.task)]
    for call, said, child, result in agent.calls():
        name, arguments = ("spawn_agent", {"message": child.task}) if child else ("exec_command", {"cmd": f"cat {call}.py"})
        records += [
            message("assistant", said),
            ("response_item", {"type": "function_call", "call_id": call, "name": name, "arguments": compact(arguments)}),
            ("event_msg", {"type": "token_count", "info": {"last_token_usage": {"input_tokens": 9000, "output_tokens": 40}}}),
            ("response_item", {"type": "function_call_output", "call_id": call, "output": compact({"agent_id": child.id}) if child else result}),
        ]
        if child:
            codex(home, child, agent)
            notice = compact({"agent_path": child.id, "status": {"completed": result}})
            records.append(message("user", f"<subagent_notification>\n{notice}\n</subagent_notification>"))
    records += [message("assistant", agent.report), ("event_msg", {"type": "task_complete", "last_agent_message": agent.report})]
    path = home / f".codex/sessions/2027/01/02/rollout-2027-01-02T08-00-00-{agent.id}.jsonl"
    append(path, [{"timestamp": TIME, "type": kind, "payload": payload} for kind, payload in records])


def gemini(home: Path, agent: Agent, parent: Agent | None = None) -> None:
    records: list[Json] = [{"sessionId": agent.id, "projectHash": "0", "startTime": TIME, "kind": "subagent" if parent else "main"}]
    records.append({"id": new_id(), "timestamp": TIME, "type": "user", "content": [{"text": agent.task}]})
    for call, said, child, result in agent.calls():
        name, arguments = ("invoke_agent", {"agent_name": "generalist", "prompt": child.task}) if child else ("read_file", {"file_path": call})
        response = [{"functionResponse": {"id": call, "name": name, "response": {"output": result}}}]
        reply = {"id": new_id(), "timestamp": TIME, "type": "gemini", "content": said, "tokens": {"input": 9000, "output": 40}}
        asked = {"id": call, "name": name, "args": arguments, "status": "scheduled", "description": TOOLS[0]["description"]}
        done = {**asked, "status": "success", "result": response, **({"agentId": child.id} if child else {})}
        records += [reply, {**reply, "toolCalls": [asked]}, {**reply, "toolCalls": [done]}, {"$set": {"lastUpdated": TIME}}]
        records.append({"id": new_id(), "timestamp": TIME, "type": "user", "content": response})
        if child:
            gemini(home, child, agent)
    name = f"{parent.id}/{agent.id}" if parent else f"session-2027-01-02T08-00-{agent.id[:8]}"
    append(home / f".gemini/tmp/depot/chats/{name}.jsonl", records)


SCHEMA = """
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, title text, version text, time_created integer, time_updated integer);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_session ON part (session_id);
"""


def opencode(home: Path, top: Agent) -> None:
    def write(agent: Agent, parent: Agent | None) -> None:
        database.execute("INSERT INTO session VALUES (?, ?, ?, '', '1.19.5', ?, ?)", (agent.id, parent and parent.id, PROJECT, MILLISECONDS, MILLISECONDS))
        messages: list[tuple[str, list[Json]]] = [("user", [{"type": "text", "text": agent.task}])]
        for call, said, child, result in agent.calls():
            state = {"status": "completed", "input": {"filePath": call}, "output": result, "metadata": {"display": {"text": result}}}
            if child:
                write(child, agent)
                state |= {"input": {"subagent_type": "general", "prompt": child.task}, "metadata": {"sessionId": child.id}}
            tool = {"type": "tool", "tool": "task" if child else "read", "callID": call, "state": state}
            messages.append(("assistant", [{"type": "step-start"}, {"type": "text", "text": said}, tool, {"type": "step-finish"}]))
        for number, (role, parts) in enumerate([*messages, ("assistant", [{"type": "text", "text": agent.report}])]):
            at, message = MILLISECONDS + number, f"msg_{agent.id[:13]}{number:08}"
            data = {"role": role, "agent": "general", "time": {"created": at, "completed": at}, "tokens": {"input": 9000, "output": 40}}
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (message, agent.id, at, at, compact(data)))
            rows = [(f"prt_{message[4:]}{place}", message, agent.id, at, at, compact(part)) for place, part in enumerate(parts)]
            database.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", rows)

    (home / ".local/share/opencode").mkdir(parents=True, exist_ok=True)
    with sqlite3.connect(home / ".local/share/opencode/opencode.db") as database:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + SCHEMA)
        write(top, None)
    database.close()


def otlp(home: Path, top: Agent) -> None:
    """Each request repeats the conversation, which the parent trims as it grows."""
    spans: list[Json] = []
    clock = iter(range(MILLISECONDS * 10**6, 2**63, 10**7))

    def span(id: str, parent: str, start: int, attributes: Json) -> None:
        pairs = [{"key": f"gen_ai.{key}", "value": {"stringValue": value if isinstance(value, str) else compact(value)}} for key, value in attributes.items()]
        ids = {"traceId": top.id.replace("-", ""), "spanId": id, "parentSpanId": parent}
        spans.append({**ids, "name": attributes["operation.name"], "startTimeUnixNano": str(start), "endTimeUnixNano": str(next(clock)), "attributes": pairs})

    def run(agent: Agent, parent: str) -> None:
        def chat(*parts: Json) -> None:
            reply = {"role": "assistant", "parts": parts}
            span(new_id()[-12:], own, next(clock), {"operation.name": "chat", "input.messages": messages, "output.messages": [reply], "tool.definitions": TOOLS})
            messages.append(reply)

        own, start = agent.id[-12:], next(clock)
        messages: list[Json] = [{"role": "user", "parts": [{"type": "text", "content": agent.task}]}]
        for call, said, child, result in agent.calls():
            name, tool = "task" if child else "read", new_id()[-12:]
            chat({"type": "text", "content": said}, {"type": "tool_call", "id": call, "name": name, "arguments": {"input": child.task if child else call}})
            called = next(clock)
            if child:
                run(child, tool)
            span(tool, own, called, {"operation.name": "execute_tool", "tool.name": name, "tool.call.id": call, "tool.call.result": result})
            messages.append({"role": "tool", "parts": [{"type": "tool_call_response", "id": call, "response": result}]})
            if len(messages) > 60:
                del messages[1:-10]
        chat({"type": "text", "content": agent.report})
        span(own, parent, start, {"operation.name": "invoke_agent", "agent.name": "reader" if parent else "lead"})

    run(top, "")
    append(home / "trace.jsonl", [{"resourceSpans": [{"scopeSpans": [{"spans": spans[at : at + 20]}]}]} for at in range(0, len(spans), 20)])
