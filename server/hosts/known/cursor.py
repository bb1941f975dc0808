"""Cursor."""

from pathlib import Path
from typing import Any

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.entries import Hook
from inner_life.server.hosts.host import Host
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import phrase

_EVENTS = ("sessionStart", "beforeSubmitPrompt", "preCompact", "afterAgentResponse")


def _files(setup: Setup) -> list[ConfigFile]:
    hooks = [Hook(["hooks", event], setup.handler("powershell")) for event in _EVENTS]
    hooks.append(Hook(["hooks", "preToolUse"], _guard(setup)))
    return [
        # Not as hooked: Cursor doesn't wait for sessionStart, so the model may still need wake_up.
        ConfigFile(setup.folder / "mcp.json", [setup.server()]),
        ConfigFile(setup.folder / "hooks.json", hooks, blank='{\n  "version": 1\n}\n'),
    ]


def _guard(setup: Setup) -> dict[str, Any]:
    # Cursor's name for a tool leaves out its server, so each of ours is listed.
    names = [f"MCP:{tool.name}" for tool in setup.list_tools()]
    matcher = "|".join([*names, "FetchMcpResource"])
    return setup.handler("powershell", is_guard=True) | {"matcher": matcher, "failClosed": True}


HOST = Host(
    name="cursor",
    title="Cursor",
    program="cursor",
    folder=lambda environment: Path.home() / ".cursor",
    files=_files,
    next_step=phrase("Restart Cursor. If the first reply isn't in character, say “wake up”."),
    pins_folder=True,
    variable_pattern=r"\$\{",
)
