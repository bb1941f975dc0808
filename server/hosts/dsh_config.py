"""Adds our plugin to DSH's `cordis.patch.yml`, and takes it out. Pure.

The file is a list of patches, and a patch may `insert` a list of rows, each of which loads a plugin:

    - insert:
        - id: inner-life
          name: /path/to/dsh-plugin.mjs
          config: {"command": "/path/to/inner-life", "args": []}

Edits are made on the lines that the parser points to. Dumping would indent the user's rows anew, and a deleted row
would take the next one's comment with it.
"""

import io
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from inner_life.server.hosts.document import ConfigText
from inner_life.server.hosts.entries import ConfigEntry
from inner_life.server.hosts.launch import NAME, PLUGINS, Command, path_of
from inner_life.server.language import tr

PLUGIN = PLUGINS / "dsh-plugin.mjs"


class _Row(NamedTuple):
    node: Any
    patch: Any
    is_alone_in_patch: bool


@dataclass
class PluginRow(ConfigEntry):
    """The row that loads our plugin."""

    settings: dict[str, Any]

    @property
    def name(self) -> str:
        return "plugin"

    def found(self, config: ConfigText) -> Any:
        row = _our_row(config.text)
        if not row:
            return None
        fields = YAML().constructor.construct_document(row.node)
        value = {"name": fields["name"], "config": fields.get("config") or {}}
        return json.loads(json.dumps(value, default=str))  # As plain values, in place of the parser's own types.

    def put(self, config: ConfigText, value: Any) -> ConfigText:
        encoded = {key: json.dumps(field, ensure_ascii=False) for key, field in value.items()}
        return config._replace(text=_updated_in_place(config.text, encoded) or _with_new_row(config.text, encoded))

    def add(self, config: ConfigText) -> ConfigText:
        # Node reads `C:` as a URL's scheme, and these characters as parts of one.
        needs_url = sys.platform == "win32" or any(character in str(PLUGIN) for character in "#?%")
        return self.put(config, {"name": PLUGIN.as_uri() if needs_url else str(PLUGIN), "config": self.settings})

    def remove(self, config: ConfigText) -> ConfigText:
        return config._replace(text=_without_our_row(config.text))

    def commands(self, value: Any) -> list[Command]:
        program = str(value["config"].get("command", NAME))
        flags = [str(word) for word in value["config"].get("args") or ()]
        return [
            Command([program, "serve", *flags]),
            Command([program, "hook", *flags], is_hook=True, plugin=path_of(value["name"])),
        ]


def _updated_in_place(text: str, encoded: dict[str, str]) -> str | None:
    """Replace the values in our row, which keeps its place and any key that the user gave it.

    Return None if there is no such row, or its values aren't each in one piece.
    """
    row = _our_row(text)
    if not row:
        return None
    nodes = {key.value: node for key, node in row.node.value if key.value in encoded}
    if len(nodes) != len(encoded) or not all(map(_is_in_one_piece, nodes.values())):
        return None
    for key, node in reversed(nodes.items()):  # From the end, so that the earlier positions stay true.
        text = text[: node.start_mark.index] + encoded[key] + text[node.end_mark.index :]
    return text


def _with_new_row(text: str, encoded: dict[str, str]) -> str:
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = _in_block_style(_without_our_row(text))
    if any(_field(row.node, "id") == NAME for row in _rows(text)):
        raise ValueError(
            tr("another row has the id inner-life, from the old plugin or a plain registration: take it out")
        )
    root = _parse(text)
    indent = " " * root.start_mark.column if root else ""
    if text and not text.endswith("\n"):
        text += line_end
    lines = ["- insert:", f"    - id: {NAME}"]
    lines += [f"      {key}: {value}" for key, value in encoded.items()]
    text += "".join(indent + line + line_end for line in lines)
    _parse(text)  # Raises if the file ended in a way that allows no further patch.
    return text


def _without_our_row(text: str) -> str:
    if _our_row(text):
        text = _in_block_style(text)
    row = _our_row(text)
    if not row:
        return text
    node = row.patch if row.is_alone_in_patch else row.node
    dash = text.rfind("-", 0, node.start_mark.index)
    start = text.rfind("\n", 0, dash) + 1
    line_end = text.find("\n", _last_value(node).end_mark.index - 1)
    rest = "" if line_end < 0 else text[line_end + 1 :]
    text = text[:start] + rest
    return text if _parse(text) else text + "[]\n"


def _last_value(node: Any) -> Any:
    """Return the last value within a node. A block's own end lies past the comments that follow it."""
    while not _is_in_one_piece(node):
        if isinstance(node, MappingNode):
            _, node = node.value[-1]
        else:
            node = node.value[-1]
    return node


def _is_in_one_piece(node: Any) -> bool:
    """Say whether it is a scalar or in brackets, and not an indented block."""
    return isinstance(node, ScalarNode) or bool(node.flow_style)


def _parse(text: str) -> Any:
    """Return the node of the list of patches, or None for an empty file."""
    try:
        root = YAML().compose(text)
    except YAMLError as error:
        raise ValueError(" ".join(str(error).split())[:200]) from None
    if root is None or (isinstance(root, ScalarNode) and not root.value):
        return None
    if not isinstance(root, SequenceNode):
        raise ValueError(tr("it should be a list"))
    return root


def _field(node: Any, name: str) -> Any:
    if isinstance(node, MappingNode):
        for key, value in node.value:
            if key.value == name:
                return value.value
    return None


def _rows(text: str) -> Iterator[_Row]:
    root = _parse(text)
    for patch in root.value if root else []:
        inserted = _field(patch, "insert")
        if isinstance(inserted, list):
            for node in inserted:
                yield _Row(node, patch, is_alone_in_patch=len(inserted) == 1)


def _our_row(text: str) -> _Row | None:
    for row in _rows(text):
        if _field(row.node, "id") == NAME and str(_field(row.node, "name")).endswith(PLUGIN.name):
            return row
    return None


def _in_block_style(text: str) -> str:
    """Rewrite a list in brackets as one with dashes, to which lines can be added."""
    root = _parse(text)
    if not root or not root.flow_style:
        return text
    if not root.value:
        return text[: root.start_mark.index] + text[root.end_mark.index :].lstrip(" \r\n")
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = sys.maxsize
    patches = yaml.load(text)
    patches.fa.set_block_style()
    stream = io.StringIO()
    yaml.dump(patches, stream)
    return stream.getvalue()
