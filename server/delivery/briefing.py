"""Lays out a briefing, or the news, within a budget. The one place where either is rendered. Pure."""

from collections.abc import Callable
from datetime import date
from functools import partial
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
    layout = _Layout(contents, clock, budget, least_cost)
    return layout.whole() or layout.cut()


class _Layout:
    def __init__(self, contents: Contents, clock: Clock, budget: int, least_cost: Callable[[Event], int]) -> None:
        self._contents = contents
        self._clock = clock
        self._budget = budget
        self._least_cost = least_cost
        self._life = contents.life or Life("", None, [], [])
        self._intentions = [wording.intention_item(event, clock) for event in self._life.intentions[-_MOST_INTENTIONS:]]

    def whole(self) -> Delivery | None:
        life = self._life
        if len(life.events) > self._budget // _SMALLEST_EVENT:
            return None
        text = self._assemble(self._contents.sections, life.summary, life.events, self._intentions)
        size = max(byte_size(text), sum(map(self._least_cost, life.events)) + byte_size(life.summary))
        return Delivery(text, life.summary, dict(enumerate(life.events))) if size <= self._budget else None

    def cut(self) -> Delivery:
        sections = self._contents.sections
        room = self._budget - byte_size(self._assemble(dict.fromkeys(sections, "."), "", [], []))
        claims: dict[object, Claim] = {
            section: Claim(byte_size(text), _SOUL_WEIGHT if section.key == "soul" else 1)
            for section, text in sections.items()
        }
        claims["summary"] = Claim(byte_size(self._life.summary))
        claims["intentions"] = Claim(sum(map(_line_cost, self._intentions)))
        # An event too large for any one delivery is cut, or it would wait for ever.
        spare = room - sum(claim.need for claim in claims.values())
        events = self._newest_events(max(spare, (self._budget if sections else room) * 3 // 4, 0))
        claims["events"] = Claim(sum(self._cost(event) for _, event in events), _EVENTS_WEIGHT)

        # Lists are taken in whole items, so each hands back what it can't use.
        meant = latest_that_fit(self._intentions, share_out(room, claims)["intentions"], _line_cost)
        room -= sum(map(_line_cost, meant))
        del claims["intentions"]
        chosen = dict(latest_that_fit(events, share_out(room, claims)["events"], lambda each: self._cost(each[1])))
        room -= sum(map(self._cost, chosen.values()))
        del claims["events"]

        shares = share_out(room, claims)
        bodies = {section: wording.section_body(section, text, shares[section]) for section, text in sections.items()}
        summary = cut_middle(self._life.summary, shares["summary"], wording.WHOLE_LIFE)
        return self._clamped(Delivery(self._assemble(bodies, summary, list(chosen.values()), meant), summary, chosen))

    def _cost(self, event: Event) -> int:
        return max(byte_size(wording.event_item(event, self._clock)) + 2, self._least_cost(event))

    def _newest_events(self, largest: int) -> list[tuple[int, Event]]:
        """More than can fit, each with its place, and none over `largest` bytes."""
        events: list[tuple[int, Event]] = []
        size = 0
        for place, event in reversed(list(enumerate(self._life.events))):
            if size > 2 * self._budget:
                break
            events.append((place, shrink_to(largest, partial(wording.shortened, event), self._cost)))
            size += self._cost(events[-1][1])
        return events[::-1]

    def _clamped(self, delivery: Delivery) -> Delivery:
        """For a budget too small even for the notes of its cuts."""
        if byte_size(delivery.text) <= self._budget:
            return delivery
        notice = "\n[… cut: the budget is too small. Use persona_read and life_context …]"
        text = first_bytes(delivery.text, self._budget - byte_size(notice)) + notice
        events = {at: event for at, event in delivery.events.items() if wording.event_item(event, self._clock) in text}
        return Delivery(text, delivery.summary if delivery.summary in text else "", events)

    def _assemble(self, bodies: dict[Section, str], summary: str, events: list[Event], meant: list[str]) -> str:
        contents, life = self._contents, self._life
        blocks = [contents.opening]
        for section, body in bodies.items():
            blocks += [wording.section_heading(section, changed=contents.is_news), body]
        if contents.life:
            left_out, more_meant = len(life.events) - len(events), len(life.intentions) - len(meant)
            blocks += [
                wording.LIFE_HEADING + (wording.INVITATION if life.events and not contents.is_news else ""),
                wording.summary_label(life.summary_day, self._clock.today()) + summary if life.summary_day else "",
                "\n".join(wording.event_item(event, self._clock) for event in events),
                f"{counted(left_out, 'more event')} did not fit{contents.where_the_rest_is}." if left_out else "",
                life.remark,
                "\n".join([wording.INTENTIONS_HEADING, *meant]) if life.intentions else "",
                f"({counted(more_meant, 'more open intention')}.)" if more_meant else "",
            ]
        return "\n\n".join(filter(None, [*blocks, contents.closing]))


def _line_cost(line: str) -> int:
    return byte_size(line) + 1
