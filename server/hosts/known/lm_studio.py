"""LM Studio. It has no hook."""

from pathlib import Path

from inner_life.server.hosts.config_file import ConfigFile
from inner_life.server.hosts.host import Environment, Host
from inner_life.server.language import phrase, tr
from inner_life.server.language.causes import cause_of
from inner_life.storage.problems import Refusal


def _folder(environment: Environment) -> Path:
    """Find its folder as LM Studio does: by the pointer file, then in its old place, then in its new one."""
    if named := _pointed_folder(Path.home() / ".lmstudio-home-pointer"):
        return Path(named)
    old_place = Path.home() / ".cache" / "lm-studio"
    return old_place if old_place.exists() else Path.home() / ".lmstudio"


def _pointed_folder(pointer: Path) -> str:
    if not pointer.exists():
        return ""
    try:
        folder = pointer.read_text("utf-8-sig").strip()
    except (OSError, ValueError) as error:
        reason = tr("{file} can't be read: {cause}.", file=pointer, cause=cause_of(error))
        raise Refusal(reason, kind="broken") from None
    if folder and not Path(folder).is_absolute():
        raise Refusal(tr("{file} should hold the full path of LM Studio's folder.", file=pointer), kind="broken")
    return folder


HOST = Host(
    name="lm-studio",
    title="LM Studio",
    program="lms",
    folder=_folder,
    files=lambda setup: [ConfigFile(setup.folder / "mcp.json", [setup.server()])],
    next_step=phrase("Turn on mcp/inner-life in a chat with a model that can use tools, and say “wake up”."),
    pins_folder=True,
    opens_projects=False,
)
