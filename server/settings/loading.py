"""Settles each setting: flag beats environment beats `inner-life.toml` beats default."""

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextvars import copy_context
from functools import reduce
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from inner_life.server.language import listed, run_on, speak, tr
from inner_life.server.language.causes import cause_of
from inner_life.server.language.problems import sentence
from inner_life.server.settings.keys import KEYS, Key, UnshowableValue
from inner_life.storage.files.workspace import MIB, Workspace, any_case, is_within
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.state.folder import state_folder
from inner_life.storage.text import one_line

FILE_NAME = "inner-life.toml"
DEFAULT = "default"
HOOK_BUDGET, TOOL_BUDGET, CONTEXT_BUDGET = 9500, 11_000, 200_000
# However the rest of the file is broken, and with any kind of quotes.
_CHINESE_IS_SET = rb"(?im)^[^\w#\n]*language[^\w\n]+zh\b"


class Settings(NamedTuple):
    workspace: Path
    dir: Path
    hidden: bool
    salt: str | None
    max_bytes: int
    index_limit: int
    window_hours: float
    persona_subdir: Path
    daily_notes: int
    daily_note_bytes: int
    timezone: ZoneInfo | None
    toolsets: tuple[str, ...]
    audience: Literal["main", "shared", "guest"]
    budget: int | None
    host_budget: int | None
    guest_in_repositories: bool
    follow_links: bool
    token: str | None
    language: str
    associate: bool
    keep_conversations: bool
    speak_first: bool
    quiet_hours: str
    debug: bool
    sources: dict[str, str]
    """Where each value came from: a flag, a variable, the file's name, or "default"."""
    flags: Mapping[str, Any]
    """As they were given, so that the file can be read again beneath them."""
    environment: Mapping[str, str]

    @property
    def state_folder(self) -> Path:
        return state_folder(self.environment)

    @property
    def named(self) -> bool:
        """Whether the user chose the workspace. One they didn't may be a stranger's checkout."""
        return self.sources["workspace"] != DEFAULT

    @property
    def shared(self) -> bool:
        return self.audience != "main"

    @property
    def persona_folder(self) -> Path:
        """In any letter case."""
        folder = Path(os.path.normpath(self.workspace / self.persona_subdir))
        if os.path.lexists(folder) or not folder.is_relative_to(self.workspace):
            return folder
        return reduce(any_case, folder.relative_to(self.workspace).parts, self.workspace)

    def as_text(self, key: Key) -> str:
        """The value as a flag would take it."""
        value = getattr(self, key.name)
        if key.secret or value is None:
            return tr("unset") if value is None else tr("set")
        if isinstance(value, bool):
            return str(value).lower()
        return ",".join(value) if isinstance(value, tuple) else str(value)


def dsh_home(environment: Mapping[str, str] = os.environ) -> Path:
    return Path(os.path.abspath(os.path.expanduser(environment.get("DSH_HOME") or "~/.dsh")))


def default_diary(environment: Mapping[str, str] = os.environ) -> Path:
    return dsh_home(environment) / "inner-life"


def unknown_variables() -> list[str]:
    known = {key.variable for key in KEYS} | {"INNER_LIFE_JOB", "INNER_LIFE_MODEL_KEY", "INNER_LIFE_NOTIFY"}
    names = sorted(name for name in os.environ if name.startswith("INNER_LIFE_") and name not in known)
    return [tr("{name} is not a setting, and is ignored. Check its spelling.", name=name) for name in names]


def load_settings(
    flags: Mapping[str, Any],
    cwd: str = ".",
    *,
    environment: Mapping[str, str] = os.environ,
    must_exist: bool = True,
    file_text: bytes | None = None,
) -> Settings:
    """Settle every setting. `cwd` is the workspace unless one is named. `file_text` stands in for its file."""
    # The language is settled first, and words any complaint about the rest. The caller keeps its own.
    return copy_context().run(_settle, flags, cwd, environment, must_exist, file_text)


def _settle(
    flags: Mapping[str, Any], cwd: str, environment: Mapping[str, str], must_exist: bool, file_text: bytes | None
) -> Settings:
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}

    def offer(key: Key, value: Any, source: str) -> None:
        if key.name not in values and value not in (None, []) and str(value).strip():
            values[key.name], sources[key.name] = _read(key, value, source), source
            if key.name == "language":
                speak(values[key.name])

    for key in _language_first(KEYS):
        offer(key, flags.get(key.name), key.flag)
        offer(key, environment.get(key.variable), key.variable)
    workspace = values["workspace"] = Path(os.path.abspath(values.get("workspace", cwd)))
    if not os.path.isdir(workspace) and (must_exist or os.path.lexists(workspace)):
        raise Refusal(
            tr(
                "workspace: {folder} is not a folder. Check the path, or make one with `inner-life init`.",
                folder=workspace,
            )
        )

    if file_text is None and os.path.lexists(file := any_case(workspace, FILE_NAME)):
        file_text = Workspace(workspace, values.get("follow_links", False)).read_bytes(file, MIB)
    table = _parse_file(file_text, is_language_known="language" in values) if file_text else {}
    for name in sorted(table, key=lambda name: name.lower() != "language"):
        offer(_key_in_file(name, table), table[name], FILE_NAME)
    for name in ("dir", "persona_subdir"):
        if sources.get(name) == FILE_NAME:
            if "workspace" not in sources and not is_within(workspace / values[name], workspace):
                raise Refusal(
                    tr(
                        "{name} in inner-life.toml points outside the workspace. To allow that, pass --workspace.",
                        name=name,
                    )
                )
            if name == "dir":
                values[name] = workspace / values[name]

    for key in KEYS:
        if key.name == "persona_subdir":
            offer(key, environment.get("OPENCLAW_SUBDIR"), "OPENCLAW_SUBDIR")
        values.setdefault(key.name, key.default)
        sources.setdefault(key.name, DEFAULT)
    values["dir"] = Path(os.path.abspath(values["dir"] or default_diary(environment)))
    values["budget"] = values["budget"] or values["host_budget"]
    return Settings(**values, sources=sources, flags=flags, environment=environment)


def _language_first(keys: Iterable[Key]) -> list[Key]:
    return sorted(keys, key=lambda key: key.name != "language")


def _read(key: Key, value: Any, source: str) -> Any:
    try:
        return key.read(value)
    except ValueError as error:
        facts = {"name": key.name, "source": source, "cause": error}
        if key.secret or key.name == "dir" or isinstance(error, UnshowableValue):
            raise Refusal(tr("{name} (from {source}) {cause}.", **facts)) from None
        raise Refusal(
            tr('{name} (from {source}) {cause}, not "{value}".', value=one_line(str(value), 40), **facts)
        ) from None


def _parse_file(data: bytes, *, is_language_known: bool) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        if not is_language_known and re.search(_CHINESE_IS_SET, data):
            speak("zh")
        if isinstance(error, UnicodeDecodeError):
            raise Refusal(sentence(Problem("not_utf8", file=FILE_NAME)), kind="broken") from None
        hint = tr("Put a path with backslashes in 'single quotes'.") if b"\\" in data else ""
        raise Refusal(run_on(tr("inner-life.toml is not valid TOML: {cause}.", cause=cause_of(error)), hint)) from None


def _key_in_file(name: str, table: Mapping[str, Any]) -> Key:
    def plain(spelling: str) -> str:
        return spelling.lower().replace("_", "").replace("-", "")

    if not (key := next((key for key in KEYS if plain(key.name) == plain(name)), None)):
        known = listed(key.name for key in KEYS if key.in_file)
        raise Refusal(
            tr('inner-life.toml has the unknown key "{name}". It takes: {known}.', name=one_line(name, 40), known=known)
        )
    if not key.in_file:
        instead = key.variable if key.secret else tr("{flag} or {variable}", flag=key.flag, variable=key.variable)
        raise Refusal(tr("{name} can't be set in inner-life.toml. Use {instead}.", name=key.name, instead=instead))
    if any(plain(other) == plain(name) and value != table[name] for other, value in table.items()):
        raise Refusal(tr("inner-life.toml sets {name} twice, in two spellings. Keep one.", name=key.name))
    return key
