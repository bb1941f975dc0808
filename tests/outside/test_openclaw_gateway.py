"""OpenClaw's real gateway, with people writing to it through a scripted Telegram."""

import json
import re
import subprocess
import time

import pytest
from command_line_hosts import OpenClaw
from scripted_model import PROGRAMS
from scripted_telegram import ScriptedTelegram

from support import contents, run

pytestmark = pytest.mark.hosts
OWNER, STRANGER, GROUP = 111, 999, -100555


def test_the_owner_a_stranger_and_a_group_in_the_one_main_session(wren, keeping, model, scratch_user, exits):
    wren.put(f"openclaw/memory/{wren.now.date()}.md", "- A-DAILY-NOTE")
    telegram = exits.enter_context(ScriptedTelegram())
    channel = {
        "botToken": "42:dummy",
        "apiRoot": telegram.url,
        "dmPolicy": "open",
        "allowFrom": ["*"],
        "groupPolicy": "open",
        "groups": {"*": {"requireMention": False}},
        "streaming": {"mode": "off"},
    }
    openclaw = OpenClaw(
        wren,
        model,
        scratch_user,
        gateway={"mode": "local", "auth": {"mode": "token", "token": "dummy"}},
        channels={"telegram": channel},
        commands={"ownerAllowFrom": [f"telegram:{OWNER}"]},
        session={"groupScope": "main"},
    )
    run("connect", "openclaw", "--workspace", wren.workspace)
    model.is_conversation = lambda request: "tools" in request
    log = exits.enter_context((scratch_user / "gateway.log").open("wb"))
    words = [PROGRAMS / "openclaw", "gateway", "run"]
    gateway = exits.enter_context(subprocess.Popen(words, env=openclaw.environment, stdout=log, stderr=log))
    exits.callback(gateway.terminate)

    def turn(name, **who):
        """Return the last request of a turn in which the model tries to write in the diary."""
        model.calls.append(openclaw.call("inner_write", text=f"{name}-ENTRY"))
        model.reply = f"{name}-REPLY"
        assert model.reply in telegram.say(f"{name}-MESSAGE", **who)
        time.sleep(2)  # Or the next message would join this run.
        return json.dumps(model.requests[-1])

    owners = turn("OWNER", sender=OWNER)
    strangers = turn("STRANGER", sender=STRANGER)
    groups = turn("GROUP", sender=OWNER, group=GROUP)

    assert "OWNER-MESSAGE" in strangers  # It is one session.
    assert ["A-DAILY-NOTE" in request for request in (owners, strangers, groups)] == [True, False, False]
    assert ["as a guest" in request for request in (owners, strangers, groups)] == [False, True, True]
    stored = b"".join(data for name, data in contents(wren.workspace).items() if name.endswith(".md")).decode()
    found = set(re.findall(r"(?:OWNER|STRANGER|GROUP)-\w+", stored))
    assert found == {"OWNER-ENTRY", "OWNER-MESSAGE", "OWNER-REPLY"}
    assert "Person111" not in stored
