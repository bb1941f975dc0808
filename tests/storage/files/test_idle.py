"""The first call after a server has stopped watching."""

import os
import shutil
import sys
import threading
import time

import pytest

from inner_life.storage.files.tree import FileTree

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Wine, like Windows and macOS, has no inotify")


@pytest.fixture
def scans(monkeypatch):
    """Shortens the waits, and lists the scans that a call had to wait for."""
    for name, seconds in (("_STALE_SECONDS", 0.05), ("_SCAN_SECONDS", 0.1), ("_KEEP_SCANNING_SECONDS", 0.05)):
        monkeypatch.setattr(f"inner_life.storage.files.watch.{name}", seconds)
    monkeypatch.setattr("inner_life.storage.files.tree._WORTH_A_TRIPWIRE", 0)
    waited_for, scan = [], FileTree.scan

    def counted(tree):
        if threading.current_thread().name != "inner-life watch":
            waited_for.append(tree)
        return scan(tree)

    monkeypatch.setattr(FileTree, "scan", counted)
    return waited_for


def search_and_rest(client):
    before = set(threading.enumerate())
    found = client.snippets("heron egret")
    for thread in set(threading.enumerate()) - before:
        if thread.name == "inner-life watch":
            thread.join(20)
    time.sleep(0.06)
    return sorted(found)


def rested(home):
    """The first search makes the cache's folder, which is a change."""
    client = home.open()
    assert search_and_rest(client) == search_and_rest(client) == ["heron"]
    return client


@pytest.fixture
def page(home):
    return home.put(home.diary / "a/b/2026-09-01.md", "## 09:00\nheron")


@on_linux
def test_an_unchanged_diary_is_not_scanned(home, page, scans):
    client = rested(home)
    scans.clear()
    assert search_and_rest(client) == search_and_rest(client) == ["heron"]
    assert scans == []


def swap_the_diary(page):
    root = page.parents[2]
    shutil.copytree(root, root.with_name("new"))
    (root.with_name("new") / "a/b" / page.name).write_bytes(b"## 09:00\negret")
    root.rename(root.with_name("old"))
    root.with_name("new").rename(root)


def swap_the_folder_above(page):
    above = page.parents[3]
    above.rename(above.with_name("old"))
    page.parent.mkdir(parents=True)
    page.write_bytes(b"## 09:00\negret")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda page: page.write_bytes(b"## 09:00\negret"), ["egret"]),
        (lambda page: page.unlink(), []),
        (lambda page: page.with_name("2026-09-01 2.md").write_bytes(b"## 10:00\negret"), ["egret", "heron"]),
        (lambda page: page.parent.rename(page.parents[3] / "away"), []),
        pytest.param(swap_the_diary, ["egret"], marks=on_linux),
        pytest.param(swap_the_folder_above, ["egret"], marks=on_linux),
    ],
)
def test_a_change_made_while_idle_shows_in_the_next_call(home, page, scans, change, expected):
    client = rested(home)
    change(page)
    assert search_and_rest(client) == expected


@on_linux
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_change_through_another_name_shows_too(home, page, scans, link):
    page.rename(elsewhere := home.root / "elsewhere.md")
    link(elsewhere, page)
    client = rested(home)
    elsewhere.write_bytes(b"## 09:00\negret")
    assert search_and_rest(client) == ["egret"]


@on_linux
@pytest.mark.parametrize(("name", "value"), [("linux._LOCAL_FILE_SYSTEMS", set()), ("tripwire._OUR_SHARE", 0)])
def test_a_network_drive_or_a_small_allowance_of_watches_means_a_scan(home, page, scans, monkeypatch, name, value):
    monkeypatch.setattr(f"inner_life.storage.files.{name}", value)
    client = rested(home)
    scans.clear()
    assert search_and_rest(client) == ["heron"]
    assert scans


@on_linux
def test_only_one_server_spends_watches_on_a_diary(home, page, scans):
    clients = [rested(home), rested(home)]
    scans.clear()
    for client in clients:
        search_and_rest(client)
    assert len(set(scans)) == 1


def append_a_pin(file):
    with file.open("ab") as opened:
        opened.write(b"\n- Fears egrets (pinned)")


@on_linux
@pytest.mark.parametrize("name", ["2020-01-01.md", "people/noor.md"])
def test_unchanged_notes_are_not_scanned_and_a_pin_typed_among_them_arrives_at_once(home, scans, name):
    file = home.put(f"openclaw/memory/{name}", "- Saw a heron")
    client = home.open()
    time.sleep(0.03)  # A newer file is read again at each call.
    for _ in range(3):
        scans.clear()
        assert "heron" in client.text("wake_up")
    assert scans == []
    append_a_pin(file)
    assert "Fears egrets" in client.text("wake_up")
