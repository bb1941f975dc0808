"""Finds a text in each kind of file and erases it, and keeps it from being imported again."""
