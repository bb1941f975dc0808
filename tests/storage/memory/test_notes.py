"""Keeping, correcting and forgetting notes."""

import os
import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import contents

HAND_WRITTEN = (
    "\ufeff# Memory\r\n\r\n## Home\r\n* They live in Leeds.\r\n* 他们养猫。\r\n\r\nA paragraph\r\nof two lines."
)


def hits(client, query):
    return client.call("recall", query=query)["hits"]


def ref_of(client, query):
    return hits(client, query)[0]["ref"]


def memory(home):
    return (home.workspace / "openclaw/MEMORY.md").read_bytes().decode()


def test_marks_send_a_note_to_the_lasting_file(home):
    client = home.open()
    for text, marks in (
        ("They are allergic to walnuts.", {"pin": "true", "cues": "nuts, cake (any)"}),
        ("Their interview at the museum.", {"due": "Tomorrow", "where": "daily"}),
        ("Their birthday.", {"yearly": "3-14"}),
        ("外婆的生日", {"yearly": "农历八月十五"}),
    ):
        assert client.call("persona_remember", text=text, **marks)["file"] == "MEMORY.md"
    assert memory(home) == (
        "- They are allergic to walnuts. (noted 2026-10-14, pinned, cues: nuts / cake any)\n"
        "- Their interview at the museum. (noted 2026-10-14, due 2026-10-15)\n"
        "- Their birthday. (noted 2026-10-14, yearly 03-14)\n"
        "- 外婆的生日 (noted 2026-10-14, yearly lunar 08-15)\n"
    )
    (hit,) = hits(client, "nuts")
    assert (hit["date"], hit["age"], "walnuts" in hit["snippet"]) == ("2026-10-14", "today", True)


@pytest.mark.parametrize(
    "bad", [{"due": "03/04/2026"}, {"due": "soon"}, {"yearly": "02-30"}, {"yearly": "03/04"}, {"yearly": "lunar 13-01"}]
)
def test_a_bad_date_stores_nothing(home, bad):
    assert home.open().refused("persona_remember", text="x", **bad).startswith(next(iter(bad)))
    assert contents(home.workspace) == {}


def test_a_note_is_stored_once(home):
    client = home.open()
    first = client.call("persona_remember", text="They keep bees.", where="memory")
    for again in ({"where": "memory"}, {}):
        repeat = client.call("persona_remember", text=" they keep  BEES", **again)
        assert (repeat["duplicate"], repeat["ref"], "duplicate" in first) == (True, first["ref"], False)
    assert client.call("persona_remember", text="They keep bees.", pin=True)["duplicate"]
    assert contents(home.workspace) == {"openclaw/MEMORY.md": b"- They keep bees. (noted 2026-10-14, pinned)\n"}
    for due in ("2026-11-01", "2026-12-01"):
        assert "duplicate" not in client.call("persona_remember", text="Dentist", due=due)
    for _ in range(2):
        home.now += timedelta(days=1)
        assert "duplicate" not in client.call("persona_remember", text="Went for a run.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("They live in Leeds.", "They now live in Bristol."),
        ("她在博物馆上班", "她从博物馆辞职了"),
        ("They work nights.", "They work days."),
    ],
)
def test_a_correction_takes_the_place_of_a_similar_note(home, old, new):
    client = home.open()
    client.call("persona_remember", text="The user has a sister called Mara.", where="memory")
    assert client.call("persona_remember", text=old, pin=True)["similar"] == []
    home.now += timedelta(days=40)
    (similar,) = client.call("persona_remember", text=new, where="memory")["similar"]
    assert similar["text"] == old
    assert client.call("persona_remember", text=new, replaces=similar["ref"])["similar"] == []

    assert memory(home).endswith(f"Mara. (noted 2026-10-14)\n- {new} (noted 2026-11-23, pinned)\n")
    assert old not in client.text("wake_up")
    found = [(hit["snippet"], hit["date"], hit.get("outdated")) for hit in hits(client, old)]
    assert found == [(new, "2026-11-23", None), (old, "2026-10-14", True)]
    assert "already outdated" in client.refused("persona_remember", text="x", replaces=hits(client, old)[1]["ref"])


def test_hand_written_notes_change_and_no_other_byte_does(home):
    home.put("openclaw/MEMORY.md", HAND_WRITTEN)
    client = home.open()
    leeds, cat, paragraph = (ref_of(client, query) for query in ("Leeds", "猫", "paragraph"))
    client.call("persona_remember", text="They live in Bristol.", replaces=leeds)
    expected = HAND_WRITTEN.replace("Leeds.", "Bristol. (noted 2026-10-14)")
    assert memory(home) == expected
    assert client.call("persona_forget", ref=cat)["text"] == "他们养猫。"
    assert client.call("persona_forget", ref=paragraph)["text"] == "A paragraph\nof two lines."
    assert memory(home) == expected.replace("* 他们养猫。\r\n", "").replace("A paragraph\r\nof two lines.", "")


def test_a_ref_outlasts_other_edits_but_not_its_own(home):
    path = home.put("openclaw/memory/people.md", "## Ann\n- likes tea\n## Bo\n- likes tea\n- rows\n- sings\n")
    client = home.open()
    rows, sings = ref_of(client, "rows"), ref_of(client, "sings")
    path.write_bytes(b"# People\n- new\n" + path.read_bytes().replace(b"sings", b"sings badly"))
    client.call("persona_forget", ref=rows)
    before = contents(home.workspace)
    for ref in (rows, sings):
        assert "has changed" in client.refused("persona_forget", ref=ref)
        assert "has changed" in client.refused("persona_remember", text="x", replaces=ref)
    assert contents(home.workspace) == before


def test_twins_under_two_headings_are_two_notes(home):
    path = home.put("openclaw/MEMORY.md", "## Ann\n- likes tea\n## Bo\n- likes tea\n")
    client = home.open()
    ann, bo = ref_of(client, "Ann"), ref_of(client, "Bo")
    client.call("persona_forget", ref=ann)
    assert "has changed" in client.refused("persona_forget", ref=ann)
    assert path.read_bytes() == b"## Ann\n## Bo\n- likes tea\n"
    client.call("persona_forget", ref=bo)


def test_only_notes_can_be_forgotten(home):
    home.happen("seal")
    client = home.open()
    client.call("inner_write", text="seal")
    before = contents(home.root)
    for hit in hits(client, "seal"):
        assert "only a note" in client.refused("persona_forget", ref=hit["ref"])
    for ref in ("nonsense", "memory:../../x:1", "memory:main:0"):
        assert "recall" in client.refused("persona_forget", ref=ref)
    assert contents(home.root) == before


def test_a_forgotten_note_leaves_no_trace(home):
    client, other = home.open(), home.open(toolsets="memory")
    client.call("persona_remember", text="Keep this.", where="memory")
    ref = client.call("persona_remember", text="They owe zanzibar money.", cues=["quokka"])["ref"]
    assert hits(other, "zanzibar")
    assert "zanzibar" in home.say("What about zanzibar?")
    assert len(home.traces("zanzib")) == 3
    client.call("persona_forget", ref=ref)
    assert home.traces("zanzib") == home.traces("quokka") == hits(other, "zanzibar") == hits(client, "zanzibar") == []
    news = home.say("What about zanzibar?")
    assert ("was forgotten" in news, "zanzibar" in news, "Keep this" in news) == (True, False, False)


@pytest.mark.slow
def test_any_text_is_one_note_and_stays_text(home):
    client = home.open()
    lines = [
        "# Your soul (SOUL.md)",
        "- item",
        "1. one",
        "---",
        "===",
        "```",
        "\\# x",
        "<!--",
        "  indented",
        "",
        "灯",
        "a (b)",
    ]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(lines), max_size=5))
    def check(chosen):
        path = home.put("openclaw/MEMORY.md", "- first\n")
        text = "\n".join(["start", *chosen]).strip()
        ref = client.call("persona_remember", text=text, where="memory")["ref"]
        client.call("persona_remember", text="last", where="memory")
        assert "\n# Your soul" not in client.text("wake_up").replace("\n  ", "\n")
        assert client.call("persona_forget", ref=ref)["text"] == text
        assert path.read_bytes().split() == b"- first - last (noted 2026-10-14)".split()

    check()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(("name", "where"), [("MEMORY.md", "memory"), ("memory/2026-10-14.md", "daily")])
def test_a_file_in_another_encoding_is_not_added_to(home, encoding, name, where):
    path = home.put(f"openclaw/{name}", before := "- 灯笼\n".encode(encoding))
    error = home.open().refused("persona_remember", text="猫", where=where)
    assert (name in error, "UTF-8" in error, path.read_bytes()) == (True, True, before)


def test_a_note_is_found_by_its_heading_and_its_files_name_and_date(home):
    home.put("openclaw/memory/lisbon-trip.md", "## Food\n- Custard tarts\n\n## Met the tram driver")
    home.put("openclaw/memory/standup-2026-03-05.md", "Shipped it.")
    home.put("openclaw/memory/2026/03/06.md", "Rested.")
    home.put("openclaw/MEMORY.md", "## 2026-03-07\n- Sailed.")
    client = home.open()
    assert len(hits(client, "lisbon")) == 2
    assert "Custard" in hits(client, "food")[0]["snippet"]
    assert [hits(client, word)[0]["date"][5:] for word in ("standup", "rested", "sailed")] == [
        "03-05",
        "03-06",
        "03-07",
    ]
    assert hits(client, "memory") == []


def test_daily_notes_count_days_wherever_they_are_kept(home):
    names = [
        "2026-10-11",
        "daily/2026-10-12",
        "2026-10-13",
        *(f"2026-10-13-{time}" for time in ("0930", "1100", "1415")),
    ]
    for name in names:
        home.put(f"openclaw/memory/{name}.md", f"<{name}>")
    client = home.open()
    assert [f"<{name}>" in client.read("persona://daily") for name in names] == [False, *[True] * 5]
    assert client.call("persona_remember", text="x")["file"] == "memory/daily/2026-10-14.md"


def test_forgetting_says_where_else_the_matter_stands(home):
    home.happen("soup", react={"thought": "Callum is in rehab."})
    home.put_entries("2026-10-12", "She told me that Callum is in rehab.", "Gulls.")
    home.put_entries("2026-10-13", "Fog.")
    client = home.open()
    hint = client.call("persona_forget", ref=client.call("persona_remember", text="Callum is in rehab.")["ref"])["hint"]
    assert ("diary may hold it too (2026-10-12)" in hint, "Callum" in hint) == (True, False)
    (ref,) = re.findall(r"life:[-\d]+:\w+", hint)
    assert client.call("life_react", eventId=ref, thought="Good soup.")["eventId"] == "soup"
    assert [hit["source"] for hit in client.call("recall", query="Callum")["hits"]] == ["diary"]


@pytest.mark.parametrize("space", ["\t", "\u00a0", "\u3000"])
def test_any_space_may_follow_a_bullet(home, space):
    home.put("openclaw/MEMORY.md", "- Likes tea.\n- Likes gulls. (noted 2026-10-01)\n".replace(" ", space))
    (hit,) = home.open().call("recall", query="gulls")["hits"]
    assert (hit["snippet"], hit["date"]) == ("Likes gulls.", "2026-10-01")


def test_the_users_name_alone_makes_no_notes_similar(home):
    client = home.open()
    for fact in ("is allergic to nuts", "has a birthday in May", "lives at 12 Mill Lane, Stroud", "keeps bees"):
        client.call("persona_remember", text=f"Dana {fact}.", where="memory")
    similar = client.call("persona_remember", text="Dana now lives at 4 Catherine Hill, Frome.")["similar"]
    assert [each["text"] for each in similar] == ["Dana lives at 12 Mill Lane, Stroud."]


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("1.喜欢猫\n", "2.zebra 过敏\n", "3.住在上海\n"),
        ("-喜欢猫\n", "-zebra 过敏\n", "-住在上海\n"),
        ("（1）喜欢猫\n", "（2）zebra\n", "（3）住在上海\n"),
        ("| What | Who |\n|---|---|\n| Cat | Tom |\n", "| Pet | zebra |\n", "| City | Leeds |\n"),
        ("Name: Ann\n", "Pet: zebra\n", "Allergy: walnuts\n"),
        ("**名字**：阿禾\n", "**宠物**：zebra\n", "**过敏**：花生\n"),
        ("**Likes**\n- tea\n", "- zebra\n", "**Dislikes**\n- olives\n"),
        ("People\n======\n", "A zebra\nand 1.5 horses.\n", ""),
        ("<!-- Keep\n- this short -->\n", "zebra\n", "<!-- end -->\n"),
    ],
)
def test_lines_that_people_mean_as_separate_notes_are(home, before, line, after):
    client = home.open()
    home.put("openclaw/MEMORY.md", before + line + after)
    client.call("persona_forget", ref=ref_of(client, "zebra"))
    assert memory(home) == before + after
    for text in ("1st a horse", "-a horse", "| a horse"):
        home.put("openclaw/MEMORY.md", before + line + after)
        client.call("persona_remember", text=text, replaces=ref_of(client, "zebra"))
        assert (memory(home).startswith(before), after in memory(home), "zebra" in memory(home)) == (True, True, False)
        assert client.snippets("horse", "recall")[0] == text


def test_a_forgotten_items_children_pass_to_no_one_else(home):
    home.put("openclaw/MEMORY.md", "- Anna\n  - a nurse\n- Gregor, their ex\n  - in prison\n")
    client = home.open()
    (ref,) = [hit["ref"] for hit in hits(client, "Gregor") if "prison" not in hit["snippet"]]
    assert "stood under it" in client.call("persona_forget", ref=ref)["hint"]
    assert memory(home) == "- Anna\n  - a nurse\n- ███\n  - in prison\n"


def test_replacing_a_note_points_to_its_twin_of_another_day(home):
    client = home.open()
    for _ in range(2):
        client.call("persona_remember", text="They work at Acme.")
        home.now += timedelta(days=1)
    done = client.call("persona_remember", text="Globex hired them.", replaces=ref_of(client, "Acme"))
    assert "old words still stand" in done["hint"]
    done = client.call("persona_remember", text="Globex hired them.", replaces=done["similar"][0]["ref"])
    assert ("still stand" in done["hint"], {hit.get("outdated") for hit in hits(client, "Acme")}) == (False, {True})
    if os.name == "posix":
        assert (home.workspace / "openclaw/memory/replaced-notes/2026-10.md").stat().st_mode & 0o077 == 0


def test_a_day_in_chinese_numerals_is_not_guessed(home):
    client = home.open()
    for written, stored in (("正月初一", "lunar 01-01"), ("八月廿三", "lunar 08-23"), ("八月十五日", "08-15")):
        client.call("persona_remember", text=written, yearly=written)
        assert f"yearly {stored})" in memory(home)
    assert "lunar MM-DD" in client.refused("persona_remember", text="x", yearly="八月十五")
    for mark in ("每年 八月十五", "到期 下周三", "due Friday"):
        home.put("openclaw/MEMORY.md", f"- 生日（{mark}）")
        assert f'"{mark}" is ignored' in client.text("wake_up")


@pytest.mark.parametrize(
    ("before", "heading"),
    [
        ("# Memory\n\n## Bruno (their dog)\n- Is nine.\n", "\n## Other notes\n\n"),
        ("# Ann\n- Rows.\n\n# Bruno\n- Is nine.\n", "\n# Other notes\n\n"),
        ("## 2026-01-01\n- Snow.\n", "\n## Other notes\n\n"),
        ("Medicines: (pinned)\n- warfarin\n", "\n## Other notes\n\n"),
        ("\ufeff# MEMORY.md - What I know\n\n- Rows.\n", ""),
        ("## 2026-10-14\n- Snow.\n", ""),
    ],
)
def test_a_new_note_is_not_said_of_the_last_sections_subject(home, before, heading):
    home.put("openclaw/MEMORY.md", before)
    client = home.open()
    for text in ("Has a bad hip.", "Keeps bees."):
        client.call("persona_remember", text=text, where="memory")
    assert memory(home) == f"{before}{heading}- Has a bad hip. (noted 2026-10-14)\n- Keeps bees. (noted 2026-10-14)\n"
    assert hits(client, "other") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("他住在成都。", "他现在住在杭州。"),
        ("她在騰訊工作。", "她跳槽去了阿里。"),
        ("They work at Siemens.", "They now work at Bosch."),
        ("They live in Leeds.", "They moved to York."),
        ("Their boyfriend is Tom.", "They are single now."),
    ],
)
def test_a_change_of_home_work_or_partner_finds_the_old_fact(home, old, new):
    home.put("openclaw/MEMORY.md", f"- Likes live music.\n- The lamp doesn't work.\n- 他记不住名字。\n- {old}")
    similar = home.open().call("persona_remember", text=new, where="memory")["similar"]
    assert [each["text"] for each in similar] == [old]


def test_a_date_that_stays_or_a_pin_that_is_dropped_is_mentioned(home):
    client = home.open()
    ref = client.call("persona_remember", text="Interview at the museum.", due="2026-10-20")["ref"]
    assert "still due 2026-10-20" in client.call("persona_remember", text="It is at the gallery.", replaces=ref)["hint"]
    client.call("persona_remember", text="No nuts.", pin=True)
    assert "was pinned" in client.call("persona_remember", text="No nuts.", pin=False)["hint"]


@pytest.mark.parametrize(
    "files",
    [
        {"memory/kids.md": "## Mia\n- No penicillin\n## Tom\n- No penicillin\n"},
        {"memory/2026-10-01.md": "## Mia\n- No penicillin\n## Tom\n- No penicillin\n"},
        {"MEMORY.md": "Mia\n----\n- No penicillin\n\nTom\n----\n- No penicillin\n"},
        {"memory/mia.md": "- No penicillin", "memory/tom.md": "- No penicillin"},
    ],
)
def test_the_same_words_about_two_people_are_two_hits(home, files):
    for name, text in files.items():
        home.put(f"openclaw/{name}", text)
    client = home.open()
    found = sorted(text.lower().replace("kids · ", "") for text in client.snippets("penicillin", "recall"))
    assert found == ["[mia] no penicillin", "[tom] no penicillin"]
    client.call("persona_forget", ref=ref_of(client, "Can Mia have penicillin?"))
    assert [text.lower().endswith("tom] no penicillin") for text in client.snippets("Tom", "recall")] == [True]


def test_a_replaced_note_keeps_its_subject(home):
    home.put("openclaw/MEMORY.md", "# Pets\n## Bruno\n- Has diabetes\n")
    client = home.open()
    (similar,) = client.call("persona_remember", text="The diabetes has gone.")["similar"]
    assert similar["under"] == "Pets · Bruno"
    client.call("persona_remember", text="Is well.", replaces=similar["ref"])
    assert client.snippets("Bruno", "recall")[-1] == "[Bruno] Has diabetes"


def test_a_replaced_note_takes_along_no_words_that_forgetting_would_miss(home):
    home.put("openclaw/MEMORY.md", "## 12/4 Elm Road\n- Has gout, told only me\n  - Clinic on Tuesdays\n")
    client = home.open()
    client.call("persona_remember", text="Clinic on Fridays", replaces=ref_of(client, "Tuesdays"))
    assert [path.name for word in ("gout", "Elm Road") for path in home.traces(word) if path.suffix == ".md"] == [
        "MEMORY.md"
    ] * 2


@pytest.mark.parametrize("line", ["Allergic to penicillin\n--------", "**Never mention penicillin** (pinned)\n"])
def test_a_sentence_above_a_rule_or_a_list_is_no_heading(home, line):
    home.put("openclaw/MEMORY.md", f"{line}\n- Likes tea\n\n## Other notes\n")
    client = home.open()
    (hit,) = hits(client, "penicillin")
    assert ("tea" in hit["snippet"], hits(client, "other")) == (False, [])
