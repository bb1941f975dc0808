"""`inner-life hook`. It runs on every turn, so all that it imports there is from the standard library."""

import json
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from inner_life.server.briefing.briefing import brief
from inner_life.server.briefing.part import Occasion
from inner_life.server.character import Character
from inner_life.server.hosts.known import NAMES, host_named
from inner_life.server.hosts.payload import (
    COMPACTED_EVENT,
    TOOL_EVENT,
    USUAL,
    Dialect,
    Loss,
    Payload,
    Turn,
    read_payload,
)
from inner_life.server.language import speak, tr
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.server.settings.keys import KEYS, switch
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import note_hook_run

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

Flags = dict[str, Any]


def add_arguments(parser: "ArgumentParser") -> None:
    parser.add_argument("--host", type=str.lower, choices=NAMES, metavar="HOST", help=tr("the host that runs this"))


def run(arguments: "Namespace") -> None:
    answer_the_host(vars(arguments))


def plain_flags(words: list[str]) -> Flags | None:
    """Pairs of flag and value, as `connect` writes them. Anything else is for argparse, which is slow to load."""
    names = {key.flag: key.name for key in KEYS if not key.secret and key.read is not switch} | {"--host": "host"}
    flags, values = words[::2], words[1::2]
    if len(flags) != len(values) or not names.keys() >= set(flags) or any(value.startswith("-") for value in values):
        return None
    given = {names[flag]: value for flag, value in zip(flags, values, strict=True)}
    return given if given.get("host", NAMES[0]) in NAMES else None


def answer_the_host(flags: Flags) -> None:
    if sys.stdin.isatty():
        raise Refusal(tr("A host runs this, with a JSON payload. To see the briefing, run `inner-life context`."))
    dialect = host_named(flags["host"]).dialect if flags.get("host") else USUAL
    if not (turn := read_payload(sys.stdin.buffer.read(), dialect)):
        return
    respond = _guard if turn.event == TOOL_EVENT else _deliver
    if answer := respond(turn, dialect, flags):
        print(json.dumps(answer))  # ASCII, so that no shell's code page can garble it.


def _deliver(turn: Turn, dialect: Dialect, flags: Flags) -> Payload | None:
    settings = load_settings(flags, turn.cwd)
    speak(settings.language)
    character = Character(settings)
    exists = character.exists()
    note_hook_run(flags.get("host"), settings.workspace if exists or settings.named else None)
    if not exists:
        return None
    shared = turn.is_subagent or settings.shared
    if turn.event == COMPACTED_EVENT:  # So that its next turn is briefed again.
        character.conversations.take_turn(turn.conversation, shared=shared, deliver=lambda _: (None, {}))
        return None
    loss = dialect.loss(turn) if dialect.loss else None
    if loss or turn.is_fork:
        _follow_the_history(turn, character, loss, shared=shared)
    occasion = Occasion(
        character,
        "hook",
        shared=shared,
        budget=settings.budget or HOOK_BUDGET,
        half=turn.half,
        conversation=turn.conversation,
        message=turn.message,
        host_loads=dialect.loads(turn, character),
    )
    text = brief(occasion, afresh=turn.afresh or loss == "everything")
    return dialect.answer(turn, text) if text else None


def _follow_the_history(turn: Turn, character: Character, loss: Loss | None, *, shared: bool) -> None:
    from inner_life.storage.state.branches import Branches

    branches = Branches(character.settings.workspace, character.clock)
    if turn.is_fork:
        idle = turn.payload.get("seconds_since_last_response")
        branches.fork(turn.conversation, shared=shared, idle_seconds=idle if isinstance(idle, int | float) else 0)
    else:
        branches.begin_turn(turn.conversation, shared=shared, last_was_lost=loss != "nothing")


def _guard(turn: Turn, dialect: Dialect, flags: Flags) -> Payload | None:
    if not turn.is_subagent:
        return None
    from inner_life.server.mcp.guard import refusal_for  # It loads every tool.

    with suppress(Refusal):  # They only choose the language: broken ones mustn't let a sub-agent through.
        speak(load_settings(flags, turn.cwd).language)
    tool, given = str(turn.payload.get("tool_name")), turn.payload.get("tool_input")
    if not (reason := refusal_for(tool, given if isinstance(given, dict) else {}, prefix=dialect.tool_prefix)):
        return None
    decision = {"hookEventName": TOOL_EVENT, "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}
