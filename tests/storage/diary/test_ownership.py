"""The default diary has one owner, and every other folder that sets no `dir` has its own."""

import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from inner_life.server.default_diary import settle_diary
from inner_life.server.mcp.app import InnerLife
from inner_life.server.settings import load_settings
from inner_life.storage.clock import Clock
from support import EVERY_TOOLSET, UNPRIVILEGED, ZONE, connected, contents, needs_links, needs_modes, run

OLD = "## 09:00 · diary\n\nold heron\n\n"


@pytest.fixture
def default(home, scratch_user):
    """The plugin's diary, with one entry."""
    return home.put(scratch_user / ".dsh/inner-life/2026-10/2026-10-14.md", OLD).parent.parent


@pytest.fixture
def character(home):
    return lambda name: home.put(home.root / name / "openclaw/SOUL.md", name).parent.parent


@pytest.fixture
def start(home, exits):
    def start(folder, *, named=True):
        flags = {"toolsets": EVERY_TOOLSET, "workspace": str(folder) if named else None}
        server = InnerLife(load_settings(flags, str(folder)), clock=Clock(ZONE, lambda: home.now))
        return exits.enter_context(connected(server))

    return start


def test_only_the_first_named_character_reads_saves_or_erases_it(home, default, character, start):
    wren, june, checkout = map(character, ("wren", "june", "checkout"))
    start(wren).call("inner_write", text="new heron")
    for folder, named in ((june, True), (checkout, False), (home.workspace, False), (home.workspace, True)):
        client = start(folder, named=named)
        assert client.snippets("heron", "recall") == []
        client.call("inner_write", text=folder.name)
        assert set(client.texts()) == {folder.name}
        assert not Path(client.call("inner_find")["path"]).is_relative_to(folder)
    run("backup", "june.zip", "--workspace", june)
    with zipfile.ZipFile("june.zip") as backup:
        assert not any(b"heron" in backup.read(name) for name in backup.namelist())
    assert "diary copy" in run("forget", "heron", "--yes", "--workspace", june).stderr
    assert start(wren, named=False).texts() == ["old heron", "new heron"]
    assert list(home.workspace.iterdir()) == []


def test_until_then_an_empty_folder_uses_it_and_a_found_character_is_told(home, default, character, start):
    wren = character("wren")
    empty, found = start(home.workspace, named=False), start(wren, named=False)
    assert (empty.texts(), found.texts()) == (["old heron"], [])
    assert list(contents(wren)) == ["openclaw/SOUL.md"]
    found.call("inner_write", text="meanwhile")
    for text in (found.text("wake_up"), found.text("inner_search", query="heron")):
        assert ("inner-life diary take" in text, ".dsh" in text) == (True, False)
    assert "inner-life diary take" in run("doctor", cwd=wren).stdout

    run("diary", "take", cwd=wren)
    assert (empty.texts(), found.texts()) == ([], ["old heron", "meanwhile"])
    assert "diary take" not in found.text("wake_up")
    assert all(path.is_relative_to(default) for path in home.traces("meanwhile"))


def test_connecting_settles_it_and_only_looking_does_not(default, character, start):
    wren, june = character("wren"), character("june")
    run("connect", "dsh", "--print", "--workspace", june)
    assert "no owner yet" in run("diary", "--workspace", june).stdout
    run("connect", "dsh", cwd=wren)
    assert (start(june).texts(), start(wren, named=False).texts()) == ([], ["old heron"])


def test_a_second_character_copies_what_was_shared_and_nothing_later(default, character, start):
    wren, june = character("wren"), character("june")
    start(wren).call("inner_amend", text="only Wren's")
    second = start(june)
    second.call("inner_write", text="June's")
    assert f"{default}, belongs to" in run("doctor", "--workspace", june).stdout
    assert "Copied 1 entry" in run("diary", "copy", "--workspace", june).stdout
    assert "Copied 0 entries" in run("diary", "copy", "--workspace", june).stdout
    assert second.texts() == ["old heron", "June's"]
    assert "diary copy" not in run("doctor", "--workspace", june).stdout


def test_one_command_hands_it_over_under_running_servers(home, default, character, start):
    wren, june = character("wren"), character("june")
    first, second = start(wren), start(june)
    first.call("persona_remember", text="Wren's marzipan")
    first.call("recall", query="marzipan")
    assert "diary copy" in run("diary", "take", "--workspace", june).stdout
    assert (first.texts(), second.texts()) == ([], ["old heron"])
    assert not any(path.is_relative_to(default) for path in home.traces("marzipan"))
    run("diary", "copy", "--workspace", wren)
    assert first.texts() == ["old heron"]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_moved_workspace_keeps_its_diary_and_a_copy_or_a_successor_does_not(
    home, default, character, start, named, is_first
):
    wren = character("wren")
    start(wren if is_first else character("june"))
    start(wren, named=named).call("inner_write", text="mine")
    shutil.copytree(wren, moved := home.root / "moved")
    shutil.rmtree(wren)
    assert start(character("wren")).texts() == []
    assert "mine" in start(moved, named=named).texts()
    copy = start(shutil.copytree(moved, home.root / "copy"), named=named)
    copy.call("inner_write", text="the copy's")
    assert start(moved, named=named).texts()[-1] == "mine"
    shutil.rmtree(moved)
    assert copy.texts() == ["the copy's"]


def test_of_many_first_runs_at_once_one_wins(default, character):
    folders = [character(f"character {number}") for number in range(8)]
    settings = [load_settings({"workspace": str(folder)}) for folder in folders]
    with ThreadPoolExecutor(8) as pool:
        diaries = [each.dir for each in pool.map(settle_diary, settings)]
    assert (diaries.count(default), len(set(diaries))) == (1, 8)


def test_backups_go_to_a_new_machine_unmixed(home, default, character, start):
    for name in ("wren", "june"):
        start(character(name)).call("inner_write", text=name)
        run("backup", f"{name}.zip", "--workspace", home.root / name)
    elsewhere = {"DSH_HOME": str(home.root / "new machine")}
    for name, other in (("june", "wren"), ("wren", "june")):
        run("restore", f"{name}.zip", "--workspace", f"new {name}", env=elsewhere)
        diary = run("export", cwd=f"new {name}", env=elsewhere).stdout
        assert (name in diary, other in diary, "old heron" in diary) == (True, False, name == "wren")


@pytest.mark.parametrize("damage", [lambda _, wren: shutil.rmtree(wren / ".inner-life"), None])
def test_a_lost_key_or_a_damaged_record_opens_it_to_nobody_until_it_is_taken(default, character, start, damage):
    wren = character("wren")
    start(wren)
    if damage:
        damage(default, wren)
    else:
        (default / ".owner.json").write_bytes(b"{")
    assert (start(character("june")).texts(), start(wren).texts()) == ([], [])
    start(wren).call("inner_write", text="meanwhile")
    assert "inner-life diary take" in run("doctor", "--workspace", wren).stdout
    run("diary", "take", "--workspace", wren)
    assert start(wren).texts() == ["old heron", "meanwhile"]


@needs_links
def test_a_checkout_that_links_to_the_owners_key_neither_uses_nor_changes_it(default, character, start):
    wren, checkout = character("wren"), character("checkout")
    start(wren)
    (checkout / ".inner-life").symlink_to(wren / ".inner-life")
    client = start(checkout, named=False)
    client.call("inner_write", text="theirs")
    assert (client.texts(), start(wren).texts()) == (["theirs"], ["old heron"])


@needs_modes
@pytest.mark.parametrize("closed", ["workspace", "diary"])
def test_a_read_only_folder_is_still_read(default, character, closed):
    wren = character("wren")
    (wren if closed == "workspace" else default).chmod(0o500)
    for _ in range(2):
        assert "old heron" in run("export", "--workspace", wren, through=UNPRIVILEGED).stdout
    if closed == "workspace":
        assert "old heron" not in run("export", "--workspace", character("june")).stdout


def test_init_leaves_a_character_its_diary(default, character, start):
    start(wren := character("wren"))
    run("init", wren)
    assert start(wren).texts() == ["old heron"]
    assert "delete the `dir` line" not in run("init", "another").stdout


@needs_links
def test_a_second_character_goes_on_while_the_default_diary_is_unplugged(home, default, character, start):
    start(character("wren"))
    start(june := character("june")).call("inner_write", text="June's")
    default.rename(home.root / "away")
    default.symlink_to(home.root / "unplugged")
    assert start(june).texts() == ["June's"]
