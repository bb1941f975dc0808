import json
import re
import stat
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inner_life.server.character import Character
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from inner_life.storage.problems import Refusal
from support import SALT, ZONE, needs_links, needs_modes

CLEAN = (
    "# 2026-10-01\n\n## 08:40 · diary · sleepy · #harbour #雾\n\nThe ferry was late.\n\nI counted gulls.\n\n"
    "## 21:05 · joy\n\nIt came.\n"
)
HEADER_LIKE = [
    "## 12:30 · joy",
    "**12:30**（sad）",
    "** 9:05 **",
    "##\tx",
    "\\",
    "# 2026-10-14",
    "\n",
    "\r",
    "\u2028",
    "·",
    "#",
]
awkward = st.lists(st.sampled_from([*HEADER_LIKE, " ", "\ufeff", "\x00"]) | st.text(max_size=6), max_size=12).map(
    "".join
)


def test_the_files_are_as_the_plugin_writes_them(home):
    home.put(home.diary / ".salt", f"{SALT}\n")
    client = home.open()
    client.call("inner_write", text="The ferry was late.", mood="sleepy", tags=["harbour", "fog"])
    client.call("inner_amend", text="I was early.", reason="checked\nthe timetable")
    page = home.diary / "e935/13b2ec/2026-10-14.md"
    assert page.read_bytes().decode() == (
        "# 2026-10-14\n\n## 12:00 · diary · sleepy · #harbour #fog\n\nThe ferry was late.\n\n"
        "## 12:00 · amend\n\n〔correction〕checked the timetable\n\nI was early.\n\n"
    )
    rows = [json.loads(line) for line in (home.diary / ".index.jsonl").read_bytes().splitlines()]
    assert rows == client.call("inner_recent")["entries"][::-1]
    assert list(rows[0]) == ["date", "kind", "mood", "tags", "head", "bytes", "at"]


@needs_modes
def test_a_new_diary_is_private_and_ignored_by_git_inside_a_workspace(home):
    client = home.open(dir=str(diary := home.workspace / ".diary"))
    client.call("inner_write", text="x")
    client.call("recall", query="x")
    assert re.fullmatch("[0-9a-f]{32}\n", (diary / ".salt").read_text("ascii"))
    assert (diary / ".gitignore").read_text("ascii") == "*\n"
    for path in (diary, *diary.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_any_text_comes_back_as_one_entry(home):
    client = home.open()

    @given(text=awkward, mood=awkward, tags=st.lists(awkward, max_size=10))
    @example(text="\\## 12:30\n\\\\**12:30**", mood="#a · b", tags=["a b", "#", "c·d"])
    def check(text, mood, tags):
        expected = re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", re.sub("\r\n?", "\n", text)).strip()
        if not expected:
            assert "blank" in client.refused("inner_write", text=text)
            return
        home.now += timedelta(days=1)
        receipt = client.call("inner_write", text=text, mood=mood, tags=tags)
        client.call("inner_write", text="next")
        first, second = client.call("inner_read")["entries"]
        assert (first["text"], first["mood"], first["tags"]) == (expected, receipt["mood"], receipt["tags"])
        assert second["text"] == "next"
        stored = Path(client.call("inner_find")["path"]).read_bytes().decode()
        assert len(re.findall(r"(?:^|[\n\u2028])(?:##[ \t]|\*\*\s*\d+:\d\d\s*\*\*)", stored)) == 2

    check()


def test_a_long_body_is_cut_between_characters_and_goes_on(home):
    client = home.open(max_bytes=10)
    receipt = client.call("inner_write", text="灯笼灯笼灯笼")
    assert (receipt["truncated"], receipt["bytes"], receipt["chars"], receipt["entries"]) == (True, 9, 3, 2)
    assert client.texts() == ["灯笼灯", "笼灯笼"]


@pytest.mark.parametrize("tool", ["inner_write", "inner_amend"])
@pytest.mark.parametrize("text", ["灯" * 2699 + "尾", "🏮" * 5000 + "尾", "x" * 8000 + "## 12:30 尾"], ids=len)
def test_no_part_of_a_long_text_is_lost(home, tool, text):
    client = home.open()
    assert "entries" not in client.call("inner_write", text="short")
    assert "Nothing was lost" in client.call(tool, text=text)["hint"]
    pieces = client.texts()[1:]
    assert "".join(pieces).removeprefix("〔correction〕\n\n") == text
    assert max(len(piece.encode()) for piece in pieces) <= 8000
    assert len((home.diary / ".index.jsonl").read_bytes().splitlines()) == len(pieces) + 1
    assert len(client.snippets("尾")) == 1


def test_a_text_that_would_overfill_the_day_is_refused_whole(home):
    client = home.open(max_bytes=4)
    assert "10,000 entries" in client.refused("inner_write", text="x" * 40_001)
    assert client.texts() == []


def test_an_entry_can_be_filed_under_an_earlier_day_and_the_last_ones_read(home):
    home.put_entries("2026-10-01", "first", "second")
    client = home.open()
    client.call("inner_write", text="today")
    settings = load_settings({"workspace": str(home.workspace), "dir": str(home.diary)})
    diary = Character(settings, Clock(ZONE, lambda: home.now)).diary
    yesterday = date(2026, 10, 13)
    diary.write("late", kind="diary", mood="", tags=[], day=yesterday)
    assert [(each["at"], each["text"]) for each in client.call("inner_read", date="yesterday")["entries"]] == [
        ("23:59", "late")
    ]
    assert [each.entry.text for each in diary.last_entries(2)] == ["late", "today"]
    assert [each.entry.text for each in diary.last_entries(2, until=yesterday)] == ["second", "late"]
    with pytest.raises(Refusal):
        diary.write("soon", kind="diary", mood="", tags=[], day=date(2026, 10, 15))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        "\n\n" + CLEAN + "\n\n",
        CLEAN.replace("#雾\n\n", "#雾\n"),
        CLEAN.replace("diary", "Diary").replace("joy", "JOY"),
        CLEAN.replace("08:40", "8:40").replace("21:05", "9:05 pm"),
        CLEAN.replace("2026-10-01", "2026年10月1日"),
    ],
)
@pytest.mark.parametrize("name", ["2026-10-02.md", "2026-10-2.MD"])
def test_a_day_as_people_save_it(home, saved, name):
    home.put_day("2026-10-01", CLEAN)
    home.put(home.diary / "moved" / name, saved.replace("-01", "-02").replace("1日", "2日"))
    client = home.open()
    clean = client.call("inner_read", date="2026-10-01")["entries"]
    assert len(clean) == 2
    assert client.call("inner_read", date="2026-10-02")["entries"] == clean


def test_older_and_odd_headers_hide_nothing(home):
    home.put_day(
        "2026-10-01",
        "# 2026-10-01\nLoose words\n**18:32**（calm (very)）one\n** 18:40 **(odd)\ntwo\n## Shopping\n"
        "**19:00**\nthree\n## 20:00 · dream · #x\nfour",
    )
    entries = home.open().call("inner_read", date="2026-10-01")["entries"]
    assert [(entry["at"], entry["kind"], entry["mood"], entry["text"]) for entry in entries] == [
        ("00:00", "note", "", "Loose words"),
        ("18:32", "diary", "calm (very)", "one"),
        ("18:40", "diary", "odd", "two\n## Shopping"),
        ("19:00", "diary", "", "three"),
        ("20:00", "note", "", "four"),
    ]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named(home, encoding):
    home.put_day("2026-10-01", "## 08:00\n灯笼".encode(encoding))
    client = home.open()
    for result in (
        client.call("inner_read", date="2026-10-01"),
        client.call("inner_stats"),
        client.call("inner_export"),
    ):
        assert "Save it as UTF-8" in result["problems"][0]


def test_changing_the_layout_or_losing_the_salt_hides_nothing(home):
    for number, hidden in enumerate(("true", "false", "true")):
        home.now += timedelta(minutes=1)
        home.open(hidden=hidden).call("inner_write", text=f"entry {number}")
        (home.diary / ".salt").unlink(missing_ok=True)
    (home.diary / ".index.jsonl").unlink()
    client = home.open()
    assert client.texts() == ["entry 0", "entry 1", "entry 2"]
    assert (client.call("inner_stats")["days"], client.call("inner_recent")["count"]) == (1, 3)


def test_amending_needs_a_written_day(home):
    home.put_entries("2026-10-01", "first")
    client = home.open()
    assert "Nothing was written on 2026-10-02" in client.refused("inner_amend", text="x", date="2026-10-02")
    assert client.call("inner_read", date="2026-10-02")["empty"] is True
    client.call("inner_amend", text="second", date="2026-10-01")
    assert client.texts("2026-10-01") == ["first", "〔correction〕\n\nsecond"]


def test_a_hit_shows_its_later_correction(home):
    client = home.open()
    client.call("inner_write", text="Ferro stole the lantern.")
    client.call("inner_amend", text="He only borrowed it.")
    (hit,) = client.call("inner_search", query="stole")["hits"]
    assert hit["amended"] == ["〔correction〕 He only borrowed it."]


def test_recent_and_the_streak(home):
    for day in (7, 8, 12, 13):
        home.put_entries(f"2026-10-{day:02}", f"day {day}", "x" * 61)
    client = home.open()
    heads = [entry["head"] for entry in client.call("inner_recent", limit=999)["entries"]]
    assert heads == [head for day in (13, 12, 8) for head in ("x" * 60 + "…", f"day {day}")]
    assert client.call("inner_recent", days=0)["count"] == 0
    assert client.call("inner_recent", days=10**30)["count"] == 8
    assert [client.call("inner_stats")[field] for field in ("streak", "wroteToday")] == [2, False]
    client.call("inner_write", text="today")
    assert [client.call("inner_stats")[field] for field in ("streak", "wroteToday")] == [3, True]


def test_export_pages_through_whole_days(home):
    for day in range(1, 8):
        home.put_entries(f"2026-10-0{day}", "x" * 100_000)
    client = home.open()
    pages = [client.call("inner_export")]
    while "next" in pages[-1]:
        pages.append(client.call("inner_export", **{"from": pages[-1]["next"]}))
    assert [page["days"] for page in pages] == [3, 3, 1]
    assert client.text("inner_export").index('"next"') < 100


def test_the_index_keeps_the_newest_rows(home):
    client = home.open(index_limit=8)
    for number in range(40):
        client.call("inner_write", text=str(number))
        rows = (home.diary / ".index.jsonl").read_bytes().splitlines()
        assert min(number + 1, 8) <= len(rows) <= 10
        assert json.loads(rows[-1])["head"] == str(number)
    assert client.call("inner_stats")["entries"] == 40


@needs_links
def test_a_link_to_an_unplugged_drive_is_not_an_empty_diary(home):
    page = home.put_entries("2026-10-01", "x")
    page.unlink()
    page.symlink_to(home.root / "unplugged")
    assert "can't be read" in home.open().refused("inner_read", date="2026-10-01")
    client = home.open(dir=str(page))
    assert "can't be listed" in client.refused("inner_read")
    assert "link to a missing one" in client.refused("inner_write", text="x")


def test_the_briefing_knows_of_todays_page_without_the_salt(home):
    client = home.open()
    client.call("inner_write", text="x")
    (home.diary / ".salt").unlink()
    assert "You have written in your diary today" in client.text("wake_up")


def test_an_amendment_is_marked_in_the_characters_language(home):
    client = home.open(language="zh")
    client.call("inner_write", text="晚点了")
    client.call("inner_amend", text="没晚点", reason="查了时刻表")
    assert client.texts()[-1] == "〔更正〕查了时刻表\n\n没晚点"
