"""The hook, as each host speaks to it."""

import json
import re
import subprocess
import sys

import pytest
from mcp_types import Implementation

from inner_life.server.hooks.dialects import dialect_of
from inner_life.server.hooks.payload import read_event
from support import connected

WORDS = "Where is the 海豹?"


def answer(character, host, **payload):
    output = character.run("hook", "--host", host, input=json.dumps(payload).encode()).stdout
    return json.loads(output) if output else None


@pytest.mark.parametrize(
    ("host", "fields", "message"),
    [
        ("claude-code", {"prompt": WORDS}, WORDS),
        ("qwen", {"prompt": "expanded", "submitted_prompt": WORDS}, WORDS),
        ("qwen", {"prompt": "a tool's result"}, ""),
        ("kimi", {"prompt": [{"type": "image_url"}, {"type": "text", "text": WORDS}]}, WORDS),
        ("cursor", {"hook_event_name": "beforeSubmitPrompt", "prompt": WORDS}, WORDS),
    ],
)
def test_the_message_is_the_users_own_words(host, fields, message):
    payload = dialect_of(host)({}).as_usual({"hook_event_name": "UserPromptSubmit", **fields})
    assert read_event(payload).message == message


SENDER = 'Sender (untrusted metadata):\n```json\n{\n  "label": "Heron",\n\n  "id": "1"\n}\n```'
NOTIFICATION = "<task-notification>\n<summary>The heron build failed</summary>\n</task-notification>"


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        (NOTIFICATION, ""),
        (f"{NOTIFICATION}\nRead the output file to retrieve the result: /tmp/heron.output", ""),
        (f"{NOTIFICATION}\n{WORDS}\n{NOTIFICATION}", WORDS),
        (f"<system-reminder>heron</system-reminder>{WORDS}", WORDS),
        ("[OpenClaw heartbeat poll]", ""),
        ("Read HEARTBEAT.md if it exists (workspace context). Follow it strictly.\nCurrent time: noon", ""),
        ("[Tue 2030-01-01 07:00 UTC] [cron:1 heron] Look for herons", ""),
        (f"{SENDER}\n\n{WORDS}", WORDS),
        (f"{SENDER}\n\n{WORDS}".replace("\n", "\r\n"), WORDS),
        (f"{SENDER.replace('Sender', 'Conversation info')}\n\n{SENDER}\n\n[Tue 2030-01-01 07:00 UTC] {WORDS}", WORDS),
        (f'Sender: ⟦openclaw:ctx⟧\n```json\n{{"name": "Heron"}}\n```\n{WORDS}', WORDS),
        (f'Sender (untrusted metadata):\n{{"name": "Heron"}}\n{WORDS}', WORDS),
        (
            f"<ide_diagnostics>heron</ide_diagnostics><agent-notification\nid='1'>heron</agent-notification>{WORDS}",
            WORDS,
        ),
        (f"{WORDS}\n<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nheron\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>", WORDS),
        (f"[Queued messages while agent was busy]\nQueued #1\n{WORDS}", WORDS),
        ("A scheduled reminder has been triggered. The reminder content is:\n\nherons", ""),
        ("What does `<system-reminder>heron</system-reminder>` mean?", None),
        ("What is a <task-notification> for?", None),
        ('My config:\n```json\n{"a": 1}\n```\n\n  and <b>this</b>', None),
        ("Two things (untrusted, I know):\nthe ferry is late", None),
        pytest.param("<system-reminder>" * 100_000, None, id="many open tags"),
    ],
)
def test_a_machines_text_is_not_the_users(prompt, words):
    event = read_event({"prompt": prompt})
    assert (event.message, event.is_automatic) == (prompt if words is None else words, words == "")


def test_a_machines_text_brings_nothing_to_mind(wren):
    wren.happen("heron", 24 * 12, title="A heron stole MY-SANDWICH")
    wren.say()
    assert wren.say(NOTIFICATION) == wren.say(f"{SENDER}\n\nhello") == ""
    assert wren.say("Look for the heron", source="schedule_wakeup") == ""
    assert "MY-SANDWICH" in wren.say(f"{SENDER}\n\nAny more herons?")


def test_the_hook_does_nothing_in_a_job(wren):
    before = set(wren.root.parent.rglob("*"))
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": WORDS}).encode()
    done = wren.run("hook", input=payload, env={"INNER_LIFE_JOB": "narrate"})
    assert (done.stdout, done.stderr, set(wren.root.parent.rglob("*"))) == ("", "", before)


def test_cursor(wren):
    def send(event, conversation="c"):
        return answer(wren, "cursor", hook_event_name=event, conversation_id=conversation, workspace_roots=["/"])

    assert "SOUL" in send("sessionStart").pop("additional_context")
    assert send("beforeSubmitPrompt") is None
    wren.happen("kite")
    news = send("beforeSubmitPrompt")
    assert (news["continue"], "[kite]" in news["additional_context"], "SOUL" in str(news)) == (True, True, False)
    assert send("preCompact") is None
    assert "SOUL" in send("beforeSubmitPrompt")["additional_context"]


def test_kimi(wren):
    def send(event):
        return answer(wren, "kimi", hook_event_name=event, session_id="s")

    assert list(send("UserPromptSubmit")) == ["message"]
    assert send("UserPromptSubmit") is send("PostCompact") is None
    assert "SOUL" in send("UserPromptSubmit")["message"]


def test_openclaw_gets_what_it_lacks_on_every_turn(wren):
    wren.put(f"openclaw/memory/{wren.now.date()}.md", "- NOTED")
    for _ in range(2):
        text = wren.hook("--host", "openclaw", cwd=str(wren.workspace / "openclaw"))
        assert [mark in text for mark in ("[seal]", "NOTED", "SOUL", "SECRET")] == [True, True, False, False]
    assert "SOUL" in wren.hook("--host", "openclaw", cwd=str(wren.root))


def test_a_fork_hears_only_what_its_original_has_not(wren):
    def fork(name, **fields):
        return wren.hook(hook_event_name="SessionStart", source="fork", session_id=name, **fields)

    assert "SOUL" in fork("of nothing that we know")
    wren.happen("kite")
    news = fork("second", seconds_since_last_response=0)
    assert [mark in news for mark in ("[kite]", "[seal]", "SOUL")] == [True, False, False]
    assert wren.hook(session_id="second") == ""
    assert "[kite]" in wren.hook(session_id="of nothing that we know")


def test_gemini_hears_again_what_it_dropped(wren):
    transcript, records = wren.put("chat.jsonl", ""), []

    def turn(*, fails):
        text = wren.hook("--host", "gemini", hook_event_name="BeforeAgent", transcript_path=str(transcript))
        name = str(len(records))
        content = [{"text": '"type":"gemini"'}, *([{"text": f"<hook_context>{text}</hook_context>"}] if text else [])]
        records.append({"id": name, "type": "user", "content": content})
        records.append({"$rewindTo": name} if fails else {"id": f"{name}r", "type": "gemini"})
        wren.put(transcript, "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))
        return [mark for mark in ("SOUL", "[seal]", "[kite]") if mark in text]

    assert turn(fails=True) == turn(fails=True) == turn(fails=False) == ["SOUL", "[seal]"]
    assert turn(fails=True) == turn(fails=False) == []
    wren.happen("kite")
    assert turn(fails=True) == turn(fails=True) == turn(fails=False) == ["[kite]"]
    assert turn(fails=False) == []


class Transcript:
    """A host's log, and the hook that reads it."""

    def __init__(self, character, host, event):
        self.character, self.host, self.event = character, host, event
        self.path = character.put("chat.jsonl", "")

    def add(self, *records):
        self.path.write_text(
            self.path.read_text("utf-8") + "".join(f"{json.dumps(each)}\n" for each in records), "utf-8"
        )

    def prompt(self):
        return self.character.hook("--host", self.host, hook_event_name=self.event, transcript_path=str(self.path))


def test_gemini_is_briefed_again_after_a_compression(wren):
    log = Transcript(wren, "gemini", "BeforeAgent")

    def turn(name, *, compresses=(), fails=False):
        text = log.prompt()
        if compresses:  # Gemini does so after the hook has run, and before it logs the message.
            snapshot = {"id": f"{name}-snapshot", "type": "user", "content": [{"text": "<state_snapshot>"}]}
            log.add(snapshot, {"$patch": {"removeIds": compresses}})
        content = [{"text": "hello"}, *([{"text": f"<hook_context>{text}</hook_context>"}] if text else [])]
        log.add({"id": name, "type": "user", "content": content})
        log.add({"$rewindTo": name} if fails else {"id": f"{name}-reply", "type": "gemini"})
        return "SOUL" in text

    assert turn("a")
    assert not turn("b")
    assert not turn("c", compresses=["b", "b-reply"])
    wren.happen("kite")
    assert not turn("d", compresses=["a", "a-reply"])
    assert turn("e", fails=True)
    assert turn("f")
    assert not turn("g")
    log.add({"$rewindTo": "f"})
    assert turn("h")


def test_qwen_is_briefed_again_after_a_rewind_past_the_briefing(wren):
    log = Transcript(wren, "qwen", "UserPromptSubmit")

    def turn(name):
        text = log.prompt()
        log.add({"uuid": name, "type": "user", **({"systemPayload": {"hookContext": text}} if text else {})})
        return "SOUL" in text

    def rewind(name, parent):
        log.add({"uuid": name, "parentUuid": parent, "type": "system", "subtype": "rewind"})

    assert [turn("a"), turn("b")] == [True, False]
    rewind("first", "a")
    assert not turn("c")
    rewind("second", None)
    assert [turn("d"), turn("e")] == [True, False]
    rewind("third", "second")
    assert turn("f")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize(("name", "has_fields"), [("claude-code", False), ("other", True)])
def test_wake_up_is_only_markdown_for_claude_code(wren, mode, name, has_fields):
    with connected(wren.server(), mode=mode, client_info=Implementation(name=name, version="1")) as client:
        schemas = {tool.name: tool.output_schema for tool in client.do("list_tools").tools}
        result = client.do("call_tool", "wake_up", {})
    assert "\n\nSOUL" in result.content[0].text
    assert (bool(schemas["wake_up"]), bool(result.structured_content)) == (has_fields, has_fields)
    assert schemas["inner_read"]


def test_no_host_makes_the_hook_load_what_edits_configs():
    script = """
import sys
from inner_life.server.cli.hook import DIALECTS, dialect_of
for host in DIALECTS:
    dialect_of(host)
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "hooks.dialects.kimi" in modules
    assert not re.findall(r"tomlkit|ruamel|pydantic|server\.hosts", modules)
