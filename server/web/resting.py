"""Lets go of the caches and open files of characters that nobody has asked for lately."""

import gc
import threading
import time

from inner_life.server.mcp.current import CurrentCharacter

_IDLE_SECONDS = 300.0


class Resting:
    """A timer runs only while some character is awake. One that rests wakes by itself at its next request."""

    def __init__(self, idle_seconds: float = _IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._last_used: dict[CurrentCharacter, float] = {}
        self._lock = threading.Lock()

    def note_use(self, current: CurrentCharacter) -> None:
        with self._lock:
            if not self._last_used:
                threading.Thread(target=self._watch, name="inner-life resting", daemon=True).start()
            self._last_used[current] = time.monotonic()

    def _watch(self) -> None:
        is_any_awake = True
        while is_any_awake:
            time.sleep(self._idle_seconds / 2)
            with self._lock:
                earliest = time.monotonic() - self._idle_seconds
                idle = [current for current, used in self._last_used.items() if used <= earliest]
                for current in idle:
                    del self._last_used[current]
                is_any_awake = bool(self._last_used)
            for current in idle:
                current.rest()
            if idle:
                gc.collect()  # A character and its indexes refer to each other, so nothing else would free them.
