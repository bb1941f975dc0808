"""One run of `inner-life live`: asks a model about each task that is due, and stores its answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from inner_life.server.jobs import limits
from inner_life.server.jobs.agenda import Agenda, AgendaBusy
from inner_life.server.jobs.answers import BadAnswer
from inner_life.server.jobs.job import Job, Task
from inner_life.server.jobs.lending import is_on_loan
from inner_life.server.jobs.models.model import Model, ModelFailed
from inner_life.server.jobs.notifier import Notifier
from inner_life.server.jobs.outbox import note_sent, take_message
from inner_life.server.jobs.talks import character_name
from inner_life.server.language import labelled, listed, tr, tr_count
from inner_life.server.language.problems import explain
from inner_life.storage.log import log_failure

# Then the rest of that job is left for the next run, and the day's calls for the other jobs.
_MOST_FAILURES_OF_A_JOB = 2


class Run:
    """`report` is given one line for each task. No line holds diary text, or anything from a conversation."""

    def __init__(self, agenda: Agenda, model: Model, notifier: Notifier | None, report: Callable[[str], None]) -> None:
        self._agenda = agenda
        self._model = model
        self._notifier = notifier
        self._report = report
        self._done = 0
        self._postponed: dict[str, str] = {}
        self.failures: list[str] = []
        """A line for each thing that failed."""

    def do_what_is_due(self) -> None:
        """Do every job in order, within `Agenda.held`, and record how that went."""
        agenda = self._agenda
        if is_on_loan(agenda):
            raise AgendaBusy
        agenda.resume()
        if limits.is_resting(agenda.character):
            self._finish(resting_sentence())
            return
        for job in agenda.jobs():
            with self._holding_up_nothing(job.name):
                self._do_job(job)
        with self._holding_up_nothing("notify"):
            self._send_message()
        self._finish()

    @contextmanager
    def _holding_up_nothing(self, label: str) -> Iterator[None]:
        """Report any failure of the block, such as a file that can't be read, and go on."""
        try:
            yield
        except Exception as error:
            log_failure("A job failed", error)
            self._fail(label, explain(error))

    def _do_job(self, job: Job) -> None:
        seen: set[Task] = set()
        failed: list[Task] = []
        while len(failed) < _MOST_FAILURES_OF_A_JOB:
            # What is due is worked out anew each time, since each answer changes it.
            task = next((task for task in self._agenda.due(job) if task not in seen), None)
            if not task:
                if not seen:
                    self._agenda.note_looked_after(job.name)
                return
            seen.add(task)
            if not self._agenda.calls_left():
                self._postpone(task, tr("left for tomorrow, since today's calls are used up (--max-calls)"))
                return
            if time := limits.next_try(self._agenda.runs, task, self._agenda.now()):
                when = self._agenda.character.clock.local(datetime.fromtimestamp(time, UTC))
                self._postpone(task, tr("has been failing, and waits until {time}", time=f"{when:%m-%d %H:%M}"))
            elif not self._do_task(task):
                failed.append(task)

    def _do_task(self, task: Task) -> bool:
        """Return whether it succeeded. Whatever goes wrong with one task, the others go on."""
        try:
            summary = self._ask_with_one_retry(task)
        except (BadAnswer, ModelFailed) as failure:
            reason = str(failure)
        except Exception as error:
            log_failure("A job failed", error)
            reason = explain(error)
        else:
            self._done += 1
            self._report(labelled(task.label, summary))
            return True
        self._agenda.note_failure(task)
        self._fail(task.label, reason)
        return False

    def _ask_with_one_retry(self, task: Task) -> str:
        try:
            return self._ask(task)
        except BadAnswer as bad:
            if not self._agenda.calls_left():
                raise
            return self._ask(task, complaint=str(bad))

    def _ask(self, task: Task, complaint: str = "") -> str:
        question = self._agenda.question(task, complaint)
        self._agenda.count_call()
        return self._agenda.apply(task, self._model(question))

    def _send_message(self) -> None:
        """Send the waiting message. One that fails is not sent again, since it may have arrived all the same."""
        character = self._agenda.character
        message = take_message(character) if self._notifier else None
        if not self._notifier or not message:
            return
        if self._notifier.send(message, sender=character_name(character)):
            note_sent(character, message)
            self._done += 1
            self._report(labelled("notify", tr("sent by {scheme}", scheme=self._notifier.scheme)))
        else:
            self._fail("notify", tr("{scheme} did not confirm the message.", scheme=self._notifier.scheme))

    def _postpone(self, task: Task, reason: str) -> None:
        """Say why a task is left for later, once for each job."""
        if task.job not in self._postponed:
            self._postponed[task.job] = labelled(task.label, reason)
            self._report(self._postponed[task.job])

    def _fail(self, label: str, reason: str) -> None:
        self.failures.append(tr("{label} failed: {reason}", label=label, reason=reason))
        self._report(self.failures[-1])

    def _finish(self, outcome: str = "") -> None:
        runs = self._agenda.runs
        is_idle = not (self._done or self.failures or self._postponed)
        if is_idle:
            outcome = outcome or tr("Nothing is due.")
            self._report(outcome)
        else:
            done = tr_count("{count} job done", "{count} jobs done", self._done)
            outcome = listed([done, *self._postponed.values(), *self.failures[:1]])
        runs.last_run = self._agenda.now()
        runs.outcome = outcome
        runs.has_failed = bool(self.failures)
        self._agenda.save()


def resting_sentence() -> str:
    return tr("Resting until the next conversation, since there was none for {days} days.", days=limits.REST_AFTER.days)
