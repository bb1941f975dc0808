"""Adds, replaces and forgets notes, and stores reflections."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.clock import Clock, date_in_name
from inner_life.storage.files.durable import PRIVATE_FILE, locked, make_folder
from inner_life.storage.files.workspace import any_case
from inner_life.storage.memory import files as names
from inner_life.storage.memory.edits import Edit, save_all
from inner_life.storage.memory.files import MemoryFiles
from inner_life.storage.memory.marks import Marks, safe_cues, split_marks
from inner_life.storage.memory.notes import Note, key_of, parse_notes, render_note
from inner_life.storage.memory.periods import Period
from inner_life.storage.memory.source import NAME
from inner_life.storage.memory.yearly import Yearly
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Ref
from inner_life.storage.text import one_line, tidy


class NewNote(NamedTuple):
    text: str
    heading: str
    """Sets it apart from a section on another subject."""
    lasting: bool | None = None
    """None leaves it to the marks, and to the place of a note that it replaces."""
    pin: bool | None = None
    """None keeps the pin of a note that it replaces."""
    due: date | None = None
    yearly: Yearly | None = None
    cues: tuple[str, ...] = ()


class Kept(NamedTuple):
    ref: Ref
    file: str
    """Within the persona's folder."""
    note: Note
    is_duplicate: bool
    replaced: Note | None
    was_unpinned: bool = False


class Keeper:
    def __init__(self, files: MemoryFiles, clock: Clock) -> None:
        self._files = files
        self._clock = clock

    def remember(self, new: NewNote, replaces: str = "") -> Kept:
        text, typed = split_marks(tidy(new.text))
        if not (text := text if "\n" in text else text.removeprefix("- ").strip()):
            raise Refusal(Problem("blank_text"))
        with self._editing() as edits:
            today = self._clock.today()
            old_file, old = self._find(replaces, edits) if replaces else (None, None)
            if old_file and names.is_within_folder(self._files.name_of(old_file.path), names.REPLACED_FOLDER):
                raise Refusal(Problem("note_already_replaced"), kind="conflict")
            marks = Marks(
                pinned=typed.pinned or bool(old and old.marks.pinned) if new.pin is None else new.pin,
                due=new.due or typed.due,
                yearly=new.yearly or typed.yearly,
                cues=safe_cues((*new.cues, *typed.cues)),
            )
            was_lasting = old_file is not None and not names.file_day(self._files.name_of(old_file.path))
            is_lasting = marks.are_lasting or (was_lasting if new.lasting is None else new.lasting)
            target = edits.open(self._files.lasting() if is_lasting else self._files.of_day(today))
            marks = marks._replace(noted=today if is_lasting else None)

            if old_file and old:
                if old.key != key_of(text) or (old.marks.due, old.marks.yearly) != (marks.due, marks.yearly):
                    self._set_aside([old], old_file.path, edits)
                # A row would break its table, and a bare line right under another would join that.
                fits_in_place = old.bullet or not (old.text.startswith("|") or old_file.has_a_line_above(old))
                if old_file is target and fits_in_place and not any(each != old for each in _same(target, text, marks)):
                    target.rewrite(old, render_note(text, marks, old.bullet))
                    return self._kept(target, text, marks, is_duplicate=False, replaced=old)
                old_file.remove(old)
            for file in (target, *self._lasting_too(target, marks, edits)):
                if twin := next(_same(file, text, marks), None):
                    if (merged := _merged(twin.marks, marks, new.pin)) != twin.marks:
                        file.rewrite(twin, render_note(twin.text, merged, twin.bullet))
                    kept = self._kept(file, text, merged, is_duplicate=True, replaced=old)
                    return kept._replace(was_unpinned=twin.marks.pinned and not merged.pinned)
            title = "" if is_lasting else str(today)
            target.append_apart(render_note(text, marks), title=title, heading=new.heading, today=today)
            return self._kept(target, text, marks, is_duplicate=False, replaced=old)

    def forget(self, ref: str) -> tuple[Note, int]:
        """Also returns how many items stood under it, which stay."""
        with self._editing() as edits:
            file, note = self._find(ref, edits)
            return note, file.remove(note)

    def reflect(self, period: Period, markdown: str) -> str:
        """Returns the file's name. An earlier reflection is set aside like a replaced note."""
        with self._editing() as edits:
            file = edits.open(any_case(self._files.subfolder(names.REFLECTIONS_FOLDER), f"{period}.md"))
            earlier, file.text = parse_notes(file.text), f"# {period}\n\n{markdown}\n"
            if gone := [note for note in earlier if note.text not in markdown]:
                self._set_aside(gone, file.path, edits, day=period.last)
        return self._name(file)

    @contextmanager
    def _editing(self) -> Iterator["_Edits"]:
        persona = self._files.persona
        if persona.is_overlooked():
            raise Refusal(Problem("would_hide_persona"), kind="broken")
        self._files.boundary.require(folder := persona.folder())
        make_folder(folder)
        with locked(folder):
            yield (edits := _Edits(self._files))
            save_all(list(edits.files.values()))
            if edits.files.keys() - {self._files.lasting(), self._files.of_day(self._clock.today())}:
                with suppress(OSError):
                    os.utime(self._files.folder())  # Tells every server and hook to look for the change.

    def _find(self, written: str, edits: "_Edits") -> tuple[Edit, Note]:
        if not (ref := Ref.parse(written)):
            raise Refusal(Problem("not_a_ref", ref=one_line(written, 60)))
        if ref.source != NAME:
            raise Refusal(Problem("not_a_note", source=one_line(ref.source, 20)))
        if (date_in_name(ref.unit[:10]) or date.min) <= self._clock.today() and (path := self._file_of(ref.unit)):
            file = edits.open(path)
            if note := next((note for note in file.notes() if ref.id in note.ids()), None):
                return file, note
        raise Refusal(Problem("note_changed"), kind="conflict")

    def _file_of(self, unit: str) -> Path | None:
        if unit == names.LASTING_UNIT:
            return self._files.lasting()
        files = self._files.scan(only=unit).get(unit)
        return Path(files[0][0]) if files else None

    def _lasting_too(self, target: Edit, marks: Marks, edits: "_Edits") -> list[Edit]:
        """What `MEMORY.md` holds needn't go into a daily note. If that file is at fault, the briefing says so."""
        with suppress(Refusal):
            return [] if marks.noted else [edits.open(self._files.lasting())]
        return []

    def _set_aside(self, notes: list[Note], origin: Path, edits: "_Edits", day: date | None = None) -> None:
        today = self._clock.today()
        aside = edits.open(self._files.subfolder(names.REPLACED_FOLDER) / f"{today:%Y-%m}.md")
        aside.mode = PRIVATE_FILE  # The file that a note leaves may have been.
        if (heading := f"## replaced {today}") not in aside.text:
            aside.append(heading)
        for note in notes:
            marks = note.marks._replace(
                noted=note.day(day or names.file_day(self._files.name_of(origin))),
                cues=safe_cues((*note.marks.cues, *_headings_as_cues(note))),
            )
            if not any((each.key, each.marks) == (note.key, marks) for each in aside.notes()):
                aside.append(render_note(note.text, marks))

    def _kept(self, file: Edit, text: str, marks: Marks, *, is_duplicate: bool, replaced: Note | None) -> Kept:
        same_words = [note for note in file.notes() if note.key == key_of(text)]
        if not same_words:  # A fence that was left open further up ends inside it.
            raise Refusal(Problem("note_swallowed", file=self._name(file)), kind="broken")
        note = next((note for note in reversed(same_words) if str(note.marks) == str(marks)), same_words[-1])
        ref = Ref(NAME, self._files.unit_of(file.path), note.id)
        return Kept(ref=ref, file=self._name(file), note=note, is_duplicate=is_duplicate, replaced=replaced)

    def _name(self, file: Edit) -> str:
        return file.path.relative_to(self._files.persona.folder()).as_posix()


class _Edits:
    """The open files, in the order in which they are saved: the first opened, which loses a note, is the last."""

    def __init__(self, files: MemoryFiles) -> None:
        self._boundary = files.boundary
        self.files: dict[Path, Edit] = {}

    def open(self, path: Path) -> Edit:
        if path not in self.files:
            self.files = {path: Edit(path, self._boundary)} | self.files
        return self.files[path]


def _same(file: Edit, text: str, marks: Marks) -> Iterator[Note]:
    """The same words for another date are another note."""
    key = key_of(text)
    for note in parse_notes(file.text):
        dates = ((note.marks.due, marks.due), (note.marks.yearly, marks.yearly))
        if note.key == key and all(None in pair or pair[0] == pair[1] for pair in dates):
            yield note


def _headings_as_cues(note: Note) -> list[str]:
    """They may be all that says whom it is about. None is respelled, or `forget` would miss it."""
    headings = (each.text for each in note.subjects() if each.depth < 0 and not each.is_top_heading)
    return [heading for heading in headings if safe_cues([heading]) == (heading,)]


def _merged(old: Marks, new: Marks, pin: bool | None) -> Marks:
    return old._replace(
        pinned=old.pinned or new.pinned if pin is None else pin,
        due=new.due or old.due,
        yearly=new.yearly or old.yearly,
        cues=old.cues if set(new.cues) <= set(old.cues) else safe_cues((*old.cues, *new.cues)),
    )
