"""Keeps a running server's character in step with the settings file, so that it agrees with the hook."""

import threading
from collections.abc import Callable

from inner_life.server.character import Character
from inner_life.server.default_diary import settle_diary
from inner_life.server.language import speak, tr
from inner_life.server.language.problems import explain
from inner_life.server.settings import FILE_NAME, Settings, load_settings
from inner_life.storage.clock import Clock, system_zone
from inner_life.storage.files.stamps import stamp_of
from inner_life.storage.files.workspace import any_case
from inner_life.storage.problems import Refusal


class CurrentCharacter:
    """The character as its settings file, and the records of whose diary is whose, now have it."""

    def __init__(
        self, settings: Settings, clock: Clock | None, *, settle: Callable[[Settings], Settings] = settle_diary
    ) -> None:
        """`settle` returns the settings with the diary that the character now has."""
        self._settle = settle
        self._lock = threading.Lock()
        self._character = Character(settings, clock)
        self._surroundings = _surroundings(settings)
        self._stamp: object = "not yet seen"
        self.fault = ""
        """Why the file's last change isn't in effect, if it isn't."""
        self._why_unreadable = ""

    def get(self) -> Character:
        """Return the character, opened afresh if need be, and speak its language for the rest of the request."""
        with self._lock:
            return self._brought_up_to_date()

    def get_unless_broken(self) -> Character:
        """Like `get`, but refuse while the settings file is broken. This is for a caller that can't show `fault`."""
        character = self.get()
        if reason := self._why_unreadable:
            raise Refusal(reason, kind="broken")
        return character

    def rest(self) -> None:
        """Let go of all that the character has read and opened. A request that is under way keeps the old one."""
        with self._lock:
            self._character = Character(self._character.settings, self._character.clock)

    def _brought_up_to_date(self) -> Character:
        old = settings = self._character.settings
        speak(settings.language)
        stamp = stamp_of(any_case(settings.workspace, FILE_NAME))
        if stamp != self._stamp:
            self._stamp = stamp
            settings = self._read_again(settings)
            speak(settings.language)
        settings = self._settle(settings)
        surroundings = _surroundings(settings)
        if settings != old or surroundings != self._surroundings:
            self._surroundings = surroundings
            self._character = Character(settings, self._character.clock.in_zone(settings.timezone))
        return self._character

    def _read_again(self, old: Settings) -> Settings:
        """Return the settings that the file now gives, or the old ones if it is broken."""
        try:
            new = load_settings(old.flags, str(old.workspace), environment=old.environment)
        except Refusal as refusal:
            self._why_unreadable = explain(refusal)
            self.fault = tr("{cause} The earlier settings hold until that is mended.", cause=self._why_unreadable)
            return old
        self._why_unreadable = ""
        # An editor may empty the file as it saves. An entry written just then must not go to another diary.
        if FILE_NAME in old.sources.values() and FILE_NAME not in new.sources.values() and new.dir != old.dir:
            self.fault = tr("inner-life.toml is gone or empty. Its settings hold until you restart the server.")
            return old
        self.fault = ""
        return new


def _surroundings(settings: Settings) -> object:
    """Return what a character depends on, besides its settings."""
    return settings.persona_folder, settings.timezone or system_zone()
