"""Puts the user's name into a card's text at an import, and takes it out again at an export. Pure."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from inner_life.storage.lore.words import is_whole_word
from inner_life.storage.search.folding import unify
from inner_life.storage.text import digest
from inner_life.storage.word_files import words_in

UserPlaces = dict[str, list[list[int]]]
"""By the digest of an imported line, the start and end of each place where the user's name stands for a macro.

A line with no places holds the same name as the card's own word: the card had a Sam too.
"""

USER = "\0"
"""Stands for the user in a text whose other macros are resolved. Text that was tidied holds none."""
_MACRO = "{{user}}"
_COMMON_WORDS = frozenset(words_in("common_words.txt", beside=__file__))
_NO_NAMES = ("the", "of", "de", "van", "von", "mr", "mrs", "ms", "dr", "sir", "lady", "lord", "captain")


def fill_in_user(text: str, user: str, places: UserPlaces) -> str:
    """Return `text` with the user's name in place of `USER`, and note each such place in `places`."""
    named = text.replace(USER, user)
    if not _pattern_of((user,)).search(named):
        return named
    for line in text.split("\n"):
        if _pattern_of((user,)).search(line.replace(USER, user)):
            for form in (line, line.strip()):  # It is trimmed if it starts or ends an example.
                places[_line_key(form.replace(USER, user))] = _places_in(form, user)
    return named


class UserRemover:
    """Turns the user's name back into `{{user}}`."""

    def __init__(self, places: UserPlaces, *, imported_as: Iterable[str], other_names: Iterable[str] = ()) -> None:
        """`imported_as` are the names that the imports put in. `other_names` are the user's too."""
        self._places = places
        imported = {name for name in imported_as if name}
        self._all_names = tuple(sorted(imported | set(other_names)))
        self._other_names = tuple(sorted(set(other_names) - imported))

    def remove(self, text: str, *, except_in: str = "") -> str:
        """Return `text` without the user's name. `except_in` is the character's, which may share a word with it."""
        return "\n".join(self._remove_in_line(line, except_in) for line in text.split("\n"))

    def _remove_in_line(self, line: str, except_in: str) -> str:
        places = self._places.get(_line_key(line))
        for start, end in reversed(places or []):
            line = line[:start] + _MACRO + line[end:]
        # In a line that is new or edited, any mention may be the user.
        names = self._all_names if places is None else self._other_names
        if not names:
            return line
        # In one script, so that 張偉 is 张伟. That moves no character.
        kept = "|".join(re.escape(unify(text)) for text in (_MACRO, "{{char}}", except_in) if text)
        mention = _pattern_of(tuple(map(unify, names))).pattern
        mentions = list(re.finditer(f"(?P<kept>{kept})|(?i:{mention})", unify(line)))
        for found in reversed(mentions):
            if not found["kept"] and _is_a_name(found):
                line = line[: found.start()] + _MACRO + line[found.end() :]
        return line


def _places_in(line: str, user: str) -> list[list[int]]:
    places = []
    position = 0
    for text_before in line.split(USER)[:-1]:
        position += len(text_before)
        places.append([position, position + len(user)])
        position += len(user)
    return places


def _line_key(line: str) -> str:
    return digest(line)[:16]


@lru_cache(maxsize=8)
def _pattern_of(names: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for each name and for each word of it, in any letter case, the longest first."""
    forms = sorted({form for name in names for form in _forms_of(name)}, key=lambda form: (-len(form), form))
    return re.compile("|".join(re.sub("['’]", "['’]", re.escape(form)) for form in forms), re.IGNORECASE)


def _forms_of(name: str) -> Iterator[str]:
    """Yield the name and each word of it, with accents composed, apart, and left off."""
    words = [word for word in re.split(r"[\s·・.]+", name) if len(word) > 1 and word.lower() not in _NO_NAMES]
    for form in (name, *words):
        apart = unicodedata.normalize("NFD", form)
        yield from (form, apart, unicodedata.normalize("NFC", form), re.sub("[\u0300-\u036f]", "", apart) or form)


def _is_a_name(found: re.Match[str]) -> bool:
    """Return whether a match is the name itself, and not part of another word, or "will" for someone called Will."""
    if found[0] in _COMMON_WORDS:
        return False
    # An underscore, a digit or a pattern's `\b` beside a name doesn't make another word of it.
    before = re.sub(r"(?:[_\d]|\\b)$", " ", found.string[max(found.start() - 2, 0) : found.start()])
    after = re.sub(r"^(?:[_\d]|s\b)", " ", found.string[found.end() : found.end() + 2])
    return is_whole_word(before + found[0] + after, len(before), len(before) + len(found[0]))
