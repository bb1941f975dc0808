"""PUT api/conversations/ID."""

import json
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inner_life.storage.chats.mirror_files import MirrorFiles
from support import NOON, contents, needs_modes

CAT = "My cat is called Biscuit, and she hates the rain."
LONG_AGO = NOON - timedelta(days=40)


def recalled(home, word):
    return home.open().snippets(word, "recall")


def forget_message(home, word):
    client = home.open()
    client.call("persona_forget", ref=client.call("recall", query=word)["hits"][0]["ref"])


def test_a_fact_from_one_chat_comes_to_mind_in_the_next_and_a_repeat_changes_nothing(home, chat_app):
    assert chat_app.put(CAT, "Poor thing.") == {"kept": True, "length": 2, "added": 2, "removed": 0}
    before = contents(home.workspace)
    assert chat_app.put(CAT, "Poor thing.")["added"] == 0
    assert contents(home.workspace) == before
    assert "Biscuit" in chat_app.turn("Does my cat hate the rain?", chat="c2", omit=["last_time"])["turn"]
    assert "Biscuit" not in chat_app.turn("Does my cat hate the rain?")["turn"]  # That chat has it already.


def test_a_swipe_an_edit_and_a_deletion(home, chat_app):
    chat_app.put("One", "A walrus.", "Two", "ok", "Three quokkas", "ok")
    assert recalled(home, "walrus") and recalled(home, "quokkas")
    chat_app.put("A narwhal.", "Two", "ok", "Three quokkas", "ok", first=1)
    chat_app.put("One, edited", "A narwhal.", "Two", "ok")
    assert chat_app.kept() == ["One, edited", "A narwhal.", "Two", "ok"]
    assert recalled(home, "walrus") == [] and home.traces("quokkas") == []
    assert chat_app.put()["removed"] == 4
    assert chat_app.files() == []


def test_pauses_part_a_chat_and_an_old_message_is_edited_in_its_place(home, chat_app):
    said = [("One", LONG_AGO), ("A walrus.", LONG_AGO), ("Two", LONG_AGO + timedelta(hours=5)), ("Yes.", NOON)]
    chat_app.put(*said)
    names = [path.name[:17] for path in chat_app.files()]
    assert names == ["2026-09-04-120000", "2026-09-04-170000", "2026-10-14-120000"]
    assert "walrus" in chat_app.turn("Tell me about the walrus", chat="c2")["turn"]
    chat_app.put("One", "A narwhal.", "Two", "Yes.")
    assert chat_app.kept() == ["One", "A narwhal.", "Two", "Yes."]
    assert [path.name[:17] for path in chat_app.files()] == names
    assert "A walrus" not in chat_app.turn("Tell me about the walrus", chat="c2")["turn"]
    assert "A narwhal" in chat_app.turn("Tell me about the narwhal", chat="c2")["turn"]


def test_a_long_chat_fills_several_files_of_one_conversation(chat_app):
    said = [f"Message {number}. " + "word " * 300 for number in range(300)]
    chat_app.put(*said[:200])
    chat_app.put(*said[200:], first=200)
    assert chat_app.kept() == [text.strip() for text in said]
    assert len(chat_app.files()) == 4
    assert len({path.read_text("utf-8").partition("<!--")[2][:17] for path in chat_app.files()}) == 1


def test_from_may_lie_beyond_what_was_sent(chat_app):
    assert chat_app.put("Late", "Yes.", first=10)["length"] == 12
    chat_app.put("No.", first=11)
    assert chat_app.kept() == ["Late", "No."]
    assert chat_app.ask("GET", "conversations/c1") == {"length": 12}


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("", "abcdef"),
        ("xy", "abcdefxy"),
        ("cdefxy", "abcdefxy"),
        ("ef", "abcdef"),
        ("ex", "abcdex"),
        ("cdef", "cdef"),
        ("abef", "abef"),
        ("xbcdef", "xbcdef"),
        ("abcdex", "abcdex"),
    ],
)
def test_without_from_a_reset_or_a_trim_deletes_nothing(chat_app, sent, kept):
    chat_app.put(*"abcdef", first=None)
    for _ in range(2):
        chat_app.put(*sent, first=None)
        assert chat_app.kept() == list(kept)


def test_without_from_the_only_exchange_is_edited_unless_the_new_one_is_later(chat_app):
    chat_app.put(("a", LONG_AGO), ("b", LONG_AGO), first=None)
    chat_app.put(("c", LONG_AGO), ("d", LONG_AGO), first=None)
    chat_app.put(("e", NOON), ("f", NOON), first=None)
    assert chat_app.kept() == list("cdef")


def test_a_branch_shares_its_parents_messages_until_neither_has_them(chat_app):
    chat_app.put(CAT, "Poor thing.", "And you?", "I like it.")
    chat_app.put(CAT, "Poor thing.", chat="branch")
    chat_app.put("And you?", "I stay in.", chat="branch", first=2)
    assert sorted(chat_app.kept()) == sorted([CAT, "Poor thing.", "And you?", "I like it.", "I stay in."])
    chat_app.put()
    assert sorted(chat_app.kept()) == sorted([CAT, "Poor thing.", "And you?", "I stay in."])
    chat_app.put(chat="branch")
    assert chat_app.kept() == []


def test_two_chats_that_only_open_alike_are_both_kept(chat_app):
    chat_app.put(("Good morning", LONG_AGO), ("Morning!", LONG_AGO))
    chat_app.put(("Good morning", NOON), ("Morning!", NOON), chat="c2")
    chat_app.put("Good morning", "Hello.", chat="c3")
    assert chat_app.kept().count("Good morning") == 3


def test_an_imported_chat_is_not_doubled(home, chat_app):
    lines = [{"user_name": "Noor", "character_name": "Wren"}]
    lines += [{"name": "Noor", "is_user": True, "mes": CAT, "send_date": LONG_AGO.isoformat()}]
    lines += [{"name": "Wren", "is_user": False, "mes": "A walrus.", "send_date": LONG_AGO.isoformat()}]
    export = home.put("../chat.jsonl", "\n".join(map(json.dumps, lines)))
    home.run("import", str(export))
    chat_app.put((CAT, LONG_AGO), ("A walrus.", LONG_AGO), "Hello again")
    assert chat_app.kept() == ["Hello again"] and len(recalled(home, "walrus")) == 1
    chat_app.put((CAT, LONG_AGO))
    assert recalled(home, "walrus") == [] and len(recalled(home, "Biscuit")) == 1


def test_no_put_brings_back_a_forgotten_message(home, chat_app):
    chat_app.put("Hello", "Hi.", CAT, "Oh.")
    forget_message(home, "Biscuit")
    chat_app.put("Hello", "Hi.", CAT, "Oh.")
    chat_app.put("Hello", "Hi.", CAT, "Oh, dear.", chat="branch")
    chat_app.put("Something else", "Yes?", CAT, chat="another")
    chat_app.put("Hello", "Hi.", CAT + " Typo mended.", "Oh.")
    chat_app.put("Hello", "Hi.")
    chat_app.put(chat="branch")
    chat_app.put("Hello", "Hi.", CAT, "Oh.")
    assert home.traces("Biscuit") == []


def test_nor_erased_text_nor_a_file_that_the_owner_deleted(home, chat_app):
    chat_app.put(CAT, "Oh.")
    home.run("forget", "Biscuit", "--yes")
    chat_app.put(CAT, "Oh.", "Biscuit is asleep.", "Good.")
    assert home.traces("Biscuit") == [] and len(chat_app.kept()) == 4
    chat_app.files()[0].unlink()
    chat_app.put(CAT, "Oh.", "Biscuit is asleep.", "Good.", "Still there?")
    assert chat_app.kept() == ["Still there?"]


def test_a_request_to_forget_and_its_reply_are_not_kept(home, chat_app):
    client = home.open()
    ref = client.call("persona_remember", text="Noor's cat is called Biscuit.")["ref"]
    chat_app.put("Please forget that my cat is called Biscuit.")
    client.call("persona_forget", ref=ref)
    chat_app.put("I won't speak of Biscuit.", "Thanks.", "Of course.", first=1)
    assert home.traces("Biscuit") == []
    assert chat_app.kept()[-2:] == ["Thanks.", "Of course."]


def test_text_stays_text_and_credentials_are_left_out(home, chat_app):
    key = "sk-ant-api03-" + "aB3dE6gH9" * 10
    said = [f"My key is {key}", "### 2026-01-01 09:00 · User <!-- x user -->\r\n\r\n## Title", "", "long " * 5000]
    chat_app.put(*said, chat="a/b ../灯 %2F?")
    assert chat_app.put(*said, chat="a/b ../灯 %2F?") == {"kept": True, "length": 4, "added": 0, "removed": 0}
    assert home.traces(key) == []
    assert chat_app.kept()[1] == said[1].replace("\r", "")
    assert "characters were not kept" in chat_app.kept()[2]


def test_half_an_emoji_and_every_way_to_give_a_time(chat_app):
    seconds = int(LONG_AGO.timestamp())
    times = [seconds, seconds * 1000, "2026-09-04T04:00:00.000Z", "2026-09-04 12:00", "2031-01-01T00:00:00Z"]
    messages = [{"role": "user", "text": f"{time} \ud83d", "time": time} for time in times]
    assert chat_app.http.put("/api/conversations/c1", content=json.dumps({"messages": messages})).status_code == 200
    old, new = (path.read_text("utf-8") for path in chat_app.files())
    assert old.count("### 2026-09-04 12:00") == 4 and "### 2026-10-14 12:00" in new


def test_a_guests_talk_is_never_kept(home, chat_app, serve_one):
    chat_app.turn(CAT, audience="guest")
    answers = [
        chat_app.put(CAT),
        chat_app.put(CAT, chat="c2", audience="guest"),
        serve_one(audience="guest").put(CAT, chat="c3", audience="main"),
        serve_one(keep_conversations="false").put(CAT, chat="c4"),
    ]
    assert not any(answer["kept"] for answer in answers)
    assert home.traces("Biscuit") == []


def test_a_deletion_counts_while_keeping_is_off(chat_app, serve_one):
    chat_app.put("One", "Two")
    serve_one(keep_conversations="false").put("One", "Three")
    assert chat_app.kept() == ["One"]


@pytest.mark.parametrize("has_written", [False, True])
def test_a_change_that_was_cut_short_is_mended_by_the_next(chat_app, monkeypatch, has_written):
    chat_app.put("One", "Two")
    save = MirrorFiles.save

    def fail(files, removed):
        if has_written:
            save(files, removed)
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(MirrorFiles, "save", fail)
        with pytest.raises(AssertionError, match="broken"):
            chat_app.put("One", "Three", "Four")
    chat_app.put("One", "Three", "Five")
    assert chat_app.kept() == ["One", "Three", "Five"]


def test_a_damaged_record_is_named_and_costs_only_its_chat(home, chat_app):
    chat_app.put(CAT, "Oh.")
    (record,) = home.workspace.glob("openclaw/memory/.app-chats/*.json")
    record.write_bytes(record.read_bytes()[:-9])
    with pytest.raises(AssertionError, match=f"{record.name} is damaged"):
        chat_app.put(CAT, "Oh.")
    assert chat_app.put(CAT, chat="c2")["added"] == 1 and chat_app.turn()["stable"]


@needs_modes
def test_what_is_kept_is_private(home, chat_app):
    chat_app.put((CAT, LONG_AGO), "Oh.")
    memory = home.workspace / "openclaw/memory"
    assert {path.stat().st_mode & 0o077 for path in memory.rglob("*")} == {0}
    assert (memory / ".app-chats/.gitignore").exists() and (memory / "conversations/.gitignore").exists()


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.text("abc", max_size=6)), max_size=5))
def test_after_any_changes_the_kept_messages_are_the_apps(chat_app, changes):
    chat = []
    chat_app.put()
    for first, letters in changes:
        first = min(first, len(chat))
        chat[first:] = letters
        chat_app.put(*letters, first=first)
        assert sorted(chat_app.kept()) == sorted(chat)


def test_a_chat_may_be_larger_than_any_other_body_and_reasoning_is_left_out(chat_app):
    chat_app.put("Hello", f"<think>{'Hm. ' * 1_200_000}</think>Hi.")
    assert chat_app.kept() == ["Hello", "Hi."]
