"""What the commands print with `language = "zh"`."""

import html
import json
import os
import re
import socket
from datetime import UTC, datetime
from pathlib import Path

import pytest
from rich.cells import cell_len
from server.language.chinese import assert_chinese

from inner_life.server.cli.parser import COMMANDS
from support import ROOT, UNPRIVILEGED, connected, run, starting_at


def said(*words, status=0, names="", **options):
    done = run(*words, status=status, **options)
    text = done.stdout + done.stderr
    assert_chinese(text.replace(str(Path.home().parent), "/"), names=names)
    return text


@pytest.fixture
def folder(scratch_user, monkeypatch):
    said("init", "阿青", "--language", "zh")
    monkeypatch.chdir(scratch_user / "阿青")
    return Path.cwd()


@pytest.fixture
def lived(folder, home):
    with connected(home.server(workspace=str(folder), dir=None)) as session:
        session.call("inner_write", text="今天修好了相机。", kind="joy", mood="得意", tags=["手艺"])
        session.call("inner_amend", text="是罗师傅修的。")
        event = {"time": "09:00", "title": "相机修好了", "importance": 5}
        (event_id,) = session.call("world_write_day", events=[event])["ids"]
        session.call("life_react", eventId=event_id, feeling="高兴", thought="值了", action="去拍照")
        session.call("reflect_write", period="2026-09", text="忙了一个月。")
    return folder


@pytest.mark.parametrize("command", [command for command in COMMANDS if command != "hook"])
def test_help(command):
    page = said(command, "--help", "--language", "zh", names="md json html card stdio http sse all")
    first, *others = page.partition("\n\n")[0].splitlines()
    assert {len(line) - len(line.lstrip()) for line in others} <= {cell_len(first[: first.index("[")])}


def test_mistakes_on_the_command_line(folder):
    said("--help")
    for words in (["飞"], ["import"], ["doctor", "--飞"], ["export", "--format", "纸"], ["serve", "--port", "八"]):
        said(*words, status=1, names="int")
    said("doctor", "--toolsets", "飞", status=1)
    said("doctor", "--budget", status=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("timezone = “上海”", "英文引号"), ("timezone：上海", "英文等号"), ("[[", "语法有误"), ("dir = 'a' 'b'", "多余")],
)
def test_broken_settings(folder, line, cause):
    (folder / "inner-life.toml").write_text(f'language = "zh"\n{line}', encoding="utf-8")
    assert cause in said("doctor", status=1)


def test_settings_saved_as_gbk(folder):
    file = folder / "inner-life.toml"
    file.write_bytes(file.read_text("utf-8").encode("gbk"))
    assert "另存为 UTF-8" in said("doctor", status=1)


def test_doctor(lived):
    assert "没有发现问题" in said("doctor", "--fix", names="Asia Etc")
    (lived / ".life/261001").mkdir()
    (lived / ".life/261001/events.json").write_text('{"events": [1，2]}', encoding="utf-8")
    (lived / "openclaw/TOOLS.md").write_bytes("工具".encode("gbk"))
    (lived / "openclaw/SOUL.md").write_text("你是阿青。" * 2000, encoding="utf-8")
    report = said("doctor", "--toolsets", "persona,life", status=1)
    for words in ("缺少英文逗号", "UTF-8", "装不下", "未启用"):
        assert words in report


@pytest.mark.skipif(os.name != "posix", reason="Wine, like Windows, has no POSIX file modes")
def test_the_systems_causes(folder):
    (folder / "openclaw/SOUL.md").chmod(0)
    assert "无法读取（没有权限）" in said("doctor", status=1, through=UNPRIVILEGED)


def test_a_port_that_is_taken(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--transport", "http", "--port", taken.getsockname()[1], status=1)
    assert "无法监听" in done.stderr
    assert "Address already in use" not in done.stderr


def test_connect(folder, scratch_user):
    assert "。原文件已备份" not in said("connect", "dsh", "--workspace", folder)
    rows = said("connect").splitlines()[:-1]
    assert len({cell_len(re.match(r"\s*\S+\s+\S+\s+", row)[0]) for row in rows}) == 1
    said("doctor", status=1)  # Its hook has never run.
    said("connect", "dsh", "--remove")
    config = scratch_user / ".codex/config.toml"
    config.parent.mkdir()
    config.write_text("model = 好", encoding="utf-8")
    assert "第 1 行第 9 列" in said("connect", "codex", status=1)
    config.write_bytes("# 配置".encode("gbk"))
    assert "不是 UTF-8" in said("connect", "codex", status=1)
    config.write_text("# 配置\n", encoding="utf-8")
    assert "。原文件已备份" in said("connect", "codex", "--workspace", folder)


def test_import(scratch_user, monkeypatch):
    book = {"entries": [{"keys": ["灯塔"], "content": "灯塔早就不亮了。"}, {"keys": ["空"], "content": ""}]}
    texts = dict.fromkeys(("description", "personality", "scenario", "first_mes", "mes_example"), "{{user}}的邻居。")
    card = {"spec": "chara_card_v2", "data": {"name": "阿青", **texts, "character_book": book}}
    Path("卡.json").write_text(json.dumps(card), encoding="utf-8")
    said("import", "卡.json", "--workspace", "阿青", "--user", "小王")
    monkeypatch.chdir("阿青")
    said("context")
    message = {"name": "小王", "is_user": True, "mes": "早", "send_date": "2026-01-02T08:00:00Z"}
    Path("聊天.jsonl").write_text(f'{{"chat_metadata": {{}}}}\n{json.dumps(message)}\n', encoding="utf-8")
    assert "1 条消息" in said("import", "聊天.jsonl")
    assert "没有新内容" in said("import", "聊天.jsonl")
    said("import", "inner-life.toml", status=1)
    said("export", "--format", "card", "-o", scratch_user / "新卡.png")


def test_forget(lived):
    assert "共找到" in said("forget", "罗师傅修")
    assert "已抹去" in said("forget", "罗师傅修", "--yes")


def test_export(lived, scratch_user):
    said("export")
    said("export", "-o", scratch_user / "日记.html")
    page = (scratch_user / "日记.html").read_text("utf-8")
    assert '<html lang="zh' in page
    body = re.sub(r"(?s)<(style|script)>.*?</\1>", "", page)
    labels = re.findall(r'(?:title|placeholder|aria-label|data-words)="([^"]*)"', body)
    text = html.unescape("\n".join([*re.split("<[^>]*>", body), *labels])).replace("{count}", "1")
    assert_chinese(text)
    assert all(words in text for words in ("2026年10月14日", "星期三", "〔更正〕", "大事记", "找到 1 条"))


def test_the_pages_scripts_have_no_words_of_their_own():
    written = re.compile(r"""(?:textContent|innerText|title|value|append\(|alert\()\s*=?\s*["'`][^"'`$]*[A-Za-z]""")
    scripts = list((ROOT / "server/export").glob("*.js"))
    assert scripts
    assert not [path.name for path in scripts if written.search(path.read_text("utf-8"))]


def test_backup_and_restore(lived, scratch_user):
    assert "日记 " in said("backup", archive := scratch_user / "备份.zip")
    elsewhere = ("--workspace", scratch_user / "别处")
    assert "已恢复" in said("restore", archive, *elsewhere)
    assert "无需恢复" in said("restore", archive, *elsewhere)
    said("restore", "inner-life.toml", status=1)


def test_the_demo_finds_what_it_asks_for():
    story = run("demo", "--language", "zh", env=starting_at(datetime(2026, 12, 31, 18, tzinfo=UTC)), fresh=True).stdout
    assert "reflect 2026：" in story  # The reflections are due on this night.
    names = "evt review reconcile narrate reflect"
    assert_chinese(story.replace(" (noted", "(noted"), names=names)  # A note's raw mark.
    assert "阿禾教我扎灯笼" in story.partition("是谁教我扎灯笼的？\n")[2].splitlines()[0]
    now, before = story.partition("姐姐在哪儿工作？\n")[2].splitlines()[:2]
    assert now.endswith("成都工作了。")
    assert before.endswith("洛阳工作。（已过时）")
    assert "小螃蟹" in story.partition("# 你想起来的事")[2]
