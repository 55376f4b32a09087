#!/usr/bin/env python3
"""Five stages look into an outage, one after another. The model is scripted, so it needs no key.

    python3 examples/mesh.py before > before.jsonl    every stage is handed the whole conversation
    python3 examples/mesh.py after > after.jsonl      every stage gets a brief, and the operator's note is left out
"""

from __future__ import annotations

import sys
from dataclasses import dataclass

from tracing import Json, Tracer

ALERT = "Label printing at the Leeds depot has been failing since 06:10. Find out why, and draft a notice for the drivers."
NOTE = "I stopped the log shipper from 06:20 to 06:30 to free up disk, so that hole in the logs means nothing."
METRICS = "\n".join(
    f"06:{minute:02} labels requested {210 + minute * 3}, printed {max(0, 330 - minute * 11)}, spool disk {min(100, 88 + minute)}% full"
    for minute in range(40)
)
LOGS = "\n".join(
    f"06:{minute:02}:{minute * 7 % 60:02} spooler could not write job {4100 + minute * 13}: no space left on device"
    for minute in [*range(12, 20), *range(31, 40)]
)
SOURCE = """def finish(job):
    printer.send(job.path)
    if not settings.KEEP_FOR_REPRINT:
        job.path.unlink()"""


@dataclass
class Stage:
    name: str
    system: str
    task: str
    reply: str
    tool: str | None = None
    result: str = ""
    reply_without_note: str | None = None


STAGES = [
    Stage("triage", "You take an alert and state its impact.", f"{ALERT}\n\n{NOTE}",
          "Printing fell away after 06:10 and stopped at 06:30, while the spool disk filled up.", "query_metrics", METRICS),
    Stage("log_reader", "You read service logs with the search_logs tool, and say only what they show.",
          "Read the spooler's logs from 06:10 to 06:40.",
          "Every failure is a full disk. The hole from 06:20 is the stopped shipper.", "search_logs", LOGS,
          reply_without_note="The spooler ran out of disk, then was down from 06:20 to 06:30: it logged nothing at all."),
    Stage("code_reader", "You explain code. Open it with the read_source tool.", "Find where spooled labels are deleted.",
          "They are never deleted while KEEP_FOR_REPRINT is on.", "read_source", SOURCE),
    Stage("sceptic", "You come to the evidence fresh and name the likeliest cause.", "What caused the outage?",
          "Labels kept for reprinting filled the spool disk."),
    Stage("writer", "You write short notices for drivers.", "Draft the notice.",
          "Labels are not printing at Leeds. Use the paper manifests until we write again."),
]


def text(role: str, content: str) -> Json:
    return {"role": role, "parts": [{"type": "text", "content": content}]}


def ask_model(stage: Stage, messages: list[Json]) -> Json:
    """Stands in for a real model: it calls the stage's tool once, then answers."""
    if stage.tool and messages[-1]["role"] == "user":
        call = {"type": "tool_call", "id": f"call_{stage.name}", "name": stage.tool, "arguments": {"depot": "leeds"}}
        return {"role": "assistant", "parts": [call]}
    knows_note = any(NOTE in part.get("content", "") for message in messages for part in message["parts"])
    return text("assistant", stage.reply if knows_note else stage.reply_without_note or stage.reply)


def run(tracer: Tracer, stage: Stage, messages: list[Json]) -> list[Json]:
    """Runs one stage to its answer, and returns its whole conversation."""
    tools = [{"type": "function", "name": stage.tool}] if stage.tool else []
    with tracer.agent(stage.name):
        while True:
            with tracer.chat("scripted", stage.system, messages, tools) as span:
                reply = ask_model(stage, messages)
                span["gen_ai.output.messages"] = [reply]
            messages = [*messages, reply]
            calls = [part for part in reply["parts"] if part["type"] == "tool_call"]
            if not calls:
                return messages
            for call in calls:
                with tracer.tool(call["name"], call["id"]):
                    result = {"type": "tool_call_response", "id": call["id"], "response": stage.result}
                messages = [*messages, {"role": "tool", "parts": [result]}]


def main(is_fixed: bool) -> None:
    tracer = Tracer(sys.stdout, service="depot-mesh")
    conversation: list[Json] = []
    with tracer.span("incident", {}):
        for stage in STAGES:
            if is_fixed and conversation:
                finding = conversation[-1]["parts"][0]["content"]
                conversation = run(tracer, stage, [text("user", f"{stage.task}\n\nKnown so far: {finding}")])
            else:
                conversation = run(tracer, stage, [*conversation, text("user", stage.task)])


if __name__ == "__main__":
    if sys.argv[1:] not in (["before"], ["after"]):
        sys.exit(__doc__)
    main(is_fixed=sys.argv[1] == "after")
