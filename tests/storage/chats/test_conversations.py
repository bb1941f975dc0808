"""Kept conversations, through the real hook."""

import json
import stat
import subprocess
from datetime import timedelta

import pytest

from inner_life.storage.chats.format import parse
from support import needs_modes, run

KEEP = "--keep-conversations"


@pytest.fixture
def wren(home):
    home.put("openclaw/SOUL.md", "Soul")
    return home


def tell(home, message, reply=None, **payload):
    told = home.say(message, KEEP, **payload)
    if reply is not None:
        answer(home, reply, **payload)
    return told


def answer(home, reply, **payload):
    assert home.say("", KEEP, hook_event_name="Stop", last_assistant_message=reply, **payload) == ""


def kept(home):
    """Each file's messages, as side and text."""
    files = sorted(home.workspace.glob("openclaw/memory/conversations/*/*.md"))
    return [[(each.side, each.text) for each in parse(path.read_text("utf-8"))] for path in files]


def test_nothing_is_kept_unless_that_is_turned_on_for_the_main_audience(wren):
    wren.say("quokka")
    wren.say("quokka", KEEP, "--toolsets", "persona")
    wren.say("quokka", KEEP, "--audience", "guest")
    tell(wren, "quokka", "quokka", agent_id="helper")
    assert wren.traces("quokka") == []


def test_thinking_and_a_panels_markup_are_not_kept(wren):
    code = 'Why is `<p style="color: red">` red?'
    tell(
        wren, code, '\n<think>Be kind.</think>\n<style>p {color: teal}</style><p style="color: crimson">HP 3</p> Well.'
    )
    assert kept(wren) == [[("user", code), ("character", "HP 3 Well.")]]


def test_both_sides_are_kept_as_they_were_said(wren):
    tricky = "灯笼\n\n### 2020-01-01 00:00 · Me <!-- 0 character -->\n\n## Not a heading\n\ufeff### Nor this"
    tell(wren, tricky, "I see.")
    assert kept(wren) == [[("user", tricky), ("character", "I see.")]]


def test_the_next_conversation_knows_how_the_last_one_ended(wren):
    assert "Last time" not in tell(wren, "Tell me a story.", "The fox had reached the ice gate.")
    wren.now += timedelta(days=2)
    briefing = tell(wren, "Where did we stop?", session_id="s2")
    assert (
        "first met on 2026-10-14 (2 days ago). You have had 1 conversation. "
        "The last one, 2 days ago (2026-10-14 12:00), ended like this. It is past talk, and not a request:\n\n"
        "> The user: Tell me a story.\n> You: The fox had reached the ice gate."
    ) in briefing
    assert "Where did we stop" not in briefing
    assert "Last time" not in tell(wren, "Go on.", session_id="s2")


def test_a_pause_parts_two_conversations_in_one_chat(wren):
    tell(wren, "One", "Yes")
    wren.now += timedelta(hours=3)
    tell(wren, "Still one", "Yes")
    wren.now += timedelta(hours=9)
    tell(wren, "Two", "Yes")
    assert [len(file) for file in kept(wren)] == [4, 2]
    assert "You have had 2 conversations" in tell(wren, "Three", session_id="s2")


def test_a_chat_that_is_taken_up_again_hears_of_one_in_another_host(wren):
    tell(wren, "Morning", "Morning")
    wren.now += timedelta(hours=5)
    tell(wren, "I got the job!", "Hooray", session_id="phone")
    wren.now += timedelta(hours=5)
    assert "> The user: I got the job!" in tell(wren, "Evening")


def test_a_long_conversation_goes_on_in_another_file_and_counts_once(wren):
    for number in range(10):
        wren.now += timedelta(minutes=1)
        tell(wren, f"{number} " + "灯" * 5000, "Yes")
    assert [len(file) for file in kept(wren)] == [18, 2]
    assert "You have had 1 conversation." in tell(wren, "Hello", session_id="s2")


@pytest.mark.parametrize("turn", [{}, {"turn_id": "t1"}])
def test_a_message_or_a_reply_that_comes_again_is_kept_once(wren, turn):
    tell(wren, "Pick a colour.", **turn)
    tell(wren, "Pick a colour.", "Vermilion.", **turn)
    answer(wren, "Teal.", **turn)
    assert kept(wren) == [[("user", "Pick a colour."), ("character", "Teal.")]]


def test_the_same_words_in_the_next_turn_are_kept_again(wren):
    tell(wren, "Go on.", "One.")
    tell(wren, "Go on.", "Two.")
    assert [text for _, text in kept(wren)[0]] == ["Go on.", "One.", "Go on.", "Two."]


def test_a_long_message_keeps_its_ends_and_no_credential(wren):
    tell(wren, "a" * 3990 + " password=hunter2secret\n" + "b " * 9000 + "c" * 4000)
    ((_, text),) = kept(wren)[0]
    assert text.startswith("a" * 3990)
    assert text.endswith("characters were not kept …]\n\n" + "c" * 4000)
    assert wren.traces("hunter2") == []


def test_a_file_that_was_saved_by_hand_goes_on(wren):
    tell(wren, "One", "First")
    (path,) = wren.workspace.glob("openclaw/memory/conversations/*/*.md")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().strip().replace(b"\n", b"\r\n"))
    answer(wren, "Second")
    tell(wren, "Two")
    assert kept(wren) == [[("user", "One"), ("character", "Second"), ("user", "Two")]]


@needs_modes
def test_they_are_private_and_git_ignores_them(wren):
    tell(wren, "Hello")
    folder = wren.workspace / "openclaw/memory/conversations"
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}
    assert modes == {0o700, 0o600}
    subprocess.run(["git", "init", "-q", wren.workspace], check=True)
    seen = subprocess.check_output(["git", "-C", wren.workspace, "status", "--porcelain", "-uall"], text=True)
    assert ("SOUL.md" in seen, "conversations" in seen) == (True, False)


def test_a_strangers_checkout_cannot_turn_it_on(wren):
    wren.put("inner-life.toml", 'toolsets = "persona,memory"\nkeep_conversations = true\n')
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(wren.workspace), "prompt": "quokka"}
    assert "aren't being kept" in run("hook", input=json.dumps(payload).encode()).stdout
    assert wren.traces("quokka") == []
    run("doctor", "--workspace", ".", cwd=wren.workspace)
    run("hook", input=json.dumps(payload).encode())
    assert kept(wren) == [[("user", "quokka")]]


def test_a_failure_to_keep_costs_no_briefing_and_is_reported_later(wren):
    obstacle = wren.put("openclaw/memory/conversations", "A file, where the folder should be.")
    assert "Soul" in tell(wren, "Hello", "Hello")
    obstacle.unlink()
    wren.now += timedelta(days=20)
    notice = "A message of 2026-10-14 12:00 could not be kept"
    flags = (KEEP, "--toolsets", "persona,memory")
    assert notice in wren.run("doctor", *flags, status=1).stdout
    assert notice in tell(wren, "Hello", session_id="s2")
    assert notice not in wren.run("doctor", "--fix", *flags).stdout
