"""A person who edits the character's files while servers write to them, and knows nothing of our lock."""

import json
import random
import threading
from collections import Counter
from datetime import date

from workload import DAYS

# The title of an event that is there from the start. Each edit overwrites its number.
TITLE = "Edited by hand {:06} times"


class HandEditor:
    """Appends notes to MEMORY.md, and retitles an event in place in each day's events.json.

    Neither edit saves a stale copy of a file, so whatever is lost was lost by a server.
    """

    def __init__(self, home):
        self.notes, self.edits = [], Counter()
        self._memory = home.put("openclaw/MEMORY.md", "")
        self._days = {}
        for day in DAYS:
            event = {"id": f"by-hand-{day}", "time": "07:00", "title": TITLE.format(0)}
            self._days[day] = home.put_events(f"{date.fromisoformat(day):%y%m%d}", [event])
        self._done = threading.Event()

    def edit_until_stopped(self, ledger):
        """Edit at random moments. The servers set the pace, or a slow machine would get ever longer files."""
        dice = random.Random(18)
        while not self._done.wait(dice.uniform(0.01, 0.04)):
            if len(self.notes) * 2 > len(ledger.entries):
                continue
            try:
                self._append_a_note()
                self._retitle(dice.choice(DAYS))
            except PermissionError:
                continue  # Windows can't open a file at the moment that it is replaced.

    def stop(self):
        self._done.set()

    def _append_a_note(self):
        note = f"typed{len(self.notes)}x"
        with self._memory.open("ab") as file:
            file.write(f"- {note}\n".encode())
        self.notes.append(note)

    def _retitle(self, day):
        old, new = (TITLE.format(self.edits[day] + step).encode() for step in (0, 1))
        with self._days[day].open("r+b") as file:
            place = file.read().find(old)
            if place < 0:
                return  # A server is putting the last edit back. If it never does, `check` fails.
            file.seek(place)
            file.write(new)
        self.edits[day] += 1

    def check(self):
        """Assert that each typed note is there once, and that each event has its last title."""
        words = Counter(self._memory.read_text("utf-8").split())
        assert self.notes
        assert [note for note in self.notes if words[note] != 1] == []
        for day, path in self._days.items():
            assert json.loads(path.read_bytes())["events"][0]["title"] == TITLE.format(self.edits[day])

    def __str__(self):
        return f"by hand: {len(self.notes)} notes, {self.edits.total()} edits of events"


class Insistent:
    """A client that repeats a call which was refused because of a hand edit, as the refusal says to."""

    def __init__(self, client):
        self._client = client
        self.refusals = 0

    def __getattr__(self, name):
        return getattr(self._client, name)

    def call(self, tool, /, **arguments):
        for _ in range(100):
            result = self._client.do("call_tool", tool, arguments)
            if not result.is_error:
                return result.structured_content
            assert "is being edited by someone else" in result.content[0].text, result.content[0].text
            self.refusals += 1
        raise AssertionError(f"{tool} never got its turn.")
