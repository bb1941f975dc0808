"""A correction changes one fact, and keeps its place, its subject, its pin and its dates."""

import re
import shutil
from datetime import timedelta

import pytest

from support import contents

NOTED = "(noted 2026-10-14)"
LONG = "They went up to the lighthouse with their sister on the first warm day"


def hits(client, query):
    return client.call("recall", query=query)["hits"]


def ref_of(client, query):
    return hits(client, query)[0]["ref"]


def read(home, name="MEMORY.md"):
    return (home.workspace / "openclaw" / name).read_bytes().decode()


def coming_up(client):
    return re.findall(r"^- .*, \w+day (\S+): (.*)", client.text("wake_up"), re.MULTILINE)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("Likes tea\n", "Has a zebra\n", "Lives in Leeds\n"),
        ("They like tea.\r\n", "They have a zebra.\r\n", "They live in Leeds."),
        ("likes tea\n", "has a zebra\n", "lives in Leeds\n"),
        ("Likes tea\n", "has a zebra.\n", "iPhone user\n"),
        ("喜欢喝茶\n", "养了一只 zebra。\n", "住在上海\n"),
        ("喜欢喝茶，\n", "养了一只 zebra，\n", "住在上海\n"),
        ("Likes tea\n§\n", "Has a zebra\n", "§\nLives in Leeds\n"),
        ("§ Likes tea\n", "§ Has a zebra\n", "§ Lives in Leeds\n"),
        ("✅ likes tea\n", "✅ has a zebra\n", "✅ lives in Leeds\n"),
        ("Likes tea ✅\n", "has a zebra ✅\n", "lives in Leeds ✅\n"),
        ("- Likes tea\n", "Has a zebra\n", "Lives in Leeds\n"),
        ("> Likes tea\n", "> Has a zebra\n", "> Lives in Leeds\n"),
        ("Pets:\na cat\n", "a zebra\n", "a dog\n"),
        (f"{LONG}\n", "They have a zebra.\n", f"{LONG} again\n"),
        (
            "Likes tea.\n",
            f"{LONG}\nof the year, and saw a zebra in the field below it, which nobody\nbelieves.\n",
            "Rows.",
        ),
    ],
)
def test_facts_on_adjacent_lines_are_separate_notes(home, before, line, after):
    client = home.open()
    home.put("openclaw/MEMORY.md", before + line + after)
    client.call("persona_forget", ref=ref_of(client, "zebra"))
    assert read(home) == before + after
    home.put("openclaw/MEMORY.md", before + line + after)
    client.call("persona_remember", text="Has a horse", replaces=ref_of(client, "zebra"))
    assert read(home) == f"{before}Has a horse {NOTED}{line[len(line.rstrip()) :]}{after}"


def test_the_neighbours_of_a_forgotten_line_do_not_run_together(home):
    home.put("openclaw/MEMORY.md", f"{LONG}\n✅ zebra\nlives in Leeds\n")
    client = home.open()
    client.call("persona_forget", ref=ref_of(client, "zebra"))
    assert client.snippets("Leeds", "recall") == ["lives in Leeds"]


@pytest.mark.parametrize("form", ["## {}\n", "**{}**\n", "{}:\n"])
def test_the_same_words_about_someone_else_are_no_duplicate(home, form):
    kai, noor = form.format("Kai"), form.format("Noor")
    home.put("openclaw/MEMORY.md", f"{kai}- Eats zebra\n{noor}- Is vegetarian\n")
    client = home.open()
    assert "duplicate" not in client.call("persona_remember", text="Is vegetarian", replaces=ref_of(client, "zebra"))
    both = f"{kai}- Is vegetarian {NOTED}\n{noor}- Is vegetarian\n"
    assert read(home) == both
    assert "duplicate" not in client.call("persona_remember", text="Is vegetarian", pin=True)
    assert read(home) == f"{both}\n## Other notes\n\n- Is vegetarian (noted 2026-10-14, pinned)\n"


def test_a_note_that_names_its_subject_is_a_duplicate_under_any_heading_of_that_name(home):
    home.put("openclaw/MEMORY.md", "# My notes\n## Noor\n- Noor is vegetarian\n")
    assert home.open().call("persona_remember", text="Noor is vegetarian")["duplicate"]


@pytest.mark.parametrize(
    ("before", "old", "text", "new", "after"),
    [
        ("|Drug|Dose|\n|-|-|\n", "| zebrin | 5 mg |", "| zebrin | 10 mg |", "| zebrin | 10 mg {} |", "\n|b|1 mg|"),
        ("|Drug|Dose|\n|-|-|\n", "| zebrin | 5 mg |", "zebrin: 10 mg", "| zebrin: 10 mg {} |", "\n|b|1 mg|"),
        ("Drug: warfarin\n", "Dose: 5 mg of zebrin", "Dose: 10 mg", "Dose: 10 mg {}", "\nTime: noon"),
        ("Drug: warfarin\n", "Dose: 5 mg of zebrin", "10 mg\nat noon", "- 10 mg\n  at noon {}", "\nTime: noon"),
    ],
)
@pytest.mark.parametrize("file", ["MEMORY.md", "memory/2026-08-01.md"])
def test_a_row_or_a_field_keeps_its_place_and_its_pin(home, before, old, text, new, after, file):
    before, after = f"## Medicines (pinned)\n{before}", f"{after}\n\n## Pets\n- A cat\n"
    home.put(f"openclaw/{file}", before + old + after)
    client = home.open()
    assert client.call("persona_remember", text=text, replaces=ref_of(client, "zebrin"))["file"] == file
    assert read(home, file) == before + new.format(NOTED) + after


@pytest.mark.parametrize("more", [{}, {"where": "memory"}, {"where": "daily"}, {"pin": True}, {"yearly": "03-14"}])
@pytest.mark.parametrize("file", ["memory/noor.md", "memory/people/noor.md", "memory/noor-2026-03-05.md"])
def test_a_corrected_note_stays_in_its_file(home, file, more):
    home.put(f"openclaw/{file}", "- Lives in Leeds\n- Rows\n")
    client = home.open()
    assert (
        client.call("persona_remember", text="Lives in York", replaces=ref_of(client, "Leeds"), **more)["file"] == file
    )
    assert re.fullmatch(r"- Lives in York \(.*\)\n- Rows\n", read(home, file))
    assert "noor" in hits(client, "Noor Leeds")[-1]["snippet"]


def test_a_reworded_note_keeps_its_dates_unless_the_call_changes_or_clears_them(home):
    client = home.open()
    ref = client.call("persona_remember", text="Birthday", yearly="10-16", due="2026-10-15T07:30")["ref"]
    for text, change, stored in (
        ("Noor's birthday", {}, "Noor's birthday (07:30) (noted 2026-10-14, due 2026-10-15, yearly 10-16)"),
        ("Her birthday", {"due": "none", "yearly": ""}, "Her birthday (noted 2026-10-14, yearly 10-16)"),
        ("Her birthday", {"yearly": "10-17"}, "Her birthday (noted 2026-10-14, yearly 10-17)"),
        ("Her birthday", {"yearly": "None"}, f"Her birthday {NOTED}"),
    ):
        ref = client.call("persona_remember", text=text, replaces=ref, **change)["ref"]
        assert read(home) == f"- {stored}\n"


@pytest.mark.parametrize(
    "sent",
    [
        {"text": "Rent (due 2026-10-15, due 2026-10-17)"},
        {"text": "Rent (due 2026-10-15, 2026-10-17)"},
        {"text": "Rent (due 2026-10-15) and tax (due 2026-10-17)"},
        {"text": "Rent (due 2026-10-15)", "due": "2026-10-17"},
        {"text": "Rent (yearly 10-15)", "yearly": "10-17"},
    ],
)
def test_no_date_that_was_sent_is_dropped(home, sent):
    client = home.open()
    ref = client.call("persona_remember", **sent)["ref"]
    assert [day for day, _ in coming_up(client)] == ["2026-10-15", "2026-10-17"]
    client.call("persona_remember", text="The bills", replaces=ref)
    assert [day for day, _ in coming_up(client)] == ["2026-10-15", "2026-10-17"]


@pytest.mark.parametrize("due", ["2026-10-15T07:30", "2026-10-15 7:30 am", "2026-10-14T23:30:00Z", "tomorrow at 07:30"])
def test_a_time_of_day_is_kept(home, due):
    client = home.open()
    client.call("persona_remember", text="Flight", due=due)
    assert coming_up(client) == [("2026-10-15", "Flight (07:30)")]


def test_a_year_of_birth_is_kept(home):
    client = home.open()
    client.call("persona_remember", text="Noor's birthday", yearly="1990-10-15")
    assert coming_up(client) == [("2026-10-15", "Noor's birthday (1990)")]


def test_every_cue_is_kept_or_the_note_is_refused(home):
    client = home.open()
    cues = [f"when they are choosing a restaurant for evening number {number}" for number in range(20)]
    client.call("persona_remember", text="No nuts.", cues=cues, where="memory")
    assert " / ".join(cues) in read(home)
    before = contents(home.workspace)
    assert "cues" in client.refused("persona_remember", text="No eggs.", cues=[f"{cue}{cue}" for cue in cues])
    assert contents(home.workspace) == before


@pytest.mark.parametrize(
    ("hour", "due", "day"),
    [(0, "tomorrow", "14"), (3, "明天", "14"), (0, "后天", "15"), (0, "today", "13"), (4, "tomorrow", "15")],
)
def test_until_four_the_evening_is_still_today(home, hour, due, day):
    home.now = home.now.replace(hour=hour, minute=30)
    receipt = home.open().call("persona_remember", text="Dentist", due=due)
    assert receipt["due"] == f"2026-10-{day}"
    assert read(home) == f"- Dentist (noted 2026-10-14, due 2026-10-{day})\n"


@pytest.mark.parametrize("copy", ["replaced-notes 2", "Copy of Replaced-Notes", "old/replaced-notes", "archive"])
def test_a_copy_of_the_replaced_notes_stays_outdated(home, copy):
    client = home.open()
    ref = client.call("persona_remember", text="They live in Leeds.", pin=True, due="2026-10-15")["ref"]
    client.call("persona_remember", text="They live in York.", replaces=ref)
    folder = home.workspace / "openclaw/memory"
    shutil.copytree(folder / "replaced-notes", folder / copy)
    home.now += timedelta(minutes=1)
    assert {hit.get("outdated") for hit in hits(home.open(), "Leeds")} == {True}
    assert "Leeds" not in home.say("How is Leeds?")


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\nname: quokka\ntype: user\n---\n",
        "\ufeff---\r\n# About\r\ntags:\r\n  - quokka\r\n- user\r\n\r\ntype: user\r\n...\r\n\r\n",
        '+++\ntype = "quokka"\n+++\n',
    ],
)
def test_front_matter_is_no_note(home, front_matter):
    home.put("openclaw/MEMORY.md", f"{front_matter}# About them\n\nThey keep bees.\n")
    client = home.open()
    assert hits(client, "quokka") == hits(client, "type") == []
    client.call("persona_remember", text="They keep hens.", replaces=ref_of(client, "bees"))
    assert read(home) == f"{front_matter}# About them\n\nThey keep hens. {NOTED}\n"


def test_notes_between_two_rules_are_no_front_matter(home):
    home.put("openclaw/MEMORY.md", "---\nPet: a zebra\nThey keep bees.\n---\n")
    assert len(hits(home.open(), "zebra")) == 1


@pytest.mark.parametrize("written", ["闰四月初五", "农历閏四月初五", "lunar leap 04-05"])
def test_a_birthday_in_a_leap_month_comes_round_every_year(home, written):
    client = home.open()
    client.call("persona_remember", text="生日", yearly=written)
    assert "yearly lunar leap 04-05)" in read(home)
    for day in ("2027-05-10", "2020-04-27", "2020-05-27"):  # 2020 had a leap fourth month.
        home.now = home.now.fromisoformat(f"{day}T09:00+08:00")
        assert (day, "生日") in coming_up(client)
