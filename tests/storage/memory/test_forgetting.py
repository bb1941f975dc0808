"""After `persona_forget`, the matter doesn't come back unasked."""

import sqlite3

import pytest

from support import Home, contents, run

SECRET = "Callum is in rehab."
CHAT = "openclaw/memory/imported-chats/2026-09.md"


def forget(client, note=SECRET):
    return client.call("persona_forget", ref=client.call("persona_remember", text=note, where="memory")["ref"])


def chat(*messages):
    return "".join(
        f"### 2026-09-0{1 + at % 9} 10:00 · Dana <!-- {at:016x} -->\n\n{text}\n\n" for at, text in enumerate(messages)
    )


def test_its_repeats_go_with_it(home):
    client = home.open()
    old = client.call("persona_remember", text=SECRET, cues=["clinic"])["ref"]
    client.call("persona_remember", text="Fog.", replaces=old)
    home.put("openclaw/memory/2026-10-13.md", "## Evening\n- callum is in rehab\n- Gulls.\n")
    home.put("openclaw/memory/2020-01-01.md", "**Callum** is in rehab!\n")
    home.put("openclaw/memory/family.md", "## Brothers\n- Callum is in rehab.\n## Callum\n- Is in rehab\n- Rows\n")
    assert "5 other notes" in forget(client)["hint"]
    assert home.traces("rehab") == []
    assert (home.workspace / "openclaw/memory/family.md").read_bytes() == b"## Brothers\n## Callum\n- Rows\n"
    assert "Gulls." in client.text("wake_up")


def test_a_sync_services_copy_loses_it_too(home):
    for name in ("memory/kin.md", "memory/kin 2.md", "MEMORY (conflicted copy).md"):
        home.put(f"openclaw/{name}", f"- {SECRET}\n" * 300 + "- Gulls.\n")
    forget(home.open())
    assert home.traces("rehab") == []


def test_the_same_words_for_someone_else_or_another_date_stay(home):
    home.put("openclaw/memory/kids.md", "## Tom\n- No penicillin\n")
    home.put("openclaw/memory/2026-10-13.md", "## Mia\n- No penicillin\n")
    home.put("openclaw/memory/2026-10-12.md", "- Dentist (due 2026-12-01)\n")
    client, before = home.open(), contents(home.workspace)
    for note in ("No penicillin", "Dentist (due 2026-11-01)"):
        forget(client, note)
    assert contents(home.workspace) == before | {"openclaw/MEMORY.md": b""}


@pytest.mark.parametrize("words", ["They fear quokkas", "Mother is a quokka", "怕 quokka"])
def test_even_a_whole_sentence_under_another_heading_stays(home, words):
    path = home.put("openclaw/MEMORY.md", f"## Kai\n- {words}\n## Noor\n- {words}\n")
    client = home.open()
    client.call("persona_forget", ref=client.call("recall", query="Kai quokka")["hits"][0]["ref"])
    assert path.read_text("utf-8") == f"## Kai\n## Noor\n- {words}\n"


def test_a_daily_note_that_tells_it_among_other_things_is_withheld_and_not_erased(home):
    home.put("openclaw/memory/2026-10-13.md", "- We baked, and she said that Callum went into rehab.\n- Gulls.\n")
    client = home.open()
    assert "We baked" in forget(client)["similar"][0]["text"]
    briefing = home.say("How is Callum's rehab going?")
    assert ("Gulls." in briefing, "Callum" in briefing) == (True, False)
    assert len(client.snippets("baked", "recall")) == 1


@pytest.mark.parametrize(
    ("note", "retold", "another_fact"),
    [
        (
            "Sam was fired from the bakery for stealing.",
            "Talked about being fired from the bakery over stealing, and the weather.",
            "Mia was fired from the bakery for stealing.",
        ),
        ("她去年做过一次流产手术。", "聊到了去年的流产手术，她哭了", "她的猫做了绝育手术"),
        ("阿明对花生过敏", "才知道阿明对花生过敏很严重", "小红对花生过敏"),
    ],
)
def test_a_daily_note_is_withheld_in_other_words_but_not_for_someone_else(home, note, retold, another_fact):
    home.put("openclaw/memory/2026-10-13.md", f"- {retold}\n- {another_fact}\n")
    client = home.open()
    forget(client, note)
    briefing = client.text("wake_up")
    assert (retold in briefing, another_fact in briefing) == (False, True)


@pytest.mark.parametrize(
    ("note", "said", "remark"),
    [
        (SECRET, "My brother Callum went into rehab on day {}.", "I drove past the rehab where Callum is"),
        ("她弟弟阿亮在戒毒所", "我弟弟阿亮进戒毒所第{}天了", "今天路过戒毒所，想到阿亮"),
    ],
)
def test_its_messages_do_not_come_to_mind_even_in_a_restored_backup(home, tmp_path, exits, note, said, remark):
    filler = [f"Nothing much, number {number}." for number in range(600)]
    home.put(CHAT, chat(*(said.format(day) for day in range(25)), "We kayaked round Skomer.", *filler))
    home.put("openclaw/SOUL.md", "SOUL")
    client, quoted = home.open(), said.partition("{")[0]
    client.call("recall", query="Skomer")
    assert quoted in home.say(remark, session_id="before")
    forget(client, note)
    assert quoted not in home.say(remark, session_id="after")
    assert "kayaked" in home.say("Shall we kayak round Skomer?", session_id="after")
    assert [
        path.name for path in home.traces("rehab" if note.isascii() else "戒毒所") if home.workspace in path.parents
    ] == ["2026-09.md"]

    home.run("backup", backup := tmp_path / "backup.zip")
    restored = Home(tmp_path / "restored", exits)
    run("restore", backup, *restored.flags)
    assert quoted in restored.open().snippets(remark, "recall")[0]
    assert quoted not in restored.say(remark, session_id="restored")


@pytest.mark.parametrize("period", ["2026-09", "2025"])
def test_a_reflection_that_holds_it_is_withheld_until_it_is_rewritten(home, period):
    home.put(f"openclaw/memory/{period[:4]}-09-05.md", "- Fog.")
    client = home.open()
    told = "We kayaked a lot.\n\nShe worried about Callum, who had gone into rehab."
    client.call("reflect_write", period=period, text=told)
    client.call("reflect_write", period="2026-08", text="A month of gulls.")
    assert period in forget(client)["hint"]
    briefing = home.say("Any news of Callum's rehab?")
    assert [text in briefing for text in ("Callum", "gulls", f"reflection on {period} is due")] == [False, True, True]
    assert "Callum" not in client.text("reflect_brief", period=period)

    assert "forget" in client.refused("reflect_write", period=period, text=told)
    client.call("reflect_write", period=period, text="We kayaked a lot.")
    assert "We kayaked a lot." in client.text("wake_up")
    assert client.snippets("Callum", "recall") == []


def test_what_the_user_tells_again_is_known_again(home):
    home.put("openclaw/memory/2026-10-13.md", told := "She said that Callum is in rehab.")
    client = home.open()
    forget(client)
    client.call("persona_remember", text=told)
    assert told in client.text("wake_up")


def test_a_name_that_the_note_shares_with_many_messages_silences_none_of_them(home):
    walks = [f"Bruno chased a gull on walk {number}." for number in range(8)]
    home.put(CHAT, chat(*walks, "The tumour is back.", *(f"Nothing much, number {number}." for number in range(900))))
    assert [each["text"] for each in forget(home.open(), "Bruno has a tumour")["similar"]] == ["The tumour is back."]
    assert "chased a gull" in home.say("Bruno is chasing a gull")


def test_a_message_can_be_forgotten_and_names_what_else_holds_it(home):
    path = home.put(CHAT, chat("My brother Callum went into rehab.", "Gulls.", "Callum likes the rehab's garden."))
    client = home.open()
    client.call("reflect_write", period="2026-09", text="Her brother Callum began rehab.")
    ref = client.call("recall", query="brother went")["hits"][0]["ref"]
    home.put("openclaw/memory/learnt/family.md", f"## family\n- A sibling is in treatment (from {ref})")
    home.put("openclaw/memory/2026-10-14.md", "- Fog.")
    assert "sibling" in home.say(session_id="before")

    receipt = home.open().call("persona_forget", ref=ref)
    assert receipt["text"] == "My brother Callum went into rehab."
    assert {"A sibling is in treatment", "Callum likes the rehab's garden."} <= {
        it["text"] for it in receipt["similar"]
    }
    assert (home.traces("went into rehab"), "Gulls." in path.read_text("utf-8")) == ([], True)
    briefing = home.say("Is your sibling Callum in rehab or treatment?")
    assert ("Callum" in briefing, "sibling" in briefing) == (False, False)
    assert "is gone" in client.refused("persona_forget", ref=ref)


def test_the_message_that_a_note_came_from_is_withheld_though_it_shares_no_word(home):
    home.put(CHAT, chat("Callum went into rehab.", "Gulls."))
    client = home.open()
    message = client.call("recall", query="rehab")["hits"][0]["ref"]
    assert forget(client, f"A sibling is unwell (from {message})")["similar"][0]["ref"] == message
    assert "Callum" not in home.say("Any news of Callum's rehab?")


def test_a_reaction_that_holds_it_is_not_offered_for_a_reflection(home):
    home.happen("soup", 24 * 20, react={"thought": "Poor Callum, in rehab.", "feeling": "warm"})
    client = home.open()
    forget(client)
    assert client.call("reflect_brief", period="2026-09")["events"][0]["react"] == {"feeling": "warm"}


@pytest.mark.parametrize(
    "request_",
    ["Please forget that Callum is in rehab.", "Drop the Callum thing from your memory", "Callum那事你就当没听见吧"],
)
def test_the_request_to_forget_is_not_kept(home, request_):
    home.put("openclaw/SOUL.md", "SOUL")
    home.put("inner-life.toml", "keep_conversations = true\n")
    client = home.open()
    ref = client.call("persona_remember", text=SECRET)["ref"]
    home.say(request_)
    assert any("conversations" in path.parts for path in home.traces(request_))
    client.call("persona_forget", ref=ref)
    assert home.traces("Callum") == []


def test_a_request_that_was_confirmed_is_not_kept_and_the_first_reply_is_withheld(home):
    home.put("openclaw/SOUL.md", "SOUL")
    home.put("inner-life.toml", "keep_conversations = true\n")
    for message, reply in [
        ("I kissed Dana at the office party", "Oh! How do you feel about Dana?"),
        ("Gulls again.", "They never stop."),
        ("Please forget what I said about Dana", "That you kissed her?"),
    ]:
        home.say(message)
        home.say(hook_event_name="Stop", last_assistant_message=reply)
    home.say("Yes")
    client = home.open()
    receipt = client.call("persona_forget", ref=client.call("recall", query="office")["hits"][0]["ref"])
    assert [each["text"] for each in receipt["similar"]] == ["Oh! How do you feel about Dana?"]
    assert home.traces("Please forget") == home.traces("kissed") == []
    briefing = home.say("Dana called", session_id="next")
    assert ("Dana" in briefing, "They never stop." in briefing) == (False, True)


def test_it_goes_from_us_and_from_the_gist_of_its_talk(home):
    home.put(CHAT, chat("I had a miscarriage.", "Goodnight."))
    client = home.open()
    said, last = (client.call("recall", query=word)["hits"][0]["ref"] for word in ("miscarriage", "goodnight"))
    us = home.put("openclaw/memory/between-us.md", "Be gentle since the miscarriage.\nWe joke about gulls.\n")
    gists = home.put(
        "openclaw/memory/gists/2026-09.md",
        f"- A sad talk about a loss. (noted 2026-09-02, from {last})\n- Gulls. (noted 2026-09-09, from chat:a:b)\n",
    )
    forget(client, f"Dana had a miscarriage last spring (from {said})")
    assert us.read_bytes() == b"We joke about gulls.\n"
    assert ("loss" in gists.read_text("utf-8"), "Gulls" in gists.read_text("utf-8")) == (False, True)


def test_nothing_is_forgotten_while_its_messages_cannot_be_looked_for(home, monkeypatch):
    def fail(*arguments):
        raise sqlite3.OperationalError("disk I/O error")

    home.put(CHAT, chat("My brother Callum went into rehab."))
    client = home.open()
    with monkeypatch.context() as patch:
        patch.setattr("inner_life.server.operations.similar.similar", fail)
        ref = client.call("persona_remember", text=SECRET, where="memory")["ref"]
        client.refused("persona_forget", ref=ref)
    client.call("persona_forget", ref=ref)
    assert "rehab" not in home.say("How is Callum doing in rehab?")
