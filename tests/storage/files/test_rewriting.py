import os
import sys
import threading

import pytest

from inner_life.storage.files import linux, rewriting
from inner_life.storage.files.rewriting import FileChanged, remove_if_unchanged, replace_if_unchanged, retry_if_changed

replaces_open_files = pytest.mark.skipif(sys.platform == "win32", reason="Windows can't replace an open file")


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes" / "MEMORY.md"
    path.parent.mkdir()
    path.write_bytes(b"- old\n")
    return path


def correct(path):
    before = path.read_bytes()
    replace_if_unchanged(path, before, before.replace(b"old", b"new"), name=path.name)


def append(path, line):
    with open(path, "ab") as file:
        file.write(line)


def just_before_the_rename(monkeypatch, edit):
    real = os.replace

    def replace(source, target):
        monkeypatch.setattr(os, "replace", real)
        edit()
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize("before", [b"- odd\n", b"", None])
def test_a_file_that_is_not_what_was_read_stays(notes, before):
    with pytest.raises(FileChanged) as refusal:
        replace_if_unchanged(notes, before, b"- new\n", name="MEMORY.md")
    assert refusal.value.kind == "conflict"
    assert notes.read_bytes() == b"- old\n"
    assert os.listdir(notes.parent) == ["MEMORY.md"]


def test_a_file_is_made_replaced_and_removed_and_does_not_return(tmp_path):
    path = tmp_path / "new.md"
    replace_if_unchanged(path, None, b"old", name="new.md")
    correct(path)
    with pytest.raises(FileChanged):
        remove_if_unchanged(path, b"old", name="new.md")
    remove_if_unchanged(path, b"new", name="new.md")
    with pytest.raises(FileChanged):
        replace_if_unchanged(path, b"new", b"newer", name="new.md")
    assert not path.exists()


@replaces_open_files
def test_a_line_typed_after_the_last_check_is_carried_over(notes, monkeypatch):
    just_before_the_rename(monkeypatch, lambda: append(notes, b"- typed\n"))
    correct(notes)
    assert notes.read_bytes() == b"- new\n- typed\n"


@replaces_open_files
def test_a_save_after_the_last_check_is_put_back_and_a_retry_keeps_both(notes, monkeypatch):
    just_before_the_rename(monkeypatch, lambda: notes.write_bytes(b"- typed\n- old\n"))
    retry_if_changed(lambda: correct(notes))
    assert notes.read_bytes() == b"- typed\n- new\n"


def test_a_file_that_is_held_open_for_typing_is_left_alone(notes, monkeypatch):
    if not linux.is_on_local_disk(notes):
        pytest.skip("only Linux tells, of a local disk")
    monkeypatch.setattr(rewriting, "_WAIT_FOR_WRITER_SECONDS", 0)
    with open(notes, "ab") as file:
        with pytest.raises(FileChanged):
            correct(notes)
        file.write(b"- typed\n")
    assert notes.read_bytes() == b"- old\n- typed\n"


def test_no_line_is_lost_to_a_stream_of_rewrites(notes, scale):
    if not linux.is_on_local_disk(notes):
        pytest.skip("only Linux tells, of a local disk")
    lines = [b"- typed %d\n" % number for number in range(scale(200, 5000))]

    def type_lines():
        for line in lines:
            append(notes, line)
            threading.Event().wait(0.002)

    typist = threading.Thread(target=type_lines)
    typist.start()
    while typist.is_alive():
        try:
            correct(notes)
        except FileChanged:
            continue
    assert set(lines) <= set(notes.read_bytes().splitlines(keepends=True))
