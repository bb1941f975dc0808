"""Changes the notes of one memory file, and no other byte of it. The caller holds memory's lock."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from inner_life.storage.files.durable import PRIVATE_FILE, PRIVATE_FOLDER, append_text, make_folder
from inner_life.storage.files.rewriting import FileChanged, remove_if_unchanged, replace_if_unchanged
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB, Workspace
from inner_life.storage.memory.blocks import TOP_HEADING, Span, blocks, body_start, escaped
from inner_life.storage.memory.marks import Marks
from inner_life.storage.memory.notes import Note, key_of, parse_notes, render_note, render_row, with_marks
from inner_life.storage.memory.subjects import is_neutral
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import BLANK, one_line


class Edit:
    """A file's text, which is changed in memory and then saved. Its BOM and line ends stay as they are."""

    def __init__(self, path: Path, boundary: Workspace) -> None:
        boundary.require(path)
        self.path = path
        self._name = boundary.name_of(path)
        self._existed = os.path.lexists(path)
        self._before = boundary.read_bytes(path, MAX_TEXT_FILE) if self._existed else b""
        self.text = self._decoded()
        self.loses_words = False
        """Whether a note was removed or reworded, so that saving takes something away."""
        self._line_end = "\r\n" if "\r\n" in self.text else "\n"
        self._parsed_text = ""
        self._notes: list[Note] = []

    @property
    def is_changed(self) -> bool:
        return self.text.encode() != self._before

    def notes(self) -> list[Note]:
        """Return the notes of the text as it now is."""
        if self._parsed_text != self.text:
            self._notes = parse_notes(self.text, with_bare_headings=True)
            self._parsed_text = self.text
        return self._notes

    def append(self, markdown: str, *, title: str = "") -> None:
        """Add to the end. An item joins a list that ends the file, and anything else is set off by a blank line.

        `title` is the top heading for a file that is still empty.
        """
        text = self.text.removeprefix("\ufeff").replace("\r\n", "\n")
        last_line = text.removesuffix("\n").rpartition("\n")[2]
        gap = "\n" if text and not text.endswith("\n") else ""
        if not text[body_start(text) :].strip():
            gap += f"# {title}\n\n" if title else ""
        elif last_line.strip() and not (last_line.startswith("- ") and markdown.startswith("- ")):
            gap += "\n"
        self.text += f"{gap}{markdown}\n".replace("\n", self._line_end)

    def append_apart(self, item: str, *, title: str, heading: str, today: date) -> None:
        """Add an item to the end, under `heading` if it would otherwise be said of the last section's subject."""
        before = self.text
        self.append(item, title=title)
        for context in self.notes()[-1].above:
            if not is_neutral(context, today):
                self.text = before
                self.append(f"{'#' if context.is_top_heading else '##'} {heading}\n\n{item}")
                return

    def add_under(self, heading: str, item: str) -> None:
        """Add an item at the end of the section with that heading, or to a new section if there is none."""
        end = self.end_of_section(heading)
        if end is None:
            self.append(f"## {heading}\n\n{item}")
        else:
            self._rewrite(Span(end, end), f"\n{item}")

    def end_of_section(self, heading: str) -> int | None:
        """Return where the last note right under that heading ends, or None if the file has no such heading."""
        end = None
        for note in self.notes():
            headings = [context.text for context in note.above if context.is_heading]
            nearest = note.text if note.is_heading else headings[-1] if headings else ""
            if nearest.casefold() == heading.casefold():
                end = note.span.end
        return end

    def replace(self, note: Note, text: str, marks: Marks) -> Note:
        """Put a text in the note's place, in the note's form, and return the new note."""
        before = self.text
        place = self.notes().index(note)
        expected = [each.key for each in self.notes()]
        expected[place] = key_of(text)
        for markdown in self._forms(note, text, marks):
            self._rewrite(note.span, markdown)
            if [each.key for each in self.notes()] == expected:
                self.loses_words = self.loses_words or key_of(text) != note.key
                return self.notes()[place]
            self.text = before
        raise self.swallowed()

    def remove(self, *notes: Note) -> None:
        """Take these notes out. Whatever stood under them stays."""
        self.loses_words = True
        gone = {note.span for note in notes}
        # Something must keep a parent's place, or its items would be said of the note before it.
        parents = gone & {context.span for note in self.notes() for context in note.above}
        staying = {block.text for block in blocks(self.text) if block.span not in gone}
        # Take the whole lines if we can. If their neighbours would run together, leave a blank line, or else `███`.
        for blanked, leave_blank_lines in ((parents, False), (parents, True), (gone, True)):
            text = self._without(notes, blanked, leave_blank_lines=leave_blank_lines)
            if staying <= {block.text for block in blocks(text)}:
                break
        self.text = text

    def swallowed(self) -> Refusal:
        """Return the refusal for a note that wouldn't be read back, as when an open code block ends inside it."""
        return Refusal(Problem("note_swallowed", file=self._name), kind="broken")

    def check_size(self) -> None:
        if len(self.text.encode()) > max(MAX_TEXT_FILE, len(self._before)):
            raise Refusal(Problem("would_be_too_large", file=self._name, mib=MAX_TEXT_FILE // MIB))

    def save(self) -> None:
        """Write the text. Raises FileChanged rather than lose what someone else has written since it was read."""
        if not self.is_changed:
            return
        make_folder(self.path.parent, PRIVATE_FOLDER)
        if added := self._added():
            append_text(self.path, added, mode=PRIVATE_FILE)
        else:
            before = self._before if self._existed else None
            replace_if_unchanged(self.path, before, self.text.encode(), name=self._name, mode=PRIVATE_FILE)

    def undo(self) -> None:
        """Take back what `save` wrote, and keep whatever someone else has appended since."""
        saved, now = self.text.encode(), self.path.read_bytes()
        if now == saved and not self._existed:
            remove_if_unchanged(self.path, saved, name=self._name)
        elif now == saved and self._added():
            os.truncate(self.path, len(self._before))  # Unlike a rewrite, this needs no room on a full disk.
        elif now.startswith(saved):
            replace_if_unchanged(self.path, now, self._before + now.removeprefix(saved), name=self._name)
        else:
            raise FileChanged(self._name)

    def _decoded(self) -> str:
        not_utf8 = Refusal(Problem("cannot_add_to_encoding", file=self._name), kind="broken")
        if b"\0" in self._before:  # UTF-16 with no BOM would decode.
            raise not_utf8
        try:
            return self._before.decode()
        except UnicodeDecodeError:
            raise not_utf8 from None

    def _added(self) -> bytes:
        """Return what was added to the end, if that is the only change to a file that had text."""
        after = self.text.encode()
        return after.removeprefix(self._before) if self._before and after.startswith(self._before) else b""

    def _rewrite(self, span: Span, markdown: str) -> None:
        self.text = self.text[: span.start] + markdown.replace("\n", self._line_end) + self.text[span.end :]

    def _without(self, notes: Iterable[Note], blanked: set[Span], *, leave_blank_lines: bool) -> str:
        """Return the text without these notes. `███` keeps the place of those that are `blanked`."""
        pieces = []
        end = 0
        for note in sorted(notes, key=lambda note: note.span):
            pieces.append(self.text[end : note.span.start])
            end = note.span.end
            if note.span in blanked:
                blank = f"{BLANK}:" if not note.bullet and note.text.endswith((":", "：", "**")) else BLANK
                pieces.append(self._forms(note, blank, Marks(pinned=note.marks.pinned))[0])
            elif not leave_blank_lines:
                end += len("\r\n" if self.text.startswith("\r\n", end) else "\n")
        return "".join(pieces) + self.text[end:]

    def _forms(self, note: Note, text: str, marks: Marks) -> list[str]:
        """Return the ways to write a text in the note's place, from the closest to its form to the safest."""
        written = self.text[note.span.start : note.span.end]
        indent = written[: len(written) - len(written.lstrip())]
        item = render_note(text, marks, note.bullet or f"{indent}- ")
        if note.is_heading:
            closest = f"{'#' * min(note.depth - TOP_HEADING + 1, 6)} {with_marks(one_line(text), marks)}"
        elif written.lstrip().startswith("|"):
            closest = indent + render_row(text, marks)
        elif note.bullet or "\n" in text:
            closest = item
        else:
            closest = indent + with_marks(escaped(text), marks)
        return [closest, item, f"\n{item}\n"]
