import pytest

from inner_life.storage.files.conflicts import copies_in, is_copy_of, original_name

MARKS = [
    ".sync-conflict-20261015-080000-ABCDEFG",
    ".sync-conflict-20261015-080000-ABCDEFG.sync-conflict-20261016-090000-HIJKLMN",
    " (Wren's conflicted copy 2026-10-15)",
    " (Wren's MacBook (2)'s conflicted copy 2026-10-15 (1))",
    " (conflicted copy 2026-10-15 080000)",
    " (阿禾 的冲突副本 2026-10-15)",
    "（阿禾的衝突複本 2026-10-15）",
    " (PC の競合コピー 2026-10-15)",
    " (In Konflikt stehende Kopie von Wren 2026-10-15)",
    " (Copie en conflit de Wren 2026-10-15)",
    " (SFConflict wren@example.org 2026-10-15-08-00-00)",
    " (Case Conflict)",
    " [conflicted]",
    "_conflict-20261015-080000",
    "-NSConflict-wren-mac14.1",
    "-冲突-阿禾_Win10",
    "_冲突文件_wren_20261015080000",
    "_STUDY_Oct-15-080000-2026_Conflict",
    "-DESKTOP-4F2K9QX",
    "-LAPTOP-4F2K9QX1-2",
    "-Wren’s MacBook Pro",
    "-阿禾的MacBook Air",
    " (case clash from 2026-10-15 080000)",
    "-safeBackup-0001",
    ".conflict1",
    " 2",
    " (1)",
    "(1)",
    " copy",
    " copy 2",
    " - Copy (2)",
    " - 副本",
    "的副本",
    " のコピー",
    " (another copy)",
]


@pytest.mark.parametrize("original", ["2026-10-14.md", "2026-10-14-trip.md", "SOUL.md", "events.json"])
def test_each_services_copy_leads_to_its_original(original):
    stem, extension = original.split(".")
    for mark in MARKS:
        name = f"{stem}{mark}.{extension}"
        assert original_name(name) == original, name
        assert is_copy_of(name, original), name


@pytest.mark.parametrize(
    "name",
    [
        "2026-10-14.md",
        "2026-10-14-trip.md",
        "2026-03-05-0930.md",
        "2026-03-05 0930.md",
        "2026-10-14-2.md",
        "2026-10-14-laptop-repair.md",
        "2026-10-14-conflict-with-Ferro.md",
        "2026-10-14 (conflict at work).md",
        "2026-10-14-和阿禾的冲突.md",
        "2026-10-14-photocopy.md",
        "memory",
        ".salt",
    ],
)
def test_a_real_note_is_no_copy(name):
    assert original_name(name) is None


def test_any_computers_name_counts_after_a_name_that_we_expect():
    for name in ("SOUL-STUDY.md", "soul-Wren-PC-2.MD", "SOUL-wrens-laptop.md"):
        assert is_copy_of(name, "SOUL.md"), name
    for name in ("soul.md", "SOUL-old.md", "SOUL-TEMPLATE.md", "SOULMATE.md", "SOULMATE 2.md", "SOUL 2.txt"):
        assert not is_copy_of(name, "SOUL.md"), name


def copies(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return copies_in(folder, files)


@pytest.mark.parametrize("name", ["noor.md.conflict2", "noor-study-safeBackup-0001.md", "noor-a-b-safeBackup-0012.md"])
def test_a_conflict_mark_needs_no_content_to_bear_it_out(tmp_path, name):
    assert is_copy_of(name, "noor.md")
    assert copies(tmp_path, {"noor.md": "One thing.", name: "Another."}) == {name: "noor.md"}
    assert list(copies(tmp_path, {name: "Another."})) == [name]


@pytest.mark.parametrize(
    ("original", "name"),
    [
        *(("Apollo.md", f"Apollo{mark}.md") for mark in (" 13", " (2)", " copy", "的副本")),
        *(("10-13.md", f"10-13-{pc}.md") for pc in ("ANN-PC", "Anns-MacBook-Pro", "MacBook-Air-2", "ThinkPad")),
    ],
)
def test_an_ambiguous_name_is_a_copy_only_if_the_content_says_so(tmp_path, original, name):
    template = "---\ntype: note\nby: me\n---\n# Notes\n\n## Facts\n\n"
    dog = f"{template}- Our dog.\n- He is nine.\n"
    assert copies(tmp_path, {name: dog}) == {}
    assert copies(tmp_path, {original: dog, name: f"{template}- A film.\n"}) == {}
    assert copies(tmp_path, {original: template, name: dog}) == {}
    for text in (dog, dog.replace("nine", "eight"), "\ufeff" + dog.replace("\n", "\r\n") + "- He snores."):
        assert copies(tmp_path, {original: dog, name: text}) == {name: original}


@pytest.mark.parametrize(
    "name",
    ["2026-10-01.md.conflict1", "2026-10-01-study-safeBackup-0001.md", "2026-10-01 (case clash from 2026-10-02).md"],
)
def test_a_diarys_day_is_read_under_such_a_name(home, name):
    home.put(home.diary / "2026-10" / name, "## 08:00\n\nOnly here.")
    assert home.open().texts("2026-10-01") == ["Only here."]
