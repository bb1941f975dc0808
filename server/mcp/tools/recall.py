"""`recall`, of the toolset `memory`."""

from inner_life.schemas import recall as models
from inner_life.server.briefing.budget import shrink_to
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import age, iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp.tools.tool import Tool, budget_of, size_of
from inner_life.server.operations.recall import (
    Filters,
    SearchResult,
    amendments,
    list_in_order,
    no_such_ref,
    read,
    search,
    unsearchable,
)
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Hit
from inner_life.storage.text import one_line

# A `next` is a `from` or a `ref`, then this mark, then the place to go on from.
_MARK = "@"
_LONGEST_OFFSET = 9
_HEAD_CHARACTERS = 60
_LONGEST_LABELS = 120
_MOST_AMENDMENTS = 3
_LONGEST_AMENDMENT = 200


def _recall(caller: Caller, given: models.Recall) -> models.Recollections:
    if given.ref:
        return _read(caller, given.ref)
    start, _, bookmark = given.first.partition(_MARK)
    is_a_search = bool(given.query or given.also)
    first, last = caller.character.clock.parse_range(start if is_a_search else start or given.first, given.last)
    filters = Filters(first, last, given.source)
    if is_a_search:
        return _search(caller, given, filters, skipped=_number(bookmark) or 0)
    if first or last:
        return _list(caller, filters, bookmark, given.limit)
    raise Refusal(tr("Give a `query` to search, `from` or `to` to list a time, or a hit's `ref` to read it."))


def _search(caller: Caller, given: models.Recall, filters: Filters, skipped: int) -> models.Recollections:
    """Return the hits after the first `skipped`. Where a budget is set, return as many as fit it."""
    query = given.query or given.also[0]
    result = search(caller, query, also=given.also, filters=filters, limit=given.limit)
    hits = _as_records(caller, result.found.hits[skipped:])

    def page(size: int) -> models.Recollections:
        shown = hits[: max(size, 1)]
        if len(shown) == len(hits):
            return _result(caller, shown, hint=_hint(result))
        resume = f"{iso(filters.first)}{_MARK}{skipped + len(shown)}"
        hint = tr("More hits follow. Send the same search again, with `next` as `from`.")
        return _result(caller, shown, resume=resume, hint=hint)

    budget = caller.character.settings.budget
    return shrink_to(budget, page, size_of, most=max(len(hits), 1)) if budget else page(len(hits))


def _hint(result: SearchResult) -> str:
    found = result.found
    if found.unlisted:
        return tr(
            "That time holds more. To list it all, give `from` {first} and `to` {last}, and no `query`.",
            first=found.unlisted.first,
            last=found.unlisted.last,
        )
    if found.hits:
        return ""
    if result.asks_only_for_a_time:
        return _nothing_then()
    return tr(
        "Nothing matched. Try other words or another language in `also`, or fewer filters. "
        "Or list a time, with `from` and `to` alone."
    )


def _list(caller: Caller, filters: Filters, bookmark: str, limit: int) -> models.Recollections:
    listed = list_in_order(caller, filters, bookmark=bookmark, limit=limit + 1)
    hits = _as_records(caller, [each.hit for each in listed])

    def page(size: int) -> models.Recollections:
        shown = hits[: max(size, 1)]
        if len(shown) == len(hits):
            return _result(caller, shown, hint="" if shown else _nothing_then())
        following = listed[len(shown)]
        resume = iso(following.hit.day)
        if resume == shown[-1].date:
            resume += _MARK + following.bookmark
        return _result(caller, shown, resume=resume, hint=tr("There is more. Call again, with `next` as `from`."))

    return shrink_to(budget_of(caller), page, size_of, most=limit)


def _read(caller: Caller, name: str) -> models.Recollections:
    """Return one hit's text with as many neighbours as fit, or else as much of the text as fits."""
    ref, mark, place = name.rpartition(_MARK)
    offset = _number(place) if mark else None
    if offset is None:
        ref, offset = name, 0
    found = read(caller, ref)
    text = found.text[offset:]
    if offset and not text:
        raise no_such_ref()
    labels = f"[{one_line(found.hit.labels, _LONGEST_LABELS)}]" if found.hit.labels else ""
    head = " ".join(part for part in (labels, one_line(found.text, _HEAD_CHARACTERS), found.aside) if part)
    hits = _as_records(caller, [found.hit._replace(snippet=head)])
    before, after = _as_records(caller, found.before), _as_records(caller, found.after)

    def with_neighbours(count: int) -> models.Recollections:
        nearest_before = before[max(len(before) - count, 0) :]
        return _result(caller, hits).model_copy(update={"text": text, "before": nearest_before, "after": after[:count]})

    def part(length: int) -> models.Recollections:
        shown = text[: max(length, 1)]
        hint = tr("The text goes on. Call again, with `next` as `ref`.")
        result = _result(caller, hits, resume=f"{found.hit.ref}{_MARK}{offset + len(shown)}", hint=hint)
        return result.model_copy(update={"text": shown})

    budget = budget_of(caller)
    if size_of(with_neighbours(0)) > budget and len(text) > 1:
        return shrink_to(budget, part, size_of, most=min(budget, len(text) - 1))
    return shrink_to(budget, with_neighbours, size_of, most=max(len(before), len(after), 1))


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= _LONGEST_OFFSET else None


def _nothing_then() -> str:
    return tr("Nothing is kept from that time. Try a wider one, with `from` and `to`.")


def _as_records(caller: Caller, hits: list[Hit]) -> list[models.Recollection]:
    corrections, today = amendments(caller, hits), caller.character.clock.today()
    return [
        models.Recollection(
            source=hit.ref.source,
            date=iso(hit.day),
            at=hit.at,
            age=age(hit.day, today),
            snippet=hit.snippet,
            ref=str(hit.ref),
            from_message=hit.extra if hit.ref.source == "memory" else "",
            amended=[one_line(text, _LONGEST_AMENDMENT) for text in corrections.get(hit.ref, [])[:_MOST_AMENDMENTS]],
            outdated=hit.outdated,
            repeats=hit.repeats,
        )
        for hit in hits
    ]


def _result(
    caller: Caller, hits: list[models.Recollection], *, resume: str | None = None, hint: str = ""
) -> models.Recollections:
    problems = first_sentences(unsearchable(caller))
    return models.Recollections(count=len(hits), next=resume, hint=hint, hits=hits, problems=problems)


TOOLS = (
    Tool(
        name="recall",
        description=phrase(
            "Search all that you remember: diary, past days and notes. Use keywords or a plain question, and fill "
            "`also`. With no query, `from` and `to` list that time. Try it before saying that you don't remember."
        ),
        arguments=models.Recall,
        result=models.Recollections,
        handle=_recall,
        needs="see memory",
    ),
)
