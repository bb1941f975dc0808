"""Real Codex and Gemini CLI, after `connect`. The evidence is the model's request log."""

import json
import subprocess

import pytest
from scripted_model import PROGRAMS, bare_environment

from support import contents, run

pytestmark = pytest.mark.hosts


def turn(model, words, environment, cwd):
    """Each request of one turn, as text."""
    before = len(model.requests)
    done = subprocess.run(words, env=environment, cwd=cwd, capture_output=True, input=b"", timeout=120, check=False)
    assert not done.returncode, done.stderr.decode()
    return [json.dumps(request, ensure_ascii=False) for request in model.requests[before:]]


@pytest.fixture
def codex(wren, model, scratch_user):
    provider = f'name = "scripted"\nbase_url = "{model.url}/v1"\nenv_key = "KEY"\nwire_api = "responses"\n'
    settings = f'model = "scripted"\nmodel_provider = "scripted"\n[model_providers.scripted]\n{provider}'
    wren.put(scratch_user / ".codex/config.toml", settings)
    # The flags stand in for a person's /hooks and approvals.
    flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"]
    flags += ["-c", 'mcp_servers.inner-life.default_tools_approval_mode="approve"']

    def say(cwd, *, resume=False):
        words = [
            PROGRAMS / "codex",
            "exec",
            *(["resume", "--last"] if resume else []),
            *flags,
            "again" if resume else "my first words",
        ]
        return turn(model, words, bare_environment(scratch_user, KEY="dummy"), cwd)

    return say


@pytest.fixture
def gemini(wren, model, scratch_user):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    wren.put(scratch_user / ".gemini/settings.json", "// mine\n" + json.dumps(settings, indent=2))
    environment = bare_environment(scratch_user, GEMINI_API_KEY="dummy", GOOGLE_GEMINI_BASE_URL=model.url)

    def say(cwd, *, resume=False):
        words = [PROGRAMS / "gemini", "-m", "gemini-2.5-flash", "--allowed-mcp-server-names", "inner-life", "-y"]
        return turn(
            model,
            [*words, *(["--resume", "latest"] if resume else []), "-p", "again" if resume else "my first words"],
            environment,
            cwd,
        )

    return say


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("host", "write"), [("codex", "mcp__inner_life.inner_write"), ("gemini", "mcp_inner-life_inner_write")]
)
def test_the_briefing_comes_first_and_then_only_news(host, write, named, wren, model, request):
    say = request.getfixturevalue(host)
    run("connect", host, *(["--workspace", wren.workspace] if named else []))
    folder = "/" if named else wren.workspace
    wren.put("openclaw/AGENTS.md", "A long way of working. " * 1000 + "END-OF-AGENTS")
    (first,) = say(folder)
    wren.happen("kite", title="A-KITE")
    model.calls.append((write, {"text": "海豹 stayed"}))
    second, _ = say(folder, resume=True)

    for mark in ("SOUL-OF-WREN", "PRIVATE-MEMORY", "END-OF-AGENTS", "A-SEAL"):
        assert (first.count(mark), second.count(mark)) == (1, 1), mark
    assert second.count("my first words") == 1
    assert "characters cut" not in first
    assert (first.count("A-KITE"), second.count("A-KITE")) == (0, 1)
    assert any("海豹 stayed".encode() in data for data in contents(wren.workspace).values())


def test_a_codex_subagent_is_shared(wren, model, codex):
    run("connect", "codex")
    model.calls += [("multi_agent_v1.spawn_agent", {"message": "THE-ERRAND"}), ("exec_command", {"cmd": "sleep 8"})]
    model.subagent_calls += [("mcp__inner_life.inner_stats", {}), ("mcp__inner_life.wake_up", {})]
    requests = codex(wren.workspace)
    child = [request for request in requests if "my first words" not in request]
    assert "SOUL-OF-WREN" in child[0]
    assert "inner_stats is not for a sub-agent" in child[-1]
    assert "PRIVATE-MEMORY" not in child[-1]
    assert child[-1].count("SOUL-OF-WREN") == 2
