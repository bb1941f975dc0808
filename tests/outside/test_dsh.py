"""Real DSH. The evidence is the model's request log."""

import json
import socket
import subprocess
import time
import urllib.request

import psutil
import pytest
from scripted_model import PROGRAMS, bare_environment

from support import COMMAND, ROOT, Home, contents, run

pytestmark = pytest.mark.hosts
OFFLINE = "".join(
    f"- {{id: {name}, disabled: true}}\n"
    for name in ("session-telemetry-otel", "web-search-deepseek", "tool-web", "session-title-llm")
)


def dsh_environment(user, model):
    return bare_environment(user, DEEPSEEK_BASE_URL=model.url, DEEPSEEK_API_KEY="dummy", DSH_TELEMETRY_DISABLED="1")


class Dsh:
    def __init__(self, user, model, exits):
        self.model, self.log = model, user / "dsh.log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (user / "offline.yml").write_text(OFFLINE, "utf-8")
        words = ["--profile", "web", "--patch", "offline.yml", "--no-open", "--host", "127.0.0.1", "--port", self.port]
        self.process = subprocess.Popen(
            [PROGRAMS / "dsh", *map(str, words)],
            env=dsh_environment(user, model),
            stdout=exits.enter_context(self.log.open("wb")),
            stderr=subprocess.STDOUT,
        )
        exits.enter_context(self.process)
        exits.callback(self.process.terminate)
        self.wait_until_idle()

    def rpc(self, method, **payload):
        body = json.dumps({"type": "client-request", "rpcId": "1", "method": method, "payload": payload}).encode()
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}/api/{method}", body, {"Content-Type": "application/json"}
        )
        with urllib.request.urlopen(request) as response:
            result = json.load(response)["result"]
        assert result["ok"], result
        return result.get("value")

    def wait_until_idle(self):
        for _ in range(300):
            time.sleep(0.3)
            assert self.process.poll() is None, self.log.read_text("utf-8")
            try:
                sessions = self.rpc("session.list")["items"]
            except OSError:  # It isn't listening yet.
                continue
            if not any(session["running"] for session in sessions):
                return
        pytest.fail(self.log.read_text("utf-8"))

    def start(self, folder, **options):
        return self.rpc("session.create", cwd=str(folder), **options)["sessionId"]

    def say(self, session, *calls, text="hello"):
        """The requests of one turn."""
        before = len(self.model.requests)
        self.model.calls += calls
        self.rpc("session.prompt", sessionId=session, mode="queue", content=[{"type": "text", "text": text}])
        self.wait_until_idle()
        return self.model.requests[before:]

    def servers(self):
        return [child for child in psutil.Process(self.process.pid).children(True) if "serve" in child.cmdline()]


def system(request):
    return request["messages"][0]["content"]


def chat(request):
    return json.dumps(request["messages"][1:], ensure_ascii=False)


def tools(request):
    return {tool["function"]["name"] for tool in request["tools"]}


@pytest.fixture
def dsh(scratch_user, model, exits):
    run("connect", "dsh")
    return Dsh(scratch_user, model, exits)


def test_persona_is_stable_and_only_news_is_added(dsh, wren):
    session = dsh.start(wren.workspace)
    (first,), (second,) = dsh.say(session), dsh.say(session)
    wren.happen("kite", title="A-KITE")
    (third,) = dsh.say(session)

    assert "SOUL-OF-WREN, who writes {{braces}} and 灯笼." in system(first)
    assert "PRIVATE-MEMORY" in system(first)
    assert system(first) == system(second) == system(third)
    assert {"inner_write", "life_react"} <= tools(first)
    assert [chat(request).count("A-SEAL") for request in (first, second, third)] == [1, 1, 1]
    assert [chat(request).count("A-KITE") for request in (first, second, third)] == [0, 0, 1]
    assert "SOUL-OF-WREN" not in chat(third)


def test_a_recollection_and_the_passing_of_time(wren, clock, scratch_user, model, exits):
    # Old events, since notes would all fit in the first briefing.
    wren.happen("museum", 24 * 12, title="她说下周要去博物馆面试。")
    wren.happen("cake", 24 * 13, title="A cake with walnuts")
    run("connect", "dsh")
    clock.rule(scratch_user / ".dsh/cordis.patch.yml")
    dsh = Dsh(scratch_user, model, exits)
    session = dsh.start(wren.workspace)
    (first,), (second,) = dsh.say(session), dsh.say(session, text="明天面試，好緊張")
    clock.move(hours=3)
    (third,) = dsh.say(session)

    requests, pause = (first, second, third), "The last message in this conversation was 3 hours ago"
    assert [chat(request).count("博物馆面试") for request in requests] == [0, 1, 1]
    assert [chat(request).count(pause) for request in requests] == [0, 0, 1]
    assert "walnuts" not in json.dumps(third)
    assert system(first) == system(third)


def test_an_imported_card_comes_first_and_its_lore_when_a_key_is_said(dsh, home, tmp_path):
    book = {"entries": [{"keys": ["ferry", "渡船"], "content": "THE-FERRY sails at six."}]}
    data = {"name": "Mara", "description": "{{char}} keeps THE-LIGHT.", "character_book": book}
    card = home.put(tmp_path / "mara.json", json.dumps({"spec": "chara_card_v2", "data": data}))
    run("import", card, "--workspace", home.workspace)
    session = dsh.start(home.workspace)
    requests = [dsh.say(session, text=text)[0] for text in ("hello", "渡船几点开？", "And the last ferry?")]
    assert "Mara keeps THE-LIGHT." in system(requests[0])
    assert [json.dumps(request).count("THE-FERRY") for request in requests] == [0, 1, 1]


def test_tools_reach_the_files_and_each_folder_is_its_own_character(dsh, wren, exits, tmp_path):
    calls = ("inner_write", {"text": "海豹 stayed"}), ("life_react", {"eventId": "seal", "feeling": "glad"})
    last = dsh.say(dsh.start(wren.workspace), *calls, ("inner_read", {"date": "2026-02-30"}))[-1]
    before = contents(wren.workspace)
    assert any("海豹 stayed".encode() in data for name, data in before.items() if name.endswith(".md"))
    assert any(b'"feeling": "glad"' in data for data in before.values())
    assert "is not a date" in chat(last)

    other = Home(tmp_path / "other", exits)
    other.put("inner-life.toml", 'dir = ".diary"')
    other.put("openclaw/SOUL.md", "SOUL-OF-MOSS")
    request = dsh.say(dsh.start(other.workspace), ("inner_write", {"text": "moss wrote"}))[0]
    assert "SOUL-OF-MOSS" in system(request)
    assert "WREN" not in json.dumps(request)
    assert any(b"moss wrote" in data for data in contents(other.workspace).values())
    assert contents(wren.workspace) == before


@pytest.mark.parametrize("tool", ["subagent", "subagent_fork"])
def test_a_subagent_has_no_memory_and_no_diary(dsh, wren, tool):
    session = dsh.start(wren.workspace)
    dsh.say(session)
    task = {"description": "errand", "prompt": "THE-ERRAND", "run_in_background": False}
    parent, child, _ = dsh.say(session, (tool, task))
    assert "PRIVATE-MEMORY" in system(parent)
    assert "THE-ERRAND" in chat(child)
    assert "SOUL-OF-WREN" in system(child)
    assert "PRIVATE-MEMORY" not in json.dumps(child)
    assert "life_react" in tools(child)
    assert not [name for name in tools(child) if name.startswith("inner_")]


def test_everything_is_there_again_after_compaction(dsh, wren):
    session = dsh.start(wren.workspace)
    for _ in range(3):
        dsh.say(session, text="a long story " * 400)
    dsh.rpc("commands/execute", args={"agentId": session, "line": "/compact", "images": []})
    dsh.wait_until_idle()
    (after,) = dsh.say(session)
    assert chat(after).count("a long story") < 1200
    assert "SOUL-OF-WREN" in system(after)
    assert chat(after).count("A-SEAL") == 1


def test_a_preset_without_sections_gets_the_shared_persona_as_a_message(dsh, wren):
    session = dsh.start(wren.workspace, agentPreset="minimal")
    (first,), (second,) = dsh.say(session), dsh.say(session)
    assert "SOUL-OF-WREN" not in system(first)
    assert chat(first).count("SOUL-OF-WREN") == chat(second).count("SOUL-OF-WREN") == 1
    assert "PRIVATE-MEMORY" not in json.dumps(second)


def test_a_turn_goes_on_when_the_server_is_killed(dsh, wren):
    session = dsh.start(wren.workspace)
    dsh.say(session)
    (server,) = dsh.servers()
    server.suspend()
    dsh.model.calls.append(("inner_stats", {}))
    dsh.rpc("session.prompt", sessionId=session, mode="queue", content=[{"type": "text", "text": "count"}])
    while dsh.model.calls:
        time.sleep(0.1)
    time.sleep(1)
    server.kill()
    dsh.wait_until_idle()
    assert "inner-life stopped" in chat(dsh.model.requests[-1])
    assert "wroteToday" in chat(dsh.say(session, ("inner_stats", {}))[-1])


def test_a_turn_goes_on_when_the_settings_are_broken(dsh, wren):
    wren.put("inner-life.toml", "max_bytes = = 3")
    (request,) = dsh.say(dsh.start(wren.workspace))
    assert "inner_write" not in tools(request)
    assert "is not valid TOML" in dsh.log.read_text("utf-8")


def test_a_named_workspace_serves_every_folder(wren, scratch_user, model, exits):
    run("connect", "dsh", "--workspace", wren.workspace)
    dsh = Dsh(scratch_user, model, exits)
    (request,) = dsh.say(dsh.start("/"))
    assert "SOUL-OF-WREN" in system(request)
    assert "A-SEAL" in chat(request)


def test_a_plain_registration_calls_the_tools(wren, scratch_user, model, exits):
    snippet = (ROOT / "examples/dsh-mcp.yml").read_text("utf-8")
    snippet = snippet.replace("/path/to/inner-life", COMMAND).replace("/path/to/character", str(wren.workspace))
    wren.put(scratch_user / ".dsh/cordis.patch.yml", snippet)
    dsh = Dsh(scratch_user, model, exits)
    time.sleep(4)  # DSH doesn't wait for a plain server's tools.
    calls = ("mcp__inner-life__wake_up", {}), ("mcp__inner-life__inner_write", {"text": "plainly"})
    assert "SOUL-OF-WREN" in chat(dsh.say(dsh.start(wren.workspace), *calls)[-1])
    assert any(b"plainly" in data for data in contents(wren.workspace).values())


def test_a_turn_goes_on_when_inner_life_hangs(wren, scratch_user, model, exits):
    run("connect", "dsh")
    hanging = wren.put(scratch_user / "hanging", "#!/bin/sh\nexec sleep 600\n")
    hanging.chmod(0o755)
    config = scratch_user / ".dsh/cordis.patch.yml"
    config.write_text(config.read_text("utf-8").replace(COMMAND, str(hanging)), "utf-8")
    dsh = Dsh(scratch_user, model, exits)
    assert len(dsh.say(dsh.start(wren.workspace))) == 1
    assert dsh.log.read_text("utf-8").count("took too long") == 1


def test_a_conversation_in_another_repository_is_a_guest(wren, payments, scratch_user, model, exits):
    run("connect", "dsh", "--workspace", wren.workspace)
    dsh = Dsh(scratch_user, model, exits)
    (at_home,) = dsh.say(dsh.start(wren.workspace))
    call = ("persona_read", {"section": "memory"})
    first, last = dsh.say(dsh.start(payments), call, text="my terminal shows garbage")
    assert ("inner_write" in tools(at_home), "THE-ADDRESS" in system(at_home)) == (True, True)
    assert "SOUL-OF-WREN" in system(first)
    assert "a git repository that doesn't hold" in chat(first)
    assert not tools(first) & {"inner_write", "recall", "life_react", "persona_remember", "world_write_day"}
    assert "only for the owner" in chat(last)
    assert [mark in json.dumps(last) for mark in ("PRIVATE-MEMORY", "THE-ADDRESS", "THE-ILLNESS")] == [False] * 3


def test_what_was_said_in_one_conversation_is_known_in_the_next(wren, keeping, scratch_user, model):
    """Each is a process that exits as soon as its reply has ended."""
    wren.put(scratch_user / ".dsh/cordis.patch.yml", OFFLINE)
    run("connect", "dsh", "--workspace", wren.workspace)
    model.reply = "I will knit A-GREEN-SCARF."
    for text in ("My cat is called 小MISO.", "hello"):
        words = [PROGRAMS / "dsh", "--profile", "headless", text]
        subprocess.run(words, env=dsh_environment(scratch_user, model), cwd=wren.workspace, check=True, timeout=120)
    assert [chat(model.requests[-1]).count(mark) for mark in ("小MISO", "A-GREEN-SCARF")] == [1, 1]
