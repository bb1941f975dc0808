"""Notes that are filed under a subject, set aside and brought back, and the lists of current notes."""

import json
import subprocess
from datetime import date
from itertools import islice
from shutil import which

import pytest

from inner_life.server.operations import knowledge
from inner_life.server.operations import notes as operations
from inner_life.storage.clock import Clock
from inner_life.storage.files.workspace import Workspace
from inner_life.storage.memory import listing
from inner_life.storage.memory.keeper import NewNote
from inner_life.storage.memory.memory import Memory
from inner_life.storage.memory.notes import key_of
from inner_life.storage.memory.undoing import bring_back
from inner_life.storage.persona.persona import Persona
from inner_life.storage.problems import Refusal
from support import ZONE, needs_modes

MESSAGE = "chat:202610~0a1b2c3d4e5f:1a2b3c4d"


def open_memory(home):
    persona = Persona(Workspace(home.workspace), home.workspace / "openclaw", root_may_serve=True)
    return Memory(persona, Clock(ZONE, lambda: home.now), memo_folder=home.root / "state")


@pytest.fixture
def memory(home):
    return open_memory(home)


def texts(notes):
    return [filed.note.text for filed in notes]


def test_a_learnt_note_has_its_subject_its_own_day_and_its_message(home, memory):
    new = NewNote("Lives in Leeds (pinned)", subject="Noor", noted=date(2026, 10, 2), source=MESSAGE, cues=("moving",))
    kept = memory.keeper.remember(new)
    assert (home.workspace / "openclaw" / kept.file).read_text("utf-8") == (
        f"## Noor\n\n- Lives in Leeds (noted 2026-10-02, from {MESSAGE}, cues: moving)\n"
    )
    assert memory.keeper.remember(new._replace(subject="noor")).is_duplicate
    assert not memory.keeper.remember(new._replace(subject="Kai")).is_duplicate
    home.put("openclaw/MEMORY.md", "## Noor\n- Rows\n## Ann\n- Sings\n")
    notes = memory.current_notes()
    learnt, typed = notes.about("NOOR")
    assert (learnt.ref, learnt.day, learnt.note.marks.source) == (str(kept.ref), date(2026, 10, 2), MESSAGE)
    assert (typed.note.text, notes.subjects()) == ("Rows", ["Kai", "Noor"])


@pytest.mark.parametrize(
    "subject",
    ["../../SOUL", "NUL", "2031-05-01", "Ann (pinned)", "a\n# b", "🐈", "灯" * 300, "Notes", "replaced 2026-10-14"],
)
def test_any_subject_gives_one_current_unpinned_note_in_the_private_folder(memory, subject):
    for _ in range(2):
        kept = memory.keeper.remember(NewNote("Rows", subject=subject))
    assert kept.file.startswith("memory/learnt/")
    assert kept.file.count("/") == 2
    assert (texts(memory.current_notes().about(subject)), memory.current_notes().pinned()) == (["Rows"], [])


@needs_modes
@pytest.mark.skipif(not which("git"), reason="git is not installed")
def test_learnt_notes_stay_private_even_once_they_are_outdated(home, memory):
    refs = [str(memory.keeper.remember(NewNote(text, subject="work")).ref) for text in ("At Acme", "Has a desk")]
    memory.keeper.remember(NewNote("Was laid off"), replaces=refs[0])
    memory.keeper.set_aside(refs[1])
    assert texts(memory.current_notes().newest_first()) == ["Was laid off"]
    assert texts(memory.outdated_notes()) == ["Has a desk", "At Acme"]
    assert not any(path.stat().st_mode & 0o077 for path in memory.folder().rglob("*"))
    subprocess.run(["git", "init", "-q"], cwd=home.workspace, check=True)
    status = subprocess.run(["git", "status", "-suall"], cwd=home.workspace, check=True, capture_output=True)
    assert b".md" not in status.stdout


def test_a_pinned_note_is_not_set_aside(home, memory):
    home.put("openclaw/MEMORY.md", "## Medicines (pinned)\n- warfarin\n")
    (pinned,) = memory.current_notes().pinned()
    with pytest.raises(Refusal) as refused:
        memory.keeper.set_aside(pinned.ref)
    assert refused.value.kind == "forbidden"


def test_a_correction_and_a_setting_aside_can_be_undone(home, memory):
    before = "## Kai\n- Rows (noted 2026-01-01, cues: river)\n- Sings (noted 2026-01-02)\n## Noor\n- Swims\n"
    path = home.put("openclaw/memory/people.md", before)
    sings, rows, swims = memory.current_notes().newest_first()
    memory.keeper.set_aside(sings.ref)
    memory.keeper.remember(NewNote("Swims"), replaces=rows.ref)
    corrected = memory.current_notes().about("Kai")[0]
    was_replaced, was_set_aside = memory.outdated_notes()
    assert was_replaced.note.marks.replaced_by == corrected.identity != swims.identity

    today = home.now.date()
    bring_back(memory.files, today, was_replaced.ref, successor=corrected.ref, heading="Other notes")
    bring_back(memory.files, today, was_set_aside.ref, heading="Other notes")
    assert (path.read_text("utf-8"), texts(memory.outdated_notes())) == (before, ["Swims"])


def test_current_notes_come_from_every_file_of_them_newest_first(home, memory):
    for name, text in {
        "MEMORY.md": "- undated\n- march (noted 2026-03-01, pinned)",
        "memory/health.md": "\ufeff# Health\r\n**Medicines** (pinned)\r\n- may (noted 2026-05-01)\r\n",
        "memory/2016/04/01.md": "old (pinned)",
        "memory/2026-10-14.md": "- morning\n- noon\n## Light Sleep\n<!-- openclaw:dreaming:light -->\n- status: staged",
        "memory/trip-2031-05-01.md": "- plan (noted 2026-06-01)",
        "memory/2026-10-15.md": "- future (pinned)",
        "memory/reflections/2026-09.md": "summary (pinned)",
        "memory/conversations/2026-10.md": "said (pinned)",
        "memory/imported-chats 2/2026-10.md": "said (pinned)",
        "memory/between-us.md": "us",
    }.items():
        home.put(f"openclaw/{name}", text)
    for _ in ("parsed", "from the memo"):
        notes = memory.current_notes()
        assert texts(notes.newest_first()) == [
            "noon",
            "morning",
            "plan",
            "may",
            "march",
            "old",
            "**Medicines**",
            "undated",
        ]
        assert [(filed.note.text, filed.subject) for filed in notes.pinned()] == [
            ("march", ""),
            ("old", ""),
            ("**Medicines**", "Health"),
            ("may", "Health · Medicines"),
        ]


def test_the_memo_spares_parsing_holds_no_words_and_may_be_damaged(home, monkeypatch):
    monkeypatch.setattr("inner_life.storage.files.stamps.time.time_ns", lambda: 2**62)  # No file has just changed.
    for day in range(1, 10):
        home.put(f"openclaw/memory/2026-01-0{day}.md", f"- quokka {day}")
    home.put("openclaw/memory/wombat.md", "- numbat (pinned)")
    open_memory(home).current_notes()
    (memo,) = (home.root / "state").iterdir()
    assert not any(word in memo.read_bytes() for word in (b"quokka", b"wombat", b"numbat"))

    parsed, parse = [], listing.parse_notes
    monkeypatch.setattr(listing, "parse_notes", lambda text: parsed.append(text) or parse(text))
    home.put("openclaw/memory/2026-01-05.md", "- edited (pinned)")
    assert texts(open_memory(home).current_notes().pinned()) == ["edited", "numbat"]
    assert parsed == ["- edited (pinned)"]

    header, body = memo.read_bytes().split(b"\n")
    memo.write_bytes(header + b"\n" + json.dumps(dict.fromkeys(json.loads(body), 0)).encode())
    assert texts(open_memory(home).current_notes().pinned()) == ["edited", "numbat"]


def test_years_of_daily_notes_are_parsed_only_as_far_as_they_are_read(home, monkeypatch):
    for day in range(1, 10):
        home.put(f"openclaw/memory/2026-01-0{day}.md", f"- morning {day} (cues: sun / tea)\n- evening {day}")
    home.put("openclaw/memory/2020-05-05.md", "- Nuts（置顶）")
    parsed, parse = [], listing.parse_notes
    monkeypatch.setattr(listing, "parse_notes", lambda text: parsed.append(text) or parse(text))
    notes = open_memory(home).current_notes()
    assert (texts(notes.pinned()), len(parsed)) == (["Nuts"], 1)
    assert (texts(islice(notes.newest_first(), 3)), len(parsed)) == (["evening 9", "morning 9", "evening 8"], 3)
    found = notes.with_keys({key_of("Nuts"), key_of("morning 7"), key_of("gone")}, likely_days={date(2026, 1, 7)})
    assert (texts(found), len(parsed)) == (["Nuts", "morning 7"], 4)
    assert len(list(notes.newest_first())) == 19


def test_the_operations_take_a_note_from_a_message_and_undo_its_correction(home):
    caller = home.caller("owner")
    request = operations.NoteRequest("Exam", subject="Noor", noted=date(2026, 10, 2), due="tomorrow", source=MESSAGE)
    first = operations.remember(caller, request).kept
    assert first.note.marks.due == date(2026, 10, 3)
    operations.correct(caller, str(first.ref), operations.NoteRequest("Passed", due="none"))
    (passed,) = knowledge.list_notes(caller, "noor")
    (old,) = knowledge.list_replaced_by(caller, passed)
    operations.bring_back(caller, old.ref)
    assert [filed.note for filed in knowledge.list_notes(caller)] == [first.note]
    operations.set_aside(caller, str(first.ref))
    assert knowledge.list_notes(caller) == []
