"""The diary: append-only Markdown, one file a day."""
