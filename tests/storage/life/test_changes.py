"""What a change to the life keeps, and what it hides."""

import json
import os
from datetime import timedelta

import pytest

from inner_life.storage.life import changes
from inner_life.storage.life.editing import DayEdit
from support import contents, needs_links


@pytest.mark.parametrize("as_list", [False, True])
def test_a_replaced_reaction_is_kept_and_shown_to_no_model(home, as_list):
    events = [{"id": "a", "time": "08:00", "title": "Seal", "react": "SMUG"}]
    path = home.put(".life/261014/events.json", json.dumps(events if as_list else {"events": events}))
    client = home.open()
    client.call("life_react", eventId="a", feeling="sorry", thought="SMUG again")
    client.call("life_react", eventId="a", feeling="sorry", thought="Poor thing")
    when = {"replaced_at": "2026-10-14T12:00:00+08:00"}
    assert json.loads(path.read_bytes())["replaced_reactions"] == [
        {"id": "a", "feeling": "SMUG", **when},
        {"id": "a", "thought": "SMUG again", **when},
    ]
    said = [client.text(tool) for tool in ("wake_up", "life_context", "world_brief")]
    assert [text for text in said if "SMUG" in text or "Poor thing" not in text] == []
    assert client.snippets("smug", "recall") == []


def test_an_event_that_vanishes_before_the_lock_is_not_mistaken_for_its_neighbour(home, monkeypatch):
    home.happen("a")
    find = changes.require_past

    def find_then_lose(*arguments):
        found = find(*arguments)
        home.put_events("261014", [{"id": "b", "time": "08:00", "title": "Other"}])
        return found

    monkeypatch.setattr(changes, "require_past", find_then_lose)
    assert "changed just now" in home.open().refused("life_react", eventId="a", feeling="glad")
    assert b"glad" not in contents(home.workspace)[".life/261014/events.json"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("life_react", {"eventId": "a", "feeling": "glad"}),
        ("world_remove_event", {"eventId": "a"}),
        ("world_write_day", {"events": [{"time": "08:00", "title": "t"}]}),
    ],
)
def test_an_edit_by_hand_during_a_call_is_not_lost(home, monkeypatch, tool, arguments):
    path = home.happen("a")
    save = DayEdit.save

    def save_after_an_edit(edit):
        home.happen("typed")
        save(edit)

    monkeypatch.setattr(DayEdit, "save", save_after_an_edit)
    assert "events.json" in home.open().refused(tool, **arguments)
    assert [event["id"] for event in json.loads(path.read_bytes())["events"]] == ["a", "typed"]


def test_a_write_to_an_old_day_signals_other_processes(home):
    home.happen("a", hours_ago=24 * 300)
    client = home.open()
    client.call("life_react", eventId="a", feeling="The first write makes the lock's file.")
    os.utime(home.workspace / ".life", (0, 0))
    client.call("life_react", eventId="a", feeling="glad")
    assert (home.workspace / ".life").stat().st_mtime > 0


@needs_links
def test_nothing_is_written_through_a_link_that_leaves(home):
    outside = home.root / "outside"
    outside.mkdir()
    (home.workspace / ".life").mkdir()
    (home.workspace / ".life/261014").symlink_to(outside)
    assert "link" in home.open().refused("world_write_day", events=[{"time": "08:00", "title": "t"}])
    assert list(outside.iterdir()) == []


def test_ids_of_skipped_events_and_of_a_days_other_folders_are_not_reused(home):
    home.put_events("2026-10-14", [{"id": "evt-261014-004", "time": "soon"}])
    client = home.open()
    assert client.call("world_write_day", events=[{"time": "08:00", "title": "a"}])["ids"] == ["evt-261014-005"]
    home.put_events("261014", [], removed=[{"id": "evt-261014-009", "time": "07:00", "title": "t"}])
    assert client.call("world_write_day", events=[{"time": "08:00", "title": "b"}])["ids"] == ["evt-261014-010"]


def test_no_problem_or_plan_gives_the_future_away(home):
    later = {"id": "ECLIPSE", "time": "18:00", "title": "ECLIPSE"}
    home.put_events("261014", [{"time": "18:00", "title": "No id"}], plans=[later])
    home.put(".life/261015/events (conflicted copy).json", "{}")
    home.put(".life/261015 (conflicted copy)/events.json", "{}")
    client = home.open()
    assert (client.call("life_context")["problems"], client.call("world_brief")["openIntentions"]) == ([], [])
    assert "has happened yet" in client.refused("life_react", eventId="ECLIPSE", done=True)
    home.now += timedelta(days=1)
    assert (len(client.call("life_context")["problems"]), len(client.call("world_brief")["openIntentions"])) == (3, 1)
