"""What the page holds.

The files are read twice, for the calendar and then for the text, so that no more than a month's text is in memory.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.storage.diary.days import Page
from inner_life.storage.diary.format import Entry
from inner_life.storage.life.events import IMPORTANT, Event, LifeDay
from inner_life.storage.life.window import LOOK_BACK, past_events
from inner_life.storage.memory.periods import Period
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import digest

_MOODS_SHOWN = 3


class Day(NamedTuple):
    """What the page shows for one date, or a part of that."""

    date: date
    entries: Sequence[Entry] = ()
    events: Sequence[Event] = ()
    summaries: Sequence[str] = ()


class Chapter(NamedTuple):
    """A month with its days, or a period that has only a reflection."""

    period: Period
    days: Sequence[Day] = ()


@dataclass
class Tally:
    """The days, kinds of entry and moods of one month or year."""

    days: set[date] = field(default_factory=set)
    kinds: Counter[str] = field(default_factory=Counter)
    moods: Counter[str] = field(default_factory=Counter)

    def add(self, day: Day) -> None:
        self.days.add(day.date)
        self.kinds.update(entry.kind for entry in day.entries)
        self.moods.update(entry.mood for entry in day.entries if entry.mood)

    def usual_moods(self) -> str:
        return " · ".join(mood for mood, _ in self.moods.most_common(_MOODS_SHOWN))


class Contents:
    """The counts, milestones and reflections of a range of dates, and its text a chapter at a time."""

    def __init__(
        self,
        character: Character,
        pages: Callable[[], Iterable[Page]],
        first: date,
        last: date,
        report: Callable[[Problem], object],
    ) -> None:
        self._character = character
        self._pages = pages
        self._report = report
        self._first = first
        self._last = last
        # Fixed now, so that both readings agree on what the future is. A page has none of the few minutes' grace that
        # `Life.horizon` gives a model.
        self._now = character.clock.instant()
        self._strays: list[Day] = []
        """Events that are filed under another day than their own, and so don't come by in order."""

        self.entry_counts = Counter[date]()
        self.event_counts = Counter[date]()
        self.tallies = defaultdict[Period, Tally](Tally)
        self.milestones: list[Event] = []
        self.milestone_days: set[date] = set()
        self.reflections = self._read_reflections()
        self._survey()

    @staticmethod
    def is_milestone(event: Event) -> bool:
        return event.importance >= IMPORTANT

    @staticmethod
    def milestone_id(event: Event) -> str:
        """Return the id of a milestone's place in the text, which is the same in every export."""
        return "m" + digest(ascii((event.time.timestamp(), event.id, event.title)))[:10]

    def days(self) -> list[date]:
        return sorted(day for year in self.years() for day in self.tallies[year].days)

    def years(self) -> list[Period]:
        return sorted(period for period in self.tallies if not period.month)

    def months_of(self, year: Period) -> list[Period]:
        return sorted(period for period in self.tallies if period.month and period.year == year.year)

    def story(self) -> list[Period]:
        """Return the years that were reflected on, and the months that no such year covers."""
        return [
            period for period in self.reflections if not period.month or Period(period.year) not in self.reflections
        ]

    def chapters(self) -> Iterator[Chapter]:
        """Return the chapters in order, merging the diary with the life as both are read."""
        lived = (day for written in self._life_days() for day in self._days_in(written) if day.date == written.day)
        parts = heapq.merge(self._diary_days(), lived, self._strays, key=lambda day: day.date)
        days = (_joined(day, list(its_parts)) for day, its_parts in groupby(parts, key=lambda day: day.date))
        months = (Chapter(month, list(its_days)) for month, its_days in groupby(days, key=_month_of))
        dayless = (Chapter(period) for period in self.reflections if not period.month or period not in self.tallies)
        return heapq.merge(months, dayless, key=lambda chapter: chapter.period)

    def _survey(self) -> None:
        """Read everything once, to count it."""
        for day in self._diary_days():
            self._count(day)
        for written in self._life_days():
            for flaw in written.flaws:
                self._report(flaw.problem)
            for day in self._days_in(written):
                self._count(day)
                if day.date != written.day:
                    self._strays.append(day)
        self._strays.sort(key=lambda day: day.date)
        self.milestones.sort(key=lambda event: event.time)

    def _count(self, day: Day) -> None:
        self.entry_counts[day.date] += len(day.entries)
        self.event_counts[day.date] += len(day.events)
        self.tallies[Period(day.date.year)].add(day)
        self.tallies[_month_of(day)].add(day)
        for event in filter(self.is_milestone, day.events):
            self.milestones.append(event)
            self.milestone_days.add(day.date)

    def _diary_days(self) -> Iterator[Day]:
        return (Day(page.day, entries=page.entries) for page in self._pages())

    def _life_days(self) -> Iterable[LifeDay]:
        """Return the days in the range and around it, since an event is sometimes filed under another day."""
        first = max(self._first, date.min + LOOK_BACK) - LOOK_BACK
        last = min(self._last, date.max - LOOK_BACK) + LOOK_BACK
        try:
            return self._character.life.days_between(first, last) if self._character.has_past() else ()
        except Refusal as refusal:
            self._report(refusal.problem)
            return ()

    def _days_in(self, written: LifeDay) -> list[Day]:
        """Return each past event and the summary in one file as a part of its day, if that is within the range."""
        days = [
            Day(self._character.clock.local(event.time).date(), events=[event._replace(raw={})])
            for event in past_events([written], self._now)
        ]
        if written.summary and written.begins <= self._now:
            days.append(Day(written.day, summaries=[written.summary]))
        return [day for day in days if self._first <= day.date <= self._last]

    def _read_reflections(self) -> dict[Period, str]:
        """Return the reflections that lie wholly within the range. Others would tell of days that were left out."""
        if not (self._character.has("memory") or self._character.has("persona")):
            return {}
        problems: list[Problem] = []
        memory = self._character.memory
        periods = (it for it in memory.reflected() if self._first <= it.first and it.last <= self._last)
        chosen = {str(period): period for period in sorted(periods)}
        found = memory.reflections(list(chosen.values()), problems)
        for problem in problems:
            self._report(problem)
        return {chosen[period]: text for period, text in found}


def _month_of(day: Day) -> Period:
    return Period(day.date.year, day.date.month)


def _joined(day: date, parts: list[Day]) -> Day:
    return Day(
        date=day,
        entries=[entry for part in parts for entry in part.entries],
        events=sorted((event for part in parts for event in part.events), key=lambda event: event.time),
        summaries=[summary for part in parts for summary in part.summaries],
    )
