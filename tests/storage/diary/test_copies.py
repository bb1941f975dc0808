"""A day that a sync service has split into several files."""

import pytest

from support import contents

SHARED = "# 2026-10-01\n\n## 08:00 · diary\n\nFog.\n\n## 08:00 · diary\n\nFog.\n\n"


def entry(at, text, kind="diary"):
    return f"## {at} · {kind}\n\n{text}\n\n"


@pytest.mark.parametrize(
    "name",
    [
        "2026-10/2026-10-01.sync-conflict-20261015-080000-ABCDEFG.md",
        "2026-10/2026-10-01 2.md",
        "2026-10/2026-10-01 (阿禾 的冲突副本 2026-10-15).md",
        "2026-10/2026-10-01-STUDY.md",
        "2026-10 2/2026-10-01.md",
    ],
)
def test_a_copy_reads_as_part_of_its_day_with_each_shared_entry_once(home, name):
    page = home.put_day("2026-10-01", SHARED + entry("09:00", "Heron.") + entry("11:00", "Gull."))
    home.put(home.diary / name, (SHARED + entry("10:00", "Seal.")).replace("\n", "\r\n"))
    client = home.open()
    assert client.texts("2026-10-01") == ["Fog.", "Fog.", "Heron.", "Seal.", "Gull."]
    assert client.snippets("seal") == ["Seal."]
    assert [client.call("inner_stats")[field] for field in ("entries", "days")] == [5, 1]
    assert client.call("inner_export")["markdown"].count("Fog.") == 2
    assert client.call("inner_find", date="2026-10-01")["path"] == str(page)


def test_a_copy_that_is_left_alone_is_still_the_day(home):
    home.put(home.diary / "2026-10/2026-10-14 (1).md", entry("08:00", "Fog."))
    client = home.open(hidden="false")
    assert client.texts() == ["Fog."]
    assert "You have written in your diary today" in client.text("wake_up")


def test_a_note_with_a_date_in_its_name_is_no_copy(home):
    home.put(home.diary / "2026-10/2026-10-01-trip.md", "Packing list")
    assert home.open().texts("2026-10-01") == []


def test_a_correction_from_a_later_day_comes_last_and_one_from_the_same_day_keeps_its_place(home):
    corrected = entry("09:00", "a") + entry("09:30", "b", "amend") + entry("10:00", "c") + entry("07:00", "e", "amend")
    home.put_day("2026-10-01", corrected)
    home.put(home.diary / "2026-10/2026-10-01 2.md", entry("09:00", "a") + entry("11:00", "d"))
    assert home.open().texts("2026-10-01") == list("abcde")


@pytest.mark.parametrize("index", ["kept", "deleted", "ruined"])
@pytest.mark.parametrize("salt", [None, "another"])
def test_the_briefing_knows_of_todays_page_under_any_salt(home, salt, index):
    client = home.open()
    home.put("openclaw/SOUL.md", "Wren")
    home.put_entries("2020-01-01", "old")
    client.call("inner_amend", text="x", date="2020-01-01")
    assert "still blank" in home.hook(session_id="before")
    client.call("inner_write", text="x")
    (home.diary / ".salt").unlink()
    if salt:
        home.put(home.diary / ".salt", salt)
        client.call("inner_amend", text="y", date="2020-01-01")
    if index != "kept":
        home.put(home.diary / ".index.jsonl", "garbage" if index == "ruined" else "")
    assert "You have written in your diary today" in home.hook()


def test_finding_a_day_creates_nothing_and_tells_the_truth(home):
    client = home.open()
    place = client.call("inner_find")
    assert (place["exists"], home.diary.exists()) == (False, False)
    client.call("inner_write", text="x")
    assert client.call("inner_find") == place | {"exists": True}
    (home.diary / ".salt").unlink()
    before = contents(home.root)
    assert home.open().call("inner_find")["path"] == place["path"]
    assert not home.open().call("inner_find", date="yesterday")["exists"]
    assert contents(home.root) == before
