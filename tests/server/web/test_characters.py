"""`serve --characters`."""

import os
import re
import shutil
import subprocess
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import forking
import pytest
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from inner_life.server.settings import default_diary
from inner_life.server.web.characters import ManyCharacters
from inner_life.server.web.resting import Resting
from support import connected, deletes_open_files, run


def make(home, name, settings=""):
    home.put(f"{name}/openclaw/SOUL.md", f"You are {name}.")
    usual = 'toolsets = "diary,life,persona,memory"\nkeep_conversations = true\n'
    home.put(f"{name}/inner-life.toml", usual + settings)


def listen(home, exits, *flags):
    words = ["serve", "--transport", "http", "--port", "0", "--no-token", "--characters", str(home.workspace), *flags]
    line = forking.command_line(words, os.environ, fresh=bool(flags))
    process = exits.enter_context(subprocess.Popen(line, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
    exits.callback(process.kill)
    return process, re.search(r"http://[^/]+", process.stderr.readline())[0]


def test_each_has_its_own_language_zone_and_memory(home, serve_many):
    make(home, "wren", 'timezone = "Europe/Lisbon"')
    make(home, "小鸥", 'timezone = "Asia/Shanghai"\nlanguage = "zh"')
    wren, xiaoou = serve_many("wren"), serve_many("小鸥")
    wren.put("My brother keeps alpacas in Peru.", "Do they spit?")
    chinese = xiaoou.turn("How are my brother's alpacas?", chat="c2")
    assert "You are 小鸥" in chinese["stable"] and "星期三" in chinese["turn"] and "12:00" in chinese["turn"]
    assert "Peru" not in str(chinese)
    assert "It is Wednesday 2026-10-14, 05:00" in wren.turn()["turn"]
    assert "is required" in wren.http.post("/c/wren/api/turn").text
    assert "is required" not in wren.http.post("/c/小鸥/api/turn").text


def test_folders_may_come_go_break_and_be_mended_while_it_runs(home, serve_many):
    def status(name):
        return serve_many("").http.get(f"/c/{name}/api/status").status_code

    make(home, "wren")
    make(home, ".hidden")
    home.put("a file", "")
    assert [status(name) for name in ("wren", "new", "WREN", ".hidden", "a file", "%2E%2E")] == [200, *[404] * 5]
    make(home, "new", "timezone = 5")
    broken = serve_many("new").http.post("/c/new/mcp")
    assert (broken.status_code, broken.json()["kind"]) == (500, "broken") and "timezone" in broken.json()["error"]
    assert (status("new"), status("wren")) == (500, 200)
    make(home, "new")
    shutil.rmtree(home.workspace / "wren")
    assert (status("new"), status("wren")) == (200, 404)
    make(home, "new", "keep_conversations = False")  # Going on with the old settings would go on keeping them.
    assert status("new") == 500
    assert "/c/NAME/" in serve_many("").http.get("/api/status").json()["error"]


@pytest.mark.slow
def test_many_conversations_at_once_mix_and_lose_nothing(home, serve_many):
    def talk(number):
        app, said = serve_many(f"c{number % 2}"), []
        for turn in range(2):
            said.append(f"Question {turn} of chat {number}")
            assert f"You are c{number % 2}" in app.turn(said[-1], chat=f"chat{number}")["stable"]
            app.put(*said, "A reply that is swiped away", chat=f"chat{number}")
            said.append(f"Reply {turn} of chat {number}")
            app.put(*said, chat=f"chat{number}")
        return said

    make(home, "c0")
    make(home, "c1")
    with ThreadPoolExecutor(12) as pool:
        chats = list(pool.map(talk, range(12)))
    for number in range(2):
        assert sorted(serve_many(f"c{number}").kept()) == sorted(text for chat in chats[number::2] for text in chat)


def test_each_has_its_own_mcp_sse_and_diary_and_none_takes_the_default_one(home, exits):
    make(home, "wren")
    make(home, "小 鸥")
    _, url = listen(home, exits)
    with connected(streamable_http_client(f"{url}/c/wren/mcp")) as wren:
        wren.call("inner_write", text="Wren's own")
        with connected(sse_client(f"{url}/c/小 鸥/sse"), mode="legacy") as xiaoou:
            xiaoou.call("inner_write", text="小鸥的")
            assert "You are 小 鸥" in xiaoou.text("wake_up")
            assert (wren.texts(), xiaoou.texts()) == (["Wren's own"], ["小鸥的"])
    assert list(default_diary().rglob("*.md")) == []


@deletes_open_files
def test_a_folder_may_be_made_again_under_the_same_name(home, exits):
    make(home, "wren", 'dir = ".diary"')
    _, url = listen(home, exits)
    for text in ("The first Wren's", "The second Wren's"):
        with connected(streamable_http_client(f"{url}/c/wren/mcp")) as wren:
            wren.call("inner_write", text=text)
            assert wren.texts() == [text]
        shutil.rmtree(home.workspace / "wren")
        make(home, "wren", 'dir = ".diary"')


def test_it_ends_when_stdin_closes(home, exits):
    process, _ = listen(home, exits, "--until-stdin-closes")
    process.stdin.close()
    assert process.wait(60) == 0


def test_flags_that_cannot_go_with_it(home):
    words = ("serve", "--characters", home.workspace)
    assert "--transport http" in run(*words, status=1).stderr
    words += ("--transport", "http")
    assert "not both" in run(*words, "--workspace", home.workspace, status=1).stderr
    assert "the same diary" in run(*words, status=1, env={"INNER_LIFE_DIR": str(home.diary)}).stderr
    assert "not a folder" in run("serve", "--transport", "http", "--characters", home.root / "no", status=1).stderr


def test_an_idle_character_lets_go_of_what_it_opened(home):
    make(home, "wren")
    current = ManyCharacters(home.workspace, {}).find("wren")
    is_freed = threading.Event()
    weakref.finalize(current.get(), is_freed.set)
    Resting(idle_seconds=0.01).note_use(current)
    assert is_freed.wait(60)
    assert current.get().settings.workspace.name == "wren"
