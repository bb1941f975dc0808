"""The word lists of `words.toml`, which says what each is for."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))

EMPTY_HEADINGS: frozenset[str] = frozenset(_LISTS["empty_headings"])
TIMES_OF_DAY: frozenset[str] = frozenset(_LISTS["times_of_day"])
DREAMING_HEADINGS: frozenset[str] = frozenset(_LISTS["dreaming_headings"])
JOINING_WORDS: frozenset[str] = frozenset(_LISTS["joining_words"])
WORDS_FOR_THE_USER: tuple[str, ...] = tuple(_LISTS["words_for_the_user"])
WORDS_FOR_NO_DATE: frozenset[str] = frozenset(_LISTS["words_for_no_date"])
DAYS_FROM_TODAY: dict[str, int] = _LISTS["days_from_today"]
MARK_NAMES: dict[str, str] = {typed: name for name, spellings in _LISTS["marks"].items() for typed in spellings}
"""Our name for a mark, by each name that it may be typed with."""
