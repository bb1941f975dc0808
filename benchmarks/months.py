"""Plays four months of conversations, and then asks how often the fact that a message refers to has reached the model.

Each later message is the second turn of a new conversation, under the hook's default budget. A fact counts as there if
the briefing or that turn's news holds it. The talk is in `months/`.
"""

import random
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from measure import Report, scratch

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.conversations import keep_message, keep_reply
from inner_life.server.operations.notes import NoteRequest, remember
from inner_life.server.operations.recall import search
from inner_life.server.operations.turn import Turn, take_turn
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.storage.clock import Clock

DAYS = 120
START = datetime(2026, 1, 5, 20, tzinfo=UTC)


class Fact(NamedTuple):
    said: str
    note: str
    sign: str
    named: str
    oblique: str


class Months:
    def __init__(self, folder: Path, language: str) -> None:
        self.talk = tomllib.loads((Path(__file__).parent / f"months/{language}.toml").read_text("utf-8"))
        self.facts = [Fact(*line.split(" | ")) for line in self.talk["facts"]]
        self.now = START
        self.dice = random.Random(1)
        (folder / "openclaw").mkdir(parents=True)
        (folder / "openclaw/SOUL.md").write_text("You mend nets by the harbour. " * 60, encoding="utf-8")
        self.flags = {"workspace": str(folder), "dir": str(folder / ".diary"), "language": language, "timezone": "UTC"}

    def caller(self, *, keep: bool) -> Caller:
        settings = load_settings(self.flags | {"toolsets": "persona,memory", "keep_conversations": str(keep)})
        return Caller(Character(settings, Clock(UTC, lambda: self.now)), "main")

    def play(self, *, take_notes: bool) -> None:
        caller, pick = self.caller(keep=True), self.dice.choice
        fact_of_the_day = {number * 3: fact for number, fact in enumerate(self.facts)}
        for day in range(DAYS):
            self.now = START + timedelta(days=day)
            messages = [pick(self.talk["small_talk"]), *(self.everyday() for _ in range(4))]
            if fact := fact_of_the_day.get(day):
                messages.insert(2, fact.said)
                if take_notes:
                    remember(caller, NoteRequest(fact.note))
            for message in [*messages, pick(self.talk["small_talk"])]:
                self.now += timedelta(minutes=2)
                keep_message(caller, f"day {day}", message)
                keep_reply(caller, f"day {day}", pick(self.talk["replies"]))
        self.now += timedelta(days=1)
        search(caller, "harbour", limit=1)  # Real turns would have kept the index up to date.

    def everyday(self) -> str:
        opening, doing, ending = (self.dice.choice(self.talk[part]) for part in ("openings", "doings", "endings"))
        return f"{opening} {doing} {ending}" if opening.isascii() else opening + doing + ending

    def told(self, message: str) -> tuple[str, str]:
        """Return the briefing of a new conversation, and the news for `message`, which is not itself kept."""
        caller, conversation = self.caller(keep=False), f"later {self.dice.random()}"
        briefing = take_turn(caller, Turn(conversation, HOOK_BUDGET))
        return briefing, take_turn(caller, Turn(conversation, HOOK_BUDGET, message))

    def share_there(self, kind: str) -> float:
        there = [fact.sign.lower() in "".join(self.told(getattr(fact, kind))).lower() for fact in self.facts]
        return sum(there) / len(there)

    def share_of_small_talk_with_news(self) -> float:
        return sum(bool(self.told(message)[1]) for message in self.talk["small_talk"]) / len(self.talk["small_talk"])


if __name__ == "__main__":
    report = Report()
    print(f"\n{DAYS} days of conversations. The share of later messages whose fact had reached the model:")
    with scratch() as root:
        for language in ("en", "zh"):
            for take_notes in (False, True):
                months = Months(root / f"{language}-{take_notes}", language)
                months.play(take_notes=take_notes)
                name = f"{language}, {len(months.facts) if take_notes else 'no'} notes"
                report.row(name, "the message names its subject", months.share_there("named"), least=0.8)
                report.row(
                    name, "the message is oblique", months.share_there("oblique"), least=0.9 if take_notes else 0
                )
                report.row(
                    name, "small talk that brings a recollection", months.share_of_small_talk_with_news(), most=0.1
                )
    report.finish()
