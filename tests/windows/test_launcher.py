"""That a run on Windows tries what a user there would run."""

import subprocess
import sys
from pathlib import Path

import pytest

from support import COMMAND


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or make windows")
def test_the_command_is_the_launcher_that_pip_made():
    assert Path(COMMAND).name.lower() == "inner-life.exe"
    assert Path(COMMAND).read_bytes().startswith(b"MZ")
    assert b"export" in subprocess.check_output([COMMAND, "--help"])
