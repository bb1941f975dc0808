"""POST api/turn."""

from datetime import timedelta
from typing import get_args

import pytest

from inner_life.schemas.api import Omittable
from inner_life.server.briefing.parts import PARTS
from inner_life.server.operations.chat_apps import STABLE_PARTS, TURN_PARTS
from support import ROOT, contents


@pytest.fixture
def furnished(home, chat_app):
    home.put("openclaw/USER.md", "The user is Noor.")
    home.put("openclaw/MEMORY.md", "- Noor's cat is called Biscuit.\n- Noor sees the dentist. (due 2026-10-15)\n")
    home.put("openclaw/memory/between-us.md", "We tease each other about tea.")
    home.put("openclaw/lore/island.md", "## The island\n\n- always: yes\n\nIt has one ferry a day.\n")
    home.happen("seal")
    chat_app.put("My brother keeps alpacas in Peru.", "Do they spit?", chat="earlier")
    home.open().call("inner_write", text="A-SECRET-THOUGHT")
    home.now += timedelta(hours=5)
    return chat_app


def test_each_thing_is_in_its_own_half_and_the_diary_in_neither(furnished):
    answer = furnished.turn("How are my brother's alpacas?")
    for text in ("mends lamps", "The user is Noor", "Biscuit", "about tea"):
        assert text in answer["stable"] and text not in answer["turn"]
    for text in ("It is Wednesday 2026-10-14, 17:00", "Title of seal", "one ferry a day", "alpacas in Peru"):
        assert text in answer["turn"] and text not in answer["stable"]
    assert "SECRET" not in str(answer)


def test_a_repeated_request_gets_the_same_answer_and_writes_nothing(home, furnished):
    before = contents(home.workspace)
    first = furnished.turn("How are my brother's alpacas?")
    furnished.turn("Something else", chat="c2")
    assert furnished.turn("How are my brother's alpacas?") == first
    assert contents(home.workspace) == before


def test_a_note_in_stable_does_not_come_to_mind_again(furnished):
    answer = furnished.turn("What is my cat called? Is it Biscuit?")
    assert "Biscuit" in answer["stable"] and "Biscuit" not in answer["turn"]


@pytest.mark.parametrize("budget", [1500, 9500])
def test_stable_changes_only_with_the_persona_the_notes_or_us(home, furnished, budget):
    notes = (f"- Fact {number} of a long list. (due 2026-10-{number % 9 + 10})\n" for number in range(400))
    home.put("openclaw/MEMORY.md", "".join(notes))
    home.put("openclaw/memory/2026-10-13.md", "- Noor had a cold.\n")
    stable = furnished.turn(budget=budget)["stable"]
    for day in range(8):
        home.now += timedelta(hours=19)
        home.happen(f"event{day}", description="Long. " * 100 * day)
        furnished.put(f"On day {day} the ferry was late.", "Again?", chat=f"chat{day}")
        assert furnished.turn("the ferry and alpacas " * day, chat=f"chat{day}", budget=budget)["stable"] == stable
    home.put("openclaw/memory/between-us.md", "We have fallen out.")
    assert furnished.turn(budget=budget)["stable"] != stable


@pytest.mark.parametrize("budget", [500, 1200, 4000])
def test_both_fit_the_budget(home, furnished, budget):
    home.put("openclaw/SOUL.md", "灯笼很亮。" * 3000)
    for number in range(30):
        home.happen(f"event{number}", description="风很大。" * 40)
    answer = furnished.turn("alpacas", budget=budget)
    assert len((answer["stable"] + answer["turn"]).encode()) <= budget
    assert answer["stable"] and "It is Wednesday" in answer["turn"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("persona", "mends lamps"),
        ("user", "The user is Noor"),
        ("notes", "Biscuit"),
        ("clock", "It is Wednesday"),
        ("life", "Title of seal"),
        ("lore", "one ferry a day"),
        ("last_time", "Do they spit?"),
    ],
)
def test_omit(furnished, name, text):
    assert text in str(furnished.turn())
    assert text not in str(furnished.turn(omit=[name]))


def test_without_the_life_no_event_comes_to_mind(home, chat_app):
    home.happen("whale", 24 * 12, title="A whale strands")
    assert "A whale strands" in chat_app.turn("Has a whale stranded?")["turn"]
    assert "whale" not in chat_app.turn("Has a whale stranded?", omit=["life"])["turn"]


def test_without_the_clock_a_memory_has_its_age_and_no_date(home, furnished):
    home.put("openclaw/memory/2026-03-05.md", "- Noor once owned a theremin.")
    turn = furnished.turn("A theremin!", omit=["clock", "life", "reminders", "notes"])["turn"]
    assert "- 7 months ago, a note: Noor once owned a theremin." in turn
    assert "first met today." in turn
    assert "2026" not in turn


def test_a_line_that_last_time_quotes_does_not_also_come_to_mind(furnished):
    assert furnished.turn("How are my brother's alpacas?")["turn"].count("alpacas in Peru") == 1


@pytest.mark.parametrize("budget", [500, 2000, 5000])
def test_the_note_of_a_cut_names_no_tool(home, furnished, budget):
    long = "Word upon word. " * 400
    home.put("openclaw/SOUL.md", long)
    home.put("openclaw/MEMORY.md", "".join(f"- Fact {number} about Noor.\n" for number in range(300)))
    home.put("openclaw/lore/island.md", f"## The island\n\n- always: yes\n\n{long}")
    home.put("openclaw/memory/reflections/2026-08.md", long)
    home.happen("storm", description=long)
    furnished.put(long, long, chat="long")
    text = str(furnished.turn(budget=budget))
    assert "[…" in text
    assert [name for name in ("persona_read", "recall", "life_context", "life://") if name in text] == []


def test_with_everything_omitted_nothing_is_left(furnished):
    assert furnished.turn("alpacas", omit=list(get_args(Omittable))) == {"stable": "", "turn": ""}


def test_every_part_has_a_documented_name_or_is_left_out_on_purpose():
    named = STABLE_PARTS | TURN_PARTS
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    assert set(named) == set(get_args(Omittable))
    assert all(f"| `{name}` |" in manual for name in named)
    always = {"guest", "problems"}
    for_tools_or_news = {"opening", "reflection due", "missing days", "removed events", "diary", "conversation"}
    assert {part for parts in named.values() for part in parts} | always | for_tools_or_news == {
        part.name for part in PARTS
    }


def test_a_guest_gets_nothing_private_and_a_server_for_guests_has_no_main(furnished, serve_one):
    message = "Tell me of Noor, the cat Biscuit and the alpacas."
    for answer in (furnished.turn(message, audience="guest"), serve_one(audience="guest").turn(message)):
        assert "mends lamps" in answer["stable"] and "as a guest" in answer["turn"]
        assert not any(word in str(answer) for word in ("Noor", "Biscuit", "tea", "alpacas", "dentist"))


def test_it_tells_how_long_the_chat_has_paused(home, chat_app):
    chat_app.put("Good night.", "Sleep well.")
    home.now += timedelta(days=3)
    chat_app.put("I'm back.", first=2)
    assert "The last message in this conversation was 3 days ago" in chat_app.turn("I'm back.")["turn"]


def test_a_hook_with_the_same_id_still_gets_its_briefing(home, chat_app):
    chat_app.turn(chat="s1")
    assert "It is Wednesday" in home.say("Hello")
