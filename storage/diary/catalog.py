"""Questions about the whole diary, answered from the search cache so that they cost the same at any size."""

from collections.abc import Collection, Iterable
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from inner_life.storage.clock import Clock
from inner_life.storage.diary.days import Days, as_entry
from inner_life.storage.diary.format import Entry
from inner_life.storage.diary.layout import Layout
from inner_life.storage.diary.order import moments
from inner_life.storage.search import browsing
from inner_life.storage.search.documents import Hit, Progress
from inner_life.storage.search.index import SearchIndex


class Calendar(NamedTuple):
    days: int
    first: date | None
    last: date | None
    streak: int
    wrote_today: bool


class Correction(NamedTuple):
    day: date
    number: int
    """Its place among the day's entries, from 1."""
    text: str


def _calendar(written: set[date], today: date) -> Calendar:
    """Sum up the days that were written. A streak is still alive if it reaches yesterday."""
    wrote_today = today in written
    end_of_streak = today if wrote_today else today - timedelta(days=1)
    streak = 0
    while end_of_streak - timedelta(days=streak) in written:
        streak += 1
    first, last = min(written, default=None), max(written, default=None)
    return Calendar(days=len(written), first=first, last=last, streak=streak, wrote_today=wrote_today)


class Catalog:
    def __init__(self, layout: Layout, days: Days, clock: Clock) -> None:
        self._clock = clock
        self.index = SearchIndex(layout.cache, "diary", [days.watch])
        self._remembered: tuple[object, Calendar] | None = None

    def recent(self, since: date, kind: str | None, limit: int, progress: Progress) -> list[tuple[date, Entry]]:
        """Return the newest entries, each with its day."""
        found = browsing.newest(self.index, since, kind, limit, progress)
        oldest_day = found[-1].day if found else None
        if oldest_day and self._clock.goes_back_on(oldest_day):
            found = browsing.newest(self.index, oldest_day, kind, None)  # Its latest entries may have earlier times.
        entries = []
        for day, hits in groupby(found, key=lambda hit: hit.day):
            if day:
                entries += [(day, as_entry(hit)) for hit in self._newest_first(day, hits)]
        return entries[:limit]

    def corrections(self, days: Collection[date]) -> list[Correction]:
        """Return the corrections that were added to these days, in the order in which they were written."""
        hits = browsing.of_kind(self.index, "amend", days)
        return [Correction(hit.day, int(hit.ref.id), hit.text) for hit in hits if hit.day]

    def stats(self, today: date, progress: Progress) -> tuple[dict[str, int], Calendar]:
        """Return how many entries there are of each kind, and which days were written."""
        totals = browsing.totals(self.index, progress)
        # The set of days changes about once a day, and walking a ten-year streak is the slow part.
        version, remembered = (totals.days_version, today), self._remembered
        if remembered is None or remembered[0] != version:
            remembered = self._remembered = (version, _calendar(browsing.first_days(self.index), today))
        return totals.by_kind, remembered[1]

    def _newest_first(self, day: date, hits: Iterable[Hit]) -> list[Hit]:
        written = sorted(hits, key=lambda hit: int(hit.ref.id))
        times = moments(day, [hit.at for hit in written], self._clock)
        in_order = sorted(zip(times, written, strict=True), key=lambda timed: timed[0])
        return [hit for _, hit in reversed(in_order)]
