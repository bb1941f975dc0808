"""Writes the log to a file."""

import logging
from pathlib import Path

_MOST_BYTES = 256 * 1024
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700


class LogFile(logging.Handler):
    """Opens the file for each line, since many processes share it and most never log."""

    def __init__(self, path: Path) -> None:
        super().__init__(logging.WARNING)
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._path = path

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._path.parent.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
            self._path.touch(_PRIVATE_FILE)
            if self._path.stat().st_size > _MOST_BYTES:
                self._path.replace(self._path.with_suffix(".old.log"))
                self._path.touch(_PRIVATE_FILE)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(self.format(record) + "\n")
        except OSError:
            return  # There is nowhere left to report it.
