"""The HTTP app in this process, on a clock that follows `home.now`."""

from urllib.parse import quote

import pytest
from starlette.testclient import TestClient

from inner_life.server.settings import load_settings
from inner_life.server.web.access import Access
from inner_life.server.web.app import WebApp
from inner_life.server.web.characters import ManyCharacters, OneCharacter
from inner_life.storage.chats.format import parse
from inner_life.storage.clock import Clock
from support import EVERY_TOOLSET, ZONE


class ChatApp:
    """What a chat app does with the API."""

    def __init__(self, http, workspace, base=""):
        self.http, self.workspace, self.base = http, workspace, base

    def ask(self, method, route, body=None):
        response = self.http.request(method, f"{self.base}/api/{route}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def turn(self, message="", chat="c1", audience="main", **fields):
        answer = self.ask("POST", "turn", {"conversation": chat, "audience": audience, "message": message, **fields})
        assert "of this briefing is missing" not in answer["stable"] + answer["turn"]
        return answer

    def put(self, *said, chat="c1", first=0, **fields):
        """Each of `said` is a text, or a text and a time. Those at even indexes are the user's."""
        messages = []
        for index, each in enumerate(said, first or 0):
            text, time = (each, None) if isinstance(each, str) else (each[0], each[1].isoformat())
            messages.append({"role": "assistant" if index % 2 else "user", "text": text, "time": time})
        return self.ask("PUT", f"conversations/{quote(chat, safe='')}", {"messages": messages, "from": first, **fields})

    def files(self):
        return sorted(self.workspace.glob("openclaw/memory/conversations/*/*.md"), key=lambda path: path.stem)

    def kept(self):
        return [message.text for path in self.files() for message in parse(path.read_text("utf-8"))]


def _client(characters, exits, **access):
    app = WebApp(characters, Access("sesame", **access))
    return exits.enter_context(TestClient(app, "http://127.0.0.1", headers={"Authorization": "Bearer sesame"}))


@pytest.fixture
def serve_one(home, exits):
    def serve(mcp_is_open=False, **flags):
        usual = {"workspace": str(home.workspace), "dir": str(home.diary), "timezone": ZONE.key}
        settings = load_settings({**usual, "toolsets": EVERY_TOOLSET, "keep_conversations": "true", **flags})
        characters = OneCharacter(settings, Clock(ZONE, lambda: home.now))
        return ChatApp(_client(characters, exits, mcp_is_open=mcp_is_open), home.workspace)

    return serve


@pytest.fixture
def chat_app(home, serve_one):
    home.put("openclaw/SOUL.md", "You are Wren, who mends lamps.")
    return serve_one()


@pytest.fixture
def serve_many(home, exits):
    """Serves the folders of `home.workspace`, and gives a function from a name to its app."""
    http = _client(ManyCharacters(home.workspace, {}, clock=Clock(ZONE, lambda: home.now)), exits)
    return lambda name: ChatApp(http, home.workspace / name, f"/c/{quote(name)}")
