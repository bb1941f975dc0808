"""Lets a chat app answer the jobs with its own model, one at a time, under the same limits as `inner-life live`."""

import secrets
from datetime import timedelta
from typing import NamedTuple

from inner_life.server.character import Character
from inner_life.server.jobs import limits
from inner_life.server.jobs.agenda import Agenda, AgendaBusy
from inner_life.server.jobs.answers import BadAnswer
from inner_life.server.jobs.job import Task
from inner_life.server.jobs.models.model import Question, Reply
from inner_life.server.jobs.prompts import Room
from inner_life.server.language import labelled, speaking, tr
from inner_life.server.language.problems import explain
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal

# After this, an app that went away holds up nobody.
_LOAN_LASTS = timedelta(minutes=10)


class Loan(NamedTuple):
    """A question that an app has taken."""

    id: str
    question: Question


class AnswerReceipt(NamedTuple):
    is_stored: bool
    summary: str
    """What was stored, or why nothing was."""
    retry: Loan | None = None
    """The same question with that reason added, after a first answer that was of no use."""


def lend_job(character: Character, context_tokens: int) -> Loan | None:
    """Return the next question, or None if there is none to ask now. It counts as one of the day's calls."""
    agenda = Agenda(character, Room(context_tokens))
    try:
        with speaking(character.settings.language), agenda.held():
            if is_on_loan(agenda) or limits.is_resting(character):
                return None
            if agenda.runs.loan:
                agenda.note_failure(_end_loan(agenda))
            agenda.resume()
            return _lend_next(agenda, context_tokens)
    except AgendaBusy:
        return None


def answer_job(character: Character, loan_id: str, reply: Reply | None) -> AnswerReceipt:
    """Store the reply to a question that was lent. `reply` is None if the app's model failed."""
    with speaking(character.settings.language):
        context_tokens = Agenda(character, Room(0)).runs.loan.get("context_tokens", 0)
        agenda = Agenda(character, Room(context_tokens))
        with agenda.held():
            if agenda.runs.loan.get("id") != loan_id:
                raise Refusal(tr("That job has been answered already, or was given to another."), kind="conflict")
            return _take_reply(agenda, reply)


def is_on_loan(agenda: Agenda) -> bool:
    loan = agenda.runs.loan
    return bool(loan) and abs(agenda.now() - loan["time"]) < _LOAN_LASTS.total_seconds()


def _lend_next(agenda: Agenda, context_tokens: int) -> Loan | None:
    for job in agenda.jobs():
        try:
            tasks = list(agenda.due(job))
            if not tasks:
                agenda.note_looked_after(job.name)
            for task in tasks:
                if not agenda.calls_left():
                    return None
                if not limits.next_try(agenda.runs, task, agenda.now()):
                    return _lend(agenda, task, context_tokens)
        except (Refusal, OSError) as error:
            log_failure("Could not prepare a job", error)
    agenda.save()
    return None


def _lend(agenda: Agenda, task: Task, context_tokens: int, complaint: str = "") -> Loan:
    loan = Loan(secrets.token_hex(8), agenda.question(task, complaint))
    agenda.runs.loan = {
        "id": loan.id,
        "task": task._asdict(),
        "time": agenda.now(),
        "context_tokens": context_tokens,
        "is_retry": bool(complaint),
    }
    agenda.count_call()
    return loan


def _end_loan(agenda: Agenda) -> Task:
    task = Task.from_dict(agenda.runs.loan["task"])
    agenda.runs.loan = {}
    return task


def _take_reply(agenda: Agenda, reply: Reply | None) -> AnswerReceipt:
    loan = agenda.runs.loan
    task = _end_loan(agenda)
    reason = tr("The app's model gave no answer.")
    try:
        if reply:
            return _record(agenda, task, AnswerReceipt(True, agenda.apply(task, reply)))
    except BadAnswer as bad:
        reason = str(bad)
        if not loan["is_retry"] and agenda.calls_left():
            return AnswerReceipt(False, reason, _lend(agenda, task, loan["context_tokens"], complaint=reason))
    except (Refusal, OSError) as error:
        reason = explain(error)
    agenda.note_failure(task)
    return _record(agenda, task, AnswerReceipt(False, reason))


def _record(agenda: Agenda, task: Task, receipt: AnswerReceipt) -> AnswerReceipt:
    """Record how the job ended, for `doctor`."""
    agenda.runs.last_run = agenda.now()
    agenda.runs.outcome = labelled(task.label, receipt.summary)
    agenda.runs.has_failed = not receipt.is_stored
    agenda.save()
    return receipt
