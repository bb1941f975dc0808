"""What 200,000 kept messages and 5,000 notes cost the hook. Medians, taking turns in one run."""

import json
import os
import random
import subprocess
import sys
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import anyio
from corpus import prose, question
from mcp import Client
from measure import COMMAND, Report, ours, scratch
from presence import ROUNDS, run_timed

from inner_life.storage.chats.format import Message, as_markdown, chat_heading

CONVERSATIONS, MESSAGES_IN_EACH, NOTES = 4000, 50, 5000
DAYS = 3650


def make_character(workspace: Path, dice: random.Random) -> None:
    """Ten years, with a conversation on most days, and two notes in each of 2,500 daily files."""
    subprocess.run(
        [COMMAND, "init", workspace, "--language", "en", "--timezone", "UTC"], capture_output=True, check=True
    )
    memory, now = workspace / "openclaw/memory", datetime.now(UTC)
    for number in range(CONVERSATIONS):
        start = now - timedelta(days=1 + number * DAYS / CONVERSATIONS)
        text = chat_heading(f"{start:%Y-%m-%d %H:%M}", dice.randbytes(8).hex())
        for place in range(MESSAGES_IN_EACH):
            speaker, side = ("Me", "character") if place % 2 else ("User", "user")
            said = prose(dice, 150)
            text += as_markdown(
                Message(dice.randbytes(8).hex(), "", start.date(), f"{start:%H:%M}", speaker, said, side)
            )
        path = memory / f"conversations/{start:%Y-%m}/{start:%Y-%m-%d-%H%M%S}-{dice.randbytes(4).hex()}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    for number in range(NOTES // 2):
        day = now.date() - timedelta(days=number * DAYS * 2 // NOTES)
        (memory / f"{day}.md").write_text(f"- {prose(dice, 90)}\n- {prose(dice, 90)}\n", encoding="utf-8")


async def recalled(workspace: Path, query: str) -> str:
    async with Client(ours(workspace)) as client:
        return json.dumps((await client.call_tool("recall", {"query": query})).structured_content["hits"])


def compare(workspace: Path, dice: random.Random, report: Report) -> None:
    def hook(conversation: str, event: str, **fields: str) -> tuple[float, bytes]:
        payload = {"hook_event_name": event, "session_id": conversation, "cwd": str(workspace), **fields}
        return run_timed(COMMAND, "hook", payload=payload)

    anyio.run(recalled, workspace, "harbour")  # Builds the index, as the years of turns would have.
    times = defaultdict(list)
    for number in range(ROUNDS):
        times["python -c pass"].append(run_timed(sys.executable, "-c", "pass")[0])
        elapsed, output = hook(f"{number}", "UserPromptSubmit", prompt=question(dice))
        assert b"Last time" in output and b"More that you remember" in output
        times["briefing"].append(elapsed)
        for _ in range(3):
            times["reply"].append(hook(f"{number}", "Stop", last_assistant_message=prose(dice))[0])
            times["turn"].append(hook(f"{number}", "UserPromptSubmit", prompt=question(dice))[0])
    hook("last", "UserPromptSubmit", prompt="I saw a quokka.")
    assert "quokka" in anyio.run(recalled, workspace, "quokka")

    print(f"\n{CONVERSATIONS * MESSAGES_IN_EACH:,} kept messages and {NOTES:,} notes.")
    base = median(times.pop("python -c pass"))
    for measure, taken in times.items():
        details = f"{median(taken):.1f} ms; python -c pass {base:.1f} ms"
        report.row(f"hook, {measure}", details, median(taken) / base, most=20 if measure == "briefing" else 12)


if __name__ == "__main__":
    report, dice = Report(), random.Random(7)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with scratch() as root:
        make_character(root / "old", dice)
        compare(root / "old", dice, report)
    report.finish()
