"""Marks as people type them."""

from datetime import date

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inner_life.storage.memory.marks import Marks, may_have_a_pin_or_date, split_marks
from inner_life.storage.memory.notes import parse_notes
from inner_life.storage.memory.words import MARK_NAMES


@pytest.mark.parametrize(
    ("typed", "text", "marks"),
    [
        ("Interview (due 2026-10-16)\nBring the portfolio.", "Interview\nBring the portfolio.", "(due 2026-10-16)"),
        ("Nuts (pinned)\nHas a pen. (noted 2026-10-01)", "Nuts\nHas a pen.", "(noted 2026-10-01, pinned)"),
        ("A (noted 2026-10-01 due 2026-10-16)", "A", "(noted 2026-10-01, due 2026-10-16)"),
        ("A (Pinned due 16 Oct 2026)", "A", "(pinned, due 2026-10-16)"),
        ("生日（每年10月16日 置顶）", "生日", "(pinned, yearly 10-16)"),
        ("生日（每年 农历 08-15 置顶）", "生日", "(pinned, yearly lunar 08-15)"),
        ("A (due 2026-10-16 at 3pm)", "A (at 3pm)", "(due 2026-10-16)"),
        ("A (due 2026-10-16T15:00)", "A (15:00)", "(due 2026-10-16)"),
        ("面试（到期 2026年10月16日下午3点）", "面试 (下午3点)", "(due 2026-10-16)"),
        *((f"A (due{lead} 2026-10-16)", "A", "(due 2026-10-16)") for lead in (" by", " Friday", " date:")),
        ("A（到期 ２０２６－１０－１６）", "A", "(due 2026-10-16)"),
        ("A (due 2026–10–16)", "A", "(due 2026-10-16)"),
        ("Rent (due 2026-10-16)\nTax (due 2026-11-30)", "Rent (due 2026-10-16)\nTax", "(due 2026-11-30)"),
        ("A (pinned) ✅ (due 2026-10-20)\nB", "A ✅\nB", "(pinned, due 2026-10-20)"),
        ("航班（记录 2026-10-01 下午3点）", "航班 (下午3点)", "(noted 2026-10-01)"),
        ("A (14 March, every year)", "A", "(yearly 03-14)"),
        ("生日（每年，3月14日）", "生日", "(yearly 03-14)"),
        ("Born (yearly 1990-03-14)", "Born (1990)", "(yearly 03-14)"),
        ("A **(pinned)**", "A", "(pinned)"),
        ("**A (pinned)**", "**A**", "(pinned)"),
        ("A (yearly 10-16) 🎂", "A 🎂", "(yearly 10-16)"),
        ("Medicines (pinned):", "Medicines:", "(pinned)"),
        ("A (cues: due diligence / pinned posts)", "A", "(cues: due diligence / pinned posts)"),
    ],
)
def test_a_mark_is_read(typed, text, marks):
    found = split_marks(typed)
    assert (found[0], str(found[1])) == (text, marks)


@pytest.mark.parametrize(
    "typed",
    [
        "A (not pinned)",
        "A (rent due soon)",
        "A (due to 2026-10-16's storm)",
        "f(x):",
        "A (noted by Li 2024-03-05)",
        "A (due Monthly 2026-10-20)",
    ],
)
def test_other_brackets_are_text(typed):
    text, marks = split_marks(typed)
    assert (text, str(marks), marks.unreadable) == (typed, "", "")


@pytest.mark.parametrize("mark", ["due 2026-10-15T23:00:00Z", "due about 2026-10-16", "due 2026-10-16 or so"])
def test_a_date_that_may_mean_another_day_is_reported(mark):
    text, marks = split_marks(f"A (noted 2026-10-01, {mark})")
    assert (text, marks.noted, marks.due, marks.unreadable) == (f"A ({mark})", date(2026, 10, 1), None, mark)


@pytest.mark.parametrize("folder", ["jobs", "conversations", "Conversations/family", "gists", "earlier-us", "learnt"])
def test_the_owners_notes_stay_notes_in_a_folder_with_one_of_our_names(home, folder):
    path = home.put(f"openclaw/memory/{folder}/acme.md", "- Never mention the lawsuit. (pinned)\n- Free parking.\n")
    client = home.open()
    assert "Never mention the lawsuit." in client.text("wake_up")
    (hit,) = client.call("recall", query="parking")["hits"]
    assert hit["source"] == "memory"
    client.call("persona_forget", ref=hit["ref"])
    assert path.read_bytes() == b"- Never mention the lawsuit. (pinned)\n"


@pytest.mark.parametrize("name", [typed for typed, name in MARK_NAMES.items() if name != "cues"])
def test_a_glance_at_a_file_sees_each_name_of_a_pin_or_date_in_any_bracket(name):
    assert all(may_have_a_pin_or_date(f"- A {opener}cues: b, {name.upper()} 3/4") for opener in "(（[【")
    assert not may_have_a_pin_or_date(f"- {name} (cues: b) {name}")


PIECES = [*MARK_NAMES, *"()（）[]【】`,: ", "```", "<!--", "-->", "\n", "\n  ", "\n- ", "\n# ", " 2026-10-16", " 03-14"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
@example("- A (cues: b, every\n  year 03-14)")
@example("- `a\n- b (pinned) `")
@example("- a <!--\n\n# b (due tomorrow")
def test_a_glance_at_a_file_misses_no_mark_that_parsing_finds(markdown):
    marks = [note.marks._replace(cues=(), pinned=note.is_pinned) for note in parse_notes(markdown)]
    assert may_have_a_pin_or_date(markdown) or set(marks) <= {Marks()}
