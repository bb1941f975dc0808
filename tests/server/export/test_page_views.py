"""Searching a long page, and getting about in it."""

import pytest
from playwright.sync_api import expect

AT_THE_TOP = "day => Math.abs(day.getBoundingClientRect().top - document.getElementById('bar').offsetHeight) < 3"
# The first word that shows under the bar.
FIRST_WORD = """() => {
    const x = document.querySelector('main').getBoundingClientRect().left + 2
    const caret = document.caretRangeFromPoint(x, document.getElementById('bar').offsetHeight + 4)
    return caret.startContainer.data.slice(caret.startOffset).match(/w\\d+/)[0]
}"""
TOP_OF_WORD = """word => {
    const text = document.querySelector('#d2021-07-07 p').firstChild
    const range = new Range()
    range.setStart(text, text.data.indexOf(word + ' '))
    range.setEnd(text, range.startOffset + 1)
    return range.getBoundingClientRect().top
}"""


def settle(page):
    page.evaluate("async () => { for (let n = 0; n < 8; n++) await new Promise(requestAnimationFrame) }")


def top_of(page, selector):
    settle(page)
    return page.locator(selector).evaluate("element => element.getBoundingClientRect().top")


def read_from(page, day):
    """Goes to a day by the calendar, and scrolls on a little."""
    page.click(f"#c{day[:4]} summary")
    page.click(f'.cells a[href="#d{day}"]')
    settle(page)
    assert page.locator(f"#d{day}").evaluate(AT_THE_TOP)
    page.evaluate("scrollBy(0, 130)")
    return top_of(page, f"#d{day}")


def test_a_hit_is_marked_comes_with_its_correction_and_opens_in_its_day(years, visit, screen, search):
    page = visit(years, screen)
    search(page, "DON'T ferry", "1 found")
    expect(page.locator("mark")).to_have_text(["don’t", "ferry"])
    expect(page.get_by_text("It was on time.")).to_be_visible()
    expect(page.get_by_text("Soup.")).to_be_hidden()

    page.get_by_role("link", name="Open the day").click()
    settle(page)
    assert page.locator("#d2021-03-04").evaluate(AT_THE_TOP)
    expect(page.get_by_text("Soup.")).to_be_in_viewport()
    expect(page.locator("mark")).to_have_text(["don’t", "ferry"])
    page.get_by_role("button", name="Results").click()
    expect(page.get_by_text("Soup.")).to_be_hidden()

    page.locator("mark").first.click()
    expect(page.get_by_text("Soup.")).to_be_visible()
    page.go_back()
    expect(page.locator("#found")).to_have_text("1 found")
    page.go_forward()
    page.fill("#filter", "")
    expect(page.locator("mark")).to_have_count(0)
    expect(page.get_by_text("I don’t think the ferry")).to_be_in_viewport()


def test_words_are_found_as_they_are_typed_and_as_they_are_read(years, visit, search):
    page = visit(years)
    for query, marks in (
        ("cafe fine", ["Café", "ﬁne"]),
        ("的灯笼", ["的", "灯笼"]),
        ("**灯笼**", ["**", "灯笼", "**"]),
        ("ＦＥＲＲＹ 2021-03", ["ferry"]),
    ):
        search(page, query, "1 found")
        expect(page.locator("mark")).to_have_text(marks)
    search(page, "4 March 2021", "3 found")
    search(page, "(.*", "0 found")
    expect(page.locator("#no-match")).to_be_visible()


def test_clearing_a_search_returns_to_the_reading_place(years, visit, screen, search):
    page = visit(years, screen)
    top = read_from(page, "2020-08-20")
    search(page, "ferry", "1 found")
    search(page, "2022-02-01", "3 found")
    page.keyboard.press("Escape")
    expect(page.locator("#found")).to_be_empty()
    assert top_of(page, "#d2020-08-20") == pytest.approx(top, abs=2)


def test_a_reload_keeps_the_place_and_the_search(years, visit, screen, search):
    page = visit(years, screen)
    read_from(page, "2020-08-20")
    page.locator("#d2021-11-09").evaluate("day => day.scrollIntoView()")
    top = top_of(page, "#d2021-11-09")
    page.reload()
    assert top_of(page, "#d2021-11-09") == pytest.approx(top, abs=2)
    search(page, "ferry", "1 found")
    page.reload()
    expect(page.locator("mark")).to_have_text(["ferry"])
    page.fill("#filter", "")
    expect(page.locator("#found")).to_be_empty()
    assert top_of(page, "#d2021-11-09") == pytest.approx(top, abs=2)


def test_an_address_opens_its_day(years, visit):
    page = visit(years)
    address = page.url
    page.goto("about:blank")
    for day in ("#d2021-11-09", "#d2020-05-05"):
        page.goto(address + day)
        settle(page)
        assert page.locator(day).evaluate(AT_THE_TOP)


def test_yesterday_and_the_calendar_are_a_few_keys_away(years, visit, screen):
    page = visit(years, screen)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        settle(page)
        expect(page.locator(":focus")).to_be_in_viewport()
        return page.evaluate("document.activeElement.hash ?? document.activeElement.id")

    assert press("Tab", "Tab", "Tab", "Enter") == "d2022-12-30"
    assert press("ArrowLeft") == "d2022-12-29"
    assert press("ArrowLeft", "ArrowLeft", "ArrowRight") == "d2022-12-28"
    assert press("/", "Tab", "Enter") == "#d2022-12-28"
    assert press("ArrowUp", "ArrowUp", "ArrowRight") == "#d2022-12-16"
    assert press("Home", "PageDown", "ArrowDown") == "#d2020-02-05"
    assert press("Tab", "Tab", "Tab") == "#d2022-12-16"
    assert press("End", "ArrowLeft", "Enter") == "d2022-12-29"


def test_the_calendar_opens_at_the_day_being_read_and_back_returns(years, visit, screen):
    page = visit(years, screen)
    page.locator("#d2020-08-20").evaluate("day => day.scrollIntoView()")
    top = top_of(page, "#d2020-08-20")
    page.click("#to-calendar")
    cell = page.locator('.cells a[href="#d2020-08-20"]')
    expect(cell).to_be_focused()
    expect(cell).to_be_in_viewport(ratio=0.9)
    page.go_back()
    assert top_of(page, "#d2020-08-20") == pytest.approx(top, abs=2)


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    settle(page)


def scroll_to(page, selector, further=0):
    page.locator(selector).evaluate("element => element.scrollIntoView()")
    settle(page)
    page.evaluate("further => scrollBy(0, further)", further)
    return top_of(page, selector)


@pytest.mark.parametrize("selector", ["#d2022-05-09", "#c2022-09"])
def test_turning_the_phone_keeps_the_day_or_the_calendars_month(years, visit, selector):
    page = visit(years, "phone")
    top = scroll_to(page, selector)
    for size in ((844, 390), (390, 844), (737, 800), (735, 800)):
        resize(page, *size)
        assert top_of(page, selector) == pytest.approx(top, abs=2), size


def test_a_long_entry_keeps_its_line_at_any_width_and_after_a_reload(years, visit):
    page = visit(years, "phone")
    scroll_to(page, "#d2021-07-07", further=4000)
    word = page.evaluate(FIRST_WORD)
    top = page.evaluate(TOP_OF_WORD, word)
    for size in ((844, 390), (390, 844), (320, 600), (1280, 800), (900, 800)):
        resize(page, *size)
        assert page.evaluate(TOP_OF_WORD, word) == pytest.approx(top, abs=2), size
    page.reload()
    settle(page)
    assert page.evaluate(TOP_OF_WORD, word) == pytest.approx(top, abs=2)


def test_a_reload_keeps_the_place_wherever_in_a_month_it_is(years, visit):
    page = visit(years, "phone")
    # The months on either side are laid out late when the place is near a month's end or start.
    for day in ("#d2020-03-01", "#d2021-05-31", "#d2022-08-02", "#d2022-10-27"):
        top = scroll_to(page, day, further=40)
        page.reload()
        assert top_of(page, day) == pytest.approx(top, abs=2), day


def test_the_place_is_held_however_late_the_months_get_their_heights(years, visit):
    page = visit(years, "phone")
    page.click('.cells a[href="#d2022-06-01"]')
    settle(page)
    page.add_style_tag(content="* { overflow-anchor: none } #p2022-05 { padding-bottom: 9000px }")
    settle(page)
    assert page.locator("#d2022-06-01").evaluate(AT_THE_TOP)


def test_back_from_a_search_returns_to_the_reading_place_with_the_focus(years, visit, search):
    page = visit(years, "phone")
    top = scroll_to(page, "#d2021-11-09")
    search(page, "ferr", "1 found")
    search(page, "otter", "1 found")
    page.go_back()
    expect(page.locator("#filter")).to_have_value("")
    assert top_of(page, "#d2021-11-09") == pytest.approx(top, abs=2)
    expect(page.locator("#d2021-11-09:focus-within")).to_be_visible()
    page.go_forward()
    expect(page.locator("mark")).to_have_text(["otter"])


@pytest.mark.parametrize("screen", ["phone", "sideways"])
def test_opening_a_long_day_shows_the_hit_and_returning_focuses_the_link(years, visit, screen, search):
    page = visit(years, screen)
    opener = page.locator("#d2021-07-07 .opener")
    for word, go_back in (("heron", page.go_back), ("otter", page.locator("#back").click)):
        search(page, word, "1 found")
        opener.click()
        settle(page)
        expect(page.locator("mark")).to_be_in_viewport(ratio=1)
        assert top_of(page, "mark") > page.locator("#bar").bounding_box()["height"]
        go_back()
        settle(page)
        expect(opener).to_be_focused()


def test_enter_goes_to_the_first_hit_and_opens_it(years, visit):
    page = visit(years, "phone")
    hit = page.locator("#d2021-07-07 article").first
    page.fill("#filter", "heron")
    page.dispatch_event("#filter", "keydown", {"key": "Enter", "isComposing": True})
    expect(page.locator("#filter")).to_be_focused()
    page.keyboard.press("Enter")
    expect(hit).to_be_focused()
    expect(page.locator("mark")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#back")).to_be_visible()
    settle(page)
    expect(page.locator("mark")).to_be_in_viewport()
    page.press("#filter", "Enter")
    expect(page.locator("#found")).to_have_text("1 found")
    expect(hit).to_be_focused()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_milestones_link_shows_it_below_a_long_diary(years, visit, scripts):
    page = visit(years, "phone", scripts=scripts)
    page.click("#milestones a")
    expect(page.locator("#d2021-07-07 h4")).to_be_in_viewport()
    if scripts:
        page.go_back()
        settle(page)
        expect(page.locator("#milestones a")).to_be_focused()


def test_the_earlier_years_are_one_tap_from_the_latest_month(years, visit):
    page = visit(years, "phone")
    page.click("#to-calendar")
    expect(page.locator("#c2022-12")).to_be_in_viewport()
    link = page.locator("#year-links a", has_text="2020")
    expect(link).to_be_in_viewport(ratio=1)
    link.tap()
    expect(page.locator("#c2020-01")).to_be_in_viewport(ratio=1)
