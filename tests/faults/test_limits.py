"""Each stated limit, from both sides, in a server that on Linux may use only 2 GiB."""

import json
import sys

import httpx2
import pytest

from support import connected

MIB = 2**20
CAPPED = ["prlimit", f"--as={2048 * MIB}"] if sys.platform == "linux" else []


@pytest.fixture
def client(home):
    return home.spawn("--max-bytes", str(MIB), through=CAPPED)


def test_a_text_and_a_query(client):
    assert client.call("inner_write", text="ab " * (MIB // 3) + "c")["bytes"] == MIB
    assert "limit of 1 MiB" in client.refused("inner_write", text="灯" * (MIB // 3 + 1))
    for query in ("ab " * 666, "".join(map(chr, range(0x4E00, 0x4E00 + 1997))) + " ab"):
        assert len(client.snippets(query)) == 1
    assert "limit of 2,000 characters" in client.refused("inner_search", query="x" * 2001)


def test_entries_in_one_day(home, client):
    home.put_entries(str(home.now.date()), *["x"] * 9999)
    client.call("inner_write", text="the last")
    assert "limit of 10,000 entries" in client.refused("inner_write", text="one more")
    assert len(client.texts()) == client.call("inner_stats")["entries"] == 10_000


def test_the_size_of_an_events_file(home, client):
    events = [{"id": number, "time": home.now.isoformat(), "title": "x" * 330} for number in range(20_000)]
    text = json.dumps({"events": events})
    home.put(name := f".life/{home.now:%y%m%d}/events.json", text.ljust(8 * MIB - 200))
    assert client.call("life_context")["more"] > 19_000
    client.call("life_react", eventId="7", feeling="glad")
    assert "limit of 8 MiB" in client.refused("life_react", eventId="8", feeling="x" * 300)
    with home.put(name, text).open("r+b") as file:
        file.truncate((4096 if CAPPED else 9) * MIB)  # Windows would write every byte.
    assert "limit of 8 MiB" in client.call("life_context")["problems"][0]


@pytest.mark.parametrize("levels", [100, 101, 1_000_000])
def test_the_nesting_of_an_events_file(home, client, levels):
    path = home.happen("deep", odd="HERE")
    path.write_text(path.read_text("utf-8").replace('"HERE"', "[" * (levels - 3) + "]" * (levels - 3)), "utf-8")
    if levels == 100:
        assert client.call("life_react", eventId="deep", feeling="dizzy")["success"]
    else:
        assert "limit of 100 levels" in client.call("life_context")["problems"][0]


def test_a_persona_file(home, client):
    home.put("openclaw/MEMORY.md", "word " * (2 * MIB // 5) + "ab")
    home.put("openclaw/SOUL.md", "x" * (2 * MIB + 1))
    assert len(client.read("persona://memory")) == 2 * MIB
    assert client.snippets("word", "recall")
    assert "SOUL.md: skipped, over the limit of 2 MiB" in client.text("wake_up")
    assert "limit of 2 MiB" in client.refused("persona_remember", text="more", where="memory")


def test_an_http_body(home):
    url = f"{home.listen(through=CAPPED)}/mcp"
    with connected(url) as client:
        part = "x" * (MIB - 1000)
        client.call("world_write_day", events=[{"time": "00:00", "title": str(n), "impact": part} for n in range(4)])
    for chunked in (False, True):
        assert post(url, b" " * (4 * MIB + 1), chunked) == 413


def post(url, body, chunked):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    return httpx2.post(url, content=iter([body]) if chunked else body, headers=headers, trust_env=False).status_code
