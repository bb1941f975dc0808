"""Keeps a picture of many files that is never five seconds old, and costs nothing while nobody asks."""

import threading
import time
from collections.abc import Mapping
from typing import Protocol

from inner_life.storage.tree import Files

_STALE_SECONDS = 4.8
_SURVEY_SECONDS = 4.0
_LINGER_SECONDS = 15.0


class Watched(Protocol):
    def survey(self) -> dict[str, Files]:
        """Every file. This is the slow look that finds edits made by hand."""

    def glance(self, known: Mapping[str, Files]) -> dict[str, Files] | None:
        """The few keys that a program may have written since the last glance, or None if it takes a survey."""


class Watch:
    def __init__(self, watched: Watched) -> None:
        self._watched = watched
        self._lock = threading.RLock()
        self._known: dict[str, Files] = {}
        self._changed: set[str] = set()
        self._surveyed_at = self._used_at = float("-inf")
        self._lingering = False

    def files_of(self, key: str) -> Files:
        with self._lock:
            self._refresh()
            return self._known.get(key, ())

    def everything(self, *, survey: bool = False) -> dict[str, Files]:
        with self._lock:
            self._refresh(survey)
            return dict(self._known)

    def take_changes(self) -> dict[str, Files]:
        """What changed since this was last called. A key whose files are gone has none."""
        with self._lock:
            self._refresh()
            changed, self._changed = self._changed, set()
            return {key: self._known.get(key, ()) for key in changed}

    def _refresh(self, survey: bool = False) -> None:
        # Wall time, since a monotonic clock stands still while a laptop sleeps.
        self._used_at = time.time()
        seen = self._watched.glance(self._known)
        if survey or seen is None or not 0 <= self._used_at - self._surveyed_at < _STALE_SECONDS:
            self._survey()
        else:
            self._note(seen)
        if not self._lingering:
            self._lingering = True
            threading.Thread(target=self._linger, name="inner-life watch", daemon=True).start()

    def _survey(self) -> None:
        started = time.time()
        seen = self._watched.survey()
        self._note(dict.fromkeys(self._known.keys() - seen.keys(), ()) | seen)
        self._surveyed_at = started

    def _note(self, seen: Mapping[str, Files]) -> None:
        for key, files in seen.items():
            if self._known.get(key, ()) != files:
                self._changed.add(key)
                if files:
                    self._known[key] = files
                else:
                    del self._known[key]

    def _linger(self) -> None:
        """Calls come in bursts. Surveying between them keeps that cost out of the next one."""
        pause = _SURVEY_SECONDS
        while True:
            time.sleep(pause)
            with self._lock:
                if not 0 <= time.time() - self._used_at < _LINGER_SECONDS:
                    self._lingering = False
                    return
                try:
                    self._survey()
                except Exception:  # The next call surveys for itself, and reports the cause.
                    self._lingering = False
                    return
            pause = max(min(self._surveyed_at + _SURVEY_SECONDS - time.time(), _SURVEY_SECONDS), _SURVEY_SECONDS / 2)
