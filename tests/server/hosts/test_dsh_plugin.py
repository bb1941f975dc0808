"""The DSH plugin under Node, with the real command behind it and a stand-in for DSH."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from inner_life.server.hosts.dsh_config import PLUGIN
from support import COMMAND, run

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH, which Wine lacks")


class StandIn:
    def __init__(self, home, exits, command=COMMAND):
        config = json.dumps({"command": str(command), "args": ["--dir", str(home.diary)]})
        words = ["node", Path(__file__).with_name("stand_in_dsh.mjs"), PLUGIN.as_uri(), config]
        self.node = exits.enter_context(subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.header = {"id": "s", "cwd": str(home.workspace)}

    def order(self, do, header=None, **fields):
        line = json.dumps({"do": do, "header": self.header | (header or {}), **fields})
        self.node.stdin.write(f"{line}\n".encode())
        self.node.stdin.flush()
        return json.loads(self.node.stdout.readline())

    def say(self, text="hello", **header):
        return self.order("say", header, text=text)


def test_a_conversation(wren, exits, noon_everywhere):
    wren.happen("seal")
    dsh = StandIn(wren, exits)
    first, second = dsh.say(), dsh.say()
    assert "SOUL {{braces}} 灯笼" in first["system"]
    assert "SECRET" in first["system"]
    assert {"inner_write", "life_react"} <= set(first["tools"])
    assert ("[seal]" in first["added"], "SOUL" in first["added"]) == (True, False)
    assert second == first | {"added": "", "warnings": []}

    dsh.order("call", tool="inner_write", given={"text": "海豹 stayed"})
    assert "海豹 stayed" in dsh.order("call", tool="inner_read", given={})
    assert "is not a date" in dsh.order("call", tool="inner_read", given={"date": "2026-02-30"})["error"]

    wren.happen("kite")
    news = dsh.say()["added"]
    assert ("[kite]" in news, "[seal]" in news) == (True, False)
    dsh.order("compact")
    assert "[seal]" in dsh.say()["added"]


def test_a_subagent_and_a_preset_without_sections_get_the_shared_persona(wren, exits):
    dsh = StandIn(wren, exits)
    child, minimal = dsh.say(id="child", origin="subagent"), dsh.say(id="minimal", minimal=True)
    assert "SOUL" in child["system"]
    assert ("life_react" in child["tools"], "inner_write" in child["tools"]) == (True, False)
    assert (minimal["system"], "SOUL" in minimal["added"]) == ("", True)
    assert "SECRET" not in json.dumps([child, minimal])


def test_a_turn_goes_on_without_the_command(wren, exits):
    turn = StandIn(wren, exits, wren.root / "gone").say()
    assert (turn["system"], turn["added"], turn["tools"]) == ("", "", [])
    assert "ENOENT" in turn["warnings"][0]


@pytest.mark.skipif(os.name != "posix", reason="Wine, like Windows, has no sh to run the spy")
def test_a_turn_reads_the_persona_once_and_passes_on_the_whole_message(wren, exits):
    script = f'#!/bin/sh\necho $1 >> runs\n[ $1 = hook ] || exec "{COMMAND}" "$@"\ncat > payload\n'
    spy = wren.put("spy", script)
    spy.chmod(0o755)
    dsh = StandIn(wren, exits, spy)

    def prompt():
        return json.loads((wren.workspace / "payload").read_bytes())["prompt"]

    dsh.say("Where is the 海豹?")
    assert (wren.workspace / "runs").read_text("utf-8").split() == ["context", "serve", "hook"]
    assert prompt() == "Where is the 海豹?"
    dsh.say("START" + "x" * 1_000_000 + "END")
    assert (prompt()[:5], prompt()[-3:], len(prompt())) == ("START", "END", 1_000_008)


def test_only_the_finished_reply_to_the_user_is_kept(wren, exits):
    wren.put("inner-life.toml", 'toolsets = "persona,memory"\nkeep_conversations = true')
    run("connect", "dsh", cwd=wren.workspace)
    dsh = StandIn(wren, exits)
    dsh.say("FIRST")
    dsh.order("reply", text="FINISHED", kind="completed")
    dsh.order("reply", text="SCHEDULED", kind="completed")
    dsh.say("SECOND")
    dsh.order("reply", text="INTERRUPTED", kind="aborted")
    dsh.say("THIRD")
    (file,) = wren.workspace.rglob("conversations/*/*.md")
    assert re.findall(r"[A-Z]{5,}", file.read_text("utf-8")) == ["FIRST", "FINISHED", "SECOND", "THIRD"]
