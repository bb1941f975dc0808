"""Records what a release offers and stores, using nothing but its command.

TZ=UTC faketime "2026-10-14 04:00" python tests/released/record.py /path/to/its/inner-life tests/data/released/COMMIT

The files in `inputs/` are invented. Commit 1e21ebb had no import, marks or reflections, so its record has none.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import copytree, ignore_patterns

import anyio
from mcp import Client, StdioServerParameters

INPUTS = Path(__file__).parent.absolute() / "inputs"
WRITES = [
    ("inner_write", {"text": "灯笼 lit.\n## 09:00 is no header", "kind": "joy", "mood": "glad", "tags": ["港", "fog"]}),
    ("inner_amend", {"text": "Two lanterns.", "reason": "counted again"}),
    (
        "world_write_day",
        {
            "date": "2026-10-06",
            "worldSummary": "Fog until noon.",
            "events": [{"time": "08:15", "title": "A seal", "actors": ["Ferro", "阿禾"], "importance": 2}],
        },
    ),
    ("life_react", {"eventId": "evt-261006-001", "feeling": "amused", "action": "Name it"}),
    ("persona_remember", {"text": "They keep bees.", "where": "memory"}),
    ("persona_remember", {"text": "The ferry was late.\n\nIt often is."}),
    ("persona_remember", {"text": "They are allergic to walnuts.", "pin": True, "cues": ["baking", "坚果"]}),
    ("persona_remember", {"text": "Their interview at the museum.", "due": "2026-10-20"}),
    ("persona_remember", {"text": "Their birthday.", "yearly": "03-14"}),
    ("persona_remember", {"text": "她妈妈的生日。", "yearly": "lunar 08-15"}),
    ("reflect_write", {"period": "2025", "text": "The year of the new lamp."}),
    ("reflect_write", {"period": "2026-09", "text": "九月, a month of mending nets."}),
]
OUTDATED, CURRENT = "They live in Leeds.", "They live in Whitby."
READS = [
    ("inner_export", {}),
    ("inner_search", {"query": "灯笼"}),
    ("persona_read", {"section": "soul"}),
    ("persona_read", {"section": "memory"}),
    ("persona_read", {"section": "daily"}),
]


def output(command, *words):
    return subprocess.check_output([command, *map(str, words)], encoding="utf-8")


def flags_in(help_text):
    """Return each flag of a command's help, with its choices if it has any."""
    listed = re.findall(r"^  (-.*?)(?:  |$)", help_text, re.MULTILINE)
    return {
        flag: sorted(re.findall(r"[\w-]+", choices))
        for line in listed
        for flag, choices in re.findall(r"(?<![\w-])(--?[a-z][\w-]*)(?: \{(.*?)\})?", line)
    }


def defaults_in(doctors_report):
    """Return each setting's default, or None where that depends on the machine."""
    shown = re.findall(r"^  (\w+) +(.*)  \(default\)$", doctors_report, re.MULTILINE)
    return {name: None if name in ("workspace", "dir", "timezone") else value for name, value in shown}


async def use(command, workspace):
    server = StdioServerParameters(command=command, args=["serve", "--workspace", str(workspace)], env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        receipts = [await call(tool, arguments) for tool, arguments in WRITES]
        outdated = await call("persona_remember", {"text": OUTDATED, "where": "memory"})
        await call("persona_remember", {"text": CURRENT, "where": "memory", "replaces": outdated["ref"]})
        tools = (await client.list_tools()).tools
        return {
            "tools": {tool.name: {"input": tool.input_schema, "output": tool.output_schema} for tool in tools},
            "resources": [str(each.uri) for each in (await client.list_resources()).resources],
            "prompts": [each.name for each in (await client.list_prompts()).prompts],
            "answers": [[tool, arguments, await call(tool, arguments)] for tool, arguments in READS],
            "written": receipts[0]["date"],
        }


def record(command, target):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, XDG_STATE_HOME=scratch)
        os.chdir(scratch)
        workspace = Path(scratch, "mara")
        settings = ["--workspace", workspace, "--timezone", "Asia/Shanghai", "--max-bytes", 900]
        output(command, "import", INPUTS / "card.json", "--user", "Sam", *settings)
        for name in ("lorebook.json", "tavern-chat.jsonl", "conversations.json"):
            output(command, "import", INPUTS / name, "--workspace", workspace)
        copytree(INPUTS / "typed", workspace / "openclaw", dirs_exist_ok=True)
        surface = anyio.run(use, command, workspace)
        commands = re.findall(r"^  ([a-z]+) ", output(command, "--help"), re.MULTILINE)
        surface["commands"] = {name: flags_in(output(command, name, "--help")) for name in commands}
        surface["settings"] = defaults_in(output(command, "doctor"))
        card = Path(scratch, "card.json")
        output(command, "export", "--format", "card", "-o", card, "--workspace", workspace)
        surface["card"] = json.loads(card.read_bytes())
        # The diary's own .gitignore would keep it out of the repository.
        copytree(workspace, target / "character", ignore=ignore_patterns(".cache", "*.lock", ".gitignore"))
        output(command, "backup", target / "backup.zip", "--workspace", workspace)
    (target / "surface.json").write_text(json.dumps(surface, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), Path(sys.argv[2]).absolute())
