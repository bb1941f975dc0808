"""Adds us to Codex's `config.toml`, and takes us out. Pure."""

import re
import tomllib
from typing import Any

import tomlkit

from inner_life.server.hosts.json_config import NAME, merged

_SERVERS = "mcp_servers"
# Up to its last value. tomlkit would also take the comment that heads the next table.
_OUR_TABLE = re.compile(
    rf"""(?:^\r?\n)?^[ \t]*\[{_SERVERS}\.["']?{NAME}["']?[.\]].*\n?
         (?:(?:[ \t]*(?:\#.*)?\r?\n)*+[ \t]*+[^\[\#\s].*\n?)*""",
    re.MULTILINE | re.VERBOSE,
)


def register(text: str, server: dict[str, Any]) -> str:
    ours = _servers(text).get(NAME)
    if (server := merged(ours, server)) == ours:
        return text
    document: Any = tomlkit.parse(text)
    if ours is not None:
        document[_SERVERS][NAME].update({key: value for key, value in server.items() if ours.get(key) != value})
        return _checked(text, tomlkit.dumps(document))
    if isinstance(document.get(_SERVERS), tomlkit.items.InlineTable):
        document[_SERVERS][NAME] = server
        return _checked(text, tomlkit.dumps(document))
    # At the end, where it comes between no table and its comment.
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    added = gap + tomlkit.dumps({_SERVERS: {NAME: server}})
    return _checked(text, text + (added.replace("\n", "\r\n") if "\r\n" in text else added))


def unregister(text: str) -> str:
    if NAME not in _servers(text):
        return text
    removed = _OUR_TABLE.sub("", text)
    if NAME in _servers(removed):  # It is written inline.
        document: Any = tomlkit.parse(removed)
        del document[_SERVERS][NAME]
        removed = tomlkit.dumps(document)
    return _checked(text, removed)


def _servers(text: str) -> dict[str, Any]:
    if not isinstance(servers := tomllib.loads(text).get(_SERVERS, {}), dict):
        raise ValueError(f'"{_SERVERS}" should be a table')
    return servers


def _checked(before: str, after: str) -> str:
    def others(text: str) -> dict[str, Any]:
        return tomllib.loads(text) | {_SERVERS: _servers(text) | {NAME: None}}

    if others(before) != others(after):
        raise ValueError("its layout is one that we can't edit safely")
    return after
