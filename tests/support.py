"""A character on real files, and real clients to reach it."""

import json
import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import forking
import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.mcp.app import InnerLife
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock

ROOT = Path(__file__).parent.parent
COMMAND = forking.COMMAND
UNPRIVILEGED = forking.UNPRIVILEGED
ZONE = ZoneInfo("Asia/Shanghai")
NOON = datetime(2026, 10, 14, 12, 0, tzinfo=ZONE)
REAL_TIME = "TEST_USES_REAL_TIME"  # A variable that is set for the rest of one test, by `Home.use_real_time`.
EVERY_TOOLSET = "diary,life,persona,world,memory"
SALT = "0123456789abcdef" * 2
SUBAGENT = {"x-codex-turn-metadata": {"thread_source": "subagent"}}
# One good call of each tool, in an order in which all succeed.
CALLS = {
    "wake_up": {},
    "inner_write": {"text": "灯笼 lit"},
    "inner_read": {},
    "inner_amend": {"text": "Two of them."},
    "inner_recent": {},
    "inner_find": {},
    "inner_search": {"query": "灯笼"},
    "inner_export": {},
    "inner_stats": {},
    "life_context": {},
    "life_react": {"eventId": "seal", "feeling": "glad"},
    "persona_read": {"section": "soul"},
    "world_brief": {},
    "world_write_day": {"events": [{"time": "00:00", "title": "Midnight"}]},
    "world_remove_event": {"eventId": "the one just written"},
    "recall": {"query": "灯笼"},
    "persona_remember": {"text": "Lanterns lean."},
    "persona_forget": {"ref": "the one just noted"},
    "reflect_brief": {},
    "reflect_write": {"period": "2020-01", "text": "A quiet month."},
}


def arguments_of(name, earlier):
    """Those of `CALLS`, with any id taken from the `earlier` tools' results."""
    if name == "world_remove_event":
        return {"eventId": earlier["world_write_day"]["ids"][0]}
    if name == "persona_forget":
        return {"ref": earlier["persona_remember"]["ref"]}
    return CALLS[name]


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder, "link")
        try:
            link.symlink_to("target")
        except OSError:
            return False
        return link.is_symlink()


needs_links = pytest.mark.skipif(not _can_link(), reason="Wine has no symbolic links, nor has Windows by default")
needs_modes = pytest.mark.skipif(os.name != "posix", reason="Wine, like Windows, has no POSIX file modes")
deletes_open_files = pytest.mark.skipif(os.name != "posix", reason="Wine, like Windows, can't delete an open file")


class Session:
    """An MCP client, called synchronously."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def do(self, method, *arguments, **options):
        return self.portal.call(lambda: getattr(self.client, method)(*arguments, **options))

    def call(self, tool, /, **arguments):
        result = self.do("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def text(self, tool, /, **arguments):
        result = self.do("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def refused(self, tool, /, **arguments):
        result = self.do("call_tool", tool, arguments)
        assert result.is_error, result.content[0].text
        assert result.structured_content is None
        failure = json.loads(result.content[0].text)
        assert failure["ok"] is False
        return failure["error"]

    def read(self, uri):
        return self.do("read_resource", uri).contents[0].text

    def uris(self):
        return [str(resource.uri) for resource in self.do("list_resources").resources]

    def texts(self, date="today"):
        return [entry["text"] for entry in self.call("inner_read", date=date, limit=0)["entries"]]

    def snippets(self, query, tool="inner_search", **arguments):
        return [hit["snippet"] for hit in self.call(tool, query=query, **arguments)["hits"]]


@contextmanager
def connected(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Session(portal, client)


class Home:
    """A workspace and a diary. The clock of its servers and commands stands still at `now`.

    An in-process server follows changes to `now`. Another process keeps the time at which it was started.
    """

    def __init__(self, root, exits):
        self.root, self._exits = root, exits
        self.workspace, self.diary = root / "小 wren", root / "the diary"
        self.workspace.mkdir(parents=True)
        self.now = NOON
        self.flags = ["--workspace", str(self.workspace), "--dir", str(self.diary), "--timezone", ZONE.key]

    def use_real_time(self):
        """Put this test on the real clock. That is only for a real host, which has a clock of its own."""
        while f"{datetime.now(ZONE):%H:%M}" in ("23:58", "23:59", "03:58", "03:59"):
            time.sleep(1)  # The day is about to turn, by the calendar or for someone who is still up.
        os.environ[REAL_TIME] = "1"
        self.now = datetime.now(ZONE)
        return self

    def put(self, name, content):
        path = self.workspace / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def put_day(self, date, content):
        return self.put(self.diary / date[:7] / f"{date}.md", content)

    def put_entries(self, date, *texts):
        return self.put_day(date, "".join(f"## 09:00 · diary\n\n{text}\n\n" for text in texts))

    def put_events(self, folder, events, **fields):
        return self.put(f".life/{folder}/events.json", json.dumps({**fields, "events": events}, ensure_ascii=False))

    def happen(self, id, hours_ago=1, **fields):
        """Adds an event to its day's file."""
        moment = self.now - timedelta(hours=hours_ago)
        path = self.workspace / f".life/{moment:%y%m%d}/events.json"
        day = json.loads(path.read_bytes()) if path.exists() else {"events": []}
        day["events"].append({"id": id, "time": moment.isoformat(), "title": f"Title of {id}", **fields})
        return self.put(path, json.dumps(day, ensure_ascii=False))

    def _settings_and_clock(self, flags):
        usual = {"workspace": str(self.workspace), "dir": str(self.diary), "timezone": ZONE.key}
        settings = load_settings({**usual, "toolsets": EVERY_TOOLSET, **flags})
        return settings, Clock(settings.timezone, lambda: self.now)

    def server(self, **flags):
        settings, clock = self._settings_and_clock(flags)
        return InnerLife(settings, clock=clock)

    def caller(self, role="main", **flags):
        """A caller of the operations, with the character opened afresh."""
        return Caller(Character(*self._settings_and_clock(flags)), role)

    def open(self, **flags):
        return self._exits.enter_context(connected(self.server(**flags)))

    def process(self, *flags, through=(), fresh=False):
        words = ["serve", *self.flags, "--toolsets", EVERY_TOOLSET, *flags]
        words = forking.command_line(words, os.environ, now=_unless_real(self.now), through=through, fresh=fresh)
        return StdioServerParameters(command=words[0], args=words[1:], env=dict(os.environ))

    def spawn(self, *flags, through=(), fresh=False):
        return self._exits.enter_context(connected(self.process(*flags, through=through, fresh=fresh)))

    def listen(self, *flags, env=None, through=()):
        """Starts an HTTP server, and returns its address."""
        words = ["serve", *self.flags, "--toolsets", EVERY_TOOLSET, "--transport", "http", "--port", "0", *flags]
        environment = os.environ | (env or {})
        if "INNER_LIFE_TOKEN" not in environment:
            words.append("--no-token")
        words = forking.command_line(words, environment, now=_unless_real(self.now), through=through)
        process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment)
        self._exits.enter_context(process)
        self._exits.callback(process.kill)
        return re.search(r"http://[^/]+", process.stderr.readline())[0]

    def run(self, command, *words, **options):
        options.setdefault("now", _unless_real(self.now))
        return run(command, *self.flags, *words, **options)

    def hook(self, *flags, **payload):
        """The text delivered, or "" for none."""
        payload = {"session_id": "s1", "cwd": str(self.workspace), "hook_event_name": "UserPromptSubmit", **payload}
        output = self.run("hook", *flags, input=json.dumps(payload).encode()).stdout
        if not output:
            return ""
        delivery = json.loads(output)["hookSpecificOutput"]
        assert delivery["hookEventName"] == payload["hook_event_name"]
        return delivery["additionalContext"]

    def say(self, message="", *flags, **payload):
        """Like `hook`, with every toolset. Nothing may go wrong on the way."""
        payload = {"session_id": "s1", "hook_event_name": "UserPromptSubmit", "prompt": message, **payload}
        words = ["hook", *self.flags, "--toolsets", EVERY_TOOLSET, *flags]
        done = run(*words, input=json.dumps(payload).encode(), now=self.now)
        assert not done.stderr, done.stderr
        text = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""
        assert "of this briefing is missing" not in text
        return text

    def traces(self, text):
        """The files of the character and the user that hold `text`, caches and state included."""
        files = (path for path in self.root.parent.rglob("*") if path.is_file())
        return [path for path in files if text.lower().encode() in path.read_bytes().lower() or text in path.name]


def _unless_real(moment):
    return None if REAL_TIME in os.environ else moment


def starting_at(moment=NOON):
    """The variables that start a `fresh` command, and every Python process that it starts, at that time."""
    offset = moment.timestamp() - time.time() + float(os.environ.get("TEST_OFFSET", 0))
    return {"PYTHONPATH": str(ROOT / "tests/time_travel"), "TEST_OFFSET": str(offset)}


def run(*words, status=0, env=None, input=b"", through=(), now=None, fresh=False, **options):
    """Run the real command, with its clock stopped at `now` or else at `NOON`. A failure must be one line on stderr.

    A test of start-up, imports or signals passes `fresh=True`, for a new interpreter in place of a fork.
    """
    environment = os.environ | (env or {})
    fresh = fresh or bool(options.keys() - {"cwd", "timeout", "stdin"})
    words = forking.command_line(words, environment, now=now or _unless_real(NOON), through=through, fresh=fresh)
    done = subprocess.run(words, capture_output=True, env=environment, input=input, check=False, **options)
    done.stdout, done.stderr = (
        output.decode(errors="replace").replace(os.linesep, "\n") for output in (done.stdout, done.stderr)
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert not status or len(done.stderr.splitlines()) <= 1, done.stderr
    return done


def newest_process():
    """The server that was just started. On Windows it may be a launcher's child, and have a console as its own."""
    children = psutil.Process().children(recursive=True)
    if os.name == "nt":
        children = [child for child in children if "conhost" not in " ".join(child.cmdline())]
    return max(children, key=lambda child: (child.create_time(), child.pid))


def contents(folder):
    """Every file's bytes, but for locks and caches."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".cache" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.suffix != ".lock"}


def assert_holds(actual, expected, key=""):
    """Ours may add fields."""
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(actual[name], value, name)
    elif isinstance(expected, list):
        for one, other in zip(actual, expected, strict=True):
            assert_holds(one, other)
    elif key == "head" and max(expected) > "\uffff":  # The plugin counts an emoji as two characters.
        assert actual.startswith(expected.removesuffix("…"))
    else:
        assert actual == expected, key
