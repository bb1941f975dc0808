import os
from datetime import date, timedelta

import pytest

from inner_life.server.character import Character
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from inner_life.storage.memory.new_note import NewNote
from support import ZONE


def correct(home, old_words, subject, new_text):
    """Corrects a note as a job does, which files the new one under its subject. Returns the new ref."""
    memory = Character(load_settings({"workspace": str(home.workspace)}), Clock(ZONE, lambda: home.now)).memory
    notes = memory.current_notes().newest_first()
    (old,) = (filed for filed in notes if old_words in filed.note.text and filed.subject in ("", subject))
    return str(memory.keeper.remember(NewNote(new_text, subject=subject), old.ref).ref)


@pytest.fixture
def noted(home):
    home.put("openclaw/SOUL.md", "Soul")
    home.put("openclaw/memory/2026-10-14.md", "- Today's note\n")
    home.put("openclaw/memory/2026-10-13.md", "- Yesterday's note\n")
    home.put("openclaw/memory/2026-03-01.md", "- Likes to be called Captain (cues: nickname)\n")
    home.put("openclaw/memory/2026-08-01.md", "- Their cat Miso is ill\n")
    home.put("openclaw/memory/2026-12-01.md", "- From the future\n")
    home.put("openclaw/memory/noor.md", "- Runs a bakery\n")
    return home


def test_a_note_that_names_its_subject_needs_no_label(home):
    home.put("openclaw/SOUL.md", "SOUL")
    home.put("openclaw/memory/learnt/noor.md", "## Noor\n\n- Noor keeps bees.\n- Hates rain.\n")
    briefing = home.say()
    assert ("- Noor keeps bees." in briefing, "- [Noor] Hates rain." in briefing) == (True, True)


def test_older_notes_fill_the_spare_room_newest_first(noted):
    briefing = noted.say()
    spare = briefing.partition("# More that you remember")[2].split("\n\n")[2]
    assert spare.splitlines() == [
        "- 2026-08-01: Their cat Miso is ill",
        "- 2026-03-01: Likes to be called Captain",
        "- [noor] Runs a bakery",
    ]
    assert (briefing.count("Yesterday's note"), "future" in briefing) == (1, False)
    assert noted.say("Miso") == ""


def test_they_are_for_the_main_audience_with_the_memory_toolset(noted):
    assert "Miso" not in noted.say("", "--audience", "shared")
    assert "Miso" not in noted.say("", "--toolsets", "persona,life", session_id="other")


@pytest.mark.parametrize(("budget", "most"), [(3000, 3000), (100_000, 25_500)])
def test_they_give_way_to_every_other_part_and_have_a_limit(noted, budget, most):
    noted.put("openclaw/SOUL.md", "soul " * 100)
    noted.happen("seal")
    without = noted.say("", "--budget", str(budget), session_id="before").partition("# More that")
    for days in range(200):
        noted.put(f"openclaw/memory/{date(2026, 10, 1) - timedelta(days)}.md", f"- Note {days} {'x' * 200}\n")
    briefing = noted.say("", "--budget", str(budget))
    assert most - 700 < len(briefing.encode()) <= most
    assert without[0].partition("\n")[2] in briefing
    assert all(text in briefing for text in ("[seal]", "Note 0 "))


def test_a_conversation_hears_when_one_of_them_is_forgotten(noted):
    noted.say()
    client = noted.open()
    client.call("persona_forget", ref=client.call("recall", query="Miso")["hits"][0]["ref"])
    news = noted.say()
    assert "A note of 2026-08-01 was reworded, or else forgotten" in news
    assert "Miso" not in news
    assert noted.say() == ""


@pytest.mark.parametrize("place", ["memory/daily/2026-08-01.md", "memory/pets.md", "memory/2026-10-14.md", "MEMORY.md"])
def test_one_that_was_only_moved_has_not_gone(noted, place):
    assert "Miso" in noted.say()
    (noted.workspace / "openclaw/memory/2026-08-01.md").unlink()
    noted.put(f"openclaw/{place}", "- Today's note\n- Their cat Miso is ill\n")
    assert "forgotten" not in noted.say()


def test_a_pin_counts_in_any_file_even_when_there_is_no_spare_room(noted):
    noted.put("openclaw/SOUL.md", "soul " * 9000)
    noted.put("openclaw/memory/health.md", "- Allergic to penicillin (pinned)\n- Had a cold once\n")
    briefing = noted.say("", "--toolsets", "persona")
    assert ("penicillin" in briefing, "cold" in briefing) == (True, False)


@pytest.mark.parametrize("budget", ["9500", "1500"], ids=["shown in the spare room", "come to mind"])
def test_a_conversation_hears_the_words_that_replaced_a_note(home, budget):
    home.put("openclaw/SOUL.md", "soul " * 200)
    home.put("openclaw/memory/noor.md", "- Noor runs a bakery (noted 2026-03-01)")
    home.put("openclaw/memory/zoo.md", "".join(f"- Gull {number} (noted 2026-04-01)\n" for number in range(60)))
    assert "runs a bakery" in home.say("", "--budget", budget) + home.say("Noor's bakery", "--budget", budget)
    client = home.open()
    ref = client.call("recall", query="bakery")["hits"][0]["ref"]
    ref = client.call("persona_remember", text="Noor runs a florist's", replaces=ref)["ref"]
    ref = client.call("persona_remember", text="Noor runs a café", replaces=ref)["ref"]
    news = home.say("", "--budget", budget)
    assert "What holds now: Noor runs a café" in news
    assert ("bakery" in news, "florist" in news, home.say("", "--budget", budget)) == (False, False, "")

    client.call("persona_forget", ref=ref)
    assert "forgotten" in home.say("", "--budget", budget)


@pytest.mark.parametrize("file", ["MEMORY.md", "memory/2026-10-13.md"])
def test_a_conversation_hears_when_a_correction_that_was_filed_elsewhere_is_forgotten(home, file):
    home.put(f"openclaw/{file}", "- Noor runs a bakery\n- Gulls nest on the roof\n")
    assert "runs a bakery" in home.say()
    ref = correct(home, "bakery", "Noor", "Noor runs a café")
    assert "What holds now: Noor runs a café" in home.say()
    assert home.say() == ""

    home.open().call("persona_forget", ref=ref)
    news = home.say()
    assert ("forgotten" in news, "café" in news, home.say()) == (True, False, "")


@pytest.mark.parametrize("fate", ["forgotten", "deleted", "moved"])
def test_a_conversation_hears_of_a_recollected_note_that_went_with_its_file(home, fate):
    home.put("openclaw/SOUL.md", "soul " * 200)
    path = home.put("openclaw/memory/learnt/noor.md", "## Noor\n\n- Noor runs a bakery (noted 2026-03-01)\n")
    home.put("openclaw/memory/zoo.md", "".join(f"- Gull {number} (noted 2026-04-01)\n" for number in range(60)))
    assert "bakery" not in home.say("", "--budget", "1500")
    assert "runs a bakery" in home.say("Noor's bakery", "--budget", "1500")
    if fate == "forgotten":
        client = home.open()
        client.call("persona_forget", ref=client.call("recall", query="bakery")["hits"][0]["ref"])
    else:
        path.rename(home.workspace / "openclaw/memory/friends.md" if fate == "moved" else home.root / "bin.md")
        os.utime(path.parent.parent)
    assert not path.exists()
    assert ("forgotten" in home.say("", "--budget", "1500")) == (fate != "moved")


@pytest.mark.parametrize("shown", ["in MEMORY.md", "in the spare room", "as a recollection"])
def test_the_same_words_about_someone_else_do_not_hide_a_correction(home, shown):
    home.put("openclaw/SOUL.md", "soul " * 200)
    home.put("openclaw/memory/zoo.md", "".join(f"- Gull {number} (noted 2026-04-01)\n" for number in range(60)))
    sections = {name: f"## {name}\n\n- Is allergic to peanuts (noted 2026-03-01)\n" for name in ("Noor", "Ida")}
    if shown == "in MEMORY.md":
        home.put("openclaw/MEMORY.md", "\n".join(sections.values()))
    else:
        for name, section in sections.items():
            home.put(f"openclaw/memory/learnt/{name.lower()}.md", section)
    budget = ("--budget", "1500" if shown == "as a recollection" else "9500")
    assert "peanuts" in home.say("", *budget) + home.say("How is Noor?", *budget)

    correct(home, "peanuts", "Noor", "Is allergic to walnuts")
    news = home.say("", *budget)
    assert "A note of 2026-03-01 was replaced" in news
    assert "What holds now: [Noor] Is allergic to walnuts" in news
    assert home.say("", *budget) == ""


@pytest.fixture
def corrected(home):
    """A note is corrected after the conversation was told it."""
    home.put("openclaw/SOUL.md", "Soul")
    home.put("openclaw/memory/learnt/noor.md", "## Noor\n\n- Noor runs a bakery (noted 2026-03-01)\n")
    assert "bakery" in home.say()
    correct(home, "bakery", "Noor", "Noor runs a café")


def test_a_conversation_that_is_taken_up_after_months_hears_what_holds_now(home, corrected):
    for month in ("2026-11", "2026-12"):
        home.put(f"openclaw/memory/learnt/replaced-notes/{month}.md", f"## replaced {month}-01\n\n- Gulls\n")
    assert "What holds now: Noor runs a café" in home.say()


def test_stray_files_among_the_replaced_notes_do_not_turn_a_correction_into_a_forgetting(home, corrected):
    for name in ("desktop.ini", "Thumbs.db"):
        home.put(f"openclaw/memory/learnt/replaced-notes/{name}", "x")
    assert "was replaced, and is no longer true" in home.say()


def test_a_recollected_heading_has_not_gone_when_its_file_is_renamed(home):
    home.put("openclaw/SOUL.md", "Soul")
    path = home.put("openclaw/memory/people.md", "## Noor runs a bakery\n\n## Olga keeps ferrets\n")
    assert "runs a bakery" in home.say("Noor's bakery")
    path.rename(path.with_name("friends.md"))
    assert home.say() == ""
