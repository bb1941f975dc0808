"""What ten years of life cost the hook, `wake_up`, `world_brief` and `recall`. Medians, taking turns in one run."""

import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import anyio
from corpus import keyword, make_character, prose, question
from mcp import Client
from measure import COMMAND, Report, ours, scratch, timed

ROUNDS = 40
# The most that the hook may take, as multiples of `python -c pass`.
HOOK_TARGET = 12
BRIEFING_TARGET = 20
# With years still to index, nobody should wait longer than this for a turn.
NO_CACHE_SECONDS = 1
# The persona is too long for one briefing. The rest of it, and of the events, follows on the next turns.
TURNS_FOR_THE_REST = 2
EVERY_TOOLSET = ("--toolsets", "diary,life,persona,world,memory")


def run_timed(*words: str, payload: dict[str, str] | None = None) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run(words, input=json.dumps(payload).encode(), capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000, done.stdout


def hook(workspace: Path, conversation: str, message: str = "") -> tuple[float, bytes]:
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": conversation, "cwd": str(workspace)}
    return run_timed(COMMAND, "hook", *EVERY_TOOLSET, payload=payload | {"prompt": message})


def time_the_hook(workspace: Path, times: dict[str, list[float]], dice: random.Random) -> None:
    paste = prose(dice, 1_000_000)
    for number in range(ROUNDS):
        times["python -c pass"].append(run_timed(sys.executable, "-c", "pass")[0])
        elapsed, output = hook(workspace, f"{number}")
        assert b"Your soul" in output
        times["hook, briefing"].append(elapsed)
        for _ in range(TURNS_FOR_THE_REST):
            hook(workspace, f"{number}")
        for measure, conversation, message, expected in (
            ("hook, no news", f"{number}", "", None),
            ("hook, small talk", f"{number}", "Good morning! How are you?", None),
            ("hook, a question", f"{number}", question(dice), b""),
            ("hook, a recollection", f"{number}", f"Tell me of {something_lived(workspace, dice)}", b"comes to mind"),
            ("hook, a pasted megabyte", f"{number}", paste, b""),
            ("hook, briefing and a question", f"other {number}", question(dice), b"Your soul"),
        ):
            elapsed, output = hook(workspace, conversation, message)
            if expected is None:
                assert not output, output
            if expected is None or expected in output:
                times[measure].append(elapsed)
    assert all(len(taken) > ROUNDS // 2 for taken in times.values()) and "hook, a recollection" in times


def something_lived(workspace: Path, dice: random.Random) -> str:
    day = date.today() - timedelta(days=dice.randrange(40, 3000))
    return json.loads((workspace / f".life/{day:%y%m%d}/events.json").read_bytes())["events"][0]["description"][:80]


def target_of(measure: str) -> int:
    return BRIEFING_TARGET if "briefing" in measure else HOOK_TARGET


async def compare(young: Path, old: Path, report: Report) -> None:
    times, dice = defaultdict(list), random.Random(3)
    unindexed = max(hook(old, "first", question(dice))[0] for _ in range(5))
    async with Client(ours(young, *EVERY_TOOLSET)) as one_year, Client(ours(old, *EVERY_TOOLSET)) as ten_years:
        await timed(ten_years, "recall", query="harbour")
        for _ in range(ROUNDS):
            for tool in ("wake_up", "world_brief"):
                times[f"{tool} at 1 year"].append(await timed(one_year, tool))
                times[tool].append(await timed(ten_years, tool))
            for tool in ("inner_search", "recall"):
                times[tool].append(await timed(ten_years, tool, query=keyword(dice)))
    time_the_hook(old, times, dice)

    print("\nTen years: 36,500 entries, 18,250 events and 3,650 daily notes.")
    report.row("hook, with no cache", "seconds, the slowest of five turns", unindexed / 1000, most=NO_CACHE_SECONDS)
    for measure, base, most in (
        *((measure, "python -c pass", target_of(measure)) for measure in times if measure.startswith("hook")),
        ("wake_up", "wake_up at 1 year", 2),
        ("world_brief", "world_brief at 1 year", 2),
        ("recall", "inner_search", 3),
    ):
        one, other = median(times[measure]), median(times[base])
        report.row(measure, f"{one:.1f} ms; {base} {other:.1f} ms", one / other, most=most)


if __name__ == "__main__":
    report = Report()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with scratch() as root:
        make_character(root / "young", 365, with_life=True)
        make_character(root / "old", 3650, with_life=True)
        if hasattr(os, "sync"):
            os.sync()  # Or the hook's first fsync would wait for all that was just generated.
        anyio.run(compare, root / "young", root / "old", report)
    report.finish()
