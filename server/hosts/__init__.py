"""What is particular to each agent host: hook payloads, config files and the DSH plugin."""
