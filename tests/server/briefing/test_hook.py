import json
import re
import subprocess
import sys
from datetime import timedelta

import pytest

from inner_life.storage.persona.sections import SECTIONS
from support import COMMAND, run


@pytest.fixture
def wren(home):
    home.happen("seal")
    home.put("openclaw/SOUL.md", "SOUL 灯笼")
    home.put("openclaw/MEMORY.md", "SECRET")
    return home


@pytest.mark.parametrize(
    ("start", "turn"),
    [
        pytest.param({"source": "startup", "model": "m"}, {"turn_id": "t", "prompt": "hi"}, id="codex"),
        pytest.param({"source": "startup", "timestamp": "t"}, {"hook_event_name": "BeforeAgent"}, id="gemini"),
    ],
)
def test_the_briefing_once_and_then_only_news(wren, start, turn):
    briefing = wren.hook(hook_event_name="SessionStart", transcript_path=None, **start)
    assert all(text in briefing for text in ("SOUL 灯笼", "SECRET", "Title of seal", "not facts about the user"))
    assert wren.hook(**turn) == wren.hook(hook_event_name="SessionStart", source="resume") == ""
    wren.happen("kite")
    wren.put("openclaw/MEMORY.md", "NEW MEMORY")
    assert wren.hook(hook_event_name="PreCompress") == ""
    news = wren.hook(**turn)
    assert [text in news for text in ("kite", "NEW MEMORY", "seal", "SOUL")] == [True, True, False, False]
    for source in ("compact", "clear"):
        assert "SOUL" in wren.hook(hook_event_name="SessionStart", source=source)
        assert wren.hook(**turn) == ""


def test_a_subagent_is_shared_and_leaves_its_parents_news(wren):
    wren.hook()
    wren.happen("kite")
    for agent in ("a", "b"):
        briefing = wren.hook(hook_event_name="SubagentStart", agent_id=agent)
        assert [text in briefing for text in ("SOUL", "kite", "SECRET", "diary")] == [True, True, False, False]
    assert wren.hook(agent_id="a") == ""
    assert "kite" in wren.hook()


def test_the_payloads_folder_is_the_workspace_and_an_empty_one_says_nothing(wren, tmp_path):
    for folder, speaks in ((wren.workspace, True), (tmp_path, False)):
        payload = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(folder)}
        assert bool(run("hook", input=json.dumps(payload).encode("utf-8-sig"), cwd="/").stdout) == speaks


@pytest.mark.parametrize(
    "payload", [b"", b"[]", b"\xff{", b"[" * 100_000, b'{"hook_event_name":"SessionStart","cwd":"\\u0000"}'], ids=len
)
def test_it_never_breaks_a_turn(payload):
    assert run("hook", input=payload).stdout == ""


def test_the_hook_reads_its_flags_the_same_in_any_form(wren):
    forms = (["--budget", "300"], ["--budget=300"], ["--no-hidden", "--budget", "300"])
    sizes = [len(wren.hook(*flags, session_id=str(flags)).encode()) for flags in forms]
    assert 100 < min(sizes) == max(sizes) <= 300 < len(wren.hook().encode())


def test_bad_flags_settings_or_state_do_not_break_it_either(wren, monkeypatch):
    assert wren.hook("--no-such-flag") == ""
    monkeypatch.setenv("XDG_STATE_HOME", str(wren.put("a file", "")))
    assert "SOUL" in wren.hook()
    wren.put("inner-life.toml", "= broken")
    assert wren.hook() == ""


def test_a_large_persona_and_sixty_events_under_the_hooks_budget(home):
    texts = {section.key: f"<{section.key}>" + "灯 and more. " * 505 + f"</{section.key}>" for section in SECTIONS}
    texts["identity"] = "<identity>Small.</identity>"
    for section in SECTIONS:
        home.put(f"openclaw/{section.file.replace('/', '/2020-01-01.md')}", texts[section.key])
    assert sum(map(len, texts.values())) > 39_000
    for number in range(60):
        home.happen(f"e{number}", number / 3, description="Something happened by the water. " * 6)

    deliveries = [home.hook() for _ in range(9)]
    first = deliveries[0]
    assert 9200 < len(first.encode()) <= 9500
    assert all(len(delivery.encode()) <= 9500 for delivery in deliveries)
    sizes = {key: first.index(f"</{key}>") - first.index(f"<{key}>") for key in texts}
    assert max(sizes, key=sizes.get) == "soul"
    assert texts["identity"] in first
    cuts = dict(re.findall(r'persona_read\(section="(\w+)", offset=(\d+)\)', first))
    assert set(cuts) == set(texts) - {"identity"}
    rest = home.open(budget=99_999).call("persona_read", section="soul", offset=cuts["soul"])["text"]
    assert first[first.index("<soul>") :].split("\n[…")[0] + rest == texts["soul"]
    assert sorted(re.findall(r"\[e(\d+)\]", "".join(deliveries)), key=int) == list(map(str, range(60)))
    assert deliveries[-1] == ""


@pytest.mark.parametrize("budget", [200, 700, 1500, 4000])
def test_any_budget_is_kept(home, budget):
    for section in SECTIONS[:5]:
        home.put(f"openclaw/{section.file}", "灯" * 3000)
    home.happen("seal", description="x" * 9000, react={"action": "y" * 900})
    briefing = home.open(budget=budget).text("wake_up")
    assert budget * 0.9 < len(briefing.encode()) <= budget
    assert briefing.startswith("It is Wednesday")
    assert "# Your soul" in briefing


def test_the_briefing_tells_the_time_and_the_state_of_the_diary(home):
    client = home.open(toolsets=None)
    assert client.text("wake_up").startswith(
        "It is Wednesday 2026-10-14, 12:00 (UTC+08:00).\n\nToday's diary page is still blank."
    )
    client.call("inner_write", text="PRIVATE")
    home.now += timedelta(hours=3)
    later = client.text("wake_up")
    assert "Your last conversation was 3 hours ago.\n\nYou have written in your diary today." in later
    assert "PRIVATE" not in later


def test_instructions_ask_for_wake_up_unless_a_hook_delivers(wren):
    plain, hooked = wren.spawn().client.instructions, wren.spawn("--hooked").client.instructions
    assert ("wake_up" in plain, "wake_up" in hooked, "SOUL" in plain) == (True, False, False)
    assert len(plain) < 2000


def test_context_prints_each_part_and_uses_up_no_news(wren):
    persona, life = (wren.run("context", "--part", part).stdout for part in ("persona", "life"))
    assert persona == "# Your soul (SOUL.md)\n\nSOUL 灯笼\n\n# What you remember (MEMORY.md)\n\nSECRET\n"
    assert ("seal" in life, "SOUL" in life, "seal" in wren.hook()) == (True, False, True)


def test_the_hook_loads_nothing_heavy(wren):
    def imported(*words):
        payload = b'{"hook_event_name": "SessionStart", "session_id": "s"}'
        done = subprocess.run(
            [sys.executable, "-X", "importtime", *words], input=payload, capture_output=True, check=True
        )
        return set(re.findall(r"\d \| +([a-z]\w*)", done.stderr.decode())), done.stdout

    modules, output = imported(COMMAND, "hook", *wren.flags)
    assert b"SOUL" in output
    assert "inner_life" in modules
    assert not modules & {"pydantic", "mcp", "mcp_types", "anyio", "openai", "rich", "jinja2", "tomlkit", "starlette"}
    assert "logging" not in modules


def test_events_arrive_even_under_a_tiny_budget(wren):
    wren.happen("kite", description="x" * 900, impact="y" * 900, react={"feeling": "z" * 900})
    heard = "".join(wren.hook("--budget", "400") for _ in range(4))
    assert (heard.count("[seal]"), heard.count("[kite]")) == (1, 1)


@pytest.mark.parametrize("line", ["Line {} of a soul that goes on and on.\n", "灵魂的第{}句话，还没有说完。"])
def test_a_long_persona_and_every_pin_follow_on_the_next_turns_before_other_news(home, line):
    soul = "".join(map(line.format, range(330))).strip()
    pins = [f"Pin {number} {'x' * 290}" for number in range(60)]
    home.put("openclaw/SOUL.md", soul)
    home.put("openclaw/MEMORY.md", "".join(f"- {pin} (pinned)\n" for pin in pins[:30]))
    home.put("openclaw/memory/health.md", "".join(f"- {pin} (pinned)\n" for pin in pins[30:]))
    for number in range(40):
        home.happen(f"e{number}", description="Something happened by the water. " * 8)

    deliveries = [home.say("Hello") for _ in range(9)]
    assert all(len(delivery.encode()) <= 9500 for delivery in deliveries)
    early = "".join(deliveries[:5])
    assert [early.count(pin) for pin in pins] == [1] * 60
    events = [len(re.findall(r"\[e\d+\]", delivery)) for delivery in deliveries]
    assert (events[1] <= 2, sum(events)) == (True, 40)
    start, end = re.search(r"(?s)SOUL.md\)\n\n(.*?)\n\[….*?…\]\n(.*?)\n\n#", deliveries[0]).groups()
    middle = re.findall(r"(?s)SOUL.md\), continued\n\n(.*?)\n\n#", early)
    assert start + "".join(middle) + end == soul
    assert deliveries[-1] == ""
