"""Toolset `diary`."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from inner_life.schemas import diary as models
from inner_life.schemas.base import Arguments, Record
from inner_life.server.caller import Caller
from inner_life.server.default_diary import notice_for_model
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp.tools.tool import Tool, size_of
from inner_life.server.operations import diary
from inner_life.server.operations.recall import amendments
from inner_life.server.paging import Cursor, Portion, largest_portion
from inner_life.storage.diary.days import Page
from inner_life.storage.diary.format import render_entry, render_title, summary
from inner_life.storage.diary.writer import Receipt
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.engine import Found
from inner_life.storage.search.query import Query
from inner_life.storage.text import byte_size, encodable, first_bytes, one_line

R = TypeVar("R", bound=Record)

_EXPORT_BYTES = 256 * 1024
_SMALLEST_BUDGET_WITH_HINTS = 400
_LONGEST_AMENDMENT = 200


class _ExportedEntry(NamedTuple):
    page: Page
    number: int
    """Among the exported entries of its day, from 0."""
    markdown: str
    """The first of a day has the day's title before it."""


def _write(caller: Caller, given: models.Write) -> models.EntryReceipt:
    return _receipt(diary.write_entry(caller, given.text, kind=given.kind, mood=given.mood, tags=given.tags))


def _amend(caller: Caller, given: models.Amend) -> models.EntryReceipt:
    day = caller.character.clock.parse_day(given.date)
    return _receipt(diary.amend_day(caller, day, given.text, given.reason))


def _receipt(receipt: Receipt) -> models.EntryReceipt:
    first, count = receipt.entries[0], len(receipt.entries)
    hint = tr(
        "Nothing was lost: the text was too long for one entry, so it is saved as {count}. Don't write it again.",
        count=count,
    )
    return models.EntryReceipt(
        date=iso(receipt.day),
        kind=first.kind,
        mood=first.mood,
        tags=list(first.tags),
        bytes=byte_size(first.text),
        chars=len(first.text),
        truncated=count > 1,
        entries=count,
        hint=hint if count > 1 else "",
    )


def _read(caller: Caller, given: models.Read) -> models.ShownPage:
    day = caller.character.clock.parse_day(given.date)
    page = diary.read_day(caller, day)
    entries = [entry for entry in page.entries if given.kind in (None, entry.kind)] if page else []
    faults = [page.problem] if page and page.problem else caller.character.diary.unlisted()
    problems = _problems(caller, faults, found=bool(page))
    first_wanted = max(len(entries) - given.limit, 0) if given.limit else 0
    start = _cursor(given.cursor) if given.cursor else Cursor(first_wanted)

    def result(portion: Portion) -> models.ShownPage:
        shown = [entries[number]._replace(text=text) for number, text in portion.texts.items()]
        return models.ShownPage(
            date=iso(day),
            count=len(shown),
            total=len(entries),
            next=str(portion.next or ""),
            hint=_how_to_go_on(portion),
            entries=[models.ShownEntry(**entry._asdict()) for entry in shown],
            empty=not page,
            problems=problems,
        )

    return _within_budget(caller, [entry.text for entry in entries], start, result)


def _recent(caller: Caller, given: models.Recent) -> models.Headings:
    found = diary.recent_entries(caller, given.days, given.kind, given.limit)
    headings = [models.Heading.model_validate(summary(day, entry)) for day, entry in found]
    problems = _problems(caller, caller.character.diary.problems(), found=bool(found))

    def result(portion: Portion) -> models.Headings:
        shown = [headings[number].model_copy(update={"head": text}) for number, text in portion.texts.items()]
        return models.Headings(
            count=len(shown),
            next=str(portion.next or ""),
            hint=_how_to_go_on(portion),
            entries=shown,
            problems=problems,
        )

    return _within_budget(caller, [heading.head for heading in headings], _cursor(given.cursor), result)


def _find(caller: Caller, given: models.Find) -> models.Place:
    day = caller.character.clock.parse_day(given.date)
    location = diary.locate_day(caller, day)
    return models.Place(
        date=iso(day),
        exists=location.exists,
        path=encodable(location.path),
        hint=tr("This place is yours. Whether to tell anyone is up to you."),
    )


def _search(caller: Caller, given: models.Search) -> models.Hits:
    clock, budget = caller.character.clock, caller.character.settings.budget
    scope = Scope(*clock.parse_range(given.first, given.last), kind=given.kind)
    query = Query.at(clock, given.query, given.also)
    found = diary.search_diary(caller, query, scope, given.limit)
    problems = _problems(caller, caller.character.diary.problems(), found=bool(found.hits))
    corrections = amendments(caller, found.hits)

    def shortened(text: str) -> str:
        """Leave most of a budget for the snippets."""
        return first_bytes(text, budget // 8) if budget else text

    def result(portion: Portion) -> models.Hits:
        hits = []
        for number, snippet in portion.texts.items():
            hit = found.hits[number]
            amended = [shortened(one_line(text, _LONGEST_AMENDMENT)) for text in corrections.get(hit.ref, [])[:1]]
            hits.append(models.ShownHit(date=iso(hit.day), at=hit.at, kind=hit.kind, snippet=snippet, amended=amended))
        return models.Hits(
            query=shortened(given.query),
            count=len(hits),
            next=str(portion.next or ""),
            hits=hits,
            hint=_how_to_go_on(portion) or _search_hint(query, found),
            problems=problems,
        )

    return _within_budget(caller, [hit.snippet for hit in found.hits], _cursor(given.cursor), result)


def _search_hint(query: Query, found: Found) -> str:
    if found.unlisted:
        return tr(
            "That time holds more. `inner_export` gives it all, with `from` {first} and `to` {last}.",
            first=found.unlisted.first,
            last=found.unlisted.last,
        )
    if found.hits:
        return ""
    if query.is_only_a_time:
        return tr("No entry is from that time. `inner_recent` lists the latest ones.")
    return tr("Nothing matched. Try other words or another language in `also`, or fewer filters.")


def _export(caller: Caller, given: models.Export) -> models.Exported:
    # `from` is a date, or the `next` of a result that ended inside a day: `2026-10-14+3`.
    first_day, _, cursor = given.first.partition("+")
    if not Cursor.parse(cursor):
        first_day, cursor = given.first, ""
    first, last = caller.character.clock.parse_range(first_day, given.last)
    entries, following_day = _entries_to_export(diary.read_days(caller, first, last), given.kind)
    unlisted = caller.character.diary.unlisted()

    def result(portion: Portion) -> models.Exported:
        pages = {entries[number].page.day: entries[number].page for number in portion.texts}
        faults = [page.problem for page in pages.values() if page.problem]
        markdown = "".join(portion.texts.values())
        resume = iso(following_day) or None
        if portion.next:
            following = entries[portion.next.item]
            place = Cursor(following.number, portion.next.character)
            resume = iso(following.page.day) + ("" if place == Cursor() else f"+{place}")
        is_cut_inside_an_entry = portion.next and portion.next.character
        return models.Exported(
            first=iso(first or min(pages, default=None)),
            last=iso(last or max(pages, default=None)),
            days=len(pages),
            count=len(portion.texts),
            problems=_problems(caller, unlisted + faults, found=bool(entries)),
            hint=tr("More follows. Call again with `next` as `from`.") if resume else "",
            next=resume,
            markdown=markdown if is_cut_inside_an_entry else markdown.removesuffix("\n"),
        )

    return _within_budget(caller, [entry.markdown for entry in entries], _cursor(cursor), result)


def _entries_to_export(pages: Iterable[Page], kind: str | None) -> tuple[list[_ExportedEntry], date | None]:
    """Return the entries of as many whole days as one result may hold, and the day that follows them, if any."""
    exported: list[_ExportedEntry] = []
    size = 0
    for page in pages:
        entries = [entry for entry in page.entries if kind in (None, entry.kind)]
        if entries and size > _EXPORT_BYTES:
            return exported, page.day
        for number, entry in enumerate(entries):
            markdown = ("" if number else render_title(page.day)) + render_entry(entry)
            exported.append(_ExportedEntry(page, number, markdown))
            size += byte_size(markdown)
    return exported, None


def _stats(caller: Caller, _: Arguments) -> models.Stats:
    by_kind, calendar = diary.count_diary(caller)
    return models.Stats(
        entries=sum(by_kind.values()),
        days=calendar.days,
        streak=calendar.streak,
        first=iso(calendar.first),
        last=iso(calendar.last),
        by_kind=by_kind,
        wrote_today=calendar.wrote_today,
        problems=_problems(caller, caller.character.diary.problems(), found=bool(calendar.days)),
    )


def _within_budget(caller: Caller, texts: Sequence[str], start: Cursor, result: Callable[[Portion], R]) -> R:
    """Return the result for the texts from `start` on: all of them, unless a budget is set."""
    budget = caller.character.settings.budget

    def lean_result(portion: Portion) -> R:
        has_no_room = budget and budget < _SMALLEST_BUDGET_WITH_HINTS
        return result(portion).model_copy(update={"hint": ""}) if has_no_room else result(portion)

    return lean_result(largest_portion(texts, start, lambda each: not budget or size_of(lean_result(each)) <= budget))


def _cursor(text: str) -> Cursor:
    cursor = Cursor.parse(text or "0")
    if cursor is None:
        raise Refusal(tr("cursor: give the `next` of the last result, or leave it out."))
    return cursor


def _how_to_go_on(portion: Portion) -> str:
    return tr("More follows. Make the same call with `next` as `cursor`.") if portion.next else ""


def _problems(caller: Caller, faults: list[Problem], *, found: bool) -> list[str]:
    """Return the faults as sentences. If nothing was `found`, say too where older entries may be."""
    notice = "" if found else notice_for_model(caller.character.settings, has_found_nothing=True)
    return first_sentences(faults) + ([notice] if notice else [])


TOOLS = (
    Tool(
        name="inner_write",
        description=phrase(
            "Add an entry to your private diary, in your own voice and language. It is for you, not a log of "
            "tasks: write when something is worth keeping. Entries can't be changed or deleted."
        ),
        arguments=models.Write,
        result=models.EntryReceipt,
        handle=_write,
        needs="write diary",
        read_only=False,
        idempotent=False,
    ),
    Tool(
        name="inner_read",
        description=phrase("Read one day of your diary."),
        arguments=models.Read,
        result=models.ShownPage,
        handle=_read,
        needs="see diary",
    ),
    Tool(
        name="inner_amend",
        description=phrase("Add a correction to a day of your diary. What you first wrote stays."),
        arguments=models.Amend,
        result=models.EntryReceipt,
        handle=_amend,
        needs="write diary",
        read_only=False,
        idempotent=False,
    ),
    Tool(
        name="inner_recent",
        description=phrase("List the opening words of your latest diary entries, newest first."),
        arguments=models.Recent,
        result=models.Headings,
        handle=_recent,
        needs="see diary",
    ),
    Tool(
        name="inner_find",
        description=phrase("Where a day's diary file is on disk. No other tool reveals that."),
        arguments=models.Find,
        result=models.Place,
        handle=_find,
        needs="see diary",
    ),
    Tool(
        name="inner_search",
        description=phrase("Search your diary by keyword or with a plain question, and fill `also`. Best match first."),
        arguments=models.Search,
        result=models.Hits,
        handle=_search,
        needs="see diary",
    ),
    Tool(
        name="inner_export",
        description=phrase("Your diary as Markdown, oldest first. If `next` is given, call again with it as `from`."),
        arguments=models.Export,
        result=models.Exported,
        handle=_export,
        needs="see diary",
    ),
    Tool(
        name="inner_stats",
        description=phrase("Count your diary's entries, days, kinds and streak."),
        arguments=Arguments,
        result=models.Stats,
        handle=_stats,
        needs="see diary",
    ),
)
