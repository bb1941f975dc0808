"""The plugin for AstrBot. It runs in AstrBot's own Python, so it imports nothing of inner-life's."""
