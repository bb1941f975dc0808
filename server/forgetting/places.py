"""Finds a text in all of a character's files, and blanks it in those that the character wrote."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Literal, NamedTuple

from inner_life.server.backup.inventory import Member, take_inventory
from inner_life.server.character import Character
from inner_life.server.forgetting.blanking import Blanked, Blanker
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.conflicts import is_copy_of
from inner_life.storage.files.durable import locked, replace_file
from inner_life.storage.memory.files import OUR_FOLDERS
from inner_life.storage.problems import Problem
from inner_life.storage.search.documents import Progress
from inner_life.storage.text import BLANK, encodable

Store = Literal["diary", "life", "memory", "persona"]


class Place(NamedTuple):
    store: Store
    """The persona is its owner's own writing, and is never changed."""
    file: str
    line: int
    """0 for the file's name."""
    shown: str


def find(
    character: Character, text: str, problems: list[Problem | str], progress: Progress, *, erase: bool
) -> list[Place]:
    blanker, places = Blanker(text), list[Place]()
    members = take_inventory(character, problems)
    memory = character.memory.owned_files().tops
    for done, member in enumerate(members, 1):
        progress(done, len(members))
        if not (store := _store_of(member, memory)):
            continue
        # The diary's folders are its secret, and a page's name is enough to find it.
        name = member.path.name if store == "diary" else character.workspace.name_of(member.path)
        try:
            with locked(member.lock_folder) if erase and store != "persona" else nullcontext():
                places += _in_file(member.path, name, store, blanker, problems, erase=erase and store != "persona")
        except OSError as error:
            problems.append(tr("{file} can't be searched or changed ({cause}).", file=name, cause=cause_of(error)))
    return places + list(_in_names(character, character.memory.folder(), blanker, erase=erase))


def _store_of(member: Member, memory: list[Path]) -> Store | None:
    part, suffix = member.name.partition("/")[0], member.path.suffix.lower()
    if part == "life" and suffix == ".json":
        return "life"
    if any(member.path.is_relative_to(top) for top in memory) or (
        part == "persona" and is_copy_of(member.path.name, "MEMORY.md")
    ):
        return "memory" if suffix in (".md", ".txt", ".json") else None
    if suffix != ".md":
        return None
    return "diary" if part == "diary" else "persona"


def _in_file(
    path: Path, name: str, store: Store, blanker: Blanker, problems: list[Problem | str], *, erase: bool
) -> list[Place]:
    text = path.read_bytes().decode(errors="surrogateescape")
    if encodable(text) != text or "\0" in text:
        problems.append(
            tr(
                "{file} is not UTF-8, so the text may stand there unseen. Save it as UTF-8, and run this again.",
                file=name,
            )
        )
    blank: Callable[[str], Blanked] = blanker.in_diary if store == "diary" else blanker.in_notes
    blanked = blanker.in_json(text) if path.suffix.lower() == ".json" else blank(text)
    if erase and blanked.places:
        replace_file(path, blanked.text.encode(errors="surrogateescape"))
    return [Place(store=store, file=name, line=line, shown=shown) for line, shown in blanked.places]


def _in_names(character: Character, folder: Path, blanker: Blanker, *, erase: bool) -> Iterator[Place]:
    """A note is found by its file's name, so the cache holds that too."""
    if not character.memory.boundary.allows(folder):
        return
    for parent, folders, files in os.walk(folder, topdown=False):
        for path in (Path(parent, name) for name in (*files, *folders)):
            words = re.sub("[-_]", " ", path.stem)
            if (
                not (blanked := blanker.in_plain(words)).places
                or not any(map(str.isalpha, words))
                or path.name in OUR_FOLDERS
            ):
                continue
            yield Place(store="memory", file=character.workspace.name_of(path), line=0, shown=encodable(path.name))
            if erase:
                stem = blanked.text.replace(" ", "-")
                while os.path.lexists(path.with_stem(stem)):
                    stem += BLANK[0]
                path.rename(path.with_stem(stem))
