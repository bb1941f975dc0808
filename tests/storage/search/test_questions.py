"""Questions as people really ask them. Today is Wednesday 14 October 2026."""

import json
from datetime import date, timedelta

import pytest


def put_days(home, notes, start=date(2026, 1, 1), each_day=1):
    for number in range(0, len(notes), each_day):
        lines = "".join(f"- {note}\n" for note in notes[number : number + each_day])
        home.put(f"openclaw/memory/{start + timedelta(days=number)}.md", lines)


def recall(client, query, **arguments):
    return client.snippets(query, "recall", **arguments)


@pytest.fixture
def dated(home):
    home.put(
        "openclaw/MEMORY.md",
        "- Noor's birthday (noted 2026-01-05, yearly 11-20)\n- Dentist (noted 2026-09-01, due 2026-10-16)\n"
        "- 奶奶的生日 (yearly lunar 08-15)\n",
    )
    home.put("openclaw/memory/2026-10-09.md", "- Mended a net.")
    return home.open()


def test_a_hit_shows_its_dates(dated):
    assert recall(dated, "When is Noor's birthday?") == ["Noor's birthday (yearly 11-20)"]
    (hit,) = dated.call("recall", query="dentist")["hits"]
    assert hit["snippet"] == dated.call("recall", ref=hit["ref"])["hits"][0]["snippet"] == "Dentist (due 2026-10-16)"


@pytest.mark.parametrize(
    ("day", "note"), [("2026-10-16", "Dentist"), ("2028-11-20", "Noor"), ("2025-11-20", "Noor"), ("2026-09-25", "奶奶")]
)
def test_a_note_is_found_and_listed_by_the_day_that_it_is_marked_with(dated, day, note):
    (listed,) = dated.call("recall", **{"from": day, "to": day})["hits"]
    assert (listed["date"], listed["snippet"].startswith(note)) == (day, True)
    assert recall(dated, f"What is on {day}?") == recall(dated, note, **{"from": day, "to": day}) == [listed["snippet"]]


def test_a_note_links_to_the_message_that_it_was_taken_from(home):
    home.put(
        "openclaw/MEMORY.md", "- They keep bees. (noted 2026-05-29, from chat:2026-05-29~0123456789ab:0123456789ab)"
    )
    (hit,) = home.open().call("recall", query="bees")["hits"]
    assert (hit["snippet"], hit["fromMessage"]) == ("They keep bees.", "chat:2026-05-29~0123456789ab:0123456789ab")


def test_a_list_with_no_end_has_a_birthday_once(dated):
    assert [hit["date"] for hit in dated.call("recall", **{"from": "today"})["hits"]] == [
        "2026-10-16",
        "2026-11-20",
        "2027-09-15",
    ]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What will we do on Friday?", "Dentist"),
        ("What are we doing Friday?", "Dentist"),
        ("anything planned for Friday?", "Dentist"),
        ("What's on the day after tomorrow?", "Dentist"),
        ("周五我们要做什么", "Dentist"),
        ("周五有什么安排", "Dentist"),
        ("What is on 20 November?", "Noor"),
        ("下个月有什么安排", "Noor"),
        ("What did we do on Friday?", "Mended"),
        ("周五我们做了什么", "Mended"),
    ],
)
def test_a_question_about_the_future_means_the_coming_day(dated, question, answer):
    assert [snippet[: len(answer)] for snippet in recall(dated, question)] == [answer]


def test_a_question_about_the_future_shows_nothing_that_is_hidden(home):
    home.happen("eclipse", -24, title="An eclipse")
    home.put("openclaw/memory/2026-10-15.md", "- A comet")
    home.put("openclaw/memory/2026/10/15.md", "- A meteor")
    home.put("openclaw/memory/trip-2026-10-15.md", "- Pack the tent")
    client = home.open()
    assert recall(client, "What will happen tomorrow?") == ["Pack the tent"]
    assert recall(client, "tent eclipse comet meteor") == ["Pack the tent"]


@pytest.mark.parametrize("zone", ["Australia/Sydney", "America/Sao_Paulo", "Africa/Johannesburg", "NZ"])
def test_seasons_follow_the_hemisphere(home, zone):
    home.put("openclaw/memory/2026-01-15.md", "- January")
    home.put("openclaw/memory/2026-07-15.md", "- July")
    client = home.open(timezone=zone)
    assert [recall(client, asked) for asked in ("last summer", "上个夏天", "last winter")] == [
        ["January"],
        ["January"],
        ["July"],
    ]


def test_until_four_the_evening_is_still_today(home):
    home.put_entries("2026-10-13", "the day before")
    home.put_entries("2026-10-14", "the evening")
    home.put_day("2026-10-15", "## 00:10 · diary\n\nafter midnight\n")
    home.now = home.now.replace(day=15, hour=0, minute=30)
    client = home.open()
    for today in ("What did I do today?", "今天做了什么"):
        assert recall(client, today) == ["the evening", "after midnight"]
    assert recall(client, "What did I do yesterday?") == ["the day before"]
    assert recall(client, "What did I do on 15 October?") == ["after midnight"]


DOINGS = (
    "工作很忙 妹妹来了 自行车坏了 房租涨了 老板出差了 电脑很旧 "
    "手表丢了 同事结婚了 论文交了 头发剪短了 外套是蓝的 老家下雪了"
).split()


@pytest.mark.parametrize("cat", ["家里养了一只猫，名字是团子", "阿明养了一只橘猫，平时都喊它团子，很能吃"])
@pytest.mark.parametrize("others", [0, 8])
def test_a_name_in_most_notes_does_not_bury_the_subject(home, cat, others):
    notes = [f"阿明的{doing}" for doing in DOINGS] + [f"阿明说{doing}" for doing in DOINGS] + ["阿明叫了外卖"]
    put_days(home, notes + DOINGS[:others], each_day=3)
    home.put("openclaw/memory/2025-01-01.md", f"- {cat}")
    assert recall(home.open(), "阿明的猫叫什么")[0] == cat


@pytest.mark.parametrize("subject", ["C++", "C#", "F#"])
def test_a_word_with_signs_is_no_bare_letter(home, subject):
    notes = ["They like vitamin C.", "They like plan C and plan F.", "They like C.", f"They write {subject} at work."]
    put_days(home, notes[::-1], each_day=4)
    assert recall(home.open(), f"Do they like {subject}?")[0] == notes[-1]


@pytest.mark.parametrize("typed", ["marko", "Marcp", "mraco", "marcco", "what did maro say"])
def test_a_name_with_one_slip_is_found(home, typed):
    put_days(home, ["Marco plays the oboe.", "The cart is mended."])
    client = home.open()
    assert recall(client, typed) == ["Marco plays the oboe."]
    assert recall(client, "march") == recall(client, "card") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_body_of_a_note_with_front_matter_comes_to_mind(home, newline):
    note = "\ufeff---\nname: hobbies\ntype: user\ntags: [quokka]\n---\n\nThey keep bees.\n"
    home.put("openclaw/memory/profile.md", note.replace("\n", newline).encode())
    home.say("", "--budget", "400")
    assert home.say("What type of user has a quokka?") == ""
    assert home.say("How are the bees?").count("They keep bees.") == 1


def report(note):
    bookkeeping = ("confidence: 0.62", "evidence: memory/x.md:1-1", "recalls: 0", "status: staged")
    return f"- Candidate: {note}\n" + "".join(f"  - {line}\n" for line in bookkeeping)


def test_dreaming_reports_come_after_the_note_and_without_their_bookkeeping(home):
    note = "Her sister Ilse keeps bees on the roof of the old library."
    home.put("openclaw/memory/2026-01-01.md", f"- {note}")
    for day in range(10, 25):
        home.put(f"openclaw/memory/dreaming/light/2026-01-{day}.md", "# Light Sleep\n\n" + report(f"Ilse bees {day}"))
    inline = "## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n{}<!-- openclaw:dreaming:light:end -->\n"
    home.put("openclaw/memory/2026-02-01.md", "- Wrote a letter.\n\n" + inline.format(report("Ilse bees")))
    client = home.open()
    assert recall(client, "Ilse bees")[:2] == [note, "Ilse bees"]
    assert recall(client, "status staged confidence") == []
    assert recall(client, "letter") == ["Wrote a letter."]
    home.say("", "--budget", "400")
    assert home.say("Is the status still staged?") == ""
    assert home.say("How are the bees?").count("\n- ") == 1


def test_a_hit_shows_that_its_day_was_amended(home):
    client = home.open()
    client.call("inner_write", text="Ferro stole the lantern.")
    client.call("inner_amend", text="It was the wind.", reason="I was unfair")
    client.call("inner_write", text="Ferro brought soup.")
    hits = {hit["snippet"]: hit for hit in client.call("recall", query="Ferro")["hits"]}
    stolen = hits["Ferro stole the lantern."]
    assert ["It was the wind." in text for text in stolen["amended"]] == [True]
    assert not hits["Ferro brought soup."].get("amended")
    assert client.call("recall", ref=stolen["ref"])["hits"][0]["amended"] == stolen["amended"]
    assert client.call("recall", **{"from": "today"})["hits"][0]["amended"] == stolen["amended"]


@pytest.mark.parametrize("filters", [{}, {"from": "2026-09-01"}])
def test_a_search_fits_a_budget_that_is_set_and_says_how_to_go_on(home, filters):
    home.put_entries("2026-09-01", *(f"灯笼{number}" + "很亮" * 200 for number in range(50)))
    asked = {"query": "灯笼", "limit": 50, **filters}
    everything = home.open().call("recall", **asked)
    assert (everything["count"], everything.get("next")) == (50, None)
    client, hits = home.open(budget=6000), []
    while True:
        page = client.call("recall", **asked)
        assert len(json.dumps(page, ensure_ascii=False, separators=(",", ":")).encode()) <= 6000
        hits += page["hits"]
        if not page.get("next"):
            break
        assert "`next`" in page["hint"]
        asked["from"] = page["next"]
    assert hits == everything["hits"]


def test_a_weak_match_beside_a_strong_one_gains_from_it(home):
    """The two answers are alike and of one day. Without the credit, the later one would come first."""
    home.put_entries(
        "2026-09-01", "Where is the ferry timetable?", "The ferry: Pier 2.", "Rain.", "More rain.", "The ferry: Pier 9."
    )
    assert home.open().snippets("timetable for the ferry")[1:] == ["The ferry: Pier 2.", "The ferry: Pier 9."]
