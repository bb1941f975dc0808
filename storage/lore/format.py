"""A lore file: each entry is a `## ` heading, a few settings, and its text. Pure."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from inner_life.storage.lore.entry import Logic, LoreEntry
from inner_life.storage.lore.keys import read_keys, spell_keys
from inner_life.storage.text import one_line

_HEADING_MARK = r"##(?![^ \t\u3000\n])"
_HEADING = re.compile(rf"\n{_HEADING_MARK}")
# In an entry's text, a line that looks like a heading is stored behind a backslash.
_NEEDS_ESCAPE = re.compile(rf"^(?=\\*{_HEADING_MARK})", re.MULTILINE)
_ESCAPE = re.compile(rf"^\\(?=\\*{_HEADING_MARK})", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NAME_AND_VALUE = re.compile(r"([^:：]{0,24})[:：](?:\*\*)?(.*)")
_INDENTED_ITEM = re.compile(r"[ \t]+[-*+] (.+)")
_YES, _NO = ("yes", "true", "on", "1", "是"), ("no", "false", "off", "0", "否")
_LOGICS: tuple[Logic, ...] = ("any", "all", "none", "not all")


class BadLine(NamedTuple):
    """A line among an entry's settings that is not understood."""

    number: int
    text: str


class _Setting(NamedTuple):
    field: str
    """The field of `LoreEntry` that it sets, or the logic of its second keys."""
    read: Callable[[str], Any]
    english: str
    chinese: str
    other_names: tuple[str, ...] = ()


def _read_switch(value: str) -> bool:
    if value.lower() not in _YES + _NO:
        raise ValueError(value)
    return value.lower() in _YES


_SETTINGS = (
    _Setting("keys", read_keys, "keys", "关键词", ("key", "keywords", "关键字")),
    _Setting("any", read_keys, "and any", "且含任一"),
    _Setting("all", read_keys, "and all", "且含全部"),
    _Setting("none", read_keys, "and none", "且不含"),
    _Setting("not all", read_keys, "and not all", "且不全含"),
    _Setting("additional_keys", read_keys, "additional keys", "附加关键词"),
    _Setting("exclude_keys", read_keys, "exclude keys", "排除关键词"),
    _Setting("always", _read_switch, "always", "常驻", ("constant",)),
    _Setting("portrait", _read_switch, "portrait", "角色本人"),
    _Setting("enabled", _read_switch, "enabled", "启用"),
    _Setting("off_because", str, "off because", "停用原因"),
    _Setting("priority", int, "priority", "优先级"),
    _Setting("match_case", _read_switch, "match case", "区分大小写"),
    _Setting("whole_words", _read_switch, "whole words", "全词匹配"),
    _Setting("regex_keys", _read_switch, "regex keys", "正则关键词"),
    _Setting("id", str, "id", "id"),
)
_SETTING_NAMED = {
    name: setting for setting in _SETTINGS for name in (setting.english, setting.chinese, *setting.other_names)
}


def parse(text: str) -> tuple[list[LoreEntry], list[BadLine]]:
    """Return a file's entries, and the lines that were not understood.

    Text above the first heading is an entry too, unless it is only a title and comments.
    """
    opening, *blocks = _HEADING.split("\n" + text)
    bad_lines: list[BadLine] = []
    first = _read_opening(opening, bad_lines)
    entries = [first] if first.text else []
    line_number = opening.count("\n") + 1
    for block in blocks:
        entries.append(_read_block(block, line_number, bad_lines))
        line_number += block.count("\n") + 1
    return entries, bad_lines


def split_entries(text: str) -> list[str]:
    """Return a file in pieces: what stands above the first heading, and then each entry with its heading."""
    return re.split(rf"(?m)^(?={_HEADING_MARK})", text)


def begins_an_entry(text: str) -> bool:
    return bool(re.match(_HEADING_MARK, text))


def as_markdown(entry: LoreEntry, *, in_chinese: bool) -> str:
    """Return the entry as it stands in a file, ending in a blank line."""
    heading = f"## {one_line(entry.title)}".rstrip()
    settings = "\n".join(_setting_lines(entry, in_chinese))
    text = _NEEDS_ESCAPE.sub(r"\\", entry.text)
    if _opens_like_a_setting(text):
        text = "\\" + text
    return f"{heading}\n\n{settings}\n\n{text}\n\n"


def replace_entries(text: str, replacements: Mapping[LoreEntry, LoreEntry], *, in_chinese: bool) -> str:
    """Return a file's text with some of its entries replaced by others. All else stays as it was typed."""
    opening, *blocks = _HEADING.split("\n" + text)
    pieces = [opening]
    for block in blocks:
        if new := replacements.get(_read_block(block, 0, [])):
            ending = block[len(block.rstrip()) :]
            pieces.append(as_markdown(new, in_chinese=in_chinese).rstrip() + ending)
        else:
            pieces.append("##" + block)
    return "\n".join(pieces).removeprefix("\n")


def _read_opening(opening: str, bad_lines: list[BadLine]) -> LoreEntry:
    """Read what stands above the first `## ` heading. A `# ` title there serves as its heading."""
    bare = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), opening)
    if not bare.lstrip().startswith("# "):
        return _read_block(bare, 0, bad_lines)
    above, _, block = bare.partition("#")
    return _read_block(block, above.count("\n"), bad_lines)


def _read_block(block: str, line_number: int, bad_lines: list[BadLine]) -> LoreEntry:
    """Read one entry: the rest of its heading's line, its settings, and then its text."""
    title, *lines = block.split("\n")
    fields: dict[str, Any] = {}
    follows_setting = False
    position = 0
    while position < len(lines):
        line = lines[position]
        setting, value = _setting_in(line)
        looks_like_setting = bool(_NAME_AND_VALUE.match(line))
        if line.strip() and not setting and not (looks_like_setting and follows_setting):
            break  # The text starts here.
        position += 1
        bad_line = BadLine(line_number + position, line)
        if setting and setting.read is read_keys and not value:
            items = _items_below(lines, position)
            value = ", ".join(items)
            position += len(items)
        if looks_like_setting and not (setting and _set(fields, setting, value)):
            bad_lines.append(bad_line)
        follows_setting = looks_like_setting
    return LoreEntry(title=title.strip(), text=_unescaped("\n".join(lines[position:]).strip()), **fields)


def _setting_in(line: str) -> tuple[_Setting | None, str]:
    """Return the setting that a line names, if any, and its value. Bullets, bold type and letter case don't count."""
    match = _NAME_AND_VALUE.match(line)
    if not match:
        return None, ""
    name = match[1].lower().replace("_", " ").replace("-", " ").strip(" \t*+")
    return _SETTING_NAMED.get(one_line(name)), match[2].strip()


def _items_below(lines: list[str], start: int) -> list[str]:
    """Return the items of the indented list that starts at that line, as YAML writes one."""
    items = []
    for line in lines[start:]:
        item = _INDENTED_ITEM.match(line)
        if not item or _setting_in(line)[0]:
            break
        items.append(item[1])
    return items


def _set(fields: dict[str, Any], setting: _Setting, value: str) -> bool:
    """Put a setting's value among `fields`. Return False if it is unreadable, or contradicts an earlier line."""
    try:
        read = setting.read(value)
    except ValueError:
        return False
    new = {"logic": setting.field, "second_keys": read} if setting.field in _LOGICS else {setting.field: read}
    if any(fields.get(field, wanted) != wanted for field, wanted in new.items()):
        return False
    fields.update(new)
    return True


def _unescaped(text: str) -> str:
    if text.startswith("\\") and _opens_like_a_setting(text):
        text = text[1:]
    return _ESCAPE.sub("", text)


def _opens_like_a_setting(text: str) -> bool:
    first_line = text.partition("\n")[0].lstrip("\\")
    setting, _ = _setting_in(first_line)
    return setting is not None


def _setting_lines(entry: LoreEntry, in_chinese: bool) -> Iterator[str]:
    """Yield a line for the keys, and for each other setting that differs from its default."""
    for setting in _SETTINGS:
        if setting.field in _LOGICS:
            value = entry.second_keys
            is_shown = bool(value) and setting.field == entry.logic
        else:
            value = getattr(entry, setting.field)
            is_shown = setting.field == "keys" or value != LoreEntry._field_defaults[setting.field]
        if is_shown:
            name = setting.chinese if in_chinese else setting.english
            yield f"- {name}: {_spelled(value, in_chinese)}".rstrip()


def _spelled(value: object, in_chinese: bool) -> str:
    if isinstance(value, bool):
        yes, no = ("是", "否") if in_chinese else ("yes", "no")
        return yes if value else no
    return spell_keys(value) if isinstance(value, tuple) else one_line(str(value))
