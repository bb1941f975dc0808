"""A part of the briefing as one value.

A `Part` makes a `Draft`: what it has to say this time. The layout then renders each draft within its share of the
budget, which gives a `Shown`.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from inner_life.server.briefing.budget import cut_middle
from inner_life.server.briefing.request import BriefingRequest, Half
from inner_life.server.roles import Right
from inner_life.storage.memory.current import FiledNote
from inner_life.storage.problems import Problem
from inner_life.storage.text import byte_size, digest

Digests = dict[str, str]
"""What one conversation has heard of one part. They are stored outside the character's folder, so they hold no text."""


class Shown(NamedTuple):
    text: str
    digests: Digests
    """All that the conversation has heard of this part, once it has read `text`."""
    value: Any = None
    """What was shown, for a tool that returns it as fields too."""
    is_cut: bool = False
    given: Collection[str] = ()
    """The key of each note or event in `text`, so that it doesn't come to mind again."""


def _say_nothing(room: int) -> Shown:
    return Shown("", {})


class Draft(NamedTuple):
    render: Callable[[int], Shown] = _say_nothing
    """Returns the text within that many bytes, or else in as few as it can."""
    heading: str = ""
    """Printed once above neighbours that share it."""
    in_items: bool = False
    """Whether it shows whole items. It then hands back what it can't use of its share."""
    speaks_alone: bool = True
    """Whether it is worth a delivery. If not, a hook sends it only along with something else."""
    has_priority: bool = False
    """Whether it is a pin, or the rest of the persona, which go before other things when not everything fits."""
    problems: tuple[Problem | str, ...] = ()
    """What the part couldn't read. The last part of the briefing reports them."""
    successors: tuple[FiledNote, ...] = ()
    """Notes from other files that it gives in place of its own. The recollections' part tells when one of them goes."""

    @property
    def has_only_problems(self) -> bool:
        return self.render is _say_nothing


class Part(NamedTuple):
    name: str
    draft: Callable[[BriefingRequest, Digests], Draft | None]
    """Given what the conversation has heard of this part, returns what is new, or None."""
    needs: Right
    weight: int = 1
    """Its share of the budget, when not everything fits."""
    toolset: str | None = None
    half: Half | None = "life"
    drafts_last: bool = False
    """Whether it depends on what the other parts found or showed."""
    fills_spare_room: bool = False
    """Whether it gets only what all the other parts leave of the budget."""


def short_digest(text: str) -> str:
    return digest(text)[:16] if text else ""


def with_problems(draft: Draft | None, problems: Iterable[Problem | str]) -> Draft:
    """Return `draft` with these problems added. They are reported even if there is nothing else to say."""
    draft = draft or Draft()
    return draft._replace(problems=(*draft.problems, *problems))


def sentence_draft(text: str, *, digests: Digests | None = None, heading: str = "", speaks_alone: bool = True) -> Draft:
    """Return a draft of a line or two, which are never cut."""
    return Draft(lambda room: Shown(text, digests or {}), heading=heading, speaks_alone=speaks_alone)


def text_draft(
    text: str, heard: Digests, *, lead: str, how_to_read: Callable[[int], str], heading: str = "", version: str = ""
) -> Draft | None:
    """Return a draft of `lead` and `text`, unless the conversation has heard this `version` of that text.

    The text is cut in the middle to fit, and `how_to_read` words the note of the cut.
    """
    digests = {"text": short_digest(text + version)}
    if not text or digests == heard:
        return None

    def render(room: int) -> Shown:
        body = cut_middle(text, room - byte_size(lead), how_to_read)
        return Shown(lead + body, digests, value=body, is_cut=body != text)

    return Draft(render, heading=heading)
