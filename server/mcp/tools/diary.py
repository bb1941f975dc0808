"""Toolset `diary`."""

from datetime import date

from inner_life.schemas import diary as models
from inner_life.schemas.base import Arguments
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp.tools.tool import Tool
from inner_life.storage.diary.format import render_day, summary
from inner_life.storage.diary.writer import Receipt
from inner_life.storage.search import engine
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.query import Query
from inner_life.storage.text import byte_size, encodable

_EXPORT_BYTES = 256 * 1024


def _receipt(receipt: Receipt) -> models.Receipt:
    entry = receipt.entry
    return models.Receipt(
        date=iso(receipt.day),
        kind=entry.kind,
        mood=entry.mood,
        tags=list(entry.tags),
        bytes=byte_size(entry.text),
        chars=len(entry.text),
        truncated=receipt.truncated,
    )


def _write(caller: Caller, given: models.Write) -> models.Receipt:
    return _receipt(caller.character.diary.write(given.text, kind=given.kind, mood=given.mood, tags=given.tags))


def _amend(caller: Caller, given: models.Amend) -> models.Receipt:
    day = caller.character.clock.parse_day(given.date)
    return _receipt(caller.character.diary.amend(day, given.text, given.reason, mark=tr("〔correction〕")))


def _read(caller: Caller, given: models.Read) -> models.Page:
    day = caller.character.clock.parse_day(given.date)
    page = caller.character.diary.page(day)
    matching = [entry for entry in (page.entries if page else ()) if given.kind in (None, entry.kind)]
    entries = [models.Entry(**entry._asdict()) for entry in matching[-given.limit :]]
    return models.Page(
        date=iso(day),
        count=len(entries),
        total=len(matching),
        entries=entries,
        empty=not page,
        problems=first_sentences([page.problem] if page and page.problem else caller.character.diary.unlisted()),
    )


def _recent(caller: Caller, given: models.Recent) -> models.Headings:
    since = date.fromordinal(max(caller.character.clock.today().toordinal() - max(given.days - 1, 0), 1))
    found = caller.character.diary.recent(since, given.kind, given.limit, caller.progress)
    entries = [models.Heading.model_validate(summary(day, entry)) for day, entry in found]
    return models.Headings(
        count=len(entries), entries=entries, problems=first_sentences(caller.character.diary.problems())
    )


def _find(caller: Caller, given: models.Find) -> models.Place:
    day = caller.character.clock.parse_day(given.date)
    path, exists = caller.character.diary.locate(day)
    return models.Place(
        date=iso(day),
        exists=exists,
        path=encodable(path),
        hint=tr("This place is yours. Whether to tell anyone is up to you."),
    )


def _search(caller: Caller, given: models.Search) -> models.Hits:
    scope = Scope(*caller.character.clock.parse_range(given.first, given.last), kind=given.kind)
    query = Query(given.query, caller.character.clock.today(), given.also)
    found = engine.search([caller.character.diary.index], query, scope, given.limit, caller.progress)
    hits = [models.Hit(date=iso(hit.day), at=hit.at, kind=hit.kind, snippet=hit.snippet) for hit in found.hits]
    return models.Hits(
        query=given.query,
        count=len(hits),
        hits=hits,
        hint=_hint(query, found),
        problems=first_sentences(caller.character.diary.problems()),
    )


def _hint(query: Query, found: engine.Found) -> str:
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
    first, last = caller.character.clock.parse_range(given.first, given.last)
    rendered: dict[date, str] = {}
    count, size, resume, problems = 0, 0, None, []
    for page in caller.character.diary.pages(first, last):
        if not (entries := [entry for entry in page.entries if given.kind in (None, entry.kind)]):
            continue
        if size > _EXPORT_BYTES:
            resume = iso(page.day)
            break
        rendered[page.day] = render_day(page.day, entries)
        count += len(entries)
        size += byte_size(rendered[page.day])
        problems += [page.problem] if page.problem else []
    return models.Exported(
        first=iso(first or min(rendered, default=None)),
        last=iso(last or max(rendered, default=None)),
        days=len(rendered),
        count=count,
        problems=first_sentences(caller.character.diary.unlisted() + problems),
        next=resume,
        markdown="".join(rendered.values()).removesuffix("\n"),
    )


def _stats(caller: Caller, _: Arguments) -> models.Stats:
    by_kind, calendar = caller.character.diary.stats(caller.progress)
    return models.Stats(
        entries=sum(by_kind.values()),
        days=calendar.days,
        streak=calendar.streak,
        first=iso(calendar.first),
        last=iso(calendar.last),
        by_kind=by_kind,
        wrote_today=calendar.wrote_today,
        problems=first_sentences(caller.character.diary.problems()),
    )


TOOLS = (
    Tool(
        name="inner_write",
        description=phrase(
            "Add an entry to your private diary, in your own voice and language. It is for you, not a log of "
            "tasks: write when something is worth keeping. Entries can't be changed or deleted."
        ),
        arguments=models.Write,
        result=models.Receipt,
        handle=_write,
        needs="write diary",
        read_only=False,
        idempotent=False,
    ),
    Tool(
        name="inner_read",
        description=phrase("Read one day of your diary."),
        arguments=models.Read,
        result=models.Page,
        handle=_read,
        needs="see diary",
    ),
    Tool(
        name="inner_amend",
        description=phrase("Add a correction to a day of your diary. What you first wrote stays."),
        arguments=models.Amend,
        result=models.Receipt,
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
