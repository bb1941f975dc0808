"""Ranked search over any dated text, on a disposable SQLite cache."""
