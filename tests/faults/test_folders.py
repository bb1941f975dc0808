"""Folders that move, close or fall under another locale, and writes that are called off."""

import os
import sys
import time
from datetime import date
from pathlib import Path

import pytest

from inner_life.server.character import Character
from inner_life.server.settings import load_settings
from inner_life.storage.files.durable import locked
from support import EVERY_TOOLSET, UNPRIVILEGED, contents, needs_modes, run

WRITES = {
    "inner_write": {"text": "x"},
    "inner_amend": {"text": "x"},
    "world_write_day": {"events": [{"time": "00:00", "title": "Midnight"}]},
    "persona_remember": {"text": "x"},
}
moves_open_files = pytest.mark.skipif(
    os.name != "posix", reason="Wine, like Windows, can't move a folder with an open file"
)


@pytest.mark.parametrize("was_used", [pytest.param(True, marks=moves_open_files), False])
def test_a_moved_workspace_is_not_made_again(home, was_used):
    home.happen("seal")
    client = home.open(dir=str(home.workspace / ".diary"))
    if was_used:
        client.call("inner_write", text="before")
        client.call("recall", query="before")
    home.workspace.rename(moved := home.root / "moved")
    for tool, arguments in WRITES.items():
        assert "was moved or deleted" in client.refused(tool, **arguments), tool
    client.refused("life_react", eventId="seal", feeling="glad")
    for tool, arguments in (("recall", {"query": "seal"}), ("inner_stats", {}), ("inner_find", {}), ("wake_up", {})):
        client.do("call_tool", tool, arguments)
    assert not home.workspace.exists()
    moved.rename(home.workspace)
    for tool, arguments in WRITES.items():
        client.call(tool, **arguments)
    assert len(client.texts()) == 2 + was_used


@pytest.mark.parametrize("first_seen", ["at the start", "in a write", "in a read"])
def test_a_moved_diary_is_not_made_again_or_taken_for_an_empty_one(home, first_seen):
    client = home.open()
    (client if first_seen == "in a write" else home.open()).call("inner_write", text="before")
    if first_seen == "at the start":
        client = home.open()
    elif first_seen == "in a read":
        client.call("inner_read")
    home.diary.rename(home.root / "moved")
    for tool, arguments in (("inner_write", {"text": "x"}), ("inner_read", {})):
        error = client.refused(tool, **arguments)
        assert "was moved or deleted" in error
        assert "the diary" + os.sep not in error
    assert "was moved or deleted" in client.call("recall", query="before")["problems"][0]
    assert not home.diary.exists()


@needs_modes
@pytest.mark.parametrize("closed", ["", ".salt"])
def test_a_diary_that_cannot_be_read_costs_only_the_diary(home, closed):
    home.happen("seal")
    home.open().call("inner_write", text="x")
    before = contents(home.diary)
    (home.diary / closed).chmod(0)
    briefing = home.run("context", through=UNPRIVILEGED).stdout
    assert ("seal" in briefing, "still blank" in briefing) == (True, False)
    report = home.run("doctor", status=1, through=UNPRIVILEGED)
    assert ("Permission denied" in report.stdout, report.stderr) == (True, "")
    client = home.spawn(through=UNPRIVILEGED)
    assert "Permission denied" in client.refused("inner_write", text="y")
    assert "seal" in client.snippets("seal", "recall")[0]
    (home.diary / closed).chmod(0o700)
    assert contents(home.diary) == before


@needs_modes
@pytest.mark.parametrize("mode", [0o500, 0o000])
@pytest.mark.parametrize(
    "folder", [".life", ".life/261014", "openclaw", "openclaw/memory", "../the diary/.cache", "../../user/.local"]
)
def test_doctor_names_any_folder_that_cannot_be_written(home, folder, mode):
    home.happen("seal")
    home.put("openclaw/SOUL.md", "A soul.")
    (path := Path(os.path.normpath(home.workspace / folder))).mkdir(parents=True, exist_ok=True)
    path.chmod(mode)
    report = home.run("doctor", "--toolsets", EVERY_TOOLSET, status=1, through=UNPRIVILEGED)
    path.chmod(0o700)
    assert (f"{path} is not a folder that can be written to" in report.stdout, report.stderr) == (True, "")


def test_whether_a_closed_diary_has_a_page_is_unknown(home):
    home.diary.write_text("A file in the folder's place.", "utf-8")
    diary = Character(load_settings({"workspace": str(home.workspace), "dir": str(home.diary)})).diary
    assert diary.has_page(date(2026, 10, 14)) is None


@pytest.mark.parametrize(
    ("tool", "folder"),
    [("inner_write", "../the diary"), ("world_write_day", ".life"), ("persona_remember", "openclaw")],
)
def test_a_write_that_is_cancelled_while_it_waits_for_the_lock_does_not_land(home, tool, folder):
    (folder := home.workspace / folder).mkdir()
    client = home.spawn()
    with locked(folder):
        call = client.portal.start_task_soon(client.client.call_tool, tool, WRITES[tool])
        time.sleep(0.5)
        assert call.cancel()
        for _ in range(2):  # The second follows the cancellation for certain.
            client.call("life_context")
    time.sleep(0.3)
    assert contents(home.root) == {}
    client.call(tool, **WRITES[tool])


@pytest.mark.skipif(sys.platform != "linux", reason="Wine, like Windows and macOS, has no locale for file names")
def test_a_chinese_folder_works_under_an_ascii_locale(home):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    home.put("inner-life.toml", 'dir = "日记"\npersona_subdir = "人格"')
    home.put("人格/SOUL.md", "灵魂")
    home.put("日记/2026-10/2026-10-01.md", "## 09:00\n\n灯笼")
    for command, expected in (("export", "灯笼"), ("context", "灵魂"), ("doctor", "日记")):
        assert expected in run(command, "--workspace", home.workspace, env=ascii_only).stdout


def test_piped_output_keeps_chinese_under_a_western_code_page(home):
    western = {"PYTHONIOENCODING": "cp1252"}
    assert "小 wren" in home.run("doctor", env=western).stdout
    assert "灯笼.zip" in home.run("restore", "灯笼.zip", status=1, env=western).stderr


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("openclaw/memory 2/a.md", "memory 2 is a copy of memory"),
        ("openclaw/memory/daily (1)/a.md", "daily (1) is a copy of daily"),
        ("openclaw 2/SOUL.md", "openclaw 2 is a copy of openclaw"),
        (".life 2/WORLD.md", ".life 2 is a copy of .life"),
        ("inner-life 2.toml", "inner-life 2.toml is a copy of inner-life.toml"),
        ("../the diary/2026-10/.2026-10-09.md.icloud", "1 file is only in iCloud"),
    ],
)
def test_doctor_names_what_lies_in_the_folder_unread(home, name, complaint):
    home.put("openclaw/SOUL.md", "SOUL")
    home.run("doctor")
    home.put(os.path.normpath(home.workspace / name), "- Booked.")
    assert complaint in home.run("doctor", status=1).stdout
