import json
import os
import stat
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import contents

EVENT = {
    "id": "7",
    "time": "2026-10-14T08:15:00+08:00",
    "title": "海豹",
    "actors": ["Ferro"],
    "react": {"feeling": "glad"},
}
CLEAN = json.dumps({"world_summary": "Fog.", "events": [EVENT]}, ensure_ascii=False, indent=2) + "\n"
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
extras = st.dictionaries(st.text().map("x{}".format), values, max_size=3)


def ids(news):
    return [event["id"] for event in news["events"]]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("261014/events.json", "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip()),
        ("2026-10-14/Events.JSON", CLEAN),
        ("20261014/events.json", CLEAN.replace('"7"', "7").replace('"title"', '"Title"').replace("_s", "S")),
        *(
            ("261014/events.json", CLEAN.replace(EVENT["time"], time))
            for time in (
                "2026-10-14 08:15",
                "8:15",
                "2026/10/14 8:15 AM",
                "2026年10月14日 08：15",
                "2026-10-14T00:15:00.000Z",
            )
        ),
        (
            "261014/events.json",
            json.dumps({"world_summary": "Fog.", "events": [EVENT | {"actors": "Ferro", "react": "glad"}]}),
        ),
        (
            "261014/events.json",
            json.dumps({"timezone": "asia/tokyo", "world_summary": "Fog.", "events": [EVENT | {"time": "09:15"}]}),
        ),
    ],
)
def test_events_as_people_save_them(home, name, saved):
    home.put(f".life/{name}", saved)
    home.put(".life/backup/events.json", CLEAN)
    client = home.open()
    news = client.call("life_context")
    assert (news["events"], news["worldSummary"], news["problems"]) == ([EVENT], "Fog.", [])
    client.call("life_react", eventId=7, thought="wet")
    assert client.call("life_context")["events"][0]["react"].items() >= {"feeling": "glad", "thought": "wet"}.items()


def test_a_bad_event_or_file_is_skipped_alone_and_never_rewritten(home):
    home.put_events("261014", [{"id": "a", "title": "t", "time": "03/04/2026 08:00"}, EVENT, "text", {"time": "08:00"}])
    broken = home.put(".life/261013/events.json", '{"events": [{"id": "b", "time": "20:00", "title": "t"},]}')
    before, client = broken.read_bytes(), home.open()
    news = client.call("life_context")
    assert ids(news) == ["7"]
    assert [problem.split(":")[0] for problem in news["problems"]] == [".life/261014/events.json"] * 3 + [
        ".life/261013/events.json"
    ]
    error = client.refused("life_react", eventId="b", feeling="x")
    assert "Recent ids: 7" in error
    assert broken.read_bytes() == before
    assert "not valid JSON at line 1" in news["problems"][-1]


def test_the_window_and_the_summary(home):
    for name, hours in (("old", 24.01), ("first", 24), ("soon", -5 / 60), ("later", -6 / 60)):
        home.happen(name, hours)
    home.put_events("260920", [{"id": "misfiled", "time": "2026-10-14 01:00", "title": "t"}])
    home.put_events("250101", [], world_summary="Long ago.")
    home.put_events("261015", [], world_summary="Tomorrow.")
    news = home.open().call("life_context")
    assert ids(news) == ["first", "misfiled", "soon"]
    assert (news["worldSummary"], news["worldDate"]) == ("Long ago.", "2025-01-01")


def test_a_conversation_hears_only_news_from_any_server(home):
    home.happen("a")
    client, other = home.open(), home.open()
    known = {"conversation": client.call("wake_up")["conversation"]}
    assert ids(other.call("life_context", **known)) == []
    home.happen("b")
    assert ids(other.call("life_context", **known)) == ["b"]
    client.call("life_react", eventId="a", feeling="odd")
    assert ids(client.call("life_context", **known)) == ["a"]
    path = home.workspace / ".life/261014/events.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"world_summary": "Sleet."}), "utf-8")
    news = client.call("life_context", **known)
    assert (ids(news), news["worldSummary"]) == ([], "Sleet.")
    assert client.call("life_context", **known)["worldSummary"] is None
    assert ids(client.call("life_context", conversation="unknown")) == ["a", "b"]


def test_the_200_most_recently_used_conversations_are_remembered(home):
    home.happen("a")
    client = home.open()
    for name in ("kept", "dropped", *map(str, range(198)), "kept", "one more"):
        client.call("life_context", conversation=name)
    assert ids(client.call("life_context", conversation="kept")) == []
    assert ids(client.call("life_context", conversation="dropped")) == ["a"]


def test_many_or_huge_events_all_arrive_within_the_budget(home):
    home.happen("huge", 2, description='"\n' * 50_000)
    for number in range(60):
        home.happen(f"e{number}", description="灯" * 100)
    client, heard = home.open(budget=3000), []
    for _ in range(20):
        result = client.do("call_tool", "life_context", {"conversation": "c"})
        assert len(result.content[0].text.encode()) <= 3000
        assert len(json.dumps(result.structured_content, ensure_ascii=False, separators=(",", ":")).encode()) <= 3000
        heard += ids(result.structured_content)
    assert sorted(heard) == sorted(["huge", *(f"e{number}" for number in range(60))])


def test_without_a_life_nothing_is_made(home):
    client = home.open(toolsets=None)
    assert ids(client.call("life_context")) == []
    assert "no past events" in client.refused("life_react", eventId="a", feeling="x")
    assert "Your life" not in client.text("wake_up")
    assert client.uris() == list(home.workspace.iterdir()) == []


def test_an_id_on_several_days(home):
    older, newer, _ = home.happen("x", 24 * 400), home.happen("x", 1), home.happen("x", -24)
    client = home.open()
    client.call("life_react", eventId="x", feeling="NEWER")
    client.call("life_react", eventId="x", feeling="OLDER", date=f"{home.now - timedelta(days=400):%Y/%m/%d}")
    assert b"NEWER" in newer.read_bytes()
    assert b"OLDER" in older.read_bytes()
    assert sum(data.count(b"feeling") for data in contents(home.workspace).values()) == 2


def test_reacting_changes_nothing_else(home):
    client = home.open()

    @given(extras, extras, extras, st.text().filter(str.strip), st.sampled_from([None, 0, 2, "\t"]), st.booleans())
    def check(top, fields, old, feeling, indent, as_ascii):
        document = {**top, "events": [{**EVENT, "id": "other", **fields}, {**fields, **EVENT, "react": old}]}
        path = home.put(".life/261014/events.json", json.dumps(document, indent=indent, ensure_ascii=as_ascii))
        path.chmod(0o640)
        before = path.read_bytes()
        client.call("life_react", eventId="7", feeling=feeling)
        old |= {"feeling": feeling.strip(), "updated_at": "2026-10-14T12:00:00+08:00"}
        assert json.dumps(json.loads(after := path.read_bytes())) == json.dumps(document)
        assert after.startswith(before[: before.rindex(b'"react":')])
        assert os.name != "posix" or stat.S_IMODE(path.stat().st_mode) == 0o640

    check()


def test_the_newest_of_an_id_goes_by_time_and_not_by_folder(home):
    home.put_events("261013", [{"id": "a", "time": "2026-10-14 11:00", "title": "Later"}])
    home.put_events("261014", [{"id": "a", "time": "08:00", "title": "Earlier"}])
    assert home.open().call("life_react", eventId="a", feeling="x")["eventTitle"] == "Later"


@pytest.mark.parametrize("budget", [600, 1500, 4000, 11_000])
@pytest.mark.slow
def test_life_context_keeps_its_budget_as_text_and_as_fields(home, budget):
    quoted = '"\\灯' * 900
    for number in range(12):
        home.happen(
            f"e{number}", description=quoted, actors=[quoted[:90]] * 9, impact=quoted, react={"thought": quoted}
        )
    for number in range(9):
        home.put(f".life/2610{13 + number % 2}/events ({number}).json", "{")
    client, heard = home.open(budget=str(budget)), set()
    for _ in range(12):
        result = client.do("call_tool", "life_context", {"conversation": "c"})
        assert len(result.content[0].text.encode()) <= budget
        assert len(json.dumps(result.structured_content, ensure_ascii=False, separators=(",", ":")).encode()) <= budget
        heard |= {event["id"] for event in result.structured_content["events"]}
    assert len(heard) == 12


def test_the_window_is_hours_long_when_the_clocks_change(home):
    home.now = datetime(2026, 10, 25, 12, tzinfo=ZoneInfo("Europe/London"))  # This day has 25 hours.
    times = {"too old": "12:30", "just in": "13:30"}
    home.put_events("261024", [{"id": id, "time": time, "title": id} for id, time in times.items()])
    events = home.open(timezone="Europe/London").call("life_context")["events"]
    assert [(event["id"], event["time"]) for event in events] == [("just in", "2026-10-24T13:30:00+01:00")]
