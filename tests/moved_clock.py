"""Runs the real command at another time: `python moved_clock.py 2026-10-14T12:00+08:00 hook`."""

import shutil
import sys
import sysconfig
from datetime import datetime

from inner_life.server.cli import main
from inner_life.storage.clock import Clock


def move_clock(now):
    """Stop every clock that this process makes at `now`."""
    usual = Clock.__init__
    Clock.__init__ = lambda self, zone=None, source=lambda: now: usual(self, zone, source)


if __name__ == "__main__":
    move_clock(datetime.fromisoformat(sys.argv.pop(1)))
    sys.argv[0] = shutil.which("inner-life", path=sysconfig.get_path("scripts"))
    sys.exit(main())
