"""One character as a host is to start it, and the entries that most hosts need for that."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.document import KeyPath
from inner_life.server.hosts.entries import Hook, Permission, PluginLoader, Server
from inner_life.server.hosts.launch import NAME, PLUGINS, WindowsShell, shell_line
from inner_life.server.settings import TOOL_BUDGET, Settings

HOOK_SECONDS = 20
# Hosts withhold most variables from a server, and these two choose its folders.
_INHERITED = ("DSH_HOME", "OPENCLAW_SUBDIR")


class OfferedTool(NamedTuple):
    name: str
    is_destructive: bool


@dataclass(frozen=True)
class Setup:
    name: str
    """The host's name, as `connect` takes it."""
    folder: Path
    """Where the host keeps the user's settings."""
    settings: Settings
    command: str
    flags: Sequence[str] = ()
    """The flags that the server and the hook both get."""
    list_tools: Callable[[], list[OfferedTool]] = list
    """A function, since the tools are slow to load and few hosts need their names."""

    @property
    def variables(self) -> Mapping[str, str]:
        """Return the variables that the server's entry must set."""
        environment = self.settings.environment
        return {name: environment[name] for name in _INHERITED if environment.get(name)}

    def arguments(self, budget: int | None) -> list[str]:
        """Return the flags, with the most bytes that the host takes. A budget that the owner sets comes first."""
        budget = self.settings.host_budget or budget
        return [*self.flags, "--host-budget", str(budget)] if budget else list(self.flags)

    def server(
        self, within: KeyPath = ("mcpServers",), *, budget: int = TOOL_BUDGET, hooked: bool = False, **fields: Any
    ) -> Server:
        """Return the server's entry in the usual shape, with any other `fields` that the host needs."""
        entry: dict[str, Any] = {"command": self.command, "args": ["serve", *self.arguments(budget)]}
        if hooked:
            entry["args"].append("--hooked")
        if self.variables:
            entry["env"] = self.variables
        return Server([*within, NAME], entry | fields)

    def handler(
        self, windows_shell: WindowsShell | None, budget: int | None = None, *, is_guard: bool = False
    ) -> dict[str, Any]:
        """Return the fields that run our hook. With no shell for Windows, the host is given the words there."""
        arguments = ["hook", "--host", self.name, *self.arguments(budget)]
        if is_guard:
            arguments.append("--guard")
        if windows_shell is None and sys.platform == "win32":
            return {"command": self.command, "args": arguments, "timeout": HOOK_SECONDS}
        return {"command": shell_line([self.command, *arguments], windows_shell or "bash"), "timeout": HOOK_SECONDS}

    def permissions(self, keys: KeyPath, prefix: str) -> list[Permission]:
        """Return an entry that allows each of our tools that destroys nothing."""
        return [Permission(keys, prefix + tool.name) for tool in self.list_tools() if not tool.is_destructive]

    def plugin_loader(self, path: Path, *, export: str, budget: int) -> ConfigFile:
        """Return a script that loads the plugin which has the host's name."""
        settings = {"command": self.command, "args": self.arguments(budget)}
        return ConfigFile(path, [PluginLoader.of(PLUGINS / f"{self.name}.mjs", settings, export)])


def hook_groups(events: Sequence[str], handler: dict[str, Any], **group: str) -> list[Hook]:
    """Return a hook for each event, in the shape that Claude Code introduced."""
    return [Hook(["hooks", event], {"type": "command", **handler}, group) for event in events]
