"""What `doctor` says of the runs of `inner-life live`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from inner_life.server.character import Character
from inner_life.server.doctor.finding import Finding
from inner_life.server.language import tr, tr_count
from inner_life.server.language.dates import time_since
from inner_life.server.scheduling.saved import LOG_FILE, SAVED_FILE
from inner_life.storage.state.runs import Runs, read_runs, runs_folder

# A laptop may be shut for a weekend.
_OVERDUE_AFTER = timedelta(days=3)


def job_findings(character: Character) -> Iterator[Finding]:
    clock = character.clock
    folder = runs_folder(character.settings.state_folder, character.settings.workspace)
    runs = read_runs(folder)
    saved = folder / SAVED_FILE
    if saved.exists():
        yield Finding(tr("scheduled every hour, with its output in {file}", file=folder / LOG_FILE))
        if clock.instant().timestamp() - max(runs.last_run, saved.stat().st_mtime) > _OVERDUE_AFTER.total_seconds():
            advice = tr("The scheduled runs have stopped. See {file}, or schedule them again.", file=folder / LOG_FILE)
            yield Finding(advice, is_problem=True)
    if runs.last_run:
        yield from _last_run(character, runs)
    else:
        yield Finding(tr("never run. To let the character live between conversations, see `inner-life live --help`"))


def _last_run(character: Character, runs: Runs) -> Iterator[Finding]:
    clock = character.clock
    moment = clock.local(datetime.fromtimestamp(runs.last_run, UTC))
    facts = {"time": f"{moment:%Y-%m-%d %H:%M}", "ago": time_since(moment, clock), "outcome": runs.outcome}
    yield Finding(tr("last run {time} ({ago}): {outcome}", **facts))
    calls = sum(runs.calls_on(clock.today() - timedelta(days=back)) for back in range(7))
    yield Finding(tr_count("{count} call in the last 7 days", "{count} calls in the last 7 days", calls))
    if runs.has_failed:
        yield Finding(tr("The jobs are failing: {outcome}", outcome=runs.outcome), is_problem=True)
