"""api/jobs and api/outbox, and what becomes of their notes when a message is deleted."""

import json
from datetime import timedelta

import pytest

ANSWERS = {
    "review": {"gist": "They talked."},
    "reconcile": {"outdated": [], "us": None},
    "narrate": {"events": [{"time": "07:00", "title": "A whale strands", "importance": 4}], "worldSummary": "Grey."},
    "diary": {"reactions": [], "entry": {"text": "A-SECRET-THOUGHT"}},
    "reflect": {"text": "A quiet month."},
    "reach_out": {"message": "You should have seen the whale."},
}


@pytest.fixture
def chat_app(home, serve_one):
    home.put("openclaw/SOUL.md", "You are Wren, who mends lamps.")
    home.put(".life/WORLD.md", "Gull Harbour has one ferry a day.")
    return serve_one(speak_first="true")


def do_jobs(chat_app, **answers):
    """Answer every job that is due, and return their names."""
    names = []
    while job := chat_app.ask("POST", "jobs")["job"]:
        names.append(job["name"])
        text = json.dumps((ANSWERS | answers)[job["name"]])
        receipt = chat_app.ask("POST", f"jobs/{job['id']}", {"text": text})
        assert receipt["stored"] and "SECRET" not in receipt["summary"], receipt
    return names


def test_a_job_gets_one_retry_and_one_answer(chat_app):
    job = chat_app.ask("POST", "jobs", {"contextTokens": 3795})["job"]
    assert job["name"] == "narrate" and "events" in job["schema"]["properties"] and job["maxTokens"] > 500
    assert chat_app.ask("POST", "jobs")["job"] is None
    retry = chat_app.ask("POST", f"jobs/{job['id']}", {"text": "Sorry!"})["retry"]
    assert "could not be used" in retry["prompt"]
    assert chat_app.http.post(f"/api/jobs/{job['id']}", json={"text": "{}"}).status_code == 409
    receipt = chat_app.ask("POST", f"jobs/{retry['id']}", {"text": None})
    assert (receipt["stored"], receipt["retry"]) == (False, None)


@pytest.mark.slow
def test_the_daily_cap_binds(home, chat_app):
    for number in range(35):
        chat_app.put(f"Chat {number}", chat=f"c{number}")
    home.now += timedelta(hours=1)
    assert len(do_jobs(chat_app)) == 30


def test_it_rests_after_two_weeks_until_the_next_turn(home, chat_app):
    chat_app.turn()
    home.now += timedelta(days=15)
    assert do_jobs(chat_app) == []
    chat_app.turn(audience="guest")
    chat_app.turn(scheduled=True)
    assert do_jobs(chat_app) == []
    chat_app.turn()
    assert "narrate" in do_jobs(chat_app)


def test_it_speaks_first_once_outside_quiet_hours_and_is_not_kept_twice(home, chat_app):
    chat_app.put("Bye for now.", "Bye.")
    home.now += timedelta(hours=8)
    assert "reach_out" in do_jobs(chat_app)
    home.now += timedelta(hours=3)
    assert chat_app.ask("POST", "outbox") == {"message": None}
    home.now += timedelta(hours=10)
    message = chat_app.ask("POST", "outbox")["message"]
    assert message == ANSWERS["reach_out"]["message"]
    assert chat_app.ask("POST", "outbox") == {"message": None}
    chat_app.put(message, "A whale?", first=3)
    assert chat_app.kept().count(message) == 1


def test_a_server_for_guests_hands_out_neither(serve_one):
    http = serve_one(audience="guest").http
    assert [http.post(f"/api/{route}").status_code for route in ("jobs", "outbox")] == [403, 403]


def test_a_note_goes_with_its_message_unless_it_is_pinned_or_edited(home, chat_app):
    facts = {"walrus": "owns a walrus", "tuba": "plays the tuba", "Lisbon": "lives in Lisbon", "kayak": "has a kayak"}
    chat_app.put("About me: a walrus, a tuba and Lisbon.", "Goodness.", "And a kayak.", "Nice.")
    home.now += timedelta(hours=1)
    notes = [{"text": f"Noor {fact}.", "quote": word, "subject": "home"} for word, fact in facts.items()]
    us = "Noor owns a walrus.\nWe get on well."
    do_jobs(chat_app, review={"gist": "Noor told of a walrus.", "notes": notes}, reconcile={"outdated": [], "us": us})
    assert all(fact in chat_app.turn()["stable"] for fact in facts.values())

    (path,) = (path for path in home.workspace.rglob("*.md") if "plays the tuba" in path.read_text("utf-8"))
    text = path.read_text("utf-8").replace("plays the tuba", "plays the euphonium")
    path.write_text(text.replace("Lisbon. (", "Lisbon. (pinned, "), "utf-8")
    chat_app.put("And a kayak.", "Nice.")

    assert home.traces("walrus") == []
    stable = chat_app.turn()["stable"]
    assert all(text in stable for text in ("euphonium", "lives in Lisbon", "has a kayak", "get on well"))


@pytest.mark.parametrize("line", ["", "speakFirst = false\r\n"])
def test_speaking_first_is_switched_in_the_file(home, serve_one, line):
    before = f"\ufeff# Mine\r\n{line}daily_notes = 3".encode()
    path = home.put("inner-life.toml", before)
    app = serve_one()
    assert app.ask("PUT", "settings", {"speakFirst": True})["speaksFirst"]
    assert app.ask("GET", "status")["speaksFirst"]
    assert path.read_bytes().startswith(before.replace(b"false", b"true"))
    for flags, status in (({"speak_first": "true"}, 409), ({"audience": "guest"}, 403)):
        assert serve_one(**flags).http.put("/api/settings", json={"speakFirst": False}).status_code == status
