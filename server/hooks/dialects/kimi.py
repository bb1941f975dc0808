"""Kimi Code. Nothing in a payload marks a sub-agent, so the guard reads Kimi's own log of the conversation."""

import glob
from pathlib import Path

from inner_life.server.hooks.dialect import Agent, Dialect
from inner_life.server.hooks.payload import HookEvent, Payload
from inner_life.server.hooks.transcripts import parse_record

_STARTS = ("subagent.spawned", "subagent.started")
_ENDS = ("subagent.completed", "subagent.failed", "subagent.cancelled")


class Kimi(Dialect):
    def context(self, event: HookEvent, text: str) -> Payload:
        return {"message": text}  # Any other JSON would reach the model raw.

    def calling_agent(self, event: HookEvent) -> Agent:
        """A call is surely the main agent's only while no sub-agent is running."""
        home = Path(self.environment.get("KIMI_CODE_HOME") or "~/.kimi-code").expanduser()
        session = glob.escape(event.field("session_id"))
        # Each agent logs the sub-agents that it starts.
        logs = list(home.glob(f"sessions/*/{session}/agents/*/wire.jsonl"))
        if not any(log.parent.name == "main" for log in logs):
            return "unsure"
        return "unsure" if any(_has_running_subagent(log.read_bytes()) for log in logs) else "main"


def _has_running_subagent(log: bytes) -> bool:
    running = set()
    for line in log.splitlines():
        if b'"subagent.' not in line:
            continue
        record = parse_record(line)
        if not record:  # It may be a start that is half written.
            return True
        if record.get("type") in _STARTS:
            running.add(record.get("subagentId"))
        elif record.get("type") in _ENDS:
            running.discard(record.get("subagentId"))
    return bool(running)
