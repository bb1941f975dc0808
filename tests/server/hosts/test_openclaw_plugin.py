"""Who the OpenClaw plugin takes for the owner, under Node with a stand-in for OpenClaw."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from inner_life.server.hosts.launch import PLUGINS
from support import COMMAND

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH, which Wine lacks")
CONFIG = {"commands": {"ownerAllowFrom": ["telegram:1"]}}
MAIN = "agent:main:main"
OWNER = {"sessionKey": MAIN, "channel": "telegram", "senderId": "1", "chatId": "1", "runId": "owner"}
STRANGER = {"sessionKey": MAIN, "channel": "telegram", "senderId": "999", "chatId": "999", "runId": "stranger"}
DIARY = {"toolName": "inner-life__inner_write", "params": {"text": "x"}}


def fire(hooks, settings, config=CONFIG):
    order = json.dumps({"settings": settings, "config": config, "hooks": hooks})
    words = ["node", Path(__file__).with_name("stand_in_openclaw.mjs"), (PLUGINS / "openclaw.mjs").as_uri(), order]
    return json.loads(subprocess.check_output(words))


@pytest.fixture
def audiences(home):
    """Return the audience that the plugin asks for in each prompt, with a script in the place of our command."""
    if os.name != "posix":
        pytest.skip("Wine, like Windows, has no sh to run the script")
    answer = '{"hookSpecificOutput": {"additionalContext": "%s"}}'
    script = home.put("echo", f"#!/bin/sh\nprintf '{answer}' \"${{7:-main}}\"\n")
    script.chmod(0o755)

    def audiences(*steps, config=CONFIG):
        hooks = [("before_prompt_build", {"prompt": "hi"}, step) if isinstance(step, dict) else step for step in steps]
        results = fire(hooks, {"command": str(script), "args": ["--workspace", "/wren"]}, config)
        return [result["prependContext"] for result in results if result and "prependContext" in result]

    return audiences


def test_only_the_owner_is_the_main_audience(audiences):
    cases = [
        ("main", {"sessionKey": MAIN}),
        ("main", {"sessionKey": "agent:main:explicit:one", "agentId": "main"}),
        ("main", {"sessionKey": MAIN, "channel": "webchat", "senderId": "openclaw-control-ui"}),
        ("main", {"sessionKey": MAIN, "channel": "telegram", "trigger": "heartbeat"}),
        ("main", {"sessionKey": "agent:main:cron:7", "trigger": "cron"}),
        ("main", OWNER),
        ("main", OWNER | {"sessionKey": "agent:main:telegram:direct:1"}),
        ("main", OWNER | {"sessionKey": "agent:main:direct:1"}),
        ("main", {"sessionKey": "agent:main:telegram:default:direct:1"}),
        ("shared", {"sessionKey": "agent:main:subagent:7"}),
        ("guest", STRANGER),
        ("guest", OWNER | {"channel": "discord"}),
        ("guest", {"sessionKey": MAIN, "channel": "telegram"}),
        ("guest", {"sessionKey": MAIN, "senderId": "999"}),
        ("guest", {"sessionKey": "agent:main:telegram:direct:999"}),
        ("guest", {"sessionKey": "agent:main:telegram:direct:999", "trigger": "heartbeat"}),
        ("guest", OWNER | {"sessionKey": "agent:main:telegram:direct:999", "channel": "webchat"}),
        ("guest", OWNER | {"sessionKey": "agent:main:telegram:group:-5"}),
        ("guest", OWNER | {"chatId": "-5"}),
        ("guest", {"sessionKey": "agent:main:slack:channel:c1:thread:2"}),
        ("guest", {"sessionKey": "agent:main:hook:gmail"}),
        ("guest", {"sessionKey": "agent:work:main"}),
        ("guest", {"sessionKey": "agent:work:subagent:7"}),
        ("guest", {"sessionKey": "global", "agentId": "work"}),
        ("guest", {}),
    ]
    found = audiences(*(context for _, context in cases))
    assert list(zip(found, (context for _, context in cases), strict=True)) == cases


def test_a_group_that_shares_the_main_session_is_a_guest(audiences):
    config = CONFIG | {"bindings": [{"session": {"groupScope": "main"}}]}
    assert audiences(OWNER, OWNER | {"chatId": "room"}, config=config) == ["main", "guest"]


def test_the_character_belongs_to_the_agent_whose_workspace_it_is(audiences):
    config = {"agents": {"entries": {"main": {"workspace": "/other"}, "wren": {"workspace": "/wren"}}}}
    assert audiences({"sessionKey": MAIN}, {"sessionKey": "agent:wren:main"}, config=config) == ["guest", "main"]


def test_openclaws_own_verdict_on_a_sender_counts(audiences):
    def verdict(is_owner):
        return "before_agent_run", {"senderId": "1", "senderIsOwner": is_owner}, OWNER

    assert audiences(OWNER, verdict(True), OWNER, verdict(False), OWNER, config={}) == ["guest", "main", "guest"]


def test_a_guest_gains_nothing_through_a_subagent_or_another_session(audiences):
    direct = STRANGER | {"sessionKey": "agent:main:telegram:direct:999"}
    relayed = {
        "sessionKey": MAIN,
        "inputProvenance": {"kind": "inter_session", "sourceSessionKey": direct["sessionKey"]},
    }
    spawn = ("before_tool_call", {"toolName": "sessions_spawn"}, direct)
    assert audiences(direct, relayed, spawn, {"sessionKey": "agent:main:subagent:7"}) == ["guest"] * 3


def test_what_a_stranger_and_the_owner_get(wren, noon_everywhere):
    wren.happen("seal")
    wren.put("openclaw/USER.md", "THE-ADDRESS")
    unproven = {"sessionKey": MAIN, "runId": "owner", "requester": {"senderIsOwner": False}}
    hooks = [
        ("before_prompt_build", {"prompt": "hi"}, STRANGER),
        ("before_tool_call", DIARY, STRANGER),
        ("before_prompt_build", {"prompt": "hi"}, OWNER),
        ("before_tool_call", DIARY, OWNER | {"requester": {"senderIsOwner": True}}),
        ("before_tool_call", DIARY, unproven),
    ]
    guests, refused, owners, allowed, doubted = fire(hooks, {"command": COMMAND, "args": wren.flags})
    marks = ("SOUL", "[seal]", "SECRET", "THE-ADDRESS")
    assert [mark in guests["prependContext"] for mark in marks] == [True, True, False, False]
    assert all(mark in owners["prependContext"] for mark in marks)
    assert (refused["block"], allowed, doubted["block"]) == (True, None, True)


def test_the_plugin_does_nothing_in_a_job(wren, monkeypatch):
    monkeypatch.setenv("INNER_LIFE_JOB", "narrate")
    assert fire([("before_prompt_build", {}, OWNER)], {"command": sys.executable, "args": []}) == [None]
