"""Our own parsers: no crash, and no text made invisible."""

import json
import re
from collections import Counter
from datetime import date

from hypothesis import example, given
from hypothesis import strategies as st

from inner_life.server.hooks.payload import parse_payload, read_event
from inner_life.server.hosts.config_file import ConfigFile, with_us, without_us
from inner_life.server.hosts.document import JSON, JSON5
from inner_life.server.hosts.entries import Hook, Server
from inner_life.storage.clock import Clock
from inner_life.storage.diary.format import parse_day, render_day
from inner_life.storage.persona.heartbeat import is_idle
from inner_life.storage.problems import Refusal
from support import ZONE

DAY = date(2026, 10, 14)


def mixed(*pieces, size=25):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=size).map("".join)


def json_values(keys, leaves):
    scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | leaves
    return st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5))


dates = mixed(
    "2026",
    "0001",
    "9999",
    "-",
    "/",
    "年",
    "月",
    "10",
    "1",
    "31",
    "T",
    " ",
    "23:59",
    "+08:00",
    "-23:59",
    "Z",
    "pm",
    size=9,
)
dates |= st.builds("{}{}".format, st.datetimes().map(str), st.sampled_from(["", "Z", "+23:59", "-12:00"]))


@given(
    mixed("\n", "\n## 08:15", "\n**9:30**", "# 2026-10-14", " · ", "（", ")", "#", " ", "\\", "joy", "pm", "龘", "龘")
)
@example("## 08:15 龘 · 龘 · #龘 龘 · 龘\n龘")
def test_day_files(text):
    entries = parse_day(text, DAY)
    assert str(entries).count("龘") == render_day(DAY, entries).count("龘") == text.count("龘")


@given(dates)
def test_dates(text):
    try:
        day = Clock(ZONE).parse_day(text)
    except Refusal:
        return
    assert abs(day.year - int(re.search(r"\d{4}", text)[0])) <= 1


@given(st.dates())
def test_every_spelling_of_a_date_means_that_date(day):
    for form in ("{:04}-{:02}-{:02}", "{:04}/{}/{}", "{:04}.{}.{}", "{:04}年{}月{}日"):
        assert Clock(ZONE).parse_day(form.format(day.year, day.month, day.day)) == day


def test_events(home):
    client = home.open(budget=10**7)
    names = st.sampled_from(["id", "time", "title", "Title", "actors", "react", "action", "follows", "name", "impact"])
    anything = json_values(names, dates | st.just("\ud800"))
    good = st.dictionaries(names, anything).map(lambda rest: {"id": "a", "time": "08:00", "title": "t"} | rest)

    @given(st.lists(good | anything, max_size=4), anything, anything)
    def check(events, zone, summary):
        home.put(".life/261014/events.json", json.dumps({"timezone": zone, "world_summary": summary, "events": events}))
        news = client.call("life_context")
        outside = sum(isinstance(event, dict) and (event.get("time") != "08:00" or bool(zone)) for event in events)
        assert len(events) - outside <= len(news["events"]) + len(news["problems"]) <= len(events)
        for event in news["events"]:
            client.call("life_react", eventId=event["id"], action="go")
        for tool, arguments in (("wake_up", {}), ("world_brief", {}), ("recall", {"query": "t"})):
            client.call(tool, **arguments)

    check()


@given(mixed("\n", "---", "# ", "- ", "[ ]", "```", "<!--", "-->", "[a](/b)", "*", " "))
def test_heartbeat(text):
    is_idle(text)
    assert not is_idle(f"Water the fern.\n{text}")
    if "<!--" not in text:
        assert not is_idle(f"{text}\nWater the fern.")


@given(st.binary())
def test_noise_for_a_hook_payload(noise):
    try:
        payload = parse_payload(noise)
    except Refusal:
        return
    assert read_event(payload).name == ""


@given(
    st.dictionaries(
        st.sampled_from(["session_id", "agent_id", "cwd", "source", "inner_life_part"]),
        json_values(st.text(), st.nothing()),
    ),
)
def test_hook_payloads(fields):
    event = read_event(parse_payload(json.dumps({"hook_event_name": "UserPromptSubmit", **fields}).encode()))
    assert event.is_subagent == (fields.get("agent_id") not in (None, ""))


def test_an_entry_is_found_by_its_own_text(home):
    client = home.open(hidden="false")
    texts = mixed(
        " ", "the", "Lantern", "灯", "ß", "İ", "é", "\u0301", "🦭", "\u200d", "ｱ", "ﬁ", '"', "-", "바", "_", size=8
    )

    @given(texts.filter(lambda text: any(character.isalnum() for character in text)))
    def check(text):
        home.put_day("2026-10-14", "")
        client.call("inner_write", text=text)
        (stored,) = client.texts()
        assert client.snippets(stored) == [" ".join(stored.split())]

    check()


@given(
    st.dictionaries(st.text().map("x{}".format), json_values(st.text(), st.just("// /* \\")), max_size=4),
    st.sampled_from([None, 2]),
    st.sampled_from([JSON, JSON5]),
)
def test_host_configs(settings, indent, syntax):
    text = "// above\n" + json.dumps(settings, indent=indent)[:-1] + " // beside\n}"
    server = Server(["mcpServers", "inner-life"], {"command": "x"})
    file = ConfigFile(None, [server, Hook(["hooks", "SessionStart"], {"command": "inner-life hook"}, {})], syntax)
    added = with_us(file, text)
    assert added.count("inner-life") == text.count("inner-life") + 2
    assert Counter(without_us(file, added, {}).split()) == Counter(text.split())
