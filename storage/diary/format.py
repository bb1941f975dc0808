"""A day's Markdown, to entries and back. Pure."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from inner_life.storage.clock import date_in_name
from inner_life.storage.lazy import lazy_pattern
from inner_life.storage.text import byte_size, first_bytes, one_line, tidy

KINDS = ("diary", "mood", "wish", "thought", "joy", "sad", "note", "amend")
CORRECTION = "〔correction〕"
MAX_LABEL_CHARACTERS = 20
MAX_TAGS = 8
_HEAD_CHARACTERS = 60

# `8:40`, `08：40:15` or `9:05 pm`.
_TIME = r"(?:[01]?[0-9]|2[0-3])[:：][0-5][0-9](?::[0-5][0-9])?(?![0-9])(?:[ \t]?[AaPp][Mm]\b)?"
# `## 08:40 · diary · sleepy · #fog`, or the plugin's older `**08:40**（sleepy）`.
_HEADER = lazy_pattern(
    rf"^(?:##[ \t]+(?P<time>{_TIME})|\*\*[ \t]*(?P<older_time>{_TIME})[ \t]*\*\*)(?P<rest>.*)", re.MULTILINE
)
_OLDER_MOOD = lazy_pattern(r"[ \t]*+(?:（([^（）]*)）|\(([^()]*)\)|[（(]([^）)]*)[）)])")

# A body line that we or the plugin could take for a header is stored behind one more backslash than it had.
_LINE_START = r"(?:^|(?<=[\u2028\u2029]))"  # The plugin's JavaScript also starts a line after these two.
_HEADER_LIKE = r"(?=\\*+(?:##[ \t]|\*\*\s*+\d{1,2}[:：]\d\d(?::\d\d)?\s*+(?:[AaPp][Mm]\s*+)?\*\*))"
_NEEDS_ESCAPE = lazy_pattern(_LINE_START + _HEADER_LIKE, re.MULTILINE)
_ESCAPE = lazy_pattern(_LINE_START + r"\\" + _HEADER_LIKE, re.MULTILINE)


class Entry(NamedTuple):
    at: str
    """The time of day, as HH:MM."""
    kind: str
    mood: str
    tags: tuple[str, ...]
    text: str
    unknown_kind: str = ""
    """What the header said, when that is no kind of ours and `kind` is therefore `note`."""


def parse_day(text: str, day: date) -> list[Entry]:
    """Return a day's entries. Text before the first header, other than the title, is a note at midnight."""
    headers = list(_HEADER.finditer(text))
    preamble_end, *body_ends = [*(header.start() for header in headers), len(text)]
    entries = []
    if preamble := _without_title(text[:preamble_end].strip(), day):
        entries.append(Entry(at="00:00", kind="note", mood="", tags=(), text=_unescape(preamble)))
    for header, end in zip(headers, body_ends, strict=True):
        body = _unescape(text[header.end() : end])
        if header["time"]:
            entries.append(_entry(header["time"], header["rest"], body))
        else:
            entries.append(_older_entry(header["older_time"], header["rest"], body))
    return entries


def count_headers(text: str) -> int:
    return len(_HEADER.findall(text))


def render_title(day: date) -> str:
    return f"# {day}\n\n"


def render_entry(entry: Entry) -> str:
    tags = " ".join(f"#{tag}" for tag in entry.tags)
    parts = (entry.at, entry.unknown_kind or entry.kind, entry.mood, tags)
    header = " · ".join(part for part in parts if part)
    body = _NEEDS_ESCAPE.sub(r"\\", entry.text)
    return f"## {header}\n\n{body}\n\n"


def render_day(day: date, entries: Iterable[Entry]) -> str:
    return render_title(day) + "".join(map(render_entry, entries))


def split_text(text: str, max_bytes: int) -> list[str]:
    """Return the text in pieces of at most `max_bytes`, cut between characters and trimmed, as entries are."""
    pieces = []
    start = 0
    while start < len(text):
        piece = first_bytes(text[start : start + max_bytes], max_bytes)
        start += len(piece)
        if piece.strip():
            pieces.append(piece.strip())
    return pieces


def summary(day: date, entry: Entry) -> dict[str, object]:
    """Return an entry as `.index.jsonl` and `inner_recent` list it."""
    return {
        "date": day.isoformat(),
        "kind": entry.kind,
        "mood": entry.mood,
        "tags": list(entry.tags),
        "head": one_line(entry.text, _HEAD_CHARACTERS),
        "bytes": byte_size(entry.text),
        "at": f"{day}T{entry.at}",
    }


def safe_mood(mood: str) -> str:
    """Return the mood as a header can hold it. `·` and `#` mean something there, so their wide twins stand in."""
    line = one_line(tidy(mood)).lstrip("# ")[:MAX_LABEL_CHARACTERS]
    return line.replace("·", "・").replace("#", "＃").strip()


def safe_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Return the tags as a header can hold them, without repeats."""
    safe = (safe_mood(tag).replace(" ", "-") for tag in tags)
    return tuple(dict.fromkeys(tag for tag in safe if tag))[:MAX_TAGS]


def _unescape(body: str) -> str:
    return _ESCAPE.sub("", body) if "\\" in body else body


def _without_title(preamble: str, day: date) -> str:
    first_line, _, rest = preamble.partition("\n")
    is_title = first_line.startswith("#") and date_in_name(first_line.lstrip("#").strip()) == day
    return rest.strip() if is_title else preamble


def _as_24_hours(time: str) -> str:
    hour, minute, *_ = re.findall("[0-9]+", time)
    hours = int(hour)
    if time.lower().endswith("am") and hours == 12:
        hours = 0
    elif time.lower().endswith("pm") and hours < 12:
        hours += 12
    return f"{hours:02}:{minute}"


def _entry(time: str, rest_of_header: str, body: str) -> Entry:
    """Return the entry under a header such as `## 08:40 · kind · mood · #tag #tag`, each part being optional."""
    stray_text, *labels = (part.strip() for part in rest_of_header.split("·"))
    if stray_text.lower() in KINDS:  # The dot before the kind was left out.
        labels.insert(0, stray_text)
        stray_text = ""
    kind = labels.pop(0) if labels and not labels[0].startswith("#") else "note"
    moods = []
    tags = []
    for label in labels:
        if label.startswith("#"):
            tags += [tag.strip() for tag in re.split(r"(?:^|\s)#", label) if tag.strip()]
        elif label:
            moods.append(label)
    is_known = kind.lower() in KINDS
    return Entry(
        at=_as_24_hours(time),
        kind=kind.lower() if is_known else "note",
        mood=" · ".join(moods),
        tags=tuple(tags),
        text=(stray_text + body).strip(),
        unknown_kind="" if is_known else kind,
    )


def _older_entry(time: str, rest_of_header: str, body: str) -> Entry:
    """Return the entry under a header such as `**08:40**（mood）`, whose text may begin on the same line."""
    mood = ""
    if brackets := _OLDER_MOOD.match(rest_of_header):
        mood = "".join(brackets.groups("")).strip()
        rest_of_header = rest_of_header[brackets.end() :]
    return Entry(at=_as_24_hours(time), kind="diary", mood=mood, tags=(), text=(rest_of_header + body).strip())
