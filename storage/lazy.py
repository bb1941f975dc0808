"""Attributes and patterns that are made on first use."""

import re
from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class made_once(Generic[T]):
    """Like `cached_property`, but two threads always get the same value. Each object has a lock of its own."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make
        self._name = make.__name__
        self.__doc__ = make.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> T:
        attributes = vars(instance)
        with attributes.setdefault("_made_once_lock", RLock()):
            if self._name not in attributes:
                attributes[self._name] = self._make(instance)
            value: T = attributes[self._name]
            return value


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but the work is done on first use. The hook loads many patterns on each turn, and uses few."""
    return cast("re.Pattern[str]", _LazyPattern(source, flags))


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, attribute)  # So that the next use doesn't come here.
        return attribute
