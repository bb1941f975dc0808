"""What keeps unattended calls few: the daily cap, the rest after a long silence, and the wait after failures."""

from datetime import timedelta
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.jobs.job import Task
from inner_life.server.jobs.talks import last_talk_time
from inner_life.storage.jobs.done import key_for
from inner_life.storage.state.runs import Runs, read_runs, runs_folder

DEFAULT_MAX_CALLS = 30
REST_AFTER = timedelta(days=14)
# Failures in a row before the first wait. A job gets more than one of its tasks does, so that one conversation that a
# model refuses doesn't hold up the others.
_TASK_FAILURES_BEFORE_WAIT = 2
_JOB_FAILURES_BEFORE_WAIT = 5
# A little under two hours, so that the second hourly run isn't a moment too early.
_FIRST_WAIT = timedelta(minutes=110)
_LONGEST_WAIT = timedelta(hours=23)
_FAILURES_FORGOTTEN_AFTER = timedelta(days=7)


def record_folder(character: Character) -> Path:
    return runs_folder(character.settings.state_folder, character.settings.workspace)


def is_resting(character: Character) -> bool:
    """Return whether nobody has talked with the character for too long. A new one counts from its first run."""
    last_talk = last_talk_time(character)
    since = last_talk.timestamp() if last_talk else read_runs(record_folder(character)).first_run
    return bool(since) and character.clock.instant().timestamp() - since >= REST_AFTER.total_seconds()


def next_try(runs: Runs, task: Task, now: float) -> float:
    """Return the time before which a task that has been failing is left alone, or 0 if it may be tried now."""
    time = max(runs.next_tries.get(task.job, 0), runs.next_tries.get(_name_of(task), 0))
    is_from_a_wrong_clock = time > now + _LONGEST_WAIT.total_seconds()
    return 0 if time <= now or is_from_a_wrong_clock else time


def note_failure(runs: Runs, task: Task, now: float) -> None:
    """Count a failure. Each further one doubles the wait."""
    for name, allowed in ((_name_of(task), _TASK_FAILURES_BEFORE_WAIT), (task.job, _JOB_FAILURES_BEFORE_WAIT)):
        runs.failures[name] = runs.failures.get(name, 0) + 1
        doublings = min(runs.failures[name] - allowed, 4)
        wait = min(_FIRST_WAIT * 2**doublings, _LONGEST_WAIT) if doublings >= 0 else timedelta()
        runs.next_tries[name] = now + wait.total_seconds()
    oldest = now - _FAILURES_FORGOTTEN_AFTER.total_seconds()
    _forget(runs, [name for name, time in runs.next_tries.items() if time < oldest])


def note_success(runs: Runs, task: Task) -> None:
    _forget(runs, [_name_of(task), task.job])


def _forget(runs: Runs, names: list[str]) -> None:
    for name in names:
        runs.failures.pop(name, None)
        runs.next_tries.pop(name, None)


def _name_of(task: Task) -> str:
    """Return a name that stays the same when more is added to what the task deals with."""
    return f"{task.job} {key_for(task.topic, task.keys[:1])}"
