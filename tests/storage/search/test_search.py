import shutil
import sqlite3
import threading
import time
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import SALT, deletes_open_files

ENTRIES = [
    "I saw the lanterns for the first time tonight.",
    "Running late, so no café.",
    "今天阿禾教我折灯笼，猫在旁边看。",
    "東京でラーメンを食べた。",
    "오늘 바다를 보았다.",
    "Ёлка стояла на площади.",
    "A seal 🦭 again.",
    "To be or not to be.",
    "Learning C++ and 100% lost.",
]


@pytest.fixture
def client(home):
    for day, text in enumerate(ENTRIES, 1):
        home.put_entries(f"2026-09-{day:02}", text)
    return home.open()


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("LANTERN", 0),
        ("When did I first see the lanterns?", 0),
        ("anter", 0),
        ("runs", 1),
        ("CAFE", 1),
        ("阿禾", 2),
        ("猫", 2),
        ("是谁教我折灯笼的？", 2),
        ("ラーメン", 3),
        ("바다", 4),
        ("елка", 5),
        ("🦭", 6),
        ("to be or not", 7),
        ("c++", 8),
        ("%", 8),
    ],
)
def test_the_best_hit(client, query, best):
    assert client.snippets(query)[0] == ENTRIES[best]


def test_mood_tags_and_filters(client):
    client.call("inner_write", text="Nothing much.", kind="sad", mood="wistful", tags=["harbour"])
    assert client.snippets("wistful") == client.snippets("harbour") == ["[wistful #harbour] Nothing much."]
    assert client.snippets("wistful", kind="joy") == client.snippets("wistful", to="yesterday") == []
    assert len(client.snippets("seal lanterns")) == 2
    assert client.snippets("seal lanterns", **{"from": "2026-09-02"}) == [ENTRIES[6]]


def test_verbatim_comes_first_and_fragments_last(home):
    verbatim = "A long walk past the red boats, " + "and on, " * 15 + "home."
    home.put_entries("2026-09-01", "Boat, red boat. Boats red.", verbatim, "bored boatswain", "An art class", "A party")
    client = home.open()
    assert client.snippets("red boats") == [verbatim, "Boat, red boat. Boats red."]
    assert client.snippets("art") == ["An art class"]


def test_the_snippet_shows_the_match_and_the_limit_is_lowered(home):
    home.put_entries("2026-09-01", "Straße ﬁne " * 200 + "the Heron stood " + "after " * 200, *["gull"] * 60)
    client = home.open()
    for query in ("heron", "where do herons stand?", "hero"):
        assert "Heron" in client.snippets(query)[0]
    assert len(client.snippets("gull", limit=500)) == 50


def test_no_query_is_syntax(home):
    home.put_entries("2026-09-01", "apple", "pear")
    client = home.open()
    syntax = st.sampled_from([*'"*^()-+:{},%_\\\x00', " AND ", " OR ", " NOT ", " NEAR(", " words:", " "])

    @given(st.lists(syntax).map("".join), st.text(max_size=50))
    def check(noise, anything):
        assert sorted(client.snippets(f"apple {noise[:200]} pear")) == ["apple", "pear"]
        assert set(client.snippets(f"?{anything}{noise[:200]}")) <= {"apple", "pear"}

    check()


def test_a_write_by_another_process_shows_in_the_next_call(home, client):
    other = home.spawn()
    for number in range(5):
        assert client.snippets(f"word{number}") == []
        other.call("inner_amend", text=f"word{number}", date="2026-09-01")
        assert len(client.snippets(f"word{number}")) == 1


@pytest.mark.slow
def test_changes_by_hand_show_within_five_seconds(home, client):
    assert client.snippets("lanterns seal")
    home.put_entries("2026-09-01", "I saw the kites.")
    assert client.texts("2026-09-01") == ["I saw the kites."]
    home.put(home.diary / "copied/in/2020-01-01.md", "An old heron.")
    (home.diary / "2026-09/2026-09-07.md").unlink()
    time.sleep(5)
    assert sorted(client.snippets("lanterns seal kites heron")) == ["An old heron.", "I saw the kites."]
    assert client.call("inner_stats")["entries"] == len(ENTRIES)


def ruin_the_middle(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (path.stat().st_size - 4096))


def drop_a_table(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("DROP TABLE documents")


@pytest.mark.parametrize(
    "ruin",
    [
        pytest.param(lambda path: shutil.rmtree(path.parent), marks=deletes_open_files),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"garbage" * 999),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        ruin_the_middle,
        drop_a_table,
    ],
)
def test_a_ruined_cache_heals(home, client, ruin):
    assert client.snippets("seal") == [ENTRIES[6]]
    ruin(next(home.diary.glob(".cache/*.sqlite3")))
    client.call("inner_write", text="seal")
    for server in (client, home.open()):
        assert server.snippets("seal") == ["seal", ENTRIES[6]]
        assert server.call("inner_stats")["entries"] == len(ENTRIES) + 1


def test_the_cache_holds_no_path_or_salt(home):
    home.put(home.diary / ".salt", SALT)
    home.put("openclaw/memory/trip.md", "lantern")
    client = home.open()
    client.call("inner_write", text="lantern")
    assert len(client.snippets("lantern", "recall")) == 2
    cached = b"".join(path.read_bytes() for path in home.diary.glob(".cache/*"))
    assert b"lantern" in cached
    assert not [secret for secret in (SALT, "13b2ec", "the diary", "openclaw") if secret.encode() in cached]


def test_the_first_build_waits_for_a_question_and_reports_progress(home):
    for day in range(60):
        home.put_entries(str(date(2026, 1, 1) + timedelta(days=day)), "gull")
    time.sleep(0.05)  # A file this new is read again.
    client, reports = home.spawn(), []

    async def note(done, total, _):
        reports.append((done, total))

    client.do("list_tools")
    assert not (home.diary / ".cache").exists()
    client.do("call_tool", "inner_search", {"query": "gull"}, progress_callback=note)
    assert (reports[0], reports[-1]) == ((0, 60), (60, 60))
    reports.clear()
    home.spawn().do("call_tool", "inner_search", {"query": "gull"}, progress_callback=note)
    assert reports == []


def test_an_idle_server_stops_watching(client, monkeypatch):
    """The watcher's pause lasts until we have found its thread, and by then it has been idle for too long."""
    found = threading.Event()
    clock = SimpleNamespace(time=time.time, monotonic=time.monotonic, sleep=lambda seconds: found.wait())
    monkeypatch.setattr("inner_life.storage.files.watch.time", clock)
    monkeypatch.setattr("inner_life.storage.files.watch._KEEP_SCANNING_SECONDS", 0)
    before = set(threading.enumerate())
    client.snippets("seal")
    (watcher,) = [thread for thread in set(threading.enumerate()) - before if thread.name == "inner-life watch"]
    found.set()
    watcher.join(60)
    assert not watcher.is_alive()


def test_a_file_that_only_another_server_saw_is_forgotten_once_deleted(home, client, monkeypatch):
    monkeypatch.setattr("inner_life.storage.search.index._COMPARE_SECONDS", 0)
    assert client.snippets("pelican") == []
    page = home.put_entries("2020-01-01", "pelican")
    assert home.open().snippets("pelican") == ["pelican"]
    page.unlink()
    assert client.snippets("pelican") == []


@pytest.mark.parametrize("mark", ["‼️", "？", "…"])
def test_marks_that_folding_respells_are_found(home, mark):
    home.put_entries("2026-09-01", f"真的{mark}", "plain")
    assert home.open().snippets(mark) == [f"真的{mark}"]
