"""`recall`."""

from typing import Annotated

from pydantic import Field

from inner_life.schemas.base import AnyCase, Query, Record, Word, phrase
from inner_life.schemas.diary import QueryArguments


class Recall(QueryArguments):
    query: Query = ""
    source: Annotated[Word, AnyCase] = Field("", description=phrase("Only this one, as hits name it"))
    ref: Word = Field("", description=phrase("A hit's ref, to read it whole"))


class Recollection(Record):
    source: str
    date: str
    at: str = ""
    age: str
    snippet: str
    ref: str
    from_message: str = ""
    amended: list[str] = Field(default=[])
    outdated: bool = False
    repeats: int = 1


class Recollections(Record):
    count: int
    next: str | None = None  # Before the long fields, since hosts cut long results.
    hint: str = ""
    hits: list[Recollection]
    text: str = ""
    before: list[Recollection] = Field(default=[])
    after: list[Recollection] = Field(default=[])
    problems: list[str] = Field([])
