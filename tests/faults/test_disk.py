import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from inner_life.storage.state.folder import state_folder
from support import UNPRIVILEGED, contents, deletes_open_files, needs_modes

WRITES = {
    "inner_write": {"text": "long " * 1500},
    "life_react": {"eventId": "seal", "feeling": "glad"},
    "world_write_day": {"events": [{"time": "00:00", "title": "Midnight"}]},
    "persona_remember": {"text": "long " * 1500, "where": "memory"},
}


def begin(client):
    client.call("inner_write", text="before")
    client.call("persona_remember", text="before", where="memory")


def assert_refused_cleanly(client, root, cause):
    before = contents(root)
    for tool, arguments in WRITES.items():
        error = client.refused(tool, **arguments)
        assert cause in error
        assert "the diary" not in error
    assert contents(root) == before
    assert client.snippets("before") == client.texts() == ["before"]
    assert "seal" in client.text("wake_up")


def assert_works_again(client):
    for tool, arguments in WRITES.items():
        client.call(tool, **arguments)
    assert client.texts() == ["before", WRITES["inner_write"]["text"].strip()]
    assert client.call("inner_stats")["entries"] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Wine has no way to mount a small disk")
def test_a_full_disk(home, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("can't make a mount namespace")
    home.happen("seal")
    shutil.copytree(home.root, tmp_path / "copy")
    mount = (
        'mount -t tmpfs -o size=1m small "$0/home" && cp -a "$0/copy/." "$0/home" && echo $$ > "$0/pid" && exec "$@"'
    )
    client = home.spawn(through=["unshare", "-rm", "sh", "-c", mount, str(tmp_path)])
    root = Path(f"/proc/{int((tmp_path / 'pid').read_text())}/root{home.root}")
    begin(client)
    with suppress(OSError):
        (root / "filler").write_bytes(bytes(2**20))
    assert_refused_cleanly(client, root, "No space left on device. Free some disk space")
    (root / "filler").unlink()
    assert_works_again(client)


@needs_modes
def test_read_only_folders(home):
    home.happen("seal")
    client = home.spawn(through=UNPRIVILEGED)
    begin(client)
    subprocess.run(["chmod", "-R", "a-w", home.root], check=True)
    assert_refused_cleanly(client, home.root, "Permission denied")
    home.run("backup", "rescued.zip", through=UNPRIVILEGED)
    subprocess.run(["chmod", "-R", "u+w", home.root], check=True)
    assert_works_again(client)


@needs_modes
def test_a_day_that_cannot_be_read_is_an_error_until_it_can(home):
    page = home.put_entries("2026-01-01", "heron")
    page.chmod(0)
    client = home.spawn(through=UNPRIVILEGED)
    assert "can't be read" in client.refused("inner_read", date="2026-01-01")
    assert "2026-01-01" in client.call("inner_stats")["problems"][0]
    page.chmod(0o600)
    assert client.texts("2026-01-01") == ["heron"]


@pytest.mark.parametrize(
    "garbage",
    [pytest.param(None, marks=deletes_open_files), b"", random.Random(1).randbytes(20_000)],
    ids=["deleted", "empty", "garbage"],
)
def test_answers_stay_right_without_caches_or_state(home, garbage):
    home.happen("seal")
    client = home.spawn()
    begin(client)
    questions = [("inner_stats", {}), ("inner_recent", {}), ("inner_read", {}), ("recall", {"query": "before seal"})]
    answers = [client.call(tool, **arguments) for tool, arguments in questions]
    client.call("wake_up")
    derived = [*home.diary.glob(".cache/*"), home.diary / ".index.jsonl", state_folder() / "conversations.sqlite3"]
    locks = list(home.root.rglob("*.lock"))
    assert len(derived) == 4
    assert len(locks) == 2 or sys.platform == "win32"  # There a lock's file goes with the lock.
    for path in derived + locks:
        path.unlink() if garbage is None else path.write_bytes(garbage)
    for server in (client, home.spawn()):
        assert [server.call(tool, **arguments) for tool, arguments in questions] == answers
        assert "seal" in server.text("wake_up")
    assert "seal" in home.hook()
    assert home.hook() == ""
    assert_works_again(client)
