"""Turning a setting on or off in the character's `inner-life.toml`."""

import codecs
import os
from typing import Literal

import tomlkit

from inner_life.server.caller import Caller
from inner_life.server.keeping import trust_folder
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.server.settings import DEFAULT, FILE_NAME, load_settings
from inner_life.storage.files.rewriting import replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MIB, any_case
from inner_life.storage.problems import Refusal

Switch = Literal["speak_first", "keep_conversations"]


@operation(needs="write memory")
def set_switch(caller: Caller, name: Switch, is_on: bool) -> None:
    """Write the setting to the file, and leave the rest of that as it is. A server follows it from its next request."""
    _set(caller, name, is_on)


@operation(needs="edit")
def set_keeping(caller: Caller, is_on: bool) -> None:
    """Turn the keeping of conversations off, or on with all that it needs."""
    character = caller.character
    if is_on:
        trust_folder(character.settings)
    if is_on and not character.has("memory"):
        _set(caller, "toolsets", ",".join((*character.settings.toolsets, "memory")))
    _set(caller, "keep_conversations", is_on)


def _set(caller: Caller, name: str, value: bool | str) -> None:
    settings = caller.character.settings
    source = settings.sources[name]
    if source not in (DEFAULT, FILE_NAME):
        if getattr(settings, name) == value:
            return
        reason = tr("{name} is set by {source}, which overrides inner-life.toml.", name=name, source=source)
        raise Refusal(reason, kind="conflict")
    path = any_case(settings.workspace, FILE_NAME)

    def attempt() -> None:
        before = caller.character.workspace.read_bytes(path, MIB) if os.path.lexists(path) else None
        # This refuses a broken file, and says what is wrong with it.
        load_settings(settings.flags, str(settings.workspace), environment=settings.environment, file_text=before)
        replace_if_unchanged(path, before, _with_value(before or b"", name, value), name=FILE_NAME)

    retry_if_changed(attempt)


def _with_value(data: bytes, name: str, value: bool | str) -> bytes:
    document = tomlkit.parse(data.decode("utf-8-sig"))
    spellings = [key for key in document if _letters_of(key) == _letters_of(name)]
    for key in spellings or [name]:
        document[key] = value
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + tomlkit.dumps(document).encode()


def _letters_of(key: str) -> str:
    return "".join(filter(str.isalpha, key.lower()))
