"""What `connect` and `doctor` know of a host."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.launch import own_command
from inner_life.server.hosts.setup import OfferedTool, Setup
from inner_life.server.language import phrase, tr
from inner_life.server.settings import Settings
from inner_life.server.settings.keys import KEYS
from inner_life.storage.problems import Refusal

Environment = Mapping[str, str]
GUEST_FLAG = "--guest-in-repositories"
KEYS_THAT_CONNECT_SETS = ("host_budget", "guest_in_repositories")


def _nothing_to_say(setup: Setup) -> Iterable[str]:
    return ()


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    folder: Callable[[Environment], Path]
    """Returns where it keeps the user's settings."""
    files: Callable[[Setup], list[ConfigFile]]
    """Returns its config files, each with our entries."""
    next_step: str
    """What the user does after `connect`. It is marked with `phrase`, as is `hook_advice`."""
    program: str = ""
    notes: Callable[[Setup], Iterable[str]] = _nothing_to_say
    """Returns what else `connect` should say."""
    obstacles: Callable[[Setup], Iterable[str]] = _nothing_to_say
    """Returns what in the host's own settings would keep it from running us."""
    hook_advice: str = phrase("Restart the host, and send a message in a new conversation.")
    """What `doctor` says if its hook has never run."""
    pins_folder: bool = False
    """Whether it always gets --workspace, since the folder that it starts us in is not reliably the character's."""
    opens_projects: bool = True
    """Whether a conversation starts in a folder of the user's choice, which may be a repository."""
    variable_pattern: str = ""
    """What it would take for a variable in its config, and expand."""

    def setup(self, settings: Settings, list_tools: Callable[[], list[OfferedTool]] = list) -> Setup:
        """Return a setup with no flags, which is enough to find our entries or remove them."""
        environment = settings.environment
        return Setup(self.name, self.folder(environment), settings, own_command(environment), list_tools=list_tools)

    def with_flags(self, setup: Setup, *, everywhere: bool) -> Setup:
        """Return the setup with each setting that the user gave to `connect` by flag or variable."""
        settings = setup.settings
        flags = []
        for key in KEYS:
            if key.secret or key.name in KEYS_THAT_CONNECT_SETS:
                continue
            is_given = settings.sources[key.name] in (key.flag, key.variable)
            if is_given or (key.name == "workspace" and self.pins_folder):
                flags += [key.flag, settings.as_text(key)]
        follows_the_user = self.opens_projects and "--workspace" in flags
        if follows_the_user and not everywhere and settings.audience != "guest":
            flags += [GUEST_FLAG, "true"]
        self._refuse_variables([setup.command, *flags])
        return replace(setup, flags=flags)

    def _refuse_variables(self, words: list[str]) -> None:
        for word in words:
            if self.variable_pattern and (found := re.search(self.variable_pattern, word)):
                raise Refusal(
                    tr(
                        "This host would read the {mark} in {word} as a variable. Rename the folder.",
                        mark=found[0],
                        word=word,
                    )
                )


def path_from(environment: Environment, variable: str, default: Path) -> Path:
    """Return the path that a variable names, or the default."""
    return Path(os.path.abspath(os.path.expanduser(environment.get(variable) or default)))


def app_settings_folder(environment: Environment) -> Path:
    """Return the folder under which desktop apps keep their settings."""
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return path_from(environment, "APPDATA", Path.home() / "AppData" / "Roaming")
    return path_from(environment, "XDG_CONFIG_HOME", Path.home() / ".config")
