"""Our plugin in the real AstrBot, over QQ. The evidence is the model's request log, and what QQ is sent.

AstrBot is slow to start, so each test is a whole story.
"""

import json
import threading
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from astrbot_host import GROUP, OWNER, PATIENCE, STRANGER, AstrBot, Dashboard, eventually, free_port

from support import run

pytestmark = pytest.mark.hosts
PRIVATE = ("PRIVATE-MEMORY", "THE-ADDRESS", "DIARY-SECRET", "Miso")
FIRST_MESSAGE = "A whale! [CQ:at,qq=all] 你该来看看。"
NOTE = {"quote": "My cat Miso", "text": "The user has a cat called Miso. A-LEARNT-NOTE", "subject": "Miso"}
# By a field of each job's example answer.
ANSWERS = {
    '"gist"': {"gist": "They talked of a cat.", "notes": [NOTE]},
    '"outdated"': {"us": "We get on well."},
    '"worldSummary"': {"events": [{"time": "07:00", "title": "A whale strands", "importance": 4}]},
    '"reactions"': {"entry": {"text": "A-NIGHT-THOUGHT"}},
    '"message"': {"message": FIRST_MESSAGE},
    '"text"': {"text": "A quiet month."},
}


@pytest.fixture
def bot(wren, keeping, clock, model, scratch_user, exits):
    # AstrBot's clock can't be moved, so ours stays behind it, and takes its times for those of a phone that is ahead.
    wren.now = wren.now.replace(hour=12, minute=0)
    clock.move(days=-3)
    wren.happen("otter", title="AN-OTTER-IN-THE-BOAT")
    wren.put("openclaw/USER.md", "THE-ADDRESS")
    wren.put(".life/WORLD.md", "Gull Harbour has one ferry a day.")
    bot = AstrBot(wren.root / "我的 bot", scratch_user, model, exits)
    bot.configure_plugin(wait_seconds=PATIENCE)
    run("connect", "astrbot", "--path", bot.folder, "--workspace", wren.workspace)
    clock.rule(bot.folder / "data/plugins/astrbot_plugin_inner_life/connection.json")
    return bot


def text_of(value):
    return json.dumps(value, ensure_ascii=False)


def history_of(request):
    return text_of(request["messages"][1:-1])


def tools_of(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def kept(wren):
    return "".join(path.read_text("utf-8") for path in wren.workspace.glob("openclaw/memory/conversations/*/*.md"))


def stop(process):
    process.kill()
    eventually(lambda: not psutil.pid_exists(process.pid))


def test_the_owner_is_remembered_from_chat_to_chat(bot, wren, model):
    qq = bot.start()
    model.reply = "Poor thing."
    assert qq.say("My cat Miso is at the vet.") == "Poor thing."
    model.reply = "ok"
    qq.say("She ate a ribbon.")
    first, second = model.requests
    system = first["messages"][0]["content"]
    assert all(text in system for text in ("SOUL-OF-WREN, who writes {{braces}} and 灯笼", "PRIVATE-MEMORY"))
    assert "helpful and friendly assistant" not in system
    assert second["messages"][0]["content"] == system and second["tools"] == first["tools"]
    assert "AN-OTTER-IN-THE-BOAT" in text_of(second["messages"][-1])
    assert "AN-OTTER-IN-THE-BOAT" not in history_of(second)

    for command, fact in (("/new", "Miso is at the vet"), ("/reset", "After /new")):
        qq.say(command)
        qq.say(f"After {command}")
        assert history_of(model.requests[-1]) == "[]" and fact in text_of(model.requests[-1])

    qq.say("My PIN is hidden in the walrus.")
    eventually(lambda: "walrus" in kept(wren))
    qq.recall(qq.last_id)
    eventually(lambda: "walrus" not in kept(wren))

    server = bot.our_server()
    bot.stop()
    eventually(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)
    bot.configure("cmd_config.json", provider_settings={"streaming_response": True})
    qq = bot.start()
    qq.say("/new")
    model.reply = "A streamed reply."
    qq.say("Do you remember what Miso did at the vet?")
    assert "Miso is at the vet" in text_of(model.requests[-1])
    eventually(lambda: "A streamed reply." in kept(wren))
    assert [kept(wren).count(text) for text in ("My cat Miso", "Poor thing.", "ribbon", "After /reset")] == [1] * 4
    assert "Traceback" not in bot.log.read_text("utf-8")


def test_nobody_else_gets_anything_private(bot, wren, model):
    qq = bot.start()
    model.calls = [("inner_write", {"text": "DIARY-SECRET"}), ("inner_read", {})]
    qq.say("My cat Miso is at the vet.")
    assert "DIARY-SECRET" in model.requests[-1]["messages"][-1]["content"]

    def scheduled_turn(sender, group):
        """Have the model schedule a turn that tries to read the diary, and return that turn's last request."""
        soon = datetime.now(UTC) + timedelta(seconds=5)
        model.requests.clear()
        task = {"action": "create", "run_once": True, "run_at": soon.isoformat(), "note": "A-TASK"}
        model.calls = [("future_task", task), None, ("inner_read", {})]
        qq.say("Remind me.", sender, group)
        eventually(lambda: len(model.requests) == 4)
        assert "Tool inner_read not found" in text_of(model.requests[-1]["messages"][-1])
        return model.requests[-1]

    for sender, group in ((STRANGER, None), (STRANGER, GROUP), (OWNER, GROUP)):
        model.calls = [("inner_read", {}), ("recall", {"query": "vet"})]
        qq.say("A-GUESTS-WORDS: whose cat is at the vet?", sender, group)
        for request in (model.requests[-1], scheduled_turn(sender, group)):
            assert all(text in text_of(request) for text in ("SOUL-OF-WREN", "AN-OTTER-IN-THE-BOAT"))
            assert not [text for text in PRIVATE if text in text_of(request)]
            assert not {"inner_read", "recall"} & set(tools_of(request))
        assert "for the character's owner" in qq.say("/innerlife jobs on", sender, group)

    assert "PRIVATE-MEMORY" in scheduled_turn(OWNER, None)["messages"][0]["content"]
    assert "To allow it: /innerlife jobs on" in qq.say("/innerlife")
    assert "Miso" in kept(wren) and not [text for text in ("A-GUESTS-WORDS", "A-TASK", "DIARY") if text in kept(wren)]


def test_a_night_passes_and_the_character_speaks_first(bot, wren, clock, model):
    def reply(request):
        if len(request["messages"]) > 1:
            return "ok"
        prompt = request["messages"][0]["content"]
        return text_of(next(answer for field, answer in ANSWERS.items() if field in prompt))

    model.reply = reply
    qq = bot.start()
    qq.say("My cat Miso is at the vet.")
    qq.say("Hello", STRANGER)
    eventually(lambda: "ok" in kept(wren))
    clock.move(hours=21)
    stop(bot.our_server())

    assert "none comes until jobs run" in qq.say("/innerlife first on")
    eventually(lambda: qq.status_checks == 1)
    assert len(model.requests) == 2

    qq.is_logged_in = False
    qq.say("/innerlife jobs on")
    eventually(lambda: qq.status_checks == 2)
    jobs = model.requests[2:]
    assert len(jobs) >= 5 and not any(tools_of(job) for job in jobs)
    assert any("A-NIGHT-THOUGHT" in path.read_text("utf-8") for path in (wren.workspace / ".diary").rglob("*.md"))
    assert "Last job: a message is ready" in qq.say("/innerlife")

    qq.is_logged_in = True
    qq.write("/innerlife jobs on")
    assert (OWNER, FIRST_MESSAGE) in [qq.read(), qq.read()]
    qq.say("A whale?")
    request = model.requests[-1]
    assert request["messages"][-2] == {"role": "assistant", "content": FIRST_MESSAGE}
    assert "A-LEARNT-NOTE" in request["messages"][0]["content"] and "A whale strands" in text_of(request)
    assert "A-NIGHT-THOUGHT" not in text_of(request) + bot.log.read_text("utf-8")
    assert kept(wren).count("A whale!") == 1


def test_the_chat_goes_on_while_inner_life_is_down_or_slow(bot, wren, model):
    settings = wren.workspace / "inner-life.toml"
    sound = settings.read_text("utf-8") + 'language = "zh"\n'
    wren.put(settings, sound)
    bot.configure_plugin(wait_seconds=20)
    qq = bot.start()
    eventually(lambda: "你是主人" in qq.say("/innerlife"))
    qq.say("Hello", STRANGER)

    wren.put(settings, "this is = not = TOML")
    stop(bot.our_server())
    notice = qq.say("Said while down.")
    assert "inner-life doctor" in notice and "inner-life.toml" in notice
    assert qq.read() == (OWNER, "ok")
    assert [qq.say("Still down."), qq.say("Hello", STRANGER)] == ["ok", "ok"]
    assert "SOUL-OF-WREN" in text_of(model.requests[-2]) and "PRIVATE-MEMORY" not in text_of(model.requests[-2])

    wren.put(settings, sound)
    assert qq.say("Mended.") == "ok" and "PRIVATE-MEMORY" in text_of(model.requests[-1])

    server = bot.our_server()
    server.suspend()
    try:
        assert "太慢" in qq.say("Said while slow.")
        assert [qq.read(), qq.say("Still slow.")] == [(OWNER, "ok"), "ok"]
    finally:
        server.resume()
    said = ("Said while down.", "Still down.", "Mended.", "Said while slow.", "Still slow.")
    eventually(lambda: [kept(wren).count(text) for text in said] == [1] * 5)


def test_among_several_admins_only_the_named_one_is_the_owner(bot, wren, model):
    bot.configure("cmd_config.json", admins_id=[str(OWNER), str(STRANGER)])
    qq = bot.start()
    assert f"qq:{OWNER}" in qq.say("Hello")
    assert [qq.read(), qq.say("Hello again")] == [(OWNER, "ok"), "ok"]
    assert "PRIVATE-MEMORY" not in text_of(model.requests)

    bot.stop()
    bot.configure_plugin(owner=[f"qq:{OWNER}"])
    qq = bot.start()
    assert qq.say("Hello", STRANGER) == "ok" and "PRIVATE-MEMORY" not in text_of(model.requests)

    # AstrBot slips a message that comes during a tool call into the tool's result.
    may_answer = threading.Event()
    model.requests.clear()
    model.calls = [("recall", {"query": "cat"})]
    model.reply = lambda request: may_answer.wait(PATIENCE) and "ok"
    qq.write("Guess what.")
    eventually(lambda: model.requests)
    qq.write("A-FOLLOW-UP")
    eventually(lambda: "Captured follow-up" in bot.log.read_text("utf-8"))
    may_answer.set()
    assert qq.read() == (OWNER, "ok") and "PRIVATE-MEMORY" in text_of(model.requests[0])
    eventually(lambda: "A-FOLLOW-UP" in kept(wren))


def test_the_dashboard_sets_the_plugin_and_its_chat_can_redo_a_reply(bot, wren, model):
    port, plugin = free_port(), "astrbot_plugin_inner_life"
    bot.configure("cmd_config.json", dashboard={"enable": True, "host": "127.0.0.1", "port": port})
    for day in wren.workspace.glob(".life/*/events.json"):
        day.unlink()
    model.is_conversation = lambda request: "tools" in request
    bot.start()
    dashboard = Dashboard(port)
    chat = dashboard.ask("GET", "chat/new_session")["session_id"]
    assert "webchat:astrbot" in dashboard.ask("POST", "chat/send", session_id=chat, message="Hello")
    assert "PRIVATE-MEMORY" not in text_of(model.requests)

    first_server = bot.our_server()
    settings = {"owner": ["webchat:astrbot"], "jobs": True, "jobs_model": "m", "tools": False, "wait_seconds": PATIENCE}
    dashboard.ask("PUT", "v1/plugins/config", plugin_id=plugin, config=settings)
    eventually(lambda: not first_server.is_running())
    model.reply = "A-SWIPED-REPLY"
    dashboard.ask("POST", "chat/send", session_id=chat, message="My cat Miso is at the vet.")
    assert "PRIVATE-MEMORY" in text_of(model.requests[-1]) and "recall" not in tools_of(model.requests[-1])
    eventually(lambda: "A-SWIPED-REPLY" in kept(wren))

    model.reply = "A-BETTER-REPLY"
    reply = dashboard.ask("GET", f"chat/get_session?session_id={chat}")["history"][-1]
    dashboard.ask("POST", "chat/message/regenerate", session_id=chat, message_id=reply["id"])
    eventually(lambda: "A-BETTER-REPLY" in kept(wren))
    assert "A-SWIPED-REPLY" not in kept(wren) + text_of(model.requests[-1]) and kept(wren).count("Miso") == 1

    eventually(lambda: "You narrate" in text_of(model.other_requests))  # The first round comes by itself.
    dashboard.ask("PATCH", "v1/plugins/enabled", plugin_id=plugin, enabled=False)
    eventually(lambda: not bot.our_server())
