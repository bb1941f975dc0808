"""A model behind an agent host, which has its own login. It runs in an empty folder, with its tools off."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from inner_life.server.hosts.launch import program_in
from inner_life.server.jobs.models.causes import likely_cause
from inner_life.server.jobs.models.headless import HeadlessHost, Request
from inner_life.server.jobs.models.model import ModelFailed, Question, Reply
from inner_life.server.jobs.models.process import environment_for, run_program
from inner_life.server.language import run_on, tr
from inner_life.storage.files.durable import PRIVATE_FOLDER, make_folder
from inner_life.storage.problems import Refusal

# Even with its tools off, a host attaches the file that `@path` names, and fills in `${name}`. It is sent these
# lookalikes instead, and they are turned back in its answer.
_LOOKALIKES = {"@": "＠", "${": "＄{"}


def find_program(host: HeadlessHost, environment: Mapping[str, str]) -> str:
    """Return the path of the host's program, or refuse if it isn't installed."""
    program = program_in(os.get_exec_path(environment), host.program)
    if not program:
        sentence = tr("{program} is not on PATH. Install it, or choose another model.", program=host.program)
        raise Refusal(sentence, kind="not_found")
    return program


@dataclass
class HostModel:
    host: HeadlessHost
    environment: Mapping[str, str]
    scratch: Path
    """A folder of ours. It is the same each time, since hosts keep a record of every folder that they run in."""
    seconds: float

    def __post_init__(self) -> None:
        self._program = find_program(self.host, self.environment)

    def __call__(self, question: Question) -> Reply:
        prompt = question.prompt
        for sign, lookalike in _LOOKALIKES.items():
            prompt = prompt.replace(sign, lookalike)
        answer = self._ask(question.job, prompt)
        for sign, lookalike in _LOOKALIKES.items():
            answer = answer.replace(lookalike, sign)
        return Reply(answer)

    def _ask(self, job: str, prompt: str) -> str:
        with _emptied(self.scratch / "files") as files, _emptied(self.scratch / "empty") as folder:
            launch = self.host.launch(Request(prompt, files, self.environment))
            variables = environment_for(job, self.environment)
            variables.update(launch.variables, PWD=str(folder))
            command = [self._program, *launch.arguments]
            finished = run_program(command, launch.stdin, environment=variables, folder=folder, seconds=self.seconds)
        if finished.status:
            failure = tr("{program} exited with status {status}.", program=self.host.program, status=finished.status)
            # Codex repeats the prompt among its errors, and the user's words are no cause.
            messages = (finished.errors + finished.output).replace(prompt, "")
            raise ModelFailed(run_on(failure, likely_cause(messages)))
        return self.host.read_answer(finished.output)


@contextmanager
def _emptied(folder: Path) -> Iterator[Path]:
    """Make a private, empty folder, and delete it afterwards. A run that was killed may have left one."""
    shutil.rmtree(folder, ignore_errors=True)
    make_folder(folder, PRIVATE_FOLDER)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
