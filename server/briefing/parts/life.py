"""The window on the life: the world's summary and the events."""

from collections import Counter
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from inner_life.server.briefing.budget import shrink_to
from inner_life.server.briefing.chores import is_left_to_the_model
from inner_life.server.briefing.events import event_item, in_the_window, shortened
from inner_life.server.briefing.part import Digests, Draft, Part, Shown, sentence_draft, text_draft, with_problems
from inner_life.server.briefing.quoting import as_text
from inner_life.server.briefing.request import BriefingRequest
from inner_life.server.language import run_on, tr, tr_count
from inner_life.server.language.dates import age
from inner_life.storage.life.events import Event
from inner_life.storage.text import byte_size

_SMALLEST_EVENT = 30
# What has left the window is kept a while: a file may be broken for a moment, then mended.
_OLD_DIGESTS_KEPT = 200


class ShownSummary(NamedTuple):
    text: str
    day: date


class ShownEvents(NamedTuple):
    events: list[Event]
    waiting: int


def life_heading(request: BriefingRequest) -> str:
    heading = f"# {tr('Your life')}\n\n{tr('This is your own simulated life, not facts about the user.')}"
    if request.window.events and not request.has_tools:
        return run_on(heading, tr("Mention it only when it fits."))
    if request.window.events and not request.is_news and request.caller.may("react"):
        return run_on(heading, tr("Mention it only when it fits. If something moves you, record it with life_react."))
    return heading


def _summary(request: BriefingRequest, heard: Digests) -> Draft:
    window, day = request.window, request.window.summary_day
    if not day:
        return with_problems(None, window.problems)
    draft = text_draft(
        as_text(window.summary),
        heard,
        lead=tr("The world on {day} ({age}): ", day=day, age=age(day, request.clock.today())),
        how_to_read=request.note_of_a_cut(in_the_window),
        heading=life_heading(request),
        version=str(day),
    )
    if not draft:
        return with_problems(None, window.problems)

    def render(room: int) -> Shown:
        shown = draft.render(room)
        text = shown.value if shown.is_cut else window.summary  # A field needs no escaping.
        return shown._replace(value=ShownSummary(text, day))

    return with_problems(draft._replace(render=render), window.problems)


def _events(request: BriefingRequest, heard: Digests) -> Draft | None:
    named = _by_lasting_name(request.window.events)
    new = {name: event for name, event in named.items() if heard.get(name) != _fingerprint(event)}
    if not new:
        return _no_events(request, heard)
    out_of_the_window = [name for name in heard if name not in named]
    still_heard = {name: heard[name] for name in (*out_of_the_window[-_OLD_DIGESTS_KEPT:], *named) if name in heard}

    # A briefing shares its budget with the persona, and the hook's next news won't. The others get no more later.
    frame = byte_size(life_heading(request) + _left_out(request, len(new)))
    room_next_time = 0 if request.route in ("life_context", "api") else (request.budget - frame) * 3 // 4

    def cost(event: Event) -> int:
        return byte_size(event_item(event, request.clock)) + len("\n")

    most_that_could_fit = request.budget // _SMALLEST_EVENT + 1
    sizes = {name: cost(new[name]) for name in list(new)[-most_that_could_fit:]}

    @cache
    def cut_to(name: str, size: int) -> Event:
        return shrink_to(size, partial(shortened, new[name], how_to_read=request.note_of_a_cut(in_the_window)), cost)

    def newest_that_fit(room: int) -> dict[str, Event]:
        # An event that is too large for any one delivery is cut, or it would wait for ever.
        largest = max(room, room_next_time)
        chosen = {}
        for name in reversed(sizes):
            event, size = new[name], sizes[name]
            if size > largest and room >= largest:
                event = cut_to(name, largest)
                size = cost(event)
            if size <= room:
                chosen[name] = event
                room -= size
        return dict(reversed(chosen.items()))

    def render(room: int) -> Shown:
        chosen = newest_that_fit(room + len("\n"))
        if len(chosen) < len(new):
            chosen = newest_that_fit(room - byte_size(_left_out(request, len(new))) - len("\n"))
        waiting = len(new) - len(chosen)
        items = "\n".join(event_item(event, request.clock) for event in chosen.values())
        text = "\n\n".join(filter(None, (items, _left_out(request, waiting) if waiting else "")))
        digests = still_heard | {name: _fingerprint(new[name]) for name in chosen}
        keys = [new[name].key() for name in chosen]
        return Shown(text, digests, ShownEvents(list(chosen.values()), waiting), given=keys)

    return Draft(render, heading=life_heading(request), in_items=True)


def _no_events(request: BriefingRequest, heard: Digests) -> Draft | None:
    character = request.character
    is_expected = request.route == "life_context" or (
        not request.is_news and request.route != "resource" and (character.life.exists() or character.has("world"))
    )
    if not is_expected:
        return None
    if request.window.events:
        text = tr("No new events.")
    else:
        text = tr("No events in the last {hours:g} hours.", hours=character.settings.window_hours)
        has_chores = request.route != "api" and request.caller.may("do chores")
        if character.has("world") and has_chores and is_left_to_the_model("narrate", character):
            text = run_on(text, tr("Call world_brief, and narrate the time that has passed."))
    return sentence_draft(text, digests=heard, heading=life_heading(request), speaks_alone=character.life.exists())


def _left_out(request: BriefingRequest, count: int) -> str:
    events = tr_count("{count} more event did not fit", "{count} more events did not fit", count)
    if request.route == "hook":
        return tr("{events}, and will arrive with the next messages.", events=events)
    if request.route == "wake_up":
        return tr("{events}: life_context has the rest.", events=events)
    if request.route == "life_context":
        return tr("{events}: call again for them.", events=events)
    if request.route == "api":
        return tr("{cause}.", cause=events)
    return tr("{events}: raise --budget.", events=events)


def _by_lasting_name(events: list[Event]) -> dict[str, Event]:
    """Return the events by their keys, numbered where two have the same."""
    seen: Counter[str] = Counter()
    named = {}
    for event in events:
        key = event.key()
        seen[key] += 1
        named[f"{key}{seen[key]}"] = event
    return named


def _fingerprint(event: Event) -> str:
    return event.fingerprint()[:24]


PARTS = [
    Part("summary", _summary, needs="see events", toolset="life"),
    Part("events", _events, needs="see events", weight=3, toolset="life"),
]
