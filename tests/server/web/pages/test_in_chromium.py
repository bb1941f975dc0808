"""The work of each page, in a real browser at a phone's and a desktop's width, against the real command."""

import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from support import contents


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()
        assert_fits(page)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()
    assert_fits(page)


def assert_fits(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def text(page):
    return page.inner_text("main")


def test_reading_today_the_life_and_the_health(page, home):
    assert "key" not in page.url
    assert page.inner_text("h1") == "Wren"
    assert page.locator("main img").evaluate("picture => picture.naturalWidth") == 400
    for words in ("A seal on the slipway", "Mum's birthday", "in 6 days", "Buy herring", "They trade puns."):
        assert words in text(page)

    follow(page, "Life and diary")
    assert "A seal on the slipway" in text(page)
    page.get_by_title("13 October 2026").click()
    expect(page.locator("#day")).to_contain_text("Given the key")
    assert "A-SECRET-PAGE" not in page.content()
    press(page, "Open the diary")
    assert "A-SECRET-PAGE" in text(page)
    follow(page, "The story so far")
    assert "September was all fog." in text(page) and "Given the key" in text(page)

    home.put(".life/261012/events.json", "{")
    follow(page, "Health")
    expect(page.get_by_text("Still looking")).to_have_count(0)
    assert "261012/events.json" in page.inner_text("#problems")
    for words in ("none is connected", "last run 2026-10-13", "Taking notes on your talks"):
        assert words in text(page)


def test_putting_notes_right(page, home, lived, briefing):
    follow(page, "What it knows")
    assert "My cat Miso is at the vet." in page.inner_text("#new") and "Acme" not in page.inner_text("#new")
    page.get_by_role("searchbox").fill("working")
    press(page, "Search")
    assert page.locator("a.words").all_inner_texts() == ["Works at Acme"]
    assert "I work at the Acme foundry." in text(page) and "13 October 2026" in text(page)

    follow(page, "Works at Acme")
    page.get_by_label("What is true").fill("Works at Globex")
    press(page, "Save")
    assert "Works at Acme" in page.inner_text("#replaced")
    assert "Globex" in lived.file("learnt/work.md").read_text("utf-8")
    told = briefing()
    assert "Works at Globex" in told and "Works at Acme" not in told

    press(page, "Undo")
    page.get_by_label("Pin it").check()
    page.get_by_label("Comes up on").fill("2026-10-16")
    press(page, "Save")
    assert "Works at Acme (noted 2026-10-13, pinned, due 2026-10-16" in lived.file("learnt/work.md").read_text("utf-8")
    told = briefing()
    assert "in 2 days" in told and "Globex" not in told

    follow(page, "What it knows", "Add a note")
    page.get_by_label("What is true").fill("对花生过敏")
    press(page, "Save")
    assert "对花生过敏" in (home.workspace / "openclaw/MEMORY.md").read_text("utf-8")
    assert "对花生过敏" in briefing()

    follow(page, "Forget")
    assert home.traces("对花生过敏")
    press(page, "Forget it")
    assert not home.traces("对花生过敏")
    assert "对花生过敏" not in briefing()


def test_deleting_from_conversations(page, home, lived, briefing):
    assert "Works at Acme" in briefing()
    follow(page, "Conversations", "They talked of work.")
    page.get_by_role("listitem").filter(has_text="Acme foundry").get_by_role("link", name="Delete").click()
    expect(page.locator("main")).to_contain_text("Works at Acme")
    assert home.traces("Acme")
    press(page, "Delete")
    assert "Drink water." in text(page) and "They talked of work." not in text(page)
    assert not home.traces("Acme")

    follow(page, "Conversations", "The cat was ill.", "Delete the whole conversation")
    press(page, "Delete")
    assert [home.traces(words) for words in ("Has a cat", "at the vet", "when you hear", "was ill")] == [[]] * 4
    told = briefing("Any news of Miso, or of Acme?")
    assert "Drink water." in told and "Miso" not in told and "Acme" not in told


def test_editing_the_character(page, home, briefing):
    for title, file in (
        ("Soul", "openclaw/SOUL.md"),
        ("World", ".life/WORLD.md"),
        ("Between you", "openclaw/memory/between-us.md"),
    ):
        follow(page, "Character", title)
        page.get_by_role("textbox").fill(f"You are Wren.\n\nNew words for {title}")
        press(page, "Save")
        assert (home.workspace / file).read_bytes() == f"You are Wren.\n\nNew words for {title}\n".encode()
    follow(page, "Lore", "The lighthouse")
    page.get_by_role("textbox").fill(page.get_by_role("textbox").input_value().replace("1871", "1902"))
    press(page, "Save")
    told = briefing("Tell me of the lighthouse.")
    assert "words for Soul" in told and "words for Between you" in told and "Built in 1902." in told
    assert "words for World" in home.open().text("world_brief")

    follow(page, "Character")
    for name, state in (("Keep our conversations", "false"), ("Let it speak first", "true")):
        page.get_by_role("switch", name=name).click()
        expect(page.get_by_role("switch", name=name)).to_have_attribute("aria-checked", state)
    settings = (home.workspace / "inner-life.toml").read_text("utf-8")
    assert "keep_conversations = false" in settings and "speak_first = true" in settings
    briefing("OFF-THE-RECORD")
    assert not home.traces("OFF-THE-RECORD")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "小 wren-2026-10-14.zip"
    with zipfile.ZipFile(download.value.path()) as backup:
        assert b"words for Soul" in backup.read("persona/SOUL.md")


def test_trying_a_message_with_the_keyboard(page, home):
    home.put("openclaw/USER.md", "".join(f"Fact number {number} of the user.\n" for number in range(400)))
    home.put("openclaw/memory/imported-chats/2025-01.md", "### 2025-01-05 10:00 · Sam\n\nMy kayak is called Plover.")
    before = contents(home.root)
    while page.evaluate("document.activeElement.textContent") != "What the model sees":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url("**/preview")
    for key in ("Tab", "Enter", "Tab"):  # By the link that skips the menu.
        page.keyboard.press(key)
    page.keyboard.type("I took the kayak out")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(page.locator("details", has_text="brings to mind")).to_contain_text("My kayak is called Plover.")
    user = page.locator("details", has_text="About you")
    expect(user.locator("summary")).to_contain_text("bytes cut")
    user.locator("summary").press("Enter")
    assert "Fact number" in user.locator(".cut").inner_text()
    assert_fits(page)
    assert contents(home.root) == before


def test_another_site_can_neither_read_nor_frame_nor_post(page, link, home, tmp_path, exits):
    pages = link.partition("/?")[0]
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text(
        f'<iframe src="{pages}/notes"></iframe><img src="{pages}/picture">'
        f'<form method="post" action="{pages}/notes/new"><button name="text" value="PLANTED">Go</button></form>',
        encoding="utf-8",
    )
    # Another port is the harder case, since the browser sends the cookie.
    server = exits.enter_context(
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    exits.callback(server.shutdown)

    other = exits.enter_context(page.context.new_page())
    other.goto(f"http://127.0.0.1:{server.server_port}/")
    fetch = "address => fetch(address, {credentials: 'include'}).then(() => 'read', () => 'refused')"
    assert other.evaluate(fetch, f"{pages}/notes") == "refused"
    assert other.locator("img").evaluate("picture => picture.naturalWidth") == 0
    assert not other.frames[1].url.startswith(pages)
    other.get_by_role("button").click()
    expect(other.locator("main")).to_contain_text("Another site")
    assert "PLANTED" not in (home.workspace / "openclaw/MEMORY.md").read_text("utf-8")
