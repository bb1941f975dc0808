"""Our own command, and how a shell is told to run it."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from inner_life.server.language import tr
from inner_life.storage.problems import Refusal

NAME = "inner-life"
PLUGINS = Path(__file__).with_name("plugins")
WindowsShell = Literal["bash", "cmd", "powershell"]
_PROGRAM_SUFFIXES = (".exe", ".bat", ".cmd") if sys.platform == "win32" else ("",)
_PLAIN_WORD = re.compile(r"[\w./:-]+")
_OUR_PROGRAM = re.compile(r"(^|[/\\])inner-life(\.exe)?$", re.IGNORECASE)
# PowerShell takes curly quotes for straight ones.
_POWERSHELL_QUOTES = "'‘’‚‛"


class Command(NamedTuple):
    """A command as a host's config has it."""

    words: list[str]
    is_hook: bool = False
    environment: Mapping[str, str] = {}
    plugin: str | None = None
    """The path of the plugin that runs it."""
    is_switched_off: bool = False

    @property
    def runs_us(self) -> bool:
        return bool(_OUR_PROGRAM.search(self.words[0]))

    @property
    def workspace(self) -> str | None:
        return self.value_of("--workspace") or self.environment.get("INNER_LIFE_WORKSPACE")

    @property
    def setting_variables(self) -> dict[str, str]:
        return {name: value for name, value in self.environment.items() if name.startswith("INNER_LIFE_")}

    def value_of(self, flag: str) -> str | None:
        """Return the flag's value, or None if the flag isn't there."""
        words = iter(self.words)
        for word in words:
            if word == flag:
                return next(words, "")
            if word.startswith(f"{flag}="):
                return word.removeprefix(f"{flag}=")
        return None


def same_folder(one: str | Path, other: str | Path) -> bool:
    def canonical(folder: str | Path) -> str:
        return os.path.normcase(os.path.realpath(os.path.expanduser(folder)))

    return canonical(one) == canonical(other)


def own_command(environment: Mapping[str, str] = os.environ) -> str:
    """Return the absolute path of `inner-life`. A link is kept as it is, since an upgrade may move its target."""
    folders = (os.path.dirname(sys.argv[0]), sysconfig.get_path("scripts"), *os.get_exec_path(environment))
    found = program_in(folders, NAME)
    if not found:
        raise Refusal(tr("The inner-life command can't be found. Install the package again."), kind="broken")
    return found


def program_in(folders: Iterable[str], name: str) -> str | None:
    """Return the absolute path of the first program with that name in one of the folders.

    On Windows, `shutil.which(name)` would try the current folder first, which may hold a stranger's character.
    """
    for folder in filter(None, folders):
        for suffix in _PROGRAM_SUFFIXES:
            if found := shutil.which(os.path.join(folder, name + suffix)):
                return os.path.abspath(found)
    return None


def shell_line(words: list[str], windows_shell: WindowsShell = "cmd") -> str:
    """Quote the words for this system's shell."""
    if sys.platform != "win32":
        return shlex.join(words)
    words = [word.replace("\\", "/") for word in words]
    if all(_PLAIN_WORD.fullmatch(word) for word in words):  # Then it suits whichever shell the host finds.
        return " ".join(words)
    if windows_shell == "bash":
        return shlex.join(words)
    if windows_shell == "powershell":
        return "& " + " ".join(map(_quoted_for_powershell, words))
    return " ".join(map(_quoted_for_cmd, words))


def _quoted_for_powershell(word: str) -> str:
    for quote in _POWERSHELL_QUOTES:
        word = word.replace(quote, quote * 2)
    return f"'{word}'"


def _quoted_for_cmd(word: str) -> str:
    if '"' in word or "%" in word:
        raise Refusal(tr('A path holds % or ", which cmd.exe would misread. Rename the folder.'))
    return word if _PLAIN_WORD.fullmatch(word) else f'"{word}"'


def split_shell_line(line: str) -> list[str]:
    """Undo `shell_line`. Return no words if the line's quotes don't match."""
    if line.startswith("& "):
        line = line.removeprefix("& ")
        for quote in _POWERSHELL_QUOTES:  # PowerShell doubles a quote. shlex wants a straight one as '"'"'.
            line = line.replace(quote * 2, "'\"'\"'" if quote == "'" else quote)
    if sys.platform == "win32":
        line = line.replace("\\", "/")
    try:
        return shlex.split(line)
    except ValueError:
        return []


def path_of(address: str) -> str:
    """Return the path of a plugin, which a config names by its path or by a `file:` address."""
    return url2pathname(urlsplit(address).path) if address.startswith("file:") else address
