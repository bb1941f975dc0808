"""The routes by which an app answers the jobs, and lets the character speak first. `server/jobs` has their limits."""

from inner_life.schemas.api import AnswerBody, AnswerResult, JobsBody, JobsResult, JobToAnswer, OutboxResult
from inner_life.server.caller import Caller
from inner_life.server.jobs.lending import Loan, answer_job, lend_job
from inner_life.server.jobs.models.model import Reply
from inner_life.server.jobs.outbox import note_sent, take_message
from inner_life.server.web.api.endpoint import Endpoint
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal

_CONTEXT_TOKENS = 4096


def _take_job(caller: Caller, body: JobsBody) -> JobsResult:
    caller.require("see diary", "api/jobs")  # A prompt may hold anything that the character knows.
    return JobsResult(job=_as_job(lend_job(caller.character, body.context_tokens or _CONTEXT_TOKENS)))


def _answer_job(caller: Caller, id: str, body: AnswerBody) -> AnswerResult:
    caller.require("write diary", "api/jobs")
    reply = None if body.text is None else Reply(body.text, is_cut_off=bool(body.cut_off))
    receipt = answer_job(caller.character, id, reply)
    return AnswerResult(stored=receipt.is_stored, summary=receipt.summary, retry=_as_job(receipt.retry))


def _take_message(caller: Caller) -> OutboxResult:
    caller.require("see memory", "api/outbox")
    message = take_message(caller.character)
    if message:
        try:
            note_sent(caller.character, message)
        except (Refusal, OSError) as error:  # It has left the outbox, so this is the only chance to deliver it.
            log_failure("Could not record a message as sent", error)
    return OutboxResult(message=message)


def _as_job(loan: Loan | None) -> JobToAnswer | None:
    if not loan:
        return None
    question = loan.question
    return JobToAnswer(
        id=loan.id,
        name=question.job,
        prompt=question.prompt,
        schema=question.schema,
        max_tokens=question.answer_tokens,
    )


ENDPOINTS = [
    Endpoint("POST", "/api/jobs", "Take a job that is due", _take_job, JobsResult, JobsBody),
    Endpoint("POST", "/api/jobs/{id}", "Give the model's answer to a job", _answer_job, AnswerResult, AnswerBody),
    Endpoint("POST", "/api/outbox", "Take the message that is waiting to be sent", _take_message, OutboxResult),
]
