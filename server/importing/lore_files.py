"""The files under `lore/` that an import adds or rewrites."""

import codecs
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing.plan import NewFile, Rewrite, free_paths
from inner_life.server.language import spoken, tr
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.format import as_markdown, replace_entries
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import decode

_FILE_BYTES = MIB  # Half the limit, which leaves room to edit.
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)


def rewritten_files(
    character: Character, replacements: dict[LoreEntry, LoreEntry], file_of: dict[LoreEntry, Path]
) -> Iterator[Rewrite]:
    """Yield the change to each file that holds a replaced entry. It keeps its line ends and byte order mark."""
    boundary = character.lore.boundary
    for path in sorted({file_of[entry] for entry in replacements}):
        before = boundary.read_bytes(path, MAX_TEXT_FILE)
        text, is_intact = decode(before)
        if not is_intact:
            because = Problem("not_utf8", file=boundary.name_of(path))
            raise Refusal(Problem("left_unchanged", because=because), kind="broken")
        text = replace_entries(text, replacements, in_chinese=spoken() == "zh")
        if b"\r\n" in before:
            text = text.replace("\n", "\r\n")
        after = text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8")
        if len(after) > MAX_TEXT_FILE:
            raise Refusal(tr("{file} would be over the limit of {mib} MiB.", file=path.name, mib=MAX_TEXT_FILE // MIB))
        yield Rewrite(path, before, after)


def new_files(folder: Path, book_title: str, entries: list[LoreEntry]) -> Iterator[NewFile]:
    paths = free_paths(folder, _file_stem(book_title))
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
            yield NewFile(next(paths), opening + data.removesuffix(b"\n"))
            data.clear()
        data += block
    if data:
        yield NewFile(next(paths), opening + data.removesuffix(b"\n"))


def _file_stem(book_title: str) -> str:
    """Return the title's words as a name that this system, and Windows, can give a file."""
    encoding = sys.getfilesystemencoding()
    nameable = book_title.encode(encoding, errors="ignore").decode(encoding)
    stem = "-".join(re.findall(r"[^\W_]+", nameable))[:50] or "lore"
    return f"{stem}-lore" if _RESERVED_BY_WINDOWS.fullmatch(stem) else stem
