"""Attributes that are made on first use."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar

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
