"""Changes to memory files that succeed or fail together. The caller holds the memory's lock."""

import os
from contextlib import suppress
from datetime import date
from pathlib import Path

from inner_life.storage.clock import date_in_name
from inner_life.storage.files.durable import ORDINARY_FILE, append_text, make_folder, replace_file
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB, Workspace
from inner_life.storage.memory.notes import Note, parse_notes
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.text import BLANK


class Edit:
    """One file, with its BOM and line ends as they are."""

    def __init__(self, path: Path, boundary: Workspace) -> None:
        boundary.require(path)
        self.path = path
        self._name = boundary.name_of(path)
        self._existed = os.path.lexists(path)
        self._before = boundary.read_bytes(path, MAX_TEXT_FILE) if self._existed else b""
        try:
            self.text = self._before.decode()
        except UnicodeDecodeError:
            raise Refusal(Problem("cannot_add_to_encoding", file=self._name), kind="broken") from None
        if "\0" in self.text:  # UTF-16 with no BOM.
            raise Refusal(Problem("cannot_add_to_encoding", file=self._name), kind="broken")
        self.mode = ORDINARY_FILE
        """For a file that is new."""
        self._line_end = "\r\n" if "\r\n" in self.text else "\n"
        self._parsed: tuple[str, list[Note]] = ("", [])

    def notes(self) -> list[Note]:
        if self._parsed[0] != self.text:
            self._parsed = (self.text, parse_notes(self.text, with_bare_headings=True))
        return self._parsed[1]

    def append(self, markdown: str, *, title: str = "") -> None:
        """An item joins a list that ends the file. Anything else is set off by a blank line."""
        body = self.text.removeprefix("\ufeff").replace("\r\n", "\n")
        last_line = body.removesuffix("\n").rpartition("\n")[2]
        if not body.strip():
            gap = ("\n" if last_line else "") + (f"# {title}\n\n" if title else "")
        else:
            joins = not last_line.strip() or (last_line.startswith("- ") and markdown.startswith("- "))
            gap = ("" if body.endswith("\n") else "\n") + ("" if joins else "\n")
        self.text += f"{gap}{markdown}\n".replace("\n", self._line_end)

    def append_apart(self, markdown: str, *, title: str, heading: str, today: date) -> None:
        """Under `heading`, if it would otherwise be said of whatever the file's last section is about."""
        before = self.text
        self.append(markdown, title=title)
        for each in self.notes()[-1].above:
            is_title = each.is_top_heading and not self.text[: each.span.start].strip("\ufeff \r\n")
            if each.pinned or not (is_title or each.says_nothing or date_in_name(each.text) == today):
                self.text = before
                self.append(f"{'#' if each.is_top_heading else '##'} {heading}\n\n{markdown}")
                return

    def rewrite(self, note: Note, markdown: str) -> None:
        self.text = self.text[: note.span.start] + markdown.replace("\n", self._line_end) + self.text[note.span.end :]

    def remove(self, note: Note) -> int:
        """Returns how many items stood under it, which stay."""
        under = sum(any(context.span == note.span for context in each.above) for each in self.notes())
        if under:  # They would pass to the item before it, and be said of that.
            self.rewrite(note, note.bullet + BLANK)
        else:
            rest = self.text[note.span.end :]
            self.text = self.text[: note.span.start] + rest[2 if rest.startswith("\r\n") else 1 :]
        return under

    def has_a_line_above(self, note: Note) -> bool:
        """Of another note, with no blank line between."""
        return any(self.text[each.span.end : note.span.start] in ("\n", "\r\n") for each in self.notes())

    def check_size(self) -> None:
        if len(self.text.encode()) > max(MAX_TEXT_FILE, len(self._before)):
            raise Refusal(Problem("would_be_too_large", file=self._name, mib=MAX_TEXT_FILE // MIB))

    def save(self) -> None:
        if (after := self.text.encode()) == self._before:
            return
        make_folder(self.path.parent)
        if self._before and after.startswith(self._before):  # Other programs append too, without our lock.
            append_text(self.path, after[len(self._before) :], mode=ORDINARY_FILE)
        else:
            replace_file(self.path, after, self.mode)

    def undo(self) -> None:
        if not self._existed:
            self.path.unlink(missing_ok=True)
        elif self.text.encode().startswith(self._before):
            os.truncate(self.path, len(self._before))  # Which needs no room on a full disk.
        else:
            replace_file(self.path, self._before)


def save_all(edits: list[Edit]) -> None:
    """Put the one that takes something away last: a crash may then double a note, but can't lose one."""
    for edit in edits:
        edit.check_size()
    for done, edit in enumerate(edits):
        try:
            edit.save()
        except OSError:
            for earlier in edits[:done]:
                with suppress(OSError):
                    earlier.undo()
            raise
