"""`inner-life hook`. A host starts it on every turn, so it loads neither pydantic nor mcp to answer one."""

import json
import sys
from argparse import ArgumentParser, Namespace

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.hosts.known import NAMES, host_named
from inner_life.server.hosts.payload import (
    COMPACTED_EVENT,
    TOOL_EVENT,
    USUAL,
    Dialect,
    Payload,
    read_payload,
)
from inner_life.server.hosts.payload import Turn as HookEvent
from inner_life.server.language import speak, tr
from inner_life.server.operations.turn import Turn, brief_again_next_turn, take_turn
from inner_life.server.roles import narrowest
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.state.connections import note_hook_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", type=str.lower, choices=NAMES, metavar="HOST", help=tr("the host that runs this"))


def run(arguments: Namespace) -> None:
    if sys.stdin.isatty():
        raise Refusal(tr("A host runs this, with a JSON payload. To see the briefing, run `inner-life context`."))
    dialect = host_named(arguments.host).dialect if arguments.host else USUAL
    event = read_payload(sys.stdin.buffer.read(), dialect)
    if not event:
        return
    respond = _guard if event.event == TOOL_EVENT else _deliver
    if answer := respond(event, dialect, arguments):
        print(json.dumps(answer))  # ASCII, so that no shell's code page can garble it.


def _deliver(event: HookEvent, dialect: Dialect, arguments: Namespace) -> Payload | None:
    settings = load_settings(vars(arguments), event.cwd)
    speak(settings.language)
    character = Character(settings)
    exists = character.exists()
    note_hook_run(arguments.host, settings.workspace if exists or settings.named else None)
    if not exists:
        return None
    caller = Caller(character, narrowest(settings.audience, "shared" if event.is_subagent else "main"))
    if event.event == COMPACTED_EVENT:
        brief_again_next_turn(caller, event.conversation)
        return None
    idle = event.payload.get("seconds_since_last_response")
    idle_seconds = idle if isinstance(idle, int | float) else 0
    turn = Turn(
        conversation=event.conversation,
        budget=settings.budget or HOOK_BUDGET,
        message=event.message,
        half=event.half,
        host_loads=dialect.loads(event, character),
        afresh=event.afresh,
        loss=dialect.loss(event) if dialect.loss else None,
        forked_after_seconds=idle_seconds if event.is_fork else None,
    )
    text = take_turn(caller, turn)
    return dialect.answer(event, text) if text else None


def _guard(event: HookEvent, dialect: Dialect, arguments: Namespace) -> Payload | None:
    if not event.is_subagent:
        return None
    from inner_life.server.mcp.guard import refusal_for  # It loads every tool.

    try:
        speak(load_settings(vars(arguments), event.cwd).language)
    except Refusal as error:  # Broken settings mustn't let a sub-agent through.
        log_failure("The guard could not read the settings", error)
    tool, given = str(event.payload.get("tool_name")), event.payload.get("tool_input")
    reason = refusal_for(tool, given if isinstance(given, dict) else {}, prefix=dialect.tool_prefix)
    if not reason:
        return None
    decision = {"hookEventName": TOOL_EVENT, "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}
