"""A month or a year, as a reflection covers it. Pure."""

import re
from datetime import date, timedelta
from typing import NamedTuple


class Period(NamedTuple):
    year: int
    month: int = 0
    """0 for the whole year."""

    def __str__(self) -> str:
        return f"{self.year}-{self.month:02}" if self.month else str(self.year)

    @classmethod
    def parse(cls, text: str) -> "Period | None":
        """Read `2026`, `2026-10` or `2026年10月`. Return None for anything else."""
        match = re.fullmatch(r"([12]\d{3})(?:\s*年|\s*[-/.年]\s*(0?[1-9]|1[0-2])\s*月?)?", text.strip())
        return cls(int(match[1]), int(match[2] or 0)) if match else None

    @property
    def first(self) -> date:
        return date(self.year, self.month or 1, 1)

    @property
    def last(self) -> date:
        if self.month in (0, 12):
            return date(self.year, 12, 31)
        return date(self.year, self.month + 1, 1) - timedelta(days=1)

    def order(self) -> tuple[date, bool]:
        """Return a key that sorts periods by their end, and a year after its December."""
        return self.last, not self.month
