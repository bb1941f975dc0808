"""A character whose jobs are answered from a script, and a model server on loopback."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.jobs.agenda import Agenda
from inner_life.server.jobs.models.model import Reply
from inner_life.server.jobs.prompts import Room
from inner_life.server.jobs.runner import Run
from inner_life.server.language import speaking
from inner_life.server.operations.conversations import keep_message, keep_reply
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from support import EVERY_TOOLSET, ZONE

USUAL = {
    "review": {"gist": "They talked."},
    "reconcile": {"outdated": [], "us": None},
    "narrate": {"events": [{"time": "07:00", "title": "The gauge is read"}], "worldSummary": "Grey."},
    "diary": {"reactions": [], "entry": {"text": "A-SECRET-THOUGHT"}},
    "reflect": {"text": "A quiet month."},
    "reach_out": {"message": "How did it go?"},
}


class Living:
    """`script[job]` is a list of answers, each an object, a text, an exception or a function of the prompt."""

    def __init__(self, home):
        self.home, self.script, self.asked, self.lines = home, {}, [], []
        self.settings = {"toolsets": EVERY_TOOLSET, "keep_conversations": "true"}
        home.put("openclaw/SOUL.md", "You are Wren, who mends lamps.")
        home.put(".life/WORLD.md", "Gull Harbour has one ferry a day.")

    @property
    def character(self):
        home = self.home
        flags = {"workspace": str(home.workspace), "dir": str(home.diary), "timezone": ZONE.key, **self.settings}
        return Character(load_settings(flags), Clock(ZONE, lambda: home.now))

    def wait(self, **span):
        self.home.now += timedelta(**span)

    def talk(self, *messages, chat="s1"):
        """The user speaks first, and then they take turns. An hour passes afterwards."""
        caller = Caller(self.character, "main")
        for number, text in enumerate(messages):
            (keep_reply if number % 2 else keep_message)(caller, chat, text)
        self.wait(hours=1)

    def answer(self, question):
        self.asked.append(question)
        waiting = self.script.get(question.job)
        answer = waiting.pop(0) if waiting else USUAL[question.job]
        if isinstance(answer, BaseException):
            raise answer
        answer = answer(question.prompt) if callable(answer) else answer
        return Reply(answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False))

    def run(self, context=32_000, max_calls=30, notifier=None, imported=False, **script):
        """Return the names of the jobs that were asked, in order."""
        self.script |= {job: each if isinstance(each, list) else [each] for job, each in script.items()}
        before, character = len(self.asked), self.character
        agenda = Agenda(character, Room(context), imported=imported)
        run = Run(agenda, self.answer, notifier, self.lines.append)
        with speaking(character.settings.language), agenda.held():
            agenda.runs.max_calls = max_calls
            run.do_what_is_due()
        self.failures = run.failures
        return [question.job for question in self.asked[before:]]

    def prompt(self, job):
        return [question.prompt for question in self.asked if question.job == job][-1]

    def notes(self):
        return {filed.note.text: filed for filed in self.character.memory.current_notes().newest_first()}

    def learn(self, text, subject, **script):
        """The user states a fact, and a run takes a note of it."""
        self.talk(text, "I see.")
        note = {"text": text, "quote": text, "subject": subject}
        return self.run(review={"gist": "News.", "notes": [note]}, **script)

    def file(self, name):
        return self.home.workspace / "openclaw/memory" / name


@pytest.fixture
def living(home):
    return Living(home)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        self.server.headers.append(str(self.headers))
        status, body = self.server.respond(request)
        self.send_response(status)
        self.send_header("Location", self.server.url + "/elsewhere")
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())


@pytest.fixture
def server(exits):
    """`respond(request)` returns the status and the body."""
    server = exits.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.requests, server.paths, server.headers = [], [], []
    server.respond = lambda request: (200, {})
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    exits.callback(server.shutdown)
    return server
