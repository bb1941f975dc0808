"""Gathers what there is to tell, and remembers what each conversation has heard."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Literal

from inner_life.server.character import Character
from inner_life.server.delivery import wording
from inner_life.server.delivery.briefing import UNLIMITED, Contents, Delivery, Life, render
from inner_life.storage.conversations import Conversation, Told
from inner_life.storage.life.events import Event
from inner_life.storage.life.window import Window, read_window
from inner_life.storage.persona.sections import SECTIONS
from inner_life.storage.persona.store import Persona
from inner_life.storage.text import digest

Part = Literal["persona", "life"]
_BRIEFED, _SUMMARY = "briefed", "summary"
# What has left the window is kept a while: a file may be broken for a moment, then mended.
_OLD_NEWS_KEPT = 200


class Courier:
    """The character's files as they are at one moment, for one audience."""

    def __init__(self, character: Character, *, shared: bool, part: Part | None = None) -> None:
        self._character = character
        self._clock = character.clock
        self._shared = shared
        self._part = part
        self._lives = part != "persona" and character.has("life")
        self._has_life_folder = self._lives and character.life.exists()
        has_persona = part != "life" and character.has("persona")
        self.persona = character.persona.load(shared=shared) if has_persona else Persona({}, [])
        self.window = Window([], "", None, [], [])
        if self._has_life_folder:
            self.window = read_window(character.life, character.settings.window_hours)
        self._problems = self.persona.problems + self.window.problems

    def has_anything(self) -> bool:
        return bool(self.persona.texts or self._problems or self._has_life_folder)

    def preview(self, budget: int) -> str:
        """The briefing, for a reader who is no conversation."""
        previous = None if self._part == "persona" else self._character.conversations.last_one(shared=self._shared)
        return render(self._whole(previous, "", ": raise --budget"), self._clock, budget).text

    def wake(self, conversation: str, budget: int) -> str:
        footer = f'For news later on, call life_context with conversation "{conversation}".' if self._lives else ""

        def deliver(known: Conversation) -> tuple[str, Told]:
            contents = self._whole(known.previous, footer, ": life_context has the rest")
            delivery = render(contents, self._clock, budget)
            return delivery.text, self._after(contents, delivery, {_BRIEFED: ""})

        return self._character.conversations.take_turn(conversation, shared=self._shared, deliver=deliver)

    def push(self, conversation: str, budget: int, *, afresh: bool) -> str:
        """The briefing to a conversation that hasn't had it, else the news, else nothing."""
        rest = ", and will arrive with the next messages"

        def deliver(known: Conversation) -> tuple[str, Told]:
            if afresh or _BRIEFED not in (told := known.told or {}):
                contents, told = self._whole(known.previous, "", rest), {_BRIEFED: ""}
            else:
                contents = self._news(told, rest)
                if not (contents.sections or contents.life or contents.closing):
                    return "", told
            delivery = render(contents, self._clock, budget)
            return delivery.text, self._after(contents, delivery, told)

        return self._character.conversations.take_turn(conversation, shared=self._shared, deliver=deliver)

    def answer(self, conversation: str, budget: int, least_cost: Callable[[Event], int]) -> tuple[Delivery, int]:
        """The life news that a conversation asked for, and how many events are still waiting."""

        def deliver(known: Conversation) -> tuple[tuple[Delivery, int], Told]:
            told = known.told or {}
            contents = self._news(told, ": call again for them")
            life = contents.life or Life("", None, [], [])
            if not life.events:
                life = life._replace(remark="No new events." if self.window.events else self._empty_window())
            footer = f'Next time, pass conversation "{conversation}".'
            closing = "\n".join(filter(None, (wording.problem_lines(self._problems), footer)))
            contents = contents._replace(sections={}, life=life, closing=closing)
            delivery = render(contents, self._clock, budget, least_cost)
            return (delivery, len(life.events) - len(delivery.events)), self._after(contents, delivery, told)

        return self._character.conversations.take_turn(conversation, shared=self._shared, deliver=deliver)

    def window_alone(self) -> str:
        window = self.window
        if not (window.events or window.summary or window.problems):
            return ""
        life = Life(window.summary, window.summary_day, window.events, [])
        return render(Contents("", {}, life, wording.problem_lines(window.problems)), self._clock, UNLIMITED).text

    def _empty_window(self) -> str:
        return wording.empty_window_line(
            self._character.settings.window_hours, can_narrate=self._character.has("world")
        )

    def _whole(self, previous: datetime | None, footer: str, rest: str) -> Contents:
        problems = wording.problem_lines(self._problems)
        if self._part == "persona":  # No clock: it would defeat the provider's cache of the system prompt.
            return Contents("", self.persona.texts, None, problems)
        character, window, life, diary = self._character, self.window, None, ""
        if self._has_life_folder or (self._lives and character.has("world")):
            remark = "" if window.events else self._empty_window()
            life = Life(window.summary, window.summary_day, window.events, window.intentions, remark)
        if character.has("diary") and not self._shared:
            written = character.layout.has_page(self._clock.today())
            diary = "You have written in your diary today." if written else "Today's diary page is still blank."
        opening = wording.time_line(self._clock.now())
        if previous:
            opening += f" {wording.since_line(previous, self._clock)}"
        closing = "\n".join(filter(None, (diary, footer, problems)))
        return Contents(opening, self.persona.texts, life, closing, where_the_rest_is=rest)

    def _news(self, told: Told, rest: str) -> Contents:
        window = self.window
        sections = {
            section: text or "(Now empty.)"
            for section in (SECTIONS if self._part != "life" else ())
            if _mark(text := self.persona.texts.get(section, "")) != told.get(section.key, "")
        }
        events = [event for slot, event in self._slots if told.get(slot) != event.fingerprint()]
        life = Life("", None, events, []) if events else None
        if window.summary and told.get(_SUMMARY) != self._summary_mark():
            life = Life(window.summary, window.summary_day, events, [])
        problems = wording.problem_lines([problem for problem in self._problems if _mark(problem) not in told])
        return Contents(wording.time_line(self._clock.now()), sections, life, problems, True, rest)

    def _after(self, contents: Contents, delivery: Delivery, told: Told) -> Told:
        """What the conversation knows once it has read `delivery`."""
        heard = {section.key: _mark(self.persona.texts.get(section, "")) for section in contents.sections}
        heard |= dict.fromkeys(map(_mark, self._problems), "")
        if delivery.summary:
            heard[_SUMMARY] = self._summary_mark()
        slots = self._slots
        if contents.life:
            shown = {id(contents.life.events[place]) for place in delivery.events}
            heard |= {slot: event.fingerprint() for slot, event in slots if id(event) in shown}
        current = {_BRIEFED, _SUMMARY, *heard, *(section.key for section in SECTIONS), *(slot for slot, _ in slots)}
        forgotten = set([name for name in told if name not in current][:-_OLD_NEWS_KEPT])
        return {name: mark for name, mark in (told | heard).items() if name not in forgotten}

    def _summary_mark(self) -> str:
        return _mark(f"{self.window.summary_day} {self.window.summary}")

    @cached_property
    def _slots(self) -> list[tuple[str, Event]]:
        """A name for each event that outlasts a change to it. Hand-written files repeat ids."""
        seen: Counter[str] = Counter()
        slots = []
        for event in self.window.events:
            seen[name := f"{event.time} {event.id}"] += 1
            slots.append((_mark(f"{name} {seen[name]}"), event))
        return slots


def _mark(text: str) -> str:
    return digest(text)[:24] if text else ""
