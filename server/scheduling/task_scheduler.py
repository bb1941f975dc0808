"""Task Scheduler, on Windows. An entry is a task, which is defined in XML."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from inner_life.server.scheduling.entry import ScheduleEntry, require_success, run_tool

# By default a task doesn't start on battery, stops on unplugging, and skips a run that it slept through.
_TASK = """\
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT1H</Interval></Repetition>
      <StartBoundary>2020-01-01T00:{minute:02}:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler:
    title = "Task Scheduler"

    def render(self, entry: ScheduleEntry) -> str:
        program, *arguments = entry.command
        line = subprocess.list2cmdline(arguments)
        return _TASK.format(minute=entry.minute, program=escape(program), arguments=escape(line))

    def install(self, entry: ScheduleEntry) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "task.xml"
            path.write_text('<?xml version="1.0" encoding="UTF-16"?>\n' + self.render(entry), encoding="utf-16")
            require_success(run_tool(["schtasks", "/Create", "/F", "/TN", entry.name, "/XML", str(path)]))

    def remove(self, name: str) -> bool:
        if run_tool(["schtasks", "/Query", "/TN", name]).returncode:
            return False
        require_success(run_tool(["schtasks", "/Delete", "/F", "/TN", name]))
        return True
