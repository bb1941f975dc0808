"""Runs the command under Windows' `pythonw.exe`, which opens no console window and has no standard streams."""

import os
import sys

from inner_life.server.cli import main

if __name__ == "__main__":
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    sys.exit(main())
