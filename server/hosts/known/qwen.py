"""Qwen Code."""

import sys
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.setup import Setup, hook_groups
from inner_life.server.language import phrase

_TOOL_PREFIX = "mcp__inner-life__"


def _files(setup: Setup) -> list[ConfigFile]:
    shell = {"shell": "powershell"} if sys.platform == "win32" else {}
    handler = setup.handler("powershell", 100_000) | shell
    guard = setup.handler("powershell", is_guard=True) | shell
    entries = [
        setup.server(budget=20_000, hooked=True, alwaysLoadTools=True),
        *hook_groups(["UserPromptSubmit", "SubagentStart", "PostCompact", "Stop"], handler),
        *hook_groups(["PreToolUse"], guard, matcher=f"{_TOOL_PREFIX}.*|read_mcp_resource"),
        *setup.permissions(["permissions", "allow"], _TOOL_PREFIX),
    ]
    return [ConfigFile(setup.folder / "settings.json", entries)]


HOST = Host(
    name="qwen",
    title="Qwen Code",
    program="qwen",
    folder=lambda environment: path_from(environment, "QWEN_HOME", Path.home() / ".qwen"),
    files=_files,
    next_step=phrase("Start qwen, and say hello."),
    variable_pattern=r"\$(?=[\w{])",
)
