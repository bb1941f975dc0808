"""Rules that hold for every tool."""

import json
import re
import subprocess
import sys

import pytest
from mcp import MCPError

from support import CALLS, ROOT, SALT, SUBAGENT, arguments_of

PRIVATE = [name for name in CALLS if name.startswith(("inner_", "reflect_"))]
PRIVATE += ["recall", "persona_remember", "persona_forget"]


def test_schemas_are_plain_annotated_and_small(home):
    def check(schema):
        assert isinstance(schema["type"], str)
        assert not {"anyOf", "oneOf", "allOf", "$ref", "$defs"} & set(schema)
        for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
            check(inner)

    for tool in home.open().do("list_tools").tools:
        check(tool.input_schema)
        assert tool.output_schema["required"][0] == "ok"
        assert len(tool.annotations.model_dump(exclude_none=True)) == 4
    default = home.open(toolsets=None).do("list_tools").tools
    listed = [
        {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in default
    ]
    assert len(default) == 12
    assert len(json.dumps(listed, separators=(",", ":"))) <= 7500


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_toolset_together_costs_little(home, language):
    tools = home.open(language=language).do("list_tools").tools
    listed = [{"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in tools]
    assert {tool.name for tool in tools} == set(CALLS)
    assert len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False).encode()) <= 10_000


def test_the_tool_reference_is_current():
    printed = subprocess.check_output([sys.executable, "-X", "utf8", ROOT / "docs/generate_tools.py", "--print"])
    assert printed.decode().splitlines() == (ROOT / "docs/tools.md").read_text("utf-8").splitlines(), "Run `make docs`."


def test_an_unknown_argument_or_tool_is_refused_by_name(home):
    client = home.open()
    for name, arguments in CALLS.items():
        assert "colour: unknown argument" in client.refused(name, **arguments, colour="red")
    assert "event_id: unknown argument" in client.refused("life_react", event_id="a", feeling="b")
    with pytest.raises(MCPError, match="Unknown tool: inner_delete"):
        client.do("call_tool", "inner_delete", {})


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({"kind": None, "mood": None, "tags": None}, ("diary", "", [])),
        ({"kind": "", "mood": "", "tags": ""}, ("diary", "", [])),
        ({"kind": "null", "mood": "null", "tags": "null"}, ("diary", "null", [])),
        ({"kind": " JOY", "tags": "a, b，丙"}, ("joy", "", ["a", "b", "丙"])),
        ({"tags": "#a #b"}, ("diary", "", ["a", "b"])),
        ({"mood": 7, "tags": '["#a", 2026]'}, ("diary", "7", ["a", "2026"])),
    ],
)
def test_what_hosts_really_send(home, given, stored):
    client = home.open()
    receipt = client.call("inner_write", text="x", **given)
    assert (receipt["kind"], receipt["mood"], receipt["tags"]) == stored
    assert client.call("inner_read", limit="5", date="null", kind="")["count"] == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("inner_write", {}, "text: is required"),
        ("inner_write", {"text": " \n"}, "text: is blank"),
        ("inner_write", {"text": "\x00\x07"}, "text: is blank"),
        ("inner_write", {"text": "x", "kind": "amend"}, "kind: Input should be 'diary'"),
        ("inner_write", {"text": "x", "tags": "[a"}, "not valid JSON"),
        ("inner_read", {"limit": True}, "limit: should be a number"),
        ("inner_read", {"limit": -1}, "limit: Input should be greater"),
        ("inner_search", {"query": "x", "from": "2026-10-02", "to": "2026-10-01"}, "is after"),
        ("life_react", {"eventId": "a", "feeling": " "}, "at least one of"),
    ],
)
def test_bad_arguments(home, tool, arguments, message):
    assert message in home.open().refused(tool, **arguments)
    assert not home.diary.exists()


def test_dates(home):
    client = home.open()
    spellings = [
        "2026-09-05",
        "2026-9-5",
        "2026/09/05",
        "2026.9.5",
        "2026年9月5日",
        "2026-09-05T08:00",
        "2026-09-04T20:00:00Z",
    ]
    assert {client.call("inner_read", date=spelling)["date"] for spelling in spellings} == {"2026-09-05"}
    assert [client.call("inner_read", date=word)["date"] for word in ("Today", "yesterday")] == [
        "2026-10-14",
        "2026-10-13",
    ]
    for bad in (
        "2026-02-30",
        "03/04/2026",
        "2026-09",
        "0",
        0,
        "tomorrow",
        "2026-09-05 nonsense",
        "../x",
        f"2026-10-14 10:00{' ' * 10**6}x",
    ):
        assert "is not a date" in client.refused("inner_read", date=bad)


def test_only_inner_find_tells_where_the_diary_is(home):
    home.put(home.diary / ".salt", SALT)
    home.happen("seal")
    home.put("openclaw/SOUL.md", "A soul.")
    client, secrets = home.open(), ("the diary", "e935", "13b2ec", SALT)

    def revealing():
        said, earlier = {}, {}
        for name in CALLS:
            said[name] = client.do("call_tool", name, arguments_of(name, earlier))
            earlier[name] = said[name].structured_content
        said |= {f"bad {name}": client.do("call_tool", name, {"date": 1, "x": 1}) for name in CALLS}
        said |= {uri: client.read(uri) for uri in client.uris()}
        said |= {"prompt": client.do("get_prompt", "wake_up"), "instructions": client.client.instructions}
        failed = {name for name, result in said.items() if name in CALLS and result.is_error}
        # Conversation ids are random, and might spell a folder's name.
        texts = {name: re.sub(r"c-[0-9a-f]{10}", "", str(result)) for name, result in said.items()}
        return [name for name, text in texts.items() if any(secret in text for secret in secrets)], failed

    assert revealing() == (["inner_find"], set())
    page = home.diary / "e935/13b2ec/2026-10-14.md"
    page.unlink()
    page.mkdir()
    assert revealing() == (["inner_find"], {"inner_write", "inner_read", "inner_amend", "inner_export"})


def test_a_shared_server_has_no_memory_and_no_diary(home):
    home.put("openclaw/SOUL.md", "A soul.")
    home.put("openclaw/MEMORY.md", "SECRET")
    home.put("openclaw/memory/2026-10-13.md", "SECRET")
    client = home.open(audience="shared")
    assert {tool.name for tool in client.do("list_tools").tools} == set(CALLS) - set(PRIVATE)
    for name in PRIVATE:
        with pytest.raises(MCPError):
            client.do("call_tool", name, CALLS[name])
    assert client.uris() == ["persona://soul", "persona://all"]
    for section in ("memory", "daily"):
        assert "sub-agent" in client.refused("persona_read", section=section)
        with pytest.raises(MCPError):
            client.read(f"persona://{section}")
    said = client.text("wake_up") + client.read("persona://all") + client.client.instructions
    assert "SECRET" not in said
    assert "diary" not in said


@pytest.mark.parametrize("mark", [SUBAGENT, {key: json.dumps(value) for key, value in SUBAGENT.items()}])
def test_a_call_marked_as_a_subagents_is_shared(home, mark):
    home.put("openclaw/SOUL.md", "A soul.")
    home.put("openclaw/MEMORY.md", "SECRET")
    client = home.open()
    for name in PRIVATE:
        assert "sub-agent" in client.do("call_tool", name, CALLS[name], meta=mark).content[0].text
    assert client.do("call_tool", "persona_read", {"section": "memory"}, meta=mark).is_error
    for request in (("call_tool", "wake_up", {}), ("read_resource", "persona://all"), ("get_prompt", "wake_up")):
        assert "SECRET" not in str(client.do(*request, meta=mark))
        assert "SECRET" in str(client.do(*request))


def test_no_call_is_reported_to_a_tracer(home, monkeypatch):
    monkeypatch.setattr("mcp.server._otel.otel_span", None)
    assert home.open().call("inner_write", text="A secret")["ok"]
