"""Claude Desktop. It has no hook, and ignores a server's instructions."""

import sys
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Environment, Host, app_settings_folder, path_from
from inner_life.server.language import phrase


def _folder(environment: Environment) -> Path:
    if sys.platform == "win32":
        # The Microsoft Store's install has a private copy of the roaming folder.
        packages = path_from(environment, "LOCALAPPDATA", Path.home() / "AppData" / "Local") / "Packages"
        if installs := sorted(packages.glob("Claude_*")):
            return installs[0] / "LocalCache" / "Roaming" / "Claude"
    return app_settings_folder(environment) / "Claude"


HOST = Host(
    name="claude-desktop",
    title="Claude Desktop",
    folder=_folder,
    files=lambda setup: [ConfigFile(setup.folder / "claude_desktop_config.json", [setup.server()])],
    next_step=phrase("Quit Claude Desktop and open it again. If the first reply isn't in character, say “wake up”."),
    pins_folder=True,
    opens_projects=False,
)
