"""Scores what comes to mind, on the sets that `recall.py` describes: entries as daily notes, questions as messages.

Each message goes through the hook's own code, in a conversation that has had its briefing and nothing else. Small talk
is a message a line, in the file named after the set in `small_talk/`, or in the folder that a second argument names.
The lists there are model-labelled.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from measure import Report, scratch

from inner_life.server.caller import Caller
from inner_life.server.character import Character
from inner_life.server.operations.turn import Turn, take_turn
from inner_life.server.settings import HOOK_BUDGET, load_settings
from inner_life.storage.text import one_line

LEAST_WITH_EVIDENCE = {"english": 0.5, "chinese": 0.8}
# With spare room, the briefing would give old notes in advance, and those wouldn't come to mind.
SMALL_BRIEFING = 300
MOST_FOR_SMALL_TALK = 0.1


def as_note(entry: dict) -> str:
    return one_line(entry["text"])


def make_character(store: dict, workspace: Path) -> Character:
    days = defaultdict(list)
    for entry in store["entries"]:
        days[entry["date"]].append(f"- {as_note(entry)}\n")
    (folder := workspace / "openclaw/memory").mkdir(parents=True)
    for day, notes in days.items():
        (folder / f"{day}.md").write_text("".join(notes), encoding="utf-8")
    flags = {"workspace": str(workspace), "dir": str(workspace / ".diary"), "toolsets": "persona,memory"}
    return Character(load_settings(flags))


def turn(character: Character, message: str, *, afresh: bool = False) -> str:
    budget = SMALL_BRIEFING if afresh else HOOK_BUDGET
    return take_turn(Caller(character, "main"), Turn("bench", budget, message, afresh=afresh))


def recollections(character: Character, message: str) -> Iterator[tuple[str, str]]:
    """Yield the date and the text of each recollection that the model is given, without its follow-ups."""
    turn(character, "", afresh=True)
    for line in turn(character, message).splitlines():
        if line.startswith("- "):
            head, _, text = line.partition(", a note: ")
            yield head.removesuffix(")")[-len("2026-10-14") :], text.strip("…")


def has_evidence(character: Character, question: dict, entries: list[dict]) -> bool:
    evidence = [entries[index] for index in question["evidence"]]
    return any(
        entry["date"] == day and text in as_note(entry)
        for day, text in recollections(character, question["query"])
        for entry in evidence
    )


def score(name: str, stores: list[dict], small_talk: list[str], report: Report) -> None:
    answered, disturbed = [], []
    with scratch() as root:
        for number, store in enumerate(stores):
            character = make_character(store, root / str(number))
            character.diary.make_folder_for_caches()
            character.recall_index.catch_up()  # The hook would take several turns.
            answered += [
                has_evidence(character, each, store["entries"]) for each in store["questions"] if each["evidence"]
            ]
            disturbed += [any(recollections(character, message)) for message in small_talk]
    details = f"{len(answered)} questions: {mean(answered):.3f}"
    report.row(f"{name}, some evidence", details, mean(answered), least=LEAST_WITH_EVIDENCE.get(name, 0))
    if disturbed:
        details = f"{len(small_talk)} messages: {mean(disturbed):.3f}, model-labelled"
        report.row(f"{name}, anything for small talk", details, mean(disturbed), most=MOST_FOR_SMALL_TALK)


if __name__ == "__main__":
    report, files = Report(), sorted(Path(sys.argv[1]).glob("*.json"))
    lists = Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).with_name("small_talk")
    print("\nRecollections" if files else f"\nNo question sets in {sys.argv[1]}.")
    for file in files:
        listed = lists / f"{file.stem}.txt"
        messages = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
        score(file.stem, json.loads(file.read_bytes()), messages, report)
    report.finish()
