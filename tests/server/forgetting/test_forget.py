import json
import sys

import pytest

from support import UNPRIVILEGED, contents, needs_links, needs_modes


@pytest.fixture
def client(home):
    client = home.spawn()
    client.call("inner_write", text="I told them of Zanzibar\nBay, twice.", mood="zanzibar bay")
    client.call("inner_write", text="Another entry.")
    old = client.call("persona_remember", text="They owe ZANZIBAR  BAY a visit.", pin=True)["ref"]
    client.call("persona_remember", text="They went to zanzibar bay.", replaces=old)
    client.call("reflect_write", period="2020", text="The year of Zanzibar Bay.")
    home.put("openclaw/memory/zanzibar-bay.md", "Sand.")
    home.put("openclaw/MEMORY 2.md", "Zanzibar Bay")
    path = home.happen("a", title="Zanzibar Bay", actors=["Zanzibar Bay"], react={"thought": '"Zanzibar Bay"'})
    path.write_bytes(path.read_bytes().replace(b"Z", rb"\u005a"))
    assert len(client.snippets("zanzibar", "recall")) == 6
    return client


def test_without_yes_it_only_lists(home, client):
    before = contents(home.root)
    shown = home.run("forget", "zanzibar bay").stdout
    assert [shown.count(f"  {store}  ") for store in ("diary", "life", "memory")] == [2, 3, 5]
    assert ("Found in 10 places" in shown, "the diary" in shown, contents(home.root)) == (True, False, before)


def test_with_yes_no_file_of_ours_holds_it_and_all_still_reads(home, client):
    home.put("openclaw/.0a0a.inner-life-tmp", "zanzibar bay")
    assert "Blanked 10 places" in home.run("forget", "Zanzibar Bay", "--yes").stdout
    assert home.traces("anzib") == client.snippets("zanzibar", "recall") == []
    assert client.texts() == ["I told them of ███, twice.", "Another entry."]
    (event,) = client.call("life_context")["events"]
    assert (event["title"], event["react"]) == ("███", {"thought": '"███"'})
    assert "They went to ███. (noted" in client.text("wake_up")
    assert home.traces("anzib") == []


@pytest.mark.parametrize("text", ["diary", "0", "pinned", "title", "time", ":"])
def test_the_structure_of_the_files_is_left_standing(home, text):
    home.put_entries("2026-10-01", f"one {text} two")
    home.put("openclaw/MEMORY.md", f"- one {text} two (noted 2026-10-01, pinned)")
    path = home.put_events("261001", [{"id": "evt-261001-001", "time": "08:00", "title": f"one {text} two"}])
    assert "Blanked 3 places" in home.run("forget", "--yes", text).stdout
    (entry,) = home.open().call("inner_read", date="2026-10-01")["entries"]
    assert (entry["at"], entry["kind"], entry["text"]) == ("09:00", "diary", "one ███ two")
    assert json.loads(path.read_bytes())["events"] == [
        {"id": "evt-261001-001", "time": "08:00", "title": "one ███ two"}
    ]
    assert contents(home.workspace)["openclaw/MEMORY.md"].decode() == "- one ███ two (noted 2026-10-01, pinned)"


def test_it_says_what_it_leaves(home):
    user = home.put("openclaw/USER.md", "住在苏州")
    home.put("openclaw/MEMORY.md", "住在苏州".encode("gbk"))
    done = home.run("forget", "苏州", "--yes", status=1)
    assert ("USER.md:1" in done.stdout, "MEMORY.md is not UTF-8" in done.stderr) == (True, True)
    assert user.read_text("utf-8") == "住在苏州"
    assert "Give the text" in home.run("forget", " ", "--yes", status=1).stderr
    assert "shared audience" in home.run("forget", "x", "--audience", "shared", status=1).stderr


@pytest.mark.parametrize(
    ("written", "asked", "trace"),
    [
        ("**Marta** Keller", "marta keller", "Keller"),
        ("#Marta-Keller", "Marta Keller", "Keller"),
        ("上海市\n  静安区", "上海市静安区", "静安"),
        ("ＰＩＮ１２３４", "pin1234", "１２３４"),
        ("pin1234", "ＰＩＮ１２３４", "pin1234"),
    ],
)
def test_a_text_is_found_however_it_was_set(home, written, asked, trace):
    path = home.put("openclaw/MEMORY.md", f"- At {written} then.\n")
    home.run("forget", asked, "--yes")
    assert (home.traces(trace), path.read_text("utf-8").endswith("███ then.\n")) == ([], True)


def test_an_events_own_keys_and_numbers_are_blanked(home):
    path = home.happen("seal", importance=3, phone=13800138000, relations={"Title Gregor": "ex"})
    for text in ("13800138000", "gregor", "title", "3"):
        home.run("forget", text, "--yes")
    (event,) = json.loads(path.read_bytes())["events"]
    assert (event["phone"], event["relations"], event["importance"]) == ("███", {"███ ███": "ex"}, 3)
    assert event["title"] == "███ of seal"


def forget(home, text, *flags, **options):
    return home.run("forget", "--yes", *flags, "--", text, **options).stdout


@pytest.mark.parametrize(
    ("asked", "before", "after"),
    [
        ("Ann", "Ann's aunt cannot eat cannellini, _ann_.", "███'s aunt cannot eat cannellini, _███_."),
        ("Don", "Don and I don't. 和Don吃饭", "███ and I don't. 和███吃饭"),
        ("кот", "Который кот", "Который ███"),
        ("Ana", "Anai\u0308s and Ana", "Anai\u0308s and ███"),
        ("राम", "रामायण राम", "रामायण ███"),
        ("C++", "C and C++", "C and ███"),
        ("Zoe", "Zoë, ZOE\u0308", "███, ███"),
        ("Søren Straße", "SOREN STRASSE", "███"),
        ("张伟", "和張偉吃饭。主张，伟大", "和███吃饭。主张，伟大"),
        ("張偉", "张伟来了", "███来了"),
        ("さくら", "サクラとｻｸﾗ", "███と███"),
        ("민수", "민수가 국민 수준", "███가 국민 수준"),
        ("我有病 别告诉她", "我有病，别告诉她", "███"),
        ("张伟 138", "张伟：138", "███"),
        ("Dr Keller.", "Dr. Keller came", "███ came"),
        ("12500", "Owes 12,500 or 125000", "Owes ███ or 125000"),
        ("Marta Keller", "Marta\n- Keller", "Marta\n- Keller"),
        ("Ned", "Ned snores (Pinned)", "███ snores (Pinned)"),
        ("pinned", "I pinned it [Pinned]", "I ███ it [Pinned]"),
        ("置顶", "把它置顶（置顶）", "把它███（置顶）"),
        ("Ann", "Cake (due 2031-02-01, cues: Ann / tea)", "Cake (due 2031-02-01, cues: ███ / tea)"),
        ("Scan due 2031-02-01, at noon", "Scan due 2031-02-01, at noon (noted 2026-10-01)", "███ (noted 2026-10-01)"),
        ("13800138000", "电话138 0013 8000，13800138000，不是138001380001", "电话███，███，不是138001380001"),
        ("020 7946 0000", "Ring 02079460000 or 020-7946-0000", "Ring ███ or ███"),
        ("Scan due 2031-02-01", "Scan (due 2031-02-01)", "███ (due 2031-02-01)"),
    ],
)
def test_whole_words_go_in_any_spelling_and_marks_stay(home, asked, before, after):
    path = home.put("openclaw/MEMORY.md", f"- {before}\n")
    forget(home, asked)
    assert path.read_text("utf-8") == f"- {after}\n"


def test_it_never_says_nowhere_of_a_text_that_it_leaves(home):
    home.put("openclaw/MEMORY.md", "- Annie's scan (due 2031-02-01)\n")
    longer, mark = forget(home, "Ann"), forget(home, "2031-02-01")
    assert ("Annie" in longer, "1 date, mark or id" in mark, "nowhere" in longer + mark) == (True, True, False)
    assert "stands nowhere" in forget(home, "Gregor")


def test_names_of_files_and_folders(home):
    names = [
        "jean-luc.md",
        "Jean_Luc.md",
        "2026-10-01-jean-luc.md",
        "J. Jean-Luc/tea.md",
        "between-us.md",
        "2026-10.md",
    ]
    for name in names:
        home.put(f"openclaw/memory/{name}", name[-4])
    for text in ("Jean-Luc", "us", "10"):
        forget(home, text)
    left = {name for name in contents(home.workspace / "openclaw/memory") if not name.startswith(".")}
    assert left == {"███.md", "████.md", "2026-10-01-███.md", "J. ███/tea.md", "between-us.md", "2026-10.md"}


CHAT = "## {}\n\n### 2026-10-01 09:00 · Sam <!-- 0123456789abcdef -->\n\n{}### 2026-10-01 09:01 · Wren\n\nOh.\n"


def test_what_is_kept_of_conversations_and_of_replaced_reactions(home):
    for name in ("between-us.md", "earlier-us/2026-10-01.md", "gists/2026-10.md", "old.md.bak"):
        home.put(f"openclaw/memory/{name}", "Gregor is back.")
    chat = home.put("openclaw/memory/conversations/2026-10.md", CHAT.format("Gregor", "Gregor (pinned)\n\n"))
    jobs = home.put("openclaw/memory/.jobs/sent.json", '{"text": "Gregor, 10", "day": "2026-10-01", "calls": 10}')
    home.happen("a", react={"thought": "Gregor"}, date="Gregor")
    home.open().call("life_react", eventId="a", thought="Nobody")
    for text in ("gregor", "pinned", "10", "text"):
        forget(home, text)
    assert home.traces("gregor") == []
    assert chat.read_text("utf-8") == CHAT.format("███", "███ (███)\n\n")
    assert json.loads(jobs.read_bytes()) == {"text": "███, ███", "day": "2026-10-01", "calls": 10}


@pytest.mark.parametrize("flags", [(), ("--whole",)])
def test_a_kept_conversation_keeps_its_name_times_ids_and_sides(home, flags):
    headings = "## 2026-10-14 21:05 <!-- 0123456789abcdef -->\n\n"
    headings += "### 2026-10-14 21:05 · Sam <!-- 00000000000000aa user -->\n\n"
    path = home.put(
        "openclaw/memory/conversations/2026-10/2026-10-14-210500-0a1b2c3d-more.md", headings + "10 more user"
    )
    for text in ("10", "more", "user", "21", "210500"):
        forget(home, text, *flags)
    assert path.read_text("utf-8") == headings + ("" if flags else "███ ███ ███")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_whole_takes_out_all_that_holds_it_and_no_more(home, line_end):
    def put(name, text):
        return home.put(name, "\ufeff" + text.replace("\n", line_end))

    entries = "".join(f"## 09:00 · diary\n\n{text}\n\n" for text in ("First.", "Ann.\n\nSECRET", "Last."))
    put(home.diary / "2026-10/2026-10-01.md", f"# 2026-10-01\n\nAnn SECRET\n\n{entries}")
    notes = put(
        "openclaw/MEMORY.md",
        "# Ann and me\n\n- Ann SECRET (pinned)\n  - SECRET\n- Tea (pinned)\n\n"
        "## Ann's SECRET\n\n- SECRET\n\n## Kai\n\nTall",
    )
    put("openclaw/memory/ann.md", "- SECRET\n")
    chat = put("openclaw/memory/imported-chats/2026-10.md", CHAT.format("Ann's SECRET", "Ann\n\nSECRET\n\n"))
    home.happen("gone", title="Ann", description="SECRET", react="SECRET")
    home.happen("stays", react={"feeling": "Ann", "thought": "SECRET"})
    client = home.open()
    client.call("life_react", eventId="gone", feeling="calm")

    before = contents(home.root)
    assert "Ann SECRET (pinned)" in home.run("forget", "ann", "--whole").stdout
    assert contents(home.root) == before
    forget(home, "ann", "--whole")
    assert home.traces("secret") == []
    assert client.texts("2026-10-01") == ["First.", "Last."]
    assert notes.read_text("utf-8-sig") == "# ███\n\n- Tea (pinned)\n\n## ███\n\n\n## Kai\n\nTall"
    assert chat.read_text("utf-8-sig") == CHAT.format("███", "")
    assert [event["id"] for event in client.call("life_context")["events"]] == ["stays"]


@pytest.mark.parametrize(("head", "tail"), [("Marta Kel", "ler"), ("Marta", "Keller"), ("张", "伟")])
def test_a_long_diary_entry_counts_as_one_though_it_was_cut(home, head, tail):
    filler = "so " * 2660
    asked = "张伟" if head == "张" else "Marta Keller"
    client = home.open()
    home.put_entries("2026-10-01", filler + head, f"{tail} has a SECRET.", "Another.")
    forget(home, asked)
    assert client.texts("2026-10-01") == [f"{filler}███", "███ has a SECRET.", "Another."]
    forget(home, "secret", "--whole")
    assert client.texts("2026-10-01") == ["Another."]


@needs_modes
def test_a_file_that_cannot_be_written_is_named_and_costs_no_other(home):
    home.put("openclaw/MEMORY.md", "- Gregor\n")
    stuck = home.put("openclaw/memory/people/gregor.md", "- Gregor\n")
    stuck.parent.chmod(0o500)
    shown = forget(home, "gregor", status=1, through=UNPRIVILEGED)
    stuck.parent.chmod(0o700)
    assert ("Blanked 1 place" in shown, shown.partition("NOT be erased")[2].count("gregor.md  ")) == (True, 1)
    assert home.traces("gregor") == [stuck]


@pytest.mark.skipif(sys.platform != "linux", reason="Wine has no limit on the size of a file")
def test_with_no_room_to_write_it_says_where_the_text_still_stands(home):
    path = home.put("openclaw/MEMORY.md", "- Gregor\n")
    client = home.open()
    client.call("inner_write", text="Gregor")
    assert len(client.snippets("gregor", "recall")) == 2
    shown = forget(home, "gregor", status=1, through=["prlimit", "--fsize=0"])
    assert ("MEMORY.md:1" in shown.partition("NOT be erased")[2], "nowhere" in shown) == (True, False)
    assert path.read_bytes() == b"- Gregor\n"
    assert {path.suffix for path in home.traces("gregor")} == {".md"}
    forget(home, "gregor")
    assert (home.traces("gregor"), client.texts()) == ([], ["███"])


def import_chats(home, *texts):
    """Import a Claude export of one chat, which is named for Zoë."""
    messages = [
        {"sender": "human", "created_at": f"2026-09-01T09:0{minute}:00Z", "text": text}
        for minute, text in enumerate(texts)
    ]
    export = home.root.parent / "conversations.json"
    export.write_text(json.dumps([{"uuid": "1", "name": "Zoë Quill's party", "chat_messages": messages}]), "utf-8")
    home.run("import", export, "--user", "Sam")
    export.unlink()


@pytest.mark.parametrize(("flags", "kept"), [((), ["Sam: ███ came.", "Sam: ███ left."]), (("--whole",), [])])
def test_it_does_not_return_at_the_next_import(home, flags, kept):
    import_chats(home, "Zoe Quill came.")
    forget(home, "zoe quill", *flags)
    import_chats(home, "Zoe Quill came.", "ZOË-QUILL left.", "Zoe stayed.")
    assert home.traces("quill") == []
    client = home.open()
    assert client.snippets("came", "recall") + client.snippets("left", "recall") == kept
    assert client.snippets("stayed", "recall") == ["Sam: Zoe stayed."]


def test_a_damaged_record_is_reported_and_not_overwritten(home):
    path = home.put("openclaw/memory/.forgotten/digests.json", "[{")
    assert "digests.json is damaged" in home.run("forget", "Ann", "--yes", status=1).stderr
    assert path.read_bytes() == b"[{"


@needs_modes
def test_the_record_is_private_and_a_file_keeps_its_permissions(home):
    notes = home.put("openclaw/MEMORY.md", "- Ann\n")
    notes.chmod(0o640)
    forget(home, "Ann")
    record = home.workspace / "openclaw/memory/.forgotten"
    modes = [path.stat().st_mode & 0o777 for path in (notes, record, record / "digests.json")]
    assert (modes, (record / ".gitignore").read_bytes()) == ([0o640, 0o700, 0o600], b"*\n")


@needs_links
def test_nothing_is_erased_or_renamed_through_a_link_that_leaves(home):
    outside = home.put(home.root / "outside/ann.md", "- Ann\n")
    home.put("openclaw/SOUL.md", "Wren")
    (home.workspace / "openclaw/memory").symlink_to(outside.parent)
    forget(home, "Ann", status=1)
    assert contents(outside.parent) == {"ann.md": b"- Ann\n"}


@pytest.mark.parametrize("tool", ["world_brief", "wake_up", "life_context"])
def test_what_persona_forget_withheld_stays_so_when_a_word_of_it_is_blanked(home, tool):
    home.happen("a", react={"action": "Ask about the biopsy at the Harlow clinic, with Ann", "feeling": "CALM"})
    client = home.open()
    client.call("reflect_write", period="2026-09", text="Ann heard of the biopsy at the Harlow clinic.")
    ref = client.call("persona_remember", text="The biopsy at the Harlow clinic")["ref"]
    client.call("persona_forget", ref=ref)
    assert "biopsy" not in client.text(tool)
    forget(home, "Ann")
    said = client.text(tool)
    assert ("biopsy" in said, "CALM" in said) == (False, True)
