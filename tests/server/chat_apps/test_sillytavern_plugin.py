"""The installed plugin's logic, under Node. tests/outside runs it in the real SillyTavern."""

import json
import re
import shutil
import subprocess

import pytest

from inner_life.server.chat_apps.app import Connection
from inner_life.server.chat_apps.installing import install
from inner_life.server.chat_apps.sillytavern import APP
from inner_life.server.chat_apps.sillytavern_words import WORDS
from support import COMMAND

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH, which Wine lacks")
SERVER, EXTENSION = APP.plugin_folders
IN_THE_PAGE = """
const timestampToMoment = text => Object.assign(new Date(text), { isValid: () => Boolean(text) })
globalThis.SillyTavern = { getContext: () => ({ timestampToMoment, getCurrentLocale: () => 'en' }) }
const told = []
globalThis.toastr = { warning: text => told.push(text) }
"""
IN_THE_SERVER = """
const routes = {}
plugin.init({ post: (path, handle) => (routes[path] = handle) })
const post = (handle, path, body) => new Promise(json => {
  const response = { json, status: () => response }
  routes[path]({ body, user: { profile: { handle }, directories: { characters: '.' } } }, response)
})
"""


@pytest.fixture
def node(tmp_path):
    """Returns what a script returns. It has one of the plugin's files as `plugin`, and its input as `given`."""
    install(APP, Connection(tmp_path, COMMAND, tmp_path / "characters"))

    def node(file, script, given=None):
        setting = IN_THE_SERVER if file.startswith(SERVER) else IN_THE_PAGE
        program = f"""
            const plugin = await import({json.dumps((tmp_path / file).as_uri())})
            const given = {json.dumps(given)}
            {setting}
            console.log(JSON.stringify(await (async () => {{ {script} }})()))
            plugin.exit?.()"""
        words = ["node", "--input-type=module"]
        return json.loads(subprocess.check_output(words, input=program.encode(), cwd=tmp_path, timeout=120))

    return node


def said(text, second=1, *, by="Wren", **fields):
    return {"name": by, "is_user": by == "Ada", "mes": text, "send_date": f"1970-01-01T00:00:0{second}Z", **fields}


def texts_kept(node, chat, pauses=(), card=None):
    messages = node(f"{EXTENSION}/messages.mjs", "return plugin.messagesOf(...given)", [chat, pauses, card])
    return [message["text"] for message in messages]


def test_only_dialogue_is_kept(node):
    chat = [
        said("hidden", by="Ada", is_system=True),
        said("help", by="SillyTavern System", is_system=True),
        said("a comment", extra={"type": "comment"}),
        said("a tool's result", extra={"tool_invocations": []}),
        said(" "),
        said("chosen", swipe_id=1, swipes=["other", "chosen"]),
        said("being replaced", swipe_id=1, swipes=["being replaced"]),
    ]
    assert texts_kept(node, chat) == ["hidden", "chosen"]


def test_a_greeting_alone_is_no_conversation(node):
    assert texts_kept(node, [said("Hello.")]) == []


def test_what_was_said_in_a_pause_is_left_out(node):
    chat = [said("undated", by="Ada", send_date=None), *(said(str(each), each, by="Ada") for each in (1, 3, 5, 7))]
    assert texts_kept(node, chat, [{"from": 2000, "to": 4000}, {"from": 6000}]) == ["undated", "1", "5"]
    assert texts_kept(node, chat, [{"from": 0, "to": 4000}]) == ["5", "7"]


def test_in_a_group_a_namesakes_words_are_not_ones_own(node):
    chat = [said("all", by="Ada"), said("mine", original_avatar="Wren.png"), said("hers", original_avatar="Wren1.png")]
    assert texts_kept(node, chat, card={"name": "Wren", "avatar": "Wren.png"}) == ["all", "mine"]


def test_no_macro_survives_and_the_text_can_be_had_back(node):
    text = "{{{user}}} <BOT> <char> {a} <b>"
    script = "const safe = plugin.withoutMacros(given); return [safe, plugin.withoutJoiners(safe)]"
    safe, back = node(f"{EXTENSION}/tavern.mjs", script, text)
    assert not re.search("{{|<BOT>|<char>", safe) and safe.endswith(" {a} <b>")
    assert back == text


def test_each_trouble_is_told_once_until_that_character_works_again(node):
    script = """
        const fail = (folder, cause) => plugin.reportTrouble({ folder }, new Error(cause))
        fail('a', 'DOWN'); fail('b', 'DOWN'); fail('a', 'SLOW'); fail('c', 'BROKEN')
        plugin.noteWorking({ folder: 'a' }); plugin.noteWorking({ folder: 'b' })
        fail('c', 'BROKEN'); fail('a', 'DOWN')
        return told"""
    assert [text.split()[-1] for text in node(f"{EXTENSION}/tavern.mjs", script)] == ["DOWN", "BROKEN", "DOWN"]


def test_every_word_is_used_and_has_its_chinese(node, tmp_path):
    source = "".join(file.read_text("utf-8") for file in (tmp_path / EXTENSION).glob("*.mjs"))
    assert set(re.findall(r"\b(?:say|hint|checkbox|button)\(\s*'(\w+)'", source)) == set(WORDS)
    words = node(f"{EXTENSION}/translations.mjs", "return plugin.default")
    assert [key for key in WORDS if words["zh"][key] == words["en"][key]] == []


def test_the_server_plugin_serves_each_account_its_own_characters_with_no_token_by_hand(node, tmp_path):
    (tmp_path / "card.json").write_text(json.dumps({"name": "小鸥", "description": "Keeps a light."}), "utf-8")
    script = """
        const card = { avatar: 'card.json', name: '小鸥 #1', user: '--Ada', timezone: 'Asia/Tokyo', taken: [] }
        const status = { folder: card.name, method: 'GET', path: 'status' }
        return [
          await post('ada', '/make', card),
          await post('ada', '/make', { ...card, taken: ['小鸥 #1 (2)'] }),
          await post('ada', '/api', status),
          await post('bo', '/api', status),
          await post('bo', '/api', { ...status, folder: '../ada/小鸥 #1' }),
          await post('ada', '/api', { ...status, path: '../mcp' }),
          await post('bo', '/make', { ...card, name: '..' }),
          await post('bo', '/make', { ...card, avatar: 'gone.png' }),
        ]"""
    first, second, status, *refused = node(f"{SERVER}/index.mjs", script)
    assert (first, second) == ({"folder": "小鸥 #1"}, {"folder": "小鸥 #1 (3)"})
    assert status["keepsConversations"] is True
    causes = ("no character named", "not a file's name", "no route", "not a file's name", "is not a file")
    assert all(cause in answer["error"] for cause, answer in zip(causes, refused, strict=True))
    assert not list((tmp_path / "characters/bo").iterdir())
