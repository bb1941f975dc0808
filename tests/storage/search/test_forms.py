"""Writing systems, word forms and parts of words."""

import unicodedata

import pytest

from inner_life.storage.search.folding import unify

FORMS = [
    ("去圖書館還書", "图书馆"),
    ("去图书馆还书", "圖書館"),
    ("她坐在屋裡看著雨", "看着"),
    ("頭髮還沒乾", "头发干了吗"),
    ("ネコが寝ている", "ねこ"),
    ("りんごを買った", "リンゴ"),
    ("ｶﾒﾗを買った", "かめら"),
    ("ذهبت إلى أحمد", "احمد"),
    ("زرت احمد", "أحمد"),
    ("ذهبت إلى المدرسة", "مدرسه"),
    ("Читала новую книгу", "книга"),
    ("Читала новую книгу", "новый"),
    ("Были в музее", "музей"),
    ("Les chevaux courent", "cheval"),
    ("Le cheval court", "chevaux"),
    ("Chevaux magnifiques", "cheval"),
    ("Die Kinder spielen", "Wo ist mein Kind?"),
    ("Zwei alte Häuser", "Haus"),
    ("Los gatos duermen", "gata"),
    ("Ho comprato due libri", "libro"),
    ("Zug nach München", "Muenchen"),
    ("Flew to Muenchen", "München"),
    ("Met Søren at the gate", "Soeren"),
    ("It cost 12,500", "12500"),
    ("It cost 12500", "12,500"),
    ("Es kostet 1.250.000 Euro", "1250000"),
    ("Ça coûte 12\u202f500 euros", "12,500"),
    ("花了１２，５００元", "12500"),
    ("السعر ١٢٥٠٠", "12500"),
    (unicodedata.normalize("NFD", "Новый 바다"), "바다"),
]


@pytest.mark.parametrize(("written", "asked"), FORMS)
def test_another_form_finds_the_text_as_it_was_written(home, written, asked):
    home.put_entries("2026-09-01", written, "Nothing of the sort.", "It was 500 for 12.")
    home.put("openclaw/MEMORY.md", written)
    client, shown = home.open(), " ".join(written.split())
    assert client.snippets(asked) == [shown]
    assert client.snippets(asked, "recall") == [shown, shown]


@pytest.mark.parametrize(("written", "asked"), [pair for pair in FORMS[:-1] if pair[0] != "Chevaux magnifiques"])
def test_the_snippet_of_a_long_text_shows_the_other_form(home, written, asked):
    home.put_entries("2026-09-01", "xx " * 200 + written + " xx" * 200)
    assert " ".join(written.split()) in home.open().snippets(asked)[0]


@pytest.mark.parametrize(
    ("exact", "other"),
    [
        ("图书馆", "圖書館"),
        ("圖書館", "图书馆"),
        ("ねこ", "ネコ"),
        ("احمد", "أحمد"),
        ("книга", "книгу"),
        ("cheval", "les chevaux"),
        ("Muenchen", "München"),
        ("12500", "12,500"),
        ("12,500", "12500"),
    ],
)
def test_the_exact_form_ranks_first(home, exact, other):
    wanted = f"{exact} " + "xx " * 30 + "yy"
    home.put_entries("2026-09-01", wanted)
    home.put_entries("2026-09-02", *[other] * 100)
    assert home.open().snippets(exact)[:2] == [wanted, other]


def test_accents_as_typed_break_a_tie(home):
    home.put_entries("2026-09-01", "A long résumé", "resume")
    client = home.open()
    assert client.snippets("résumé") == client.snippets("resume")[::-1] == ["A long résumé", "resume"]


def test_english_is_not_stemmed_as_another_language(home):
    home.put_entries("2026-09-01", "Die Kinder und der Hund", "The corn is ripe", "The corner of the road")
    home.put_entries("2026-09-02", "The moth and the lamp")
    client = home.open()
    assert client.snippets("corn") == ["The corn is ripe"]
    assert client.snippets("mother") == []


def test_traditional_characters_are_simplified_one_by_one():
    assert unify("圖書館的貓後來睡著了, 於是") == "图书馆的猫后来睡着了, 于是"


@pytest.mark.parametrize(
    ("query", "is_meant"),
    [
        ("What did I do the day before yesterday", False),
        ("Was it a good day?", False),
        ("liver pate", False),
        ("Where is the liver", False),
        ("frid", True),
        ("deliv frid", True),
        ("Who is the harbourmast?", True),
    ],
)
def test_part_of_a_word_matches_only_where_it_can_be_meant(home, query, is_meant):
    text = "Delivers rope on Fridays to our harbourmistress and underharbourmasters"
    home.put_entries("2026-09-01", text)
    assert home.open().snippets(query) == ([text] if is_meant else [])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("a" + "\u0316\u0301" * 200_000, "a"),
        ("a" + "\u1dc2\u1dc0" * 150_000, "a"),
        ("ｶ" + "\uff9e\u0f73" * 150_000, "が"),
        ("猫" * 300_000, "猫" * 1990),
        ("猫" * 300_000, "猫" * 1990 + "狗"),
        ("ab " * 300_000, "ab " * 660 + "a"),
        ("猫 " * 200_000, "".join(map(chr, range(0x7000, 0x7000 + 1990)))),
        ("1,000" * 150_000, "000"),
    ],
    ids=range(8),
)
@pytest.mark.slow
def test_text_that_would_take_minutes_in_quadratic_time(home, text, query):
    home.put("openclaw/MEMORY.md", text)
    assert home.open().call("recall", query=query)["count"] == 1
