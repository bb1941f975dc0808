"""Seven real hosts, after `connect`. The evidence is the model's request log."""

import json
import re
import time

import pytest
from command_line_hosts import HOSTS, ClaudeCode, Codex, Gemini, Kimi, OpenClaw, OpenCode, Qwen
from scripted_model import FAIL

from support import contents, run

pytestmark = pytest.mark.hosts
REFUSED = "is not for a sub-agent"
PAUSE = "The last message in this conversation was"


@pytest.fixture
def start(wren, model, scratch_user):
    def start(kind, *, named=True, **options):
        host = kind(wren, model, scratch_user, **options)
        run("connect", host.name, *(["--workspace", wren.workspace] if named else []))
        return host

    return start


def has_written(character, text):
    return any(text.encode() in data for name, data in contents(character.workspace).items() if ".diary" in name)


@pytest.mark.parametrize(
    ("kind", "named"),
    [*((kind, True) for kind in HOSTS), *((kind, False) for kind in (Codex, Gemini, Qwen, Kimi, OpenCode))],
)
def test_the_briefing_comes_first_and_then_only_news_and_recollections(kind, named, start, wren):
    # Claude Code's hooks hold no more than this.
    length = 200 if kind in (ClaudeCode, OpenClaw) else 1000
    wren.put("openclaw/AGENTS.md", "A long way of working. " * length + "END-OF-AGENTS")
    wren.put(f"openclaw/memory/{wren.now.date()}.md", "- A-DAILY-NOTE")
    wren.happen("heron", 24 * 12, title="A heron stole MY-SANDWICH")
    host = start(kind, named=named)
    folder = "/" if named and kind in (Codex, Gemini) else wren.workspace
    assert "its hook has never run" in run("doctor", "--workspace", wren.workspace, status=1).stdout
    (first,) = host.say("my first words", cwd=folder)
    wren.happen("kite", title="A-KITE")
    second, _ = host.say("Any more herons?", host.call("inner_write", text="海豹 stayed"), resume=True, cwd=folder)

    for mark in ("SOUL-OF-WREN", "PRIVATE-MEMORY", "A-DAILY-NOTE", "END-OF-AGENTS", "A-SEAL"):
        assert (first.count(mark), second.count(mark)) == (1, 1), mark
    assert second.count("my first words") == 1
    assert "characters cut" not in first
    for mark in ("A-KITE", "MY-SANDWICH"):
        assert (first.count(mark), second.count(mark)) == (0, 1), mark
    assert has_written(wren, "海豹 stayed")
    assert "its hook last ran" in run("doctor", "--workspace", wren.workspace).stdout


def test_codex_is_told_that_time_has_passed(start, clock, scratch_user):
    codex = start(Codex)
    clock.rule(scratch_user / ".codex/hooks.json")
    (first,) = codex.say("hello")
    clock.move(hours=3)
    (later,) = codex.say("back again", resume=True)
    assert [request.count(f"{PAUSE} 3 hours ago") for request in (first, later)] == [0, 1]


def test_a_codex_subagent_is_shared(start, model):
    codex = start(Codex, named=False)
    model.subagent_calls += [codex.call("inner_stats"), codex.call("wake_up")]
    calls = ("multi_agent_v1.spawn_agent", {"message": "THE-ERRAND"}), ("exec_command", {"cmd": "sleep 8"})
    child = [request for request in codex.say("my first words", *calls) if "my first words" not in request]
    assert "SOUL-OF-WREN" in child[0]
    assert "inner_stats is not for a sub-agent" in child[-1]
    assert "PRIVATE-MEMORY" not in child[-1]
    assert child[-1].count("SOUL-OF-WREN") == 2


@pytest.mark.parametrize(
    ("kind", "spawn", "agent", "read_resource"),
    [
        (ClaudeCode, "Agent", "general-purpose", ("ReadMcpResourceTool", "server")),
        (Qwen, "agent", "general-purpose", ("read_mcp_resource", "server_name")),
        (OpenCode, "task", "general", ("read_mcp_resource", "server")),
    ],
)
def test_a_subagent_is_refused_all_that_is_private(kind, spawn, agent, read_resource, start):
    host = start(kind)
    errand = {"description": "errand", "prompt": "THE-ERRAND", "subagent_type": agent, "run_in_background": False}
    private = [
        host.call("inner_stats"),
        host.call("wake_up"),
        host.call("persona_read", section="memory"),
        (read_resource[0], {read_resource[1]: "inner-life", "uri": "persona://all"}),
    ]
    requests = host.say("my first words", (spawn, errand), *private, host.call("persona_read", section="soul"))
    child = [request for request in requests if "my first words" not in request]
    is_briefed = kind is not Qwen  # Its built-in agents have no place for a hook's text.
    assert ("SOUL-OF-WREN" in child[0]) == is_briefed
    assert child[-1].count(REFUSED) == len(private)
    assert child[-1].count("SOUL-OF-WREN") == is_briefed + 1
    assert "PRIVATE-MEMORY" not in child[-1]


def test_claude_code_has_the_tools_at_once_and_asks_only_about_destructive_ones(start, wren):
    claude = start(ClaudeCode)
    first, woken, _, last = claude.say(
        "hello",
        claude.call("wake_up"),
        claude.call("life_react", eventId="seal", feeling="A-FEELING"),
        claude.call("world_remove_event", eventId="seal"),
    )
    assert "mcp__inner-life__inner_write" in [tool["name"] for tool in json.loads(first)["tools"]]
    (result,) = json.loads(woken)["messages"][-1]["content"]
    assert "\n\n# Your soul (SOUL.md)\n\nSOUL-OF-WREN" in result["content"][0]["text"]
    assert any(b"A-FEELING" in data for data in contents(wren.workspace / ".life").values())
    assert re.findall(r"requested permissions to use mcp__inner-life__(\w+)", last) == ["world_remove_event"]


def test_a_claude_code_fork_gets_only_news(start, wren):
    claude = start(ClaudeCode)
    claude.say("hello")
    wren.happen("kite", title="A-KITE")
    (fork,) = claude.say("again", resume=True, flags=["--fork-session"])
    assert [fork.count(mark) for mark in ("SOUL-OF-WREN", "A-SEAL", "A-KITE")] == [1, 1, 1]


def test_gemini_is_told_again_what_a_failed_request_took_with_it(start, wren, scratch_user):
    gemini = start(Gemini)
    gemini.say("hello")
    wren.happen("kite", title="A-KITE")
    gemini.say("lost", FAIL, resume=True, fails=True)
    (after,) = gemini.say("again", resume=True)
    assert [after.count(mark) for mark in ("SOUL-OF-WREN", "A-SEAL", "A-KITE")] == [1, 1, 1]


def test_gemini_gets_the_persona_again_when_its_first_request_fails(start, model, exits):
    gemini = start(Gemini)
    model.calls.append(FAIL)
    gemini.converse(["lost", "again", "once more"], exits)
    assert [json.dumps(request).count("SOUL-OF-WREN") for request in model.requests] == [1, 1, 1]
    assert '"lost"' not in json.dumps(model.requests[1])


def test_gemini_is_briefed_again_after_it_compresses(start, model):
    gemini = start(Gemini)
    gemini.say("my first words " + "a long story " * 2000)
    gemini.say("more " * 3000, resume=True)
    gemini.say("and more " * 1000, resume=True)
    gemini.compress_early()
    model.reply = "<state_snapshot>A summary.</state_snapshot>"
    compressed = gemini.say("go on", resume=True)[-1]
    assert [compressed.count(mark) for mark in ("my first words", "SOUL-OF-WREN")] == [0, 0]
    gemini.compress_early(False)
    for _ in range(2):
        (after,) = gemini.say("again", resume=True)
        assert [after.count(mark) for mark in ("SOUL-OF-WREN", "A-SEAL")] == [1, 1]


@pytest.mark.parametrize(
    "session", ["agent:main:telegram:direct:999", "agent:main:telegram:group:1", "agent:work:main"]
)
def test_anyone_but_the_owner_is_a_guest_in_openclaw(start, wren, session):
    wren.put(f"openclaw/memory/{wren.now.date()}.md", "- A-DAILY-NOTE")
    openclaw = start(OpenClaw, has_work_agent="work" in session)
    openclaw.session = ["--session-key", session]
    calls = openclaw.call("inner_write", text="A-STRANGERS-LINE"), openclaw.call("persona_read", section="daily")
    first, *_, last = openclaw.say("hello", *calls)
    assert ("A-SEAL" in first, "as a guest" in first, "diary page" in first) == (True, True, False)
    assert "inner_write is only for the owner" in last
    assert "persona_read is only for the owner" in last
    assert "A-DAILY-NOTE" not in last
    assert "main:" in session or "PRIVATE-MEMORY" not in last  # For its own agent, OpenClaw itself loads that file.
    assert not has_written(wren, "A-STRANGERS-LINE")


@pytest.mark.parametrize(
    ("kind", "spawn", "fields"),
    [(Kimi, "Agent", {"description": "errand"}), (Gemini, "invoke_agent", {"agent_name": "generalist"})],
)
def test_an_unmarked_subagent_is_refused_all_that_is_private(kind, spawn, fields, start):
    host = start(kind)
    private = [host.call("inner_stats"), host.call("wake_up"), host.call("persona_read", section="memory")]
    if kind is Gemini:
        private.append(("read_mcp_resource", {"uri": "persona://all"}))
    done = ("complete_task", {"result": {"response": "done"}}) if kind is Gemini else None
    errand = (spawn, {"prompt": "THE-ERRAND", **fields})
    soul = host.call("persona_read", section="soul")
    requests = host.say("my first words", errand, *private, soul, done, host.call("inner_stats"))
    child = [request for request in requests if "my first words" not in request]
    assert child[-1].count(REFUSED) == len(private)
    assert [mark in child[-1] for mark in ("SOUL-OF-WREN", "PRIVATE-MEMORY", "wroteToday")] == [True, False, False]
    assert "wroteToday" in requests[-1]  # The main agent's own call, once the sub-agent has ended.


@pytest.mark.parametrize("in_background", [False, True])
def test_kimi_has_its_diary_again_after_it_was_killed_beside_a_subagent(start, model, in_background):
    kimi = start(Kimi)

    def kill_at_the_errand(request):
        if "my first words" not in json.dumps(request):
            time.sleep(2)  # For Kimi to write its log.
            kimi.process.kill()
        return "ok"

    model.reply = kill_at_the_errand
    errand = {"description": "errand", "prompt": "THE-ERRAND", "run_in_background": in_background}
    kimi.say("my first words", ("Agent", errand), fails=True)
    model.reply = "ok"
    assert "wroteToday" in kimi.say("again", kimi.call("inner_stats"), resume=True)[-1]


@pytest.mark.parametrize("kind", [Codex, Gemini, Qwen, Kimi, OpenCode])
def test_a_conversation_in_another_repository_is_a_guest(kind, start, wren, payments):
    host = start(kind)
    first, last = host.say("my terminal shows garbage", host.call("persona_read", section="memory"), cwd=payments)
    assert [mark in first for mark in ("SOUL-OF-WREN", "A-SEAL", "a git repository that doesn't hold")] == [True] * 3
    assert [mark in last for mark in ("PRIVATE-MEMORY", "THE-ADDRESS", "THE-ILLNESS", "inner_write")] == [False] * 4
    assert "only for the owner" in last


def test_opencodes_request_for_a_title_gets_nothing_of_ours(start, wren, model):
    wren.put("openclaw/memory/people.md", "- A heron stole MY-SANDWICH")
    (first,) = start(OpenCode).say("Any more herons?")
    (title,) = (json.dumps(request) for request in model.other_requests)
    assert "Any more herons?" in title
    for mark in ("SOUL-OF-WREN", "PRIVATE-MEMORY", "A-SEAL", "MY-SANDWICH"):
        assert (mark in first, mark in title) == (True, False), mark


@pytest.mark.parametrize("kind", HOSTS)
def test_what_was_said_in_one_conversation_is_known_in_the_next(kind, start, wren, model, keeping):
    host = start(kind)
    model.reply = "I will knit A-GREEN-SCARF."
    host.say("My cat is called 小MISO.")
    host.session = ("--session-id", "two")
    (request,) = host.say("hello")
    assert request.count("小MISO") == 1
    assert request.count("A-GREEN-SCARF") == (kind is not Kimi)
    stored = "".join(file.read_text("utf-8") for file in wren.workspace.rglob("conversations/*/*.md"))
    assert [stored.count(mark) for mark in ("小MISO", "SOUL-OF-WREN", "A-SEAL")] == [1, 0, 0]


def test_claude_code_is_briefed_again_after_compaction(start):
    claude = start(ClaudeCode)
    claude.say("my first words")
    claude.say("/compact", resume=True)
    (after,) = claude.say("again", resume=True)
    assert [after.count(mark) for mark in ("my first words", "SOUL-OF-WREN", "A-SEAL")] == [0, 1, 1]
