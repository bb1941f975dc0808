"""Finds a phrase in the names of memory's files and folders, and renames them. `recall` finds a note by those too."""

import os
import re
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.forgetting.places import Findings, FoundPlace
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.clock import split_date
from inner_life.storage.files.durable import locked, sync_folder
from inner_life.storage.forgetting.blanking import Structure, blank
from inner_life.storage.forgetting.matching import Phrase
from inner_life.storage.memory.blocks import Span
from inner_life.storage.memory.files import OUR_FOLDERS, US_FILE, WITHHELD_FILE
from inner_life.storage.problems import Refusal
from inner_life.storage.text import BLANK, encodable

_OUR_NAMES = (*OUR_FOLDERS, Path(US_FILE).stem, Path(WITHHELD_FILE).stem, "undated")
# One of our names, a month or a year, with the number that tells it from a twin or a copy.
_STARTS_WITH_OURS = re.compile(rf"(?i)(?:{'|'.join(_OUR_NAMES)}|\d{{4}}-\d\d|\d{{1,4}})(?:[- ]\d+)?(?=$| \()")
_KEPT_CONVERSATION = re.compile(r"(?i)[\d-]{10}-\d{6}-[0-9a-f]{8}(?:-more)?")


class _NameStructure(Structure):
    """A name without its suffix. Our own names, and the date that one starts with, are structure."""

    def is_structure(self, word: Span) -> bool:
        if conversation := _KEPT_CONVERSATION.match(self.text):
            return word.start < conversation.end()
        if dated := split_date(self.text):
            _, rest = dated
            return word.start < len(self.text) - len(rest)
        ours = _STARTS_WITH_OURS.match(self.text)
        return ours is not None and word.start < ours.end()


def is_named_for(path: Path, phrase: Phrase) -> bool:
    return _without(phrase, path.stem) != path.stem


def search_names(character: Character, phrase: Phrase, findings: Findings, *, erase: bool) -> None:
    folder = character.memory.folder()
    if not character.memory.boundary.allows(folder):
        return
    for path in _deepest_first(folder):
        suffix = "" if path.is_dir() else path.suffix
        stem = path.name.removesuffix(suffix)
        new_stem = _without(phrase, stem)
        if new_stem == stem:
            continue
        place = FoundPlace("memory", character.workspace.name_of(path), line=0, excerpt=encodable(path.name))
        try:
            if erase:
                with locked(character.persona.folder()):
                    _rename(path, new_stem, suffix)
        except OSError as error:
            findings.problems.append(tr("A file can't be changed ({cause}).", cause=cause_of(error)))
            findings.failed.append(place)
        except Refusal as refusal:
            findings.problems.append(refusal.reason)
            findings.failed.append(place)
        else:
            findings.places.append(place)


def _deepest_first(folder: Path) -> list[Path]:
    """Return what is in `folder`, in an order in which renaming one moves none of the later ones."""
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in (*folders, *files) if not name.startswith(".")]
    return list(reversed(paths))


def _without(phrase: Phrase, stem: str) -> str:
    return blank(_NameStructure(stem), phrase, whole=False).text


def _rename(path: Path, stem: str, suffix: str) -> None:
    while os.path.lexists(path.with_name(stem + suffix)):
        stem += BLANK[0]
    path.rename(path.with_name(stem + suffix))
    sync_folder(path.parent)
