"""Answering a host's hook: its payload, its dialect, and what we do for each event."""
