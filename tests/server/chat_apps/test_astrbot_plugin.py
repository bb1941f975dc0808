"""The parts of the plugin that need no AstrBot. `tests/outside/test_astrbot.py` runs it all in the real one."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from inner_life.server.chat_apps.astrbot import APP
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life import keeping
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life import server as server_module
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.briefing import Briefer
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.keeping import Keeper
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.owner import Owner, Speaker
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.server import Failure, Server
from inner_life.server.chat_apps.plugins.astrbot_plugin_inner_life.words import Words
from inner_life.storage.chats.format import parse
from support import COMMAND, EVERY_TOOLSET, newest_process

pytestmark = pytest.mark.asyncio
NOOR = Speaker("qq", "10001", "qq:FriendMessage:10001", is_in_private=True, is_admin=True)
SETTINGS = f'dir = ".diary"\ntoolsets = "{EVERY_TOOLSET}"\nkeep_conversations = true\n'


class AstrBotsStore(dict):
    """Stands in for both the plugin's settings and its store of values."""

    def save_config(self):
        self["saved"] = self["owner"]

    async def get_kv_data(self, key, default):
        return json.loads(self[key]) if key in self else default

    async def put_kv_data(self, key, value):
        self[key] = json.dumps(value)


@pytest.fixture
def words(home):
    return Words(home.put(home.root / "words.json", APP.files()[f"{APP.plugin_folders[0]}/words.json"]))


@asynccontextmanager
async def serving(home, command=COMMAND):
    server = Server(command, str(home.workspace))
    try:
        yield server
    finally:
        await server.close()


def kept(home):
    files = home.workspace.glob("openclaw/memory/conversations/*/*.md")
    return sorted(message.text for path in files for message in parse(path.read_text("utf-8")) if message.has_words)


@pytest.mark.parametrize(
    ("setting", "speaker", "is_owner"),
    [
        (["qq:10001"], NOOR._replace(is_admin=False), True),
        (["", " qq：10001 "], NOOR, True),
        ([10001], NOOR, True),
        (["「qq:FriendMessage:10001」"], NOOR, True),
        ("10001", NOOR, True),
        ("100012", NOOR, False),
        (["qq:10001"], NOOR._replace(is_in_private=False, chat="qq:GroupMessage:7"), False),
        (["qq:10001"], NOOR._replace(platform="telegram", chat="telegram:FriendMessage:10001"), False),
        (["10001"], NOOR._replace(platform="webchat", is_admin=False), False),
        (["qq:10002"], NOOR, False),
        ([""], NOOR._replace(id=""), False),
    ],
)
async def test_who_the_owner_is(setting, speaker, is_owner):
    store = AstrBotsStore(owner=setting)
    assert await Owner(store, store).recognise(speaker, admins=["10001"]) == is_owner


async def test_the_only_admin_becomes_the_owner_and_stays_it():
    store = AstrBotsStore(owner=[])
    owner = Owner(store, store)
    assert not await owner.recognise(NOOR, admins=["10001", "10002"])
    assert not await owner.recognise(NOOR._replace(platform="webchat", id="astrbot"), admins=["astrbot"])
    assert await owner.recognise(NOOR, admins=["astrbot", "10001"]) and store["saved"] == ["qq:10001"]
    assert not await owner.recognise(NOOR._replace(id="10002"), admins=["10002"])

    after_restart = Owner(store, store)
    await after_restart.load()
    assert after_restart.last_seen() == NOOR and after_restart.has_chat(NOOR.chat)
    store["owner"] = ["qq:10002"]
    assert not after_restart.last_seen() and not after_restart.has_chat(NOOR.chat)


@pytest.mark.slow
async def test_messages_are_kept_taken_back_and_forgotten(home, monkeypatch):
    monkeypatch.setattr(keeping, "_RECALLABLE", 4)
    home.put("inner-life.toml", SETTINGS)
    async with serving(home) as server:
        keeper = Keeper(server)
        chat = keeper.chat_for("c", is_empty=True)
        for turn in "1234":
            chat.add(turn, "user", f"Q{turn}")
            chat.add(turn, "assistant", f"A{turn}")
            assert await keeper.catch_up() is None
        chat.add("5", "user", "Q5")
        await keeper.take_back("3")
        await keeper.take_back("5")
        chat.add("5", "assistant", "A late reply.")
        await keeper.catch_up()
        assert kept(home) == ["A1", "A2", "A4", "Q1", "Q2", "Q4"]

        after_reset = keeper.chat_for("c", is_empty=True)
        assert after_reset.id != chat.id and keeper.chat_for("c", is_empty=False) is after_reset
        after_reset.add("6", "user", "I once kept a walrus.")
        after_reset.add("7", "user", "Forget the walrus.")
        await keeper.catch_up()
        found = await server.mcp("tools/call", name="recall", arguments={"query": "once kept"})
        await server.mcp(
            "tools/call", name="persona_forget", arguments={"ref": found["structuredContent"]["hits"][0]["ref"]}
        )
        after_reset.add("7", "assistant", "The walrus is forgotten.")
        await keeper.catch_up()
        assert kept(home) == ["A1", "A2", "A4", "Q1", "Q2", "Q4"]
        with pytest.raises(Failure, match="Unknown tool"):
            await server.mcp("tools/call", name="nothing", arguments={})


@pytest.mark.slow
async def test_a_server_that_cannot_start_gives_its_cause_and_is_tried_again(home, words):
    home.put("openclaw/MEMORY.md", "PRIVATE-MEMORY")
    home.put("inner-life.toml", "not = = TOML")
    async with serving(home) as server:
        briefer = Briefer(server, Keeper(server), words, wait_seconds=120)
        notice = (await briefer.for_owner("c", "Hi", with_tools=True)).notice
        assert all(text in notice for text in ("inner-life.toml", "can't reach", "连不上"))
        home.put("inner-life.toml", SETTINGS)
        briefing = await briefer.for_owner("c", "Hi", with_tools=True)
        names = [tool["name"] for tool in briefing.tools]
        assert "PRIVATE-MEMORY" in briefing.stable and "recall" in names and "wake_up" not in names
    with pytest.raises(Failure):
        await server.api("GET", "status")


@pytest.mark.slow
async def test_a_command_that_is_gone_is_named(home):
    async with serving(home, command=str(home.root / "gone")) as server:
        with pytest.raises(Failure, match="gone"):
            await server.api("GET", "status")


@pytest.mark.slow
async def test_a_server_that_hangs_is_replaced(home, monkeypatch):
    home.put("inner-life.toml", SETTINGS)
    async with serving(home) as server:
        await server.api("GET", "status")
        newest_process().suspend()
        with monkeypatch.context() as patch, pytest.raises(Failure):
            patch.setattr(server_module, "_HUNG_AFTER_SECONDS", 0.1)
            await server.api("GET", "status")
        assert (await server.api("GET", "status"))["keepsConversations"]


class ScriptedServer:
    trouble = ""

    async def api(self, method, route, body=None):
        if self.trouble == "slow":
            await asyncio.Event().wait()
        if self.trouble == "down" or (self.trouble == "full" and method == "PUT"):
            raise Failure("THE-CAUSE")
        return {"language": "en", "stable": body and body.get("audience"), "turn": ""}


async def test_the_owner_is_told_once_of_each_outage(words):
    server = ScriptedServer()
    keeper = Keeper(server)
    briefer = Briefer(server, keeper, words, wait_seconds=0.3)
    await briefer.prepare()

    async def told(*troubles):
        notices = []
        for server.trouble in troubles:
            notices.append((await briefer.for_owner("c", "Hi", with_tools=False)).notice)
        return [bool(notice) for notice in notices]

    assert await told("down", "down", "slow", "", "down", "") == [True, False, False, False, True, False]
    assert await told("slow", "down", "", "slow", "") == [True, False, False, False, False]
    server.trouble = "down"
    assert await briefer.for_guest("Hi") == ("guest", "", (), "")
    assert (await briefer.for_owner("c", "Hi", with_tools=False)).stable == "guest"
    keeper.chat_for("c", is_empty=True).add("1", "user", "Hi")
    assert await told("full", "full", "") == [True, False, False]
