"""What 100,000 imported messages and 2,000 lore entries cost the hook. Medians, taking turns in one run."""

import json
import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from corpus import keyword
from measure import COMMAND, Report, scratch
from presence import HOOK_TARGET, ROUNDS, run_timed

MESSAGES, ENTRIES = 100_000, 2000
FIRST_MILLISECOND, MILLISECONDS_APART = 1_700_000_000_000, 600_000


def sentence(dice: random.Random, words: int) -> str:
    return " ".join(keyword(dice) for _ in range(words))


def make_character(workspace: Path, file: Path) -> None:
    subprocess.run([COMMAND, "init", workspace, "--language", "en"], capture_output=True, check=True)
    started = time.perf_counter()
    subprocess.run([COMMAND, "import", file, "--workspace", workspace], capture_output=True, check=True)
    print(f"Imported {file.name}, {file.stat().st_size / 1e6:.0f} MB, in {time.perf_counter() - started:.1f} s.")


def write_chat(path: Path, dice: random.Random) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number in range(MESSAGES):
            sent = FIRST_MILLISECOND + number * MILLISECONDS_APART
            message = {"name": "Sam" if number % 2 else "Mara", "is_user": bool(number % 2), "send_date": sent}
            print(json.dumps(message | {"mes": sentence(dice, 30)}), file=file)
    return path


def write_lorebook(path: Path, dice: random.Random) -> Path:
    entries = [
        {"keys": [f"place{number}", f"old name {number}", f"地名{number}号"], "content": sentence(dice, 60)}
        for number in range(ENTRIES)
    ]
    path.write_text(json.dumps({"entries": entries}), encoding="utf-8")
    return path


def compare(with_chats: Path, with_lore: Path, dice: random.Random, report: Report) -> None:
    times, paste = defaultdict(list), sentence(dice, 200) * 1000

    def turn(workspace: Path, message: str) -> tuple[float, bytes]:
        payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(workspace), "prompt": message}
        return run_timed(COMMAND, "hook", payload=payload)

    for workspace in (with_chats, with_lore):
        assert turn(workspace, "Hello")[1]
    for number in range(ROUNDS):
        times["python -c pass"].append(run_timed(sys.executable, "-c", "pass")[0])
        times["hook, 100,000 messages"].append(turn(with_chats, f"What about the {sentence(dice, 3)}?")[0])
        for measure, message in (
            ("hook, 2,000 lore entries", f"Tell me of place{number}."),
            ("the same, with a pasted megabyte", f"{paste[:1_000_000]} And place{ROUNDS + number}?"),
        ):
            elapsed, output = turn(with_lore, message)
            assert b"Lore that has just come up" in output
            times[measure].append(elapsed)

    base = median(times.pop("python -c pass"))
    for measure, taken in times.items():
        most = HOOK_TARGET if measure == "hook, 100,000 messages" else float("inf")
        report.row(measure, f"{median(taken):.1f} ms; python -c pass {base:.1f} ms", median(taken) / base, most=most)


if __name__ == "__main__":
    report, dice = Report(), random.Random(5)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with scratch() as root:
        make_character(root / "chats", write_chat(root / "chat.jsonl", dice))
        make_character(root / "lore", write_lorebook(root / "lorebook.json", dice))
        compare(root / "chats", root / "lore", dice, report)
    report.finish()
