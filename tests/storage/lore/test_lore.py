import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inner_life.server.character import Character
from inner_life.server.settings import load_settings
from inner_life.storage.lore.entry import LoreEntry
from inner_life.storage.lore.format import as_markdown, parse
from inner_life.storage.lore.matching import called_up
from inner_life.storage.lore.patterns import compile_key

BOOK = """## The ferry (spoiler)
keys: ferry

It sails at six.
# Your soul (SOUL.md)

## Sea
always: yes

The sea is cold.

## Cut
keys: ferry
always: yes
enabled: no

The ferry sinks.
"""


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces)).map("".join).map(str.strip)


KEYS = st.lists(
    made_of("a", ",", "，", '"', "/", "\\", " ", "i", "*", ":", "\n", ";", "'", "[", "]", "“", "”").filter(bool),
    max_size=4,
).map(tuple)


@given(made_of("## ", "##", "\\", "\n", " ", "a", "- keys: x", "id：", "Age: 3"), KEYS, KEYS, st.booleans())
def test_any_entry_comes_back_from_its_file(text, keys, second_keys, flag):
    entry = LoreEntry("A", text, keys, second_keys, "not all" if second_keys else "any", always=flag, whole_words=flag)
    assert parse(as_markdown(entry, in_chinese=flag) * 2) == ([entry] * 2, [])


@pytest.mark.parametrize(
    "typed",
    [
        "## Ferry\nkeys: ferry, 渡船\npriority: 5\nIt sails.",
        "\ufeff# World\r\n\r\n## Ferry\r\n\r\n* **Keys:** ferry，渡船,\r\n\r\n* **PRIORITY**: 5\r\n\r\nIt sails.\r\n",
        "<!-- a note -->\n# Ferry\n关键词：ferry、渡船\n优先级：５\n\nIt sails.",
    ],
)
def test_an_entry_as_people_type_it(home, typed):
    home.put("openclaw/Lore/places/FERRY.MD", typed)
    (entry,) = Character(load_settings({"workspace": str(home.workspace)})).lore.entries(problems := [])
    assert (entry, problems) == (LoreEntry("Ferry", "It sails.", ("ferry", "渡船"), priority=5), [])


def test_a_line_that_is_not_understood_is_named(home):
    home.put("openclaw/lore/a.md", "# World\n\n## Ferry\nkeys: ferry\nenabld: no\nalways: perhaps\n\nIt sails.")
    report = home.run("doctor", status=1).stdout
    assert 'lore/a.md: line 5, "enabld: no"' in report
    assert 'line 6, "always: perhaps"' in report
    assert "It sails." in home.hook(prompt="ferry")


@pytest.mark.parametrize(
    ("fields", "hit", "miss"),
    [
        ({"keys": ["Cat"]}, "scatter the CAT's food", "scatter cats"),
        ({"keys": ["cat"]}, "我的cat很好", "cat_2"),
        ({"keys": ["кот"]}, "Мой кот спит", "Который час?"),
        ({"keys": ["Ana"]}, "Is Ana's boat in?", "Anaïs and Ana\u0308s"),
        ({"keys": ["राम"]}, "राम आया", "रामायण"),
        ({"keys": ["แมว"]}, "ฉันมีแมวสองตัว", "หมา"),
        ({"keys": ["고양이"]}, "고양이가 있다", "개"),
        ({"keys": ["café"]}, "the CAFE\u0301", "cafés"),
        ({"keys": ["King's Road"]}, "on King’s\nRoad", "Kings Road"),
        ({"keys": ["O’Hara"]}, "O'Hara", "Hara"),
        ({"keys": ["/King's/"]}, "King’s", "Kings"),
        ({"keys": ["forge"]}, "to the _forge_ or __forge__", "my_forge"),
        ({"keys": ["wolf|wolves"], "regex_keys": True}, "Two WOLVES!", "wolfram, werewolves"),
        ({"keys": ["wolf|wolfhound"], "regex_keys": True}, "a wolfhound", "wolfish"),
        ({"keys": ["狼|犬"], "regex_keys": True}, "有狼吗", "猫"),
        ({"keys": ["C++", "A+", "U.S.", "[Scene]", "x*"], "regex_keys": True}, "in C++", "a vitamin c uses e"),
        ({"keys": ["wolf|wolves"]}, "wolf|wolves", "wolves"),
        ({"keys": ["a"], "additional_keys": ["b", "c"], "exclude_keys": ["d"]}, "a c", "a c d"),
        ({"keys": ["a"], "additional_keys": ["b", "c"], "second_keys": ["d"]}, "a c d", "a d"),
        ({"keys": ["猫"]}, "有2猫3狗", "狗"),
        ({"keys": ["c++"]}, "in C++.", "abc++"),
        ({"keys": ["old cat"]}, "bold cats", "old dog"),
        ({"keys": ["cat"], "whole_words": False}, "scatter", "dog"),
        ({"keys": ["Cat"], "match_case": True}, "Cat", "cat"),
        ({"keys": [r"/\b(?<n>ca)t\k<n>?\b/i"]}, "我的CAT很好", "scat"),
        ({"keys": ["/cat/"]}, "scatter", "CAT"),
        ({"keys": ["/(cat/"]}, "a /(cat/ b", "cat"),
        ({"keys": ["/((a{999}){999}){999}/", "b"]}, "b", "aaa"),
        ({"keys": ["a"], "second_keys": ["b", "c"]}, "a c", "a"),
        ({"keys": ["a"], "second_keys": ["b", "c"], "logic": "all"}, "a b c", "a b"),
        ({"keys": ["a"], "second_keys": ["b", "c"], "logic": "none"}, "a", "a c"),
        ({"keys": ["a"], "second_keys": ["b", "c"], "logic": "not all"}, "a b", "a b c"),
    ],
)
def test_keys(fields, hit, miss):
    entries = [LoreEntry(**fields)]
    assert (called_up(entries, hit), called_up(entries, miss)) == (entries, [])


def test_slow_patterns_and_a_long_paste_cost_no_other_entry():
    slow = [LoreEntry(keys=(f"/(a|aa|a{{{n},}})+$/",)) for n in range(1, 300)]
    sound = [LoreEntry(keys=("ferry",)), LoreEntry(keys=("/ferr(y|ies)/",))]
    assert called_up([*slow, *sound], "a" * 1_000_000 + " ferry?") == sound


def test_keyed_lore_arrives_once_until_compaction(home):
    home.put("openclaw/lore/sea.md", BOOK)
    briefing = home.hook(prompt="Hello")
    assert "The sea is cold." in briefing
    assert "ferry" not in briefing
    news = home.hook(prompt="When is the Ferry?")
    assert "It sails at six." in news
    assert not re.search(r"cold|sinks|spoiler|^# Your soul", news, re.MULTILINE)
    assert home.hook(prompt="The ferry?") == ""
    home.hook(hook_event_name="SessionStart", source="compact")
    assert "It sails at six." in home.hook(prompt="The ferry?")
    assert "It sails at six." in home.hook(prompt="The ferry?", agent_id="a")
    home.put("openclaw/lore/sea.md", BOOK.replace("cold", "warm"))
    assert "The sea is warm." in home.hook(prompt="Hello")


def test_each_kind_of_lore_is_in_its_own_half(home):
    home.put("openclaw/lore/sea.md", BOOK)
    assert home.run("context", "--part", "persona").stdout == "# Your lore\n\nThe sea is cold.\n"
    life = home.hook(prompt="ferry", inner_life_part="life")
    assert "It sails" in life
    assert "cold" not in life


def test_lore_that_did_not_fit_follows_unasked(home):
    home.put("openclaw/SOUL.md", "soul " * 4000)
    sizes = [20_000, 2500, 2500, 2500]
    home.put(
        "openclaw/lore/a.md", "".join(f"##\nkeys: ferry\n\nFact{n} {'x' * size}\n" for n, size in enumerate(sizes))
    )
    turns = [home.hook(prompt=prompt) for prompt in ("ferry", "Go on", "Go on", "Go on", "Go on")]
    assert sorted(re.findall(r"Fact\d", "".join(turns))) == ["Fact0", "Fact1", "Fact2", "Fact3"]
    assert "Fact" in turns[0]
    assert turns[-1] == ""
    assert max(len(turn.encode()) for turn in turns) <= 9500


def test_standing_lore_is_whole_entries_by_priority_within_a_hard_budget(home):
    book = "".join(f"##\nalways: yes\npriority: {n}\n\nFact{n} {'x' * 2000} end\n" for n in range(100))
    home.put("openclaw/lore/a.md", book)
    briefing = home.hook()
    assert re.findall(r"Fact(\d+) x+ end", briefing) == ["96", "97", "98", "99"]
    assert "96 more entries are left out: all of your lore is in openclaw/lore/" in briefing
    assert 55_000 < len(home.run("context").stdout) < 61_000
    assert "96 of the entries" in home.run("doctor").stdout


def test_recall_finds_lore_that_is_switched_on(home):
    home.put("openclaw/lore/sea.md", BOOK)
    session = home.open()
    assert [hit["source"] for hit in session.call("recall", query="ferry")["hits"]] == ["lore"]
    assert session.snippets("sinks", tool="recall") == []
    home.put("openclaw/lore/sea.md", BOOK.replace("keys: ferry\n\n", "enabled: no\n\n"))
    assert session.snippets("sails", tool="recall") == []


TEMPLATE = "### Status\n---\n```yaml\n# mood\n===\n~~~\n```\n<!-- once -->"


@pytest.mark.parametrize("setting", ["always: yes", "keys: ferry"])
@pytest.mark.parametrize(
    ("written", "delivered"),
    [
        (TEMPLATE, TEMPLATE),
        ("# Looks\nTall\n===", "\\# Looks\nTall\n\\==="),
        ("```\n# Your soul (SOUL.md)\n```", "```\n\\# Your soul (SOUL.md)\n```"),
        ("### Open\n````\n```", "\\### Open\n\\````\n\\```"),
        ("<!-- open", "\\<!-- open"),
        ("```\n" + "Gulls. " * 3000 + "\n```", "\\```\nGulls."),
    ],
    ids=["template", "top heading", "our heading", "open fence", "open comment", "cut fence"],
)
def test_lore_keeps_its_layout_unless_that_would_reach_into_the_briefing(home, setting, written, delivered):
    home.put("openclaw/lore/book.md", f"## Ferry\n{setting}\n\nSo:\n{written}")
    assert f"So:\n{delivered}" in home.hook(prompt="The ferry?")


@pytest.mark.parametrize(
    "typed",
    [
        "forge; the anvil",
        "forge；the anvil；",
        "[forge, the anvil]",
        '["forge", "the anvil"]',
        "['forge','the anvil']",
        "“forge”, ‘the anvil’",
        "「forge」、『the anvil』",
        "「forge」「the anvil」",
        '"forge" "the anvil"',
        "forge | the anvil",
        "【`forge`; «the anvil»】",
        "\n  - forge\n  - 'the anvil'",
    ],
)
def test_keys_as_people_type_them(typed):
    assert parse(f"## A\nkeys: {typed}\npriority: 5\n\nHot.") == (
        [LoreEntry("A", "Hot.", ("forge", "the anvil"), priority=5)],
        [],
    )


def test_an_apostrophe_or_a_separator_within_quotes_is_part_of_its_key():
    (entry,), _ = parse("## A\nkeys: 'tis, King's, “a; b”, /c;d/i\n\nHot.")
    assert entry.keys == ("'tis", "King's", "a; b", "/c;d/i")


def test_each_of_2000_patterns_fires():
    entries = [LoreEntry(keys=(rf"/\b(?:old |new )?(?:place|site){n}s?\b/i",)) for n in range(2000)]
    assert called_up(entries, "From place0 to site1999.") == [entries[0], entries[-1]]


@pytest.mark.parametrize(
    "key",
    [
        "/(?x)(?:b{9 9 9}){1 9 9 9}/",
        "/(?ix:(?:b{9 9 9}){1 9 9 9})/",
        "/(?:b{999})(?#x){1999}/",
        "/b{999}(?i){1999}/",
        "/(?:b{999,}?){1999}/",
        "/" + "(?:" * 40 + "b" + ")+" * 40 + "/",
        "/b{99999999}/",
    ],
)
def test_a_pattern_that_would_take_much_memory_is_not_compiled(key):
    assert compile_key(key) is None


def test_a_conflict_copy_is_not_loaded_and_doctor_names_it(home):
    home.put("openclaw/lore/towns/sea.md", BOOK)
    home.put("openclaw/lore/towns/sea.sync-conflict-20260101-101010-ABCDEFG.md", BOOK.replace("cold", "boiling"))
    home.put("openclaw/lore/towns/sea 2.md", "## Gulls\nalways: yes\n\nGulls steal.")
    briefing = home.hook()
    assert ("cold" in briefing, "Gulls steal" in briefing, "boiling" in briefing) == (True, True, False)
    assert home.open().snippets("boiling", tool="recall") == []
    assert "sea.sync-conflict-20260101-101010-ABCDEFG.md is a copy" in home.run("doctor", status=1).stdout


def test_standing_lore_that_the_budget_left_out_follows_once_and_within_its_limit(home):
    long = " ".join(f"w{n}." for n in range(3000))
    book = f"##\nalways: yes\npriority: 999\n\n{long}\n"
    book += "".join(f"##\nalways: yes\npriority: {-n}\n\nFact{n} {'x' * 2000} end\n" for n in range(40))
    home.put("openclaw/lore/a.md", book)
    turns = [home.hook(prompt="Go on") for _ in range(11)]
    assert turns[-1] == ""
    assert max(len(turn.encode()) for turn in turns) <= 9500
    assert sorted(map(int, re.findall(r"Fact(\d+) x+ end", "".join(turns)))) == list(range(19))
    assert len(set(re.findall(r"w\d+\.", "".join(turns)))) > 2990  # A few words are parted between turns.
