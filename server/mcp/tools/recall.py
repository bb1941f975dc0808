"""`recall`, of the toolset `memory`."""

from inner_life.schemas import recall as models
from inner_life.server.briefing.budget import shrink_to
from inner_life.server.caller import Caller
from inner_life.server.language import phrase, tr
from inner_life.server.language.dates import age, iso
from inner_life.server.language.problems import first_sentences
from inner_life.server.mcp.tools.tool import Tool, budget_of, size_of
from inner_life.server.operations.recall import Filters, list_in_order, no_such_ref, read, search, unsearchable
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Hit
from inner_life.storage.text import one_line

# A `next` is a `from` or a `ref`, then this mark, then the place to go on from.
_MARK = "@"
_HEAD_CHARACTERS = 60


def _recall(caller: Caller, given: models.Recall) -> models.Recollections:
    if given.ref:
        return _read(caller, given.ref)
    start, _, bookmark = given.first.partition(_MARK)
    first, last = caller.character.clock.parse_range(start or given.first, given.last)
    filters = Filters(first, last, given.source)
    if given.query or given.also:
        return _search(caller, given, filters)
    if first or last:
        return _list(caller, filters, bookmark, given.limit)
    raise Refusal(tr("Give a `query` to search, `from` or `to` to list a time, or a hit's `ref` to read it."))


def _search(caller: Caller, given: models.Recall, filters: Filters) -> models.Recollections:
    query = given.query or given.also[0]
    found, asks_only_for_a_time = search(caller, query, also=given.also, filters=filters, limit=given.limit)
    hint = ""
    if found.unlisted:
        hint = tr(
            "That time holds more. To list it all, give `from` {first} and `to` {last}, and no `query`.",
            first=found.unlisted.first,
            last=found.unlisted.last,
        )
    elif not found.hits and asks_only_for_a_time:
        hint = _nothing_then()
    elif not found.hits:
        hint = tr(
            "Nothing matched. Try other words or another language in `also`, or fewer filters. "
            "Or list a time, with `from` and `to` alone."
        )
    return _result(caller, found.hits, hint=hint)


def _list(caller: Caller, filters: Filters, bookmark: str, limit: int) -> models.Recollections:
    listed = list_in_order(caller, filters, bookmark=bookmark, limit=limit + 1)

    def page(size: int) -> models.Recollections:
        shown, rest = listed[: max(size, 1)], listed[max(size, 1) :]
        hits = [each.hit for each in shown]
        if not rest:
            return _result(caller, hits, hint="" if hits else _nothing_then())
        following, mark = rest[0]
        resume = iso(following.day) + (_MARK + mark if following.day == hits[-1].day else "")
        return _result(caller, hits, resume=resume, hint=tr("There is more. Call again, with `next` as `from`."))

    return shrink_to(budget_of(caller), page, size_of, most=limit)


def _read(caller: Caller, name: str) -> models.Recollections:
    start, mark, digits = name.rpartition(_MARK)
    name, offset = (start, int(digits)) if mark and digits.isdecimal() and len(digits) < 10 else (name, 0)
    found = read(caller, name)
    if offset >= max(len(found.text), 1):
        raise no_such_ref()
    labels = f"[{one_line(found.labels, 2 * _HEAD_CHARACTERS)}] " if found.labels else ""
    hits = [found.hit._replace(snippet=labels + one_line(found.text, _HEAD_CHARACTERS))]

    def with_neighbours(count: int) -> models.Recollections:
        before = [_recollection(caller, hit) for hit in found.before[::-1][:count][::-1]]
        after = [_recollection(caller, hit) for hit in found.after[:count]]
        return _result(caller, hits).model_copy(update={"text": found.text[offset:], "before": before, "after": after})

    def part(length: int) -> models.Recollections:
        end = offset + max(length, 1)
        hint = tr("The text goes on. Call again, with `next` as `ref`.")
        result = _result(caller, hits, resume=f"{found.hit.ref}{_MARK}{end}", hint=hint)
        return result.model_copy(update={"text": found.text[offset:end]})

    if size_of(with_neighbours(0)) > budget_of(caller) and len(found.text) - offset > 1:
        return shrink_to(budget_of(caller), part, size_of, most=min(budget_of(caller), len(found.text) - offset - 1))
    return shrink_to(budget_of(caller), with_neighbours, size_of, most=max(len(found.before), len(found.after), 1))


def _nothing_then() -> str:
    return tr("Nothing is kept from that time. Try a wider one, with `from` and `to`.")


def _recollection(caller: Caller, hit: Hit) -> models.Recollection:
    return models.Recollection(
        source=hit.ref.source,
        date=iso(hit.day),
        at=hit.at,
        age=age(hit.day, caller.character.clock.today()),
        snippet=hit.snippet,
        ref=str(hit.ref),
        outdated=hit.outdated,
        repeats=hit.repeats,
    )


def _result(caller: Caller, hits: list[Hit], *, resume: str | None = None, hint: str = "") -> models.Recollections:
    return models.Recollections(
        count=len(hits),
        next=resume,
        hint=hint,
        hits=[_recollection(caller, hit) for hit in hits],
        problems=first_sentences(unsearchable(caller)),
    )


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
