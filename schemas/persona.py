"""`persona_read`, and the `memory` toolset."""

from typing import Annotated, Literal

from pydantic import Field

from inner_life.schemas.base import AnyCase, Arguments, Count, Record, RequiredText


class Read(Arguments):
    section: Annotated[Literal["soul", "identity", "user", "tools", "memory", "daily", "agents", "heartbeat"], AnyCase]
    offset: Count = Field(0, description="In characters")


class Remember(Arguments):
    text: RequiredText
    where: Annotated[Literal["daily", "memory"], AnyCase] = Field(
        "daily", description="daily: today's note. memory: what should last"
    )


class Passage(Record):
    section: str
    next: int | None = None
    problems: list[str] = Field([])
    text: str


class Remembered(Record):
    file: str


class Recollection(Record):
    source: Literal["diary", "life", "memory"]
    date: str
    age: str
    snippet: str


class Recollections(Record):
    count: int
    hits: list[Recollection]
    problems: list[str] = Field([])
