"""The tools that keep notes and reflections."""

from typing import Annotated, Literal

from pydantic import Field

from inner_life.schemas.base import AnyCase, Arguments, Names, Record, RequiredText, RequiredWord, Switch, Word, phrase


class Remember(Arguments):
    text: RequiredText = Field(description=phrase('One fact. Give dates, not "tomorrow"'))
    where: Annotated[Literal["daily", "memory"], AnyCase] = Field(
        "daily",
        description=phrase(
            "daily: in briefings for a day or two. memory: what should last, as any pin, due or yearly does"
        ),
    )
    pin: Switch = Field(
        None, description=phrase("Always in your briefing. For the few things that you must never miss")
    )
    due: Word = Field("", description=phrase("YYYY-MM-DD or tomorrow: you are reminded around that day"))
    yearly: Word = Field("", description=phrase("MM-DD, or lunar MM-DD"))
    cues: Names = Field(
        [],
        description=phrase(
            "About 8 words for the situations in which this note will matter, as the user would say them then, and not "
            "words of the note. For a nut allergy: baking, cake, snack, ordering food, restaurant"
        ),
    )
    replaces: Word = Field(
        "", description=phrase('Ref of a note that this corrects. Its dates stay: "none" clears one')
    )


class Similar(Record):
    ref: str
    text: str
    under: str = ""


class Remembered(Record):
    file: str
    ref: str
    duplicate: bool = False
    due: str = ""
    similar: list[Similar]
    hint: str = ""


class Forget(Arguments):
    ref: RequiredWord


class Forgotten(Record):
    text: str
    similar: list[Similar] = Field([])
    hint: str = ""


class LookBack(Arguments):
    period: Word = Field("", description=phrase("2026-10 or 2026. Default: the one that is due"))


class PastEvent(Record):
    date: str
    title: str
    importance: int = 0
    description: str = ""
    impact: str = ""
    react: dict[str, str] = Field({})


class PastNote(Record):
    date: str
    text: str


class ShownReflection(Record):
    period: str
    text: str


class Material(Record):
    period: str | None
    guidance: str
    more: int = 0
    reflections: list[ShownReflection] = Field([])
    events: list[PastEvent]
    notes: list[PastNote]


class Reflect(Arguments):
    period: RequiredWord
    text: RequiredText = Field(description=phrase("At most 1,500 characters"))


class Reflected(Record):
    period: str
    file: str
