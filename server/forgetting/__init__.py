"""Goes through a character's files and their names, to find a text or to erase it."""
