"""What happens to a cache over years: it is synced back, held by a stopped server, and told to forget."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import psutil
import pytest

from inner_life.server.character import Character
from inner_life.server.doctor.repair import rebuild
from inner_life.server.settings import load_settings
from inner_life.storage.files.database import DisposableDatabase
from inner_life.storage.state.folder import state_folder
from support import EVERY_TOOLSET, ZONE, deletes_open_files, newest_process


def quietly(done, total):
    pass


def settle():
    time.sleep(0.03)  # A newer file is read again at each call, which would hide a stale cache.


def character_of(home):
    flags = {"workspace": str(home.workspace), "dir": str(home.diary), "timezone": ZONE.key}
    return Character(load_settings({**flags, "toolsets": EVERY_TOOLSET}))


def cache_of(home):
    return next(home.diary.glob(".cache/diary-*.sqlite3"))


def files_holding(folder, word):
    return [path.name for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


@pytest.fixture
def as_on_windows(monkeypatch):
    """There, a file that a server has open can't be deleted."""
    unlink = Path.unlink

    def refuse(path, missing_ok=False):
        if path.suffix == ".sqlite3" and str(path) in [file.path for file in psutil.Process().open_files()]:
            raise PermissionError(13, "The file is in use")
        unlink(path, missing_ok=missing_ok)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "unlink", refuse)


@pytest.mark.parametrize(
    "put_back",
    [
        shutil.copyfile,
        pytest.param(os.replace, marks=deletes_open_files),
    ],
)
def test_an_older_cache_that_is_synced_back_changes_no_answer(home, tmp_path, put_back):
    home.put_entries("2026-09-01", "heron")
    client = home.open()
    assert client.snippets("heron") == ["heron"]
    shutil.copyfile(cache_of(home), older := tmp_path / "older")
    client.call("inner_amend", text="pelican", date="2026-09-01")
    settle()
    assert len(client.snippets("pelican")) == 1
    put_back(older, cache_of(home))
    assert len(client.snippets("pelican")) == 1
    assert client.call("inner_stats")["entries"] == 2


@pytest.mark.parametrize("system", ["", "as_on_windows"])
def test_erased_text_stays_gone_after_a_repair_under_a_running_server(home, request, system):
    if system:
        request.getfixturevalue(system)
    home.put_entries("2026-09-01", "heron", "quokka")
    settle()
    client = home.open()
    assert client.snippets("quokka") == ["quokka"]
    home.put_entries("2026-09-01", "heron", "plover")
    settle()
    rebuild(character_of(home), quietly)
    assert client.snippets("quokka") == []
    assert files_holding(home.diary, "quokka") == []


def test_a_repair_deletes_our_files_and_their_copies_and_no_others(home):
    home.put_entries("2026-09-01", "heron")
    ours = [
        ".cache/diary-1.sqlite3",
        ".cache/diary-2.sqlite3-journal",
        ".cache/diary-2 (Wren's conflicted copy 2026-10-15).sqlite3",
        ".cache/diary-2-study.sqlite3",
        ".cache/recall-0123456789abcdef-2.sync-conflict-20261015-080000-ABCDEFG.sqlite3",
        ".cache 2/diary-2.sqlite3",
        ".index.sync-conflict-20261015-080000-ABCDEFG.jsonl",
        ".index 2.jsonl",
    ]
    theirs = [".cache/x.sqlite3", ".cache/diary-2024.sqlite3", ".cache/recall-notes.sqlite3", ".cache/diary-2.txt"]
    for name in ours:
        home.put(home.diary / name, "quokka")
    for name in theirs:
        home.put(home.diary / name, "mine")
    home.run("doctor", "--fix")
    assert files_holding(home.diary, "quokka") == []
    assert [(home.diary / name).read_bytes() for name in theirs] == [b"mine"] * len(theirs)


def test_a_repair_leaves_a_file_that_stands_in_the_caches_place(home):
    home.put_entries("2026-09-01", "heron")
    file = home.put(home.diary / ".cache", "mine")
    home.run("doctor", "--fix")
    assert file.read_bytes() == b"mine"
    assert home.open().snippets("heron") == ["heron"]


@pytest.mark.parametrize("system", ["", "as_on_windows"])
def test_erasing_traces_leaves_no_deleted_word_in_any_recall_cache(home, request, system):
    if system:
        request.getfixturevalue(system)
    for number in range(40):
        home.put(f"openclaw/memory/note-{number}.md", f"gull number{number} " * 30)
    home.put("openclaw/memory/old/secret.md", "A heron.\n\n" + "Zzyzxquokkas 鼹鼠 " * 400)
    servers = [home.open(), home.open(toolsets="diary,memory")]
    for server in servers:
        assert server.snippets("zzyzxquokkas", "recall")
    cache = home.diary / ".cache"
    home.put(cache / "recall-0123456789abcdef-1 2.sqlite3", "zzyzxquokkas")
    index = character_of(home).recall_index
    index.catch_up()
    home.put("openclaw/memory/old/secret.md", "A heron.")
    index.erase_traces()
    assert files_holding(cache, "yzxquokk") == files_holding(cache, "鼹") == []
    assert len(files_holding(cache, "number39")) == 1
    for server in servers:
        assert server.snippets("zzyzxquokkas", "recall") == []
        assert server.snippets("heron", "recall") == ["A heron."]


def test_erasing_traces_does_not_depend_on_a_stopped_server(home, monkeypatch):
    monkeypatch.setattr("inner_life.storage.search.index._WAIT_SECONDS", 0.05)
    home.put("openclaw/MEMORY.md", "quokka")
    home.open().call("recall", query="quokka")
    assert files_holding(home.diary, "quokka")
    with closing(sqlite3.connect(next(home.diary.glob(".cache/recall-*")))) as stopped:
        stopped.execute("BEGIN IMMEDIATE")
        home.put("openclaw/MEMORY.md", "heron")
        character_of(home).recall_index.erase_traces()
        assert files_holding(home.diary, "quokka") == []


@pytest.mark.parametrize("hold", ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_a_cache_that_a_stopped_server_holds_is_done_without_until_it_is_free(home, monkeypatch, hold):
    monkeypatch.setattr("inner_life.storage.search.index._WAIT_SECONDS", 0.05)
    home.put_entries("2026-09-01", "heron")
    client = home.open()
    assert client.snippets("heron") == ["heron"]
    with closing(sqlite3.connect(cache_of(home))) as stopped:
        stopped.execute(hold)
        client.call("inner_write", text="pelican")
        assert sorted(client.snippets("heron pelican")) == ["heron", "pelican"]
    assert files_holding(home.diary / ".cache", "heron") == [cache_of(home).name]
    assert client.snippets("pelican") == ["pelican"]
    assert files_holding(home.diary / ".cache", "pelican") == [cache_of(home).name]


def test_a_search_is_answered_while_another_server_is_suspended_in_its_build(home):
    for day in range(300):
        home.put_entries(str(date(2025, 1, 1) + timedelta(days=day)), *[f"gull number{day} " * 20] * 10)
    builder = home.spawn()
    process = newest_process()
    other = home.open()
    building = builder.portal.start_task_soon(builder.client.call_tool, "inner_stats", {})
    while not building.done():
        process.suspend()
        time.sleep(0.01)
        if any(home.diary.glob(".cache/*-journal")):  # It is in the middle of a write.
            break
        process.resume()
        time.sleep(0.01)
    assert not building.done()
    try:
        result = other.portal.start_task_soon(other.client.call_tool, "inner_stats", {}).result(timeout=20)
    finally:
        process.resume()
    assert result.structured_content["entries"] == building.result().structured_content["entries"] == 3000


@pytest.mark.parametrize("hold", ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_the_hook_does_without_a_state_file_that_is_locked(home, hold):
    home.put("openclaw/SOUL.md", "A ferry pilot.")
    assert "A ferry pilot." in home.hook()
    with closing(sqlite3.connect(state_folder() / "conversations.sqlite3")) as stopped:
        stopped.execute(hold)
        assert "A ferry pilot." in home.hook(session_id="s2")
    assert home.hook() == ""


@pytest.fixture
def stored(tmp_path):
    with closing(DisposableDatabase(tmp_path / "x.sqlite3", wait_seconds=0.01, durable=False)) as database:
        database.run(lambda connection: connection.execute("CREATE TABLE kept (word TEXT PRIMARY KEY)").close())
        yield database


def tables_in(connection):
    return [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


@pytest.mark.parametrize(
    "mistake", ["SELEKT 1", "SELECT ?", "SELECT zeroblob(2e9)", "INSERT INTO kept VALUES ('a'), ('a')"]
)
def test_a_failed_statement_is_not_corruption(stored, mistake):
    with pytest.raises(sqlite3.Error):
        stored.run(lambda connection: connection.execute(mistake))
    assert stored.run(tables_in) == ["kept"]


@pytest.mark.parametrize("code", [sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PROTOCOL])
def test_a_passing_fault_of_the_disk_is_not_corruption(stored, code):
    faults = [sqlite3.OperationalError("fault")]
    faults[0].sqlite_errorcode = code

    def work(connection):
        if faults:
            raise faults.pop()
        return tables_in(connection)

    assert stored.run(work) == ["kept"]


def test_a_locked_file_is_waited_for_once(stored, tmp_path):
    waits = []

    def work(connection):
        waits.append(bool(connection.execute("PRAGMA database_list").fetchone()[2]))
        with connection:
            connection.execute("BEGIN IMMEDIATE")

    with closing(sqlite3.connect(tmp_path / "x.sqlite3")) as stopped:
        stopped.execute("BEGIN IMMEDIATE")
        stored.run(work)
        stored.run(work)
    assert waits.count(True) == 1
    assert stored.run(tables_in) == ["kept"]
