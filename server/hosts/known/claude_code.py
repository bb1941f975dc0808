"""Claude Code. Its connection is kept in the character's folder."""

from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.setup import Setup, hook_groups
from inner_life.server.language import phrase

_TOOL_PREFIX = "mcp__inner-life__"


def _files(setup: Setup) -> list[ConfigFile]:
    workspace = setup.settings.workspace
    # Without alwaysLoad, the model has to search for the tools before it can call one.
    server = setup.server(budget=40_000, hooked=True, alwaysLoad=True)
    handler = setup.handler(windows_shell=None)  # It may have Git Bash there, or only PowerShell.
    guard = setup.handler(windows_shell=None, is_guard=True)
    entries = [
        *hook_groups(["SessionStart", "UserPromptSubmit", "SubagentStart", "Stop"], handler),
        *hook_groups(["PreToolUse"], guard, matcher=f"{_TOOL_PREFIX}.*|ReadMcpResourceTool"),
        *setup.permissions(["permissions", "allow"], _TOOL_PREFIX),
    ]
    return [ConfigFile(workspace / ".mcp.json", [server]), ConfigFile(workspace / ".claude" / "settings.json", entries)]


HOST = Host(
    name="claude-code",
    title="Claude Code",
    program="claude",
    folder=lambda environment: path_from(environment, "CLAUDE_CONFIG_DIR", Path.home() / ".claude"),
    files=_files,
    next_step=phrase("Start claude in {workspace}, trust the folder, and approve the inner-life server."),
    hook_advice=phrase("Start claude in the character's folder, and trust that folder."),
    pins_folder=True,
    variable_pattern=r"\$\{",
)
