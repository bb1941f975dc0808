"""One change to memory, which may touch several files. They are all saved, or none is."""

import os
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from inner_life.storage.files.durable import PRIVATE_FOLDER, locked, make_folder
from inner_life.storage.files.rewriting import remove_if_unchanged, retry_if_changed
from inner_life.storage.log import log_failure
from inner_life.storage.memory.edits import Edit
from inner_life.storage.memory.files import LEARNT_FOLDER, SOURCE, MemoryFiles, hidden_until, is_outdated
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.memory.subjects import Subject, subject_of
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.search.documents import Ref
from inner_life.storage.text import one_line

T = TypeVar("T")


class OpenNote(NamedTuple):
    """A note in a file that is being changed."""

    note: Note
    file: Edit
    file_name: str
    """Within `memory/`. Empty for `MEMORY.md`."""

    @property
    def subject(self) -> Subject:
        return subject_of(self.note, self.file_name)

    @property
    def is_outdated(self) -> bool:
        return is_outdated(self.file_name) or self.note.is_outdated


class Change:
    def __init__(self, files: MemoryFiles, today: date) -> None:
        self.files = files
        self.today = today
        self._edits: dict[Path, Edit] = {}

    def open(self, path: Path) -> Edit:
        """Return the file, to be edited. It needn't exist yet."""
        if path not in self._edits:
            if path.is_relative_to(self.files.subfolder(LEARNT_FOLDER)):
                self._keep_from_git(self.files.subfolder(LEARNT_FOLDER))
            self._edits[path] = Edit(path, self.files.boundary)
        return self._edits[path]

    def find(self, written_ref: str) -> OpenNote:
        """Return the note that a ref names. Refuses a ref that is no note's, or whose note has changed."""
        ref = Ref.parse(written_ref)
        if not ref:
            raise Refusal(Problem("not_a_ref", ref=one_line(written_ref, 60)))
        if ref.source != SOURCE:
            raise Refusal(Problem("not_a_note", source=one_line(ref.source, 20)))
        for path, _ in self.files.files_of(ref.unit):
            name = self.files.name_of(path)
            shown_from = hidden_until(name)
            if shown_from and shown_from > self.today:
                continue
            file = self.open(Path(path))
            for note in file.notes():
                if ref.id in note.ids():
                    return OpenNote(note, file, name)
        raise Refusal(Problem("note_changed"), kind="conflict")

    def save(self) -> None:
        """Save every file that was edited. If one fails, those before it are put back as they were."""
        # Files that lose words go last, so a crash in between may leave a note in two places, but never in none.
        edits = sorted((edit for edit in self._edits.values() if edit.is_changed), key=lambda edit: edit.loses_words)
        for edit in edits:
            edit.check_size()
        saved: list[Edit] = []
        try:
            for edit in edits:
                edit.save()
                saved.append(edit)
        except (OSError, Refusal):
            _undo(saved)
            raise
        self._delete_emptied_subjects(saved)
        self._tell_other_processes(saved)

    def _delete_emptied_subjects(self, saved: list[Edit]) -> None:
        """Delete each file of learnt notes that has lost its last. Its name and heading say whom they were about."""
        for edit in saved:
            is_learnt = edit.path.parent == self.files.subfolder(LEARNT_FOLDER)
            if is_learnt and edit.loses_words and not parse_notes(edit.text):
                try:
                    remove_if_unchanged(edit.path, edit.text.encode(), name=self.files.shown(edit.path))
                except (OSError, Refusal) as error:
                    log_failure("Could not delete an emptied file of learnt notes", error)

    def _keep_from_git(self, folder: Path) -> None:
        ignore = self._edits.setdefault(folder / ".gitignore", Edit(folder / ".gitignore", self.files.boundary))
        if not ignore.text:
            ignore.text = "*\n"

    def _tell_other_processes(self, saved: list[Edit]) -> None:
        """Touch `memory/`. Servers and hooks check only it, `MEMORY.md` and today's file on every call."""
        always_checked = (self.files.lasting(), self.files.of_day(self.today))
        if any(edit.path not in always_checked for edit in saved):
            try:
                os.utime(self.files.folder())
            except OSError as error:  # Their next full scan will find the change.
                log_failure("Could not signal a change to memory", error)


def apply(files: MemoryFiles, today: date, work: Callable[[Change], T]) -> T:
    """Call `work` under memory's lock, save what it edited, and return its result.

    A person's editor takes no lock. If a file changes under us, nothing is saved, and `work` starts again.
    """
    if files.persona.is_overlooked():
        raise Refusal(Problem("would_hide_persona"), kind="broken")
    folder = files.persona.folder()
    files.boundary.require(folder)
    make_folder(folder, PRIVATE_FOLDER)

    def attempt() -> T:
        change = Change(files, today)
        result = work(change)
        change.save()
        return result

    with locked(folder):
        return retry_if_changed(attempt)


def _undo(saved: list[Edit]) -> None:
    for edit in reversed(saved):
        try:
            edit.undo()
        except (OSError, Refusal) as error:
            log_failure("Could not take back part of a failed change to memory", error)
            if edit.loses_words:  # An earlier file may now hold the only copy of them.
                return
