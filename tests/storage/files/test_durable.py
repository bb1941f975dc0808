"""What is acknowledged has been flushed, in an order that a power cut can't spoil."""

import errno
import os
import sys

import pytest

from inner_life.storage.files import durable
from inner_life.storage.files.database import DisposableDatabase
from inner_life.storage.files.rewriting import replace_if_unchanged
from support import needs_links, needs_modes

syncs_folders = pytest.mark.skipif(sys.platform == "win32", reason="Windows can't flush a folder")


@pytest.fixture
def flushed(monkeypatch):
    """The status of each file or folder at the moment when it was flushed."""
    statuses = []
    monkeypatch.setattr(sys, "platform", sys.platform.replace("darwin", "linux"))
    monkeypatch.setattr(os, "fsync", lambda descriptor: statuses.append(os.fstat(descriptor)))
    return statuses


def is_among(path, statuses):
    return any(os.path.samestat(each, path.stat()) and each.st_size == path.stat().st_size for each in statuses)


def test_an_entry_is_flushed_whole_before_its_receipt(home, flushed):
    client = home.open()
    for text in ("first", "second"):
        flushed.clear()
        client.call("inner_write", text=text)
        assert is_among(next(home.diary.rglob("*.md")), flushed)


@syncs_folders
def test_so_is_the_name_of_a_new_file_and_of_each_new_folder(tmp_path, flushed):
    path = tmp_path / "a/b/day.md"
    durable.make_folder(path.parent)
    durable.append_text(path, b"x", mode=0o600)
    assert [is_among(folder, flushed) for folder in path.parents[:3]] == [True] * 3


@syncs_folders
@pytest.mark.parametrize(
    "replace", [durable.replace_file, lambda path, data: replace_if_unchanged(path, b"old", data, name="notes")]
)
def test_a_replacement_is_flushed_before_it_takes_the_name_and_the_name_after(tmp_path, flushed, monkeypatch, replace):
    (path := tmp_path / "notes.md").write_bytes(b"old")
    rename = os.replace

    def checked_rename(source, target):
        assert is_among(source, flushed)
        flushed.clear()
        rename(source, target)

    monkeypatch.setattr(os, "replace", checked_rename)
    replace(path, b"newer")
    assert (path.read_bytes(), is_among(tmp_path, flushed)) == (b"newer", True)


@needs_links
@needs_modes
@pytest.mark.parametrize(
    "replace", [durable.replace_file, lambda path, data: replace_if_unchanged(path, b"old", data, name="notes")]
)
def test_a_replacement_keeps_the_link_and_the_mode(tmp_path, replace):
    (path := tmp_path / "notes.md").write_bytes(b"old")
    path.chmod(0o640)
    (link := tmp_path / "link.md").symlink_to(path)
    replace(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o640)


@pytest.mark.parametrize(("theirs", "left"), [(b"", b"old\n"), (b"theirs\n", b"old\nours\ntheirs\n")])
def test_a_failed_append_takes_back_only_its_own_bytes(tmp_path, monkeypatch, theirs, left):
    (path := tmp_path / "day.md").write_bytes(b"old\n")

    def fail(descriptor):
        with open(path, "ab") as file:
            file.write(theirs)
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(durable, "flush_to_disk", fail)
    with pytest.raises(OSError):
        durable.append_text(path, b"ours\n", mode=0o600)
    assert path.read_bytes() == left


@pytest.mark.parametrize(("failure", "falls_back"), [(None, False), (errno.ENOTSUP, True), (errno.EIO, False)])
def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, flushed, monkeypatch, failure, falls_back):
    fcntl, asked = pytest.importorskip("fcntl"), []

    def control(descriptor, command):
        asked.append(command)
        if failure:
            raise OSError(failure, os.strerror(failure))

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    with open(tmp_path / "day.md", "wb") as file:
        if failure == errno.EIO:
            with pytest.raises(OSError):
                durable.flush_to_disk(file.fileno())
        else:
            durable.flush_to_disk(file.fileno())
    assert (asked, bool(flushed)) == ([51], falls_back)


def test_so_is_sqlite(tmp_path):
    database = DisposableDatabase(tmp_path / "cache/a.sqlite3", wait_seconds=0, durable=True)
    assert database.run(lambda connection: connection.execute("PRAGMA fullfsync").fetchone()) == (1,)
    database.close()
