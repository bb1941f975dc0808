import io
import json
import subprocess
import sys

import pytest

from inner_life.server.importing.chat import moment_of
from inner_life.server.importing.exports import read_export
from inner_life.storage.chats.format import parse
from support import Home, contents, needs_modes

NOON = 1780027200  # 2026-05-29 in Shanghai.


def jsonl(*messages):
    header = {"user_name": "unused", "character_name": "unused", "chat_metadata": {}}
    return "\r\n".join(map(json.dumps, (header, *messages))).encode()


def line(text, date=NOON * 1000, **fields):
    return {"name": "Sam" if fields.get("is_user") else "Mara", "mes": text, "send_date": date, **fields}


def node(parent, role, *parts, **fields):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": parts}, **fields}}


def claude(id, parent, sender, text, **fields):
    when = "2025-01-31T20:00:00.000000Z"
    return {"uuid": id, "parent_message_uuid": parent, "sender": sender, "text": text, "created_at": when, **fields}


def found(home, query="kelp"):
    hits = home.open().call("recall", query=query)["hits"]
    return sorted((hit["source"], hit["date"], hit["snippet"]) for hit in hits if hit["source"] != "memory")


def test_a_tavern_chat_is_recalled_with_each_messages_date(home, bring):
    said = bring(
        jsonl(
            line("Kelp, {{user}}?", swipes=["Kelp, {{user}}?", "Other kelp"], extra={"reasoning": "kelp thought"}),
            line("A notice on kelp", is_system=True, extra={"type": "generic"}),
            line({"message": "Kelp it is"}, "June 19, 2023 2:20pm", is_user=True),
            line("Undated kelp", "some day"),
        )
    )
    assert all(text in said for text in ("3 messages", "1 swipe", "1 message that is hidden", "1 message has no date"))
    assert found(home) == [
        ("chat", "2023-06-19", "Mara: Undated kelp"),
        ("chat", "2023-06-19", "Sam: Kelp it is"),
        ("chat", "2026-05-29", "Mara: Kelp, Sam?"),
    ]
    assert "elp" not in home.run("context").stdout.replace("help", "")


def test_a_branch_adds_only_its_own_messages_and_blanked_text_stays_blank(home, bring):
    shared = [line("again"), line("again"), line("My secret")]
    bring(jsonl(*shared))
    file = home.workspace / "openclaw/memory/imported-chats/2026-05.md"
    assert file.read_text("utf-8").count("again") == 2
    home.put(file, file.read_text("utf-8").replace("My secret", ""))
    before = contents(home.workspace)
    assert "nothing was changed" in bring(jsonl(*shared), "--timezone", "America/Lima")
    assert contents(home.workspace) == before
    assert "3 messages that are here already" in bring(jsonl(*shared, line("New kelp")), name="branch.jsonl")
    assert before.items() < contents(home.workspace).items()
    assert b"secret" not in b"".join(contents(home.workspace).values())
    assert found(home) == [("chat", "2026-05-29", "Mara: New kelp")]


def test_chatgpt_gives_its_chosen_branch(home, bring):
    mapping = {
        "root": {"parent": None, "message": None},
        "a": node("root", "system", "System kelp"),
        "b": node("a", "user", "Hidden kelp", metadata={"is_visually_hidden_from_conversation": True}),
        "c": node("b", "user", {"asset": "picture"}, "Is {{kelp}} valid?", create_time=NOON + 0.5),
        "d": node("c", "assistant", "search(kelp)", recipient="web"),
        "e": node("d", "assistant", "Kelp is\ue200cite\ue202turn0\ue201 fine.", create_time=None),
        "f": node("c", "assistant", "Abandoned kelp"),
    }
    bring([{"title": "Weeds", "current_node": "e", "mapping": mapping}], "--user", "Sam")
    assert found(home) == [
        ("chat", "2026-05-29", "ChatGPT: Kelp is fine."),
        ("chat", "2026-05-29", "Sam: Is {{kelp}} valid?"),
    ]


def test_chatgpt_gives_what_was_said_aloud(home, bring):
    spoken = {"content_type": "audio_transcription", "text": "Kelp, I said."}
    message = node(None, "user", {"content_type": "audio_asset_pointer", "text": "kelp.wav"}, spoken, create_time=NOON)
    bring([{"mapping": {"a": message}}], "--user", "Sam")
    assert found(home) == [("chat", "2026-05-29", "Sam: Kelp, I said.")]


def test_claude_gives_its_text_on_its_latest_branch(home, bring):
    blocks = [{"type": "thinking", "thinking": "kelp thought"}, {"type": "text", "text": "Kelp grows."}]
    messages = [
        claude("a", "0", "human", "Kelp?"),
        claude("b", "a", "assistant", "Abandoned kelp"),
        claude("c", "a", "assistant", "kelp thought. Kelp grows.", content=blocks),
    ]
    bring([{"name": "Weeds", "chat_messages": messages}])
    assert found(home) == [("chat", "2025-02-01", "Claude: Kelp grows."), ("chat", "2025-02-01", "User: Kelp?")]


GOOD = {"chat_messages": [claude("a", "0", "human", "Kelp?")]}
REFUSED = {
    "Item 1 of its list is no conversation": [{"messages": []}],
    'Conversation 1: A message has no "sender"': [{"chat_messages": [{"role": "user"}]}],
    '"sender" should be': [{"chat_messages": [{"sender": "bot", "text": "Kelp"}]}],
    'no "author.role"': [{"mapping": {"a": {"message": {"fragments": ["x"]}}}}],
    "cut short": json.dumps([GOOD, GOOD]).encode()[:-9],
    "100 levels": b"[" * 100_000,
    "not UTF-8": b'[{"name": "\xb0\xa2"}]',
    "JSON at line 3": jsonl(line("Kelp")) + b'\n{"mes": "torn',
    "Line 3 is not a message": jsonl(line("Kelp"), {"text": "x"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_fault_at_the_end_of_a_file_changes_nothing(home, bring, cause):
    assert cause in bring(REFUSED[cause], status=1)
    assert list(home.workspace.iterdir()) == []


def test_a_file_past_the_limit_is_refused_unread(home, tmp_path):
    with (path := tmp_path / "conversations.json").open("wb") as file:
        file.write(b"[{    ")
        file.truncate(2**31 + 1)
    assert "limit of 2,048 MiB" in home.run("import", path, status=1).stderr
    path.unlink()


def test_a_huge_message_is_split_among_files(home, bring):
    assert "1 message\n" in bring(jsonl(line("海带 " * 400_000 + "kelp")))
    files = contents(home.workspace / "openclaw/memory/imported-chats").values()
    assert max(map(len, files)) < 2**20
    assert sum(data.decode().count("海带") for data in files) == 400_000


@pytest.mark.parametrize("shift", range(0, 30, 5))
def test_half_an_emoji_costs_only_itself_wherever_the_stream_is_parted(shift):
    text = "x" * shift + "😀\\ud83d \ude00 and then \ud83d!" * 20_000
    (chat,) = read_export(io.BytesIO(json.dumps([{"chat_messages": [{"sender": "human", "text": text}]}]).encode()))
    assert chat.messages[0].text == text.replace("\ude00", "\ufffd").replace("\ud83d", "\ufffd")


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2026-05-29T14:35:54.920Z", "2026-05-29 14:35:54+0000"),
        ("1780065361960", "2026-05-29 14:36:01+0000"),
        (1780065361.5, "2026-05-29 14:36:01+0000"),
        ("June 19, 2023 12:20am", "2023-06-19 00:20:00"),
        ("2024-07-12@01h31m37s123ms", "2024-07-12 01:31:37"),
        ("2024-6-5 @14h 6m 5s 682ms", "2024-06-05 14:06:05"),
        ("7 Jun 2026 09:10", "2026-06-07 09:10:00"),
        ("03/04/2026", None),
        ("Smarch 3, 2026 1:00pm", None),
        (0, None),
        (1e300, None),
    ],
)
def test_dates(written, moment):
    read = moment_of(written)
    assert (read and f"{read:%Y-%m-%d %H:%M:%S%z}") == moment


def test_a_large_import_is_indexed_for_the_server(home, bring):
    bring(jsonl(*(line(f"Word{number}", (NOON + number) * 1000) for number in range(5001))))
    (cache,) = home.diary.glob(".cache/recall-*.sqlite3")
    indexed = cache.read_bytes()
    assert b"Word5000" in indexed
    assert found(home, "word5000") == [("chat", "2026-05-29", "Mara: Word5000")]
    assert list(home.diary.glob(".cache/recall-*.sqlite3")) == [cache]


def stored(home):
    files = sorted((home.workspace / "openclaw/memory/imported-chats").glob("*.md"))
    return [message for file in files for message in parse(file.read_text("utf-8"))]


def texts(home):
    return [message.text for message in stored(home)]


@pytest.mark.parametrize(
    ("marked_up", "plain"),
    [
        ('Try \ue200entity\ue202["book","Middlemarch",0]\ue201', "Try Middlemarch"),
        ('Try \ue200entity\ue202["book","The "Sea" Wolf",0]\ue201', 'Try The "Sea" Wolf'),
        ('Buy \ue200product_entity\ue202["turn0product1","a kettle"]\ue201.', "Buy a kettle."),
        ("See \ue200url\ue202the tide table\ue202https://example.org\ue201.", "See the tide table."),
        ("\ue203Long.\ue204 Good【3†source】【4:0†notes.pdf】\ue206", "Long. Good"),
        ("Tides:contentReference[oaicite:0]{index=0} turn&#8203;``【oaicite:1】``&#8203;.", "Tides turn."),
        ("【注意】Mind\ue200cite\ue202turn0\ue202turn1\ue201 it", "【注意】Mind it"),
    ],
)
def test_chatgpts_marks_become_the_words_that_it_showed(marked_up, plain):
    (chat,) = read_export(io.BytesIO(json.dumps([{"mapping": {"a": node(None, "assistant", marked_up)}}]).encode()))
    assert [said.text for said in chat.messages] == [plain]


def test_a_message_that_is_now_read_better_is_still_known_from_an_earlier_import(home, bring):
    def export(text):
        return [{"mapping": {"a": node(None, "assistant", text, create_time=NOON)}}]

    bring(export("Try it"))
    assert "nothing was changed" in bring(export('Try it\ue200entity\ue202["book"," or Middlemarch"]\ue201'))


@pytest.mark.parametrize("bad", [{"title": "x"}, {"mapping": None}, {"mapping": [1]}, {"chat_messages": [1]}, None])
def test_a_bad_conversation_costs_only_itself(home, bring, bad):
    assert "1 conversation that can't be read" in bring([bad, GOOD])
    assert texts(home) == ["Kelp?"]


def test_claude_gives_pastes_and_voice_notes_and_no_thoughts(home, bring):
    working = [{"type": "thinking", "thinking": "Hmm"}, {"type": "tool_use", "name": "search"}]
    messages = [
        claude("a", "0", "human", "Read this", attachments=[{"extracted_content": "A long letter"}]),
        claude("b", "a", "assistant", "Hmm\nThis block is not supported on your current device yet.", content=working),
        claude("c", "b", "human", "", content=[{"type": "Voice_Note ", "text": "Said aloud"}]),
        claude("d", "c", "human", "", attachments=[{"extracted_content": "Only a paste"}]),
    ]
    bring([{"chat_messages": messages}])
    assert texts(home) == ["Read this", "A long letter", "Said aloud", "Only a paste"]


TALK = [line("Kelp?", is_user=True), line("Yes, {{user}}.")]
RISU = [
    {"role": "user", "data": "Kelp?", "time": NOON * 1000},
    {"role": "char", "data": "<Thoughts>Hm</Thoughts>Yes, {{user}}.", "time": NOON * 1000},
]
SHAPES = {
    "one of ChatGPT's": {
        "create_time": NOON,
        "mapping": {"a": node(None, "user", "Kelp?"), "b": node("a", "assistant", "Yes, Sam.")},
    },
    "one of Claude's": {
        "created_at": NOON,
        "chat_messages": [{"sender": "human", "text": "Kelp?"}, {"sender": "assistant", "text": "Yes, Sam."}],
    },
    "a list with a header": [{"user_name": "unused", "chat_metadata": {}}, *TALK],
    "a list": TALK,
    "RisuAI's": {"type": "risuChat", "ver": 2, "data": {"name": "Weeds", "message": RISU}},
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_chat_gives_its_messages_and_their_sides(home, bring, shape, indent):
    bring(json.dumps(SHAPES[shape], indent=indent).encode(), "--user", "Sam")
    assert [(str(message.day), message.side, message.text) for message in stored(home)] == [
        ("2026-05-29", "user", "Kelp?"),
        ("2026-05-29", "character", "Yes, Sam."),
    ]


def test_hidden_dialogue_is_kept_and_the_apps_notices_are_not(home, bring):
    notices = [
        line("Help", is_system=True, name="SillyTavern System"),
        line("A comment", is_system=True, name="Note", extra={"type": "comment"}),
        line("A tool ran", is_system=True, extra={"isSmallSys": True}),
    ]
    bring(jsonl(line("Mine", is_user=True, is_system=True), *notices, line("Hers", is_system=True, extra={"api": "x"})))
    assert texts(home) == ["Mine", "Hers"]


def test_a_title_that_was_blanked_stays_blank_above_new_messages(home, bring):
    bring(jsonl(line("One")), name="With Ann.jsonl")
    file = home.workspace / "openclaw/memory/imported-chats/2026-05.md"
    home.put(file, file.read_text("utf-8").replace("Ann", "███"))
    bring(jsonl(line("One"), line("Two")), name="With Ann.jsonl")
    assert [(message.chat, message.text) for message in stored(home)] == [("With ███", "One"), ("With ███", "Two")]


@needs_modes
def test_only_their_owner_can_read_imported_chats(home, bring):
    bring(jsonl(line("Kelp")))
    folder = home.workspace / "openclaw/memory/imported-chats"
    assert [path.stat().st_mode & 0o777 for path in (folder, folder / "2026-05.md")] == [0o700, 0o600]


DIES_AT_A_WRITE = """
import os, sys
from inner_life.server.cli import main
left, replace = int(sys.argv.pop(1)), os.replace
def replace_or_die(*paths):
    global left
    left -= 1
    return replace(*paths) if left else os._exit(9)
os.replace = replace_or_die
main()
"""


@pytest.mark.parametrize("write", [1, 2, 3])
def test_a_repeat_of_a_killed_import_gives_the_same_as_a_whole_one(home, bring, tmp_path, exits, write):
    whole = Home(tmp_path / "whole", exits)
    chat = jsonl(line("May"), line("June", "2026-06-05T10:00:00Z"))
    bring(chat, into=whole)
    words = [sys.executable, "-c", DIES_AT_A_WRITE, str(write), "import", tmp_path / "the file.dat", *home.flags]
    assert subprocess.run(words, capture_output=True, check=False).returncode == 9
    bring(chat)
    settings = (home.workspace / "inner-life.toml").read_text("utf-8")
    assert "memory" in settings
    assert contents(home.workspace / "openclaw") == contents(whole.workspace / "openclaw")
