"""What a backup holds, and how large it may be."""

FORMAT = 1
PARTS = ("diary", "life", "persona", "settings")
"""The folders in the zip."""
MANIFEST = "inner-life-backup.json"
MAX_BYTES = 2 * 1024**3
MAX_FILES = 200_000
