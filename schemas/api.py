"""The bodies of the API for chat apps. Their descriptions are published in OpenAPI."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from inner_life.schemas.base import fault

MAX_ID_CHARACTERS = 500
MAX_INDEX = 1_000_000
_YEARS = range(1970, 3000)


def _plausible(moment: datetime) -> datetime:
    if moment.year not in _YEARS:
        raise fault("not_a_time")
    return moment


Audience = Literal["main", "guest"]
Omittable = Literal[
    "persona", "user", "notes", "clock", "life", "lore", "story", "last_time", "reminders", "recollections"
]
Time = Annotated[datetime, AfterValidator(_plausible)]
Whole = Annotated[int, Field(strict=True)]


class Body(BaseModel):
    """What an app sends. An optional field may be null."""

    model_config = ConfigDict(extra="forbid", alias_generator=to_camel)


class Result(BaseModel):
    """What it gets back."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class TurnBody(Body):
    conversation: str = Field(min_length=1, max_length=MAX_ID_CHARACTERS, description="The app's id for the chat.")
    audience: Audience = Field(description="main if the owner is the only person in the chat, and else guest.")
    message: str | None = Field(None, description="What the user has just said. It is not stored.")
    budget: Whole | None = Field(None, ge=500, description="The most UTF-8 bytes of both texts together.")
    omit: list[Omittable] | None = Field(None, description="The parts that the app already has, or doesn't want.")
    scheduled: bool | None = Field(None, description="True if nobody has spoken, so that this counts as no visit.")


class TurnResult(Result):
    stable: str = Field(description="For the system prompt. It changes only with the persona, the notes or `us`.")
    turn: str = Field(description="To follow the last message.")


class ChatMessage(Body):
    role: Literal["user", "assistant"]
    text: str
    time: Time | None = Field(None, description="ISO 8601. With no offset, it is in the character's zone.")


class ConversationBody(Body):
    messages: list[ChatMessage]
    first: Whole | None = Field(None, alias="from", ge=0, le=MAX_INDEX, description="The index of the first message.")
    audience: Audience | None = Field(None, description="A guest's chat is not kept.")


class ConversationLength(Result):
    length: int = Field(description="The index that the next message would have.")


class ConversationResult(ConversationLength):
    kept: bool = Field(description="False if conversations aren't being kept, or the chat is a guest's.")
    added: int
    removed: int


class JobsBody(Body):
    context_tokens: Whole | None = Field(None, ge=2048, description="The room for a prompt and its answer together.")


class JobToAnswer(Result):
    id: str
    name: str
    prompt: str = Field(description="It may hold diary text, so never show or log it.")
    answer_schema: dict[str, Any] = Field(alias="schema", description="The answer's JSON Schema.")
    max_tokens: int = Field(description="The room that is left for the answer.")


class JobsResult(Result):
    job: JobToAnswer | None


class AnswerBody(Body):
    text: str | None = Field(description="What the model said, or null if it failed.")
    cut_off: bool | None = Field(None, description="Whether it ran out of tokens.")


class AnswerResult(Result):
    stored: bool
    summary: str = Field(description="What was stored, or why nothing was. It is safe to show.")
    retry: JobToAnswer | None = Field(description="The same job, to ask once more after an answer that was of no use.")


class OutboxResult(Result):
    message: str | None


class SettingsBody(Body):
    speak_first: bool = Field(strict=True, description="Whether the character may write to its owner unasked.")


class StatusResult(Result):
    version: str
    language: str
    keeps_conversations: bool
    speaks_first: bool


class Error(Result):
    error: str
    kind: Literal["unauthorized", "invalid", "forbidden", "not_found", "conflict", "busy", "broken"]
    field: str = Field("", description="The field at fault, such as messages.0.role.")
