"""Edits from stale pages, deleting, and long lists."""

import html
import json
import re

import pytest
from server.web.pages.conftest import Owner, hidden_fields

from support import contents, needs_links


def typed_in(page):
    return html.unescape(re.search(r"<textarea[^>]*>(.*?)</textarea>", page, re.DOTALL)[1])


@pytest.mark.parametrize(
    ("name", "file"),
    [("soul", "openclaw/SOUL.md"), ("world", ".life/WORLD.md"), ("us", "openclaw/memory/between-us.md")],
)
def test_a_stale_text_overwrites_nothing_and_keeps_what_was_typed(owner, home, name, file):
    address, path = f"/character/edit/{name}", home.put(file, "One\nTwo\n")
    form = owner.form(address)
    home.put(file, "One\nThree\n")
    page = owner.post(address, form, 409, text="One\r\nMine")
    assert path.read_bytes() == b"One\nThree\n"
    assert re.findall(r"<(ins|del)[^>]*>(\w+)", page) == [("del", "Two"), ("ins", "Three")]
    assert typed_in(page) == "One\nMine"
    owner.post(address, hidden_fields(page), text="One\r\nThree\r\nMine")
    assert path.read_bytes() == b"One\nThree\nMine\n"


def test_a_file_keeps_its_form_and_one_that_is_not_utf8_is_left_alone(owner, home):
    path = home.put("openclaw/Identity.MD", "\ufeffOne\r\nTwo\r\n")
    form = owner.form("/character/edit/identity")
    owner.post("/character/edit/identity", form, text="一\r\nTwo")
    assert path.read_bytes() == "\ufeff一\r\nTwo\r\n".encode()
    path.write_bytes("你好".encode("gbk"))
    page = owner.post("/character/edit/identity", form, 500, text="Mine")
    assert "not UTF-8" in page and typed_in(page) == "Mine"
    assert "not UTF-8" in owner.read("/character")
    assert path.read_bytes() == "你好".encode("gbk")


@needs_links
def test_no_link_leads_a_page_out_of_the_workspace(owner, home):
    outside = home.put(home.root / "outside.png", "OUTSIDE")
    for name in ("USER.md", "card-data/picture.png"):
        (home.workspace / "openclaw" / name).unlink(missing_ok=True)
        (home.workspace / "openclaw" / name).symlink_to(outside)
    assert not [
        path for path in ("/character", "/character/edit/user", "/picture") if "OUTSIDE" in owner.http.get(path).text
    ]
    owner.post("/character/edit/user", status=500, text="Mine")
    assert outside.read_bytes() == b"OUTSIDE"
    assert "would leave something out" in owner.post("/backup")


def test_an_entry_of_lore_is_edited_apart_from_the_others(owner, home):
    path = home.put("openclaw/lore/places.md", "# Places\n\n## Pier\nLong.\n\n## Inn\nWarm.\n\n## Pier\nShort.\n")
    address = owner.link("/lore?q=WARM", "Inn")
    form = owner.form(address)
    home.put(path, path.read_bytes().replace(b"## Pier\nLong.", b"## New\nNew.\n\n## Pier\nLonger."))
    assert typed_in(owner.post(address, form, 422, text="No heading")) == "No heading"
    owner.post(address, form, text="## Inn\nCold.")
    assert path.read_bytes() == b"# Places\n\n## New\nNew.\n\n## Pier\nLonger.\n\n## Inn\nCold.\n\n## Pier\nShort.\n"
    assert "Cold." in owner.post(address, form, 409, text="## Inn\nDamp.")

    question = owner.post(address, owner.form(address), text=" ")
    assert b"Cold." in path.read_bytes()
    owner.post(address, hidden_fields(question), erase="")
    assert path.read_bytes() == b"# Places\n\n## New\nNew.\n\n## Pier\nLonger.\n\n## Pier\nShort.\n"
    owner.post("/lore/new", owner.form("/lore/new"), text="## Mill\n\n- keys: mill\n\nIt burnt.")
    assert "It burnt." in home.hook(prompt="What of the mill?")


def test_a_note_that_the_model_changed_meanwhile_is_not_overwritten(owner, home, lived):
    address = owner.link("/notes", "Works at Acme")
    home.open().call("persona_remember", text="Works at Globex", replaces=address.removeprefix("/notes/"))
    before = contents(home.workspace)
    page = owner.post(address, status=409, text="Works at Initech", pin="on")
    assert "Works at Globex" in page and typed_in(page) == "Works at Initech" and 'name="pin" checked' in page
    assert "Nothing was done" in owner.post(f"{address}0/forget")
    assert contents(home.workspace) == before
    owner.post(re.search(r'class="fields" method="post" action="([^"]+)', page)[1], text="Works at Initech")
    assert "Works at Initech" in lived.notes() and "Works at Globex" not in lived.notes()


def test_a_note_that_was_edited_by_hand_meanwhile_is_not_overwritten(owner, lived):
    address, path = owner.link("/notes", "Works at Acme"), lived.file("learnt/work.md")
    path.write_bytes(path.read_bytes().replace(b"Acme", b"Globex"))
    page = owner.post(address, status=409, text="Works at Initech")
    assert "Works at Globex" in page and typed_in(page) == "Works at Initech"
    assert b"Initech" not in path.read_bytes()


def test_dates_are_checked_and_cleared(owner, lived):
    address = owner.link("/notes?only=dated", "birthday")
    assert typed_in(owner.post(address, status=422, text="Mum's day", yearly="13-45")) == "Mum's day"
    assert "lunar 08-15" in owner.post(address, text="Mum's birthday", yearly="农历八月十五")
    owner.post(owner.link("/notes", "birthday"), text="Mum's birthday", yearly="")
    assert not lived.notes()["Mum's birthday"].note.marks.dates()


def test_what_a_job_set_aside_is_brought_back(owner, lived):
    lived.learn("I work at Globex now", "work", reconcile={"outdated": [lived.notes()["Works at Acme"].ref]})
    assert "Works at Acme" in owner.read(owner.link("/notes", "Globex"))
    owner.post(owner.link("/notes?only=outdated", "Works at Acme") + "/bring-back")
    assert "Works at Acme" in lived.notes() and "I work at Globex now" not in lived.notes()


def test_forgetting_a_note_leads_to_its_message(owner):
    page = owner.post(owner.link("/notes", "Has a cat") + "/forget")
    assert "My cat Miso is at the vet." in owner.read(re.search(r'href="(/conversations/[^#]+)', page)[1])
    assert "Miso" not in owner.read("/") + owner.read("/notes")


def test_a_conversation_that_went_on_is_asked_about_again(owner, lived, home):
    lived.talk("First", "Second")
    lived.wait(minutes=-50)
    address = owner.link("/conversations", "First") + "/delete/all"
    form = owner.form(address)
    lived.talk("Third")
    page = owner.post(address, form, 409)
    assert "Delete 3 messages" in page and home.traces("Second")
    owner.post(address, hidden_fields(page))
    assert not home.traces("Third")


def test_a_pinned_note_outlasts_its_conversation(owner, lived):
    owner.post(owner.link("/notes", "Has a cat"), text="Has a cat called Miso", pin="on")
    address = owner.link("/conversations", "The cat was ill.") + "/delete/all"
    assert "These notes stay" in owner.read(address)
    owner.post(address, owner.form(address))
    assert "Has a cat called Miso" in lived.notes()
    assert "at the vet" not in owner.read("/notes")


def test_a_long_conversation_is_read_in_slices_and_deleted_from_all_its_files(owner, lived, home):
    lived.talk(*(f"Line {number} " + "<很长> " * 1200 for number in range(40)))
    assert len(list(lived.file("conversations").glob("*/*-more.md"))) > 0
    address, seen = owner.link("/conversations", "Line 0"), []
    first = owner.read(address)
    for number in range(1, int(re.search(r"Page 1 of (\d+)", first)[1]) + 1):
        page = owner.read(f"{address}?page={number}")
        assert len(page.encode()) < 300_000
        seen += re.findall(r"Line (\d+)", page)
    assert seen == [str(number) for number in range(40)]
    owner.post(f"{address}/delete/all", owner.form(f"{address}/delete/all"))
    assert not home.traces("很长") and home.traces("Drink water")


def test_a_deleted_chat_does_not_come_back_with_its_import(owner, home, tmp_path):
    def chat(title, start, *texts):
        messages = [
            {"sender": "assistant" if place % 2 else "human", "text": text, "created_at": f"{start}T10:0{place}:00Z"}
            for place, text in enumerate(texts)
        ]
        return {"uuid": start, "name": title, "chat_messages": messages}

    export = tmp_path / "conversations.json"
    chats = [chat("Divorce", "2025-01-05", "I may leave him.", "Go on."), chat("Soup", "2025-01-06", "Leeks?", "Yes.")]
    export.write_text(json.dumps(chats), encoding="utf-8")
    home.run("import", export)
    address = owner.link("/conversations?month=2025-01", "I may leave him.") + "/delete/all"
    assert "Leeks?" in owner.post(address, owner.form(address))
    home.run("import", export)
    assert home.traces("leave him") == home.traces("Divorce") == [export]


def test_every_note_is_on_some_page_with_the_sentence_that_it_came_from(owner, lived, home):
    home.put("openclaw/memory/topic.md", "".join(f"- Note {number} {'<长> ' * 400}\n" for number in range(70)))
    lived.talk("It rained all week. " * 30 + "My brother Tomas got engaged. " + "Then more rain. " * 30)
    lived.run(
        review={
            "gist": "Rain.",
            "notes": [{"text": "Tomas is engaged", "quote": "Tomas got engaged", "subject": "Tomas"}],
        }
    )
    pages = [owner.read(f"/notes?page={number}") for number in (1, 2, 3)]
    assert max(len(page.encode()) for page in pages) < 300_000
    assert sorted(map(int, re.findall(r"Note (\d+)", "".join(pages)))) == list(range(70))
    assert "… My brother Tomas got engaged. …" in pages[0]


def test_a_daily_note_that_is_dated_ahead_shows_on_its_day(owner, lived, home):
    home.put("openclaw/memory/2026-10-15.md", "- 買了燈籠\n")
    assert "買了燈籠" not in owner.read("/notes")
    lived.wait(days=1)
    assert "買了燈籠" in owner.read("/notes?q=灯笼")


@pytest.mark.parametrize("budget", ["200", "1000", "9500"])
def test_the_preview_is_what_the_hook_gives(owner, home, budget):
    message = "Tell me of the lighthouse."
    page = owner.post("/preview", text=message, budget=budget)
    shown = html.unescape(" ".join(re.findall(r'<pre class="given"[^>]*>(.*?)</pre>', page, re.DOTALL)))
    assert ("What was cut" in page) == (budget != "9500")
    assert 0 < len(shown.strip().encode()) <= int(budget)
    if budget == "9500":
        told = home.hook(prompt=message)
        assert [line for line in told.split("\n") if line not in shown and "s1" not in line] == []


def test_turning_keeping_on_turns_on_what_it_needs(home, serve_pages):
    home.put("openclaw/SOUL.md", "Soul")
    path = home.put("inner-life.toml", "# Mine\n")
    Owner(serve_pages()).post("/character/keeping", state="on")
    home.hook(prompt="KEPT-NOW")
    assert home.traces("KEPT-NOW") and path.read_bytes().startswith(b"# Mine\n")
    overridden = Owner(serve_pages(keep_conversations="true"))
    assert "--keep-conversations" in overridden.post("/character/keeping", status=409, state="off")


def test_a_conversation_that_is_under_way_hears_of_a_correction(owner, home):
    assert "Works at Acme" in home.hook(prompt="Hello")
    owner.post(owner.link("/notes", "Works at Acme"), text="Works at Globex")
    owner.post("/notes/new", text="Swims on Sundays")
    news = home.hook(prompt="Hello again")
    assert "Swims on Sundays" in news and "replaced" in news
