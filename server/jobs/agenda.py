"""A character's jobs, step by step: which task is due, its question, and what becomes of an answer.

`runner.py` takes these steps with a model, and `lending.py` lets a chat app take them. Both are bound by one record.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.jobs import limits
from inner_life.server.jobs.answers import BadAnswer, read_answer
from inner_life.server.jobs.diary import DIARY
from inner_life.server.jobs.job import Job, JobContext, Task
from inner_life.server.jobs.models.model import Question, Reply
from inner_life.server.jobs.narrate import NARRATE
from inner_life.server.jobs.prompts import Room, cut_to_tokens
from inner_life.server.jobs.reach_out import REACH_OUT
from inner_life.server.jobs.reconcile import RECONCILE
from inner_life.server.jobs.reflect import REFLECT
from inner_life.server.jobs.review import REVIEW
from inner_life.server.language import tr
from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, make_folder
from inner_life.storage.jobs.pending import PendingAnswer
from inner_life.storage.log import log_failure
from inner_life.storage.problems import Refusal
from inner_life.storage.state.runs import read_runs, save_runs

JOBS = {
    job.name: job
    for job in (
        REVIEW,
        RECONCILE,
        NARRATE,
        DIARY,
        REFLECT,
        REACH_OUT,
    )
}
"""In the order in which they run."""
_LONGEST_COMPLAINT_TOKENS = 100


class AgendaBusy(Refusal):
    def __init__(self) -> None:
        super().__init__(tr("Another run is doing this character's jobs."), kind="busy")


class Agenda:
    """Anything that changes a file must be done within `held`."""

    def __init__(self, character: Character, room: Room, *, imported: bool = False, masks_diary: bool = False) -> None:
        self.character = character
        self._context = JobContext(Caller(character, "main"), room, imported, masks_diary)
        self._folder = limits.record_folder(character)
        self.runs = read_runs(self._folder)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Exclude every other run, or raise AgendaBusy. The system frees the lock if we die."""
        make_folder(self._folder, PRIVATE_FOLDER)
        lock = FileLock(self._folder / "run.lock", mode=PRIVATE_FILE)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise AgendaBusy from None
        try:
            self.runs = read_runs(self._folder)
            self.runs.first_run = self.runs.first_run or self.now()
            yield
        finally:
            lock.release()

    def save(self) -> None:
        save_runs(self._folder, self.runs)

    def now(self) -> float:
        return self.character.clock.instant().timestamp()

    def jobs(self) -> list[Job]:
        """Return the jobs whose toolset is on."""
        return [job for job in JOBS.values() if job.toolset is None or self.character.has(job.toolset)]

    def due(self, job: Job) -> Iterator[Task]:
        return iter(job.due(self._context_of(job)))

    def calls_left(self) -> int:
        most = self.runs.max_calls or limits.DEFAULT_MAX_CALLS
        return max(most - self.runs.calls_on(self.character.clock.today()), 0)

    def question(self, task: Task, complaint: str = "") -> Question:
        """Return what to ask a model. `complaint` says what was wrong with its last answer."""
        job = JOBS[task.job]
        prompt = job.prompt(self._context_of(job), task)
        if complaint:
            reason = cut_to_tokens(complaint, _LONGEST_COMPLAINT_TOKENS)
            prompt += "\n\n" + tr("Your last answer could not be used: {reason} Answer again.", reason=reason)
        return Question(job.name, prompt, job.answer.plain_schema(), self._context.room.left_after(prompt))

    def count_call(self) -> None:
        """Count a call before it is made, so that a run that is killed has still paid for it."""
        self.runs.count_call(self.character.clock.today())
        self.save()

    def apply(self, task: Task, reply: Reply) -> str:
        """Store the answer in a reply, and return a few words on it. If it is of no use, raise BadAnswer."""
        job = JOBS[task.job]
        answer = read_answer(reply, job.answer)
        pending = PendingAnswer(self.character.persona)
        if job.can_resume:
            pending.save({"task": task._asdict(), "answer": answer.model_dump_json()})
        try:
            summary = job.apply(self._context_of(job), task, answer)
        except (BadAnswer, Refusal) as error:
            # Both of these come before any write. After another failure, the next run finishes the writes.
            if job.can_resume and (isinstance(error, BadAnswer) or error.kind == "conflict"):
                pending.clear()
            raise
        if job.can_resume:
            pending.clear()
        limits.note_success(self.runs, task)
        self.note_looked_after(job.name)
        self.save()
        return summary

    def resume(self) -> None:
        """Finish storing an answer that an earlier run left half stored."""
        pending = PendingAnswer(self.character.persona)
        try:
            if saved := pending.read():
                self.apply(Task.from_dict(saved["task"]), Reply(saved["answer"]))
        except (BadAnswer, Refusal, OSError, LookupError, TypeError) as error:
            log_failure("Could not finish storing an answer, so its job is still due", error)

    def note_looked_after(self, job: str) -> None:
        self.runs.looked_after[job] = self.now()

    def note_failure(self, task: Task) -> None:
        limits.note_failure(self.runs, task, self.now())
        self.save()

    def _context_of(self, job: Job) -> JobContext:
        return self._context._replace(caller=Caller(self.character, job.role))
