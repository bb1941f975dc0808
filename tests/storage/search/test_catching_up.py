"""An index reads only what changed, and one with a time limit goes on at the next question."""

import time
from datetime import date
from itertools import count

import pytest

from inner_life.server.operations.turn import Turn, take_turn
from inner_life.storage.chats.format import Message, as_markdown, chat_heading
from inner_life.storage.files.watch import Watch
from inner_life.storage.search import browsing, engine, storing
from inner_life.storage.search.association import Rules, associate
from inner_life.storage.search.documents import Scope
from inner_life.storage.search.index import SearchIndex
from inner_life.storage.search.query import Query
from inner_life.storage.search.remarks import read_remark

CHAT = "openclaw/memory/imported-chats/2026-05.md"
NOTES = "openclaw/MEMORY.md"


def open_index(home, **options):
    """A new index, as a new process would open it."""
    home.diary.mkdir(exist_ok=True)
    return SearchIndex(home.diary / ".cache", "recall", map(Watch, home.caller().character.sources()), **options)


def message(number, text):
    return as_markdown(Message(f"{number:016x}", "", date(2026, 5, 29), "14:35", "Sam", text))


def note(_, text):
    return f"- {text}\n"


def errands(as_text, count):
    return "".join(as_text(number, f"Errand {number}: " + "and so on " * 10) for number in range(count))


def stored(index):
    return sum(browsing.totals(index).by_kind.values())


def texts(index, query):
    return [hit.text for hit in engine.search([index], Query(query), Scope(), 10).hits]


def coming_to_mind(index, text):
    return [each.hit.text for each in associate(index, read_remark(text), Scope(), Rules())]


@pytest.fixture
def tokenized(monkeypatch):
    """The texts that are indexed."""
    seen, tokenize = [], storing.tokenize
    monkeypatch.setattr(storing, "tokenize", lambda text: seen.append(text.split("\n")[0]) or tokenize(text))
    return seen


@pytest.mark.parametrize(("name", "as_text"), [(CHAT, message), (NOTES, note)])
def test_a_large_file_still_comes_to_mind_after_a_line_is_added(home, tokenized, name, as_text):
    text = as_text(5000, "Marta plays the harpsichord") + errands(as_text, 2000)
    assert len(text) > 223_000
    home.put(name, text)
    open_index(home).catch_up()
    tokenized.clear()
    home.put(name, as_text(5001, "A line on top") + text + as_text(5002, "Olga keeps ferrets"))
    index = open_index(home, time_limit=0)
    assert coming_to_mind(index, "harpsichord") == ["Marta plays the harpsichord"]
    assert coming_to_mind(index, "ferrets") == ["Olga keeps ferrets"]
    assert tokenized == ["A line on top", "Olga keeps ferrets"]


def test_a_turn_does_only_so_much_of_a_huge_file_and_the_next_goes_on(home):
    home.put(CHAT, errands(message, 450))
    counts = [stored(open_index(home, time_limit=0)) for _ in range(12)]
    assert counts[0] <= 100
    assert counts == sorted(counts)
    assert counts[-1] == 450


def test_what_a_turn_had_no_time_to_delete_does_not_come_to_mind(home):
    home.put(CHAT, errands(message, 400) + message(999, "Marta plays the harpsichord"))
    open_index(home).catch_up()
    home.put(CHAT, message(0, "Nothing else"))
    index = open_index(home, time_limit=0)
    assert coming_to_mind(index, "harpsichord") == []
    assert stored(index) > 1


def test_only_the_end_of_a_chat_that_grew_is_parsed(home, monkeypatch):
    from inner_life.storage.chats import source

    start = chat_heading("Music") + errands(message, 50)
    home.put(CHAT, start + message(50, "A first reply"))
    open_index(home).catch_up()
    parsed, parse = [], source.parse_with_places
    monkeypatch.setattr(source, "parse_with_places", lambda text: parsed.append(text) or parse(text))
    home.put(CHAT, start + message(50, "A second reply") + chat_heading("Pets") + message(51, "Ferrets"))
    index = open_index(home)
    assert (texts(index, "reply"), texts(index, "pets"), stored(index)) == (["A second reply"], ["Ferrets"], 52)
    assert len(texts(index, "music")) == 1
    assert not [text for text in parsed if "Errand" in text]

    home.put(CHAT, start.replace("Errand 7:", "Secret 7:") + message(50, "A second reply"))
    index = open_index(home)
    assert (len(texts(index, "secret")), texts(index, "ferrets"), stored(index)) == (1, [], 51)


def test_a_note_that_moved_keeps_its_neighbours_in_order(home):
    home.put(NOTES, "- Heron\n" + errands(note, 80))
    open_index(home).catch_up()
    home.put(NOTES, "- Gull\n- Heron\n- Tern\n" + errands(note, 80))
    index = open_index(home)
    (heron,) = engine.search([index], Query("heron"), Scope(), 10).hits
    whole = browsing.whole([index], heron.ref, Scope())
    assert [hit.text[:8] for hit in whole.before + whole.after] == ["Gull", "Tern", "Errand 0"]


def test_among_many_conversations_a_turn_finds_the_newest_message_without_a_scan(home, monkeypatch):
    monkeypatch.setattr("inner_life.storage.search.index._FEW_UNITS", 2)
    monkeypatch.setattr("inner_life.storage.chats.source.ChatSource.signal", lambda source: source._clock.today())
    for day in range(10, 15):
        path = home.put(f"openclaw/memory/conversations/2026-10/2026-10-{day}-090000-0123abcd.md", message(day, "Hi"))
    open_index(home, time_limit=60).catch_up()
    monkeypatch.setattr("inner_life.storage.chats.source.ChatSource.scan_all", None)
    home.put(path, message(14, "Hi") + message(15, "Olga keeps ferrets"))
    assert coming_to_mind(open_index(home, time_limit=60), "ferrets") == ["Olga keeps ferrets"]


def test_an_old_file_comes_to_mind_on_a_machine_where_every_turn_is_slow(home, monkeypatch):
    monkeypatch.setattr("inner_life.server.character._INDEXING_SECONDS_A_TURN", 3600)
    home.put(CHAT, chat_heading("Pets") + message(1, "Olga keeps ferrets"))
    caller = home.caller()
    seconds = count()
    monkeypatch.setattr(time, "monotonic", lambda: next(seconds))
    briefing = take_turn(caller, Turn("first", 9000, "ferrets"))
    assert "Olga keeps ferrets" in briefing.partition("# What comes to mind")[2]


def test_a_scan_that_takes_all_the_time_still_leaves_some_for_storing(home, monkeypatch):
    for day in range(10, 30):
        home.put(f"openclaw/memory/2026-01-{day}.md", f"- Errand {day}")
    lost, monotonic, everything = [], time.monotonic, Watch.everything
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + sum(lost))
    monkeypatch.setattr(Watch, "everything", lambda watch: lost.append(100) or everything(watch))
    assert stored(open_index(home, time_limit=60)) == 20
