"""Moves the clock of every Python process that has this folder on its PYTHONPATH, for `make test-at`.

The first process starts at TEST_AT. It hands its offset from the real time to those that it starts, so all agree.
"""

import os
import subprocess
import sys
import time
from datetime import datetime

if "TEST_OFFSET" not in os.environ:
    os.environ["TEST_OFFSET"] = str(datetime.fromisoformat(os.environ["TEST_AT"]).timestamp() - time.time())

sys.modules["pytest"] = None  # Or time-machine would load all of pytest into each process.
import time_machine  # noqa: E402

del sys.modules["pytest"]
time_machine.__doc__ = "PYTEST_DONT_REWRITE"  # Or pytest would warn that its plugin was imported too early.
time_machine.travel(time.time() + float(os.environ["TEST_OFFSET"]), tick=True).start()
time.time()  # The moved clock starts to tick when it is first read.

_MOVED_CLOCK = {"PYTHONPATH": os.environ["PYTHONPATH"], "TEST_OFFSET": os.environ["TEST_OFFSET"]}
_start_process = subprocess.Popen.__init__


def _start_with_the_moved_clock(self, *arguments, env=None, **options):
    """Hand the clock on even to a process that is given few variables, as an MCP client's server is."""
    _start_process(self, *arguments, env=None if env is None else {**_MOVED_CLOCK, **env}, **options)


subprocess.Popen.__init__ = _start_with_the_moved_clock
