"""The notes that hold now, from every file: not outdated ones, not reflections, and not those of a day to come."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from inner_life.storage.memory.files import (
    KEY_LENGTH,
    LEARNT_FOLDER,
    SOURCE,
    MemoryFiles,
    file_day,
    is_daily,
    is_within_folder,
    unit_of,
)
from inner_life.storage.memory.listing import Listed, ListedFile, current_notes_in
from inner_life.storage.memory.notes import Note
from inner_life.storage.memory.subjects import identity_of, names, subject_of
from inner_life.storage.memory.withheld import Withheld
from inner_life.storage.problems import Problem

# A briefing names a mark that can't be read, unless it is in a daily note older than this. `doctor` names them all.
_STILL_WORTH_MENDING = timedelta(days=45)


class FiledNote(NamedTuple):
    """A note, with what its file says of it."""

    note: Note
    unit: str
    file: str
    """Within the persona's folder."""
    day: date | None
    subject: str
    """Such as "Noor", or "Pets · Bruno". Empty if it has none."""
    identity: str
    """What the `replaced_by` mark of an outdated note calls it."""

    @classmethod
    def of(cls, note: Note, name: str, file: str, day: date | None) -> "FiledNote":
        """`name` is the file's path within `memory/`, and `file` that within the persona's folder."""
        subject = subject_of(note, name)
        return cls(note, unit_of(name), file, day, " · ".join(subject), identity_of(note.key, subject))

    @property
    def ref(self) -> str:
        return f"{SOURCE}:{self.unit}:{self.note.id}"

    def identity_with(self, key: str) -> str:
        """Return the identity of a note with that key and this one's subject, such as its earlier wording."""
        return identity_of(key, tuple(self.subject.split(" · ")) if self.subject else ())


class CurrentNotes:
    """A snapshot. Only the notes that are asked for are read."""

    def __init__(self, files: MemoryFiles, today: date, listed: list[Listed]) -> None:
        self._files = files
        self._today = today
        self._folder_name = files.folder().name
        self._lasting_name = files.lasting().name
        self._withheld = Withheld.read(files)
        self._texts: dict[str, str] = {}
        self._listed = listed

    def newest_first(self) -> Iterator[FiledNote]:
        """Yield every note that may come up unasked. Those with no date come last."""
        latest_written_first = self._listed[::-1]
        for each in sorted(latest_written_first, key=lambda each: each.outline.day, reverse=True):
            yield from self._not_withheld(reversed(self._notes_of(each)))

    def with_keys(self, keys: set[str], likely_days: set[date]) -> list[FiledNote]:
        """Return the notes that have one of these keys, and may come up unasked.

        The keys in a file that is listed whole aren't known, so only such files of `likely_days` are searched.
        """
        days = {day.toordinal() for day in likely_days}
        outlined = [each for each in self._listed if each.outline.id[:KEY_LENGTH] in keys]
        whole_files = [each for each in self._listed if each.outline.is_of_a_whole_file and each.outline.day in days]
        return [filed for filed in self._not_withheld(self._read(outlined + whole_files)) if filed.note.key in keys]

    def pinned(self) -> list[FiledNote]:
        """Return the notes that are pinned, themselves or by a heading. Those of `MEMORY.md` come first."""
        return list(self._read(each for each in self._listed if each.outline.is_pinned))

    def due_between(self, first: date, last: date) -> list[tuple[date, FiledNote]]:
        """Return each day on which a due or yearly note falls, with that note. Ticked and struck notes are left out."""
        dated = self._read(each for each in self._listed if each.outline.last_due >= first.toordinal())
        open_notes = (filed for filed in dated if not filed.note.is_struck_out)
        return [(day, filed) for filed in open_notes for day in filed.note.marks.days_between(first, last)]

    def between(self, first: date, last: date) -> Iterator[FiledNote]:
        """Yield the notes that were learnt on those days, and may come up unasked."""
        days = range(first.toordinal(), last.toordinal() + 1)
        return self._not_withheld(self._read(each for each in self._listed if each.outline.day in days))

    def days(self) -> set[date]:
        """Return the days that have a note, or a file that may hold one."""
        return {date.fromordinal(day) for day in {each.outline.day for each in self._listed} if day}

    def about(self, subject: str) -> list[FiledNote]:
        """Return the notes that are filed under a subject, or whose heading or file names it, newest first."""
        own_file = self._files.shown(self._files.of_subject(subject))
        return [filed for filed in self.newest_first() if filed.file == own_file or names(filed.subject, subject)]

    def subjects(self) -> list[str]:
        """Return the subjects under which learnt notes are filed."""
        learnt = (each for each in self._listed if is_within_folder(each.file.name, LEARNT_FOLDER))
        one_of_each_file = {each.file: each for each in learnt}
        return sorted({filed.subject for filed in self._read(one_of_each_file.values()) if filed.subject})

    def unreadable_marks(self) -> list[Problem]:
        """Return a problem for each mark whose date can't be read, except in old daily notes."""
        problems = []
        for each in self._listed:
            if each.outline.has_unreadable_mark and not self._is_old_daily_note(each.file):
                problems += [bad_mark(self._files, Path(each.file.path), filed.note) for filed in self._read([each])]
        return problems

    def _read(self, listed: Iterable[Listed]) -> Iterator[FiledNote]:
        for each in listed:
            yield from self._notes_of(each)

    def _notes_of(self, listed: Listed) -> list[FiledNote]:
        file, outline = listed
        text = self._text_of(file.path)
        if outline.is_of_a_whole_file:
            notes = [note for note, _ in current_notes_in(text, file.name, self._today)]
        else:
            note = outline.read(text)
            notes = [note] if note else []
        shown_as = f"{self._folder_name}/{file.name}" if file.name else self._lasting_name
        day = date.fromordinal(outline.day) if outline.day else None
        return [FiledNote.of(note, file.name, shown_as, day) for note in notes]

    def _text_of(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self._files.persona.reader.text(Path(path), [])
        return self._texts[path]

    def _not_withheld(self, notes: Iterable[FiledNote]) -> Iterator[FiledNote]:
        return (filed for filed in notes if filed.note.key not in self._withheld.keys)

    def _is_old_daily_note(self, file: ListedFile) -> bool:
        day = file_day(file.name) if is_daily(file.name) else None
        return day is not None and self._today - day > _STILL_WORTH_MENDING


def bad_mark(files: MemoryFiles, path: Path, note: Note) -> Problem:
    return Problem("bad_mark", file=files.boundary.name_of(path), mark=note.marks.unreadable[:60])
