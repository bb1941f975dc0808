"""`reach_out`, the outbox and the notifier."""

import shutil

import pytest

from inner_life.server.jobs.notifier import Notifier
from inner_life.server.jobs.outbox import note_sent, take_message

pytestmark = pytest.mark.filterwarnings("ignore:'imghdr' is deprecated")  # Apprise imports it.


@pytest.fixture
def living(living, home):
    """It may speak first, has a cause, and has no other job."""
    living.settings |= {"speak_first": "true", "toolsets": "life,persona,memory"}
    home.happen("storm", title="THE-STORM", importance=3)
    return living


@pytest.fixture
def notifier(server):
    return Notifier(server.url.replace("http", "json"))


def sent(server):
    return [request["message"] for request in server.requests]


def test_it_is_off_by_default(living):
    del living.settings["speak_first"]
    assert living.run() == []


def test_a_message_is_sent_once_and_the_next_briefing_knows_it(living, home, server, notifier):
    living.run(notifier=notifier, reach_out={"message": "I <3 storms, @everyone"})
    assert "THE-STORM" in living.prompt("reach_out").split("<cause>")[-1]
    assert "12:00" in living.prompt("reach_out")
    assert living.run(notifier=notifier) == []
    assert sent(server) == ["I <3 storms, ＠everyone"]
    assert "I <3 storms" in home.say("really?", "--keep-conversations")


def test_a_first_message_does_not_push_the_last_talk_out_of_the_briefing(living, home, notifier):
    living.talk("Hello", "Hi")
    living.wait(hours=3)
    living.run(notifier=notifier, review={"gist": "THE-GIST"})
    briefing = home.say("well!", "--keep-conversations", session_id="s2")
    assert briefing.index("had 1 conversation.") < briefing.index("THE-GIST") < briefing.index("How did it go?")


def test_each_cause_is_used_once_and_only_one_a_day(living, home):
    home.put("openclaw/MEMORY.md", "- THE-INTERVIEW (due 2026-10-14)\n- LATER (due 2026-10-30)\n")
    home.put("openclaw/memory/between-us.md", "Open thread: exam on 2026-10-30\n- Open thread: THE-LEASE\n")
    home.happen("minor", importance=2)
    causes = []
    for _ in range(10):
        if living.run(reach_out={"message": None}):
            causes.append((home.now.day, living.prompt("reach_out").split("<cause>")[-1]))
        living.wait(hours=8)
    assert [day for day, _ in causes] == [14, 15, 16]
    assert all(word in cause for word, (_, cause) in zip(("INTERVIEW", "STORM", "LEASE"), causes, strict=True))


@pytest.mark.parametrize(
    ("quiet", "hour", "speaks"),
    [(None, 22, False), (None, 21, True), ("13:00-15:00", 14, False), ("13:00-15:00", 23, True), ("none", 23, True)],
)
def test_quiet_hours(living, home, quiet, hour, speaks):
    living.settings["quiet_hours"] = quiet
    home.now = home.now.replace(hour=hour)
    assert bool(living.run()) == speaks


def test_never_within_three_hours_of_a_conversation(living):
    living.talk("LAST-WORDS", "Bye")
    living.wait(hours=1, minutes=59)
    assert "reach_out" not in living.run()
    living.wait(minutes=1)
    assert living.run() == ["reach_out"]
    assert "LAST-WORDS" in living.prompt("reach_out")


def test_the_limits_are_checked_again_when_it_is_sent(living, home, server, notifier):
    def slowly(prompt):
        living.wait(minutes=5)
        return {"message": "Good morning"}

    home.now = home.now.replace(hour=21, minute=58)
    living.run(notifier=notifier, reach_out=slowly)
    assert sent(server) == []
    living.wait(hours=10)
    assert living.run(notifier=notifier) == []
    assert sent(server) == ["Good morning"]


def test_after_two_unanswered_messages_it_waits_for_the_user(living, home, server, notifier):
    for day in range(4):
        home.happen(f"day-{day}", importance=3)
        living.run(notifier=notifier)
        living.wait(days=1)
    assert len(sent(server)) == 2
    living.talk("Sorry, busy week", "Never mind.")
    living.wait(hours=3)
    living.run(notifier=notifier)
    assert len(sent(server)) == 3


@pytest.mark.parametrize(
    "message",
    [
        *("null", " None. ", "`null`", "(no message)", "（保持沉默）", "\u200b"),
        *("<think>hm</think>Hi", "The user has an interview, so I should be warm.", "用户明天面试，我应该鼓励一下。"),
        *("Error: rate limit", "Error code: 401", "429 Too Many Requests", "As an AI, I can't", '{"a": 1}', "长" * 700),
    ],
)
def test_what_is_no_message_is_never_sent(living, server, notifier, message):
    living.run(notifier=notifier, reach_out=[{"message": message}] * 2)
    assert sent(server) == []


def test_a_message_that_may_not_have_arrived_is_not_sent_again_or_kept(living, server, notifier):
    server.respond = lambda request: (500, {})
    living.run(notifier=notifier)
    assert living.failures
    assert server.url.removeprefix("http://") not in living.failures[0]
    living.run(notifier=notifier)
    assert len(sent(server)) == 1
    assert not living.character.conversations.files()


def test_an_app_takes_a_waiting_message_once_even_after_a_restore(living, tmp_path):
    living.run()
    shutil.copy(living.file(".jobs/outbox.json"), tmp_path / "backup")
    assert not living.character.conversations.files()
    note_sent(living.character, take_message(living.character))
    assert living.character.conversations.latest()[0].messages[0].text == "How did it go?"
    assert take_message(living.character) is None
    shutil.copy(tmp_path / "backup", living.file(".jobs/outbox.json"))
    living.wait(hours=22)
    assert take_message(living.character) is None


@pytest.mark.parametrize("meanwhile", ["a day", "a conversation"])
def test_a_waiting_message_goes_stale(living, meanwhile):
    living.run()
    if meanwhile == "a conversation":
        living.talk("Hello", "Hi")
    living.wait(hours=24 if meanwhile == "a day" else 4)
    assert take_message(living.character) is None
