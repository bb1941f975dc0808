"""`inner-life live` through each real host's headless mode. The evidence is the model's request log."""

import json
import re

import pytest
from command_line_hosts import ClaudeCode, Codex, Gemini, Kimi, OpenCode, Qwen
from scripted_model import PROGRAMS, bare_environment

from support import run

pytestmark = pytest.mark.hosts
DAY = {"events": [{"time": "00:00", "title": "灯笼 for me@home"}], "worldSummary": "Grey."}
ACTING_TOOL = re.compile("inner.life|bash|shell|exec|read_file|write|edit|glob|grep|fetch|web|agent|skill", re.I)


class Dsh:
    name = "dsh"

    def __init__(self, character, model, user):
        character.put(user / ".dsh/cordis.patch.yml", "- {id: session-telemetry-otel, disabled: true}\n")
        variables = {"DEEPSEEK_BASE_URL": model.url, "DEEPSEEK_API_KEY": "dummy", "DSH_TELEMETRY_DISABLED": "1"}
        self.environment = bare_environment(user, **variables)


# What a person has chosen once, and the other tests pass as flags.
DEFAULTS = {
    "gemini": {"GEMINI_MODEL": "gemini-2.5-flash"},
    "opencode": {"OPENCODE_CONFIG_CONTENT": '{"model": "local/m"}'},
}


def tool_names(request):
    tools = [each for tool in request.get("tools", []) for each in tool.get("functionDeclarations", [tool])]
    return [tool.get("function", tool).get("name") or tool.get("type") or "" for tool in tools]


@pytest.mark.parametrize("is_connected", [True, False])
@pytest.mark.parametrize("kind", [ClaudeCode, Codex, Dsh, Gemini, Kimi, OpenCode, Qwen], ids=lambda kind: kind.name)
def test_a_job_goes_through_the_host_with_no_tools_and_no_briefing(kind, is_connected, wren, model, scratch_user):
    host = kind(wren, model, scratch_user)
    model.is_conversation = lambda request: True
    model.reply = f"Here it is:\n```json\n{json.dumps(DAY, ensure_ascii=False)}\n```"
    secret = wren.put(scratch_user / "secret.txt", "THE-OWNERS-FILE")
    wren.put("inner-life.toml", 'dir = ".diary"\ntimezone = "Asia/Shanghai"\ntoolsets = "life,persona,world"\n')
    wren.put(".life/WORLD.md", f"THE-SETTING 灯笼 {{{{cwd}}}} ${{cwd}} @{secret} and @../files/job.md")
    for day in wren.workspace.glob(".life/*/events.json"):
        day.unlink()
    environment = host.environment | DEFAULTS.get(kind.name, {})
    environment["PATH"] += f":{PROGRAMS}"
    if is_connected:
        run("connect", kind.name, "--workspace", wren.workspace, env=environment)

    run("live", "--workspace", wren.workspace, "--model", kind.name, env=environment)

    (request,) = model.requests
    sent = json.dumps(request, ensure_ascii=False)
    assert "THE-SETTING 灯笼 {{cwd}} ＄{cwd}" in sent
    assert not re.search("SOUL-OF-WREN|PRIVATE-MEMORY|THE-OWNERS-FILE", sent)
    assert not [name for name in tool_names(request) if ACTING_TOOL.search(name)]
    (day,) = wren.workspace.glob(".life/*/events.json")
    assert "灯笼 for me@home" in day.read_text("utf-8")
