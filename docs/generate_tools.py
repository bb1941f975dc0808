"""Writes tools.md from the tools' own definitions, or with --print prints it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inner_life.schemas.publish import input_schema, output_schema
from inner_life.server.mcp.tools import ALWAYS, BY_TOOLSET
from inner_life.server.roles import may

INTRODUCTION = """\
# Tools

`make docs` generates this page.

A result has `ok: true` and the fields listed. A field marked `?` is left out when it is empty. A failure has `isError`
and the text `{"ok":false,"error":"…"}`. The text block is the same result as JSON, except for `wake_up` and
`life_context`, whose text is Markdown.

For an optional argument, `null` and `""` mean omitted. `"5"` is a number, a list may be a JSON string, and tags may be
`"a, b"`. A date is `2026-09-05`, `2026-9-5`, `2026/09/05`, `2026.9.5`, `2026年9月5日`, an ISO date-time, `today` or
`yesterday`. A `limit` over its most is lowered to it, and 0 asks for the most.
"""


def shape(schema: dict[str, Any]) -> str:
    if "items" in schema:
        return f"[{shape(schema['items'])}]"
    required, fields = schema.get("required", ()), schema.get("properties", {})
    listed = ", ".join(f"{name}{'' if name in required else '?'}{shape(field)}" for name, field in fields.items())
    return f"{{{listed}}}" if listed else ""


def rows(schema: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, field in schema["properties"].items():
        default = "required" if name in schema.get("required", ()) else field.get("default", "")
        kind = ", ".join(field.get("enum", [field["type"]]))
        yield f"| `{prefix}{name}` | {kind} | {default} | {field.get('description', '')} |"
        if "properties" in field.get("items", {}):
            yield from rows(field["items"], f"{name}[].")


def page() -> Iterator[str]:
    yield INTRODUCTION
    for title, tools in {
        "Always": ALWAYS,
        **{f"Toolset `{name}`": tools for name, tools in BY_TOOLSET.items()},
    }.items():
        yield f"## {title}\n"
        for tool in tools:
            notes = ("Reads." if tool.read_only else "Writes.") + (
                " Main audience only." if not may("shared", tool.needs) else ""
            )
            yield f"### `{tool.name}`\n\n{tool.description}\n"
            if arguments := list(rows(input_schema(tool.arguments))):
                yield "\n".join(["| Argument | Type | Default | |", "|---|---|---|---|", *arguments, ""])
            yield f"{notes} Result: `{shape(output_schema(tool.result))}`\n"


if __name__ == "__main__":
    text = "\n".join(page())
    if "--print" in sys.argv:
        print(text, end="")
    else:
        Path(__file__).with_name("tools.md").write_text(text, encoding="utf-8", newline="\n")
