"""Gemini CLI."""

from collections.abc import Iterator
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile, peek
from inner_life.server.hosts.host import Host, path_from
from inner_life.server.hosts.setup import HOOK_SECONDS, Setup, hook_groups
from inner_life.server.language import phrase, tr


def _files(setup: Setup) -> list[ConfigFile]:
    in_milliseconds = {"timeout": HOOK_SECONDS * 1000}
    handler = setup.handler("powershell", 190_000) | in_milliseconds
    guard = setup.handler("powershell", is_guard=True) | in_milliseconds
    entries = [
        setup.server(budget=38_000, hooked=True),
        # Not SessionStart: on resuming, Gemini drops what that added, and with it the user's first message.
        *hook_groups(["BeforeAgent", "AfterAgent"], handler),
        *hook_groups(["BeforeTool"], guard, matcher="mcp_inner-life_.*|read_mcp_resource"),
    ]
    return [ConfigFile(setup.folder / "settings.json", entries)]


def _obstacles(setup: Setup) -> Iterator[str]:
    if not _is_workspace_trusted(setup):
        yield tr(
            "{folder} is not trusted by Gemini CLI, which runs no server or hook in such a folder. "
            "Trust it when gemini asks, or with /permissions.",
            folder=setup.settings.workspace,
        )


def _is_workspace_trusted(setup: Setup) -> bool:
    """Apply Gemini's rules of trust, of which the longest that covers the folder decides."""
    environment = setup.settings.environment
    checks_trust = peek(setup.folder / "settings.json", ["security", "folderTrust", "enabled"])
    if checks_trust is False or environment.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    rules = peek(path_from(environment, "GEMINI_CLI_TRUSTED_FOLDERS_PATH", setup.folder / "trustedFolders.json"), [])
    if not isinstance(rules, dict):
        return False
    for path in sorted(rules, key=len, reverse=True):
        folder = Path(path).parent if rules[path] == "TRUST_PARENT" else Path(path)
        if setup.settings.workspace.resolve().is_relative_to(folder.resolve()):
            return rules[path] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


HOST = Host(
    name="gemini",
    title="Gemini CLI",
    program="gemini",
    folder=lambda environment: path_from(environment, "GEMINI_CLI_HOME", Path.home()) / ".gemini",
    files=_files,
    obstacles=_obstacles,
    next_step=phrase("Start gemini, and say hello."),
    hook_advice=phrase("Start gemini in a folder that it trusts, and send a message."),
    variable_pattern=r"\$(?=[\w{])",
)
