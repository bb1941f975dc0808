"""Mixed calls on one character, and a ledger of those that were acknowledged."""

import json
from collections import Counter, deque
from datetime import date, timedelta
from itertools import count

from inner_life.storage.diary.format import parse_day
from inner_life.storage.diary.layout import day_of_file

DAYS = [str(date(2026, 1, 1) + timedelta(days=number)) for number in range(3)]


def entry_text(mark):
    return f"{mark} {'灯笼 ' * (hash(mark) % 400)}END"


def assert_whole(texts):
    assert [text for text in texts if text != entry_text(text.split()[0])] == []


def texts_in(diary):
    pages = (
        parse_day(path.read_bytes().decode(errors="replace"), day_of_file(str(path))) for path in diary.rglob("*.md")
    )
    return [entry.text for entries in pages for entry in entries]


class Ledger:
    def __init__(self):
        self.entries, self.memories, self.events, self.reactions = [], [], {}, {}
        self.being_replaced, self.replaced, self.forgotten = [], [], []
        self._marks = count()
        self._notes = deque()  # Each goes to one caller, and while that call is under way it may be in either state.

    def act(self, client, dice, my_events):
        """`my_events` are those that this caller wrote and has yet to react to."""
        mark, roll = f"mark{next(self._marks)}x", dice.random()
        if roll < 0.35:
            client.call("inner_write", text=entry_text(mark))
            self.entries.append(mark)
        elif roll < 0.5 and my_events:
            client.call("life_react", eventId=(event := my_events.pop()), feeling=mark)
            self.reactions[event] = mark
        elif roll < 0.65:
            written = client.call("world_write_day", date=dice.choice(DAYS), events=[{"time": "08:00", "title": mark}])
            self.events[mark] = written["ids"][0]
            my_events += written["ids"]
        elif roll < 0.75:
            self._remember(client, mark)
        elif roll < 0.82:
            self._change_a_note(client, mark, forget=roll < 0.78)
        elif roll < 0.9 and self.entries:
            latest = self.entries[-1]  # Any process's acknowledged write shows in any other's next call.
            assert latest in client.snippets(latest, dice.choice(["inner_search", "recall"]))[0]
        else:
            client.call(dice.choice(["inner_stats", "inner_recent", "inner_read", "wake_up"]))

    def _remember(self, client, mark, **arguments):
        ref = client.call("persona_remember", text=mark, where="memory", **arguments)["ref"]
        self.memories.append(mark)
        self._notes.append((mark, ref))

    def _change_a_note(self, client, mark, *, forget):
        try:
            old, ref = self._notes.popleft()
        except IndexError:
            return
        self.memories.remove(old)
        if forget:
            assert client.call("persona_forget", ref=ref)["text"] == old
            self.forgotten.append(old)
        else:
            self.being_replaced.append(old)
            self._remember(client, mark, replaces=ref)
            self.replaced.append(old)

    def check(self, home):
        """Everything acknowledged is on disk once, and every file parses."""
        marks = Counter(text.split()[0] for text in texts_in(home.diary) if text.endswith("END"))
        assert [mark for mark in self.entries if marks[mark] != 1] == []
        files = home.workspace.glob(".life/*/events.json")
        events = [event for path in files for event in json.loads(path.read_bytes())["events"]]
        by_id = {event["id"]: event for event in events}
        assert len(by_id) == len(events)
        assert {by_id[id]["title"]: id for id in self.events.values()} == self.events
        assert {id: by_id[id]["react"]["feeling"] for id in self.reactions} == self.reactions
        current, aside = (
            Counter(word for path in home.workspace.glob(pattern) for word in path.read_text("utf-8").split())
            for pattern in ("openclaw/MEMORY.md", "openclaw/memory/replaced-notes/*.md")
        )
        assert [mark for mark in self.memories if current[mark] != 1] == []
        assert [mark for mark in self.replaced if (current[mark], aside[mark]) != (0, 1)] == []
        assert [mark for mark in self.being_replaced if not current[mark] + aside[mark]] == []
        assert [mark for mark in self.forgotten if current[mark] + aside[mark]] == []

    def __str__(self):
        kinds = ("entries", "events", "reactions", "memories", "replaced", "forgotten")
        counts = (f"{len(getattr(self, name))} {name}" for name in kinds)
        return f"acknowledged and found: {', '.join(counts)}"
