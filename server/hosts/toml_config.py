"""Adds us to Codex's `config.toml`, and takes us out. Pure."""

import re
import tomllib
from typing import Any

import tomlkit

from inner_life.server.hosts.json_config import NAME

_SERVERS = "mcp_servers"


def register(text: str, server: dict[str, Any]) -> str:
    ours = _servers(text).get(NAME)
    if isinstance(ours, dict) and ours | server == ours:
        return text
    document: Any = tomlkit.parse(text)
    if ours is not None:
        if not isinstance(ours, dict):
            raise ValueError(f'"{NAME}" should be a table')
        document[_SERVERS][NAME].update(server)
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
    document: Any = tomlkit.parse(text)
    # A comment that heads the next table is parsed as the end of ours.
    comments = re.search(r"(?m)(?:^[ \t]*(?:#.*)?\r?\n)*\Z", tomlkit.dumps(document[_SERVERS][NAME]))
    del document[_SERVERS][NAME]
    removed = tomlkit.dumps(document)
    if comments and "#" in comments[0] and (header := re.search(rf"(?m)^\[{_SERVERS}\.\"?{NAME}\b", text)):
        removed = removed[: header.start()] + comments[0].lstrip("\r\n") + removed[header.start() :]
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
