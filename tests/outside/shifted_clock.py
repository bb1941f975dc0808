"""Runs the real command with its clock ahead by the seconds in a file: `python shifted_clock.py FILE serve`."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from inner_life.server.cli import main
from inner_life.storage.clock import Clock

if __name__ == "__main__":
    shift_file = Path(sys.argv.pop(1))

    def now():
        return datetime.now(UTC) + timedelta(seconds=float(shift_file.read_bytes()))

    usual = Clock.__init__
    Clock.__init__ = lambda self, zone=None, source=now: usual(self, zone, source)
    sys.exit(main())
