"""Changes a host's config file, which is the user's own: with a backup, and never one that doesn't parse."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from inner_life.server.hosts.document import JSON, JSON5, ConfigText, KeyPath, Syntax
from inner_life.server.hosts.entries import ConfigEntry
from inner_life.server.hosts.launch import Command
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.durable import PRIVATE_FILE, make_folder, replace_file
from inner_life.storage.problems import Refusal

Handmade = dict[str, Any]
"""What the user had put in the place of our entries, by each entry's name."""

_BOM = "\ufeff"


class ConfigFile(NamedTuple):
    """A file, and the entries that we want in it. For a `text` below, None stands for no file."""

    path: Path
    entries: Sequence[ConfigEntry]
    syntax: Syntax = JSON
    blank: str = ""
    """What the host needs in the file even when it has no entries."""

    @property
    def backup(self) -> Path:
        return self.path.with_name(f"{self.path.name}.inner-life.bak")

    def parse(self, text: str | None) -> ConfigText:
        return ConfigText((text or "").removeprefix(_BOM) or self.blank, self.syntax)

    def found(self, text: str | None) -> dict[str, Any]:
        """Return what stands in the place of each entry, by the entry's name."""
        config = self.parse(text)
        values = {entry.name: entry.found(config) for entry in self.entries}
        return {name: value for name, value in values.items() if value is not None}

    def commands(self, text: str | None) -> list[Command]:
        """Return the commands that stand in the place of our entries."""
        found = self.found(text)
        commands = []
        for entry in self.entries:
            if entry.name in found:
                commands += entry.commands(found[entry.name])
        return commands


class ConfigChange(NamedTuple):
    """A planned edit. None stands for no file."""

    file: ConfigFile
    before: str | None
    after: str | None
    handmade: Handmade
    needs_backup: bool


def read(path: Path) -> str | None:
    return path.read_bytes().decode() if path.exists() else None


def peek(path: Path, keys: KeyPath) -> Any:
    """Return a value in one of a host's JSON files, or None if it can't be had."""
    try:
        return ConfigText(path.read_text("utf-8-sig"), JSON5).at(keys)
    except (OSError, ValueError, RecursionError):
        return None


@contextmanager
def refusing_if_unreadable(file: ConfigFile, *, to_edit: bool = True) -> Iterator[None]:
    """Turn a failure to read or parse the file into a refusal that names it."""
    try:
        yield
    except (ValueError, RecursionError, OSError) as error:
        facts = {"file": file.path, "cause": cause_of(error)}
        if not to_edit:
            reason = tr("{file} can't be read: {cause}.", **facts)
        elif isinstance(error, OSError):
            reason = tr("{file} can't be read: {cause}. Nothing was changed.", **facts)
        else:
            reason = tr("{file} can't be edited: {cause}. Nothing was changed. Mend it, and try again.", **facts)
        raise Refusal(reason, kind="broken") from None


def with_us(file: ConfigFile, text: str | None) -> str:
    """Return the text with our entries added."""
    config = file.parse(text)
    for entry in file.entries:
        config = entry.add(config)
    return _bom_of(text) + config.text


def without_us(file: ConfigFile, text: str, handmade: Handmade) -> str:
    """Return the text with our entries taken out, and the user's own back in their places."""
    config = file.parse(text)
    for entry in reversed(file.entries):
        value = entry.found(config)
        if value is None or value == handmade.get(entry.name):
            continue
        config = entry.put(config, handmade[entry.name]) if entry.name in handmade else entry.remove(config)
    if config == file.parse(text):
        return text
    return _bom_of(text) + config.text


def plan(file: ConfigFile, replaced: Handmade | None, *, remove: bool) -> ConfigChange:
    """Work out the edit that connects or disconnects, and write nothing.

    `replaced` is what an earlier `connect` recorded. With no record, any entry in our place is the user's own.
    """
    with refusing_if_unreadable(file):
        before = read(file.path)
        found = file.found(before)
        handmade = replaced if found and replaced is not None else found
        if not remove:
            after: str | None = with_us(file, before)
        elif before:
            after = _restored(file, before, handmade)
        else:
            after = before
        needs_backup = before is not None and _is_worth_a_backup(file, before, handmade)
    return ConfigChange(file, before=before, after=after, handmade=handmade, needs_backup=needs_backup)


def carry_out(change: ConfigChange, *, remove: bool) -> None:
    """Write a planned edit. After `remove`, a backup that is the same as the file is deleted."""
    file = change.file
    try:
        if change.before is not None and change.needs_backup:
            replace_file(file.backup, change.before.encode(), PRIVATE_FILE)
        if change.after is None:
            file.path.unlink()
            return
        make_folder(file.path.parent)
        replace_file(file.path, change.after.encode())
        if remove and file.backup.exists() and file.backup.read_bytes() == change.after.encode():
            file.backup.unlink()
    except OSError as error:
        reason = tr("{file} can't be written: {cause}. Check its permissions.", file=file.path, cause=cause_of(error))
        raise Refusal(reason, kind="broken") from None


def _is_worth_a_backup(file: ConfigFile, text: str, handmade: Handmade) -> bool:
    has_our_entries = without_us(file, text, handmade) != text
    if not has_our_entries:
        return True
    if file.backup.exists():  # That one is from before we were in the file, so it is the better one.
        return False
    try:
        is_all_ours = with_us(file, text) == with_us(file, None)
    except ValueError:
        return True
    return not is_all_ours


def _bom_of(text: str | None) -> str:
    return _BOM if text and text.startswith(_BOM) else ""


def _restored(file: ConfigFile, text: str, handmade: Handmade) -> str | None:
    """Return the file as it was before `connect`: to the byte, unless the user has changed it since."""
    undone = without_us(file, text, handmade)
    if undone == text:
        return text
    try:
        original = read(file.backup)
        is_unchanged = without_us(file, with_us(file, original), handmade) == undone
        return original if is_unchanged and file.found(original) == handmade else undone
    except ValueError:  # The backup doesn't parse.
        return undone
