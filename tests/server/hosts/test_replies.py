"""Each host's event for a finished reply, and whose turns are kept."""

import json
import re

import pytest

from support import run

USUAL = ("UserPromptSubmit", "Stop", "last_assistant_message")


@pytest.fixture
def send(wren):
    wren.put("inner-life.toml", 'toolsets = "persona,memory"\nkeep_conversations = true')

    def send(host, event, **fields):
        payload = {"hook_event_name": event, "session_id": "s", **fields}
        done = wren.run("hook", "--host", host, input=json.dumps(payload).encode())
        assert not done.stderr
        return done.stdout

    return send


def kept(character):
    files = sorted(character.workspace.rglob("conversations/*/*.md"))
    return re.findall(r"[A-Z_]{5,}", "".join(file.read_text("utf-8") for file in files))


@pytest.mark.parametrize(
    ("host", "prompt_event", "reply_event", "reply_field", "id_field"),
    [
        ("claude-code", *USUAL, "prompt_id"),
        ("codex", *USUAL, "turn_id"),
        ("qwen", *USUAL, "prompt_id"),
        ("gemini", "BeforeAgent", "AfterAgent", "prompt_response", "none"),
        ("cursor", "beforeSubmitPrompt", "afterAgentResponse", "text", "generation_id"),
    ],
)
def test_the_last_reply_to_each_of_the_users_turns_is_kept(
    wren, send, host, prompt_event, reply_event, reply_field, id_field
):
    def turn(name, prompt, *replies):
        send(host, prompt_event, prompt=prompt, submitted_prompt=prompt, **{id_field: name})
        for reply in replies:
            assert send(host, reply_event, **{reply_field: reply, id_field: name}) == ""

    assert f'"{reply_event}"' in run("connect", host, "--print").stdout
    turn("1", "FIRST", "DRAFT", "REVISED")
    turn("2", "<task-notification>BUILT</task-notification>", "NOTED")
    turn("3", "SECOND", "ANSWER")
    assert kept(wren) == ["FIRST", "REVISED", "SECOND", "ANSWER"]


def test_a_scheduled_turn_is_not_kept(wren, send):
    send("qwen", "UserPromptSubmit", submitted_prompt="FIRST", prompt_id="1")
    send("qwen", "UserPromptSubmit", prompt="RESULT", prompt_id="1")
    send("qwen", "Stop", last_assistant_message="ANSWER", prompt_id="1")
    send("qwen", "Stop", last_assistant_message="UNPROMPTED", prompt_id="2")
    send("claude-code", "UserPromptSubmit", session_id="c", prompt="SCHEDULED", source="schedule_wakeup", prompt_id="1")
    send("claude-code", "Stop", session_id="c", last_assistant_message="CHECKED", prompt_id="1")
    assert kept(wren) == ["FIRST", "ANSWER"]


def test_a_subagents_turn_is_not_kept(wren, send):
    send("codex", "UserPromptSubmit", prompt="ERRAND", agent_id="a")
    send("codex", "Stop", last_assistant_message="REPORT", agent_id="a")
    assert kept(wren) == []


def test_what_a_host_puts_in_the_place_of_a_reply_is_not_kept(wren, send):
    send("openclaw", "UserPromptSubmit", prompt="FIRST")
    send("openclaw", "Stop", last_assistant_message="[[reply_to:MESSAGE]] ANSWER")
    send("openclaw", "Stop", last_assistant_message="NO_REPLY")
    send("gemini", "AfterAgent", prompt_response="[no response text]")
    assert kept(wren) == ["FIRST", "ANSWER"]
