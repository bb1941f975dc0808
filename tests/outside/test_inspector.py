"""The official TypeScript tools: the Inspector and the conformance suite."""

import json
import os
import subprocess

import psutil
import pytest

from support import CALLS, COMMAND, EVERY_TOOLSET, ROOT, arguments_of

pytestmark = pytest.mark.inspector
TOOLS = ROOT / ".tools/inspector"
SCENARIOS = (
    "server-initialize ping tools-list resources-list prompts-list server-sse-multiple-streams dns-rebinding-protection"
)


@pytest.fixture(autouse=True)
def no_keychain(monkeypatch):
    monkeypatch.setenv("MCP_INSPECTOR_SECRET_STORE", "memory")


@pytest.mark.parametrize("transport", ["stdio", "sse", "http"])
def test_the_inspector_lists_and_calls_tools_and_shows_a_refusal(wren, transport):
    if transport == "stdio":
        target = [
            COMMAND,
            "serve",
            "-e",
            f"INNER_LIFE_WORKSPACE={wren.workspace}",
            "-e",
            f"INNER_LIFE_TOOLSETS={EVERY_TOOLSET}",
        ]
    else:
        target = [
            wren.listen(env={"INNER_LIFE_TOKEN": "sesame"}) + ("/sse" if transport == "sse" else "/mcp"),
            "--transport",
            transport,
        ]
        target += ["--header", "Authorization: Bearer sesame"]

    def inspect(*words):
        command = [TOOLS / "node_modules/.bin/mcp-inspector", "--cli", *target, "--method", *words]
        return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)

    def call(tool, arguments):
        return inspect("tools/call", "--tool-name", tool, "--tool-args-json", json.dumps(arguments))

    assert {tool["name"] for tool in inspect("tools/list")["tools"]} == set(CALLS)
    earlier = {}
    for tool in CALLS:
        earlier[tool] = call(tool, arguments_of(tool, earlier))["structuredContent"]
        assert earlier[tool]["ok"], tool
    refusal = call("inner_read", {"date": "2026-02-30"})
    assert refusal["isError"]
    assert "is not a date" in refusal["content"][0]["text"]


@pytest.mark.parametrize("scenario", SCENARIOS.split())
def test_conformance(wren, scenario):
    command = [
        TOOLS / "node_modules/.bin/conformance",
        "server",
        "--url",
        wren.listen("--no-token") + "/mcp",
        "--scenario",
        scenario,
    ]
    assert b" 0 failed" in subprocess.check_output(command)


def test_mcp_dev_starts():
    """From the folder that has the Inspector, so that npx needn't fetch it."""
    environment = os.environ | {"MCP_AUTO_OPEN_ENABLED": "false"}
    command = ["mcp", "dev", ROOT / "examples/inspector.py"]
    with psutil.Popen(command, cwd=TOOLS, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("up and running" in line for line in process.stdout)
        finally:
            for each in (*process.children(recursive=True), process):
                each.kill()
