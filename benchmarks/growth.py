"""Time and memory of the long commands, at the usual size and at ten times it. POSIX only."""

import os
import subprocess
import sys
import time
from pathlib import Path

from corpus import make_character
from measure import COMMAND, Report, scratch

# A child's peak memory starts at its parent's, so a small process runs the command.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def cost(workspace: Path, *words: str) -> tuple[float, int]:
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _PEAK, COMMAND, *words], cwd=workspace)
    return time.perf_counter() - started, int(peak) // (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    report = Report()
    with scratch() as root:
        make_character(usual := root / "usual", 3650, 10)
        make_character(large := root / "large", 3650, 100)
        os.sync()
        print("\nFrom 36,500 entries to 365,000: how many times each cost grows.")
        commands = {f"export {kind}": ("export", "-o", f"out.{kind}") for kind in ("md", "json", "html")}
        for name, words in (commands | {"backup": ("backup", "out.zip"), "rebuild": ("doctor", "--fix")}).items():
            (seconds, memory), (more_seconds, more_memory) = cost(usual, *words), cost(large, *words)
            report.row(f"{name}, time", f"{seconds:.1f} s to {more_seconds:.1f} s", more_seconds / seconds, most=10)
            report.row(f"{name}, memory", f"{memory} MB to {more_memory} MB", more_memory / memory, most=10)
    report.finish()
