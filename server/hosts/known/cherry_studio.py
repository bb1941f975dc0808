"""Cherry Studio. It has no hook, and keeps its servers in a database, so it is connected by a link."""

import json
from base64 import b64encode
from collections.abc import Iterator
from urllib.parse import quote

from inner_life.server.hosts.host import Host, app_settings_folder
from inner_life.server.hosts.launch import NAME
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import phrase


def _link(setup: Setup) -> Iterator[str]:
    server = setup.server(name=NAME)  # One revision doesn't take the name from the key.
    servers = json.dumps({"mcpServers": {NAME: server.fields}})
    yield "cherrystudio://mcp/install?servers=" + quote(b64encode(servers.encode()), safe="")


HOST = Host(
    name="cherry-studio",
    title="Cherry Studio",
    folder=lambda environment: app_settings_folder(environment) / "CherryStudio",
    files=lambda setup: [],
    notes=_link,
    next_step=phrase(
        "Open that link in a browser, and turn inner-life on in Cherry Studio's MCP settings and in your assistant. "
        "Then say “wake up”."
    ),
    pins_folder=True,
    opens_projects=False,
)
