"""SillyTavern loads no server plugin unless its `config.yaml` says so. This changes that value, and no other byte."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node

from inner_life.server.chat_apps.app import Connection
from inner_life.server.chat_apps.installing import cannot_write
from inner_life.server.hosts.host import path_from
from inner_life.server.language import listed, tr
from inner_life.storage.files.durable import PRIVATE_FILE, replace_file
from inner_life.storage.problems import Refusal

_KEY = "enableServerPlugins"
_BOM = "\ufeff"


class _Config(NamedTuple):
    path: Path
    bom: str
    text: str
    """It is empty until SillyTavern's first start, which adds each setting that is missing."""
    switch: Node | None
    """The value of our key, with its place in the text."""

    @property
    def allows_plugins(self) -> bool:
        return self.switch is not None and str(self.switch.value).lower() == "true"

    @property
    def backup(self) -> Path:
        """It exists only if it was we who allowed plugins."""
        return self.path.with_name(f"{self.path.name}.inner-life.bak")

    def with_switch(self, value: str) -> str:
        if self.switch is not None and self.switch.value != "":
            return self.text[: self.switch.start_mark.index] + value + self.text[self.switch.end_mark.index :]
        if self.switch is not None:
            colon = self.text.index(":", self.text.rindex(_KEY, 0, self.switch.start_mark.index))
            return f"{self.text[: colon + 1]} {value}{self.text[colon + 1 :]}"
        newline = "\r\n" if "\r\n" in self.text else "\n"
        gap = newline if self.text and not self.text.endswith("\n") else ""
        return f"{self.text}{gap}{_KEY}: {value}{newline}"


def allow_plugins(connection: Connection, dry_run: bool) -> Iterator[str]:
    configs = [config for config in _configs(connection.path) if not config.allows_plugins]
    for config in configs:
        if not dry_run:
            _write(config.backup, config.bom + config.text)
        yield _set_switch(config, "true", dry_run)
        if not config.text:
            yield tr("If you start SillyTavern with --configPath, set it in that file too.")
    others = _other_plugins(connection.path)
    if configs and others:
        yield tr("That also turns on what else is in its plugins folder: {names}.", names=listed(others))


def disallow_plugins(connection: Connection, dry_run: bool) -> Iterator[str]:
    """Turn server plugins off again, if we turned them on and no other plugin needs them."""
    for config in _configs(connection.path):
        if not config.backup.exists():
            continue
        if config.allows_plugins and not _other_plugins(connection.path):
            yield _set_switch(config, "false", dry_run)
        if not dry_run:
            config.backup.unlink()


def obstacles(connection: Connection) -> Iterator[str]:
    for config in _configs(connection.path):
        if not config.allows_plugins:
            yield tr("enableServerPlugins is off in {file}.", file=config.path)


def _set_switch(config: _Config, value: str, dry_run: bool) -> str:
    """Return what to tell the user."""
    if dry_run:
        return tr("Would set enableServerPlugins to {value} in {file}.", value=value, file=config.path)
    _write(config.path, config.bom + config.with_switch(value))
    return tr("Set enableServerPlugins to {value} in {file}.", value=value, file=config.path)


def _other_plugins(path: Path) -> list[str]:
    entries = sorted((path / "plugins").glob("*"))
    plugins = (entry for entry in entries if entry.is_dir() or entry.suffix in (".js", ".cjs", ".mjs"))
    return [entry.name for entry in plugins if entry.name != "inner-life"]


def _configs(path: Path) -> list[_Config]:
    """Return the config in SillyTavern's folder. The `sillytavern` command from npm has another, in the user's."""
    files = [path / "config.yaml"]
    if path.parent.name == "node_modules":
        files.append(_user_folder() / "config.yaml")
    existing = [file for file in files if file.exists()]
    return [_read(file) for file in existing or files[:1]]


def _user_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "SillyTavern"
    if sys.platform == "win32":
        return path_from(os.environ, "LOCALAPPDATA", Path.home() / "AppData" / "Local") / "SillyTavern" / "Data"
    return path_from(os.environ, "XDG_DATA_HOME", Path.home() / ".local" / "share") / "SillyTavern"


def _read(file: Path) -> _Config:
    try:
        whole = file.read_bytes().decode() if file.exists() else ""
        text = whole.removeprefix(_BOM)
        root = YAML().compose(text)
    except (OSError, ValueError, YAMLError):
        raise _unreadable(file) from None
    if root is not None and (not isinstance(root, MappingNode) or root.flow_style):
        raise _unreadable(file)
    switch = next((value for key, value in root.value if key.value == _KEY), None) if root else None
    return _Config(file, bom=whole.removesuffix(text), text=text, switch=switch)


def _unreadable(file: Path) -> Refusal:
    return Refusal(
        tr("{file} can't be read as SillyTavern's settings. Mend it, and try again.", file=file), kind="broken"
    )


def _write(file: Path, text: str) -> None:
    try:
        replace_file(file, text.encode(), PRIVATE_FILE)  # A config may hold passwords.
    except OSError as error:
        raise cannot_write(file, error) from None
