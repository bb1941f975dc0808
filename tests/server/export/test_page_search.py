"""What a query finds. Each entry ends in a code, by which the tests name it."""

import pytest

DAYS = {
    "2024-12-14": "## 09:00 · diary\n\nSam’s boat, in the snow. Q1\n\n## 21:30 · thought\n\nThe same old times. Q2",
    "2025-04-02": "## 09:00 · diary\n\nJune came by. Q9",
    "2025-06-20": "## 09:00 · diary\n\nRain. Q0",
    "2025-08-03": "## 09:00 · diary\n\n阿禾的灯笼，和Sam一起看。 Q3\n\n## 10:00 · amend\n\n〔correction〕\n\nTwo. Q4",
    "2025-08-14": "## 09:00 · joy · calm · #sea\n\nThe ferry was\nlate, so Tim walked. Gulls. Q5",
    "2025-12-01": "## 09:00 · diary\n\nLate was the ferry. I thought it may be December 14 :) 灯笼 Q6",
    "2025-12-14": "## 09:00 · diary\n\nOne gull, and 1,000 stones in the market. Q7",
}
SEARCH = """query => {
    const box = document.getElementById('filter')
    box.value = query
    box.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}))
    const shown = [...document.querySelectorAll('article')].filter(article => !article.closest('[hidden]'))
    return shown.map(article => article.textContent.match(/Q(\\d)/)[1]).join('')
}"""
# Entry 4 is an amendment, and so comes with entry 3.
FOUND = {
    "dates": {
        "1267": ["December 14", "december"],
        "127": [
            "14 December",
            "Dec. 14th",
            "the 14th of Dec",
            "12月14日",
            "12月14号",
            "十二月十四日",
            "12/14",
            "14/12",
        ],
        "7": ["December 14, 2025", "14 Dec 2025", "2025年12月14日", "2025-12-14", "14.12.2025", "2025 年 12 月 14 日"],
        "3458": ["2025年8月", "August 2025", "aug 2025", "8月", "八月份", "二〇二五年八月", "2025/8", "8/2025"],
        "34": [
            "2025年8月 灯笼",
            "灯笼 2025年8月",
            "2025年8月灯笼",
            "灯笼，8月",
            "Sam August 3",
            "Sam 2025年",
            "2025-8-3 sam",
        ],
        "9": ["June", "April"],
        "0": ["June 2025", "20 June", "6月"],
        "1": ["snow December 14", "2024 Sam"],
        "": ["December 4", "2025年2月", "2月", "13月", "40/50"],
    },
    "punctuation": {
        "34": [
            "阿禾，灯笼",
            "灯笼、阿禾",
            "灯笼；阿禾。",
            "阿禾,灯笼",
            "阿禾：灯笼？",
            "“阿禾的灯笼”",
            "「阿禾的灯笼」",
        ],
        "5": ['"ferry was late"', "“Ferry was late so”", "'ferry was late'", "«was late» tim", '"gulls"', "(Tim)."],
        "56": ["ferry was late", "ferry, late", '"ferry was'],
        "6": [":)"],
        "7": ["1,000", '"gull"'],
        "": ['"late ferry"', '"ferr"', "\\", "[a-z]"],
    },
    "whole words": {
        "134": ["Sam", "sam", "SAM"],
        "5": ["Tim", "walk", "calm", "sea"],
        "57": ["gull"],
        "2": ["same"],
        "56": ["fer", "erry"],
        "6": ["may"],
    },
    "labels": {
        "6": ["thought"],
        "": ["diary", "feeling", "milestone", "correction", "amendment", "joy", "open the day"],
        "2": ["#thought", "21:30"],
        "8": ["#milestone", "sheepish", "quay"],
        "5": ["#joy", "#sea"],
    },
}


@pytest.mark.parametrize("kind", FOUND)
def test_a_query_finds_what_it_means(home, export, visit, kind):
    for day, text in DAYS.items():
        home.put_day(day, text)
    reaction = {"feeling": "sheepish", "thought": "Wet"}
    seal = {"id": "a", "time": "08:00", "title": "Seal Q8", "location": "Quay", "importance": 5, "react": reaction}
    home.put_events("250820", [seal])
    page = visit(export())
    expected = {query: found for found, queries in FOUND[kind].items() for query in queries}
    assert {query: page.evaluate(SEARCH, query) for query in expected} == expected


def test_only_what_was_found_is_marked(home, export, visit, search):
    home.put_day("2025-08-14", "## 09:00 · thought\n\nSam thought the same: the ferry was late. Late ferry.")
    page = visit(export())
    search(page, 'sam thought "ferry was late" August 14', "1 found")
    page.locator("mark").first.wait_for()
    assert page.locator("mark").all_text_contents() == ["Sam", "thought", "ferry was late"]
