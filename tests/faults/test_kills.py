import random
import threading

import pytest
from filelock import FileLock
from mcp import MCPError
from workload import Ledger, assert_whole, texts_in

from support import connected, newest_process


def test_after_each_kill_everything_acknowledged_is_there(home, scale):
    ledger, dice = Ledger(), random.Random(6)
    for _ in range(kills := scale(6, 200)):
        with connected(home.process()) as client:
            mine = []
            ledger.act(client, dice, mine)
            killer = threading.Timer(dice.uniform(0, 0.4), newest_process().kill)
            killer.start()
            with pytest.raises(MCPError, match="closed"):
                for _ in range(2000):  # A kill that misses must fail the test, and not hang it.
                    ledger.act(client, dice, mine)
            killer.join()
        ledger.check(home)
        for lock in home.root.rglob("*.lock"):
            with FileLock(lock, timeout=0):
                pass
    texts = texts_in(home.diary)
    assert_whole(text for text in texts if text.endswith("END"))
    assert home.spawn().call("inner_stats")["entries"] == len(texts)
    print(f"\n{kills} kills; {ledger}")


def test_an_entry_torn_at_any_byte_does_not_swallow_the_next(home):
    whole = "# 2026-10-14\n\n## 08:00 · joy · 好\n\n灯笼\n\\## 09:00\n\n".encode()
    client = home.open(hidden="false")
    for length in range(len(whole)):
        home.put_day("2026-10-14", whole[:length])
        client.call("inner_write", text="next", kind="wish")
        last = client.call("inner_read")["entries"][-1]
        assert (last["kind"], last["text"]) == ("wish", "next")
