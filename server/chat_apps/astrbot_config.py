"""What AstrBot's own settings mean for us: its admins, its time zone, and any plain MCP server of ours."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inner_life.server.chat_apps.app import Connection
from inner_life.server.chat_apps.installing import cannot_write
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.owner import entries_of, only_admin
from inner_life.server.language import listed, tr
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock, find_zone
from inner_life.storage.files import jsontext
from inner_life.storage.files.durable import replace_file
from inner_life.storage.problems import Refusal

PLUGIN_NAME = "astrbot_plugin_inner_life"
_MAIN_CONFIG = "data/cmd_config.json"
_PLUGIN_CONFIG = f"data/config/{PLUGIN_NAME}_config.json"
_MCP_CONFIG = "data/mcp_server.json"
_OUR_NAME = re.compile(r"inner[-_ ]?life(-mcp|\.exe)?", re.IGNORECASE)
_USUAL_ZONE = "Asia/Shanghai"
_BOM = "\ufeff"


def configure(connection: Connection, dry_run: bool) -> Iterator[str]:
    yield from _turn_off_mcp_servers(connection.path, dry_run)
    yield _about_the_owner(connection.path)
    settings = load_settings({"workspace": str(connection.folder)})
    yield from _about_time_zones(connection.path, Clock(settings.timezone))
    if not (settings.keep_conversations and "memory" in settings.toolsets):
        yield tr(
            "This character keeps no conversations, so it will remember only the notes that its model takes. "
            "To keep them, set keep_conversations = true in inner-life.toml, and add memory to its toolsets."
        )


def obstacles(connection: Connection) -> Iterator[str]:
    for name in _our_mcp_servers(connection.path):
        yield tr('It runs inner-life as the MCP server "{name}" too, which lets anyone read the diary.', name=name)
    if not _owners(connection.path):
        yield _about_the_owner(connection.path)


def _turn_off_mcp_servers(path: Path, dry_run: bool) -> Iterator[str]:
    """AstrBot gives an MCP server's tools to every sender, and doesn't tell it who calls."""
    file = path / _MCP_CONFIG
    for name in _our_mcp_servers(path):
        if dry_run:
            yield tr('Would turn off the MCP server "{name}" in {file}.', name=name, file=file)
            continue
        try:
            whole = file.read_bytes().decode()
            text = whole.removeprefix(_BOM)
            changed = jsontext.put(text, ["mcpServers", name, "active"], False)
            replace_file(file, (whole.removesuffix(text) + changed).encode())
        except OSError as error:
            raise cannot_write(file, error) from None
        yield tr('Turned off the MCP server "{name}" in {file}: it let anyone read the diary.', name=name, file=file)


def _our_mcp_servers(path: Path) -> list[str]:
    servers = _read(path / _MCP_CONFIG).get("mcpServers")
    entries = servers.items() if isinstance(servers, dict) else ()
    active = [(name, entry) for name, entry in entries if isinstance(entry, dict) and entry.get("active", True)]
    return [name for name, entry in active if _runs_us(name, entry)]


def _runs_us(name: str, entry: dict[str, Any]) -> bool:
    """AstrBot starts only a few programs, so our command is usually an argument of `python3` or `uvx`."""
    words = [str(word) for word in (entry.get("command"), *(entry.get("args") or ()))]
    programs = [re.split(r"[/\\]", word)[-1] for word in words]
    return bool(_OUR_NAME.search(name)) or ("serve" in words and any(map(_OUR_NAME.fullmatch, programs)))


def _about_time_zones(path: Path, clock: Clock) -> Iterator[str]:
    """A rented server is often on UTC, and a character that was made there would speak first in its owner's night."""
    zone = find_zone(str(_read(path / _MAIN_CONFIG).get("timezone", _USUAL_ZONE)))
    now = clock.now()
    if zone and now.astimezone(zone).utcoffset() != now.utcoffset():
        yield tr(
            "AstrBot's time zone is {zone}, and the character's is UTC{now:%z}, so the model would be told two times. "
            "Set both to where you live: on the dashboard, and as timezone in inner-life.toml.",
            zone=zone.key,
            now=now,
        )


def _about_the_owner(path: Path) -> str:
    if owners := _owners(path):
        return tr(
            "The owner is {ids}, in a private chat. Everyone else, and every group, is a guest.", ids=listed(owners)
        )
    return tr(
        "AstrBot has no admin, or several, so the owner is unknown and everyone is a guest. Send the bot /sid, and add "
        'your UID to "Owner" in the plugin\'s settings on the dashboard.'
    )


def _owners(path: Path) -> list[str]:
    """Return the owner's accounts, or else the one that the plugin will fill in."""
    named = entries_of(_read(path / _PLUGIN_CONFIG).get("owner"))
    admin = only_admin(_read(path / _MAIN_CONFIG).get("admins_id"))
    return named or ([admin] if admin else [])


def _read(file: Path) -> dict[str, Any]:
    try:
        text = file.read_bytes().decode("utf-8-sig") if file.exists() else ""
        return {**json.loads(text.strip() or "{}")}
    except (OSError, ValueError, TypeError):
        reason = tr("{file} can't be read as AstrBot's settings. Mend it, and try again.", file=file)
        raise Refusal(reason, kind="broken") from None
