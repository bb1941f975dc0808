"""What `connect` and `doctor` know of a chat app."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Connection(NamedTuple):
    """One copy of an app, and what its plugin runs."""

    path: Path
    """The app's folder."""
    command: str
    folder: Path
    """The character's workspace. For an app that makes characters, it is the folder that holds them."""


def _nothing_to_say(connection: Connection) -> Iterable[str]:
    return ()


def _nothing_to_do(connection: Connection, dry_run: bool) -> Iterable[str]:
    return ()


@dataclass(frozen=True)
class ChatApp:
    name: str
    title: str
    is_at: Callable[[Path], bool]
    """Says whether a folder is the app's."""
    landmark: str
    """A file or folder by which the user can tell the app's folder."""
    plugin_folders: tuple[str, ...]
    """Within the app's folder. Each is wholly ours. The first also gets `connection.json`, for the plugin to read."""
    files: Callable[[], dict[str, bytes]]
    """Returns the plugin's files, by their paths within the app's folder."""
    next_step: str
    """What the user does after `connect`. It is marked with `phrase`, and may hold {folder}."""
    makes_characters: bool = False
    """Whether its plugin makes characters in the folder of `--characters`, and so takes no `--workspace`."""
    configure: Callable[[Connection, bool], Iterable[str]] = _nothing_to_do
    """Changes the app's own settings, unless its second argument, `dry_run`, is true. Returns what to tell the user."""
    unconfigure: Callable[[Connection, bool], Iterable[str]] = _nothing_to_do
    """Undoes `configure`, once the plugin's folders have gone."""
    obstacles: Callable[[Connection], Iterable[str]] = _nothing_to_say
    """Returns what in the app's own settings would keep it from running the plugin."""


def files_in(source: Path, destination: str) -> dict[str, bytes]:
    """Return the files of one of our folders, by the paths that they get under `destination`."""
    paths = (path for path in sorted(source.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {f"{destination}/{path.relative_to(source).as_posix()}": path.read_bytes() for path in paths}
