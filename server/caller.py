"""Who is asking, and of which character."""

from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.language import tr
from inner_life.server.roles import Right, Role, may
from inner_life.storage.problems import Refusal
from inner_life.storage.search.documents import Progress


def _ignore_progress(done: int, total: int) -> None:
    pass


class Caller(NamedTuple):
    character: Character
    role: Role
    progress: Progress = _ignore_progress
    """Told how far a long piece of work has come, such as building an index."""

    def may(self, right: Right) -> bool:
        return may(self.role, right)

    def require(self, right: Right, what: str) -> None:
        """Refuse unless the caller has `right`. `what` names the thing that was asked for."""
        if not self.may(right):
            raise Refusal(not_for(self.role, what), kind="forbidden")


def not_for(role: Role, what: str) -> str:
    """Return the sentence that tells a caller with this role that it can't have `what`."""
    if role == "shared":
        return tr("{tool} is not for a sub-agent or a group chat. Go on without it.", tool=what)
    if role == "guest":
        return tr("{tool} is only for the owner's own conversations. Go on without it.", tool=what)
    return tr('The role "{role}" may not use {tool}.', role=role, tool=what)
