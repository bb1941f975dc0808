"""What commit 38cc4e0 was the first to store still means what it meant: marks, reflections, lore, cards and chats."""

import json
import shutil
from datetime import datetime

import pytest
from record import CURRENT, INPUTS, OUTDATED

from support import ROOT, ZONE, assert_holds, contents, run

RELEASE = ROOT / "tests/data/released/38cc4e0"


@pytest.fixture(params=["in place", "from its backup"])
def mara(home, request):
    if request.param == "in place":
        shutil.copytree(RELEASE / "character", home.workspace, dirs_exist_ok=True)
    else:
        run("restore", RELEASE / "backup.zip", "--workspace", home.workspace)
    home.flags = ["--workspace", str(home.workspace)]
    home.now = datetime(2026, 10, 14, 18, tzinfo=ZONE)
    return home


def hits(client, query):
    return client.call("recall", query=query)["hits"]


def coming_up(mara, year, month, day):
    mara.now = datetime(year, month, day, 18, tzinfo=ZONE)
    briefing = mara.say(session_id=str(mara.now))
    return briefing.partition("Coming up")[2].partition("\n#")[0]


def test_the_briefing_has_the_persona_notes_reflections_and_constant_lore(mara):
    briefing = mara.say()
    for text in ("tide tables", "already decided", "called Sam", "walnuts", CURRENT, "ferry was late", "No cars are"):
        assert text in briefing
    assert "The year of the new lamp." in briefing
    assert "九月, a month of mending nets." in briefing
    for text in (OUTDATED, "samphire", "keeper left", "north cave", "The kettle isn't"):
        assert text not in briefing


def test_due_and_yearly_notes_come_up_on_their_days(mara):
    soon = coming_up(mara, 2026, 10, 14)
    assert "interview at the museum" in soon
    assert "给外婆寄月饼" in soon
    assert "mooring permit" not in soon
    assert "Their birthday" not in soon
    assert "Their birthday" in coming_up(mara, 2027, 3, 12)
    assert "她妈妈的生日" in coming_up(mara, 2027, 9, 13)  # The 15th of the eighth lunar month is 15 September.


def test_pins_hold_when_memory_outgrows_the_budget(mara):
    memory = (mara.workspace / "openclaw/MEMORY.md").read_text("utf-8")
    newer = [f"- Filler {number}. (noted 2026-11-20)\n" for number in range(1800)]
    mara.put("openclaw/MEMORY.md", "".join([*newer[:900], "\n", memory, *newer[900:]]))
    mara.now = datetime(2026, 11, 21, 18, tzinfo=ZONE)
    briefing = mara.say()
    assert "walnuts" in briefing
    assert "Thyroxine" in briefing
    assert "They keep bees" not in briefing


def test_recall_finds_each_kind_with_its_date(mara):
    client = mara.open(dir=None)
    for query, source, date, text in [
        ("坚果", "memory", "2026-10-14", "walnuts"),
        ("guesthouse", "memory", "2026-08-02", "Alfama"),
        ("samphire", "chat", "2026-05-29", "Sam: Shall we gather samphire on the mudflats?"),
        ("Wellingtons", "chat", "2026-05-29", "Mara: Only at low water. ## Bring Wellingtons."),
        ("风筝", "chat", "2026-06-02", "Sam: 我把风筝落在码头了。"),
        ("sourdough pears", "chat", "2025-01-31", "Sam: [Sourdough] My sourdough starter smells of pears."),
    ]:
        best = hits(client, query)[0]
        assert (best["source"], best["date"]) == (source, date)
        assert text in best["snippet"]
    assert "mending nets" in hits(client, "mending nets")[0]["snippet"]
    assert hits(client, "lighthouse")[0]["source"] == "lore"
    assert hits(client, "smugglers") == []


def test_a_replaced_note_stays_outdated_and_its_successor_can_be_corrected(mara):
    client = mara.open(dir=None)
    (old,) = hits(client, "Leeds")
    assert old["outdated"]
    (current,) = hits(client, "Whitby")
    client.call("persona_remember", text="They live in Hull.", replaces=current["ref"])
    assert [hit.get("outdated", False) for town in ("Leeds", "Whitby", "Hull") for hit in hits(client, town)] == [
        True,
        True,
        False,
    ]


def test_lore_arrives_by_its_keys(mara):
    mara.say()
    assert "keeper left" in mara.say("灯塔还亮吗？")
    assert "borrowed boats" not in mara.say("A postcard of the regatta")
    assert "borrowed boats" in mara.say("Two REGATTAS")
    assert "north cave" not in mara.say("Any smugglers?")


def test_the_card_is_exported_as_it_was(mara):
    mara.run("export", "--format", "card", "-o", file := mara.root / "Mara.json")
    recorded = json.loads((RELEASE / "surface.json").read_bytes())["card"]["data"]
    exported = json.loads(file.read_bytes())["data"]
    assert_holds(exported, {name: value for name, value in recorded.items() if not name.endswith("_date")})
    assert "Sam" not in file.read_text("utf-8")


def test_importing_the_same_files_again_adds_nothing(mara):
    before = contents(mara.workspace)
    for name in ("card.json", "lorebook.json", "tavern-chat.jsonl", "conversations.json"):
        mara.run("import", INPUTS / name)
    assert contents(mara.workspace) == before
