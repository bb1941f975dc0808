"""A character that has lived a little, and its pages: in this process, or from the real command in Chromium."""

import html
import os
import re
import subprocess
from itertools import count

import forking
import pytest
from chromium import chromium
from playwright.sync_api import expect
from server.jobs.conftest import Living
from starlette.testclient import TestClient

from inner_life.server.importing.picture import plain_picture
from inner_life.server.settings import load_settings
from inner_life.server.web.access import Access
from inner_life.server.web.app import WebApp
from inner_life.server.web.characters import OneCharacter
from inner_life.server.web.pages.app import Pages
from inner_life.server.web.pages.gate import Gate
from inner_life.storage.clock import Clock
from support import EVERY_TOOLSET, NOON, ZONE

SCREENS = {"phone": (390, 844), "desktop": (1280, 800)}
EVERY_PAGE = [
    "/",
    "/notes",
    "/notes?only=outdated",
    "/notes/new",
    "{note}",
    "{note}/forget",
    "/conversations",
    "/conversations?q=Miso",
    "{conversation}",
    "{conversation}/delete/one",
    "{conversation}/delete/all",
    "/life",
    "/life/2026-10-13",
    "/life/story",
    "/character",
    "/character/edit/soul",
    "/lore",
    "/lore/new",
    "/preview",
    "/health",
]

expect.set_options(timeout=60_000)


@pytest.fixture
def lived(home):
    """Two talks of yesterday, each reviewed by a run of its own. It is noon again afterwards."""
    home.put("inner-life.toml", f'toolsets = "{EVERY_TOOLSET}"\nkeep_conversations = true\n')
    living = Living(home)
    home.put("openclaw/MEMORY.md", "- Takes tea black\n- Mum's birthday (yearly 10-20)\n")
    home.put("openclaw/lore/places.md", "## The lighthouse\n\n- keys: lighthouse\n\nBuilt in 1871.\n")
    home.put("openclaw/memory/reflections/2026-09.md", "September was all fog.")
    home.put("openclaw/card-data/picture.png", plain_picture())
    home.put_day("2026-10-13", "## 09:00 · diary · WISTFUL · #HUSH\n\nA-SECRET-PAGE\n")
    home.put_events("261013", [{"id": "key", "time": "08:00", "title": "Given the key", "importance": 5}])
    home.happen("seal", title="A seal on the slipway", react={"feeling": "glad", "action": "Buy herring"})

    living.wait(hours=-24)
    living.talk("I work at the Acme foundry.", "Hot work.", "It is, in August.", "Drink water.")
    note = {"text": "Works at Acme", "quote": "I work at the Acme foundry", "subject": "work"}
    living.run(review={"gist": "They talked of work.", "notes": [note]})
    living.wait(hours=5)
    living.talk("My cat Miso is at the vet.", "Tell me when you hear.")
    note = {"text": "Has a cat called Miso", "quote": "My cat Miso", "subject": "Miso"}
    living.run(review={"gist": "The cat was ill.", "notes": [note]}, reconcile={"us": "They trade puns."})
    home.now = NOON
    return living


class Owner:
    """An HTTP client that has opened the link."""

    def __init__(self, http):
        self.http = http
        http.get("/?key=open-sesame")

    def read(self, path):
        response = self.http.get(path)
        while "Refresh" in response.headers:
            response = self.http.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def link(self, path, words):
        """The address of the first link on a page whose text holds the words."""
        links = re.findall(r'<a [^>]*href="([^"#]+)[^>]*>(.*?)</a>', self.read(path), re.DOTALL)
        return next(html.unescape(address) for address, text in links if words in html.unescape(text))

    def form(self, path):
        """The hidden fields of a page."""
        return hidden_fields(self.read(path))

    def post(self, path, form=None, status=200, **fields):
        response = self.http.post(path, data={**(form or self.form("/notes/new")), **fields})
        assert response.status_code == status, response.text
        return response.text

    def every_page(self):
        places = {
            "note": self.link("/notes", "Miso"),
            "conversation": self.link("/conversations", "The cat was ill."),
        }
        return [path.format(**places) for path in EVERY_PAGE]


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: html.unescape(value) for name, value in found}


@pytest.fixture
def serve_pages(home, exits):
    """Gives an HTTP client that hasn't opened the link."""

    def serve(characters=None, **flags):
        usual = {"workspace": str(home.workspace), "dir": str(home.diary), "timezone": ZONE.key}
        characters = characters or OneCharacter(load_settings(usual | flags), Clock(ZONE, lambda: home.now))
        app = WebApp(characters, Access("a-token"), pages=Pages(Gate("open-sesame", is_lasting=False)))
        return exits.enter_context(TestClient(app, "http://127.0.0.1"))

    return serve


@pytest.fixture
def owner(lived, serve_pages):
    return Owner(serve_pages())


@pytest.fixture
def start(home, exits):
    """Starts a command, and gives the first lines that it prints."""

    def start(*words, lines=1, env=None):
        environment = os.environ | (env or {})
        command = forking.command_line(list(words), environment, now=home.now)
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = exits.enter_context(subprocess.Popen(command, **output, encoding="utf-8", env=environment))
        exits.callback(process.terminate)
        return "".join(process.stdout.readline() for _ in range(lines)).strip()

    return start


@pytest.fixture
def link(lived, home, start):
    return start("open", *home.flags, "--no-browser")


@pytest.fixture
def briefing(home):
    """Gives what the hook tells a new conversation."""
    sessions = count()
    return lambda message="": home.hook(session_id=f"new-{next(sessions)}", prompt=message)


# Playwright runs an event loop in this thread, so it must end before other tests begin.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module", params=SCREENS)
def tab(browser, request):
    width, height = SCREENS[request.param]
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        yield context.new_page()


@pytest.fixture
def page(tab, link):
    """A tab that has opened the link. A request to any other address, or a breach of the policy, fails the test."""
    address, complaints = link.partition("?")[0], []

    def check_request(request):
        if not request.url.startswith(address):
            complaints.append(request.url)

    def check_message(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    tab.on("request", check_request)
    tab.on("console", check_message)
    tab.goto(link)
    yield tab
    tab.remove_listener("request", check_request)
    tab.remove_listener("console", check_message)
    assert complaints == []
