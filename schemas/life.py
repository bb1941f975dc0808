"""`wake_up`, `life_context` and `life_react`."""

from typing import Self

from pydantic import Field, model_validator

from inner_life.schemas.base import Arguments, Record, RequiredWord, Switch, Text, Word, fault, phrase


class AskForNews(Arguments):
    conversation: Word = Field(
        "", max_length=200, description=phrase("The id you were last given, to get only what is new")
    )


class React(Arguments):
    event_id: RequiredWord
    feeling: Text = ""
    thought: Text = ""
    action: Text = Field("", description=phrase("What you mean to do, or did"))
    done: Switch = Field(None, description=phrase("The action is carried out, so no longer an open intention"))
    date: Word = Field("", description=phrase("Only if the id stands on several days"))

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.feeling or self.thought or self.action or self.done is not None):
            raise fault("none_given", names="feeling, thought, action, done")
        return self


class ShownEvent(Record):
    id: str
    time: str
    title: str
    description: str = ""
    type: str = ""
    actors: list[str] = Field([])
    location: str = ""
    impact: str = ""
    importance: int = 0
    follows: str = ""
    react: dict[str, str] = Field({})
    done: bool = False


class News(Record):
    conversation: str
    world_summary: str | None
    world_date: str | None
    more: int = 0
    events: list[ShownEvent]
    notice: str = ""
    problems: list[str]


class Reacted(Record):
    success: bool
    event_id: str
    event_title: str
    message: str


class Briefing(Record):
    conversation: str
    text: str
