"""Open intentions that came from talk."""

from datetime import timedelta

import pytest

from inner_life.server.operations.life import add_plan


@pytest.fixture
def caller(home):
    return home.caller(toolsets="diary,life,persona")


def open_intentions(client):
    return [each["action"] for each in client.call("world_brief")["openIntentions"]]


def test_a_plan_is_an_open_intention_and_no_event(home, caller):
    plan = add_plan(caller, "Mend the\nroof", home.now - timedelta(hours=2))
    client = home.open()
    brief, news = client.call("world_brief"), client.call("life_context")
    assert brief["openIntentions"] == [{"eventId": plan, "date": "2026-10-14", "action": "Mend the roof"}]
    assert (brief["emptyDays"], news["problems"], news["events"]) == (["2026-10-14"], [], [])
    assert "- Mend the roof (today, you said that you would [plan-261014-001])" in client.text("wake_up")
    assert "roof" not in home.open(audience="guest").text("wake_up")


def test_a_plan_closes_when_it_is_followed_done_removed_or_old(home, caller):
    home.put(".life/261013/events.json", '[{"id": "a", "time": "08:00", "title": "A bare list"}]')
    roof, boat, net, _ = (
        add_plan(caller, text, home.now - timedelta(days=1)) for text in ("roof", "boat", "net", "oar")
    )
    client = home.open()
    client.call("world_write_day", events=[{"time": "14:00", "title": "Tiles", "follows": roof}])
    client.call("life_react", eventId=boat, done=True)
    client.call("world_remove_event", eventId=net)
    assert open_intentions(client) == ["roof", "oar"]
    home.now += timedelta(hours=2)
    assert open_intentions(client) == ["oar"]
    home.now += timedelta(days=30)
    assert open_intentions(client) == []


def test_a_plan_is_not_added_twice_but_can_be_made_anew(home, caller):
    yesterday = home.now - timedelta(days=1)
    plan = add_plan(caller, "Mend the roof", yesterday)
    assert add_plan(caller, "mend the roof", home.now) == plan
    client = home.open()
    client.call("life_react", eventId=plan, done=True)
    assert (add_plan(caller, "Mend the roof", yesterday), open_intentions(client)) == (plan, [])
    assert add_plan(caller, "Mend the roof", home.now) != plan
    home.run("forget", "roof", "--whole", "--yes")
    assert (home.traces("mend the"), open_intentions(client)) == ([], [])
