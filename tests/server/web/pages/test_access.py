"""Who gets in, and what no page may ever hold."""

import os
import re
import time
from html.parser import HTMLParser
from pathlib import Path

import httpx2
import pytest
from server.web.pages.conftest import Owner

from inner_life.server.web.characters import ManyCharacters
from inner_life.storage.clock import Clock
from support import ZONE, contents, run

MARKUP = '"><script>alert(1)</script><img src=//x.test>{{7*7}}</textarea>'


def test_without_the_cookie_every_page_and_form_is_refused(owner, serve_pages, home):
    stranger, before = serve_pages(), contents(home.root)
    for path in (*owner.every_page(), "/picture", "/backup", "/no-such-page", "/?key=", "/?key=wrong", "/?key=钥匙"):
        for method in ("GET", "POST"):
            response = stranger.request(
                method, path, data=owner.form("/notes/new"), headers={"Authorization": "Bearer a-token"}
            )
            assert (response.status_code, "Wren" in response.text) == (401, False), path
    assert contents(home.root) == before


def test_the_link_becomes_a_cookie_that_opens_only_the_pages(lived, serve_pages):
    http = serve_pages()
    response = http.get("/?key=open-sesame", follow_redirects=False)
    assert response.headers["location"] == "/"
    assert "HttpOnly" in response.headers["set-cookie"] and "open-sesame" not in response.headers["set-cookie"]
    assert [http.get(path).status_code for path in ("/", "/api/openapi.json", "/mcp")] == [200, 401, 401]
    assert http.get("/", headers={"Host": "rebound.test"}).status_code == 421


def test_a_form_needs_its_token_and_our_own_page(owner, home):
    before = contents(home.root)
    owner.post("/notes/new", {"token": "guess"}, 403, text="PLANTED")
    assert owner.http.post("/notes/new", content=b"text=\xff").status_code == 403
    for site in ("same-site", "cross-site"):
        headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": "document"}
        form = {**owner.form("/notes/new"), "text": "PLANTED"}
        assert owner.http.post("/notes/new", data=form, headers=headers).status_code == 403
        assert [owner.http.get(path, headers=headers).status_code for path in ("/notes?q=x", "/")] == [403, 200]
    assert contents(home.root) == before


def test_looking_changes_nothing_and_shows_no_future_and_no_diary(owner, home):
    for minutes in (1, 3, 600):
        future = {"title": "FUTURE kayak", "importance": 5, "react": {"action": "FUTURE"}}
        home.happen(f"FUTURE-{minutes}", hours_ago=-minutes / 60, **future)
    home.put_events("261015", [{"id": "FUTURE", "time": "09:00", "title": "FUTURE"}], world_summary="FUTURE")
    home.put_events("261010", [{"id": "FUTURE-misfiled", "time": "2026-12-24T09:00", "title": "FUTURE"}])
    before = contents(home.root)
    pages = [owner.read(path) for path in owner.every_page()]
    pages.append(owner.post("/preview", text="What about the kayak, and the hush?"))
    assert not re.findall(r".{0,80}(?:FUTURE|A-SECRET|WISTFUL|HUSH)", "".join(pages))
    assert [owner.http.get(path).status_code for path in ("/life/2026-10-15", "/life/2026-11")] == [404, 404]
    assert contents(home.root) == before
    assert "WISTFUL" in owner.read("/life/2026-10-13?diary=open")


def test_stored_text_stays_text_under_a_strict_policy(owner, lived, home):
    for name in ("SOUL", "USER", "MEMORY"):
        home.put(f"openclaw/{name}.md", f"{MARKUP} (due 2026-10-15)")
    home.put("openclaw/IDENTITY.md", "Name: <script>x</script>")
    home.put("openclaw/memory/between-us.md", MARKUP)
    home.put("openclaw/memory/reflections/2026-09.md", MARKUP)
    home.put("openclaw/lore/a.md", f"## {MARKUP}\n\n- keys: {MARKUP}\n- {MARKUP}: x\n\n{MARKUP}")
    home.put(
        "openclaw/memory/imported-chats/2026-10.md", f"## {MARKUP}\n\n### 2026-10-01 10:00 · {MARKUP}\n\nMiso {MARKUP}"
    )
    home.put_day("2026-10-13", f"## 09:00 · <script> · <script>\n\n{MARKUP}")
    home.happen(MARKUP, title=MARKUP, location=MARKUP, importance=5, react={"feeling": MARKUP, "action": MARKUP})
    lived.talk(MARKUP, MARKUP)

    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    more = ["/life/2026-10-13?diary=open", f"/notes?q={MARKUP}", owner.link("/conversations", "Miso ")]
    for path in (*owner.every_page(), *more):
        parser.feed(owner.read(path))
        assert (
            owner.http.get(path).headers["content-security-policy"].startswith("default-src 'none'; style-src 'self';")
        )
    assert not [name for name, attributes in tags if name == "script" or "style" in attributes]
    addresses = [each[name] for _, each in tags for name in ("src", "href", "action") if name in each]
    assert all(re.match("/(?!/)|#", address) for address in addresses)
    assert "&lt;script&gt;alert(1)" in owner.read(more[-1])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_bare_character_and_odd_addresses_get_a_page(home, serve_pages, language):
    home.put("inner-life.toml", f'language = "{language}"')
    owner = Owner(serve_pages())
    for path in ("/", "/notes", "/conversations", "/life", "/life/story", "/character", "/lore", "/preview", "/health"):
        assert f'<html lang="{language}">' in owner.read(path + "?page=-²&month=../..&only=x&done=x")
    for path in (
        "/notes/x",
        "/notes/memory:..:..",
        "/conversations/chat:..~..:..",
        "/conversations/x/delete/all",
        "/lore/x",
    ):
        assert "done=gone" in str(owner.http.get(path).url)
    for path in ("/life/0001-01-01", "/life/9999-12-31", "/life/x", "/character/edit/memory", "/picture", "/x"):
        assert owner.http.get(path).status_code == 404, path


def test_each_of_many_characters_has_its_own_pages(home, serve_pages):
    home.put("wren/openclaw/SOUL.md", "You are Wren.")
    home.put("小 鸥/openclaw/SOUL.md", "你是小鸥。")
    home.put("小 鸥/inner-life.toml", 'language = "zh"')
    home.put("broken/inner-life.toml", "=")
    owner = Owner(serve_pages(ManyCharacters(home.workspace, {}, clock=Clock(ZONE, lambda: home.now))))
    assert '<html lang="en">' in owner.read("/")
    base = owner.link("/", "小鸥")
    assert "已保存" in owner.post(f"{base}notes/new", owner.form(f"{base}notes/new"), text="爱喝茶")
    assert [path.parts[-3] for path in home.traces("爱喝茶") if path.suffix == ".md"] == ["小 鸥"]
    assert "爱喝茶" not in owner.read(owner.link("/c/wren", "What it knows"))
    assert [owner.http.get(path).status_code for path in ("/c/broken/", "/c/nobody/", "/notes")] == [500, 404, 404]


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for a browser is a script")
def test_the_browser_is_given_a_key_that_works_once(lived, home, start, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.new" && mv "{opened}.new" "{opened}"\n', encoding="utf-8")
    browser.chmod(0o700)
    printed = start("open", *home.flags, env={"BROWSER": str(browser)})
    while not opened.exists():
        time.sleep(0.02)
    given = opened.read_text("utf-8").strip()
    assert printed.startswith("http://127.0.0.1:")
    assert [httpx2.get(link, trust_env=False).status_code for link in (given, given, printed, printed)] == [
        303,
        401,
        303,
        303,
    ]


def test_the_http_server_has_the_pages_under_a_lasting_key(lived, home, start):
    serve = ["serve", *home.flags, "--transport", "http", "--port", "0", "--no-token"]
    said = start(*serve, lines=3)
    key = Path(said.partition("the key that is in ")[2]).read_text("utf-8")
    assert key not in said

    def status(said, path):
        return httpx2.get(re.search("http://[^/]+", said)[0] + path, trust_env=False).status_code

    assert (status(said, "/"), status(said, f"/?key={key}"), status(start(*serve), f"/?key={key}")) == (401, 303, 303)
    assert status(start(*serve, "--audience", "guest"), f"/?key={key}") != 303


def test_open_refuses_what_it_cannot_show(home):
    assert "no character" in run("open", "--no-browser", status=1).stderr
    home.put("openclaw/SOUL.md", "Soul")
    assert "for the owner" in home.run("open", "--audience", "guest", status=1).stderr
    assert "leave out" in home.run("open", "--example", status=1).stderr


@pytest.mark.parametrize(("language", "name", "note"), [("en", "Wren", "Pickle"), ("zh", "小鸥", "泡菜")])
def test_the_example_opens_and_leaves_nothing(start, scratch_user, tmp_path, language, name, note):
    link = start("open", "--example", "--no-browser", "--language", language, env={"TMPDIR": str(tmp_path)})
    with httpx2.Client(follow_redirects=True, trust_env=False) as http:
        today = http.get(link).text
    assert f">{name}</h1>" in today and note in today
    assert not contents(scratch_user)


def test_health_tries_a_connected_host(owner, home):
    home.run("connect", "claude-code")
    page = owner.read("/health")
    assert "claude-code: its server answers" in page and "its hook has never run" in page


def test_a_server_over_stdio_loads_none_of_this(home):
    modules = home.run("serve", env={"PYTHONPROFILEIMPORTTIME": "1"}, fresh=True).stderr
    assert "server.mcp.app" in modules and not re.findall(r"jinja2|server\.web|server\.jobs", modules)
