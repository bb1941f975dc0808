"""The `inner_*` tools."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from inner_life.schemas.base import (
    MAX_QUERY_CHARACTERS,
    AnyCase,
    Arguments,
    Count,
    Names,
    Query,
    Record,
    RequiredText,
    Text,
    Word,
    at_most,
    fault,
    phrase,
)

WrittenKind = Annotated[Literal["diary", "mood", "wish", "thought", "joy", "sad", "note"], AnyCase]
Kind = Annotated[Literal["diary", "mood", "wish", "thought", "joy", "sad", "note", "amend"], AnyCase]
Day = Annotated[Word, Field(description=phrase("YYYY-MM-DD, today or yesterday"))]


class Write(Arguments):
    text: RequiredText
    kind: WrittenKind = "diary"
    mood: Text = Field("", description=phrase("A word or two"))
    tags: Names = Field([], description=phrase("Up to 8"))


class Amend(Arguments):
    text: RequiredText
    date: Day = "today"
    reason: Text = ""


class Read(Arguments):
    date: Day = "today"
    kind: Kind | None = None
    limit: Count = Field(5, description=phrase("The latest entries; 0 is all"))
    cursor: Word = ""


class Recent(Arguments):
    days: Count = Field(7, description=phrase("Counting today"))
    kind: Kind | None = None
    limit: Annotated[Count, at_most(200)] = Field(20, description=phrase("At most 200"))
    cursor: Word = ""


class Find(Arguments):
    date: Day = "today"


class DateArguments(Arguments):
    first: Word = Field("", alias="from", description=phrase("First day, YYYY-MM-DD"))
    last: Word = Field("", alias="to", description=phrase("Last day"))


def _few_enough(others: list[str]) -> list[str]:
    filled = [word for word in others if word]
    if sum(map(len, filled)) > MAX_QUERY_CHARACTERS:
        raise fault("query_too_long", most=MAX_QUERY_CHARACTERS)
    return filled


class QueryArguments(DateArguments):
    query: Query
    also: Annotated[Names, AfterValidator(_few_enough)] = Field(
        [], description=phrase("About 6 other words that the text may use: synonyms, examples, translations")
    )
    limit: Annotated[Count, at_most(50)] = Field(10, description=phrase("At most 50"))


class Search(QueryArguments):
    kind: Kind | None = None
    cursor: Word = ""


class Export(DateArguments):
    kind: Kind | None = None


class EntryReceipt(Record):
    date: str
    kind: str
    mood: str
    tags: list[str]
    bytes: int
    chars: int
    truncated: bool  # The first entry, which the fields above describe, holds only the start of the text.
    entries: int = 1
    hint: str = ""


class ShownEntry(Record):
    at: str
    kind: str
    mood: str
    tags: list[str]
    text: str
    unknown_kind: str = ""


class ShownPage(Record):
    date: str
    count: int
    total: int
    next: str = ""  # The `cursor` of the rest, if a budget cut this result short.
    hint: str = ""
    entries: list[ShownEntry]
    empty: bool = False
    problems: list[str] = Field([])


class Heading(Record):
    date: str
    kind: str
    mood: str
    tags: list[str]
    head: str
    bytes: int
    at: str


class Headings(Record):
    count: int
    next: str = ""
    hint: str = ""
    entries: list[Heading]
    problems: list[str] = Field([])


class Place(Record):
    date: str
    exists: bool
    path: str
    hint: str


class ShownHit(Record):
    date: str
    at: str
    kind: str
    snippet: str
    amended: list[str] = Field([])  # The later correction of its day that is most like it.


class Hits(Record):
    query: str
    count: int
    next: str = ""
    hits: list[ShownHit]
    hint: str = ""
    problems: list[str] = Field([])


class Exported(Record):
    first: str = Field(serialization_alias="from")
    last: str = Field(serialization_alias="to")
    days: int
    count: int
    problems: list[str] = Field([])
    next: str | None = None  # Before `markdown`, since hosts cut long results.
    hint: str = ""
    markdown: str


class Stats(Record):
    entries: int
    days: int
    streak: int
    first: str
    last: str
    by_kind: dict[str, int]
    wrote_today: bool
    problems: list[str] = Field([])
