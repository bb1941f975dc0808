"""Stops a call to a private tool, in hosts that tell a hook who is calling and don't tell the server.

A host lets the call through if its hook fails, so any failure here is a refusal.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from inner_life.server.caller import not_for
from inner_life.server.hooks.dialect import Agent, Dialect
from inner_life.server.hooks.payload import HookEvent, Payload
from inner_life.server.language import run_on, speak, tr
from inner_life.server.roles import Role, may, narrowest, right_to_see
from inner_life.server.settings import Settings, load_settings
from inner_life.server.settings.keys import TOOLSETS
from inner_life.server.settings.repositories import as_started_in
from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.log import log_failure
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.problems import Refusal

# Gemini may put the server's name before the address.
_OUR_RESOURCE = lazy_pattern(r"\b(persona|life)://.*", re.IGNORECASE)


def guard(event: HookEvent, dialect: Dialect, flags: Mapping[str, Any]) -> Payload | None:
    """Return the host's answer for a tool that is about to be called."""
    try:
        reason = _reason_to_refuse(event, dialect, flags)
    except Exception as error:
        log_failure("The guard failed", error)
        return refuse_unchecked(dialect)
    return dialect.denial(reason) if reason else dialect.approval()


def refuse_unchecked(dialect: Dialect) -> Payload:
    return dialect.denial(tr("inner-life could not check who is calling, so it refuses. Go on without it."))


def _reason_to_refuse(event: HookEvent, dialect: Dialect, flags: Mapping[str, Any]) -> str | None:
    settings = _settings_for(event, dialect, flags)
    speak(settings.language)
    agent = _calling_agent(event, dialect)
    role = narrowest(settings.audience, "main" if agent == "main" else "shared")
    if role == "main":
        return None
    private = _private_part(event, dialect, role)
    if not private:
        return None
    if agent == "unsure" and settings.audience == "main":
        advice = tr("This call can't be told from a sub-agent's. If you are the main agent, call when none is running.")
        return run_on(not_for(role, private), advice)
    return not_for(role, private)


def _settings_for(event: HookEvent, dialect: Dialect, flags: Mapping[str, Any]) -> Settings:
    environment = dialect.environment
    try:
        settings = load_settings(flags, event.folders[0], environment=environment)
    except Refusal:  # The audience never comes from the settings file, so a broken one needn't stop the guard.
        settings = load_settings(flags, event.folders[0], environment=environment, must_exist=False, file_text=b"")
    for folder in event.folders:
        settings = as_started_in(settings, folder)
    return settings


def _calling_agent(event: HookEvent, dialect: Dialect) -> Agent:
    try:
        return dialect.calling_agent(event)
    except (OSError, ValueError) as error:
        log_failure("The guard could not read the host's log", error)
        return "unsure"


def _private_part(event: HookEvent, dialect: Dialect, role: Role) -> str | None:
    """Return the name of the tool or resource of ours that the call asks for, if the role may not have it."""
    name = event.field("tool_name")
    if not name:
        raise ValueError("The payload names no tool")
    arguments = event.payload.get("tool_input") or {}
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    if name.startswith(dialect.tool_prefix):
        tool = name.removeprefix(dialect.tool_prefix)
        return None if _may_call(role, tool, arguments, dialect) else tool
    resource = _OUR_RESOURCE.search(str(arguments.get("uri", "")))
    if resource and not _may_read(role, resource[0]):
        return resource[0]
    return None


def _may_call(role: Role, name: str, arguments: dict[str, Any], dialect: Dialect) -> bool:
    # These are slow to load, and the owner's own calls never come this far.
    from pydantic import ValidationError

    from inner_life.server.mcp.tools import offered

    tool = offered(TOOLSETS, role).get(name)
    if not tool:
        is_another_servers = dialect.is_prefix_shared and name not in offered(TOOLSETS, "main")
        return is_another_servers
    # The server answers as it does to the owner, so the role must be allowed all of that answer.
    if tool.varies_by_audience or (tool.needs == "see events" and not may(role, "see reactions")):
        return False
    if "section" not in tool.arguments.model_fields:
        return True
    try:
        section = tool.arguments.model_validate(arguments).model_dump()["section"]
    except ValidationError:
        return True  # The server will refuse it, and say what is wrong.
    return _may_read(role, f"persona://{section}")


def _may_read(role: Role, address: str) -> bool:
    """Say whether the role may have all that the server gives the owner at this address."""
    if address == "life://window":
        return may(role, "see reactions")
    return any(address == f"persona://{section.key}" and may(role, right_to_see(section)) for section in SECTIONS)
