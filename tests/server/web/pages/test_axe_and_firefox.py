"""`make browsers`: every page under axe-core, and the pages' work in the system's Firefox, through WebDriver."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import httpx2
import pytest

from support import ROOT

pytestmark = pytest.mark.browsers
TOOLS = ROOT / ".tools/browsers"
ELEMENT_ID = "element-6066-11e4-a52e-4f735466cecf"  # As the protocol names that field.
AUDIT = """async () => (await axe.run()).violations.map(
    found => [found.impact, found.id, found.nodes.map(node => node.target + " " + node.failureSummary)])"""


@pytest.mark.parametrize(("scheme", "language"), [("light", "en"), ("dark", "zh")])
def test_axe_finds_nothing(page, link, owner, home, scheme, language):
    paths = [*owner.every_page(), "/life/2026-10-13?diary=open", "/notes?done=saved", "/no-such-page"]
    with (home.workspace / "inner-life.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'language = "{language}"\nbudget = 1500\n')
    home.put(".life/261012/events.json", "{")
    page.emulate_media(color_scheme=scheme)
    address, found = link.partition("/?")[0], {}

    def audit(name):
        page.evaluate((TOOLS / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        if violations := page.evaluate(AUDIT):
            found[name] = violations
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name

    for path in paths:
        while "refresh" in page.goto(address + path).headers:
            pass
        audit(path)
    page.goto(f"{address}/character/edit/soul")
    home.put("openclaw/SOUL.md", "Changed meanwhile.")
    with page.expect_navigation():
        page.click("button.primary")
    audit("a stale edit")
    page.context.clear_cookies()
    page.goto(address)
    audit("locked")
    assert found == {}
    page.evaluate("document.documentElement.removeAttribute('lang')")
    audit("spoilt")
    assert found["spoilt"][0][1] == "html-has-lang"


class Firefox:
    """The few commands of the WebDriver protocol that we need."""

    def __init__(self, http, session):
        self._http, self._session = http, session

    def command(self, path, **body):
        response = self._http.post(f"/session/{self._session}/{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json()["value"]

    def find(self, xpath):
        return self.command("element", using="xpath", value=xpath)

    def click(self, xpath):
        element = self.find(xpath)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)  # WebDriver may leave it under the menu.
        self.command(f"element/{element[ELEMENT_ID]}/click")

    def press(self, *names):
        for name in names:
            self.click(f"(//a | //button)[contains(., {name!r})]")
            assert self.run("return document.documentElement.scrollWidth <= innerWidth")

    def type(self, text):
        self.command(f"element/{self.find('//textarea')[ELEMENT_ID]}/value", text=text)

    def sees(self, words):
        return bool(self.find(f"//main[contains(., {words!r})]"))

    def run(self, script, *arguments):
        return self.command("execute/sync", script=script, args=arguments)


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install Firefox."
    geckodriver = shutil.which("geckodriver") or TOOLS / "gecko/bin/geckodriver"
    options = {"binary": program, "args": ["-headless"]}
    capabilities = {"alwaysMatch": {"moz:firefoxOptions": options, "timeouts": {"implicit": 60_000}}}
    words = [geckodriver, "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as driver:
        try:
            address = re.search(r"Listening on (\S+)", driver.stdout.readline())[1]
            with httpx2.Client(base_url=f"http://{address}", timeout=180, trust_env=False) as http:
                session = http.post("/session", json={"capabilities": capabilities}).json()["value"]
                assert "sessionId" in session, session
                try:
                    yield Firefox(http, session["sessionId"])
                finally:
                    http.delete(f"/session/{session['sessionId']}")
        finally:
            driver.terminate()


@pytest.mark.parametrize("width", [500, 1280])  # Firefox's window is never narrower than about 500 pixels.
def test_the_pages_work_in_firefox(link, home, briefing, width):
    with firefox() as browser:
        browser.command("window/rect", width=width, height=900)
        browser.command("url", url=link)
        assert browser.sees("A seal on the slipway")
        assert browser.run("return getComputedStyle(document.querySelector('.window')).display") == "flex"
        assert browser.run("return document.querySelector('main img').naturalWidth") == 400

        browser.press("What it knows", "Takes tea black")
        browser.type(", 不加糖")
        browser.press("Save")
        assert browser.sees("What it replaced")
        browser.press("Conversations", "They talked of work.", "Delete the whole conversation")
        browser.click("//button")
        assert browser.sees("Deleted")
        browser.press("Character", "Soul")
        browser.type("\nYou hum.")
        browser.press("Save")
        assert browser.sees("Saved")

        browser.press("What the model sees")
        browser.type("The lighthouse?")
        browser.press("Try it")
        assert browser.sees("Built in 1871.")
        browser.press("Life and diary", "‹", "Open the diary")
        assert browser.sees("A-SECRET-PAGE")
        browser.press("Health")
        assert browser.sees("none is connected")

    assert (home.workspace / "openclaw/SOUL.md").read_bytes() == b"You are Wren, who mends lamps.\nYou hum.\n"
    told = briefing()
    assert "Takes tea black, 不加糖" in told and "You hum." in told and "Acme" not in told
