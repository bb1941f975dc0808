import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from inner_life.server.cli.parser import COMMANDS
from inner_life.server.settings.keys import KEYS
from support import ROOT, contents, run, starting_at


def test_help_version_and_the_manual_cover_every_command_and_setting():
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    assert run("--version").stdout.startswith("inner-life 0.")
    assert "is not a command" in run("dance", status=1).stderr
    for command in COMMANDS:
        assert command in run("--help").stdout
        assert run(command, "--help").stdout.startswith(f"usage: inner-life {command}")
        assert f"| `{command}" in manual
    assert [key.name for key in KEYS if f"| `{key.name}`" not in manual] == []


def test_the_demo_shows_the_whole_loop_even_on_a_console_that_is_not_utf8(scratch_user):
    environment = {"PYTHONIOENCODING": "cp1252", "INNER_LIFE_AUDIENCE": "shared"}
    shown = run("demo", env=environment | starting_at(), fresh=True).stdout
    for text in (
        "A seal on the slipway",
        "1 before, 0 now",
        "relieved",
        "life, 2 days ago",
        "diary, today",
        "memory, undated",
        "Their sister now lives in Bristol.",
        "Leeds. (outdated)",
        "What comes to mind",
    ):
        assert text in shown
    assert contents(scratch_user) == {}

    night, morning = shown.partition("9. The night")[2].split("10. The morning after")
    assert "2 notes, 1 plan" in night
    assert "failed" not in night
    for text in ("Pickle is their dog", "driving test", "Good luck today", "The loft window is patched"):
        assert text in morning
    assert shown.endswith(" open --example`.\n")


def test_data_is_utf8_on_any_console(home):
    home.put("openclaw/SOUL.md", "灯笼")
    home.put_entries("2026-01-01", "灯笼")
    for command in ("context", "export"):
        assert "灯笼" in home.run(command, env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "No problems" in home.run("doctor", env={"PYTHONIOENCODING": "cp1252"}).stdout


def test_init_makes_a_healthy_character_and_overwrites_nothing(home, scratch_user):
    home.put(scratch_user / ".dsh/inner-life/.salt", "x")
    shown = run("init", "新 one", "--name", "阿禾", "--timezone", "Asia/Tokyo").stdout
    assert "delete the `dir` line" in shown
    folder = scratch_user / "新 one"
    report = run("doctor", cwd=folder).stdout
    assert all(text in report for text in ("Asia/Tokyo", "diary,life,persona,world,memory", str(folder / ".diary")))
    briefing = run("context", cwd=folder).stdout
    assert "You are 阿禾." in briefing
    assert "world_brief" in briefing
    before = contents(folder)
    run("init", folder, "--name", "Other")
    assert contents(folder) == before


def test_init_does_not_shadow_an_openclaw_workspace(home):
    home.put("SOUL.md", "The real one.")
    run("init", home.workspace)
    assert "The real one." in home.run("context").stdout


def test_doctor_reports_cuts_and_misfiled_events(home):
    home.put("openclaw/SOUL.md", "x" * 20_000)
    home.put("openclaw/HEARTBEAT.md", "# Nothing")
    report = home.run("doctor").stdout
    assert "HEARTBEAT.md: skipped, idle" in report
    assert "9,500 bytes: SOUL.md" in report
    home.put_events("260101", [{"id": "a", "time": "2026-06-01 08:00", "title": "t"}])
    assert "filed too far from its time to be delivered. Move it to 260601" in home.run("doctor", status=1).stdout


def test_a_secret_erased_by_hand_leaves_no_trace_after_fix(home, tmp_path):
    client = home.spawn()
    client.call("inner_write", text="keep this; zanzibar")
    client.call("persona_remember", text="zanzibar")
    assert len(client.snippets("zanzibar", "recall")) == 2
    client.call("wake_up")
    home.put(home.diary / ".0a0a.inner-life-tmp", "zanzibar")
    for path in home.root.rglob("*.md"):
        path.write_bytes(path.read_bytes().replace(b"zanzibar", b""))

    def traces():
        return [path for path in tmp_path.rglob("*") if path.is_file() and b"zanzib" in path.read_bytes()]

    assert len(traces()) == 4
    home.run("doctor", "--fix")
    assert traces() == []
    assert client.snippets("keep zanzibar", "recall") == ["keep this;"]
    assert traces() == []


def test_export(home):
    home.put_day("2026-01-01", "## 08:00 · joy · glad · #a\n\n\\## 09:00 not a header")
    home.put_entries("2026-01-02", "灯笼")
    assert home.run("export").stdout == home.open().call("inner_export")["markdown"]
    home.run("export", "--to", "2026/1/1", "-o", target := home.root / "out.json")
    entry = {
        "date": "2026-01-01",
        "at": "08:00",
        "kind": "joy",
        "mood": "glad",
        "tags": ["a"],
        "text": "## 09:00 not a header",
    }
    assert json.loads(target.read_bytes()) == {"entries": [entry]}
    assert json.loads(home.run("export", "--format", "json", "--from", "2030-01-01").stdout) == {"entries": []}
    assert "own files" in home.run("export", "-o", home.diary / "2026-01/2026-01-01.md", status=1).stderr
    assert "shared audience" in home.run("export", "--audience", "shared", status=1).stderr


@pytest.mark.parametrize("refusals", [2, 99])
def test_windows_refusing_a_replace_and_ignoring_modes(home, monkeypatch, refusals):
    path, replace, left = home.happen("seal"), os.replace, iter(range(refusals))
    before = path.read_bytes()

    def reluctant(*paths):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", reluctant)
    monkeypatch.setattr(os, "chmod", lambda *_, **__: None)
    client = home.open()
    if refusals == 2:
        client.call("life_react", eventId="seal", feeling="glad")
        client.call("inner_write", text="kept")
        assert (b"glad" in path.read_bytes(), client.texts()) == (True, ["kept"])
    else:
        assert "close any program that holds the file" in client.refused("life_react", eventId="seal", feeling="glad")
        assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_the_wheel_holds_every_file(tmp_path):
    source, packages = tmp_path / "source", ("server", "schemas", "storage", "examples")
    for name in packages:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {f"inner_life/{name}" for name in contents(source) if name.startswith(packages)}
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
