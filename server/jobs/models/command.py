"""A model behind a command of the owner's: the prompt on its standard input, the answer on its standard output."""

from collections.abc import Mapping
from dataclasses import dataclass

from inner_life.server.jobs.models.causes import likely_cause
from inner_life.server.jobs.models.model import ModelFailed, Question, Reply
from inner_life.server.jobs.models.process import environment_for, run_program
from inner_life.server.language import run_on, tr

# Or a Python program on Windows would read the prompt in the system's code page.
_UTF8 = {"PYTHONIOENCODING": "utf-8"}


@dataclass
class CommandModel:
    line: str
    environment: Mapping[str, str]
    seconds: float

    def __call__(self, question: Question) -> Reply:
        variables = environment_for(question.job, self.environment) | _UTF8
        finished = run_program(self.line, question.prompt, environment=variables, folder=None, seconds=self.seconds)
        if finished.status:
            failure = tr("The model's command exited with status {status}.", status=finished.status)
            raise ModelFailed(run_on(failure, likely_cause(finished.errors)))
        return Reply(finished.output)
