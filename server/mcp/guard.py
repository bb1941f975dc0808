"""For hosts that tell a hook, but not the server, that a call is a sub-agent's: which calls to refuse."""

from typing import Any

from pydantic import ValidationError

from inner_life.server.hosts.launch import NAME
from inner_life.server.language import tr
from inner_life.server.mcp.tools import offered
from inner_life.server.settings.keys import TOOLSETS
from inner_life.storage.persona.sections import SECTIONS

_OPEN_SECTIONS = {section.key for section in SECTIONS if not section.private}
_OPEN_RESOURCES = {"life://window", *(f"persona://{key}" for key in _OPEN_SECTIONS)}


def refusal_for(name: str, given: dict[str, Any], *, prefix: str) -> str | None:
    """`name` is the host's name for one of our tools, or for a tool of its own that reads resources."""
    if prefix and name.startswith(prefix):
        what = name.removeprefix(prefix)
        is_open = _is_open_call(what, given)
    else:
        what = str(given.get("uri"))
        is_open = "uri" not in given or NAME not in given.values() or what in _OPEN_RESOURCES
    return None if is_open else tr("{tool} is not for a sub-agent or a group chat. Go on without it.", tool=what)


def _is_open_call(name: str, given: dict[str, Any]) -> bool:
    tool = offered(TOOLSETS, "shared").get(name)
    if not tool or tool.varies_by_audience:
        return False
    if "section" not in tool.arguments.model_fields:
        return True
    try:
        return tool.arguments.model_validate(given).model_dump()["section"] in _OPEN_SECTIONS
    except ValidationError:
        return True  # The server will refuse it, and say what is wrong.
