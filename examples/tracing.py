"""Writes what `told` needs to know about a hand-written orchestrator, as OTLP JSON. Standard library only.

Copy this file, or set the same attributes with the OpenTelemetry SDK: docs/tracing.md lists them.
"""

from __future__ import annotations

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TextIO

Json = dict[str, Any]


class Tracer:
    """One trace, which `told` shows as one run."""

    def __init__(self, output: TextIO, service: str) -> None:
        self.output, self.service = output, service
        self.trace_id = secrets.token_hex(16)
        self.current: ContextVar[str] = ContextVar("span", default="")

    @contextmanager
    def span(self, name: str, attributes: Json) -> Iterator[Json]:
        """A span inside the current one. Attributes may be added until it ends."""
        span: Json = {"traceId": self.trace_id, "spanId": secrets.token_hex(8), "parentSpanId": self.current.get()}
        span |= {"name": name, "startTimeUnixNano": str(time.time_ns())}
        outer = self.current.set(span["spanId"])
        try:
            yield attributes
        except BaseException as error:
            span["status"] = {"code": 2, "message": str(error)}
            raise
        finally:
            self.current.reset(outer)
            span |= {"endTimeUnixNano": str(time.time_ns()), "attributes": encoded(attributes)}
            resource = {"attributes": encoded({"service.name": self.service})}
            export = {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": [span]}]}]}
            print(json.dumps(export), file=self.output, flush=True)

    def agent(self, name: str) -> Any:
        """Wrap each run of an agent in this."""
        return self.span(f"invoke_agent {name}", {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name})

    def chat(self, model: str, system: str, messages: list[Json], tools: list[Json]) -> Any:
        """Wrap each model call in this, and set `gen_ai.output.messages` before it ends."""
        attributes = {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": model,
            "gen_ai.system_instructions": [{"type": "text", "content": system}],
            "gen_ai.input.messages": list(messages),
            "gen_ai.tool.definitions": tools,
        }
        return self.span(f"chat {model}", attributes)

    def tool(self, name: str, call_id: str) -> Any:
        """Wrap each tool call in this. An agent that runs inside it is the caller's child."""
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.call.id": call_id}
        return self.span(f"execute_tool {name}", attributes)


def encoded(attributes: Json) -> list[Json]:
    def value(plain: Any) -> Json:
        if isinstance(plain, int):
            return {"intValue": str(plain)}
        return {"stringValue": plain if isinstance(plain, str) else json.dumps(plain)}

    return [{"key": key, "value": value(plain)} for key, plain in attributes.items()]
