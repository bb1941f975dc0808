"""One piece of lore."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Logic = Literal["any", "all", "none", "not all"]
USUAL_PRIORITY = 100


class LoreEntry(NamedTuple):
    title: str = ""
    """For the person who edits it. Authors put spoilers here, so it is not delivered."""
    text: str = ""
    keys: tuple[str, ...] = ()
    """The message must hold one of these."""
    second_keys: tuple[str, ...] = ()
    logic: Logic = "any"
    """How many of `second_keys` the message must hold too."""
    additional_keys: tuple[str, ...] = ()
    """If there are any, the message must hold one of these too."""
    exclude_keys: tuple[str, ...] = ()
    """The message must hold none of these."""
    always: bool = False
    portrait: bool = False
    """It says who the character is, so it comes before all other lore, and is cut rather than left out."""
    enabled: bool = True
    off_because: str = ""
    """Why an import switched it off, for the person who edits it."""
    priority: int = USUAL_PRIORITY
    match_case: bool = False
    whole_words: bool = True
    regex_keys: bool = False
    """Whether a key with no slashes round it, such as `wolf|wolves`, is tried as a regular expression too."""
    id: str = ""
    """Given by an import, to know the entry again after it is edited."""

    @property
    def is_live(self) -> bool:
        """Whether it can reach the model at all."""
        return self.enabled and bool(self.text)

    @property
    def is_standing(self) -> bool:
        """Whether it is part of every briefing."""
        return self.always or self.portrait

    @property
    def all_keys(self) -> tuple[str, ...]:
        return (*self.keys, *self.second_keys, *self.additional_keys, *self.exclude_keys)

    def with_keys(self, change: Callable[[str], str]) -> "LoreEntry":
        """Return the entry with `change` applied to each key of every kind."""
        return self._replace(
            keys=tuple(map(change, self.keys)),
            second_keys=tuple(map(change, self.second_keys)),
            additional_keys=tuple(map(change, self.additional_keys)),
            exclude_keys=tuple(map(change, self.exclude_keys)),
        )
