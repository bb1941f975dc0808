"""The simulated life: one `events.json` a day."""
