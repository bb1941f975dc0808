"""Scores `inner_search` on a folder of question sets: the share of each question's evidence in the top 5 and 10.

Each `*.json` is a list of `{entries: [{date, text}], questions: [{query, evidence: [entry index]}]}`.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import anyio
from mcp import Client
from measure import Report, ours, scratch

from inner_life.storage.diary.format import Entry, render_day

FLOORS = {"english": {5: 0.60, 10: 0.69}, "chinese": {5: 0.88, 10: 0.92}}


async def ranks(store: dict, folder: Path) -> list[list[float]]:
    """For each question, where each piece of its evidence came."""
    days, places = defaultdict(list), []
    for entry in store["entries"]:
        minute = len(days[entry["date"]])  # A minute each, so that a hit's time tells which entry it is.
        days[entry["date"]].append(Entry(at := f"{minute // 60:02}:{minute % 60:02}", "diary", "", (), entry["text"]))
        places.append((entry["date"], at))
    folder.mkdir()
    for day, entries in days.items():
        (folder / f"{day}.md").write_text(render_day(day, entries), encoding="utf-8")
    found = []
    async with Client(ours(folder, "--dir", str(folder))) as client:
        for question in filter(lambda question: question["evidence"], store["questions"]):
            hits = (await client.call_tool("inner_search", {"query": question["query"]})).structured_content["hits"]
            rank_of = {(hit["date"], hit["at"]): rank for rank, hit in enumerate(hits)}
            found.append([rank_of.get(places[index], float("inf")) for index in question["evidence"]])
    return found


if __name__ == "__main__":
    report, files = Report(), sorted(Path(sys.argv[1]).glob("*.json"))
    print("\nRecall" if files else f"\nNo question sets in {sys.argv[1]}. Name a folder: make bench RETRIEVAL=DIR")
    with scratch() as root:
        for file in files:
            stores = enumerate(json.loads(file.read_bytes()))
            found = [each for n, store in stores for each in anyio.run(ranks, store, root / f"{file.stem}{n}")]
            for top in (5, 10):
                score = mean(mean(rank < top for rank in question) for question in found)
                floor = FLOORS.get(file.stem, {}).get(top, 0)
                report.row(f"{file.stem}, top {top}", f"{len(found)} questions: {score:.3f}", score, least=floor)
    report.finish()
