import os
import shutil
import stat
import sys
import zipfile
from contextlib import suppress

import pytest
from filelock import FileLock

from inner_life.server.backup.packing import pack
from inner_life.server.character import Character
from inner_life.server.settings import load_settings
from inner_life.storage.files.durable import LOCK_NAME
from inner_life.storage.problems import Refusal
from support import UNPRIVILEGED, Home, connected, contents, needs_links, needs_modes, run


@pytest.fixture
def backup(home, tmp_path):
    home.happen("seal")
    home.put("inner-life.toml", "window_hours = 48")
    home.put("openclaw/SOUL.md", "灵魂")
    with connected(home.server()) as client:
        client.call("inner_write", text="灯笼 lit")
        client.call("persona_remember", text="灯笼 lean")
        client.call("recall", query="灯笼")
    home.run("backup", path := tmp_path / "wren.zip")
    return path


@pytest.fixture
def new(tmp_path, exits):
    return Home(tmp_path / "new", exits)


def test_a_restored_character_has_the_same_bytes_and_answers_and_goes_on(home, backup, new):
    new.run("restore", backup)
    assert contents(new.root) == contents(home.root)
    old_client, client = home.open(), new.open()
    for tool, arguments in (("inner_export", {}), ("inner_stats", {}), ("recall", {"query": "灯笼 seal"})):
        assert client.call(tool, **arguments) == old_client.call(tool, **arguments)
    assert "already there" in new.run("restore", backup).stdout
    client.call("inner_write", text="again")
    assert client.texts() == ["灯笼 lit", "again"]
    assert len(list(new.diary.rglob("*.md"))) == 1
    if os.name == "posix":
        assert {stat.S_IMODE(path.stat().st_mode) for path in (backup, new.diary, *new.diary.rglob("*"))} == {
            0o600,
            0o700,
        }


def test_a_character_in_one_folder_moves_whole(home, tmp_path):
    home.put("SOUL.md", "At the root.")
    home.put("unrelated.txt", "Not the character's.")
    run("init", home.workspace)
    home.open(dir=None).call("inner_write", text="x")
    run("backup", "b.zip", "--workspace", home.workspace)
    assert "already there" in run("restore", "b.zip", "--workspace", home.workspace).stdout
    run("restore", "b.zip", "--workspace", tmp_path / "a/b")
    (home.workspace / "unrelated.txt").unlink()
    assert contents(tmp_path / "a/b") == contents(home.workspace)


def test_a_lost_diary_comes_back_into_its_workspace(backup, new):
    new.run("restore", backup)  # The first home's cache is still open, so Windows wouldn't delete its diary.
    new.put("unrelated.txt", "Not the character's.")
    before = contents(new.root)
    shutil.rmtree(new.diary)
    new.run("restore", backup)
    assert contents(new.root) == before


@pytest.mark.parametrize(
    "other",
    [
        "openclaw/SOUL.md",
        "openclaw/USER.md",
        "soul.md",
        "inner-life.toml",
        ".life/200101/events.json",
        ".diary/.salt",
        "../the diary/2020-01-01.md",
    ],
)
def test_a_restore_over_other_data_changes_nothing(backup, new, other):
    new.put(other, "mine")
    before = set(new.root.rglob("*")), contents(new.root)
    assert "holds other data" in new.run("restore", backup, status=1).stderr
    assert (set(new.root.rglob("*")), contents(new.root)) == before


@pytest.mark.parametrize(
    "bystander",
    [
        "README.md",
        "AGENTS.md",
        "src/notes.txt",
        "../the diary/README.md",
        "../the diary/desktop.ini",
        "openclaw/Desktop.ini",
        ".life/thumbs.db",
        ".life/._261014",
    ],
)
def test_a_restore_goes_ahead_beside_files_that_are_no_characters(home, backup, new, bystander):
    file = new.put(bystander, "mine")
    new.run("restore", backup)
    assert file.read_bytes() == b"mine"
    file.unlink()
    assert contents(new.root) == contents(home.root)


def test_a_persona_at_the_root_is_restored_beside_a_readme_but_not_beside_another(home, new, tmp_path):
    home.put("SOUL.md", "At the root.")
    home.run("backup", backup := tmp_path / "root.zip")
    new.put("README.md", "mine")
    other = new.put("openclaw/SOUL.md", "Another.")
    assert "holds other data" in new.run("restore", backup, status=1).stderr
    shutil.rmtree(other.parent)
    new.run("restore", backup)
    assert contents(new.workspace) == {"README.md": b"mine", "SOUL.md": b"At the root."}


def pack_while(home, target, progress):
    character = Character(load_settings({"workspace": str(home.workspace), "dir": str(home.diary)}))
    return pack(character, target, [], progress)


def test_a_backup_goes_on_when_a_file_is_deleted_under_it(home, backup, new):
    note = home.put("openclaw/memory/old.md", "x")
    saved = pack_while(home, backup, lambda done, total: note.unlink(missing_ok=True))
    assert f"Restored {saved.total()} files" in new.run("restore", backup).stdout
    assert contents(new.root) == contents(home.root)


def test_a_backup_goes_on_when_a_folder_is_deleted_as_it_is_listed(home, backup, new, monkeypatch):
    folder, listdir = home.put("openclaw/memory/old/a.md", "x").parent, os.listdir

    def delete_first(path):
        if path == folder:
            shutil.rmtree(folder)
        return listdir(path)

    monkeypatch.setattr(os, "listdir", delete_first)
    pack_while(home, backup, lambda done, total: None)
    new.run("restore", backup)
    assert contents(new.root) == contents(home.root)


def test_a_workspace_that_moves_away_does_not_leave_half_a_backup(home, backup):
    before = backup.read_bytes()
    with pytest.raises(Refusal):
        pack_while(home, backup, lambda done, total: done == 1 and home.workspace.rename(home.root / "moved"))
    assert (backup.read_bytes(), home.workspace.exists()) == (before, False)


def test_a_backup_takes_the_lock_even_where_no_lock_file_is_left(home, tmp_path, monkeypatch):
    home.put_entries("2026-10-01", "x")
    copy, could_write = shutil.copyfileobj, []

    def try_to_write(source, target):
        with suppress(TimeoutError), FileLock(home.diary / LOCK_NAME, timeout=0):
            could_write.append(True)
        copy(source, target)

    monkeypatch.setattr(shutil, "copyfileobj", try_to_write)
    assert pack_while(home, tmp_path / "b.zip", lambda done, total: None).total() == 1
    assert could_write == []


@needs_modes
def test_a_backup_names_the_file_that_it_cannot_write_or_read(home, backup, tmp_path):
    (folder := tmp_path / "closed").mkdir(0o500)
    assert f"{folder / 'b.zip'} can't be" in home.run("backup", folder / "b.zip", status=1, through=UNPRIVILEGED).stderr
    (home.workspace / "openclaw/SOUL.md").chmod(0)
    assert "SOUL.md: can't be read" in home.run("backup", backup, status=1, through=UNPRIVILEGED).stderr


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def flip_a_byte(path):
    rewritten(path, lambda _: None)
    path.write_bytes(path.read_bytes().replace("灵魂".encode(), "幽魂".encode()))


def claim_three_gigabytes(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("diary/large.md", "x")
        archive.getinfo("diary/large.md").file_size = 3 * 2**30


def adding(name, data=b"x"):
    return lambda path: rewritten(path, lambda members: members.update({name: data}))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "is damaged"),
        (flip_a_byte, "is damaged"),
        (lambda path: rewritten(path, lambda members: members.pop("persona/SOUL.md")), "is damaged"),
        (lambda path: rewritten(path, lambda members: members.pop("inner-life-backup.json")), "not a backup"),
        (claim_three_gigabytes, "limit of 2 GiB"),
        (adding("inner-life-backup.json", b'{"format": 2}'), "Upgrade"),
        (adding("settings/inner-life.toml", b'persona_subdir = "../out"'), "outside the workspace"),
        *(
            (adding(name), "points outside")
            for name in ("../x", "diary/../../x", "diary//x", "life/..\\x", "diary/C:/x", "settings/.bashrc")
        ),
    ],
)
def test_a_bad_archive_gets_one_line_and_changes_nothing(backup, new, spoil, message):
    spoil(backup)
    assert message in new.run("restore", backup, status=1).stderr
    assert list(new.root.rglob("*")) == [new.workspace]


@needs_modes
def test_a_restore_that_fails_half_way_is_taken_back(backup, new):
    new.workspace.chmod(0o500)
    assert "Permission denied" in new.run("restore", backup, status=1, through=UNPRIVILEGED).stderr
    assert list(new.root.rglob("*")) == [new.workspace]


def test_a_backup_replaces_only_a_backup(home, backup, tmp_path):
    (other := tmp_path / "thesis.zip").write_bytes(b"years of work")
    assert "is not a backup" in home.run("backup", other, status=1).stderr


@needs_links
def test_a_backup_skips_links_out(home, backup, tmp_path):
    (home.workspace / "openclaw/USER.md").symlink_to(home.put(tmp_path / "thesis.md", "years of work"))
    assert "USER.md: skipped, a link" in home.run("backup", backup).stderr
    with zipfile.ZipFile(backup) as archive:
        assert not [name for name in archive.namelist() if "USER" in name or "cache" in name or "lock" in name]


def test_a_backup_is_not_replaced_by_a_partial_one_or_an_export(home, backup):
    before = backup.read_bytes()
    assert "holds a diary part" in home.run("backup", backup, "--dir", "mistyped", status=1).stderr
    for target in (backup, home.workspace / "inner-life.toml", home.workspace / "MEMORY.md"):
        home.run("export", "-o", target, status=1)
    assert backup.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="Wine, like Windows and macOS, has no such file names")
def test_odd_file_names_come_back(home, backup, new):
    for name in ("Q: who?.md", "\udcfe.md", "\udcff.md"):
        home.put(f"openclaw/{name}", "odd")
    home.run("backup", backup)
    new.run("restore", backup)
    assert list(contents(new.workspace).values()).count(b"odd") == 3


@needs_modes
def test_notes_and_conversations_come_back_private_even_from_a_backup_with_no_modes(home, new, tmp_path):
    private = ["MEMORY.md", "memory/conversations/.gitignore", "memory/conversations/2026-10/a.md"]
    for name in ("SOUL.md", *private):
        home.put(f"openclaw/{name}", "x").chmod(0o666)
    home.run("backup", backup := tmp_path / "windows.zip")
    new.run("restore", backup)
    persona = new.workspace / "openclaw"
    assert {stat.S_IMODE((persona / name).stat().st_mode) for name in private} == {0o600}
    assert stat.S_IMODE((persona / "memory/conversations").stat().st_mode) == 0o700


def test_a_backup_does_not_say_whose_the_default_diary_is(backup, new):
    def add_an_owner(members):
        members["diary/.owner.json"] = members.pop("diary/.index.jsonl")

    rewritten(backup, add_an_owner)
    run("restore", backup, "--workspace", new.workspace)
    assert "灯笼 lit" in run("export", "--workspace", new.workspace).stdout
