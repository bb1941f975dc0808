from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inner_life.storage.chats.format import Message, as_markdown, chat_heading, parse
from inner_life.storage.search.markup import visible_text

PIECES = st.sampled_from(["#", "## ", "### 2026-01-01 10:00 · X", "\\", "\n", " ", "a", "<!-- b -->", "·"])


@given(st.lists(PIECES).map("".join).map(str.strip))
def test_any_text_comes_back_as_one_message(text):
    message = Message(id="ab", chat="A walk", day=date(2026, 5, 29), at="14:35", speaker="玛丽·简", text=text)
    assert list(parse(chat_heading("A walk") + as_markdown(message) * 2)) == [message] * 2


def test_a_file_loads_whatever_was_blanked(home):
    home.put(
        "openclaw/memory/imported-chats/2026-05.md",
        "\ufeff## \r\n### 2026-05-29 14:35 ·  <!-- a -->\r\n\r\n### 2026-05-30  · Sam\r\nkelp one\r\n"
        "### ████-05-31 10:00 · Sam <!-- c -->\r\nkelp two",
    )
    result = home.open().call("recall", query="kelp")
    assert sorted(hit["date"] for hit in result["hits"] if hit["source"] == "chat") == ["", "2026-05-30"]
    assert not result.get("problems")


def test_chats_never_reach_the_shared_audience(home):
    home.put("openclaw/SOUL.md", "Mara")
    home.put("openclaw/memory/imported-chats/2026-05.md", "### 2026-05-30 10:00 · Sam\nMy kelp farm failed.")
    for who, hears_it in (({"agent_id": "a"}, False), ({}, True)):
        heard = home.hook("--toolsets", "persona,memory", prompt="How is the kelp farm?", **who)
        assert ("Mara" in heard, "kelp" in heard) == (True, hears_it)


def test_a_message_that_is_dated_in_the_future_is_hidden_until_then(home):
    said = "### 2026-10-{day} 10:00 · Sam\nkelp of the {day}th\n\n"
    home.put("openclaw/memory/imported-chats/2026-10.md", said.format(day=13) + said.format(day=20))
    client = home.open()
    (hit,) = client.call("recall", query="kelp")["hits"]
    assert hit["snippet"] == "Sam: kelp of the 13th"
    assert client.call("recall", **{"from": "2026-10-01"})["hits"] == [hit]
    assert not client.call("recall", ref=hit["ref"]).get("after")
    home.now = home.now.replace(day=21)
    assert len(client.snippets("kelp", "recall")) == 2


def test_a_ref_outlasts_a_moved_workspace_and_a_blanked_word(home):
    said = "### 2026-05-30 10:00 · Sam <!-- 0123456789abcdef user -->\nMy {} farm failed."
    home.put("openclaw/memory/imported-chats/2026-05.md", said.format("kelp"))
    (hit,) = home.open().call("recall", query="kelp")["hits"]
    home.put("openclaw/memory/imported-chats/2026-05.md", said.format("███"))
    moved = home.workspace.rename(home.root / "moved")
    assert home.open(workspace=str(moved)).call("recall", ref=hit["ref"])["text"] == "Sam: My ███ farm failed."


def test_a_sync_services_copy_is_not_searched(home):
    home.put("openclaw/memory/imported-chats/2026-05.md", "### 2026-05-30 10:00 · Sam\n███")
    copy = "openclaw/memory/imported-chats/2026-05.sync-conflict-20261015-080000-ABCDEFG.md"
    home.put(copy, "### 2026-05-30 10:00 · Sam\nMy kelp farm failed.")
    assert home.open().snippets("kelp", "recall") == []


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("<div style=\"color: crimson; content: '>'\"><b>Mo</b>od: calm &amp; warm</div>", "Mood: calm & warm"),
        ("<STYLE>.p { color: crimson }</STYLE><p>One</p><p>Two</p><script>let a = '<b>'</script>", "One Two"),
        ("<!-- crimson -->Hello<br/>there", "Hello there"),
        ("<sigh> 1 < 2 and 3 > 2,\nI <3 you", "<sigh> 1 < 2 and 3 > 2,\nI <3 you"),
        ("What does <style> do?", "What does do?"),
    ],
)
def test_markup_is_no_part_of_a_message(written, seen):
    assert visible_text(written) == seen
