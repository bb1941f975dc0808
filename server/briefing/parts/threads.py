"""What carries over from before the window: milestones, open intentions, and days that are missing or were changed."""

from collections.abc import Callable
from typing import NamedTuple

from inner_life.server.briefing.budget import latest_that_fit
from inner_life.server.briefing.chores import is_left_to_the_model
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft
from inner_life.server.briefing.parts.life import life_heading
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import labelled, tr, tr_count, with_aside
from inner_life.server.language.dates import age
from inner_life.storage.clock import Clock
from inner_life.storage.life.events import Event
from inner_life.storage.text import byte_size, one_line

_MOST_MILESTONES = 5
_MOST_INTENTIONS = 10
_MOST_REMOVED = 10


class _Item(NamedTuple):
    event: Event
    line: str


def _milestones(request: BriefingRequest, heard: Digests) -> Draft | None:
    """List the milestones that this conversation hasn't heard of, at its start and on each new day."""
    if request.is_news and not request.is_new_day:
        return None
    known = {*request.given(), *(event.key() for event in request.window.events)}
    milestones = request.character.life.milestones(request.window, _MOST_MILESTONES)
    unknown = [event for event in milestones if event.key() not in known]
    unknown.sort(key=lambda event: event.importance)
    items = [_Item(event, _milestone_line(event, request.clock)) for event in unknown]
    title = tr("Milestones, which still shape your life:")
    return _list_of(items, request, title=title, count=len(items), more=_more_milestones)


def _milestone_line(event: Event, clock: Clock) -> str:
    day = clock.local(event.time).date()
    impact = f" {one_line(event.impact, 240)}" if event.impact else ""
    when = with_aside(day, age(day, clock.today()))
    return "- " + labelled(when, f"**{one_line(event.title, 100)}**{impact}")


def _more_milestones(count: int) -> str:
    return tr_count("({count} more milestone.)", "({count} more milestones.)", count)


def _intentions(request: BriefingRequest, heard: Digests) -> Draft | None:
    if request.is_news:
        return None
    intentions = request.window.intentions
    items = [_Item(event, _intention_line(event, request.clock)) for event in intentions[-_MOST_INTENTIONS:]]
    title = tr("Open intentions, things you meant to do:")
    return _list_of(items, request, title=title, count=len(intentions), more=_more_intentions)


def _intention_line(event: Event, clock: Clock) -> str:
    action = one_line(event.react["action"], 200)
    when = age(clock.local(event.time).date(), clock.today())
    if event.is_plan:
        return "- " + tr("{action} ({age}, you said that you would [{id}])", action=action, age=when, id=event.id)
    title = one_line(event.title, 60)
    return "- " + tr("{action} ({age}, after “{title}” [{id}])", action=action, age=when, title=title, id=event.id)


def _more_intentions(count: int) -> str:
    return tr_count("({count} more open intention.)", "({count} more open intentions.)", count)


def _list_of(
    items: list[_Item], request: BriefingRequest, *, title: str, count: int, more: Callable[[int], str]
) -> Draft | None:
    """Draft a list in order of time. When room is short, the first `items` give way, and `more` counts the missing."""

    def listing(chosen: list[_Item]) -> str:
        lines = [item.line for item in sorted(chosen, key=lambda item: item.event.time)]
        text = "\n".join([title, *lines])
        return f"{text}\n\n{more(count - len(chosen))}" if count > len(chosen) else text

    def render(room: int) -> Shown:
        chosen = items
        if byte_size(listing(items)) > room:
            chosen = latest_that_fit(items, room - byte_size(listing([])), lambda item: byte_size(item.line) + 1)
        return Shown(listing(chosen), {}, given=[item.event.key() for item in chosen])

    return Draft(render, heading=life_heading(request), in_items=True) if items else None


def _removed(request: BriefingRequest, heard: Digests) -> Draft | None:
    """Tell a conversation, once, that an event which it was given has been taken out."""
    untold = [event for event in request.window.removed if event.key() not in heard]
    if not (request.is_news and untold):
        return None
    given = request.given()
    events = [event for event in untold if event.key() in given][:_MOST_REMOVED]
    if not events:
        return None
    times = [request.clock.local(event.time) for event in events]
    lines = [tr("The event of {time:%Y-%m-%d %H:%M} was taken out: it never happened.", time=time) for time in times]
    digests = heard | {event.key(): "" for event in events}
    return sentence_draft("\n".join(lines), digests=digests, heading=life_heading(request))


def _missing_days(request: BriefingRequest, heard: Digests) -> Draft | None:
    if not (request.is_new_day and request.character.has("world")):
        return None
    latest = request.window.latest
    if latest and request.clock.local(latest).date() >= request.clock.today():
        return None
    if not is_left_to_the_model("narrate", request.character):
        return None
    text = tr("Your life isn't written up to today. Call world_brief, and narrate the time that has passed.")
    return sentence_draft(text, heading=life_heading(request))


PARTS = [
    Part("milestones", _milestones, needs="see events", weight=2, toolset="life"),
    Part("intentions", _intentions, needs="see reactions", toolset="life"),
    Part("removed events", _removed, needs="see events", toolset="life", drafts_last=True),
    Part("missing days", _missing_days, needs="do chores", toolset="life"),
]
