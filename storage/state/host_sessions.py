"""What the hook notes about a host's conversation from one run to the next. It holds no text."""

import json
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder
from inner_life.storage.log import log_failure
from inner_life.storage.text import digest

_SESSIONS_KEPT = 1000
_TURNS_KEPT = 20


class _Notes(NamedTuple):
    transcript_offset: int = 0
    users_turns: tuple[str, ...] = ()
    """The ids of the latest turns that the user began, oldest first. An id is empty if the host gave none."""
    is_last_turn_automatic: bool = False


class HostSession:
    """One small file, which exists from the conversation's first prompt."""

    def __init__(self, state_folder: Path, conversation: str) -> None:
        self._path = state_folder / "sessions" / f"{digest(conversation)}.json"

    def has_had_a_prompt(self) -> bool:
        return self._path.exists()

    def note_prompt(self) -> None:
        self._write(self._read())

    def transcript_offset(self) -> int:
        """Return how many bytes of the host's transcript have been looked at."""
        return self._read().transcript_offset

    def note_transcript_offset(self, offset: int) -> None:
        self._write(self._read()._replace(transcript_offset=offset))

    def note_users_turn(self, turn_id: str) -> None:
        notes = self._read()
        turns = (*notes.users_turns, turn_id)[-_TURNS_KEPT:]
        self._write(notes._replace(users_turns=turns, is_last_turn_automatic=False))

    def note_automatic_turn(self) -> None:
        self._write(self._read()._replace(is_last_turn_automatic=True))

    def is_users_turn(self, turn_id: str) -> bool:
        """Say whether the user began this turn. With no id to go by, it is taken to be the last one."""
        notes = self._read()
        if turn_id and any(notes.users_turns):
            return turn_id in notes.users_turns
        return not notes.is_last_turn_automatic

    def _read(self) -> _Notes:
        try:
            offset, turns, is_automatic = json.loads(self._path.read_bytes())
            return _Notes(int(offset), tuple(turns), bool(is_automatic))
        except FileNotFoundError:
            return _Notes()
        except (OSError, ValueError, TypeError) as error:
            log_failure("Could not read the notes on a host's conversation", error)
            return _Notes()

    def _write(self, notes: _Notes) -> None:
        """Write in place. The notes aren't worth a wait for the disk on every turn."""
        try:
            if not self._path.exists():
                make_folder(self._path.parent, PRIVATE_FOLDER)
                self._delete_oldest()
                self._path.touch(PRIVATE_FILE)
            self._path.write_text(json.dumps(notes), "ascii")
        except OSError as error:
            log_failure("Could not write the notes on a host's conversation", error)

    def _delete_oldest(self) -> None:
        files = list(self._path.parent.iterdir())
        if len(files) < _SESSIONS_KEPT:
            return
        files.sort(key=_last_used)
        for file in files[: _SESSIONS_KEPT // 2]:
            file.unlink(missing_ok=True)


def _last_used(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except FileNotFoundError:  # Another hook has just deleted it.
        return 0
