"""What ten years and 200,000 messages cost the owner's pages, against one year. Medians, taking turns in one run.

Give a folder to keep the two characters and their indexes in, and a later run on the same day starts at once.
"""

import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from corpus import keyword, make_character, prose, question
from measure import COMMAND, Report, scratch

from inner_life.storage.chats.format import Message, as_markdown, chat_heading
from inner_life.storage.chats.source import message_ref

YEARS = (1, 10)
MESSAGES_A_DAY = 55
SUBJECTS = 40
ROUNDS = 15
MOST_KILOBYTES, MOST_TIMES = 300, 3


def add_conversation(memory: Path, day: date, dice: random.Random) -> None:
    """Add a day's talk, with its gist and a note that quotes it."""
    path = memory / f"conversations/{day:%Y-%m}/{day}-000000-{dice.randbytes(4).hex()}.md"
    messages = []
    for place in range(MESSAGES_A_DAY):
        speaker, side = ("Me", "character") if place % 2 else ("User", "user")
        messages.append(Message(dice.randbytes(8).hex(), "", day, "00:00", speaker, prose(dice, 150), side))
    append(path, chat_heading(f"{day} 00:00", dice.randbytes(8).hex()) + "".join(map(as_markdown, messages)))
    marks = f"(noted {day}, from {message_ref(path, messages[-1])})"
    append(memory / f"gists/{day:%Y-%m}.md", f"- {prose(dice, 150)} {marks}\n")
    append(memory / f"learnt/subject-{dice.randrange(SUBJECTS)}.md", f"- {prose(dice, 90)} {marks}\n")
    if day.day == 1:
        append(memory / f"reflections/{day - timedelta(days=1):%Y-%m}.md", prose(dice, 1200))


def append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def make(workspace: Path, years: int) -> None:
    days, dice = years * 365, random.Random(3)
    make_character(workspace, days, entries_a_day=3, with_life=True)
    append(workspace / "inner-life.toml", 'toolsets = "diary,life,persona,world,memory"\nkeep_conversations = true\n')
    for back in reversed(range(days)):
        add_conversation(workspace / "openclaw/memory", datetime.now(UTC).date() - timedelta(days=back), dice)


class Browser:
    def __init__(self, link: str) -> None:
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._address = link.partition("/?")[0]
        self._opener.open(link).close()

    def load(self, path: str, form: dict[str, str] | None = None) -> str:
        with self._opener.open(self._address + path, urlencode(form).encode() if form else None) as response:
            return response.read().decode()

    def find(self, path: str, pattern: str) -> str:
        return re.search(pattern, self.load(path))[1]


@contextmanager
def opened(workspace: Path) -> Iterator[Browser]:
    words = [COMMAND, "open", "--workspace", workspace, "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Browser(server.stdout.readline().strip())
        finally:
            server.terminate()


def requests_of(browser: Browser, dice: random.Random) -> dict[str, tuple[str, dict[str, str] | None]]:
    """Return each page's path, and the form to post to it, if any."""
    month = f"{datetime.now(UTC).date() - timedelta(days=200):%Y-%m}"
    conversation = browser.find(f"/conversations?month={month}", r'href="(/conversations/chat:[^"]+)"')
    note = browser.find("/notes", r'href="(/notes/memory:[^"]+)"')
    token = browser.find("/notes/new", r'name="token" value="(\w+)"')
    paths = {
        "Today": "/",
        "What it knows": "/notes",
        "  a search": f"/notes?q={keyword(dice)}",
        "  a note": note,
        "Conversations": "/conversations",
        "  a search of them": f"/conversations?q={keyword(dice)}",
        "  a conversation": conversation,
        "  asking to delete it": f"{conversation}/delete/all",
        "Life and diary": "/life",
        "  a day with its diary": f"/life/{month}-15?diary=open",
        "  the story": "/life/story",
        "Character": "/character",
    }
    preview = ("/preview", {"token": token, "text": question(dice)})
    return {name: (path, None) for name, path in paths.items()} | {"What the model sees": preview}


def compare(browsers: dict[int, Browser], report: Report) -> None:
    times, sizes = defaultdict(list), defaultdict(int)

    def load(name: str, years: int, path: str, form: dict[str, str] | None = None) -> str:
        started = time.perf_counter()
        page = browsers[years].load(path, form)
        times[name, years].append((time.perf_counter() - started) * 1000)
        sizes[name] = max(sizes[name], len(page.encode()))
        return page

    for browser in browsers.values():
        browser.load("/conversations?q=harbour")  # Builds the index, as the years of turns would have.
    for number in range(ROUNDS):
        requests = {years: requests_of(browser, random.Random(number)) for years, browser in browsers.items()}
        for name in requests[1]:
            for years in YEARS:
                load(name, years, *requests[years][name])

    checks = defaultdict(list)
    for years in YEARS * 3:
        started = time.perf_counter()
        page = load("Health", years, "/health")
        while "Still looking" in page:
            page = browsers[years].load("/health")
        checks[years].append(time.perf_counter() - started)

    print(f"\nThe pages with ten years and {3650 * MESSAGES_A_DAY:,} messages, as multiples of one year.")
    for name, size in sizes.items():
        one, ten = (median(times[name, years]) for years in YEARS)
        report.row(name, f"{ten:.1f} ms against {one:.1f} ms; {size / 1000:.0f} KB", ten / one, most=MOST_TIMES)
    one, ten = (median(checks[years]) for years in YEARS)
    report.row("  until its check has filled it in", f"{ten:.1f} s against {one:.1f} s", ten / one)
    report.row("The largest page", "KB", max(sizes.values()) / 1000, most=MOST_KILOBYTES)


if __name__ == "__main__":
    report = Report()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with scratch() as temporary, ExitStack() as servers:
        root = Path(sys.argv[1]).absolute() if sys.argv[1:] else temporary
        workspaces = {years: root / f"{years}-years" for years in YEARS}
        for years, workspace in workspaces.items():
            if not workspace.exists():
                make(workspace, years)
        compare({years: servers.enter_context(opened(path)) for years, path in workspaces.items()}, report)
    report.finish()
