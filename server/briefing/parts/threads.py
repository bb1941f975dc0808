"""What carries over from before the window: milestones, open intentions, and days that are missing or were changed."""

from collections.abc import Callable

from inner_life.server.briefing.budget import latest_that_fit
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft
from inner_life.server.briefing.parts.life import life_heading
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr, tr_count, with_aside
from inner_life.server.language.dates import age
from inner_life.storage.life.events import Event
from inner_life.storage.text import byte_size, one_line

_MOST_MILESTONES, _MOST_INTENTIONS = 5, 10


def _milestones(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news and not request.is_new_day:
        return None
    known = {*request.given(), *(event.key() for event in request.window.events)}
    latest = request.character.life.milestones(request.window, _MOST_MILESTONES)

    def item(event: Event) -> str:
        day = request.clock.local(event.time).date()
        impact = f" {one_line(event.impact, 240)}" if event.impact else ""
        when = with_aside(day, age(day, request.clock.today()))
        return "- " + labelled(when, f"**{one_line(event.title, 100)}**{impact}")

    items = [(event, item(event)) for event in latest if event.key() not in known]
    return _list_of(
        items, request, title=tr("Milestones, which still shape your life:"), count=len(items), more=_more_milestones
    )


def _more_milestones(count: int) -> str:
    return tr_count("({count} more milestone.)", "({count} more milestones.)", count)


def _intentions(request: BriefingRequest, heard: Digests) -> Draft | None:
    def item(event: Event) -> str:
        return "- " + tr(
            "{action} ({age}, after “{title}” [{id}])",
            action=one_line(event.react["action"], 200),
            age=age(request.clock.local(event.time).date(), request.clock.today()),
            title=one_line(event.title, 60),
            id=event.id,
        )

    intentions = [] if request.is_news else request.window.intentions
    items = [(event, item(event)) for event in intentions[-_MOST_INTENTIONS:]]
    return _list_of(
        items,
        request,
        title=tr("Open intentions, things you meant to do:"),
        count=len(intentions),
        more=_more_intentions,
    )


def _more_intentions(count: int) -> str:
    return tr_count("({count} more open intention.)", "({count} more open intentions.)", count)


def _list_of(
    items: list[tuple[Event, str]], request: BriefingRequest, *, title: str, count: int, more: Callable[[int], str]
) -> Draft | None:
    """The latest that fit, out of `count`."""

    def listing(chosen: list[tuple[Event, str]]) -> str:
        text = "\n".join([title, *(line for _, line in chosen)])
        return f"{text}\n\n{more(count - len(chosen))}" if count > len(chosen) else text

    def render(room: int) -> Shown:
        chosen = items
        if byte_size(listing(items)) > room:
            chosen = latest_that_fit(items, room - byte_size(listing([])), lambda item: byte_size(item[1]) + 1)
        return Shown(listing(chosen), {}, given=[event.key() for event, _ in chosen])

    return Draft(render, heading=life_heading(request), in_items=True) if items else None


def _removed(request: BriefingRequest, heard: Digests) -> Draft | None:
    """Only to a conversation that was told of the event."""
    if not (request.is_news and (untold := [event for event in request.window.removed if event.key() not in heard])):
        return None
    given = request.given()
    if not (told := [event for event in untold if event.key() in given][:_MOST_INTENTIONS]):
        return None
    lines = (
        tr(
            "The event of {time:%Y-%m-%d %H:%M} was taken out: it never happened.",
            time=request.clock.local(event.time),
        )
        for event in told
    )
    return sentence_draft(
        "\n".join(lines), digests=heard | {event.key(): "" for event in told}, heading=life_heading(request)
    )


def _missing_days(request: BriefingRequest, heard: Digests) -> Draft | None:
    if not (request.is_new_day and request.character.has("world")):
        return None
    if (latest := request.window.latest) and request.clock.local(latest).date() >= request.clock.today():
        return None
    text = tr("Your life isn't written up to today. Call world_brief, and narrate the time that has passed.")
    return sentence_draft(text, heading=life_heading(request))


PARTS = [
    Part("milestones", _milestones, needs="see events", weight=2, toolset="life"),
    Part("intentions", _intentions, needs="see reactions", toolset="life"),
    Part("removed events", _removed, needs="see events", toolset="life", drafts_last=True),
    Part("missing days", _missing_days, needs="do chores", toolset="life"),
]
