"""A copy of the example character, moved to the present."""

import re
import shutil
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from inner_life.examples import client
from inner_life.server.language import spoken

_LAST_EXAMPLE_DAY = date(2026, 10, 6)
_EVENING = 18
_EXAMPLES = {"en": "wren", "zh": "xiaoou"}


class Example(NamedTuple):
    workspace: Path
    today: date
    """In the time zone that its settings name."""


def copy_example(folder: Path) -> Example:
    """Put a copy of the spoken language's example in `folder`. It is evening there."""
    zone = _zone_where_it_is_evening()
    today = datetime.now(zone).date()
    workspace = folder / _EXAMPLES[spoken()]
    _copy_to_the_present(Path(client.__file__).with_name(workspace.name), workspace, today)
    with (workspace / "inner-life.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'timezone = "{zone.key}"\n')
    return Example(workspace, today)


def _zone_where_it_is_evening() -> ZoneInfo:
    """Return a zone in which the character's morning has always happened."""
    hours_behind_utc = (datetime.now(UTC).hour - _EVENING) % 24
    if hours_behind_utc >= 12:
        hours_behind_utc -= 24
    return ZoneInfo(f"Etc/GMT{hours_behind_utc:+d}")


def _copy_to_the_present(example: Path, workspace: Path, today: date) -> None:
    """Copy an example character, with the dates of its days moved so that the last one is today."""

    def moved(text: str) -> str:
        def shift(match: re.Match[str]) -> str:
            return f"{date.fromisoformat(f'20{match[0]}') + (today - _LAST_EXAMPLE_DAY):%y%m%d}"

        return re.sub(r"\b\d{6}\b", shift, text)

    shutil.copytree(
        example, workspace, ignore=shutil.ignore_patterns(".diary", "[0-9]*"), copy_function=shutil.copyfile
    )
    for file in example.glob(".life/*/events.json"):
        copy = workspace / moved(file.relative_to(example).as_posix())
        copy.parent.mkdir()
        copy.write_text(moved(file.read_text(encoding="utf-8")), encoding="utf-8")
