"""DeepSeek Harness. Its plugin is plugins/dsh-plugin.mjs."""

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.dsh_config import PluginRow
from inner_life.server.hosts.host import Host
from inner_life.server.hosts.setup import Setup
from inner_life.server.language import phrase
from inner_life.server.settings import dsh_home


def _files(setup: Setup) -> list[ConfigFile]:
    # The budget is apart from the flags, since the persona goes in the system prompt and isn't held to it.
    budget = setup.settings.host_budget or 48_000
    row = PluginRow({"command": setup.command, "args": list(setup.flags), "toolBudget": budget})
    return [ConfigFile(setup.folder / "cordis.patch.yml", [row])]


HOST = Host(
    name="dsh",
    title="DSH",
    program="dsh",
    folder=dsh_home,
    files=_files,
    next_step=phrase("Remove the three old plugins if you have them, restart DSH, and start a conversation."),
)
