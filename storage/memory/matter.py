"""What a forgotten note was about, and which other texts repeat it or hold it. Pure.

From the strictest test to the loosest:

- `is_repeated_by`: another note says just the same, so it is deleted too.
- `is_told_by`: another note has all of its words, and perhaps says more.
- `is_held_by`: a text has a good part of its words.
- `held_among` and `matcher_for_retellings`: one rare word is enough.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from inner_life.storage.memory.blocks import Span
from inner_life.storage.memory.files import is_daily
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.notes import Note, key_of
from inner_life.storage.memory.subjects import dates_agree, names, normalized, subject_of, unnamed_in
from inner_life.storage.memory.words import WORDS_FOR_THE_USER
from inner_life.storage.search.remarks import read_remark
from inner_life.storage.search.tokens import tokenize

_FEW = 5
_SHARE_OF_A_RETELLING = 0.75
"""Of a note's specific words, how many another must have to tell the same."""
# "Callum is …" or "Callum's …". With "she" or "it" in that place, only the heading says who.
_STARTS_WITH_A_NAME = r"(?!(?:He|She|It|This|That)\b)(?P<name>[A-Z]\w+)(?: [A-Z]\w+)?(?:['’]s| is| was| has| had)\b"


class Matter:
    """The fact that is being forgotten."""

    def __init__(self, note: Note, file_name: str) -> None:
        """`file_name` is that of the note's file, within `memory/`."""
        self.note = note
        self._words = normalized(note.text)
        self._subject = _needed_subject(note, file_name)
        self._terms = _terms_of(note.text)
        self.text = note.text
        """Its words, with its subject if they need that."""
        if self._subject and not _says_who(note.text):
            self.text = f"{subject_of(note, file_name)[-1]} {note.text}"
        self._specific_words = read_remark(self.text).specific

    @classmethod
    def of_text(cls, text: str) -> "Matter":
        """Return the matter of a text that is no note, such as a message."""
        return cls(Note(key_of(text), text, Marks(), Span(0, 0), above=(), bullet="", depth=0), file_name="")

    def is_repeated_by(self, other: Note, file_name: str) -> bool:
        """Return whether another note says just the same, so that it can go too.

        The same words about someone else, or for another date, are another fact.
        """
        if not self._words or not dates_agree(self.note.marks, other.marks):
            return False
        words, subject = normalized(other.text), _needed_subject(other, file_name)
        if words == self._words:
            # A day's notes seldom have headings, so there the words alone are enough.
            is_bare_daily_note = not subject and is_daily(file_name)
            return is_bare_daily_note or self._is_about(subject)
        # "Noor likes tea" repeats "Likes tea" under the heading "Noor", and the other way round.
        return any(words == f"{part} {self._words}" for part in self._subject) or any(
            self._words == f"{part} {words}" for part in subject
        )

    def is_repeated_by_outdated(self, other: Note) -> bool:
        """Return whether an outdated note says just the same. Such a note has its subject among its cues."""
        if normalized(other.text) != self._words or not self._words:
            return False
        cues = {normalized(cue) for cue in other.marks.cues}
        own_cues = {normalized(cue) for cue in self.note.marks.cues}
        return self._is_about(cues - own_cues)

    def is_told_by(self, other: Note, file_name: str) -> bool:
        """Return whether another note tells it in other words, perhaps along with other things."""
        if len(self._terms) < 2 or other.key == self.note.key or self.is_repeated_by(other, file_name):
            return False
        told = " ".join((*subject_of(other, file_name), other.text))
        if _terms_of(self.text) <= _terms_of(told):
            return True
        return self._is_mostly_in(told) and not self._is_another_fact(other, file_name)

    def is_held_by(self, text: str) -> bool:
        """Return whether a summary, such as a reflection, seems to speak of it. This errs towards yes."""
        shared = len(self._terms & _terms_of(text))
        if len(self._terms) <= 2:
            return shared > 0 and shared == len(self._terms)
        return shared >= 2 and 3 * shared >= len(self._terms)

    def held_among(self, alike: list[str]) -> set[str]:
        """Narrow down the hits of a search for the matter to those that seem to speak of it.

        A hit stays unless many others share just the same words with it: "miscarriage" is enough, the dog's name isn't.
        """
        shared = {text: frozenset(self._terms & _terms_of(text)) for text in alike}
        counts = Counter(shared.values())
        return {text for text in alike if counts[shared[text]] <= _FEW or self.is_held_by(text)}

    def matcher_for_retellings(self, notes: Iterable[str]) -> Callable[[str], bool]:
        """Return a test like `is_held_by` for a model's retelling, where one word that no other note has is enough."""
        known = {term for text in notes if not self.is_held_by(text) for term in _terms_of(text)}
        subjects = read_remark(self.note.text).specific
        distinctive = {term for forms in subjects if known.isdisjoint(forms) for term in forms}
        return lambda text: self.is_held_by(text) or not distinctive.isdisjoint(_terms_of(text))

    def _is_mostly_in(self, text: str) -> bool:
        """Return whether a text has most of its specific words. A day's note often leaves out who it is about."""
        terms = set(tokenize(text).terms)
        shared = [forms for forms in self._specific_words if not terms.isdisjoint(forms)]
        return len(shared) >= 2 and len(shared) >= _SHARE_OF_A_RETELLING * len(self._specific_words)

    def _is_another_fact(self, other: Note, file_name: str) -> bool:
        """Return whether a note in much the same words is plainly about someone else, or another date."""
        named = re.match(_STARTS_WITH_A_NAME, other.text)
        if named and not names(self.text, named["name"]):
            return True
        subject = _needed_subject(other, file_name)
        if subject and self._subject and not self._is_about(subject):
            return True
        return not dates_agree(self.note.marks, other.marks)

    def _is_about(self, subject: set[str]) -> bool:
        """Return whether its words mean the same under another subject."""
        if subject and self._subject:  # One may be part of the other, as "Noor" is of "People, Noor".
            return subject <= self._subject or self._subject <= subject
        return subject == self._subject or _says_who(self.note.text)


def _needed_subject(note: Note, file_name: str) -> set[str]:
    """Return the parts of the note's subject that its text doesn't name. If it names one, that is enough."""
    subject = subject_of(note, file_name)
    unnamed = unnamed_in(note.text, subject)
    names_a_part = len(unnamed) < len(subject)
    return set() if names_a_part else unnamed


def _says_who(text: str) -> bool:
    """Return whether the text starts by saying whom it is about."""
    words = normalized(text)
    is_about_the_user = any(words.startswith(f"{normalized(word)} ") for word in WORDS_FOR_THE_USER)
    return is_about_the_user or bool(re.match(_STARTS_WITH_A_NAME, text))


def _terms_of(text: str) -> set[str]:
    """Return the stems of the words that carry meaning. Of Chinese, these are the pairs of characters."""
    return {term for term in tokenize(text).terms if len(term) > 1}
