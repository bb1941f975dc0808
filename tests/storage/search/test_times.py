"""Dates in a question. Today is Wednesday 14 October 2026."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inner_life.storage.search.query import Query

TODAY = date(2026, 10, 14)
NAMED = {
    "2026-10-14": ["today", "this morning", "on 14 October", "今天", "今晚"],
    "2026-10-13": ["yesterday", "last night", "Yesterday's", "昨天", "昨晚", "昨日は何をした"],
    "2026-10-12": [
        "the day before yesterday",
        "two nights ago",
        "the night before last",
        "on Monday",
        "this Monday",
        "前天",
        "周一",
        "这周一",
        "一昨日",
    ],
    "2026-10-11": [
        "three days ago",
        "3 days ago",
        "two days before yesterday",
        "大前天",
        "三天前",
        "3天以前",
        "上周日",
        "上个星期天",
    ],
    "2026-10-09": [
        "last Friday",
        "last Fri",
        "What happened Friday?",
        "Friday last week",
        "上周五",
        "上禮拜五",
        "星期五",
    ],
    "2026-10-07": ["last Wednesday", "a week ago today"],
    "2026-10-05": ["on the 5th", "本月5号", "5号做了什么"],
    "2026-09-23": ["twenty-one days ago", "二十一天前", "上个月23号", "Sept. 23", "the twenty-third of September"],
    "2026-03-05": [
        *("on 5 March", "March 5th", "the 5th of March", "Mar 5, 2026", "Thursday, 5 March 2026", "2026-03-05"),
        *("2026/3/5", "3月5日", "三月五号", "２０２６年３月５日", "今年3月5号", "二〇二六年三月五日", "3 月 5 日"),
    ],
    "2025-12-25": [
        "on 25 December",
        "十二月二十五日",
        "25 Dec last year",
        "25/12/2025",
        "12/25/2025",
        "20251225",
        "去年12月25日",
    ],
    "2026-10-06": ["a week ago yesterday"],
    "2026-10-02": ["the Friday before last"],
    "2025-03-05": ["25年3月5日"],
    "2026-03-03 2026-03-06": ["March 3-6", "3–6 March", "3rd to 6th of March 2026", "3月3号到6号", "3月3-6日"],
    "2026-05-28 2026-06-03": ["May 28 to 3 June", "May 28 - 3rd of June"],
    "2026-05-02 2026-06-03": ["May 2 to 3 June"],
    "2026-03-01 2026-03-07": ["the first week of March", "三月份第一周"],
    "2026-09-24 2026-09-30": ["the last week of September", "9月最后一周"],
    "2025-10-14": ["a year ago today", "去年今天"],
    "2024-02-29": ["on 29 February", "2月29日"],
    "2026-10-05 2026-10-11": ["last week", "上周", "上週", "上个星期", "先週"],
    "2026-09-28 2026-10-04": ["the week before last", "上上周"],
    "2026-09-27 2026-10-03": ["two weeks ago", "两周前", "半个月前"],
    "2026-10-10 2026-10-11": ["last weekend", "over the weekend", "上周末", "上个周末", "周末干了什么"],
    "2026-10-12 2026-10-14": ["this week", "since Monday", "这周", "本周"],
    "2026-10-07 2026-10-14": ["in the past week", "the last 7 days", "the other day", "最近一周", "前几天"],
    "2026-09-01 2026-09-30": ["last month", "in September", "a month ago", "2026-09", "上个月", "上個月", "九月份"],
    "2025-10-01 2025-10-31": ["last October", "October 2025", "去年十月"],
    "2026-06-01 2026-08-31": ["last summer", "this summer", "今年夏天"],
    "2025-06-01 2025-08-31": ["the summer of 2025", "去年夏天"],
    "2025-12-01 2026-02-28": ["last winter", "去年冬天"],
    "2025-01-01 2025-12-31": ["last year", "in 2025", "去年", "2025年"],
    "2026-10-15": ["tomorrow", "明天", "What will we do on Thursday?", "周四要做什么"],
    "2026-10-16": ["the day after tomorrow", "后天", "this coming Friday", "What are we doing in two days?"],
    "2026-10-16 2026-10-23": ["next Friday"],
    "2026-10-17 2026-10-18": ["What are we doing this weekend?", "周末有什么安排"],
    "2026-10-19 2026-10-25": ["next week", "下周"],
    "2026-10-23": ["下周五", "下个星期五", "Friday next week"],
    "2026-11-05": ["What is on the 5th?", "5号有什么安排"],
    "2027-03-05": ["What will I do on 5 March?", "3月5日有什么安排", "明年3月5日", "5 March next year"],
    "2030-03-05": ["5 March 2030"],
    "2020-05-03 2020-05-09": ["between 3 May and 9 May 2020", "from May 3 to May 9, 2020", "2020-05-03到2020-05-09"],
}


@pytest.mark.parametrize(("text", "days"), [(text, days) for days, texts in NAMED.items() for text in texts])
def test_the_time_that_a_phrase_names(text, days):
    query = Query(text, TODAY)
    assert [(str(first), str(last)) for first, last in query.date_ranges] == [(days[:10], days[-10:])]
    assert query.is_only_a_time


@pytest.mark.parametrize(
    "text",
    [
        *("30 February 2026", "2026-13-45", "9999 years ago", "on Fridays"),
        *("this may be", "the long march", "Black Friday", "on the 5th floor", "before 5 March", "every 5 March"),
        *("the last week of term", "my last day", "summer", "每周五", "以前天天跑步", "马上周末了"),
        *("如今天气冷了", "晚上月亮很圆", "1980年代", "3月5日之前", "03/04/2026", "7号线"),
        *("阿明天天跑步", "看一下周报", "然后天黑了", "the next week", "I built it in two days"),
    ],
)
def test_what_names_no_time(text):
    assert Query(text, TODAY).date_ranges == []


@given(st.lists(st.sampled_from([*"0139十二三年月日天周前上个半 -", "last ", " ago", "may ", " days", " to ", "0000"])))
def test_no_phrase_fails(parts):
    assert all(first <= last for first, last in Query("".join(parts), TODAY).date_ranges)


@pytest.mark.parametrize("text", ["Who cooked before September?", "九月之前谁做饭"])
def test_a_month_that_is_ruled_out_is_not_favoured(text):
    assert Query(text, TODAY).month is None


@pytest.mark.parametrize(
    "text", ["March 5 - 9.30 meeting", "room 12 - 5 March", "March 5 to 2 shops", "3月5日到12号线", "3月5日到2号楼"]
)
def test_a_number_beside_a_date_makes_no_range(text):
    assert Query(text, TODAY).date_ranges == [(date(2026, 3, 5), date(2026, 3, 5))]


def test_the_words_that_remain():
    assert Query("Who rang LAST Friday about rope?", TODAY).remaining == "who rang about rope?"


@pytest.mark.parametrize("tool", ["inner_search", "recall"])
class TestThroughTheTools:
    def test_a_date_and_filler_list_that_time_in_order(self, home, tool):
        home.put_day("2026-10-13", "## 20:00 · diary\n\nSoup.\n\n## 08:00 · diary\n\nFog.")
        home.put_entries("2026-09-01", "Yesterday was a day to do things.", "昨天发生了很多事")
        client = home.open()
        for question in ("What did I do yesterday?", "tell me what happened yesterday", "我昨天都做了些什么？"):
            assert client.snippets(question, tool) == ["Fog.", "Soup."]

    def test_a_day_may_be_translated_in_also(self, home, tool):
        home.put_entries("2026-10-13", "Туман.")
        assert home.open().snippets("что было вчера", tool, also=["yesterday"]) == ["Туман."]

    def test_an_empty_time_says_so(self, home, tool):
        home.put_entries("2026-09-01", "Yesterday was a good day.")
        result = home.open().call(tool, query="What did I do the day before yesterday?")
        assert (result["hits"], "that time" in result["hint"]) == ([], True)

    def test_that_time_comes_first_however_well_others_match(self, home, tool):
        home.put_entries("2026-10-13", "Noodles.", "A long wait, and then the ferry.")
        for back in range(2, 120):
            home.put_entries(str(TODAY - timedelta(back)), f"Ferry, ferry {back}")
        found = home.open().snippets("Was the ferry late yesterday?", tool)
        assert found[:2] == ["A long wait, and then the ferry.", "Noodles."]
        assert len(found) == 10

    def test_the_words_verbatim_are_still_found_behind_a_full_time(self, home, tool):
        home.put_entries("2026-07-01", *(f"Swim {number}" for number in range(30)))
        home.put_entries("2024-01-01", "Watched a film called Last Summer.")
        client = home.open()
        for question in ("last summer", "What did I do last summer?"):
            result = client.call(tool, query=question)
            assert [hit["date"] for hit in result["hits"]] == ["2026-07-01"] * 9 + ["2024-01-01"]
            assert "2026-06-01" in result["hint"]

    def test_a_quotation_finds_its_entry(self, home, tool):
        home.put_entries("2026-10-14", "今天很冷，灯笼没点。")
        home.put_entries("2026-09-01", "今天阿禾教我折灯笼。")
        assert home.open().snippets("今天阿禾教我折灯笼", tool)[0] == "今天阿禾教我折灯笼。"

    def test_a_long_time_does_not_bury_a_match_elsewhere(self, home, tool):
        home.put_entries("2025-07-01", *(f"Swim {number}" for number in range(30)))
        home.put_entries("2024-12-30", "A heron.")
        assert home.open().snippets("the heron last year", tool) == ["A heron."]

    def test_from_and_to_still_bind(self, home, tool):
        home.put_entries("2026-10-06", "Early.")
        home.put_entries("2026-10-10", "Late.")
        client = home.open()
        assert client.snippets("last week", tool, to="2026-10-08") == ["Early."]
        assert client.snippets("last week", tool, to="2026-01-01") == []


def test_the_rest_of_today_stays_hidden(home):
    home.happen("past")
    home.happen("coming", -1)
    home.put("openclaw/memory/2026-10-15.md", "Tomorrow's note.")
    client = home.open()
    for question in ("today", "this week", "what happened this month?", "今天"):
        assert client.snippets(question, "recall") == ["Title of past"]
    assert client.snippets("2026-10-15", "recall") == client.snippets("15 October 2026", "recall") == []


@pytest.mark.parametrize(
    ("first", "last", "phrases"),
    [
        ("2026-09-29", "2026-09-29", ["on Tuesday two weeks ago", "2 weeks ago on Tuesday"]),
        ("2026-10-02", "2026-10-02", ["two Fridays ago"]),
        ("2025-07-05", "2025-07-05", ["last year on 5 July", "in 2025 on July 5"]),
        ("2025-07-01", "2025-07-31", ["last year in July"]),
        ("2026-09-03", "2026-09-03", ["last month on the 3rd", "the 3rd of last month"]),
        ("2025-10-14", "2025-10-14", ["on this day last year"]),
        ("2026-09-01", "2026-09-10", ["in early September", "at the start of last month", "9月初", "上个月上旬"]),
        ("2026-09-11", "2026-09-20", ["mid-September", "九月中旬"]),
        ("2026-09-21", "2026-09-30", ["at the end of September", "late last month", "9月底", "上个月底"]),
        ("2026-10-03", "2026-10-03", ["我3号干嘛了"]),
    ],
)
def test_times_that_are_named_in_two_steps(first, last, phrases):
    for phrase in phrases:
        assert [tuple(map(str, period)) for period in Query(phrase, TODAY).date_ranges] == [(first, last)], phrase
