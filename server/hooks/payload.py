"""A hook's payload in the usual shape, which is that of Claude Code and Codex. Pure."""

import json
from typing import Any, NamedTuple

from inner_life.server.briefing.request import Half
from inner_life.server.hooks.machine_text import users_words
from inner_life.server.language import tr
from inner_life.storage.problems import Refusal

Payload = dict[str, Any]
PROMPT_EVENT = "UserPromptSubmit"
TOOL_EVENT = "PreToolUse"
"""A tool is about to be called."""
COMPACTED_EVENT = "PostCompact"
"""The model has lost what it was told, and can't be told anything just now."""
REPLY_EVENT = "Stop"
"""The model has finished its reply."""
# On any other event the host may drop our text, and the news would be lost.
EVENTS_THAT_TAKE_CONTEXT = ("SessionStart", PROMPT_EVENT, "SubagentStart", "BeforeAgent")
# The `source` of a prompt that no person wrote. They are Claude Code's words, and our plugins send "system".
_AUTOMATIC_SOURCES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
_HALVES: dict[str, Half] = {"persona": "persona", "life": "life"}


class HookEvent(NamedTuple):
    name: str
    folders: list[str]
    """The folders that the conversation is in. The first is the workspace, unless one is named."""
    conversation: str
    turn_id: str
    """The same for a message and its reply. Empty if the host has none."""
    message: str
    """The user's own words."""
    is_automatic: bool
    """Whether a machine began the turn, as with a heartbeat, a schedule or a notification."""
    is_subagent: bool
    afresh: bool
    """Whether the model has lost what it was told."""
    forked_after_seconds: float | None
    """If the conversation begins as a copy of another: how long that one had been idle."""
    half: Half | None
    """Set by a plugin that delivers the persona and the life in different ways."""
    payload: Payload

    def field(self, name: str) -> str:
        return _field(self.payload, name)


def parse_payload(data: bytes) -> Payload:
    try:
        payload = json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise Refusal(tr("The hook's payload is not a JSON object."))
    return payload


def read_event(payload: Payload) -> HookEvent:
    name = _field(payload, "hook_event_name")
    source = _field(payload, "source").lower()
    session = _field(payload, "session_id") or _field(payload, "transcript_path")
    agent = _field(payload, "agent_id")
    is_subagent = bool(agent) or name == "SubagentStart"
    is_nameless = not session or (is_subagent and not agent)

    prompt = text_of(payload.get("submitted_prompt", payload.get("prompt")))
    message = "" if source in _AUTOMATIC_SOURCES else users_words(prompt)
    return HookEvent(
        name=name,
        folders=_folders(payload),
        conversation=f"{session}/{agent}" if is_subagent else session,
        turn_id=_field(payload, "turn_id") or _field(payload, "prompt_id"),
        message=message,
        is_automatic=source in _AUTOMATIC_SOURCES or (bool(prompt.strip()) and not message),
        is_subagent=is_subagent,
        afresh=is_nameless or source in ("compact", "clear") or payload.get("inner_life_afresh") is True,
        forked_after_seconds=_idle_seconds(payload) if source == "fork" else None,
        half=_HALVES.get(_field(payload, "inner_life_part")),
        payload=payload,
    )


def text_of(content: Any) -> str:
    """Return the text of a message, which is a string or a list of parts."""
    if isinstance(content, list):
        texts = [part.get("text") for part in content if isinstance(part, dict)]
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _field(payload: Payload, name: str) -> str:
    value = payload.get(name)
    return "" if value is None else str(value)


def _folders(payload: Payload) -> list[str]:
    roots = payload.get("workspace_roots")
    if isinstance(roots, list) and roots:
        return [str(root) for root in roots]
    return [_field(payload, "cwd") or "."]


def _idle_seconds(payload: Payload) -> float:
    seconds = payload.get("seconds_since_last_response")
    return seconds if isinstance(seconds, int | float) else 0
