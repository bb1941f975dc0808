"""Runs a program that stands for a model, and stops it if it hangs."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from inner_life.server.jobs.models.model import ModelFailed, timed_out
from inner_life.server.language import tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.files.workspace import MIB
from inner_life.storage.text import decode

JOB_VARIABLE = "INNER_LIFE_JOB"
_OUR_SECRETS = ("INNER_LIFE_MODEL_KEY", "INNER_LIFE_NOTIFY", "INNER_LIFE_TOKEN", "INNER_LIFE_SALT")
_MOST_OUTPUT_BYTES = 4 * MIB
_POLL_SECONDS = 0.2
# On Windows a scheduled run has no console, so each program that it starts would open one.
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


def environment_for(job: str, environment: Mapping[str, str]) -> dict[str, str]:
    """Return the variables for a model's program: the owner's without our secrets, and the job's name."""
    variables = {name: value for name, value in environment.items() if name not in _OUR_SECRETS}
    variables[JOB_VARIABLE] = job
    return variables


def run_program(
    command: str | list[str], stdin: str, *, environment: Mapping[str, str], folder: Path | None, seconds: float
) -> Finished:
    """Run a program to its end. A `command` that is one string is run by the system's shell."""
    # Files, and not pipes: a pipe stays open for as long as any helper that the program left running.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                stdin=given,
                stdout=output,
                stderr=errors,
                env=environment,
                cwd=folder,
                start_new_session=True,
                creationflags=_NO_WINDOW,
            )
        except OSError as error:
            raise ModelFailed(tr("The model could not be started: {cause}.", cause=cause_of(error))) from None
        try:
            status = _wait(process, [output, errors], seconds)
        except BaseException:
            _stop_with_children(process)
            raise
        answer, is_utf8 = _read(output)
        messages, _ = _read(errors)
    if not status and not is_utf8:  # Windows' code pages leave the JSON whole, and garble the words in it.
        raise ModelFailed(tr("The model's answer is not in UTF-8. Have its program print UTF-8."))
    return Finished(status, answer, messages)


def _wait(process: "subprocess.Popen[bytes]", outputs: list[IO[bytes]], seconds: float) -> int:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return process.wait(_POLL_SECONDS)
        except subprocess.TimeoutExpired:
            if time.monotonic() > deadline:
                raise timed_out(seconds) from None
            if any(os.fstat(file.fileno()).st_size > _MOST_OUTPUT_BYTES for file in outputs):
                raise ModelFailed(tr("The model was stopped, since it kept printing.")) from None


def _stop_with_children(process: "subprocess.Popen[bytes]") -> None:
    if process.returncode is not None:
        return
    if sys.platform == "win32":
        command = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
        subprocess.run(command, capture_output=True, check=False, creationflags=_NO_WINDOW)
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _read(file: IO[bytes]) -> tuple[str, bool]:
    """Return what was printed, and whether all of it was UTF-8."""
    file.seek(0)
    return decode(file.read(_MOST_OUTPUT_BYTES))
