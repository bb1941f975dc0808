"""What a part of the briefing is given to work with."""

from collections.abc import Callable, Collection
from datetime import date, datetime
from typing import Literal, NamedTuple

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.storage.clock import Clock
from inner_life.storage.life.window import Window, empty_window
from inner_life.storage.memory.current import CurrentNotes, FiledNote
from inner_life.storage.problems import Problem

Half = Literal["persona", "life"]
"""The persona half holds no clock, so that a host can keep it in a cached system prompt."""
Route = Literal["hook", "wake_up", "life_context", "context", "resource", "api"]


class BriefingRequest(NamedTuple):
    """One delivery: for whom, by which route, and how large. It is never changed, only copied with more filled in."""

    caller: Caller
    route: Route
    budget: int
    """In bytes."""
    half: Half | None = None
    """For a plugin that asks for the persona and the life apart. None asks for both."""
    conversation: str = ""
    message: str = ""
    """What the user has just said, where the host tells us."""
    is_automatic: bool = False
    """Whether a machine began the turn, as with a heartbeat."""
    host_loads: Collection[str] = ()
    """The names of the parts that the host gives the model by itself, as OpenClaw does `SOUL.md`. We leave them out."""
    tells_dates: bool = True
    """False for a story that is set in another time. A memory then has its age, and no date or hour."""
    tells_of_life: bool = True
    """False for a story that is set elsewhere. No event of the life then comes to mind."""
    problems: tuple[Problem | str, ...] = ()
    """What has gone wrong so far. For a part that `drafts_last`, the other parts' problems are included."""

    # What is known of the conversation so far.
    is_news: bool = False
    """Whether the conversation has had its briefing, and is to hear only what changed."""
    last_turn: datetime | None = None
    last_day: date | None = None
    """The local date of this conversation's last turn."""
    last_visit: datetime | None = None
    """When the character was last in another conversation."""

    # These are filled in by briefing.py. They are functions, so that nothing is worked out unless a part asks.
    given: Callable[[], Collection[str]] = frozenset
    """Returns the key of each note and event that the conversation has been given.

    For a part that `drafts_last`, the rest of this delivery is included.
    """
    successors: tuple[FiledNote, ...] = ()
    """For a part that `drafts_last`: the notes that other parts give in place of ones that were replaced."""
    read_window: Callable[[], Window] = empty_window
    read_notes: Callable[[], CurrentNotes] | None = None

    @property
    def character(self) -> Character:
        return self.caller.character

    @property
    def clock(self) -> Clock:
        return self.caller.character.clock

    @property
    def window(self) -> Window:
        """The recent events, as far as the caller may see them. They are read once for all the parts."""
        return self.read_window()

    @property
    def notes(self) -> CurrentNotes:
        """The current notes of every file. They are listed once for all the parts."""
        return self.read_notes() if self.read_notes else self.character.memory.current_notes()

    @property
    def is_new_day(self) -> bool:
        return self.is_news and self.last_day != self.clock.today()

    @property
    def has_tools(self) -> bool:
        """Whether the model can call our tools. A chat app's can't, so none is named to it."""
        return self.route != "api"

    def note_of_a_cut(self, how_to_read: Callable[[int], str]) -> Callable[[int], str]:
        """Return `how_to_read`, which names a tool that has the rest of a text, or else words that name none."""
        return how_to_read if self.has_tools else lambda _: tr("there was no room")
