"""Lays out a briefing, or the news, within a budget. The one place where either is rendered. Pure."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from inner_life.server.delivery import wording
from inner_life.server.delivery.budget import Claim, latest_that_fit, share_out, shrink_to
from inner_life.storage.clock import Clock
from inner_life.storage.life.events import Event
from inner_life.storage.persona.sections import Section
from inner_life.storage.text import byte_size, counted, cut_middle, first_bytes

UNLIMITED = 1 << 60
_SOUL_WEIGHT, _EVENTS_WEIGHT = 4, 3
_MOST_INTENTIONS = 10
_SMALLEST_EVENT = 30


class Life(NamedTuple):
    summary: str
    summary_day: date | None
    events: list[Event]
    intentions: list[Event]
    remark: str = ""


class Contents(NamedTuple):
    opening: str
    sections: dict[Section, str]
    life: Life | None
    closing: str
    is_news: bool = False
    where_the_rest_is: str = ""
    """Ends the sentence that counts the events left out."""


class Delivery(NamedTuple):
    text: str
    summary: str
    events: dict[int, Event]
    """Those that fitted, as shown, by their place in the contents."""


def render(contents: Contents, clock: Clock, budget: int, least_cost: Callable[[Event], int] = lambda _: 0) -> Delivery:
    """`least_cost` is an event's size in another form that must fit the budget too."""
    life = contents.life or Life("", None, [], [])
    intentions = [wording.intention_item(event, clock) for event in life.intentions[-_MOST_INTENTIONS:]]

    def cost(event: Event) -> int:
        return max(byte_size(wording.event_item(event, clock)) + 2, least_cost(event))

    def assemble(bodies: dict[Section, str], summary: str, events: list[Event], meant: list[str]) -> str:
        blocks = [contents.opening]
        for section, body in bodies.items():
            blocks += [wording.section_heading(section, changed=contents.is_news), body]
        if contents.life:
            left_out, more_meant = len(life.events) - len(events), len(life.intentions) - len(meant)
            blocks += [
                wording.LIFE_HEADING + (wording.INVITATION if life.events and not contents.is_news else ""),
                wording.summary_label(life.summary_day, clock.today()) + summary if life.summary_day else "",
                "\n".join(wording.event_item(event, clock) for event in events),
                f"{counted(left_out, 'more event')} did not fit{contents.where_the_rest_is}." if left_out else "",
                life.remark,
                "\n".join([wording.INTENTIONS_HEADING, *meant]) if life.intentions else "",
                f"({counted(more_meant, 'more open intention')}.)" if more_meant else "",
            ]
        return "\n\n".join(filter(None, [*blocks, contents.closing]))

    if len(life.events) <= budget // _SMALLEST_EVENT:
        whole = assemble(contents.sections, life.summary, life.events, intentions)
        if byte_size(whole) <= budget and sum(map(least_cost, life.events)) + byte_size(life.summary) <= budget:
            return Delivery(whole, life.summary, dict(enumerate(life.events)))

    room = budget - byte_size(assemble(dict.fromkeys(contents.sections, "."), "", [], []))
    # An event too large for any one delivery is cut, or it would wait for ever.
    others = (
        sum(map(byte_size, contents.sections.values())) + sum(map(_line_cost, intentions)) + byte_size(life.summary)
    )
    largest = max(room - others, budget * 3 // 4 if contents.sections else room * 3 // 4, 0)
    events: list[tuple[int, Event]] = []
    wanted = 0
    for place in reversed(range(len(life.events))):
        if wanted > 2 * budget:
            break
        events.insert(0, (place, _fitted(life.events[place], largest, cost)))
        wanted += cost(events[0][1])
    claims: dict[object, Claim] = {
        section: Claim(byte_size(text), _SOUL_WEIGHT if section.key == "soul" else 1)
        for section, text in contents.sections.items()
    }
    claims["summary"] = Claim(byte_size(life.summary))
    claims["events"] = Claim(wanted, _EVENTS_WEIGHT)
    claims["intentions"] = Claim(sum(map(_line_cost, intentions)))

    # Lists are taken in whole items, so each hands back what it can't use.
    meant = latest_that_fit(intentions, share_out(room, claims)["intentions"], _line_cost)
    room -= sum(map(_line_cost, meant))
    del claims["intentions"]
    chosen = dict(latest_that_fit(events, share_out(room, claims)["events"], lambda e: cost(e[1])))
    room -= sum(map(cost, chosen.values()))
    del claims["events"]
    shares = share_out(room, claims)

    bodies = {
        section: wording.section_body(section, text, shares[section]) for section, text in contents.sections.items()
    }
    summary = cut_middle(life.summary, shares["summary"], wording.WHOLE_LIFE)
    text = assemble(bodies, summary, list(chosen.values()), meant)
    if byte_size(text) > budget:  # Too small even for the notes of its cuts.
        notice = "\n[… cut: the budget is too small. Use persona_read and life_context …]"
        text = first_bytes(text, budget - byte_size(notice)) + notice
        chosen = {place: event for place, event in chosen.items() if wording.event_item(event, clock) in text}
        summary = summary if summary in text else ""
    return Delivery(text, summary, chosen)


def _line_cost(line: str) -> int:
    return byte_size(line) + 1


def _fitted(event: Event, room: int, cost: Callable[[Event], int]) -> Event:
    return event if cost(event) <= room else shrink_to(room, lambda most: wording.shortened(event, most), cost)
