"""Which entries a message calls up, by SillyTavern's rules, in a time that no key or message can stretch."""

import time
import unicodedata
from collections.abc import Sequence
from typing import Any

from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.patterns import compile_key, compile_pattern, is_pattern, may_be_bare_pattern
from inner_life.storage.lore.words import WORD_EDGE, has_whole_word, is_unspaced

# The more keys there are, the less of a long message is read.
_LEAST_CHARACTERS_READ = 8000
_MOST_COMPARISONS = 20_000_000
# Once several patterns have run out of time, the rest get less. That still leaves plenty for a sound one.
_PATTERN_SECONDS, _HURRIED_PATTERN_SECONDS = 0.01, 0.001
_TIMEOUTS_BEFORE_HURRYING = 20
_ALL_PATTERNS_SECONDS = 5.0
_PLAIN_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")


def called_up(entries: Sequence[LoreEntry], message: str) -> list[LoreEntry]:
    """Return the entries whose keys the message holds, in the order given."""
    key_count = sum(len(entry.keys) for entry in entries)
    most = max(_LEAST_CHARACTERS_READ, _MOST_COMPARISONS // (key_count + 1))
    if len(message) > most:  # What a person says about a long paste stands before it or after it.
        half = most // 2
        message = f"{message[:half]}\n{message[-half:]}"
    matcher = _Matcher(message)
    return [entry for entry in entries if matcher.calls_up(entry)]


def _with_plain_quotes(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_PLAIN_QUOTES)


def _as_plain_text(text: str) -> str:
    """Return `text` with one kind of quote, width and space, so that keys match however they were typed."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES).split())


class _Matcher:
    """Tries keys on one message."""

    def __init__(self, message: str) -> None:
        self._for_patterns = _with_plain_quotes(message)
        self._plain = _as_plain_text(message)
        self._plain_in_any_case = self._plain.casefold()
        self._timeouts = 0
        self._deadline = time.thread_time() + _ALL_PATTERNS_SECONDS

    def calls_up(self, entry: LoreEntry) -> bool:
        return (
            self._holds_any(entry.keys, entry)
            and self._meets_second_keys(entry)
            and (not entry.additional_keys or self._holds_any(entry.additional_keys, entry))
            and not self._holds_any(entry.exclude_keys, entry)
        )

    def _holds_any(self, keys: Sequence[str], entry: LoreEntry) -> bool:
        return any(self._holds(key, entry) for key in keys)

    def _meets_second_keys(self, entry: LoreEntry) -> bool:
        if not entry.second_keys:
            return True
        held = [self._holds(key, entry) for key in entry.second_keys]
        return {"any": any(held), "all": all(held), "none": not any(held), "not all": not all(held)}[entry.logic]

    def _holds(self, key: str, entry: LoreEntry) -> bool:
        if is_pattern(key) and self._has_time():
            pattern = compile_key(_with_plain_quotes(key))
            if pattern is not None:  # A pattern that isn't valid is plain text.
                return self._finds(pattern)
        if self._holds_text(key, entry):
            return True
        return entry.regex_keys and may_be_bare_pattern(key) and self._holds_bare_pattern(key, entry)

    def _holds_text(self, key: str, entry: LoreEntry) -> bool:
        text, key = self._plain, _as_plain_text(key)
        if not entry.match_case:
            text, key = self._plain_in_any_case, key.casefold()
        if not key or key not in text:
            return False
        return not entry.whole_words or " " in key or has_whole_word(text, key)

    def _holds_bare_pattern(self, key: str, entry: LoreEntry) -> bool:
        """Try a key as a pattern, under the entry's rules for letter case and whole words."""
        if not self._has_time():
            return False
        edge = WORD_EDGE if entry.whole_words else ""
        flags = "" if entry.match_case else "i"
        pattern = compile_pattern(_with_plain_quotes(key), flags, before=edge, after=edge)
        return pattern is not None and self._finds(pattern, only_words=True)

    def _finds(self, pattern: Any, *, only_words: bool = False) -> bool:
        """Return whether the pattern matches in time.

        With `only_words`, a single letter is no match: plain keys such as `C++` and `A+` would find one.
        """
        seconds = _PATTERN_SECONDS if self._timeouts < _TIMEOUTS_BEFORE_HURRYING else _HURRIED_PATTERN_SECONDS
        try:
            matches = pattern.finditer(self._for_patterns, timeout=seconds)
            return any(not only_words or len(match[0]) > 1 or is_unspaced(match[0]) for match in matches)
        except (TimeoutError, MemoryError):
            self._timeouts += 1
            return False

    def _has_time(self) -> bool:
        return time.thread_time() < self._deadline
