"""Kept conversations under many writers, and under `kill -9`."""

import random
import subprocess
import sys
import time

from inner_life.server.operations.conversations import keep_message, keep_reply
from inner_life.storage.chats.format import parse

# Talks without end, or for so many turns, and prints the number of each turn once it is kept.
WRITER = """
import sys
from datetime import datetime
from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.conversations import keep_message, keep_reply
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock

workspace, chat, name, turns, now = sys.argv[1:]
flags = {"workspace": workspace, "dir": workspace + "/.diary", "toolsets": "memory", "keep_conversations": "true"}
clock = Clock(source=lambda: datetime.fromisoformat(now))
caller = Caller(Character(load_settings(flags), clock), "main")
for turn in range(int(turns)):
    keep_message(caller, chat, f"{name} asks {turn} {'灯笼 ' * 99}END", str(turn))
    keep_reply(caller, chat, f"{name} drafts {turn} END", str(turn))
    keep_reply(caller, chat, f"{name} answers {turn} END", str(turn))
    print(turn, flush=True)
"""


def start(home, chat, name, turns):
    words = [sys.executable, "-c", WRITER, home.workspace, chat, name, str(turns), home.now.isoformat()]
    return subprocess.Popen(words, stdout=subprocess.PIPE)


def conversation_files(home):
    return sorted(home.workspace.glob("openclaw/memory/conversations/*/*.md"), key=lambda path: path.stem)


def texts_in(path, *, may_be_torn):
    text = path.read_text("utf-8", errors="replace" if may_be_torn else "strict")
    return [message.text for message in parse(text)]


def said_in_each_file(home, *, killed=False):
    """A kill can stop a write partway, so then a file's last message may be torn. It is left out."""
    texts = [texts_in(path, may_be_torn=killed) for path in conversation_files(home)]
    for file in texts:
        if killed and file and not file[-1].endswith("END"):
            file.pop()
    assert all(text.endswith("END") and "\ufffd" not in text for file in texts for text in file)
    return [[tuple(text.split()[:3]) for text in file] for file in texts]


def turns_of(name, count):
    return [(name, verb, str(turn)) for turn in range(count) for verb in ("asks", "answers")]


def test_hosts_that_talk_at_once_lose_and_mix_nothing(home, scale):
    hosts, turns = scale((3, 25), (8, 500))
    names = [f"host{number}" for number in range(hosts)]
    for writer in [start(home, name, name, turns) for name in names]:
        writer.communicate()
        assert writer.returncode == 0
    files = said_in_each_file(home)
    assert all(len({name for name, _, _ in file}) == 1 for file in files)
    for name in names:
        assert [said for file in files for said in file if said[0] == name] == turns_of(name, turns)


def test_after_each_kill_every_finished_turn_is_there(home, scale):
    dice, finished = random.Random(4), {}
    for number in range(scale(4, 200)):
        with start(home, f"chat{number}", f"run{number}", 10**6) as writer:
            writer.stdout.readline()
            time.sleep(dice.uniform(0, 0.05))
            writer.kill()
            finished[f"run{number}"] = 1 + len(writer.stdout.readlines())
    everything = [said for file in said_in_each_file(home, killed=True) for said in file]
    for name, count in finished.items():
        assert [said for said in everything if said[0] == name][: 2 * count] == turns_of(name, count)


def test_a_turn_torn_at_any_byte_does_not_swallow_the_next(home):
    caller = home.caller(toolsets="memory", keep_conversations="true")
    keep_message(caller, "chat", "灯笼", "1")
    keep_reply(caller, "chat", "好", "1")
    (path,) = conversation_files(home)
    whole, client = path.read_bytes(), home.open()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        keep_message(caller, "chat", f"asks{length}", "2")
        keep_reply(caller, "chat", "drafts", "2")
        keep_reply(caller, "chat", "answers", "2")
        assert path.read_bytes().startswith(whole[:length])
        assert texts_in(path, may_be_torn=True)[-2:] == [f"asks{length}", "answers"]
        assert client.snippets(f"asks{length}", "recall")[0].endswith(f"asks{length}")
