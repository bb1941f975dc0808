"""Toolset `diary`."""

from datetime import date

from inner_life.schemas import diary as models
from inner_life.schemas.base import Arguments
from inner_life.server.tools.tool import Call, Tool
from inner_life.storage.diary.days import read_page
from inner_life.storage.diary.format import render_day, summary
from inner_life.storage.diary.writer import Receipt
from inner_life.storage.errors import Refusal
from inner_life.storage.search import engine
from inner_life.storage.search.documents import Scope
from inner_life.storage.text import byte_size, encodable

_EXPORT_BYTES = 256 * 1024


def spelled(day: date | None) -> str:
    return day.isoformat() if day else ""


def _receipt(receipt: Receipt) -> models.Receipt:
    entry = receipt.entry
    return models.Receipt(
        date=spelled(receipt.day),
        kind=entry.kind,
        mood=entry.mood,
        tags=list(entry.tags),
        bytes=byte_size(entry.text),
        chars=len(entry.text),
        truncated=receipt.truncated,
    )


def _write(call: Call, given: models.Write) -> models.Receipt:
    return _receipt(call.stores.writer.write(given.text, given.kind, given.mood, given.tags))


def _amend(call: Call, given: models.Amend) -> models.Receipt:
    return _receipt(call.stores.writer.amend(call.stores.clock.parse_day(given.date), given.text, given.reason))


def _read(call: Call, given: models.Read) -> models.Page:
    day = call.stores.clock.parse_day(given.date)
    page = read_page(day, paths := call.stores.days.paths(day))
    if not paths and (unlisted := call.stores.days.problems()):
        raise Refusal(unlisted[0])
    matching = [entry for entry in page.entries if given.kind in (None, entry.kind)]
    entries = [models.Entry(**entry._asdict()) for entry in matching[-given.limit :]]
    return models.Page(
        date=spelled(day),
        count=len(entries),
        total=len(matching),
        entries=entries,
        empty=not paths,
        problems=[page.problem] if page.problem else call.stores.days.problems(),
    )


def _recent(call: Call, given: models.Recent) -> models.Headings:
    since = date.fromordinal(max(call.stores.clock.today().toordinal() - max(given.days - 1, 0), 1))
    found = call.stores.catalog.recent(since, given.kind, given.limit, call.progress)
    entries = [models.Heading.model_validate(summary(day, entry)) for day, entry in found]
    return models.Headings(count=len(entries), entries=entries, problems=call.stores.diary_problems())


def _find(call: Call, given: models.Find) -> models.Place:
    day = call.stores.clock.parse_day(given.date)
    paths = call.stores.days.paths(day)
    usual = str(call.stores.layout.place(day) if paths else call.stores.writer.place(day))
    return models.Place(
        date=spelled(day),
        exists=bool(paths),
        path=encodable(paths[0] if paths and usual not in paths else usual),
        hint="This place is yours. Whether to tell anyone is up to you.",
    )


def _search(call: Call, given: models.Search) -> models.Hits:
    scope = Scope(*call.stores.clock.parse_range(given.first, given.last), kind=given.kind)
    found = engine.search([call.stores.catalog.index], given.query, scope, given.limit, call.progress)
    hits = [models.Hit(date=spelled(hit.day), at=hit.at, kind=hit.kind, snippet=hit.snippet) for hit in found]
    return models.Hits(query=given.query, count=len(hits), hits=hits, problems=call.stores.diary_problems())


def _export(call: Call, given: models.Export) -> models.Exported:
    first, last = call.stores.clock.parse_range(given.first, given.last)
    rendered: dict[date, str] = {}
    count, size, resume, problems = 0, 0, None, []
    for page in call.stores.days.pages(first, last):
        if not (entries := [entry for entry in page.entries if given.kind in (None, entry.kind)]):
            continue
        if size > _EXPORT_BYTES:
            resume = spelled(page.day)
            break
        rendered[page.day] = render_day(page.day, entries)
        count += len(entries)
        size += byte_size(rendered[page.day])
        problems += [page.problem] if page.problem else []
    return models.Exported(
        first=spelled(first or min(rendered, default=None)),
        last=spelled(last or max(rendered, default=None)),
        days=len(rendered),
        count=count,
        problems=call.stores.days.problems() + problems[:5],
        next=resume,
        markdown="".join(rendered.values()).removesuffix("\n"),
    )


def _stats(call: Call, _: Arguments) -> models.Stats:
    by_kind, calendar = call.stores.catalog.stats(call.stores.clock.today(), call.progress)
    return models.Stats(
        entries=sum(by_kind.values()),
        days=calendar.days,
        streak=calendar.streak,
        first=spelled(calendar.first),
        last=spelled(calendar.last),
        by_kind=by_kind,
        wrote_today=calendar.wrote_today,
        problems=call.stores.diary_problems(),
    )


TOOLS = tuple(
    tool._replace(private=True)
    for tool in (
        Tool(
            "inner_write",
            "Add an entry to your private diary, in your own voice and language. It is for you, not a log of tasks: "
            "write when something is worth keeping. Entries can't be changed or deleted.",
            models.Write,
            models.Receipt,
            _write,
            read_only=False,
            idempotent=False,
        ),
        Tool("inner_read", "Read one day of your diary.", models.Read, models.Page, _read),
        Tool(
            "inner_amend",
            "Add a correction to a day of your diary. What you first wrote stays.",
            models.Amend,
            models.Receipt,
            _amend,
            read_only=False,
            idempotent=False,
        ),
        Tool(
            "inner_recent",
            "List the opening words of your latest diary entries, newest first.",
            models.Recent,
            models.Headings,
            _recent,
        ),
        Tool(
            "inner_find",
            "Where a day's diary file is on disk. No other tool reveals that.",
            models.Find,
            models.Place,
            _find,
        ),
        Tool(
            "inner_search",
            "Search your diary by keyword or with a plain question, in the language you wrote in. Best match first.",
            models.Search,
            models.Hits,
            _search,
        ),
        Tool(
            "inner_export",
            "Your diary as Markdown, oldest first. If `next` is given, call again with it as `from`.",
            models.Export,
            models.Exported,
            _export,
        ),
        Tool("inner_stats", "Count your diary's entries, days, kinds and streak.", Arguments, models.Stats, _stats),
    )
)
