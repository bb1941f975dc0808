"""`narrate`, `diary` and `reflect`."""

from datetime import date

from inner_life.server.jobs.models.model import ModelFailed


def days_asked(living):
    return [line.split(":")[0].split()[1] for line in living.lines if line.startswith("narrate")]


def test_a_new_character_lives_today_at_once_and_its_future_stays_hidden(living, home):
    events = [{"time": "07:00", "title": "MORNING"}, {"time": "19:00", "title": "EVENING", "follows": "made-up"}]
    assert living.run(narrate={"events": events, "worldSummary": None}) == ["narrate"]
    briefing = home.say()
    assert "MORNING" in briefing
    assert "EVENING" not in briefing
    assert living.run() == []


def test_a_day_that_is_all_in_the_future_is_not_narrated_again(living):
    living.run(narrate={"events": [{"time": "23:00", "title": "Late"}]})
    assert living.run() == []


def test_only_the_latest_seven_empty_days_are_narrated_oldest_first(living, home):
    home.happen("long-ago", hours_ago=24 * 12)
    home.happen("between", hours_ago=24 * 3)
    living.run()
    assert days_asked(living) == [f"2026-10-{day:02}" for day in (8, 9, 10, 12, 13, 14)]


def test_a_day_that_failed_stays_due_after_later_ones_are_written(living, home):
    home.happen("before", hours_ago=48)
    living.run(narrate=[ModelFailed("Down.")])
    living.lines.clear()
    living.run()
    assert days_asked(living) == ["2026-10-13"]


def test_the_narrator_is_reminded_of_what_an_earlier_day_left_open(living, home):
    home.happen("flyer", hours_ago=24 * 17, impact="THE-RECITAL is on the 14th.")
    for back in range(1, 7):
        home.happen(f"day-{back}", hours_ago=24 * back)
    living.run()
    assert "THE-RECITAL" in living.prompt("narrate")


def test_a_bad_event_writes_none_of_its_day_and_is_not_named(living, home):
    day = {"events": [{"time": "07:00", "title": "Fine"}, {"time": "dusk", "title": "SPOILER"}]}
    living.run(narrate=[day, day])
    assert not list(home.workspace.glob(".life/*/events.json"))
    assert "dusk" in living.prompt("narrate")
    assert "SPOILER" not in living.failures[0]


def test_yesterdays_entry_is_filed_under_yesterday_with_its_reactions(living, home):
    home.happen("seal", hours_ago=20)
    home.happen("later", hours_ago=-3)
    reactions = [{"eventId": "seal", "feeling": "glad"}, {"eventId": "later", "feeling": "psychic"}]
    assert living.run(diary={"reactions": reactions, "entry": {"text": "A seal.", "mood": None}}) == ["diary"]
    assert "later" not in living.prompt("diary").split("<events>")[1]
    client = home.open()
    assert client.texts("yesterday") == ["A seal."]
    assert client.call("life_context")["events"][0]["react"]["feeling"] == "glad"
    assert not home.traces("psychic")


def test_today_is_written_up_after_nine_and_a_null_entry_is_not_asked_for_again(living, home):
    home.happen("seal")
    living.wait(hours=8, minutes=59)
    assert living.run() == []
    living.wait(minutes=1)
    assert living.run(diary={"entry": None}) == ["diary"]
    living.wait(hours=5)
    assert living.run() == ["narrate"]


def test_only_the_diary_job_sees_the_diary_and_only_its_last_two_entries(living, home):
    living.settings["speak_first"] = "true"
    for day in (10, 11, 12):
        home.put_entries(f"2026-10-{day}", f"ENTRY-{day}")
    home.happen("september", hours_ago=24 * 20)
    home.happen("storm", hours_ago=20, importance=3)
    living.learn("I keep bees", "tastes")
    living.wait(hours=3)
    living.run()
    assert len({each.job for each in living.asked}) == 6
    assert {each.job for each in living.asked if "ENTRY-" in each.prompt or "A-SECRET" in each.prompt} == {"diary"}
    assert [f"ENTRY-{day}" in living.prompt("diary") for day in (10, 11, 12)] == [False, True, True]
    assert "A-SECRET" not in "".join(living.lines)


def test_a_month_is_reflected_on_with_its_gists(living, home):
    home.now = home.now.replace(day=31)
    living.talk("Hello", "Hi")
    living.run(review={"gist": "THE-GIST"})
    living.wait(days=1)
    assert living.run().count("reflect") == 1
    assert "THE-GIST" in living.prompt("reflect")
    assert "A quiet month." in living.file("reflections/2026-10.md").read_text("utf-8")


def test_a_job_runs_only_where_its_toolset_is_on(living, home):
    home.happen("seal", hours_ago=20)
    living.talk("Hello", "Hi")
    living.settings["toolsets"] = "life,persona"
    assert living.run() == []
    living.settings["toolsets"] = "life,diary"
    assert living.run() == ["diary"]
    assert living.character.diary.page(date(2026, 10, 13))


def test_the_briefing_asks_for_chores_only_when_runs_have_stopped(living, home):
    home.happen("september", hours_ago=24 * 20)
    living.settings["toolsets"] = "life,persona"
    living.run()
    assert "world_brief" in home.say(session_id="runs that narrate nothing")

    living.settings["toolsets"] = "life,persona,world,memory"
    living.run(narrate=[{"events": [{"time": "23:00", "title": "Late"}]}] * 7)
    living.file("reflections/2026-09.md").unlink()
    living.wait(hours=35, minutes=30)
    briefing = home.say(session_id="going on")
    assert "world_brief" not in briefing
    assert "reflect_brief" not in briefing

    living.wait(hours=2)
    briefing = home.say(session_id="stopped")
    assert "world_brief" in briefing
    assert "reflect_brief" in briefing
