"""The HTML export, in real Chromium."""

import re
from contextvars import copy_context
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from inner_life.server import language
from inner_life.server.character import Character
from inner_life.server.export.page import as_html
from inner_life.server.settings import load_settings
from inner_life.storage.diary.format import KINDS

HOSTILE = (
    "<script>window.ran = 1</script><img src=pixel.png onerror='window.ran = 1'> ![x](pixel.png) "
    "[y](javascript:ran=1) </p></main> {{ 7 + 7 }} &lt;"
)


def test_ten_years_open_and_filter_and_run_nothing(home, visit, search):
    for number in range(3650):
        home.put_entries(str(date(2016, 1, 1) + timedelta(days=number)), *(f"Gulls, day {number}." for _ in range(10)))
    home.put_day(
        "2020-02-02",
        f'## 08:00 · <i> · "><b onclick=ran=1> · #<u>\n\n{HOSTILE}\n\n## 09:00 · joy\n\n阿禾的**灯笼** Café',
    )
    event = {"id": "a", "time": "08:00", "title": HOSTILE, "actors": [HOSTILE], "react": {"feeling": "sheepish"}}
    home.put_events("200202", [event], world_summary=HOSTILE)
    home.put_events("990101", [event | {"title": "ECLIPSE"}], world_summary="ECLIPSE")
    home.run("export", "-o", file := home.root / "diary.html")
    assert b"ECLIPSE" not in file.read_bytes()

    page = visit(file, "phone")
    expect(page.locator("header")).to_contain_text("36,492 entries on 3,650 days")
    page.click('a[href="#d2025-03-04"]')
    expect(page.locator("#d2025-03-04")).to_be_in_viewport()
    for words, found in (("灯笼", 1), ("CAFE 阿禾", 1), ("sheepish", 1), ("2019-05-05", 10), ("pixel", 3)):
        search(page, words, f"{found} found")
    assert page.locator("#d2020-02-02").text_content().count(HOSTILE) == 4
    expect(page.locator("#d2020-02-02")).to_be_in_viewport()
    expect(page.locator("#d2020-02-03")).to_be_hidden()
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def event(title, time="08:00", **fields):
    return {"id": title, "time": time, "title": title, **fields}


def test_a_life_without_a_diary_has_a_calendar(home, export, visit, screen):
    home.put_events("200202", [event("Seal")])
    home.put_events("200305", [], world_summary="Fog")
    # Filed under other days than their own, one earlier and one later.
    home.put_events("200210", [event("Late", "2020-04-01T09:00"), event("Early", "2020-02-02T07:00")])
    page = visit(export(), screen)
    days = ["d2020-02-02", "d2020-03-05", "d2020-04-01"]
    assert page.locator(".cells a").evaluate_all("cells => cells.map(cell => cell.hash.slice(1))") == days
    assert page.locator(".day").evaluate_all("days => days.map(day => day.id)") == days
    assert page.locator("#d2020-02-02 h4").all_text_contents() == ["Early", "Seal"]
    page.click('.cells a[href="#d2020-04-01"]')
    expect(page.get_by_text("Late", exact=True)).to_be_in_viewport()
    expect(page.locator("header")).to_contain_text("3 events")


def test_days_can_be_read_and_tapped_and_moods_are_whole_at_every_width(home, export, visit):
    moods = ["quietly apprehensive", "unreasonably hopeful", "有一点点想念又说不清楚"]
    for day in range(1, 32):
        home.put_day(f"2020-03-{day:02}", f"## 09:00 · joy · {moods[day % 3]}\n\n{'x' * 300}\n\n```\n{'y' * 300}\n```")
    page = visit(export())
    for width in (320, 390, 600, 737, 800, 844, 895, 961, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        sizes = page.locator(".cells a").evaluate_all("all => all.flatMap(a => [a.offsetWidth, a.offsetHeight])")
        assert min(sizes) >= (38 if width < 390 else 44 if width < 900 else 28), width
        clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1).length"
        assert page.locator(".cells a, .moods, .columns span, #bar, article").evaluate_all(clipped) == 0, width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(mood in page.locator(".month").inner_text() for mood in moods)


def test_no_character_or_line_break_is_lost(home, export, visit, screen):
    texts = [
        "2*3*4 (*^_^*) snake_case_name \\*star\\* &amp; <b>",
        "Before\n```python\nfor gull in gulls:\n    count(gull)\n\n\tdone()\n```\nAfter",
        "阿禾的**灯笼**, *really*, `a  b`, __init__, ***all***",
        "one  \n  two\n\n\n- three\n> four\n~~~\nnever closed",
    ]
    home.put_entries("2020-02-02", *texts)
    home.put_events("200202", [event("Seal", description=text) for text in texts])
    page = visit(export(), screen)
    page.click("#to-latest")
    assert page.locator("article p").all_inner_texts() == texts * 2
    assert page.locator(".entries strong").all_inner_texts() == ["灯笼", "init", "all"]
    assert page.locator(".entries em").all_inner_texts() == ["really"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--from", "2021-01-01", "--to", "2021-01-31"], "from 1 January 2021 to 31 January 2021"),
        (["--from", "2021-01-01", "--to", "2021-01-01"], "on 1 January 2021"),
        (["--from", "2021-01-01"], "on or after 1 January 2021"),
        (["--to", "2019-01-01"], "on or before 1 January 2019"),
    ],
)
def test_an_empty_range_says_so(home, export, visit, flags, said):
    home.put_entries("2020-02-02", "Gulls.")
    home.put("openclaw/IDENTITY.md", "- **Name:** <Wren>")
    page = visit(export(*flags))
    assert page.locator("body").inner_text().split() == f"<Wren> Nothing was written {said}.".split()


def test_the_calendar_works_without_scripts(home, export, visit):
    for day in range(1, 29):
        home.put_entries(f"2020-02-{day:02}", "Gulls.")
    page = visit(export(), "phone", scripts=False)
    page.click('.cells a[href="#d2020-02-14"]')
    expect(page.locator("#d2020-02-14")).to_be_in_viewport()


def test_the_story_and_the_milestones_lead_into_the_life(home, export, visit, screen):
    for period in ("2018", "2019-05", "2019", "2020-01", "2020-02", "2020-03", "2099"):
        home.put(f"openclaw/memory/reflections/{period}.md", f"<b>Told of {period}.")
    for day in range(1, 9):
        home.put_events(f"20020{day}", [event(f"Stone {day}", importance=min(day + 2, 5), impact=f"<i>After {day}")])
    home.put_events("990101", [event("ECLIPSE", importance=5)])
    page = visit(file := export(), screen)
    assert b"ECLIPSE" not in file.read_bytes()
    assert b"Told of 2099" not in file.read_bytes()
    told = [f"<b>Told of {period}." for period in ("2018", "2019", "2020-01", "2020-02", "2020-03")]
    assert page.locator("#story p:visible").all_inner_texts() == told[2:]
    page.click("#story summary")
    assert page.locator("#story p:visible").all_inner_texts() == told
    assert page.locator("#milestones b").all_text_contents() == [f"Stone {day}" for day in range(2, 9)]
    assert page.locator("#milestones p:visible").all_inner_texts() == [f"<i>After {day}" for day in range(4, 9)]
    assert page.locator(".cells .starred").count() == 7
    chapters = ["2018", "2019", "May 2019", "January 2020", "February 2020", "March 2020"]
    assert page.locator("main h2").all_text_contents() == chapters

    page.click("#milestones >> text=Stone 6")
    expect(page.locator("#d2020-02-06")).to_be_in_viewport()
    page.fill("#filter", "told of 2019-05")
    expect(page.locator("main p:visible")).to_have_text(["<b>Told of 2019-05."])


def test_a_range_tells_nothing_of_the_days_outside_it(home, export):
    for period in ("2020", "2020-01", "2020-02"):
        home.put(f"openclaw/memory/reflections/{period}.md", f"Told of {period}.")
    home.put_events("200131", [event("Inside", importance=5), event("Outside", "2020-02-20T09:00", importance=5)])
    text = export("--from", "2020-01-01", "--to", "2020-02-10").read_text(encoding="utf-8")
    assert set(re.findall(r"Told of [\d-]+|Inside|Outside", text)) == {"Told of 2020-01", "Inside"}


def test_an_event_is_left_out_until_its_very_minute(home, export, visit):
    home.happen("now", hours_ago=0)
    home.happen("soon", hours_ago=-3 / 60, importance=5)
    home.happen("sooner", hours_ago=-1 / 3600)
    page = visit(file := export())
    assert page.locator("h4").all_text_contents() == ["Title of now"]
    assert b"Title of soon" not in file.read_bytes()
    assert page.locator(".starred, #milestones").count() == 0


def test_tildes_around_words_start_no_code_block(home, export, visit):
    ornaments = ["~~~ words ~~~\nAfter", "~~~好开心\n啦\n~~~", "~~~ oh well\nAfter\n~~~", "Before\n~~~~~~\nAfter"]
    blocks = ["~~~\ncode\n~~~", "~~~python\ncode\n\n~~~~"]
    home.put_entries("2020-02-02", *ornaments, *(f"~~~ words ~~~\n{block}\nAfter" for block in blocks))
    assert visit(export()).locator("code").all_text_contents() == blocks


def test_a_page_in_chinese_has_no_word_that_missed_the_catalogue(home, visit, search, monkeypatch):
    class Catalogue:
        def gettext(self, message):
            return "译" + "".join(re.findall(r"\{\w+\}", message))

        def ngettext(self, one, many, count):
            return self.gettext(many)

    home.put("openclaw/IDENTITY.md", "名字：小满")
    home.put("openclaw/memory/reflections/2019.md", "一年")
    home.put_day(
        "2020-02-02", "".join(f"## 09:00 · {kind}\n\n灯笼\n\n" for kind in KINDS) + "## 10:00 · amend\n〔correction〕"
    )
    reaction = {"feeling": "喜", "thought": "想", "action": "做"}
    home.put_events("200203", [event("海豹", importance=5, react=reaction)] * 6)
    character = Character(load_settings({"workspace": str(home.workspace), "dir": str(home.diary)}))
    monkeypatch.setattr(language, "_catalogue", lambda _: Catalogue())

    def export_in_chinese():
        language.speak("zh")
        return "".join(as_html(character, lambda: character.diary.pages(None, None), None, None, pytest.fail))

    page = visit(home.put("page.html", copy_context().run(export_in_chinese)))
    search(page, "灯笼", "译8")
    expect(page.locator(".opener")).to_have_text("译")
    words = page.evaluate("""[...document.querySelectorAll('title, body :not(script)')].flatMap(element =>
        [element.textContent, element.title, element.placeholder, element.ariaLabel]).join(' ')""")
    assert re.findall("[A-Za-z]+", words) == []
    assert page.get_attribute("html", "lang") == "zh"


def test_a_month_is_found_in_chinese_and_a_day_with_slashes(home, export, visit, search):
    for day in ("2020-01-05", "2020-01-15", "2020-11-05"):
        home.put_entries(day, "Gulls.")
    home.put_events("201105", [event("Seal", react={"action": "Fed it", "done": True})])
    page = visit(export("--language", "zh"))
    assert page.locator(".reaction small").all_text_contents() == ["已做"]
    for query, found in (("2020年1月", 2), ("2020年1月5", 1), ("2020/01", 2), ("2020/01/15", 1)):
        search(page, query, re.compile(rf"^\D*{found}\D*$"))
