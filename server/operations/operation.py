"""What every operation does before its own work."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from inner_life.server.caller import Caller
from inner_life.server.language import speaking
from inner_life.server.roles import Right

P = ParamSpec("P")
T = TypeVar("T")
Operation = Callable[Concatenate[Caller, P], T]

# These use the diary's folder, if only for the search caches in it.
_USE_THE_DIARY_FOLDER: tuple[Right, ...] = ("see memory", "write memory", "see diary", "write diary", "erase")


def operation(needs: Right) -> Callable[[Operation[P, T]], Operation[P, T]]:
    """Make a function an operation: it refuses a caller without that right, and speaks the character's language."""

    def decorate(function: Operation[P, T]) -> Operation[P, T]:
        @wraps(function)
        def checked(caller: Caller, /, *arguments: P.args, **options: P.kwargs) -> T:
            with speaking(caller.character.settings.language):
                caller.require(needs, function.__name__)
                if needs in _USE_THE_DIARY_FOLDER:
                    caller.character.diary.vet()
                return function(caller, *arguments, **options)

        vars(checked)["needs"] = needs  # For the test that walks every role against every operation.
        return checked

    return decorate
