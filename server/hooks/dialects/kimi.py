"""Kimi Code. Nothing in a payload marks a sub-agent, so the guard reads Kimi's own log of the conversation."""

import glob
from pathlib import Path

from inner_life.server.hooks.dialect import Agent, Dialect
from inner_life.server.hooks.payload import HookEvent, Payload
from inner_life.server.hooks.transcripts import Record, parse_record

_MARKS = (b'"subagent.', b'"task.', b'"turn.prompt"')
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
    """Replay one agent's log. If Kimi was killed, a sub-agent's own end is missing, and later records imply it."""
    running: dict[str, Record] = {}  # The record that started each, by the sub-agent's id.
    for line in log.splitlines():
        if not any(mark in line for mark in _MARKS):
            continue
        record = parse_record(line)
        if not record:
            if b'"subagent.' in line and log.rstrip().endswith(line):  # A start may be half written.
                return True
            continue
        kind = record.get("type")
        if kind == "subagent.spawned":
            running[record["subagentId"]] = record
        elif kind == "subagent.started":
            running.setdefault(record["subagentId"], record)
        elif kind in _ENDS:
            running.pop(record["subagentId"], None)
        elif kind == "task.started":  # The user can send a sub-agent to the background.
            for name in _subagents_of_task(record, running):
                running[name]["runInBackground"] = True
        elif kind == "task.terminated":
            for name in _subagents_of_task(record, running):
                del running[name]
        elif kind == "turn.prompt":  # One in the foreground can't outlive its turn.
            running = {name: start for name, start in running.items() if start.get("runInBackground") is not False}
    return bool(running)


def _subagents_of_task(task: Record, running: dict[str, Record]) -> list[str]:
    info = task.get("info", {})
    return [
        name
        for name, start in running.items()
        if name == info.get("agentId") or ("taskId" in start and start["taskId"] == info.get("taskId"))
    ]
