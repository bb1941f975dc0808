"""The API for chat apps: a turn against the hook, the memory that 200 characters take, and 50 conversations at once.

Name any of `speed`, `memory` and `crowd` to run only those.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import anyio
import conversations
import corpus
import psutil
from corpus import prose, question
from mcp import Client
from measure import COMMAND, Report, scratch
from presence import ROUNDS, run_timed

from inner_life.storage.chats.format import parse

CHARACTERS = 200
IDLE_SECONDS = 25
CHATS, CHARACTERS_OF_THE_CHATS, TURNS = 50, 5, 6
MEGABYTE = 1_000_000


class Server(NamedTuple):
    port: int
    token: str
    process: psutil.Process

    def ask(self, method: str, route: str, **body: Any) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, route, json.dumps(body), {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            answer = json.load(response)
        assert response.status == 200, answer
        return answer

    def turn(self, name: str, chat: str, message: str) -> dict[str, str]:
        return self.ask("POST", f"/c/{name}/api/turn", conversation=chat, audience="main", message=message)

    def put(self, name: str, chat: str, said: list[str]) -> None:
        messages = [{"role": "assistant" if at % 2 else "user", "text": text} for at, text in enumerate(said)]
        self.ask("PUT", f"/c/{name}/api/conversations/{chat}", messages=messages, **{"from": 0})


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    words = [COMMAND, "serve", "--transport", "http", "--port", "0", "--characters", folder]
    words += ["--no-token", "--until-stdin-closes"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        port = int(re.search(r":(\d+)/", process.stderr.readline())[1])
        token_file = Path(process.stderr.readline().partition("The token is in ")[2].strip())
        yield Server(port, token_file.read_text(encoding="utf-8"), psutil.Process(process.pid))
        process.communicate()


def make_characters(folder: Path, count: int) -> list[str]:
    """Make that many new characters, each with its name in its soul, and return their names."""
    starter = folder.with_name(f"{folder.name}-starter")
    subprocess.run([COMMAND, "init", starter, "--language", "en"], capture_output=True, check=True)
    names = [f"character{number}x" for number in range(count)]
    for name in names:
        shutil.copytree(starter, folder / name)
        (folder / name / "openclaw/SOUL.md").write_text(f"You are {name}.", encoding="utf-8")
    return names


def make_old_character(root: Path, dice: random.Random) -> Path:
    """Make one with ten years of life, 200,000 kept messages and 5,000 notes, and build its index."""
    workspace = root / "old/wren"
    conversations.make_character(workspace, dice)
    corpus.make_character(root / "life", conversations.DAYS, entries_a_day=0, with_life=True)
    shutil.copytree(root / "life/.life", workspace / ".life", dirs_exist_ok=True)
    anyio.run(conversations.recalled, workspace, "harbour")
    return workspace


def speed(root: Path, report: Report) -> None:
    """Medians, taking turns. Each question is put to both, and the chat grows as a real one would."""
    dice = random.Random(7)
    workspace = make_old_character(root, dice)
    times = defaultdict(list)

    def hook(chat: str, message: str) -> float:
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": chat, "cwd": str(workspace), "prompt": message}
        return run_timed(COMMAND, "hook", payload=payload)[0]

    with serving(workspace.parent) as server:
        said: list[str] = []
        for number in range(ROUNDS):
            message = question(dice)
            started = time.perf_counter()
            answer = server.turn("wren", "chat", message)
            times["api"].append((time.perf_counter() - started) * 1000)
            assert "More that you remember" in answer["stable"] and "Last time" in answer["turn"]
            said += [message, prose(dice, 150)]
            started = time.perf_counter()
            server.put("wren", "chat", said)
            times["put"].append((time.perf_counter() - started) * 1000)
            times["briefing"].append(hook(f"{number}", message))
            times["later turn"].append(hook(f"{number}", question(dice)))

    print("\nTen years of life and 200,000 messages. How many times as fast as the hook api/turn is:")
    api = median(times["api"])
    for measure, least in (("briefing", 4), ("later turn", 0)):
        taken = median(times[measure])
        report.row(f"against the hook's {measure}", f"{api:.1f} ms; the hook {taken:.1f} ms", taken / api, least=least)
    report.row("a PUT, in ms", "", median(times["put"]))


def memory(root: Path, report: Report) -> None:
    """The growth of the server's resident memory, once every character has been used and has then been idle."""
    dice = random.Random(11)
    first, *others = make_characters(root / "many", CHARACTERS)

    def use(name: str) -> None:
        server.put(name, "earlier", [prose(dice, 150) for _ in range(200)])
        assert f"You are {name}." in server.turn(name, "chat", question(dice))["stable"]
        anyio.run(recall_over_mcp, name)

    async def recall_over_mcp(name: str) -> None:
        async with Client(f"http://127.0.0.1:{server.port}/c/{name}/mcp") as client:
            assert not (await client.call_tool("recall", {"query": "harbour"})).is_error

    with serving(root / "many") as server:
        use(first)
        before = server.process.memory_info().rss
        for name in others:
            use(name)
        time.sleep(IDLE_SECONDS)
        growth = server.process.memory_info().rss - before
        details = f"{server.process.num_threads()} threads, {len(server.process.open_files())} open files"
    print(f"\n{CHARACTERS} characters, idle for {IDLE_SECONDS} seconds after 200 messages, a turn and a recall each:")
    report.row("MB for each", details, growth / len(others) / MEGABYTE, most=2)


def crowd(root: Path, report: Report) -> None:
    """Every chat takes turns and swipes at once. Then the files must hold each message once, with its own chat."""
    names = make_characters(root / "crowd", CHARACTERS_OF_THE_CHATS)

    def talk(number: int) -> list[str]:
        name, said = names[number % len(names)], []
        for turn in range(TURNS):
            said.append(f"{name} chat{number} question {turn}")
            answer = server.turn(name, f"chat{number}", said[-1])
            assert set(re.findall(r"character\d+x", str(answer))) == {name}
            server.put(name, f"chat{number}", [*said, f"{name} chat{number} swiped away"])
            said.append(f"{name} chat{number} reply {turn}")
            server.put(name, f"chat{number}", said)
        return said

    with serving(root / "crowd") as server, ThreadPoolExecutor(CHATS) as pool:
        wanted = Counter((said[0].split()[0], *said) for said in pool.map(talk, range(CHATS)))
    kept = Counter(
        (name, *(message.text for message in parse(path.read_text(encoding="utf-8"))))
        for name in names
        for path in (root / "crowd" / name).glob("openclaw/memory/conversations/*/*.md")
    )
    print(f"\n{CHATS} conversations at once, with {len(names)} characters:")
    wrong = (wanted - kept).total() + (kept - wanted).total()
    report.row("conversations mixed or lost", f"{CHATS * TURNS * 3} requests", wrong, most=0)


if __name__ == "__main__":
    parts = {"speed": speed, "memory": memory, "crowd": crowd}
    report = Report()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with scratch() as root:
        for part in sys.argv[1:] or parts:
            parts[part](root, report)
    report.finish()
