"""The page "Health". `doctor` reads every file and starts each host's server, so the page doesn't wait for it."""

import threading
import time
from contextvars import copy_context
from datetime import UTC, datetime
from pathlib import Path

from starlette.responses import Response

from inner_life.server.character import Character
from inner_life.server.doctor.checks import CHECKS, findings
from inner_life.server.doctor.finding import Finding
from inner_life.server.language import phrase, tr
from inner_life.server.language.problems import explain, more_problems
from inner_life.server.web.pages.request import PageRequest
from inner_life.storage.log import log_failure
from inner_life.storage.state.runs import read_runs, runs_folder

_WAIT_SECONDS = 0.3
_STALE_AFTER_SECONDS = 30
_JOBS = {
    "review": phrase("Taking notes on your talks"),
    "reconcile": phrase("Keeping its notes true"),
    "narrate": phrase("Living its days"),
    "diary": phrase("Writing its diary"),
    "reflect": phrase("Looking back"),
    "reach_out": phrase("Speaking first"),
}


class _Checkup:
    """One run of `doctor`'s checks, in a thread of its own."""

    def __init__(self, character: Character) -> None:
        self.sections: dict[str, list[Finding] | None] = {
            tr(check.title): None for check in CHECKS if check.applies_to(character)
        }
        """A section is None until its check is done."""
        self.finished = threading.Event()
        self._finished_at = 0.0
        threading.Thread(target=copy_context().run, args=[self._run, character], daemon=True).start()

    def is_stale(self) -> bool:
        return self.finished.is_set() and abs(time.time() - self._finished_at) > _STALE_AFTER_SECONDS

    def _run(self, character: Character) -> None:
        for check in (check for check in CHECKS if check.applies_to(character)):
            try:
                found = list(findings(check, character))
            except Exception as error:
                log_failure("A check failed", error)
                found = [Finding(explain(error), is_problem=True)]
            self.sections[tr(check.title)] = found
        self._finished_at = time.time()
        self.finished.set()


class HealthPage:
    """Each checkup is shown whole once, so that loading the page again checks again."""

    def __init__(self) -> None:
        self._checkups: dict[Path, _Checkup] = {}
        self._lock = threading.Lock()

    def show(self, request: PageRequest) -> Response:
        character = request.character
        workspace = character.settings.workspace
        with self._lock:
            checkup = self._checkups.get(workspace)
            if not checkup or checkup.is_stale():
                checkup = self._checkups[workspace] = _Checkup(character)
        is_finished = checkup.finished.wait(_WAIT_SECONDS)
        if is_finished:
            self._checkups.pop(workspace, None)

        sections = dict(checkup.sections)
        response = request.show(
            "health.html",
            is_finished=is_finished,
            sections=sections,
            problems=[each.text for found in sections.values() for each in found or () if each.is_problem],
            more_problems=more_problems,
            jobs=_last_done(character),
        )
        if not is_finished:
            response.headers["Refresh"] = "1"
        return response


def _last_done(character: Character) -> dict[str, datetime]:
    """Return when each job last succeeded, or had nothing to do."""
    runs = read_runs(runs_folder(character.settings.state_folder, character.settings.workspace))
    times = runs.looked_after
    return {tr(title): datetime.fromtimestamp(times[job], UTC) for job, title in _JOBS.items() if job in times}
