"""The kinds of entry that `connect` puts in a host's config."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inner_life.server.hosts.document import ConfigText, KeyPath
from inner_life.server.hosts.launch import Command, path_of, same_folder, split_shell_line
from inner_life.server.language import tr

_KEYS_OF_VARIABLES = ("env", "environment")
_FOLDER_VARIABLES = ("INNER_LIFE_WORKSPACE", "INNER_LIFE_DIR", "INNER_LIFE_PERSONA_SUBDIR")


class ConfigEntry(ABC):
    """One thing of ours in a config file. Each method raises a ValueError for a config that it can't edit."""

    @property
    @abstractmethod
    def name(self) -> str:
        """Return what tells it from the file's other entries. Records of connections hold it, so it never changes."""

    @abstractmethod
    def found(self, config: ConfigText) -> Any:
        """Return what stands in its place, whoever put it there, or None."""

    @abstractmethod
    def put(self, config: ConfigText, value: Any) -> ConfigText:
        """Put a value that `found` once returned in its place."""

    @abstractmethod
    def add(self, config: ConfigText) -> ConfigText:
        """Add the entry, or bring it up to date."""

    @abstractmethod
    def remove(self, config: ConfigText) -> ConfigText:
        """Take it out of a config in which it is found."""

    def commands(self, value: Any) -> list[Command]:
        """Return the commands that a value from `found` makes the host run."""
        return []


@dataclass
class Fields(ConfigEntry):
    """An object, which keeps any other key that the user gives it."""

    keys: KeyPath
    fields: dict[str, Any]

    @property
    def name(self) -> str:
        return _dotted(*self.keys)

    def found(self, config: ConfigText) -> Any:
        return config.at(self.keys)

    def put(self, config: ConfigText, value: Any) -> ConfigText:
        return config.with_value(self.keys, value)

    def add(self, config: ConfigText) -> ConfigText:
        if self.found(config) is None:
            return self.put(config, self.fields)
        for key, value in self.fields.items():
            if isinstance(value, dict):
                config = Fields([*self.keys, key], value).add(config)
            else:
                config = config.with_value([*self.keys, key], value)
        return config

    def remove(self, config: ConfigText) -> ConfigText:
        return config.without(self.keys)


class Server(Fields):
    """The registration of our MCP server."""

    def add(self, config: ConfigText) -> ConfigText:
        present = self.found(config)
        if present is not None and (not isinstance(present, dict) or "url" in present or "httpUrl" in present):
            raise ValueError(tr('it has another kind of server named "inner-life"'))
        if self._replaces_another_character(config):
            config = self._without_folder_variables(config)
        return super().add(config)

    def commands(self, value: Any) -> list[Command]:
        if not isinstance(value, dict) or not value.get("command"):
            return []
        words = _as_words(value["command"]) + _as_words(value.get("args"))
        is_off = value.get("enabled") is False or value.get("disabled") is True
        return [Command(words, environment=_variables_of(value), is_switched_off=is_off)]

    def _replaces_another_character(self, config: ConfigText) -> bool:
        present = self.commands(self.found(config))
        old = present[0].workspace if present else None
        new = self.commands(self.fields)[0].workspace
        if not old or not new:
            return False
        # A folder that is gone may be this character's, renamed.
        return os.path.isdir(old) and not same_folder(new, old)

    def _without_folder_variables(self, config: ConfigText) -> ConfigText:
        """Drop the variables that would make this character write in the diary of the one that it replaces."""
        for key in _KEYS_OF_VARIABLES:
            variables = config.at([*self.keys, key])
            if isinstance(variables, dict):
                kept = {name: value for name, value in variables.items() if name not in _FOLDER_VARIABLES}
                config = config.with_value([*self.keys, key], kept)
        return config


@dataclass
class Hook(ConfigEntry):
    """A handler that runs `inner-life hook`, in the list at `keys`."""

    keys: KeyPath
    handler: dict[str, Any]
    group: dict[str, Any] | None = None
    """The other fields of its group, where the list holds groups of handlers."""

    @property
    def name(self) -> str:
        return _dotted(*self.keys, self.handler.get("event", ""))

    def found(self, config: ConfigText) -> Any:
        place = self._place(config)
        return config.at(place) if place else None

    def put(self, config: ConfigText, value: Any) -> ConfigText:
        if place := self._place(config):
            return config.with_value(place, value)
        if self.group is None:
            return config.with_item(self.keys, value)
        return config.with_item(self.keys, self.group | {"hooks": [value]})

    def add(self, config: ConfigText) -> ConfigText:
        handler = (self.found(config) or {}) | self.handler
        if "args" not in self.handler:
            handler.pop("args", None)
        return self.put(config, handler)

    def remove(self, config: ConfigText) -> ConfigText:
        while place := self._place(config):
            if self.group is not None and len(config.at(place[:-1])) == 1:
                place = place[:-2]  # It is alone in its group, so the group goes too.
            config = config.without(place)
        return config

    def commands(self, value: Any) -> list[Command]:
        """Return its command, if that starts with our hook. A longer script is the user's own."""
        if not isinstance(value, dict) or value.get("event") != self.handler.get("event"):
            return []
        line = str(value.get("command"))
        words = [line, *_as_words(value["args"])] if "args" in value else split_shell_line(line)
        command = Command(words, is_hook=True)
        is_ours = len(words) > 1 and words[1] == "hook" and command.runs_us
        return [command] if is_ours else []

    def _place(self, config: ConfigText) -> KeyPath | None:
        """Return the keys of the first handler that is ours."""
        for number, item in enumerate(config.list_at(self.keys)):
            if self.group is None:
                if self.commands(item):
                    return [*self.keys, number]
            elif isinstance(item, dict) and isinstance(item.get("hooks"), list):
                for position, handler in enumerate(item["hooks"]):
                    if self.commands(handler):
                        return [*self.keys, number, "hooks", position]
        return None


@dataclass
class ListItem(ConfigEntry):
    """A word in the list at `keys`."""

    keys: KeyPath
    word: str

    @property
    def name(self) -> str:
        return _dotted(*self.keys, self.word)

    def found(self, config: ConfigText) -> Any:
        return self.word if self.word in config.list_at(self.keys) else None

    def put(self, config: ConfigText, value: Any) -> ConfigText:
        return self.add(config)

    def add(self, config: ConfigText) -> ConfigText:
        return config if self.found(config) else config.with_item(self.keys, self.word)

    def remove(self, config: ConfigText) -> ConfigText:
        position = config.list_at(self.keys).index(self.word)
        return config.without([*self.keys, position])


class Permission(ListItem):
    """A word that lets a tool run without the user's approval."""


@dataclass
class WholeFile(ConfigEntry):
    """All the text of a file that only we write."""

    text: str

    @property
    def name(self) -> str:
        return "file"

    def found(self, config: ConfigText) -> Any:
        return config.text or None

    def put(self, config: ConfigText, value: Any) -> ConfigText:
        return config._replace(text=value)

    def add(self, config: ConfigText) -> ConfigText:
        return self.put(config, self.text)

    def remove(self, config: ConfigText) -> ConfigText:
        return self.put(config, "")


class PluginLoader(WholeFile):
    """A script that hands the host a plugin from our package, so that an upgrade renews the plugin too."""

    _IMPORT = "import { plugin } from "
    _SETTINGS = "const settings = "

    @classmethod
    def of(cls, plugin: Path, settings: dict[str, Any], export: str) -> "PluginLoader":
        lines = (
            "// Written by `inner-life connect`.",
            cls._IMPORT + json.dumps(plugin.as_uri()),
            cls._SETTINGS + json.dumps(settings),
            f"export {export} plugin(settings)",
        )
        return cls("\n".join(lines) + "\n")

    def commands(self, value: Any) -> list[Command]:
        lines = value.splitlines()
        if len(lines) < 3 or not (lines[1].startswith(self._IMPORT) and lines[2].startswith(self._SETTINGS)):
            return []
        address = json.loads(lines[1].removeprefix(self._IMPORT))
        settings = json.loads(lines[2].removeprefix(self._SETTINGS))
        words = [settings["command"], "hook", *settings["args"]]
        return [Command(words, is_hook=True, plugin=path_of(address))]


def _dotted(*keys: str | int) -> str:
    return ".".join(map(str, keys))


def _variables_of(server: dict[str, Any]) -> dict[str, str]:
    for key in _KEYS_OF_VARIABLES:
        if isinstance(server.get(key), dict):
            return {name: str(value) for name, value in server[key].items()}
    return {}


def _as_words(value: Any) -> list[str]:
    if isinstance(value, list):
        return [str(word) for word in value]
    return [str(value)] if value else []
