"""Writing and reading the diary."""

from collections.abc import Iterator, Sequence
from datetime import date

from inner_life.server.caller import Caller
from inner_life.server.default_diary import record_own_diary
from inner_life.server.language import tr
from inner_life.server.operations.operation import operation
from inner_life.storage.diary.catalog import Calendar
from inner_life.storage.diary.days import DatedEntry, Page
from inner_life.storage.diary.diary import Location
from inner_life.storage.diary.writer import Receipt
from inner_life.storage.search import engine
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.query import Query


@operation(needs="write diary")
def write_entry(
    caller: Caller, text: str, *, kind: str = "diary", mood: str = "", tags: Sequence[str] = (), day: date | None = None
) -> Receipt:
    """Add an entry to today, or to the end of an earlier `day`. A text over `max_bytes` becomes several."""
    receipt = caller.character.diary.write(text, kind=kind, mood=mood, tags=list(tags), day=day)
    record_own_diary(caller.character.settings)
    return receipt


@operation(needs="write diary")
def amend_day(caller: Caller, day: date, text: str, reason: str = "") -> Receipt:
    """Add a correction to a day that has been written."""
    return caller.character.diary.amend(day, text, reason, mark=tr("〔correction〕"))


@operation(needs="see diary")
def read_day(caller: Caller, day: date) -> Page | None:
    """Return the day's page, or None if it was never written."""
    return caller.character.diary.page(day)


@operation(needs="see diary")
def read_days(caller: Caller, first: date | None, last: date | None) -> Iterator[Page]:
    """Return the pages in the range, oldest first. Each is read when it is reached."""
    return caller.character.diary.pages(first, last)


@operation(needs="see diary")
def last_entries(caller: Caller, most: int, *, until: date | None = None) -> list[DatedEntry]:
    """Return the latest entries up to the day `until`, oldest first."""
    return caller.character.diary.last_entries(most, until=until)


@operation(needs="see diary")
def recent_entries(caller: Caller, days: int, kind: str | None, limit: int) -> list[DatedEntry]:
    """Return the entries of the last `days` days, counting today, newest first."""
    days_back = max(days - 1, 0)
    since = date.fromordinal(max(caller.character.clock.today().toordinal() - days_back, 1))
    return [DatedEntry(*found) for found in caller.character.diary.recent(since, kind, limit, caller.progress)]


@operation(needs="see diary")
def locate_day(caller: Caller, day: date) -> Location:
    """Return where the day's file is, or would be written."""
    return caller.character.diary.locate(day)


@operation(needs="see diary")
def search_diary(caller: Caller, query: Query, scope: Scope, limit: int) -> engine.Found:
    """Return the entries that best match the query."""
    return engine.search([caller.character.diary.index], query, scope, limit, caller.progress)


@operation(needs="see diary")
def count_diary(caller: Caller) -> tuple[dict[str, int], Calendar]:
    """Return the number of entries of each kind, and facts about the days."""
    return caller.character.diary.stats(caller.progress)
