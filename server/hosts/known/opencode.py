"""OpenCode. Its plugin is plugins/opencode.mjs."""

from pathlib import Path
from typing import Any

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.document import JSON5
from inner_life.server.hosts.entries import Server
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.launch import NAME
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import phrase


def _files(setup: Setup) -> list[ConfigFile]:
    plain = setup.folder / "opencode.json"
    commented = setup.folder / "opencode.jsonc"
    config = commented if commented.exists() and not plain.exists() else plain
    words = [setup.command, "serve", *setup.arguments(38_000), "--hooked"]
    server: dict[str, Any] = {"type": "local", "command": words}
    if setup.variables:
        server["environment"] = setup.variables
    return [
        ConfigFile(config, [Server(["mcp", NAME], server)], JSON5),
        setup.plugin_loader(setup.folder / "plugins" / "inner-life.js", export="const InnerLife =", budget=200_000),
    ]


HOST = Host(
    name="opencode",
    title="OpenCode",
    program="opencode",
    folder=lambda environment: path_from(environment, "XDG_CONFIG_HOME", Path.home() / ".config") / "opencode",
    files=_files,
    next_step=phrase("Start opencode, and say hello."),
    variable_pattern=r"\{(env|file):",
)
