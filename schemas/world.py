"""The `world` toolset."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from inner_life.schemas.base import (
    Arguments,
    Count,
    MaybeJson,
    Names,
    Record,
    RequiredText,
    RequiredWord,
    Text,
    Word,
    fault,
    phrase,
)
from inner_life.schemas.diary import Day
from inner_life.schemas.life import ShownEvent


class EventDraft(Arguments):
    time: RequiredWord = Field(description=phrase("HH:MM"))
    type: Word = Field("", description=phrase("Such as routine, work, social, encounter"))
    title: RequiredText
    description: Text = ""
    actors: Names = Field([], description=phrase("Who else was there"))
    location: Text = ""
    impact: Text = Field("", description=phrase("What it changes or leaves open"))
    importance: Count | None = Field(None, description=phrase("1 (passing) to 5 (life-changing, kept for good)"))
    follows: Word = Field("", description=phrase("Id of the past event whose intention this settles"))


class WriteDay(Arguments):
    events: Annotated[list[EventDraft], MaybeJson]
    date: Day = "today"
    world_summary: Text = Field(
        "", description=phrase("The day's weather and mood, with no event given away. Added to any already there")
    )

    @model_validator(mode="after")
    def _writes_something(self) -> Self:
        if not (self.events or self.world_summary):
            raise fault("none_given", names="events, worldSummary")
        return self


class Remove(Arguments):
    event_id: RequiredWord
    date: Word = ""


class Removed(Record):
    event_id: str
    date: str


class Milestone(Record):
    event_id: str
    date: str
    title: str
    importance: int
    impact: str = ""


class Written(Record):
    date: str
    ids: list[str]


class PastDay(Record):
    date: str
    world_summary: str
    events: list[ShownEvent]


class Intention(Record):
    event_id: str
    date: str
    action: str


class Person(Record):
    name: str
    last_seen: str
    last_event: str


class Dice(Record):
    date: str
    weekday: str
    luck: str
    event_count: int
    weather: str
    surprise: bool


class AllDice(Dice):
    earlier: list[Dice] = Field([])


class Brief(Record):
    now: str
    since: str | None
    empty_days: list[str]
    setting: str
    milestones: list[Milestone]
    more_milestones: int = 0
    recent: list[PastDay]
    open_intentions: list[Intention]
    cast: list[Person]
    dice: AllDice
    problems: list[str] = Field([])
    guidance: str
