import json
import random
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Barrier

from hand_editor import HandEditor, Insistent
from workload import Ledger, assert_whole, entry_text, texts_in


def test_processes_and_a_hand_editor_on_the_same_files_lose_nothing(home, scale):
    processes, calls = scale((4, 800), (8, 10_000))
    ledger, together = Ledger(), Barrier(processes)

    def work(seed, client):
        dice, mine = random.Random(seed), []
        together.wait()
        client.call("inner_write", text=entry_text(f"first{seed}"))  # All race to make the salt.
        for _ in range(calls // processes):
            ledger.act(client, dice, mine)

    editor = HandEditor(home)
    clients = [Insistent(home.spawn("--index-limit", "100000")) for _ in range(processes)]
    with ThreadPoolExecutor(processes + 1) as pool, ExitStack() as finishing:
        finishing.callback(editor.stop)
        editing = pool.submit(editor.edit_until_stopped, ledger)
        workers = [pool.submit(work, *each) for each in enumerate(clients)]
        while not ledger.entries and not workers[0].done():
            time.sleep(0.05)
        home.run("backup", backup := home.root / "during.zip")
        for worker in workers:
            worker.result()

    editing.result()
    ledger.check(home)
    editor.check()
    refusals = sum(client.refusals for client in clients)
    print(f"\n{processes} processes, {calls} calls, {refusals} refused and repeated; {ledger}; {editor}")
    assert_whole(texts := texts_in(home.diary))
    assert len(texts) == len(ledger.entries) + processes == clients[0].call("inner_stats")["entries"]
    assert len([json.loads(row) for row in (home.diary / ".index.jsonl").read_bytes().splitlines()]) == len(texts)
    pages = list(home.diary.rglob("*.md"))
    assert len(pages) == len({page.name for page in pages}), "A second salt would give a day a second file."
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(home.root / "during")
    assert_whole(saved := texts_in(home.root / "during/diary"))
    assert saved


def test_one_server_with_many_calls_in_flight(home):
    client, ledger = home.spawn(), Ledger()

    def work(seed):
        dice, mine = random.Random(seed), []
        for _ in range(40):
            ledger.act(client, dice, mine)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    ledger.check(home)
    assert client.call("inner_stats")["entries"] == len(ledger.entries)
