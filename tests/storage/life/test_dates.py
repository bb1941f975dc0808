"""Dates and times, as people and other programs spell them."""

import pytest


@pytest.mark.parametrize(
    "written",
    [
        "6 Oct 2026 14:30",
        "06 OCTOBER 2026, 14:30",
        "6th of October 2026 at 2:30 p.m.",
        "6-Oct-2026 14:30:00",
        "Oct. 6, 2026 2:30\u202fPM",
        "Tuesday, October 6th, 2026 - 14:30",
        "Tue, 06 Oct 2026 06:30:00 GMT",
        "Tue Oct 06 2026 01:30:00 GMT-0500 (Central Daylight Time)",
        "2026-Oct-06 14:30",
        "2026年10月6日 星期二 下午2:30",
        "2026年10月6日 下午2点半",
        "2026年10月6日14时30分",
        "2026-10-06 12pm +05:30",
    ],
)
def test_an_events_time_and_a_tools_date(home, written):
    home.now = home.now.replace(day=6, hour=20)
    home.put_events("6 Oct 2026", [{"id": "a", "time": written, "title": "Seal"}])
    client = home.open()
    assert [event["time"] for event in client.call("life_context")["events"]] == ["2026-10-06T14:30:00+08:00"]
    assert client.call("world_write_day", date=written, events=[{"time": written, "title": "Seal"}])["ids"] == ["a"]


def test_a_worded_date_needs_no_time(home):
    home.put_entries("2026-09-06", "Sand.")
    client = home.open()
    assert client.texts("6 Sept 2026") == client.texts("September 6, 2026") == ["Sand."]


def test_what_is_unclear_is_reported_and_never_guessed(home):
    times = ["06/10/2026 08:00", "31 Sep 2026 08:00", "6 Octopus 2026 08:00", "08:00 CST", "8", "13:00 pm", "晚上12:30"]
    home.put_events("261014", [{"id": "a", "time": time, "title": "t"} for time in times])
    news = home.open().call("life_context")
    assert (news["events"], len(news["problems"])) == ([], len(times))
