"""The exported page, in real Chromium. The tests share one browser, its tabs, and one long life."""

from contextlib import ExitStack
from datetime import date, timedelta
from itertools import count

import pytest
from chromium import chromium
from playwright.sync_api import expect

from support import Home

SCREENS = {"phone": (390, 844), "sideways": (844, 390), "desktop": (1280, 800)}

# The default of five seconds would make every expectation a test of the machine's speed.
expect.set_options(timeout=60_000)


# Playwright runs an event loop in this thread, so it must end before other folders' tests begin.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


class Tabs:
    """Opens files in tabs that are used again, since a new tab costs more than most tests."""

    def __init__(self, browser):
        self.complaints = []
        self._browser, self._tabs, self._visits = browser, {}, count()
        self._address = ""

    def visit(self, file, screen="desktop", *, scripts=True):
        kind = (screen != "desktop", scripts)
        if kind not in self._tabs:
            self._tabs[kind] = self._new_tab(*kind)
        page = self._tabs[kind]
        width, height = SCREENS[screen]
        page.set_viewport_size({"width": width, "height": height})
        # A new address each time, or the tab would keep the last test's view.
        self._address = f"{file.as_uri()}?{next(self._visits)}"
        page.goto(self._address)
        return page

    def _new_tab(self, touch, scripts):
        page = self._browser.new_page(has_touch=touch, java_script_enabled=scripts)
        page.on("request", lambda request: request.url.startswith(self._address) or self.complaints.append(request.url))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(error))
        return page


@pytest.fixture(scope="package")
def tabs(browser):
    return Tabs(browser)


@pytest.fixture
def visit(tabs):
    """Opens a file on a screen. Any other request, and any complaint of the browser's, fails the test."""
    tabs.complaints.clear()
    yield tabs.visit
    assert tabs.complaints == []


@pytest.fixture(params=["phone", "desktop"])
def screen(request):
    return request.param


@pytest.fixture
def export(home):
    def export(*flags):
        home.run("export", "-o", file := home.root / "diary.html", *flags)
        return file

    return export


@pytest.fixture(scope="package")
def years(tmp_path_factory):
    """The page of three years to 2022-12-30, of uneven days, without the 15th of any month."""
    home = Home(tmp_path_factory.mktemp("years"), ExitStack())
    for number in range(1095):
        if (day := date(2020, 1, 1) + timedelta(days=number)).day != 15:
            home.put_entries(str(day), *(f"Gulls, {'and more gulls, ' * (number % 23)}" for _ in range(1 + number % 5)))
    home.put_day(
        "2021-03-04",
        "## 08:00 · diary\n\nI don’t think the ferry was late. Café ﬁne, 阿禾的**灯笼**.\n\n"
        "## 09:00 · joy\n\nSoup.\n\n## 21:00 · amend\n\n〔correction〕\n\nIt was on time.",
    )
    # A day of many screens, in which every word is different, and whose events a phone shows last.
    long_entry = " ".join(f"w{number}" for number in range(2000))
    home.put_entries("2021-07-07", f"{long_entry} heron {long_entry.replace('w', 'v')}", "An otter.")
    home.put_events("210707", [{"id": "key", "time": "20:00", "title": "Given the key", "importance": 5}])
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_STATE_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(home.root))
        home.run("export", "--language", "en", "-o", file := home.root / "diary.html")
    return file


@pytest.fixture
def search():
    def search(page, query, outcome):
        """Types a query, and waits until the page has acted on it."""
        page.fill("#filter", query)
        page.wait_for_function("query => history.state?.query === query", arg=query, polling=30)
        expect(page.locator("#found")).to_have_text(outcome)

    return search
