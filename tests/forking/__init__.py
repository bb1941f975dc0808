"""Starts the command cheaply, by forking a process that has already imported it.

Most of a command's time goes to imports. So `command_line` gives the words for `stand_in.py`, a tiny program that
hands its arguments, environment, folder and streams to `warm.py`. That forks, and runs the command's real `main` in the
child. Each run is still a process of its own, and shares no state with any other. NO_FORKING=1 turns this off.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from functools import cache
from itertools import cycle
from pathlib import Path

COMMAND = shutil.which("inner-life", path=sysconfig.get_path("scripts"))
# Without root's right to ignore permissions. Every fork runs so.
UNPRIVILEGED = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.name == "posix" and not os.geteuid() else []
)
_HERE = Path(__file__).parent
# macOS has fork, but its system libraries may crash after one.
_CAN_FORK = sys.platform == "linux" and not os.environ.get("NO_FORKING")
# Forks share a hash seed. Hooks take turns between two, so that a digest that depends on a set's order still shows.
_hook_pools = cycle(["hook-1", "hook-2"])


def _read_at_start(environment):
    """Return the variables that Python or the system reads only when a process starts."""
    return {name: value for name, value in environment.items() if name.startswith(("PYTHON", "LC_", "LANG", "LD_"))}


_USUAL_START = _read_at_start(os.environ)


def command_line(words, environment, *, now=None, through=(), fresh=False):
    """Return the words that run `inner-life WORDS`, with its clock stopped at `now` if that is given.

    Where a fork could differ, it gets a new interpreter: with `fresh`, under a wrapper (`through`), or in a new locale.
    """
    words = [str(word) for word in words]
    moment = now.isoformat() if now else ""
    if _CAN_FORK and not fresh and _can_be_forked_under(through) and _read_at_start(environment) == _USUAL_START:
        pool = next(_hook_pools) if words[:1] == ["hook"] else "any"
        stand_in = [sys.executable, "-I", "-S", str(_HERE / "stand_in.py"), _warm_process(pool)]
        return [*through, *stand_in, moment, COMMAND, *words]
    if now:
        return [*through, sys.executable, str(_HERE.parent / "moved_clock.py"), moment, *words]
    return [*through, COMMAND, *words]


def _can_be_forked_under(wrapper):
    """Return whether a wrapper only drops root's rights, or limits memory, which the stand-in hands on."""
    return all(word in ("prlimit", *UNPRIVILEGED) or str(word).startswith("--as=") for word in wrapper)


@cache
def _warm_process(pool):
    """Start a warm process that lasts as long as this one, and return the path of its socket."""
    folder = tempfile.mkdtemp(prefix="warm-", dir="/tmp")  # A socket's path must be short.
    address = os.path.join(folder, "socket")
    usual = {name: value for name, value in os.environ.items() if name not in _read_at_start(os.environ)}
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address)
        listener.listen()
        process = subprocess.Popen(
            [*UNPRIVILEGED, sys.executable, _HERE / "warm.py", str(listener.fileno()), pool.partition("-")[0]],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=usual | _USUAL_START,
            cwd=folder,
        )
    atexit.register(shutil.rmtree, folder)
    atexit.register(process.communicate)  # It ends when its input is closed.
    return address
