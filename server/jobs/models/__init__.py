"""The three ways to ask a model: a URL, a command, or a host's headless mode."""
