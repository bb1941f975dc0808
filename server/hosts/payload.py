"""A hook's payload, in the shape that most hosts send, and the ways in which a host may differ. Pure."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from inner_life.server.briefing.request import Half
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.operations.turn import Loss
from inner_life.storage.problems import Refusal

Payload = dict[str, Any]
TOOL_EVENT = "PreToolUse"
"""A tool is about to be called."""
COMPACTED_EVENT = "PostCompact"
"""The model has lost what it was told, and can't be told anything just now."""
# On any other event the host may drop our text, and the news would be lost.
_EVENTS_THAT_TAKE_CONTEXT = ("SessionStart", "UserPromptSubmit", "SubagentStart", "BeforeAgent")
_HALVES: dict[str, Half] = {"persona": "persona", "life": "life"}


class Turn(NamedTuple):
    event: str
    cwd: str
    conversation: str
    message: str
    """The user's own words."""
    is_subagent: bool
    afresh: bool
    """Whether the model has lost what it was told."""
    is_fork: bool
    """Whether it begins as a copy of another conversation, with all that that one was told."""
    half: Half | None
    """From a plugin that delivers the two halves by different routes."""
    payload: Payload


def _as_additional_context(turn: Turn, text: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": turn.event, "additionalContext": text}}


class Dialect(NamedTuple):
    as_usual: Callable[[Payload], Payload] = lambda payload: payload
    """Puts the host's payload in the usual shape."""
    answer: Callable[[Turn, str], Payload] = _as_additional_context
    loads: Callable[[Turn, Character], Collection[str]] = lambda turn, character: ()
    """The parts of the briefing that the host gives the model by itself."""
    loss: Callable[[Turn], Loss] | None = None
    """For a host that may drop a turn, with our text, from its history."""
    tool_prefix: str = ""
    """What it puts before the names of our tools."""


USUAL = Dialect()


def read_payload(data: bytes, dialect: Dialect = USUAL) -> Turn | None:
    try:
        payload = json.loads(data.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise Refusal(tr("The hook's payload is not a JSON object."))
    payload = dialect.as_usual(payload)

    def field(name: str) -> str:
        return "" if payload.get(name) is None else str(payload[name])

    if (event := field("hook_event_name")) not in (*_EVENTS_THAT_TAKE_CONTEXT, TOOL_EVENT, COMPACTED_EVENT):
        return None
    session, agent = field("session_id") or field("transcript_path"), field("agent_id")
    is_subagent = bool(agent) or event == "SubagentStart"
    is_nameless = not session or (is_subagent and not agent)
    return Turn(
        event=event,
        cwd=field("cwd") or ".",
        conversation=f"{session}/{agent}" if is_subagent else session,
        message=_text_of(payload.get("submitted_prompt", payload.get("prompt"))),
        is_subagent=is_subagent,
        afresh=is_nameless or field("source").lower() in ("compact", "clear"),
        is_fork=field("source").lower() == "fork",
        half=_HALVES.get(field("inner_life_part")),
        payload=payload,
    )


def _text_of(prompt: Any) -> str:
    """A prompt is text, or a list of parts of which some are."""
    if isinstance(prompt, list):
        texts = (part.get("text") for part in prompt if isinstance(part, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    return prompt if isinstance(prompt, str) else ""
