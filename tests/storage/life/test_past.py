"""Milestones, reflections, intentions that are done and events that are taken out."""

import json
from datetime import timedelta

import pytest

from support import contents

DAY = 24


def test_milestones(home):
    for number in range(3, 22):
        home.happen(f"great{number}", DAY * (900 - number), importance="5", impact=f"IMPACT {number}")
    for name, days, importance in (("faded", 31, 4), ("fresh", 29, 4), ("small", 5, 3), ("future", -1, 5)):
        home.happen(name, DAY * days, importance=importance)
    client = home.open()
    brief, briefing = client.call("world_brief"), client.text("wake_up")
    expected = [*(f"great{number}" for number in range(3, 22)), "fresh"]
    assert [each["eventId"] for each in brief["milestones"]] == expected
    assert (brief["milestones"][0]["impact"], "override the setting (WORLD.md)" in brief["guidance"]) == (
        "IMPACT 3",
        True,
    )
    assert [name for name in (*expected, "faded", "small", "future") if f"of {name}**" in briefing] == expected[-6:-1]
    assert "IMPACT 21" in briefing


def test_importance_counts_before_recency(home):
    home.happen("wedding", DAY * 400, importance=5, impact="x" * 200)
    for number in range(25):
        home.happen(f"fair{number}", DAY * 2 + number, importance=4, impact="x" * 200)
    for budget in (11_000, 1200):
        briefing = home.open(budget=budget).text("wake_up")
        assert ("of wedding" in briefing, briefing.count("of fair") <= 4) == (True, True)
    for budget in (11_000, 4000):
        assert home.open(budget=budget).call("world_brief")["milestones"][0]["eventId"] == "wedding"


def test_an_old_milestone_written_or_changed_later_is_found(home):
    for days in range(2, 420):
        home.happen(f"e{days}", DAY * days, importance=1)
    client = home.open()
    assert client.call("world_brief")["milestones"] == []
    day = f"{home.now - timedelta(days=419):%Y-%m-%d}"
    (event,) = home.open().call("world_write_day", date=day, events=[{"time": "08:00", "title": "t", "importance": 5}])[
        "ids"
    ]
    home.happen("by hand", DAY * 100, importance=5)
    assert [each["eventId"] for each in client.call("world_brief")["milestones"]] == [event, "by hand"]
    client.call("world_remove_event", eventId=event)
    assert "by hand" in (briefing := home.say())
    assert "**t**" not in briefing


def test_an_action_that_is_done_is_no_intention(home):
    for name in "abc":
        home.happen(name, react={"action": f"Do {name}"})
    client = home.open()

    def intentions():
        return [each["action"] for each in client.call("world_brief")["openIntentions"]]

    client.call("life_react", eventId="a", done=True)
    client.call("life_react", eventId="b", action="Did b", done="true")
    assert intentions() == ["Do c"]
    assert "You did: Did b" in client.text("wake_up")
    client.call("life_react", eventId="a", feeling="glad")
    client.call("life_react", eventId="b", action="Do more")
    assert intentions() == ["Do more", "Do c"]


@pytest.mark.parametrize("as_list", [False, True])
def test_a_removed_event_is_kept_aside_and_seen_nowhere(home, as_list):
    wrong = {"id": "evt-261014-002", "time": "08:00", "title": "DRAGON", "actors": ["DRAGON"], "importance": 5}
    events = [{"id": "evt-261014-001", "time": "07:00", "title": "Tea"}, wrong | {"react": {"action": "DRAGON"}}]
    path = home.put(".life/261014/events.json", json.dumps(events if as_list else {"events": events}, indent=2))
    home.happen("later", -DAY)
    client = home.open()
    assert client.snippets("dragon", "recall")
    assert "DRAGON" in home.say()
    client.call("world_remove_event", eventId=wrong["id"])

    said = [client.text(tool) for tool in ("wake_up", "life_context", "world_brief")]
    said += [client.text("recall", query="tea dragon"), client.read("life://window"), news := home.say("dragon")]
    assert [text for text in said if "DRAGON" in text or wrong["id"] in text] == []
    assert ("2026-10-14 08:00 was taken out" in news, home.say()) == (True, "")
    assert json.loads(path.read_bytes()) == {"events": events[:1], "removed": events[1:]}
    assert client.call("world_write_day", events=[{"time": "09:00", "title": "Toast"}])["ids"] == ["evt-261014-003"]
    for gone in (wrong["id"], "later"):
        assert "has happened yet" in client.refused("world_remove_event", eventId=gone)


def test_the_narrator_is_guided_over_a_long_gap(home):
    home.happen("old", DAY * 7)
    client = home.open()
    assert "longer gap" not in client.call("world_brief")["guidance"]
    home.now += timedelta(days=20)
    assert "the 20 days before 2026-10-28 were never written" in client.call("world_brief")["guidance"]


def test_reflections_fall_due_and_become_the_story(home):
    home.put_entries("2026-09-10", "DIARY")
    home.put("openclaw/memory/2025-12-02.md", "A winter note.")
    home.put("openclaw/MEMORY.md", "- PINNED (noted 2026-09-03, pinned)\n- OCTOBER (noted 2026-10-03)")
    for days in range(14, 44):
        for number in range(4):
            home.happen(f"e{days}-{number}", DAY * days + number, description="x" * 200, importance=1)
    home.happen("great", DAY * 30, importance=5, react={"feeling": "AWED"})
    client = home.open()
    assert "A reflection on 2026-09 is due" in client.text("wake_up")

    text = client.text("reflect_brief")
    brief = json.loads(text)
    assert (brief["period"], brief["events"][0]["react"], brief["notes"][0]["text"]) == (
        "2026-09",
        {"feeling": "AWED"},
        "PINNED",
    )
    assert (brief["more"] > 50, "DIARY" in text, "OCTOBER" in text, 10_000 < len(text) <= 11_000) == (
        True,
        False,
        False,
        True,
    )
    for period in ("2026-09", "2025-12", "2025"):
        assert client.call("reflect_brief")["period"] == period
        assert client.call("reflect_write", period=period, text=f"STORY of {period}")["file"].startswith("memory/")
    assert client.call("reflect_brief")["period"] is None
    earlier = client.call("reflect_brief", period=2025)["reflections"]
    assert {"period": "2025-12", "text": "STORY of 2025-12"} in earlier
    briefing = client.text("wake_up")
    assert (briefing.count("STORY"), "is due" in briefing) == (3, False)
    assert "STORY" not in home.open(audience="shared").text("wake_up")

    client.call("reflect_write", period="2026年9月", text="Second thoughts")
    assert client.text("wake_up").count("STORY") == 2
    assert client.call("recall", query="story of 2026-09")["hits"][-1]["outdated"]


def test_a_reflection_needs_a_finished_period_and_a_short_text(home):
    client = home.open()
    for period, message in (
        ("2026-10", "isn't over"),
        ("2026", "isn't over"),
        ("2026-13", "neither"),
        ("../x", "neither"),
    ):
        assert message in client.refused("reflect_write", period=period, text="x")
        assert message in client.refused("reflect_brief", period=period)
    assert "1,500" in client.refused("reflect_write", period="2025", text="灯" * 1501)
    assert contents(home.workspace) == {}


def test_the_story_does_not_grow(home):
    client, sizes = home.open(budget=200_000), []
    for year in range(2025, 2010, -1):
        for period in (f"{year}", f"{year}-06"):
            client.call("reflect_write", period=period, text="灯" * 1500)
        sizes.append(len((briefing := client.text("wake_up")).encode()))
    assert 5000 < min(sizes) <= max(sizes) < 6500
    assert all(f"- {period}: 灯" in briefing for period in ("2011", "2025", "2025-06"))


def test_milestones_that_do_not_fit_are_counted(home):
    home.put(".life/WORLD.md", "镇" * 3200)
    for number in range(25):
        home.happen(
            f"m{number}", hours_ago=24 * number + 1, importance=5, impact="变" * 80, react={"action": "做" * 20}
        )
    assert len(home.open().call("world_brief")["milestones"]) == 20
    text = home.open(budget=4500).text("world_brief")
    brief = json.loads(text)
    assert (len(text.encode()) <= 4500, len(brief["milestones"]) + brief["moreMilestones"]) == (True, 20)
