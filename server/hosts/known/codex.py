"""Codex. It tells the server itself which calls are a sub-agent's, so it needs no guard."""

from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.setup import Setup, hook_groups
from inner_life.server.hosts.toml_config import TOML
from inner_life.server.language import phrase


def _files(setup: Setup) -> list[ConfigFile]:
    server = setup.server(["mcp_servers"], required=True)  # Otherwise the tools miss the first request.
    handler = setup.handler("powershell", 200_000)
    uncapped = handler | {"additionalContextLimit": 0}
    hooks = [
        *hook_groups(["SessionStart", "UserPromptSubmit", "SubagentStart"], uncapped),
        *hook_groups(["Stop"], handler),
    ]
    return [ConfigFile(setup.folder / "config.toml", [server], TOML), ConfigFile(setup.folder / "hooks.json", hooks)]


HOST = Host(
    name="codex",
    title="Codex",
    program="codex",
    folder=lambda environment: path_from(environment, "CODEX_HOME", Path.home() / ".codex"),
    files=_files,
    next_step=phrase("Start codex, and trust the new hooks with /hooks. Until then it skips them."),
    hook_advice=phrase("Start codex, and trust the hooks with /hooks. Until then it skips them."),
)
