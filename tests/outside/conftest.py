import shlex
import subprocess
import sys
from datetime import timedelta

import pytest
from scripted_model import ScriptedModel

from support import COMMAND, EVERY_TOOLSET, ROOT


class MovedClock:
    """Stands in a host's config for our command, and runs it at the character's `now`."""

    def __init__(self, character):
        self.character, self.program = character, character.root / "inner-life"
        self.move()

    def rule(self, config):
        config.write_text(config.read_text("utf-8").replace(COMMAND, str(self.program)), "utf-8")

    def move(self, **by):
        self.character.now += timedelta(**by)
        words = [sys.executable, str(ROOT / "tests/moved_clock.py"), self.character.now.isoformat()]
        self.character.put(self.program, f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n').chmod(0o755)


@pytest.fixture
def clock(wren):
    return MovedClock(wren)


@pytest.fixture
def model(exits):
    return exits.enter_context(ScriptedModel())


@pytest.fixture
def wren(home):
    """A character that is all in its folder, as `init` makes one."""
    home.use_real_time()
    home.put("inner-life.toml", f'dir = ".diary"\ntimezone = "Asia/Shanghai"\ntoolsets = "{EVERY_TOOLSET}"\n')
    home.put("openclaw/SOUL.md", "SOUL-OF-WREN, who writes {{braces}} and 灯笼.")
    home.put("openclaw/MEMORY.md", "PRIVATE-MEMORY")
    home.happen("seal", title="A-SEAL-ON-THE-SLIP")
    return home


@pytest.fixture
def keeping(wren):
    settings = wren.workspace / "inner-life.toml"
    wren.put(settings, settings.read_text("utf-8") + "keep_conversations = true\n")


@pytest.fixture
def payments(wren):
    """A repository that doesn't hold the character, who knows some private things."""
    wren.put("openclaw/USER.md", "THE-ADDRESS")
    wren.put("openclaw/memory/family.md", "- Their father has a terminal illness: THE-ILLNESS")
    folder = wren.root / "payments"
    subprocess.run(["git", "init", "-q", folder], check=True)
    return folder
