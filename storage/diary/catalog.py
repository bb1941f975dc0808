"""Questions about the whole diary, answered from the search cache so that they cost the same at any size."""

import json
import sqlite3
from datetime import date
from typing import NamedTuple

from inner_life.storage.diary.days import Days, read_page
from inner_life.storage.diary.format import Entry
from inner_life.storage.diary.layout import Layout
from inner_life.storage.search import tables
from inner_life.storage.search.documents import Document, Loaded, Progress
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.tree import Files


class Calendar(NamedTuple):
    days: int
    first: date | None
    last: date | None
    streak: int
    wrote_today: bool


def _load(key: str, files: Files) -> Loaded:
    page = read_page(date.fromisoformat(key), [path for path, _ in files])
    documents = [
        Document(
            page.day,
            entry.kind,
            entry.text,
            at=entry.at,
            labels=" ".join(filter(None, (entry.unknown_kind, entry.mood, *(f"#{tag}" for tag in entry.tags)))),
            extra=json.dumps([entry.mood, entry.tags], ensure_ascii=False) if entry.mood or entry.tags else "",
        )
        for entry in page.entries
    ]
    return Loaded(documents, page.problem)


def _calendar(ordinals: list[int], today: date) -> Calendar:
    written = set(ordinals)
    wrote_today = today.toordinal() in written
    start, streak = today.toordinal() - (not wrote_today), 0
    while start - streak in written:
        streak += 1
    first, last = (date.fromordinal(pick(written)) if written else None for pick in (min, max))
    return Calendar(len(written), first, last, streak, wrote_today)


class Catalog:
    def __init__(self, layout: Layout, days: Days) -> None:
        self.index = SearchIndex(layout.cache, "diary", days.watch, _load)
        self._remembered: tuple[object, Calendar] | None = None

    def recent(self, since: date, kind: str | None, limit: int, progress: Progress) -> list[tuple[date, Entry]]:
        rows = self.index.ask(lambda database: tables.newest(database, since, kind, limit), progress)
        entries = []
        for day, entry_kind, at, text, extra in rows:
            mood, tags = json.loads(extra) if extra else ("", ())
            entries.append((day, Entry(at, entry_kind, mood, tuple(tags), text)))
        return entries

    def stats(self, today: date, progress: Progress) -> tuple[dict[str, int], Calendar]:
        def answer(database: sqlite3.Connection) -> tuple[dict[str, int], Calendar]:
            # The set of days changes about once a day, and walking a ten-year streak is the slow part.
            version = (tables.calendar_version(database), today)
            if self._remembered is None or self._remembered[0] != version:
                self._remembered = (version, _calendar(tables.written_days(database), today))
            return tables.count_by_kind(database), self._remembered[1]

        return self.index.ask(answer, progress)
