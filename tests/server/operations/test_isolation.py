"""One process can hold many characters."""

from datetime import UTC, datetime

import pytest

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.language import spoken
from inner_life.server.operations.notes import NoteRequest, bring_back, correct, remember, set_aside
from inner_life.server.operations.turn import Turn, take_turn
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from inner_life.storage.problems import Refusal
from inner_life.storage.state.deliveries import Deliveries
from inner_life.storage.state.folder import state_folder
from support import EVERY_TOOLSET, contents


def open_character(folder, **variables):
    (folder / "openclaw").mkdir(parents=True)
    environment = {"XDG_STATE_HOME": str(folder / "state"), "INNER_LIFE_TOOLSETS": EVERY_TOOLSET, **variables}
    flags = {"workspace": str(folder), "dir": str(folder / "diary")}
    return Caller(Character(load_settings(flags, environment=environment)), "main")


def test_each_character_has_its_own_language_and_environment(tmp_path, scratch_user):
    chinese = open_character(tmp_path / "a", INNER_LIFE_LANGUAGE="zh")
    english = open_character(tmp_path / "b")
    turn = Turn("c", 9500, route="wake_up")
    assert take_turn(chinese, turn).startswith("现在")
    assert take_turn(english, turn).startswith("It is")
    assert spoken() == "en"
    assert (tmp_path / "a/state/inner-life").is_dir()
    assert not list(scratch_user.iterdir())


def test_a_refusal_says_what_kind_it_is(tmp_path):
    caller = open_character(tmp_path)
    ref = str(remember(caller, NoteRequest("She lives in Leeds.")).kept.ref)
    correct(caller, ref, NoteRequest("She lives in Bristol."))
    for kind, attempt in {
        "conflict": lambda: correct(caller, ref, NoteRequest("She lives in York.")),
        "invalid": lambda: remember(caller, NoteRequest("Rent", due="soonish")),
        "forbidden": lambda: remember(caller._replace(role="guest"), NoteRequest("Rent")),
    }.items():
        with pytest.raises(Refusal) as raised:
            attempt()
        assert raised.value.kind == kind


@pytest.mark.parametrize(
    "attempt", [lambda caller, ref: correct(caller, ref, NoteRequest("York")), set_aside, bring_back]
)
def test_an_empty_ref_is_refused_and_changes_nothing(tmp_path, attempt):
    caller = open_character(tmp_path)
    remember(caller, NoteRequest("She lives in Leeds."))
    before = contents(tmp_path / "openclaw")
    with pytest.raises(Refusal) as raised:
        attempt(caller, "")
    assert raised.value.kind == "invalid"
    assert contents(tmp_path / "openclaw") == before


def test_news_that_another_hook_told_meanwhile_is_not_told_again(tmp_path):
    clock = Clock(UTC, lambda: datetime(2026, 10, 14, tzinfo=UTC))
    one, other = (Deliveries(tmp_path, tmp_path, "main", clock) for _ in range(2))

    def tell(delivered):
        return ("" if delivered.heard else "A seal"), {"events": {"seal": "1"}}

    told_by_the_other = []

    def tell_slowly(delivered):
        if not told_by_the_other:
            told_by_the_other.append(other.deliver("c", tell))
        return tell(delivered)

    assert (one.deliver("c", tell_slowly), told_by_the_other) == ("", ["A seal"])


def test_a_swallowed_failure_is_logged_without_private_text(home):
    home.put("openclaw/memory/conversations", "A file, where a folder should be.")
    assert "could not be kept" in home.say("My SECRET", "--keep-conversations")
    logged = (state_folder() / "inner-life.log").read_text("utf-8")
    assert "Could not keep a message (" in logged
    assert "SECRET" not in logged
    assert "wren" not in logged
