"""What the commands that `connect` registers do, when they are run as their host would run them."""

import json
import os

import pytest
from mcp import StdioServerParameters

from inner_life.server.hosts.known import HOSTS
from inner_life.server.hosts.status import registered_commands
from inner_life.server.settings import load_settings
from support import connected, run


def registered(host, character):
    setup = HOSTS[host].setup(load_settings({"workspace": str(character.workspace)}))
    return registered_commands(HOSTS[host].files(setup))


def briefing(host, character, folder, **fields):
    command = next(command for command in registered(host, character) if command.is_hook)
    payload = {"hook_event_name": "UserPromptSubmit", "cwd": str(folder), **fields}
    return run(*command.words[1:], input=json.dumps(payload).encode()).stdout


@pytest.fixture
def payments(wren):
    """A folder in a repository that doesn't hold the character."""
    wren.put("openclaw/USER.md", "THE-ADDRESS")
    wren.put(wren.root / "payments/.git/HEAD", "")
    return wren.put(wren.root / "payments/src/main.py", "").parent


@pytest.mark.parametrize("host", ["dsh", "claude-code", "codex", "gemini", "qwen", "kimi", "opencode"])
def test_a_conversation_in_another_repository_is_a_guest(wren, payments, host):
    assert "is a guest" in run("connect", host, "--workspace", wren.workspace).stdout
    text = briefing(host, wren, payments)
    assert [mark in text for mark in ("SOUL", "git repository", "SECRET", "THE-ADDRESS")] == [True, True, False, False]
    assert "SECRET" in briefing(host, wren, wren.root)


def test_a_guests_subagent_is_a_guest_too(wren, payments):
    run("connect", "codex", "--workspace", wren.workspace)
    assert "THE-ADDRESS" in briefing("codex", wren, wren.root, agent_id="a")
    assert "THE-ADDRESS" not in briefing("codex", wren, payments, agent_id="a")


def test_a_guests_server_has_no_private_tool_even_after_it_reads_its_settings_again(wren, payments):
    run("connect", "codex", "--workspace", wren.workspace)
    program, *words = registered("codex", wren)[0].words
    with connected(StdioServerParameters(command=program, args=words, env=dict(os.environ), cwd=payments)) as client:
        wren.put("inner-life.toml", 'dir = ".diary"\nwindow_hours = 48')
        assert {tool.name for tool in client.do("list_tools").tools} == {"wake_up", "life_context", "persona_read"}
        text = client.text("wake_up")
    assert [mark in text for mark in ("SOUL", "git repository", "SECRET")] == [True, True, False]


def test_everywhere_and_a_command_run_by_hand_are_not_guests(wren, payments):
    run("connect", "codex", "--workspace", wren.workspace)
    said = run("connect", "codex", "--workspace", wren.workspace, "--everywhere").stdout
    assert ("into every git repository" in said, "To keep a flag" in said) == (True, False)
    assert "SECRET" in briefing("codex", wren, payments)
    assert "SECRET" in wren.hook(cwd=str(payments))
    assert "SECRET" in wren.run("context", cwd=payments).stdout


@pytest.mark.parametrize(
    ("marks", "start", "is_guest"),
    [
        (["小 wren/.git/HEAD"], "小 wren/openclaw", False),
        (["小 wren/openclaw/.git/HEAD"], "小 wren/openclaw", False),
        ([".git/HEAD", "code/file"], "code", False),
        ([".git/HEAD", "code/.git/HEAD"], "code", True),
        (["小 wren/code/.git/HEAD"], "小 wren/code", True),
        (["worktree/.git"], "worktree", True),
        (["小/.git/HEAD"], "小", True),
    ],
)
def test_the_nearest_repository_decides(wren, marks, start, is_guest):
    for mark in marks:
        wren.put(wren.root / mark, "")
    assert ("SECRET" not in wren.hook("--guest-in-repositories", cwd=str(wren.root / start))) == is_guest


def test_claude_code_goes_by_the_folder_where_it_started(wren, payments, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(wren.workspace))
    assert "SECRET" in wren.hook("--host", "claude-code", "--guest-in-repositories", cwd=str(payments))


@pytest.mark.parametrize("host", ["codex", "gemini", "kimi", "opencode", "openclaw", "cursor", "lm-studio"])
def test_the_server_has_the_hosts_budget_until_the_owner_sets_one(wren, host):
    run("connect", host, "--workspace", wren.workspace)
    server = registered(host, wren)[0]
    flags = {"workspace": server.workspace, "budget": server.value_of("--budget")}
    flags["host_budget"] = server.value_of("--host-budget")
    assert 11_000 <= load_settings(flags).budget < 40_000
    wren.put("inner-life.toml", "budget = 5000")
    assert load_settings(flags).budget == 5000


def test_the_servers_budget_is_not_the_hooks(wren):
    wren.put("openclaw/SOUL.md", "A long soul. " * 3000)
    run("connect", "claude-code", "--workspace", wren.workspace)
    text = json.loads(briefing("claude-code", wren, wren.workspace))["hookSpecificOutput"]["additionalContext"]
    assert 5000 < len(text.encode()) <= 9500
