"""launchd, on macOS. An entry is a launch agent, which runs in the user's session and so can read the keychain."""

import os
import plistlib
import sys
from pathlib import Path

from inner_life.server.scheduling.entry import ScheduleEntry, require_success, run_tool
from inner_life.storage.files.durable import make_folder, replace_file

# launchd refuses a file that others can write to.
_AGENT_MODE = 0o644


class Launchd:
    title = "launchd"

    def render(self, entry: ScheduleEntry) -> str:
        agent = {
            "Label": entry.name,
            "ProgramArguments": entry.command,
            # Unlike StartInterval, this runs on waking if the Mac slept through its time.
            "StartCalendarInterval": {"Minute": entry.minute},
            "StandardOutPath": str(entry.log),
            "StandardErrorPath": str(entry.log),
        }
        return plistlib.dumps(agent).decode()

    def install(self, entry: ScheduleEntry) -> None:
        self.remove(entry.name)
        path = _agent_file(entry.name)
        make_folder(path.parent)
        replace_file(path, self.render(entry).encode(), _AGENT_MODE)
        require_success(run_tool(["launchctl", "bootstrap", _session(), str(path)]))

    def remove(self, name: str) -> bool:
        path = _agent_file(name)
        if not path.exists():
            return False
        run_tool(["launchctl", "bootout", f"{_session()}/{name}"])  # It fails for an agent that isn't loaded.
        path.unlink()
        return True


def _agent_file(name: str) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"


def _session() -> str:
    assert sys.platform != "win32"
    return f"gui/{os.getuid()}"
