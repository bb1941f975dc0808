"""OpenClaw. Its plugin is plugins/openclaw.mjs."""

import json
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile, peek
from inner_life.server.hosts.document import JSON5
from inner_life.server.hosts.entries import ConfigEntry, Fields, ListItem, WholeFile
from inner_life.server.hosts.host import Environment, Host, path_from
from inner_life.server.hosts.launch import NAME
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import phrase, tr

_PACKAGE = {"name": NAME, "type": "module", "openclaw": {"extensions": ["./index.js"]}}
_MANIFEST = {"id": NAME, "activation": {"onStartup": True}, "configSchema": {"type": "object"}}


def _folder(environment: Environment) -> Path:
    home = path_from(environment, "OPENCLAW_HOME", Path.home())
    return path_from(environment, "OPENCLAW_STATE_DIR", home / ".openclaw")


def _config_path(setup: Setup) -> Path:
    return path_from(setup.settings.environment, "OPENCLAW_CONFIG_PATH", setup.folder / "openclaw.json")


def _files(setup: Setup) -> list[ConfigFile]:
    plugin = setup.folder / NAME
    entries: list[ConfigEntry] = [
        setup.server(["mcp", "servers"], hooked=True),
        ListItem(["plugins", "load", "paths"], str(plugin)),
        Fields(["plugins", "entries", NAME], {"enabled": True, "hooks": {"allowConversationAccess": True}}),
    ]
    # A list of allowed plugins shuts out all others, so we join one but never start one.
    if peek(_config_path(setup), ["plugins", "allow"]):
        entries.append(ListItem(["plugins", "allow"], NAME))
    return [
        ConfigFile(_config_path(setup), entries, JSON5),
        ConfigFile(plugin / "package.json", [WholeFile(json.dumps(_PACKAGE) + "\n")]),
        ConfigFile(plugin / "openclaw.plugin.json", [WholeFile(json.dumps(_MANIFEST) + "\n")]),
        setup.plugin_loader(plugin / "index.js", export="default", budget=100_000),
    ]


def _notes(setup: Setup) -> Iterator[str]:
    yield tr("Only the owner gets the memory and the diary. Anyone else, any group and any other agent is a guest.")
    if not peek(_config_path(setup), ["commands", "ownerAllowFrom"]):
        yield tr(
            "OpenClaw names no owner yet, so in a chat app you are a guest too. Put your id, such as "
            '"telegram:123456789", in the list commands.ownerAllowFrom in {file}.',
            file=_config_path(setup),
        )


HOST = Host(
    name="openclaw",
    title="OpenClaw",
    program="openclaw",
    folder=_folder,
    files=_files,
    notes=_notes,
    next_step=phrase("Restart OpenClaw's gateway, and say hello."),
    pins_folder=True,
    opens_projects=False,
    variable_pattern=r"\$\{",
)
