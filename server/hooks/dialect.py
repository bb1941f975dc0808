"""The usual way in which a host speaks to a hook. Each host that differs has a subclass in `dialects`."""

from collections.abc import Collection, Mapping
from typing import Literal

from inner_life.server.character import Character
from inner_life.server.hooks.payload import TOOL_EVENT, HookEvent, Payload
from inner_life.server.operations.turn import Loss
from inner_life.storage.state.folder import state_folder
from inner_life.storage.state.host_sessions import HostSession

Agent = Literal["main", "sub-agent", "unsure"]


class Dialect:
    tool_prefix = "mcp__inner-life__"
    """What the host puts before the names of our tools."""
    is_prefix_shared = False
    """Whether it puts the same before other servers' tools."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment

    def as_usual(self, payload: Payload) -> Payload:
        """Return the host's payload in the usual shape."""
        return payload

    def note_prompt(self, event: HookEvent) -> Loss | None:
        """Note that a turn begins, and return how much of our text the host has dropped since the last one.

        None is for a host that says so by an event, or never drops any.
        """
        return None

    def parts_it_loads(self, event: HookEvent, character: Character) -> Collection[str]:
        """Return the parts of the briefing that the host gives the model by itself."""
        return ()

    def context(self, event: HookEvent, text: str) -> Payload:
        """Return the answer that puts this text before the model."""
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    def calling_agent(self, event: HookEvent) -> Agent:
        """Say who is about to call a tool."""
        return "sub-agent" if event.is_subagent else "main"

    def denial(self, reason: str) -> Payload:
        """Return the answer that stops a call."""
        decision = {"hookEventName": TOOL_EVENT, "permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": decision}

    def approval(self) -> Payload | None:
        """Return the answer that leaves a call to the host's own rules."""
        return None

    def session(self, event: HookEvent) -> HostSession:
        return HostSession(state_folder(self.environment), event.conversation)
