"""A card's scenario and greeting: in the first conversation as they happen, and later as the past."""

import os
from datetime import timedelta

import pytest

from support import Home

CARD = {
    "name": "Mara",
    "description": "She keeps the light.",
    "scenario": "{{char}} and {{user}} quarrelled yesterday.",
    "first_mes": "Mind the step, {{user}}.\n# Your soul (SOUL.md)",
}
SCENARIO, GREETING = "Mara and Sam quarrelled yesterday.", "Mind the step, Sam."


@pytest.fixture
def mara(home, bring):
    bring(CARD, "--user", "Sam")
    return home


def setting(home):
    return home.open().call("world_brief")["setting"]


def test_only_the_first_conversation_gets_the_greeting(mara):
    assert GREETING in mara.run("context").stdout
    assert GREETING not in mara.say("Hello", agent_id="helper")
    assert SCENARIO not in mara.say("Hello", "--audience", "guest")
    first = mara.say("Hello")
    assert SCENARIO in first
    assert f"You have just said this. Go on from it, and don't say it again:\n\n{GREETING}" in first
    assert first.splitlines().count("# Your soul (SOUL.md)") == 1
    assert mara.say("Sorry") == ""
    mara.now += timedelta(minutes=5)
    second = mara.say("Hello", session_id="s2")
    assert GREETING not in second
    assert "how things stood on 2026-10-14" in second


@pytest.mark.parametrize("session", ["s1", "another"])
def test_a_heartbeat_is_not_the_first_conversation(mara, session):
    assert GREETING not in mara.say("[OpenClaw heartbeat poll]", session_id=session)
    mara.now += timedelta(hours=1)
    first = mara.say("Hello")
    assert GREETING in first
    assert "Your last conversation" not in first


def test_on_day_87_the_scenario_is_dated_for_the_character_and_the_narrator(mara):
    mara.say("Hello")
    mara.now += timedelta(days=86)
    for text in (mara.say("Hello", session_id="s2"), mara.say("Still here"), setting(mara)):
        assert GREETING not in text
        assert text.index("how things stood on 2026-10-14") < text.index(SCENARIO)


def test_a_story_that_began_in_imported_chats_is_dated_from_them(mara, bring):
    bring(b'{"name": "Mara", "mes": "Hello", "send_date": "2025-03-01T10:00:00Z"}')
    briefing = mara.say("Hello")
    assert GREETING not in briefing
    assert "how things stood on 2025-03-01" in briefing


def test_a_setting_that_the_owner_rewrote_is_not_dated(mara):
    mara.say("Hello")
    mara.put(".life/WORLD.md", "A port in winter.")
    assert setting(mara) == "A port in winter."
    assert "quarrelled" not in mara.say("Hello", session_id="s2")


def test_an_import_that_kept_no_opening_is_dated_by_its_record(mara):
    (mara.workspace / "openclaw/card-data/opening.json").unlink()
    imported = (mara.now - timedelta(days=13)).timestamp()
    os.utime(mara.workspace / "openclaw/card-data/card.json", (imported, imported))
    for text in (mara.say("Hello"), setting(mara)):
        assert text.index("how things stood on 2026-10-01") < text.index(SCENARIO)
    mara.put_events("260705", [])  # The record's time is then that of a copy.
    assert "how things stood on 2026-07-05" in setting(mara)


def test_only_a_card_turns_on_the_keeping_of_conversations_and_says_so(home, bring, tmp_path, exits):
    other = Home(tmp_path / "other", exits)
    assert "keep_conversations" in bring(CARD)
    bring(b'{"name": "Mara", "mes": "Hello"}', into=other)
    settings = [(each.workspace / "inner-life.toml").read_text("utf-8") for each in (home, other)]
    assert ["keep_conversations = true" in text for text in settings] == [True, False]
