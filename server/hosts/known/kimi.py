"""Kimi Code. Its event for a finished reply has no text, so we don't register for it."""

from collections.abc import Iterator
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.entries import Hook
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.setup import Setup
from inner_life.server.hosts.toml_config import TOML
from inner_life.server.language import phrase, tr


def _files(setup: Setup) -> list[ConfigFile]:
    handler = setup.handler("cmd", 100_000)
    guard = setup.handler("cmd", is_guard=True)
    hooks = [
        Hook(["hooks"], {"event": "UserPromptSubmit", **handler}),
        Hook(["hooks"], {"event": "PostCompact", **handler}),
        Hook(["hooks"], {"event": "PreToolUse", "matcher": "mcp__inner-life__.*", **guard}),
    ]
    return [
        ConfigFile(setup.folder / "mcp.json", [setup.server(budget=38_000, hooked=True)]),
        ConfigFile(setup.folder / "config.toml", hooks, TOML),
    ]


def _notes(setup: Setup) -> Iterator[str]:
    yield tr("Kimi prints the whole briefing, memory included, on your screen and in the output of `kimi -p`.")


HOST = Host(
    name="kimi",
    title="Kimi Code",
    program="kimi",
    folder=lambda environment: path_from(environment, "KIMI_CODE_HOME", Path.home() / ".kimi-code"),
    files=_files,
    notes=_notes,
    next_step=phrase("Start kimi, and say hello."),
)
