"""What makes it safe to leave alone: reading answers, retries, the cap, the rest, crashes, and lending to an app."""

import json
import shutil

import pytest

from inner_life.schemas import jobs as answers
from inner_life.server.jobs.agenda import JOBS, Agenda, AgendaBusy
from inner_life.server.jobs.answers import BadAnswer, read_answer, require_real_text
from inner_life.server.jobs.lending import answer_job, lend_job
from inner_life.server.jobs.models.model import ModelFailed, Reply
from inner_life.server.jobs.prompts import Room
from inner_life.storage.problems import Refusal
from inner_life.storage.relationship.gists import Gists

DAY = json.dumps({"events": [{"time": "07:00", "title": "Tide"}]})


@pytest.mark.parametrize(
    "reply",
    [
        '{"text": "a {b}"}',
        '```json\n{"text": "a {b}", "extra": 1}\n```',
        'Sure {thing}! Here it is: {"text": "a {b}"} Hope that helps {:',
        '<think>Maybe {"text": "draft"}, or {"te</think>\n{"text": "a {b}"}',
        'Hmm, {"text": </think> {"text": "a {b}"}',
        '{"text": "a {b}"} I left out {"mood"}.',
        '{"status": "ok"}\n{"text": "a {b}"}',
    ],
)
def test_an_answer_is_found_among_other_text(reply):
    assert read_answer(Reply(reply), answers.ReflectAnswer).text == "a {b}"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(""),
        Reply("I can't help with that."),
        Reply('{"error": "SECRET"}'),
        Reply('{"entry": {"text": "SECRET"}, "reactions": [{"eventId": "a'),
        Reply('{"entry": {"text": "SECRET"}}', is_cut_off=True),
        Reply('<think>{"entry": {"text": "SECRET"}}'),
        Reply('{"entry": "SECRET"}'),
        Reply('{"entry": {"text": "SECRET", "kind": "SECRET"}}'),
        Reply('{"entry":' + "[" * 5000),
    ],
)
def test_a_bad_answer_is_refused_without_being_quoted(reply):
    with pytest.raises(BadAnswer) as raised:
        read_answer(reply, answers.DiaryAnswer)
    assert "SECRET" not in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "I can't help thinking of the seal.",
        "Sorry, I burnt the soup.",
        "I can't write today.",
        "抱歉，我今天没法去码头。",
    ],
)
def test_a_characters_own_words_are_not_taken_for_a_refusal(text):
    assert require_real_text("entry", text) is None


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_schemas_are_plain_enough_for_every_provider(job):
    def check(node):
        assert node.keys() <= {"type", "enum", "anyOf", "items", "properties", "required", "additionalProperties"}
        if "properties" in node:
            assert node["required"] == list(node["properties"])
            assert node["additionalProperties"] is False
        for child in [*node.get("properties", {}).values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]:
            check(child)

    check(job.answer.plain_schema())


def test_a_bad_answer_gets_one_retry_with_the_reason(living):
    assert living.run(narrate=['{"events": [{"time": "07:00"}]}', DAY]) == ["narrate", "narrate"]
    assert "events.0.title: is required" in living.prompt("narrate")
    assert not living.failures


def test_a_job_that_keeps_failing_is_tried_less_often_and_holds_up_no_other(living):
    living.talk("Hello", "Hi")
    living.script["review"] = ["no"] * 100
    tried = []
    for hour in range(24):
        jobs = living.run()
        tried += [hour] if "review" in jobs else []
        living.wait(hours=1)
    assert tried == [0, 1, 3, 7, 15]
    assert [each.job for each in living.asked if each.job != "review"] == ["narrate", "diary", "narrate"]


def test_one_conversation_that_fails_holds_up_no_other(living):
    living.talk("First", "Hi", chat="a")
    living.talk("Second", "Hi", chat="b")
    living.run(review=[ModelFailed("Refused."), {"gist": "THE-SECOND"}])
    assert [gist.text for gist in Gists(living.character.persona).newest_first()] == ["THE-SECOND"]


def test_the_cap_bounds_a_day_however_many_runs_it_has(living, home):
    home.happen("long-ago", hours_ago=24 * 9)
    assert len(living.run(max_calls=3, narrate=["no"])) == 3
    assert living.run(max_calls=3) == []
    assert "--max-calls" in living.lines[-1]
    living.wait(days=1)
    assert len(living.run(max_calls=3)) == 3


def test_an_ordinary_day_takes_at_most_five_calls(living, home):
    living.settings["speak_first"] = "true"
    event = {"time": "07:00", "title": "A storm", "importance": 3}
    living.script["narrate"] = [{"events": [event]}] * 3
    living.wait(hours=12)
    for _ in range(2):
        before = len(living.asked)
        for hour in range(24):
            if hour == 19:
                living.learn(f"A fact of {home.now:%A}", "work")
            else:
                living.run()
                living.wait(hours=1)
        assert sorted(each.job for each in living.asked[before:]) == sorted(JOBS.keys() - {"reflect"})


@pytest.mark.parametrize("has_talked", [True, False])
def test_it_rests_after_fourteen_days_until_the_next_conversation(living, has_talked):
    if has_talked:
        living.talk("Hello", "Hi")
    living.run()
    living.wait(days=13)
    assert living.run()
    living.wait(days=1)
    assert living.run() == []
    assert "Resting" in living.lines[-1]
    living.talk("Back again", "Oh!")
    assert "narrate" in living.run()


def test_a_second_run_does_nothing_while_one_goes_on(living):
    with Agenda(living.character, Room(4096)).held(), pytest.raises(AgendaBusy):
        living.run()
    assert not living.asked


def test_a_run_that_dies_while_storing_is_finished_without_another_call(living, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Gists, "add", die)
        living.learn("I keep bees", "tastes")
    assert living.run() == ["reconcile", "narrate"]
    assert list(living.notes()) == ["I keep bees"]
    assert [gist.text for gist in Gists(living.character.persona).newest_first()] == ["News."]


def test_a_restored_backup_on_a_new_machine_repeats_no_job(living, home, tmp_path):
    home.happen("seal", hours_ago=20)
    living.learn("I keep bees", "tastes", diary={"entry": None}, reconcile={"us": "Bees."})
    home.run("backup", "--toolsets", living.settings["toolsets"], tmp_path / "wren.zip")
    shutil.rmtree(living.character.settings.state_folder)
    home.workspace, home.diary = tmp_path / "moved", tmp_path / "moved diary"
    home.flags = ["--workspace", home.workspace, "--dir", home.diary]
    home.run("restore", tmp_path / "wren.zip")
    assert living.run() == []
    assert living.file("between-us.md").read_text("utf-8") == "Bees.\n"


def test_an_app_takes_one_job_at_a_time_and_answers_it_once(living):
    loan = lend_job(living.character, 4096)
    assert (loan.question.job, list(loan.question.schema["properties"])) == ("narrate", ["events", "worldSummary"])
    assert lend_job(living.character, 4096) is None
    with pytest.raises(AgendaBusy):
        living.run()

    retry = answer_job(living.character, loan.id, Reply("no")).retry
    assert "could not be used" in retry.question.prompt
    assert answer_job(living.character, retry.id, Reply(DAY)).is_stored
    with pytest.raises(Refusal):
        answer_job(living.character, retry.id, Reply(DAY))
    assert lend_job(living.character, 4096) is None


def test_an_app_is_bound_by_the_cap_and_the_rest_and_may_go_away(living, home):
    living.run(max_calls=3)
    living.wait(days=2)
    for _ in range(3):
        assert lend_job(living.character, 4096)
        living.wait(minutes=11)
    assert lend_job(living.character, 4096) is None
    living.wait(days=14)
    assert lend_job(living.character, 4096) is None
