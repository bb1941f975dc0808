"""A job as one value, and what it is given to work with."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from inner_life.schemas.jobs import Answer
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.jobs.prompts import Room
from inner_life.server.roles import Role


class Task(NamedTuple):
    """One call's worth of a job. It is stored between the question and the answer, so it holds no private text."""

    job: str
    topic: str
    """The day or the period that it is about, for the owner to read. It may be empty."""
    keys: tuple[str, ...] = ()
    """The messages, notes or cause that it deals with."""
    background: tuple[str, ...] = ()
    """What those are read against: their conversation, or older notes."""
    is_partial: bool = False
    """Whether more calls on the same `keys` will follow."""
    version: str = ""
    """A key for the text that the prompt shows. If that is forgotten or edited meanwhile, the answer is not stored."""

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Task":
        """Return the task that was stored as JSON, which has lists for tuples."""
        task = cls(**stored)
        return task._replace(keys=tuple(task.keys), background=tuple(task.background))

    @property
    def label(self) -> str:
        return f"{self.job} {self.topic}".strip()


class JobContext(NamedTuple):
    caller: Caller
    room: Room
    includes_imported: bool = False
    """Whether imported chats are to be reviewed too."""
    masks_diary: bool = False
    """Whether the prompt is to be printed, and so must hold no diary text."""

    @property
    def character(self) -> Character:
        return self.caller.character


class Job(NamedTuple):
    name: str
    toolset: str | None
    """The job runs only where this is on."""
    role: Role
    answer: type[Answer]
    due: Callable[[JobContext], Iterable[Task]]
    """Returns what there is to do, in order, and changes nothing."""
    prompt: Callable[[JobContext, Task], str]
    apply: Callable[[JobContext, Task, Any], str]
    """Stores an answer, and returns a few words on what it stored. It raises BadAnswer before it writes anything."""
    can_resume: bool = False
    """Whether the answer is saved while it is applied. For a job with many writes, each of which is safe to repeat."""
