"""`inner-life live` and `inner-life schedule`, as their owner runs them."""

import json
import os
import plistlib
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from inner_life.server.hosts.launch import shell_line
from inner_life.server.scheduling.entry import ScheduleEntry
from inner_life.server.scheduling.launchd import Launchd
from inner_life.server.scheduling.task_scheduler import TaskScheduler
from support import EVERY_TOOLSET, contents, starting_at

ANSWERS = {
    "narrate": {"events": [{"time": "00:00", "title": "Midnight"}]},
    "diary": {"entry": {"text": "A-NEW-ENTRY"}},
}
needs_cron = pytest.mark.skipif(sys.platform != "linux", reason="cron is the scheduler on Linux only")


@pytest.fixture
def wren(living, home):
    home.put("inner-life.toml", f'toolsets = "{EVERY_TOOLSET}"\n')
    return home


@pytest.fixture
def model(home):
    code = (
        f"import os\nprint({ {job: json.dumps(each) for job, each in ANSWERS.items()} }[os.environ['INNER_LIFE_JOB']])"
    )
    return ["--model-command", shell_line([sys.executable, str(home.put(home.root / "model.py", code))])]


@pytest.fixture
def crontab(home, monkeypatch):
    """The file behind a stand-in for `crontab`."""
    table = home.root / "table"
    script = f"""#!/bin/sh
[ "$1" = - ] && exec cat > '{table}'
[ -e '{table}' ] && exec cat '{table}'
echo "${{FAILURE:-no crontab for you}}" >&2; exit 1
"""
    home.put(home.root / "bin/crontab", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{home.root / 'bin'}:{os.environ['PATH']}")
    return table


def test_a_run_prints_a_line_for_each_job_and_doctor_tells_of_it(wren, model):
    wren.happen("seal", hours_ago=20)
    lines = wren.run("live", *model).stdout.splitlines()
    assert lines == ["narrate 2026-10-14: 1 event", "diary 2026-10-13: an entry, 0 reactions"]
    report = wren.run("doctor").stdout
    assert "last run 2026-10-14 12:00 (moments ago): 2 jobs done" in report
    assert "2 calls in the last 7 days" in report


def test_a_failed_job_fails_the_run_and_another_model_is_tried_at_once(wren, model):
    for _ in range(2):
        assert "narrate 2026-10-14 failed" in wren.run("live", "--model-command", "echo no", status=1).stdout
    assert "waits until" in wren.run("live", "--model-command", "echo no").stdout
    assert "1 event" in wren.run("live", *model).stdout


def test_a_dry_run_masks_the_diary_and_changes_nothing(wren):
    wren.happen("seal", hours_ago=20)
    wren.put_entries("2026-10-12", "AN-OLD-ENTRY")
    before = contents(wren.workspace), contents(wren.diary)
    printed = wren.run("live", "--dry-run").stdout
    assert "Gull Harbour" in printed
    assert "2026-10-12: ███" in printed
    assert "AN-OLD-ENTRY" not in printed
    assert (contents(wren.workspace), contents(wren.diary)) == before
    assert not list(wren.root.parent.rglob("runs.json"))


def test_imported_first_says_how_many_calls_that_takes(wren):
    chats = "".join(f"### 2024-03-0{day} 20:00 · Sam <!-- a{day} user -->\n\nHello\n\n" for day in (1, 2))
    wren.put("openclaw/memory/imported-chats/2024-03.md", chats)
    assert wren.run("live", "--imported", "--dry-run").stdout.startswith("Reviewing the imported chats takes 2 calls")


@pytest.mark.parametrize("line", ['model = "codex"', 'model_command = "touch ran"', 'notify = "json://127.0.0.1"'])
def test_a_workspace_cannot_name_a_model(wren, line):
    wren.put("inner-life.toml", line)
    assert "unknown key" in wren.run("live", status=1).stderr


@needs_cron
def test_schedule_keeps_other_entries_and_its_own_holds_no_secret(wren, crontab, model):
    theirs = b"# caf\xe9\nMAILTO=me\n0 5 * * * backup\n"
    crontab.write_bytes(theirs)
    flags = ["--model", "m", "--model-url", "http://127.0.0.1:1/v1?key=SECRET", "--notify", "json://127.0.0.1/SECRET"]
    for _ in range(2):
        done = wren.run("schedule", *flags, "--speak-first", env={"INNER_LIFE_MODEL_KEY": "SECRET"})
    assert crontab.read_bytes().startswith(theirs)
    assert crontab.read_bytes().count(b" live ") == 1
    assert "SECRET" not in done.stdout + done.stderr
    assert [path.stat().st_mode & 0o777 for path in wren.traces("SECRET")] == [0o600]

    wren.run("schedule", "--remove")
    assert crontab.read_bytes() == theirs
    assert not wren.traces("SECRET")


@needs_cron
def test_the_entry_works_with_no_variables_from_any_folder(wren, crontab, model):
    model[1] = f"API_KEY=100% {model[1]}"
    printed = wren.run("schedule", *model, "--print").stdout
    assert not crontab.exists()
    wren.run("schedule", *model)
    assert crontab.read_text("utf-8") == printed
    command, log = printed.split(" ", 5)[5].split(" >")  # Task Scheduler has no such redirection.
    subprocess.run(["/bin/sh", "-c", command], env=starting_at(), cwd="/", check=True)
    assert "1 event" in Path(shlex.split(log)[0]).read_text("utf-8")
    assert list(wren.workspace.glob(".life/*/events.json"))
    assert "1 job done" in wren.run("doctor").stdout


@needs_cron
def test_a_crontab_that_cannot_be_read_is_not_replaced(wren, crontab, model):
    wren.run("schedule", *model, env={"FAILURE": "Permission denied"}, status=1)
    assert not crontab.exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or make windows")
def test_the_task_runs_with_no_console(wren, model, noon_everywhere):
    task = ElementTree.fromstring(wren.run("schedule", *model, "--print").stdout)
    program, arguments = task.findtext(".//{*}Command"), task.findtext(".//{*}Arguments")
    assert program.endswith('pythonw.exe"')
    subprocess.run(f"{program} {arguments}", check=True, creationflags=subprocess.DETACHED_PROCESS)
    assert "1 job done" in wren.run("doctor").stdout


def test_launchd_and_task_scheduler_catch_up_after_sleep():
    entry = ScheduleEntry("inner-life-1", ["/a b/inner-life", "live", "--workspace", "<小> & co"], 7, Path("log"))
    agent = plistlib.loads(Launchd().render(entry).encode())
    assert (agent["ProgramArguments"], agent["StartCalendarInterval"]) == (entry.command, {"Minute": 7})
    task = ElementTree.fromstring(TaskScheduler().render(entry))
    assert task.findtext(".//{*}Arguments") == 'live --workspace "<小> & co"'
    assert task.findtext(".//{*}StartWhenAvailable") == "true"
    assert task.findtext(".//{*}DisallowStartIfOnBatteries") == "false"
