"""What ten years of life cost the hook, `wake_up`, `world_brief` and `recall`. Medians, taking turns in one run."""

import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import anyio
from corpus import keyword, make_character
from mcp import Client
from measure import COMMAND, Report, ours, scratch, timed

ROUNDS = 40


def run_timed(*words: str, payload: dict[str, str] | None = None) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run(words, input=json.dumps(payload).encode(), capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000, done.stdout


async def compare(young: Path, old: Path, report: Report) -> None:
    times, dice = defaultdict(list), random.Random(3)
    for number in range(ROUNDS):
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": str(number), "cwd": str(old)}
        times["python -c pass"].append(run_timed(sys.executable, "-c", "pass")[0])
        for measure, speaks in (("hook, briefing", True), ("hook, no news", False)):
            elapsed, output = run_timed(COMMAND, "hook", payload=payload)
            assert bool(output) == speaks
            times[measure].append(elapsed)

    flags = ("--toolsets", "diary,life,persona,world,memory")
    async with Client(ours(young, *flags)) as one_year, Client(ours(old, *flags)) as ten_years:
        await timed(ten_years, "recall", query="harbour")
        for _ in range(ROUNDS):
            for tool in ("wake_up", "world_brief"):
                times[f"{tool} at 1 year"].append(await timed(one_year, tool))
                times[tool].append(await timed(ten_years, tool))
            for tool in ("inner_search", "recall"):
                times[tool].append(await timed(ten_years, tool, query=keyword(dice)))

    print("\nTen years: 36,500 entries, 18,250 events and 3,650 daily notes.")
    for measure, base, most in (
        ("hook, briefing", "python -c pass", 8),
        ("hook, no news", "python -c pass", 8),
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
        anyio.run(compare, root / "young", root / "old", report)
    report.finish()
