"""The hook that stops a sub-agent's or a guest's call to a private tool."""

import json

import pytest

from inner_life.server.hooks.answering import answer
from inner_life.server.hooks.dialects import dialect_of
from support import CALLS, SUBAGENT, run


@pytest.fixture
def ask(wren, scratch_user):
    """Send a payload to a host's hook, and return the reason for a refusal, or None."""

    def ask(host, payload, **flags):
        flags = {"host": host, "guard": False, "workspace": str(wren.workspace), **flags}
        dialect = dialect_of(host)({"XDG_STATE_HOME": str(scratch_user)})
        output = answer(json.dumps(payload).encode(), dialect, flags) or {}
        usual = output.get("hookSpecificOutput", {})
        if "deny" in (usual.get("permissionDecision"), output.get("decision"), output.get("permission")):
            return usual.get("permissionDecisionReason") or output.get("reason") or output["agent_message"]
        return None

    return ask


def call(tool, given=None, **fields):
    return {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": tool, "tool_input": given or {}, **fields}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def test_the_guard_refuses_a_subagent_what_the_server_would(wren, ask):
    client = wren.open()
    calls = [*CALLS.items(), *(("persona_read", {"section": name}) for name in ("memory", " DAILY ", "Soul"))]
    for tool, given in calls:
        refused = "not for a sub-agent" in client.do("call_tool", tool, given, meta=SUBAGENT).content[0].text
        refusal = ask("claude-code", call(f"mcp__inner-life__{tool}", given, agent_id="a"))
        assert bool(refusal) == (refused or tool == "wake_up"), tool
    for uri in client.uris():
        refusal = ask("claude-code", call("read", {"server": "inner-life", "uri": uri}, agent_id="a"))
        assert bool(refusal) == ("SECRET" in client.read(uri)), uri


def test_a_guest_may_only_read_who_the_character_is(ask):
    def is_allowed(tool, given):
        return not ask("openclaw", call(tool, given), audience="guest")

    assert [tool for tool, given in CALLS.items() if is_allowed(f"inner-life__{tool}", given)] == ["persona_read"]
    sections = ("soul", "identity", "user", "agents", "memory", "daily")
    assert [name for name in sections if is_allowed("inner-life__persona_read", {"section": name})] == list(
        sections[:2]
    )
    uris = ("persona://soul", "persona://user", "persona://all", "life://window")
    assert [uri for uri in uris if is_allowed("read", {"uri": uri})] == ["persona://soul"]


def test_the_guard_stops_only_subagents_and_only_at_our_server(wren, ask):
    wren.put("inner-life.toml", "= broken")
    assert ask("claude-code", call("mcp__inner-life__inner_read", agent_id="a"))
    assert not ask("claude-code", call("mcp__inner-life__inner_read"))
    for server, uri in (("inner-life", "persona://daily"), ("other", "file:///notes")):
        refusal = ask("claude-code", call("ReadMcpResourceTool", {"server": server, "uri": uri}, agent_id="a"))
        assert bool(refusal) == (server == "inner-life")


@pytest.mark.parametrize("host", ["claude-code", "gemini", "kimi", "cursor"])
@pytest.mark.parametrize("data", [b"", b"{broken", b"[]"])
def test_a_payload_that_cannot_be_read_is_refused(host, data):
    assert '"deny"' in run("hook", "--host", host, "--guard", input=data).stdout


@pytest.mark.parametrize("fields", [{"tool_name": None}, {"tool_input": "{broken"}, {"tool_input": [1]}])
def test_a_call_that_cannot_be_understood_is_refused(ask, fields):
    assert ask("claude-code", call("ReadMcpResourceTool", agent_id="a") | fields)


def test_gemini(wren, ask):
    def refusal(*calls, tool="mcp_inner-life_inner_read", given=None):
        message = {"id": "m", "type": "gemini", "toolCalls": calls}
        earlier = {"id": "e", "type": "gemini", "toolCalls": [read]}
        path = wren.put("chat.jsonl", lines(earlier, message, {"$set": {}}))
        return ask("gemini", call(tool, given, hook_event_name="BeforeTool", transcript_path=str(path)))

    read = {"name": "mcp_inner-life_inner_read", "args": {}, "status": "scheduled"}
    spawn = {"name": "invoke_agent", "args": {"prompt": "errand"}, "status": "scheduled"}
    assert not refusal(read)
    assert not refusal(read, spawn | {"status": "success"})
    assert "not for a sub-agent" in refusal(spawn)
    assert "call when none is running" in refusal(read, spawn)
    assert refusal(read | {"status": "success"})
    assert refusal(read, given={"date": "yesterday"})
    assert not refusal(spawn, tool="mcp_inner-life_persona_read", given={"section": "soul"})
    for uri in ("persona://all", "inner-life:persona://memory"):
        assert refusal(spawn, tool="read_mcp_resource", given={"uri": uri})
    for path in (None, str(wren.root / "gone"), str(wren.put("noise", b"\xff\x00"))):
        assert ask("gemini", call(read["name"], hook_event_name="BeforeTool", transcript_path=path))


def test_kimi(wren, ask, scratch_user):
    def refusal(*events, agent="main", end=""):
        records = ({"type": f"subagent.{kind}", "subagentId": name} for kind, name in map(str.split, events))
        wren.put(scratch_user / f".kimi-code/sessions/wd/s/agents/{agent}/wire.jsonl", lines(*records) + end)
        return ask("kimi", call("mcp__inner-life__inner_read"))

    assert ask("kimi", call("mcp__inner-life__inner_read"))  # It has no log yet.
    assert not refusal()
    assert "call when none is running" in refusal("spawned a")
    assert not ask("kimi", call("mcp__inner-life__persona_read", {"section": "soul"}))
    assert refusal("spawned a", "spawned b", "completed a")
    assert refusal("spawned a", "completed a", "started a")
    assert refusal(end='{"type":"subagent.spaw')
    assert not refusal("spawned a", "started a", "failed a", "spawned b", "cancelled b")
    assert refusal("spawned grandchild", agent="a")


def test_a_subagent_that_died_with_kimi_does_not_shut_out_the_main_agent(wren, ask, scratch_user):
    def refusal(*records):
        wren.put(scratch_user / ".kimi-code/sessions/wd/s/agents/main/wire.jsonl", lines(*records))
        return ask("kimi", call("mcp__inner-life__inner_read"))

    spawned = {"type": "subagent.spawned", "subagentId": "a", "taskId": "t", "runInBackground": False}
    detached, lost = ({"type": kind, "info": {"taskId": "t"}} for kind in ("task.started", "task.terminated"))
    prompt = {"type": "turn.prompt"}
    assert not refusal(spawned, prompt)
    assert refusal(spawned | {"runInBackground": True}, prompt)
    assert refusal(spawned, detached, prompt)
    assert not refusal(spawned, detached, lost, prompt)


def test_cursor(wren):
    def permission(conversation, event="preToolUse", tool="MCP:inner_read", folders=("/",)):
        payload = call(tool, hook_event_name=event, conversation_id=conversation, workspace_roots=folders)
        output = wren.run("hook", "--host", "cursor", "--guest-in-repositories", input=json.dumps(payload).encode())
        return json.loads(output.stdout).get("permission")

    permission("main", "beforeSubmitPrompt")
    permission("child", "sessionStart")
    assert [permission(name) for name in ("main", "child", "unseen")] == ["allow", "deny", "deny"]
    assert permission("child", tool="MCP:life_context") == permission("child", tool="MCP:not_ours") == "allow"
    repository = wren.put(wren.root / "payments/.git/HEAD", "").parents[1]
    assert permission("main", folders=["/", str(repository)]) == "deny"
