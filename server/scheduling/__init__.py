"""Runs `inner-life live` every hour, by the system's own scheduler."""

import sys

from inner_life.server.scheduling.cron import Cron
from inner_life.server.scheduling.entry import Scheduler
from inner_life.server.scheduling.launchd import Launchd
from inner_life.server.scheduling.task_scheduler import TaskScheduler


def system_scheduler() -> Scheduler:
    schedulers: dict[str, Scheduler] = {"win32": TaskScheduler(), "darwin": Launchd()}
    return schedulers.get(sys.platform, Cron())
