"""The catalogue against the code: complete, current, and with the same blanks to fill."""

import ast
import re
from string import Formatter

import pytest
from server.language.catalogue import FOLDER, ROOT, calls, compiled, read, sentences_in_the_code

from inner_life.server.language.problems import SENTENCES

CATALOGUE = read(FOLDER / "zh.po")
MESSAGES = [message for message in CATALOGUE if message.id]
# English, and its translation. Chinese has one form for any count.
PAIRS = [(each.id[1], each.string[0]) if each.pluralizable else (each.id, each.string) for each in MESSAGES]
ADVICE = "Run `make translations`, fill in server/language/zh.po, and run it again."


def placeholders(text):
    """A date's pattern may be split or reordered, so its fields count one by one."""
    found = set()
    for _, name, spec, conversion in Formatter().parse(text):
        if name is not None:
            found |= {(name, conversion, part) for part in re.findall("%.", spec) or [spec]}
    return found, sorted(re.findall(r"%(?:\(\w+\))?[srd]", re.sub(r"\{.*?\}", "", text)))


def test_the_catalogue_has_the_sentences_of_the_code_and_no_others():
    assert {each.id for each in MESSAGES} == {each.id for each in sentences_in_the_code() if each.id}, ADVICE


def test_every_sentence_is_translated():
    assert not [english for english, chinese in PAIRS if not chinese], ADVICE
    assert not [each.id for each in MESSAGES if each.fuzzy]
    assert [english for english, chinese in PAIRS if chinese.isascii()] == ["HH:MM"]


def test_the_compiled_catalogue_is_current():
    assert (FOLDER / "zh.mo").read_bytes() == compiled(CATALOGUE), ADVICE


def test_translations_have_the_same_placeholders():
    assert not [pair for pair in PAIRS if pair[1] and placeholders(pair[0]) != placeholders(pair[1])]


@pytest.mark.parametrize(
    ("english", "wrong"),
    [
        ("{file} is gone", "{文件} 不见了"),
        ("{file} is gone", "文件不见了"),
        ("at most {most:,}", "最多 {most}"),
        ("at {now:%H:%M}", "在 {now:%H}"),
        ("invalid %(value)r", "无效的 %(value)s"),
        ("not with %s", "不能和 %s %s 同用"),
    ],
)
def test_a_mismatched_placeholder_is_noticed(english, wrong):
    assert placeholders(english) != placeholders(wrong)


def test_translations_keep_the_names_of_tools_flags_and_files():
    def names(text):
        bare = re.sub(r"\{.*?\}|%\(\w+\)", "", text)
        return set(re.findall(r"--[a-z-]+|\b[A-Za-z]+_\w+|\b[a-z]+[A-Z]\w+|[\w-]+\.(?:md|toml|jsonl?)\b", bare, re.A))

    assert not [pair for pair in PAIRS if pair[1] and names(pair[0]) - names(pair[1])]


def test_no_sentence_is_put_together_before_it_is_looked_up():
    built = (ast.JoinedStr, ast.BinOp, ast.IfExp)
    assert not [(file, call.lineno) for file, call in calls() if isinstance(call.args[0], built)]


def test_every_kind_of_problem_has_a_sentence():
    paths = [path for package in ("storage", "server") for path in (ROOT / package).rglob("*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in paths if path.parent.name != "problems")
    assert set(re.findall(r'\bProblem\(\s*"(\w+)"', source)) <= set(SENTENCES)
    assert [kind for kind in SENTENCES if f'"{kind}"' not in source] == []
    assert set(SENTENCES.values()) <= {english for english, _ in PAIRS}


def test_the_server_takes_the_systems_causes_through_the_catalogue():
    raw = re.compile(r"storage\.problems import .*\bcause_of\b|\.strerror\b")
    assert not [path.name for path in (ROOT / "server").rglob("*.py") if raw.search(path.read_text("utf-8"))]
