"""From a lorebook to files under `lore/`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing.fields import Fields
from inner_life.server.importing.lorebook import Book
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.plan import Plan, free_paths, in_pieces
from inner_life.server.language import spoken, tr, tr_count
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.format import as_markdown
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import digest

_FILE_BYTES = MIB  # Half the limit, which leaves room to edit.
_ENTRY_CHARACTERS = 400_000
_OPENING_CHARACTERS = 200
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)
_UNUSED_SETTINGS = ("sticky", "cooldown", "delay", "group")


def add_lore(
    plan: Plan, character: Character, book: Book, macros: Macros, *, portrait_of: str = ""
) -> dict[str, Fields]:
    """Returns the other fields of each new entry, by its id. `portrait_of` names one whom only the lore describes."""
    problems: list[Problem] = []
    present = {entry.id for entry in character.lore.entries(problems)}
    if unread := [problem for problem in problems if problem.kind not in ("bad_line", "some_bytes_not_utf8")]:
        raise Refusal(Problem("left_unchanged", because=unread[0]), kind="broken")
    offered = {entry.id: (entry, other) for raw, other in book.entries for entry in _resolved(raw, macros)}
    new = {id: pair for id, pair in offered.items() if id not in present}
    entries = _with_portraits([entry for entry, _ in new.values()], portrait_of)
    plan.files.update(_files(character.lore.folder(), book.name, entries))

    if entries:
        live = [entry for entry in entries if entry.enabled]
        standing = sum(entry.is_standing for entry in live)
        plan.taken.append(
            tr(
                "Lore: {standing:,} in every briefing, {keyed:,} waiting for a key, {off:,} switched off",
                standing=standing,
                keyed=len(live) - standing,
                off=len(entries) - len(live),
            )
        )
    if known := len(offered) - len(new):
        plan.left_out.append(
            tr_count("{count} lore entry that is here already", "{count} lore entries that are here already", known)
        )
    if (idle := len(book.entries) - len(offered)) > 0:
        plan.left_out.append(
            tr_count("{count} lore entry that is empty or a repeat", "{count} empty or repeated lore entries", idle)
        )
    if timed := sum(_has_unused_settings(other.get("extensions") or {}) for _, other in new.values()):
        plan.left_out.append(
            tr_count(
                "The chance, timers or group of {count} lore entry",
                "The chance, timers or group of {count} lore entries",
                timed,
            )
        )
    return {id: other for id, (_, other) in new.items()}


def _resolved(entry: LoreEntry, macros: Macros) -> Iterator[LoreEntry]:
    keys, second_keys = (tuple(map(macros.resolve_names, each)) for each in (entry.keys, entry.second_keys))
    for text in filter(None, in_pieces(macros.resolve_all_but_user(entry.text), _ENTRY_CHARACTERS)):
        yield entry._replace(
            id=digest(repr((text, keys, second_keys, entry.logic, entry.always, entry.enabled)))[:10],
            title=macros.resolve(entry.title).replace("\n", " ") or next(map(macros.resolve, keys), "")[:100],
            text=macros.name_user(text),
            keys=tuple(map(macros.name_user, keys)),
            second_keys=tuple(map(macros.name_user, second_keys)),
        )


def _with_portraits(entries: list[LoreEntry], name: str) -> list[LoreEntry]:
    """SillyTavern reads the speaker's name with each message, so there an entry with that key is always present."""
    if not name or any(entry.portrait for entry in entries):
        return entries
    wanted = re.compile(rf"(?<![a-z]){re.escape(name.lower())}(?![a-z])")
    live = [entry for entry in entries if entry.enabled]
    by_key = [entry for entry in live if name.lower() in map(str.lower, entry.keys) and not entry.second_keys]
    by_title = [entry for entry in live if entry.always and wanted.search(entry.title.lower())]
    by_text = [entry for entry in live if entry.always and wanted.search(entry.text[:_OPENING_CHARACTERS].lower())]
    ids = {entry.id for entry in (by_key + by_title) or by_text}
    return [entry._replace(portrait=entry.id in ids) for entry in entries]


def _files(folder: Path, name: str, entries: list[LoreEntry]) -> Iterator[tuple[Path, bytes]]:
    nameable = name.encode(system := sys.getfilesystemencoding(), errors="ignore").decode(system)
    stem = "-".join(re.findall(r"[^\W_]+", nameable))[:50] or "lore"
    paths = free_paths(folder, f"{stem}-lore" if _RESERVED_BY_WINDOWS.fullmatch(stem) else stem)
    guide = tr(
        'Each entry is a "## " heading, its settings, and its text. It arrives when a message holds one of its keys. '
        'Add "- always: yes" to put it in every briefing, or "- enabled: no" to switch it off.'
    )
    opening = f"<!-- {guide} -->\n\n".encode()
    data = bytearray()
    for entry in entries:
        block = as_markdown(entry, in_chinese=spoken() == "zh").encode()
        if len(opening) + len(block) > MAX_TEXT_FILE:
            raise Refusal(tr('The keys of the lore entry "{title}" are too long to keep.', title=entry.title))
        if data and len(data) + len(block) > _FILE_BYTES:
            yield next(paths), opening + data[:-1]
            data.clear()
        data += block
    if data:
        yield next(paths), opening + data[:-1]


def _has_unused_settings(settings: Fields) -> bool:
    is_by_chance = settings.get("useProbability", True) and settings.get("probability") not in (None, 100)
    return bool(is_by_chance) or any(settings.get(name) for name in _UNUSED_SETTINGS)
