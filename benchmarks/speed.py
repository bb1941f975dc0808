"""Us, server-memory and a bare SDK server, over stdio, taking turns in one run. Medians."""

import json
import os
import random
import sys
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import anyio
import psutil
from corpus import COMMON_WORDS, keyword, make_character, prose, question
from mcp import Client, StdioServerParameters, stdio_client
from measure import ROOT, Report, ours, scratch, timed

PEER = ROOT / ".tools/peer/node_modules/@modelcontextprotocol/server-memory/dist/index.js"
BARE = StdioServerParameters(command=sys.executable, args=[str(Path(__file__).with_name("bare_server.py"))])
ROUNDS, STARTS = 100, 21
# The peer goes on collecting garbage after it has answered, on every core. That mustn't count towards our next call.
SECONDS_TO_SETTLE = 0.06
PAUSES = {"search after a 7 s pause": (7, 5), "search after a 25 s pause": (25, 3)}
FLOORS = {"write": 30, "keyword": 13, "question": 6, "search after a 7 s pause": 5, "search after a 25 s pause": 5}


def connect(server: StdioServerParameters, log) -> Client:
    return Client(stdio_client(server, errlog=log), mode="legacy")


async def compare(folder: Path, days: int, report: Report, log) -> None:
    texts, is_large = make_character(folder, days), days > 365
    rows = (
        {"type": "entity", "name": f"e{n}", "entityType": "diary", "observations": [t]} for n, t in enumerate(texts)
    )
    (folder / "peer.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    peer = StdioServerParameters(command="node", args=[str(PEER)], env={"MEMORY_FILE_PATH": str(folder / "peer.jsonl")})
    servers = {"ours": ours(folder), "peer": peer, "bare": BARE}
    times, dice = defaultdict(lambda: defaultdict(list)), random.Random(2)

    for _ in range(STARTS):
        for name, server in servers.items():
            started = time.perf_counter()
            async with connect(server, log) as client:
                await client.list_tools()
                times["start"][name].append((time.perf_counter() - started) * 1000)

    async with AsyncExitStack() as stack:
        us, them, bare = [await stack.enter_async_context(connect(server, log)) for server in servers.values()]
        first_build = await timed(us, "inner_search", query="harbour")

        async def ask_the_peer(measure: str, tool: str, **arguments) -> None:
            times[measure]["peer"].append(await timed(them, tool, **arguments))
            await anyio.sleep(SECONDS_TO_SETTLE)

        async def search(measure: str, query: str) -> None:
            times[measure]["ours"].append(await timed(us, "inner_search", query=query))
            await ask_the_peer(measure, "search_nodes", query=query)

        for number in range(ROUNDS):
            entity = {"name": f"new{number}", "entityType": "diary", "observations": [prose(dice)]}
            times["write"]["ours"].append(await timed(us, "inner_write", text=entity["observations"][0]))
            await ask_the_peer("write", "create_entities", entities=[entity])
            await search("keyword just after a write", keyword(dice))
            await search("keyword", keyword(dice))
            await search("common keyword", dice.choice(COMMON_WORDS))
            await search("question", question(dice))
            for tool in ("inner_read", "inner_recent", "inner_stats"):
                times[tool]["ours"].append(await timed(us, tool))
            times["nothing"]["bare"].append(await timed(bare, "nothing"))
        for measure, (seconds, repeats) in PAUSES.items() if is_large else ():
            for _ in range(repeats):
                await anyio.sleep(seconds)
                await search(measure, keyword(dice))
        children = sorted(psutil.Process().children(), key=lambda child: child.create_time())
        memory = dict(zip(servers, (child.memory_info().rss / 2**20 for child in children), strict=True))
        tools = (await us.list_tools()).tools

    print(f"\n{len(texts):,} entries. The first search builds the cache, in {first_build / 1000:.1f} s.")
    for measure, samples in times.items():
        medians = {name: median(values) for name, values in samples.items()}
        details = ", ".join(f"{name} {value:.1f}" for name, value in medians.items()) + " ms"
        if measure == "start":
            report.row("start, times the bare server", details, medians["ours"] / medians["bare"], most=1.15)
        elif "peer" in medians:
            floor = FLOORS.get(measure, 0) if is_large else 0
            report.row(f"{measure}, speed-up", details, medians["peer"] / medians["ours"], least=floor)
        else:
            print(f"  {measure:<40}{details}")
    details = ", ".join(f"{name} {value:.0f}" for name, value in memory.items()) + " MB"
    report.row("memory, times the bare server", details, memory["ours"] / memory["bare"], most=1.5)
    listed = [{"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema} for tool in tools]
    report.row("tool list, bytes", "", len(json.dumps(listed, separators=(",", ":"))), most=7500)


if __name__ == "__main__":
    report = Report()
    with scratch() as root, open(os.devnull, "w", encoding="utf-8") as log:
        for days in (365, 3650):
            anyio.run(compare, root / str(days), days, report, log)
    report.finish()
