"""The plugin in the real SillyTavern, in Chromium. The model calls no tool, and the evidence is its request log.

All tests share one SillyTavern and one page, and each makes cards of its own.
"""

import json
import re
import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright
from scripted_model import ScriptedModel
from tavern_page import TavernPage, text_of
from tavern_server import TavernServer

pytestmark = pytest.mark.hosts
JOBS = "Let it live between chats, using my connection"
CHAT_ON = "Use inner-life in this chat"
FACT = "My ferret is called Pistachio."
QUESTION = "What is my ferret called?"
FIRST_MESSAGE = "You should have seen the whale, {{user}} | /echo"
# By a field that only that job's prompt asks for.
ANSWERS = {
    "gist": {"gist": "They talked.", "notes": [{"quote": FACT, "text": "Has a ferret, Pistachio.", "subject": "pets"}]},
    "outdated": {"outdated": [], "us": "THE-TWO-OF-US"},
    "worldSummary": {"events": [{"time": "07:00", "title": "A-WHALE-STRANDS", "importance": 4}], "worldSummary": "Fog"},
    "reactions": {"reactions": [], "entry": {"text": "A-SECRET-THOUGHT"}},
    "message": {"message": FIRST_MESSAGE},
}


def job_in(request):
    return next((field for field in ANSWERS if f'"{field}":' in text_of(request)), None)


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        model.reply = lambda request: json.dumps(ANSWERS[job]) if (job := job_in(request)) else model.chat_reply
        yield model


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    with TavernServer(tmp_path_factory.mktemp("tavern"), model) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=shutil.which("chromium")) as it:
        yield it


@pytest.fixture(scope="module")
def desktop(browser, server, model):
    with TavernPage(browser, server, model) as page:
        yield page


@pytest.fixture
def tavern(desktop, server, model):
    """The page at noon on a new day, with no character turned on."""
    if desktop.page.locator("dialog[open]").count():  # A test that failed has left it.
        desktop.load()
    desktop.run("st.extensionSettings.innerLife = {characters: {}}; toastr.remove()")
    desktop.page.fill("#send_textarea", "")
    now = server.now()
    desktop.pass_time(seconds=(now.replace(hour=12, minute=0) + timedelta(days=1) - now).total_seconds())
    model.requests.clear()
    desktop.errors.clear()
    yield desktop
    assert [error for error in desktop.errors if "inner-life" in error] == []


def turn_on(tavern, name, **fields):
    avatar = tavern.add_card(name, **fields)
    assert tavern.press("Turn on") == ""
    return avatar


def kept(tavern, name):
    """All that a character's memory folder holds."""
    files = (tavern.server.characters / name / "openclaw/memory").rglob("*")
    return "\n".join(file.read_text("utf-8") for file in files if file.suffix in (".md", ".jsonl"))


def put(tavern, name, file, text):
    path = tavern.server.characters / name / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def happen(tavern, name, title):
    event = {"id": "e", "time": "08:00", "title": title, "importance": 4}
    put(tavern, name, f".life/{tavern.server.now():%y%m%d}/events.json", json.dumps({"events": [event]}))


def jobs_asked(tavern):
    return [job for job in map(job_in, tavern.model.requests) if job]


def stay_idle(tavern, **span):
    """Let time pass, and wait until the round of jobs and first messages that follows is over."""
    with tavern.page.expect_response(lambda response: '"outbox"' in (response.request.post_data or "")):
        tavern.pass_time(**span)
        tavern.page.clock.fast_forward(10_000)


def test_a_fact_from_one_chat_is_in_the_request_in_the_next(tavern):
    turn_on(tavern, "Wren", description="THE-CARD of {{char}}, who mends lamps.")
    tavern.say(FACT, "What a name.")
    tavern.pass_time(hours=2)
    tavern.new_chat()
    sent = tavern.say(QUESTION)

    assert FACT in sent
    assert sent.count("THE-CARD") == 1
    assert "tools" not in tavern.model.requests[-1]
    assert not re.search("persona_remember|wake_up", sent)
    assert not tavern.warnings.count()


def test_the_start_of_the_prompt_stays_the_same_and_our_text_is_not_run_as_macros(tavern):
    turn_on(tavern, "Cache")
    put(tavern, "Cache", "openclaw/MEMORY.md", "NOTED {{setvar::hit::1}} <USER>")
    tavern.say("One.")
    tavern.pass_time(minutes=7)
    tavern.say("Two.")

    first, second = (request["messages"] for request in tavern.model.requests)
    assert second[: len(first) - 1] == first[:-1]
    assert f"{tavern.server.now():%Y-%m-%d}" in second[-1]["content"]
    assert "NOTED {{setvar::hit::1}} <USER>" in text_of({"messages": first[:-1]}).replace("\u2060", "")
    assert not tavern.run("return st.variables.local.has('hit')")


def test_what_was_swiped_away_edited_or_deleted_is_not_remembered(tavern):
    turn_on(tavern, "Swift")
    tavern.say("Name my boat.", "Call the boat Marmalade.")
    tavern.until(lambda: "Marmalade" in kept(tavern, "Swift"))
    assert "Marmalade" not in tavern.swipe("Call the boat Quince.")
    tavern.generate(lambda: tavern.run("await st.generate('regenerate')"), "Call the boat Juniper.")
    tavern.say("The boat is moored at Oslo.", "The boat leaks, DELETED.")
    tavern.command("/cut 4")
    tavern.page.click(".last_mes .mes_edit")
    tavern.page.fill("#curEditTextarea", "The boat is moored at Bergen.")
    tavern.page.click(".last_mes .mes_edit_done")
    tavern.until(lambda: "Bergen" in kept(tavern, "Swift"))
    tavern.new_chat()
    sent = tavern.say("What was the boat called, and where is it moored?")

    assert "Juniper" in sent and "Bergen" in sent
    assert not re.search("Marmalade|Quince|Oslo|DELETED", sent + kept(tavern, "Swift"))


def test_a_branch_and_a_renamed_chat_double_nothing_and_a_deleted_chat_can_be_forgotten(tavern):
    turn_on(tavern, "Rook")
    tavern.say(FACT)
    tavern.command("/branch-create 2")
    tavern.say("ONLY-IN-THE-BRANCH")
    tavern.command("/renamechat What: now?")
    tavern.say("AFTER-THE-RENAME")
    assert [kept(tavern, "Rook").count(text) for text in (FACT, "ONLY-IN", "AFTER-THE")] == [1, 1, 1]

    tavern.command("/delchat")
    tavern.answer(True)
    tavern.until(lambda: not re.search("ONLY-IN|AFTER-THE", kept(tavern, "Rook")))
    assert FACT in kept(tavern, "Rook")


def test_a_nights_jobs_run_once_allowed_and_idle_and_no_diary_text_enters_a_chat(tavern):
    turn_on(tavern, "Night", description="THE-CARD")
    tavern.say(FACT)
    stay_idle(tavern, hours=10)
    assert jobs_asked(tavern) == []

    tavern.page.type("#send_textarea", "Still here")
    tavern.press(JOBS)
    tavern.page.clock.fast_forward(10_000)
    tavern.page.wait_for_timeout(1000)
    assert jobs_asked(tavern) == []

    stay_idle(tavern, minutes=6)
    assert jobs_asked(tavern) == ["gist", "outdated", "worldSummary", "reactions"]
    assert all(len(request["messages"]) == 1 for request in tavern.model.requests[1:])
    (day,) = (tavern.server.characters / "Night/.diary").rglob("*.md")
    assert "A-SECRET-THOUGHT" in day.read_text("utf-8")
    assert len(tavern.messages()) == 3
    assert tavern.run("return st.chatCompletionSettings.openai_max_tokens") == 300

    tavern.new_chat()
    sent = tavern.say("Any secret thought today?")
    assert "THE-TWO-OF-US" in sent and "Has a ferret" in sent and "A-WHALE-STRANDS" in sent
    saved = [file.read_text("utf-8") for file in tavern.server.account.rglob("*.json*")]
    assert "A-SECRET-THOUGHT" not in "".join([sent, tavern.page.content(), *saved])


def test_it_speaks_first_without_erasing_a_half_typed_message(tavern):
    turn_on(tavern, "Lark")
    tavern.say(FACT)
    tavern.press(JOBS)
    tavern.press("Let it speak first")
    tavern.page.type("#send_textarea", "I was about to")
    stay_idle(tavern, hours=5)

    expect(tavern.page.locator(".last_mes")).to_contain_text("seen the whale")
    assert tavern.messages()[-1].replace("\u2060", "") == FIRST_MESSAGE
    assert tavern.page.locator(".last_mes").get_attribute("ch_name") == "Lark"
    assert tavern.page.input_value("#send_textarea") == "I was about to"
    tavern.say("A whale?")
    assert kept(tavern, "Lark").count("seen the whale") == 1


def test_speaking_first_in_a_stale_tab_loses_nothing_that_was_said_on_another_device(tavern):
    turn_on(tavern, "Stale")
    tavern.say(FACT)
    tavern.press(JOBS)
    tavern.press("Let it speak first")
    (file,) = (tavern.server.account / "chats/Stale").glob("*.jsonl")
    elsewhere = {"name": "Ada", "is_user": True, "mes": "ON-THE-PHONE", "send_date": tavern.server.now().isoformat()}
    file.write_text(f"{file.read_text('utf-8')}\n{json.dumps(elsewhere)}", "utf-8")
    tavern.page.type("#send_textarea", "I was about to")
    stay_idle(tavern, hours=5)

    tavern.until(lambda: "seen the whale" in file.read_text("utf-8"))
    assert "ON-THE-PHONE" in file.read_text("utf-8")
    assert tavern.page.input_value("#send_textarea") == "I was about to"


def test_old_chats_are_offered_and_brought_in_once_and_cost_no_jobs(tavern):
    tavern.add_card("Elder")
    tavern.say(FACT)
    tavern.pass_time(hours=1)
    tavern.new_chat()
    tavern.say("I play the bassoon.")
    assert not (tavern.server.characters / "Elder").exists()

    assert tavern.press("Turn on", True) == "Chats brought in: 2."
    assert tavern.press("Bring in old chats") == "There are no chats left to bring in."
    tavern.press(JOBS)
    stay_idle(tavern, hours=1)
    assert "worldSummary" in jobs_asked(tavern) and "gist" not in jobs_asked(tavern)
    assert FACT in tavern.say(QUESTION)
    assert [kept(tavern, "Elder").count(text) for text in (FACT, "bassoon")] == [1, 1]


def test_it_can_be_off_for_one_chat(tavern):
    turn_on(tavern, "Owl")
    put(tavern, "Owl", "openclaw/MEMORY.md", "NOTED")
    assert "NOTED" in tavern.say("SAID-BEFORE")
    tavern.press(CHAT_ON)
    assert "NOTED" not in tavern.say("OFF-THE-RECORD", "OFF-TOO")
    tavern.press(CHAT_ON)
    assert "NOTED" in tavern.say("SAID-AFTER")
    assert re.findall(r"SAID-\w+|OFF-\w+", kept(tavern, "Owl")) == ["SAID-BEFORE", "SAID-AFTER"]

    tavern.press(CHAT_ON)
    assert tavern.press("Forget this chat", True) == "Forgotten."
    tavern.new_chat()
    assert "NOTED" in tavern.say("Hello again.")
    assert "SAID-" not in kept(tavern, "Owl")


@pytest.mark.parametrize("box", ["the character's own life", "the life in this chat"])
def test_the_clock_and_the_life_can_be_off_for_a_story(tavern, box):
    name = turn_on(tavern, "Knight").removesuffix(".png")
    put(tavern, name, "openclaw/MEMORY.md", "NOTED")
    happen(tavern, name, "A-WHALE-STRANDS")
    today = f"{tavern.server.now():%Y-%m-%d}"
    sent = tavern.say("Good morrow.")
    assert today in sent and "A-WHALE-STRANDS" in sent

    tavern.press(f"Use the real clock and {box}")
    sent = tavern.say("Has a whale stranded?")
    assert "NOTED" in sent and today not in sent and "A-WHALE-STRANDS" not in sent


@pytest.mark.parametrize(
    "line", ["Ada's friend {} keeps bees on a roof.", "阿达的朋友{}在屋顶上养蜜蜂。"], ids=["en", "zh"]
)
def test_it_fits_the_default_context_and_leaves_room_for_the_chat(tavern, line):
    lines = [line.format(number) for number in range(1000, 1600)]
    name = turn_on(tavern, "Tight", description=" ".join(lines[:100])).removesuffix(".png")
    put(tavern, name, "openclaw/MEMORY.md", "\n".join(f"- NOTED {each}" for each in lines))
    happen(tavern, name, "A-WHALE-STRANDS")
    tavern.say("THE-FIRST-MESSAGE")
    sent = tavern.say(lines[300])

    assert all(text in sent for text in ("NOTED", "A-WHALE-STRANDS", "THE-FIRST-MESSAGE", lines[99]))
    assert tavern.run("return st.getTokenCountAsync(given)", sent) < 3795


def test_the_lorebook_is_not_sent_again(tavern):
    entry = {"keys": ["ferry"], "content": "THE-LORE", "enabled": True, "insertion_order": 1, "extensions": {}}
    card = {"data": {"character_book": {"entries": [entry]}}}
    tavern.add_card("Sage", json_data=json.dumps(card))
    tavern.answer(False)  # SillyTavern offers to use the lorebook, so only we could send it now.
    tavern.press("Turn on")
    files = (tavern.server.characters / "Sage").rglob("*.md")
    assert any("THE-LORE" in file.read_text("utf-8") for file in files)
    assert "THE-LORE" not in tavern.say("When is the ferry?")


def test_in_a_group_each_character_gets_only_its_own_memory(tavern):
    avatars = [turn_on(tavern, "Ash"), turn_on(tavern, "Birch"), tavern.add_card("Cedar")]
    for name in ("Ash", "Birch"):
        put(tavern, name, "openclaw/MEMORY.md", f"KNOWN-TO-{name}")
    tavern.open_group(*avatars)
    tavern.say(FACT)
    tavern.until(lambda: len(tavern.messages()) == 7 and not tavern.run("return document.body.dataset.generating"))

    known = [re.findall(r"KNOWN-TO-(\w+)", text_of(request)) for request in tavern.model.requests]
    assert known == [["Ash"], ["Birch"], []]
    for name in ("Ash", "Birch"):
        tavern.until(lambda name=name: "Mm." in kept(tavern, name))
        assert [kept(tavern, name).count(text) for text in (FACT, "Mm.")] == [1, 1]
    assert not (tavern.server.characters / "Cedar").exists()


def test_quiet_and_impersonating_generations_are_not_turns(tavern):
    turn_on(tavern, "Quiet")
    put(tavern, "Quiet", "openclaw/MEMORY.md", "NOTED")
    assert "NOTED" in tavern.say("Hello.")
    quiet = tavern.generate(lambda: tavern.run("await st.generateQuietPrompt({quietPrompt: 'UNSAID'})"), "UNSAID")
    impersonating = tavern.generate(lambda: tavern.command("/impersonate await=true"), "UNSAID")

    assert "NOTED" not in quiet + impersonating
    assert "NOTED" in tavern.say("Hello again.")
    assert "UNSAID" not in kept(tavern, "Quiet")


def test_if_inner_life_is_down_the_chat_goes_on_the_owner_is_told_once_and_nothing_is_lost(tavern, server):
    turn_on(tavern, "Down")
    tavern.say("SAID-BEFORE")
    away = server.launcher.rename(server.root / "away")
    try:
        (ours,) = server.our_servers()
        ours.kill()
        tavern.say("SAID-MEANWHILE", "Still here.")
        expect(tavern.warnings).to_contain_text("inner-life doctor")
        tavern.run("toastr.remove()")
        tavern.say("And again.", "And still.")
        assert tavern.messages()[-1] == "And still." and not tavern.warnings.count()
    finally:
        away.rename(server.launcher)
    tavern.say("Back?")
    tavern.until(lambda: "SAID-MEANWHILE" in kept(tavern, "Down"))


def test_if_inner_life_is_slow_the_chat_goes_on(tavern, server):
    turn_on(tavern, "Slow")
    tavern.say("Hello.")
    (ours,) = server.our_servers()
    ours.suspend()
    try:
        tavern.say("SAID-MEANWHILE", "Still here.")
    finally:
        ours.resume()
    assert tavern.messages()[-1] == "Still here."
    expect(tavern.warnings).to_contain_text("too long")
    tavern.until(lambda: "Still here." in kept(tavern, "Slow"))


def test_a_renamed_card_keeps_its_memory_and_a_namesake_gets_it_only_if_the_owner_says_so(tavern):
    turn_on(tavern, "Luna")
    put(tavern, "Luna", "openclaw/MEMORY.md", "NOTED")
    tavern.command("/rename-char silent=true chats=false Selene")
    assert "NOTED" in tavern.say("Hello.")
    turn_on(tavern, "Luna")
    assert "NOTED" not in tavern.say("Hello.")

    delete = "await (await import('/script.js')).deleteCharacter(given, {deleteChats: false})"
    tavern.run(delete, ["Selene.png", "Luna.png"])
    tavern.add_card("Luna")
    tavern.press("Turn on", True, False)
    assert "NOTED" in tavern.say("Hello.")


def test_after_its_folder_is_deleted_a_character_can_start_afresh(tavern, server):
    turn_on(tavern, "Fresh")
    tavern.say(FACT)
    tavern.new_chat()
    assert FACT in tavern.say(QUESTION)
    tavern.new_chat()
    shutil.rmtree(server.characters / "Fresh")
    tavern.say("Hello?")
    expect(tavern.warnings).to_contain_text('no character named "Fresh"')
    tavern.run("toastr.remove()")

    tavern.press("Turn on")
    tavern.press("Turn on")
    assert FACT not in tavern.say(QUESTION)
    assert QUESTION in kept(tavern, "Fresh")


def test_it_works_over_text_completion_too(tavern, model):
    turn_on(tavern, "Local")
    tavern.command(f"/api generic | /api-url {model.url}")
    try:
        tavern.until(lambda: tavern.run("return st.onlineStatus !== 'no_connection'"))
        tavern.say(FACT)
        tavern.press(JOBS)
        stay_idle(tavern, hours=1)
        tavern.new_chat()
        sent = tavern.say(QUESTION)
    finally:
        tavern.command("/api custom")
    assert all("prompt" in request for request in model.requests)
    assert "THE-TWO-OF-US" in sent and FACT in sent


def test_on_a_phone_in_chinese(tavern, browser, server, model):
    screen = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
    with TavernPage(browser, server, model, locale="zh-CN", **screen) as phone:
        addresses = set()
        phone.page.on("request", lambda request: addresses.add(request.url))
        avatar = phone.add_card("小鸥 & co", description="灯塔的看守人。")
        assert phone.press("开启") == ""
        phone.say("我的雪貂叫开心果。")
        phone.until(lambda: '"folder": "小鸥 & co"' in (server.account / "settings.json").read_text("utf-8"))
        phone.load()
        phone.open(avatar)
        phone.new_chat()
        sent = phone.say("我的雪貂叫什么？")
        assert "开心果" in sent and "星期" in sent

        phone.open_panel()
        expect(phone.panel.get_by_label("允许角色主动发消息")).to_be_enabled()
        box = phone.panel.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 375
        assert phone.panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth")
        assert all(address.startswith(server.url) for address in addresses)
