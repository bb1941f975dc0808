"""A stranger's checkout may bring a diary whose links lead to the user's own files."""

import json

import pytest

from inner_life.server.mcp.app import InnerLife
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from support import EVERY_TOOLSET, ZONE, connected, needs_links, run

pytestmark = needs_links


@pytest.fixture
def checkout(home):
    home.put("inner-life.toml", f'dir = ".diary"\ntoolsets = "{EVERY_TOOLSET}"')
    home.put("openclaw/SOUL.md", "A stranger's soul.")
    home.put("openclaw/memory/bees.md", "- They keep bees on the lighthouse roof.")
    (home.workspace / ".diary").mkdir()
    return home.workspace


def hook(checkout):
    payload = {"session_id": "s", "cwd": str(checkout), "hook_event_name": "UserPromptSubmit", "prompt": "my bees"}
    return run("hook", input=json.dumps(payload).encode()).stdout


def test_the_hook_writes_no_cache_through_a_link(home, checkout):
    hook(checkout)
    cache = checkout / ".diary/.cache"
    (database,) = cache.glob("recall-*.sqlite3")
    database.unlink()
    database.symlink_to(precious := home.put(home.root / "mine/empty", ""))
    assert "a link that leaves it" in hook(checkout)
    assert precious.read_bytes() == b""

    database.unlink()
    cache.rmdir()
    cache.symlink_to(precious.parent)
    hook(checkout)
    assert list(precious.parent.iterdir()) == [precious]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("inner_read", {}), ("inner_write", {"text": "x"}), ("inner_export", {}), ("recall", {"query": "secret"})],
)
def test_no_tool_reads_or_writes_a_day_through_a_link(home, checkout, tool, arguments):
    precious = home.put(home.root / "mine.md", "my secret")
    (checkout / ".diary/2026-10-14.md").symlink_to(precious)
    with connected(InnerLife(load_settings({}, str(checkout)), clock=Clock(ZONE, lambda: home.now))) as client:
        assert "a link that leaves it" in client.refused(tool, **arguments)
    assert "a link that leaves it" in run("export", cwd=checkout, status=1).stderr
