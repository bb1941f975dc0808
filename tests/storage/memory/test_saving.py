"""A change to several files, when the disk fails, the process dies, or someone else is writing too."""

import errno
import os

import pytest

from inner_life.storage.memory.edits import Edit
from support import contents, needs_modes

OLD = "- They live in Leeds.\n- They keep bees.\n"
DAILY = "openclaw/memory/2026-10-01.md"
OUTDATED = "openclaw/memory/replaced-notes/2026-10.md"


def ref_of(client, query):
    return client.call("recall", query=query)["hits"][0]["ref"]


def before_saving(monkeypatch, act):
    """Has `act(path)` called just before each file is saved."""
    save = Edit.save

    def act_and_save(edit):
        act(edit.path)
        save(edit)

    monkeypatch.setattr(Edit, "save", act_and_save)


def fail():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("failing", ["MEMORY.md", "2026-10.md", "2026-10-01.md"])
@pytest.mark.parametrize("others_exist", [False, True])
def test_a_correction_that_fails_in_any_file_changes_none(home, monkeypatch, failing, others_exist):
    home.put(DAILY, OLD)
    if others_exist:
        home.put("openclaw/MEMORY.md", "- Likes tea.\n")
        home.put(OUTDATED, "## replaced 2026-10-02\n\n- Likes coffee.\n")
    client = home.open()
    ref, before = ref_of(client, "Leeds"), contents(home.workspace)
    before_saving(monkeypatch, lambda path: path.name == failing and fail())
    client.refused("persona_remember", text="They live in York.", where="memory", replaces=ref)
    assert contents(home.workspace) == before


def test_a_forgetting_that_fails_puts_back_what_it_had_rewritten(home, monkeypatch):
    home.put("openclaw/MEMORY.md", OLD)
    home.put(DAILY, OLD)
    client = home.open()
    ref, before, saved = ref_of(client, "Leeds"), contents(home.workspace), []
    before_saving(monkeypatch, lambda path: fail() if saved else saved.append(path))
    client.refused("persona_forget", ref=ref)
    assert (len(saved), contents(home.workspace)) == (1, before)


def test_taking_back_a_failed_change_keeps_a_line_typed_meanwhile(home, monkeypatch):
    home.put(DAILY, OLD)
    lasting = home.put("openclaw/MEMORY.md", "- Likes tea.\n")
    client = home.open()

    def type_and_fail(path):
        if path.name == "2026-10-01.md":
            lasting.write_bytes(lasting.read_bytes() + b"- Typed.\n")
            fail()

    before_saving(monkeypatch, type_and_fail)
    client.refused("persona_remember", text="They live in York.", where="memory", replaces=ref_of(client, "Leeds"))
    assert lasting.read_bytes() == b"- Likes tea.\n- Typed.\n"


@pytest.mark.parametrize("file", [DAILY, "openclaw/MEMORY.md"])
@pytest.mark.parametrize("tool", ["persona_remember", "reflect_write"])
def test_a_crash_between_two_files_loses_no_note(home, monkeypatch, file, tool):
    home.put(file if tool == "persona_remember" else "openclaw/memory/reflections/2026-09.md", OLD)
    client = home.open()
    states = []
    before_saving(monkeypatch, lambda _: states.append(b"".join(contents(home.workspace).values())))
    if tool == "persona_remember":
        client.call(tool, text="They live in York.", where="memory", replaces=ref_of(client, "Leeds"))
    else:
        client.call(tool, period="2026-09", text="A quiet month.")
    assert len(states) >= 2
    assert all(b"Leeds" in state for state in states)


@pytest.mark.parametrize("tool", ["persona_remember", "persona_forget"])
def test_a_line_typed_during_a_rewrite_stays(home, monkeypatch, tool):
    path = home.put("openclaw/MEMORY.md", OLD)
    client = home.open()
    ref = ref_of(client, "Leeds")

    def type_once(saving):
        if saving == path and b"Typed" not in path.read_bytes():
            path.write_bytes(path.read_bytes() + b"- Typed.\n")

    before_saving(monkeypatch, type_once)
    client.call(tool, **({"ref": ref} if tool == "persona_forget" else {"text": "In York.", "replaces": ref}))
    assert path.read_bytes().endswith(b"- They keep bees.\n- Typed.\n")
    assert b"".join(contents(home.workspace).values()).count(b"Leeds") == (tool == "persona_remember")


def test_a_change_deep_in_memory_is_signalled_to_other_processes(home):
    home.put("openclaw/memory/people/noor.md", "- Fears quokkas.\n- Rows.\n")
    client = home.open()
    ref = ref_of(client, "quokkas")
    folder = home.workspace / "openclaw/memory"
    os.utime(folder, (1e9, 1e9))
    names = sorted(os.listdir(folder))
    client.call("persona_remember", text="Fears quokkas.", cues=["zoo"], replaces=ref)
    assert sorted(os.listdir(folder)) == names  # A new name would have changed the folder's time anyway.
    assert folder.stat().st_mtime > 1e9


@needs_modes
def test_what_we_make_is_private_and_what_was_there_keeps_its_mode(home):
    client = home.open()
    client.call("persona_remember", text="Fog.")
    ref = client.call("persona_remember", text="They live in Leeds.", where="memory")["ref"]
    ref = client.call("persona_remember", text="They live in York.", replaces=ref)["ref"]
    client.call("reflect_write", period="2026-09", text="A quiet month.")
    persona = home.workspace / "openclaw"
    assert [path.name for path in (persona, *persona.rglob("*")) if path.stat().st_mode & 0o077] == []
    (persona / "MEMORY.md").chmod(0o640)
    client.call("persona_remember", text="They live in Hull.", replaces=ref)
    assert (persona / "MEMORY.md").stat().st_mode & 0o777 == 0o640


def test_a_note_of_a_day_to_come_cannot_be_reached_by_its_ref(home):
    path = home.put("openclaw/memory/2026-10-14.md", "- A surprise party.\n")
    client = home.open()
    ref = ref_of(client, "party")
    home.now = home.now.replace(day=13)
    assert "party" not in client.refused("persona_forget", ref=ref)
    assert b"party" in path.read_bytes()


def test_a_note_that_an_open_code_block_would_swallow_is_refused(home):
    path = home.put("openclaw/MEMORY.md", before := "```\ncode\n")
    assert "never closed" in home.open().refused("persona_remember", text="Type ``` first", where="memory")
    assert path.read_bytes() == before.encode()
