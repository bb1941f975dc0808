"""Timing and reporting, shared by the benchmarks."""

import os
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import which
from typing import Any

from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parent.parent
COMMAND = which("inner-life", path=sysconfig.get_path("scripts"))


@contextmanager
def scratch() -> Iterator[Path]:
    """Make a temporary folder inside the checkout, since /tmp may be memory, where fsync is free."""
    with tempfile.TemporaryDirectory(dir=ROOT / ".venv") as folder:
        os.environ["XDG_STATE_HOME"] = folder
        yield Path(folder)


def ours(workspace: Path, *flags: str) -> StdioServerParameters:
    arguments = ["serve", "--workspace", str(workspace), *flags]
    return StdioServerParameters(command=COMMAND, args=arguments, env={"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"]})


async def timed(client: Client, tool: str, **arguments: Any) -> float:
    """Call a tool, and return how many milliseconds it took."""
    started = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return (time.perf_counter() - started) * 1000


class Report:
    def __init__(self) -> None:
        self.missed: list[str] = []

    def row(self, name: str, details: str, figure: float, *, least: float = 0, most: float = float("inf")) -> None:
        """Print a figure beside its target, and remember it if the target was missed."""
        target = ""
        if least:
            target = f"at least {least}"
        elif most < float("inf"):
            target = f"at most {most}"
        met = least <= figure <= most
        if not met:
            self.missed.append(name)
        print(f"  {name:<40}{details:<44}{figure:>9.2f}  {target}{'' if met else '  MISSED'}", flush=True)

    def finish(self) -> None:
        raise SystemExit(f"Missed: {', '.join(self.missed)}" if self.missed else 0)
