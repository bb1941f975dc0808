"""Connecting to agent hosts: their config files, and the plugins that we ship. `hooks` answers them once connected."""
