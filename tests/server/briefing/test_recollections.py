"""What the user's message brings to mind."""

import json
import os
from datetime import date, timedelta

import pytest

HEADING = "# What comes to mind"


@pytest.fixture
def wren(home):
    home.put("openclaw/SOUL.md", "SOUL")
    home.put(
        "openclaw/memory/2026-03-05.md",
        "- They are allergic to walnuts.\n- Had a good morning, and a nice long chat about the weather.\n"
        "- 她下周要去博物馆面试。\n- 她的猫叫团子。\n- 今天天气不错，心情很好。\n- Their sister lives in München.",
    )
    for day in (12, 13):
        home.put(f"openclaw/memory/2026-10-{day}.md", f"Nothing much on the {day}th.")
    home.happen("seal", 24 * 12, title="A seal on the slipway")
    return home


def begin(home, **payload):
    """Open a conversation with no spare room in its briefing, where older notes would be given in advance."""
    home.say("", "--budget", "400", **payload)


def recalled(text):
    return text.partition(HEADING)[2]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I'm baking a walnut cake for the party tonight", "7 months ago (2026-03-05), a note: They are allergic"),
        ("Any more seals?", "12 days ago (2026-10-02), your life: A seal on the slipway"),
        ("明天面試，好緊張", "博物馆面试"),
        ("我的猫今天不吃东西", "团子"),
        ("flying to Muenchen soon", "Their sister"),
        ("What did you do 12 days ago?", "A seal"),
    ],
)
def test_a_first_message_brings_back_what_it_touches(wren, message, expected):
    found = recalled(wren.say(message))
    assert (expected in found, found.count("\n- ")) == (True, 1)


def test_small_talk_brings_nothing(wren):
    begin(wren)
    for message in (
        "Good morning!",
        "nice weather for a long chat",
        "ok thanks",
        "今天天气不错",
        "哈哈，心情很好",
        "?",
        "🙂",
    ):
        assert wren.say(message) == "", message


NOTES = {
    "Long day at the office, some shopping, and now a walnut cake for my neighbour's party": "Allergic to walnuts.",
    "Marta rang": "The harbour was shut for repairs, so we walked the long way round by the chapel and the old "
    "rope works, where Marta showed me the lane that she grew up in, and we came back after dark.",
    "我今天想做个核桃蛋糕给邻居": "她对核桃过敏。",
    "下周去成都": "她在成都长大。",
    "想学吉他": "她有一把旧吉他。",
    "好想去日本": "她哥哥住在日本。",
    "Ich fahre mit dem Zug nach Köln": "Ihre Tante wohnt in Köln.",
    "that window is stuck": "Their bedroom window gets stuck.",
}
CHANCE = {
    "Catch you later": "Went out to catch crabs.",
    "Time for a quick break": "They hope to break the record.",
    "Lint, minify, bundle and deploy the app": "The harbour was shut for repairs, so we walked the long way round by "
    "the chapel and the old rope works with a bundle of sticks, and came back after dark behind the school.",
    "Das ist nicht schlimm": "Der Hafen ist nicht offen.",
    "外面下大雨了": "她在楼下大厅等人。",
    "还在办公室": "办公室换了新地毯。",
    "写一首小诗": "她唱了一首民谣。",
}


def test_a_young_memory_gives_the_one_note_that_is_meant_and_none_by_chance(wren):
    wren.put("openclaw/memory/2026-03-05.md", "\n\n".join([*NOTES.values(), *CHANCE.values()]))
    begin(wren)
    assert [message for message in CHANCE if wren.say(message)] == []
    for message, note in NOTES.items():
        found = recalled(wren.say(message))
        assert (found.count("\n- "), note[-12:] in found) == (1, True), message


def test_another_script_or_word_form_comes_to_mind_as_it_was_written(wren):
    forms = {
        "图书馆": "去圖書館還書",
        "ねこ": "ネコが寝ている",
        "احمد": "ذهبت إلى أحمد",
        "книга": "Читала новую книгу",
        "cheval": "Les chevaux courent",
        "12500": "It cost 12,500",
        "lisbon": "Booked the tram.",
    }
    *dated, named = forms.values()
    wren.put("openclaw/memory/2026-03-05.md", "\n\n".join(dated))
    wren.put("openclaw/memory/lisbon-trip.md", named)
    begin(wren)
    assert [asked for asked, written in forms.items() if written not in recalled(wren.say(asked))] == []


def test_a_subject_of_many_notes_or_of_a_routine_still_comes(wren):
    for number in range(100):
        wren.put(f"openclaw/memory/{date(2025, 1, 1) + timedelta(days=number)}.md", "- Watered the ferns.")
    wren.put("openclaw/memory/2024-01-01.md", "The ferns came from Olga.")
    wren.put("openclaw/memory/2024-01-02.md", "".join(f"- Pavel told joke {number}.\n" for number in range(10)))
    wren.open().call("recall", query="x")  # On a slow machine, one turn has no time to index them all.
    begin(wren)
    found = recalled(wren.say("My ferns are wilting"))
    assert (found.count("Watered"), found.count("Olga")) == (1, 1)
    assert "Pavel" in wren.say("Pavel is here")


def test_a_time_counts_when_it_is_asked_about(wren):
    wren.put("openclaw/memory/2026-10-09.md", "- Mended a net.\n- Ate dumplings.")
    wren.put("openclaw/memory/2026-10-01.md", "- Ate herring.")
    begin(wren)
    assert [wren.say(message) for message in ("又是周五了", "I ate well last Friday")] == ["", ""]
    found = recalled(wren.say("What did I eat last Friday?"))
    assert (found.count("\n- "), "dumplings" in found) == (1, True)
    assert "Mended" in wren.say("上周五我们做了什么")


def test_nothing_comes_twice_until_compaction(wren):
    wren.put("openclaw/MEMORY.md", "- They play the oboe.")
    begin(wren)
    assert recalled(wren.say("How is the oboe?")) == wren.say("oboe") == ""
    assert "walnuts" in wren.say("walnuts?")
    assert wren.say("walnuts?") == ""
    assert "walnuts" in wren.say("walnuts?", source="compact")
    assert "oboe" not in wren.say("oboe", session_id="dsh", inner_life_part="life")


def test_at_most_three_come(wren):
    wren.put("openclaw/memory/birds.md", "".join(f"- A heron at pond {number}.\n" for number in range(4)))
    assert recalled(wren.say("heron")).count("A heron") == 3


def test_who_gets_none(wren):
    for flags, payload in (
        (["--no-associate"], {}),
        (["--toolsets", "persona,life"], {}),
        (["--audience", "shared"], {}),
        ([], {"agent_id": "a"}),
    ):
        assert "SOUL" in (text := wren.say("walnuts", *flags, source="clear", **payload))
        assert recalled(text) == ""
        assert "allergic" not in text or flags == ["--no-associate"] or "--toolsets" in flags


def test_never_the_diary_the_future_or_a_replaced_note(wren):
    client = wren.open()
    client.call("inner_write", text="A kingfisher!")
    wren.happen("later", -2, title="An eclipse")
    wren.put("openclaw/memory/2026-10-15.md", "A comet")
    client.call(
        "persona_remember", text="No allergy.", replaces=client.call("recall", query="walnuts")["hits"][0]["ref"]
    )
    begin(wren)
    assert [wren.say(word) for word in ("kingfisher", "eclipse", "comet", "walnuts")] == [""] * 4


def test_a_long_life_is_indexed_turn_by_turn_and_a_stale_cache_says_nothing_wrong(wren):
    for number in range(450):
        wren.put(f"openclaw/memory/{date(2024, 1, 1) + timedelta(days=number)}.md", f"Errand number {number}.")
    old = wren.put("openclaw/memory/2023-01-01.md", "They hid a sapphire.\n\nThey lost a ruby.")
    begin(wren)
    assert any("ruby" in wren.say("ruby") for _ in range(30))
    wren.say("errand")
    times = old.stat()
    old.write_bytes(b"They hid a pebble.")
    os.utime(old, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert wren.say("sapphire") == ""


def test_the_message_is_never_stored_and_a_huge_one_counts_by_its_ends(wren):
    message = "Look at this xyzzy. " + json.dumps(["seal"] * 130_000).replace("seal", "the", 200)[:-2000] + " the" * 200
    found = recalled(wren.say(message + " Is it safe with walnuts?"))
    assert ("walnuts" in found, "seal" in found, wren.traces("xyzzy")) == (True, False, [])


def test_a_conversation_hears_when_what_came_to_mind_is_replaced_or_forgotten(wren):
    wren.put("openclaw/memory/hobbies.md", "- They keep bees.")
    begin(wren)
    assert recalled(wren.say("walnuts, bees and München")).count("\n- ") == 3
    client = wren.open()
    refs = {word: client.call("recall", query=word)["hits"][0]["ref"] for word in ("walnuts", "bees", "团子")}
    client.call("persona_forget", ref=refs["团子"])
    assert wren.say() == ""
    client.call("persona_forget", ref=refs["bees"])
    news = wren.say()
    assert ("forgotten" in news, "bees" in news, wren.say()) == (True, False, "")
    client.call("persona_remember", text="The allergy has gone.", replaces=refs["walnuts"])
    news = wren.say("Any more seals?")
    assert ("A note of 2026-03-05 was replaced" in news, "A seal" in news, wren.say()) == (True, True, "")


def test_a_note_of_a_day_to_come_does_not_come_to_mind(wren):
    wren.put("openclaw/memory/log.md", "## 2026-10-15\n- Saw a quokka.\n## 2026-10-14\n- Read of a quokka.")
    found = recalled(wren.say("quokka"))
    assert ("Read of" in found, "Saw" in found) == (True, False)


@pytest.mark.parametrize("message", ["Did anything fun happen 12 days ago?", "给我讲讲12天前有什么好玩的事"])
def test_a_question_about_a_day_may_ask_for_what_was_fun(wren, message):
    assert "A seal" in recalled(wren.say(message))


def test_a_speakers_name_brings_no_old_message(wren):
    said = [("Wren", "Oh no"), ("Sam", "Wren, Marta plays the harpsichord"), ("小满", "好呀")]
    chat = "".join(
        f"### 2026-05-29 14:35 · {name} <!-- {number:016} -->\n\n{text}\n\n" for number, (name, text) in enumerate(said)
    )
    wren.put("openclaw/memory/imported-chats/2026-05.md", f"## A chat\n\n{chat}")
    begin(wren)
    assert [wren.say(message) for message in ("Hi Wren", "Sam here. I bought a Volvo", "小满，早")] == [""] * 3
    found = recalled(wren.say("Wren, who has a harpsichord?"))
    assert ("Marta" in found, "Oh no" in found) == (True, False)

    client = wren.open()
    ref = client.call("persona_remember", text="Marta plays the harpsichord")["ref"]
    (similar,) = client.call("persona_forget", ref=ref)["similar"]
    assert similar["ref"].startswith("chat:")


def put_chat(home, *said, day="2026-05-29", with_sides=True):
    """Each is a speaker and a text. Wren is the character."""
    lines = []
    for number, (name, text) in enumerate(said):
        side = (" character" if name == "Wren" else " user") if with_sides else ""
        lines.append(
            f"### {day} 14:{number:02} · {name} <!-- {day.replace('-', '')}{number:08}{side} -->\n\n{text}\n\n"
        )
    home.put(f"openclaw/memory/imported-chats/{day}.md", "".join(lines))


@pytest.mark.parametrize(
    ("old", "later", "message"),
    [
        ("Made paella with Marco, and they are now together.", "They broke up with Marco.", "making paella"),
        ("Biscuit chewed a slipper.", "Biscuit was put to sleep.", "where is my slipper"),
        ("They live in Leeds, by the canal.", "They moved to York.", "a walk along a canal"),
        ("Nervous about the audition at the cathedral.", "The audition went well.", "passing a cathedral"),
        ("她和阿强一起做了海鲜饭", "她和阿强分手了", "在做海鲜饭"),
    ],
)
def test_an_old_note_comes_with_the_latest_on_its_subject(wren, old, later, message):
    wren.put("openclaw/memory/2026-04-01.md", f"- {old}")
    wren.put("openclaw/memory/2026-05-01.md", f"- {later}\n- Bought a kettle.")
    begin(wren)
    found = recalled(wren.say(message))
    assert f"a note: {old}\n  - Since then: 5 months ago (2026-05-01), a note: {later}" in found
    assert "kettle" not in found


def test_a_breakup_is_not_hidden_by_later_mentions_and_the_users_name_is_no_subject(wren):
    put_chat(wren, ("Sam", "Made paella with Marco, we are together now"), day="2026-04-01")
    put_chat(wren, ("Sam", "I broke up with Marco"), ("Wren", "Marco will regret it"), day="2026-05-01")
    put_chat(wren, *(("Sam", f"Marco left {count} socks here") for count in range(8)), day="2026-06-01")
    for day in range(10, 30):
        wren.put(f"openclaw/memory/2026-07-{day}.md", f"- Sam ran {day} laps.\n- Sam read {day} pages.")
    wren.put("openclaw/memory/2026-07-01.md", "- Sam owns a theremin.")
    wren.open().call("recall", query="laps")  # Indexes all the files, which a slow machine's first turn may not.
    begin(wren)
    found = recalled(wren.say("making paella"))
    assert [line.rpartition("Sam: ")[2] for line in found.splitlines() if "Since then" in line] == [
        "I broke up with Marco",
        "Marco left 7 socks here",
    ]
    found = recalled(wren.say("theremin"))
    assert ("theremin" in found, "Since then" in found) == (True, False)


def test_in_a_long_history_a_word_that_recurs_by_chance_brings_no_follow_up(wren):
    wren.put("openclaw/memory/2025-01-01.md", "- began a thesis on ferns, in the attic")
    wren.put("openclaw/memory/2025-02-01.md", "".join(f"- errand {number}\n" for number in range(600)))
    wren.put("openclaw/memory/2025-03-01.md", "".join(f"- thesis draft {number}\n" for number in range(22)))
    wren.put("openclaw/memory/2025-04-01.md", "- handed in the thesis")
    wren.put("openclaw/memory/2025-05-01.md", "".join(f"- put box {number} in the attic\n" for number in range(22)))
    wren.open().call("recall", query="x")  # On a slow machine, one turn has no time to index them all.
    begin(wren)
    first, follow_up = recalled(wren.say("that thesis on ferns")).splitlines()[4:6]
    assert ("began a thesis" in first, "Since then" in follow_up, "handed in" in follow_up) == (True, True, True)


@pytest.mark.parametrize("user_file", ["- **Name:** Sam", ""])
def test_the_users_name_does_not_hide_the_other_person(wren, user_file):
    wren.put("openclaw/USER.md", user_file)
    for month, note in ((4, "Sam made paella with Marco."), (5, "Marco left for Lima."), (6, "Sam bought a kettle.")):
        wren.put(f"openclaw/memory/2026-0{month}-01.md", f"- {note}")
    begin(wren)
    found = recalled(wren.say("making paella"))
    assert ("Lima" in found, "kettle" in found) == (True, False)


@pytest.mark.parametrize("with_sides", [True, False])
def test_the_users_words_come_before_at_most_one_of_the_characters_lines(wren, with_sides):
    wren.put("openclaw/IDENTITY.md", "- **Name:** Wren")
    catchphrases = [("Wren", f"Lighthouse luck, number {number}!") for number in range(12)]
    users = ("Sam", "My grandfather kept a lighthouse for thirty years, up north")
    put_chat(wren, users, *catchphrases, with_sides=with_sides)
    begin(wren)
    lines = [line for line in recalled(wren.say("saw a lighthouse")).splitlines() if line.startswith("- ")]
    assert [("grandfather" in line, "luck" in line) for line in lines] == [(True, False), (False, True)]


def test_a_catchphrase_does_not_make_the_users_word_common(wren):
    put_chat(wren, ("Sam", "My grandfather kept a lighthouse"), *(("Wren", f"Lighthouse {n}!") for n in range(50)))
    begin(wren)
    assert "grandfather" in wren.say("saw a lighthouse")


def test_a_name_with_one_slip_comes_to_mind(wren):
    wren.put("openclaw/memory/2026-04-01.md", "- Marco plays the oboe.")
    begin(wren)
    assert wren.say("a long march") == ""
    assert "oboe" in wren.say("saw marko today")


@pytest.mark.parametrize("typed", ["marko", "Marko"])
def test_a_slip_is_still_corrected_once_its_message_is_kept(wren, typed):
    wren.put("inner-life.toml", "keep_conversations = true")
    wren.put("openclaw/memory/2026-04-01.md", "- Marco plays the oboe.")
    begin(wren)
    assert "oboe" in wren.say(f"saw {typed} today")
    assert "Marco plays the oboe." in wren.open().snippets(typed, "recall")
    wren.say("", "--budget", "300", session_id="another")
    assert "oboe" in wren.say(f"{typed} again", session_id="another")


@pytest.mark.parametrize(
    ("message", "market", "ours"),
    [
        ("remember our first fight?", "A fight at the fish market", "That fight we had about the tickets hurt"),
        ("还记得我们第一次吵架吗", "鱼市上有人吵架", "昨天跟你吵架是我不对"),
    ],
)
def test_their_shared_past_is_not_the_characters_own_life(wren, message, market, ours):
    wren.happen("market", 24 * 20, title=market)
    put_chat(wren, ("Wren", market), ("Sam", ours))
    begin(wren)
    found = recalled(wren.say(message))
    assert (ours in found, market in found) == (True, False)
    assert market in wren.say(market)


def test_a_cat_is_no_owl(wren):
    wren.put("openclaw/memory/2026-03-05.md", "- 她的猫头鹰玩偶丢了\n- 她在酒店上夜班")
    begin(wren)
    assert [wren.say(message) for message in ("我的猫不见了", "想喝点酒")] == ["", ""]
    assert "玩偶" in wren.say("看到一只猫头鹰")


def test_markup_is_not_matched(wren):
    panel = '<style>.panel { color: crimson }</style><div style="background: teal">Mood: wistful</div>'
    put_chat(wren, ("Wren", panel))
    begin(wren)
    assert [wren.say(message) for message in ("a crimson scarf", "teal", '<p class="walnuts">ok</p>')] == [""] * 3
    assert recalled(wren.say("so wistful")).splitlines()[4].endswith("Wren: Mood: wistful")
    client = wren.open()
    (hit,) = client.call("recall", query="wistful")["hits"]
    assert client.call("recall", ref=hit["ref"])["text"] == f"Wren: {panel}"


def test_a_plan_and_a_dated_note_come_with_their_dates(wren):
    wren.put("openclaw/memory/trip-2031-05-01.md", "- Book the funicular.")
    wren.put("openclaw/memory/people.md", "- Noor's birthday (yearly 02-01)\n- Dentist (due 2026-12-04)")
    begin(wren)
    assert "(2031-05-01), a note [trip]: Book the funicular." in wren.say("Is there a funicular?")
    assert "Noor's birthday (yearly 02-01)" in wren.say("When is Noor's birthday?")
    assert "Dentist (due 2026-12-04)" in wren.say("What is on 4 December?")


def test_kept_messages_come_to_mind_in_later_conversations_only(wren):
    wren.put("inner-life.toml", "keep_conversations = true")
    wren.say("My aunt keeps alpacas")
    assert wren.open().snippets("alpacas", "recall") == ["User: My aunt keeps alpacas"]
    assert recalled(wren.say("alpacas spit")) == ""
    for message in ("a", "b"):  # Two more conversations, so that the first is no longer the last time.
        wren.now += timedelta(hours=6)
        wren.say(message)
    assert "My aunt keeps alpacas" in recalled(wren.say("saw some alpacas"))
    assert recalled(wren.say("I am a power user")) == ""


@pytest.mark.parametrize(
    "question", ["What did we talk about last time?", "where did we leave off", "上次我们聊了什么"]
)
def test_recall_finds_the_last_finished_conversation(wren, question):
    wren.put("inner-life.toml", "keep_conversations = true")
    for message in ("The last time I flew was awful", "My aunt keeps alpacas", question):
        wren.now += timedelta(hours=6)
        wren.say(message)
    client = wren.open()
    assert client.snippets(question, "recall") == ["User: My aunt keeps alpacas"]
    assert "flew" in client.snippets("When was the last time I flew?", "recall")[0]
