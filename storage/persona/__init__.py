"""The persona: OpenClaw's Markdown files."""
