"""`persona_read`."""

from typing import Annotated, Literal

from pydantic import Field

from inner_life.schemas.base import AnyCase, Arguments, Count, Record, phrase


class ReadSection(Arguments):
    section: Annotated[Literal["soul", "identity", "user", "tools", "memory", "daily", "agents", "heartbeat"], AnyCase]
    offset: Count = Field(0, description=phrase("In characters"))


class ShownSection(Record):
    section: str
    next: int | None = None
    problems: list[str] = Field([])
    text: str
