"""Where a budget is set, each result fits it, and following `next` gives everything."""

import pytest

CALLS = {
    "inner_read": ({"date": "2026-10-13", "limit": 0}, "entries", "text"),
    "inner_recent": ({"limit": 200}, "entries", "head"),
    "inner_search": ({"query": "灯笼", "limit": 50}, "hits", "snippet"),
    "inner_export": ({}, None, None),
}


@pytest.fixture(autouse=True)
def long_entries(home):
    home.put_entries("2026-10-12", *(f"{number} 灯笼" + "雾" * 200 for number in range(45)))
    home.put_entries("2026-10-13", "short", '灯笼 "quoted"\n' * 900, "🏮" * 1999, "last")


def text_of(tool, result):
    _, items, field = CALLS[tool]
    return "".join(item[field] for item in result[items]) if items else result["markdown"].replace("\n", "")


@pytest.mark.parametrize("flags", [{"budget": 900, "language": "zh"}, {"host_budget": 11_000}], ids=str)
@pytest.mark.parametrize("tool", CALLS)
def test_a_result_fits_and_says_how_to_go_on(home, tool, flags):
    arguments, budget = CALLS[tool][0], flags.get("budget") or flags["host_budget"]
    whole = home.open().call(tool, **arguments)
    assert "next" not in whole
    client, argument, pages = home.open(**flags), "from" if tool == "inner_export" else "cursor", []
    while not pages or "next" in pages[-1]:
        answer = client.do("call_tool", tool, arguments | {argument: pages[-1]["next"] if pages else None})
        assert len(answer.content[0].text.encode()) <= budget
        pages.append(answer.structured_content)
    assert f"`{argument}`" in pages[0]["hint"]
    assert "".join(text_of(tool, page) for page in pages) == text_of(tool, whole)


@pytest.mark.parametrize("tool", CALLS)
def test_the_smallest_budget_holds_too(home, tool):
    assert len(home.open(budget=200).text(tool, **CALLS[tool][0]).encode()) <= 200


def test_a_long_query_leaves_room_for_hits_and_a_bad_cursor_is_refused(home):
    client = home.open(budget=2000)
    assert len(client.text("inner_search", query="灯笼 " * 600).encode()) <= 2000
    assert "`next`" in client.refused("inner_read", cursor="page two")
