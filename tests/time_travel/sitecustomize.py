"""Moves the clock of every Python process that has this folder on its PYTHONPATH, for `make test-at`.

The first process starts at TEST_AT. It hands its offset from the real time to those that it starts, so all agree.
"""

import os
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
