"""Settles each setting: flag beats environment beats `inner-life.toml` beats default."""

import os
import re
import tomllib
from collections.abc import Mapping
from contextvars import copy_context
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from inner_life.server.language import listed, run_on, speak, tr
from inner_life.server.language.causes import cause_of
from inner_life.server.language.problems import sentence
from inner_life.server.settings.keys import KEYS, Key, UnshowableValue
from inner_life.storage.diary.ownership import Diaries, owner_of
from inner_life.storage.files.workspace import MIB, Workspace, any_case, is_within
from inner_life.storage.problems import Problem, Refusal
from inner_life.storage.state.folder import state_folder
from inner_life.storage.text import one_line

FILE_NAME = "inner-life.toml"
DEFAULT = "default"
HOOK_BUDGET = 9500
TOOL_BUDGET = 11_000
CONTEXT_BUDGET = 200_000
_VARIABLES_OF_JOBS = {"INNER_LIFE_JOB", "INNER_LIFE_MODEL_KEY", "INNER_LIFE_NOTIFY"}
# Finds `language = "zh"` with any kind of quotes, in a file that is too broken to parse.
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
    def diaries(self) -> Diaries:
        """The diaries of the folders that set no `dir`."""
        return Diaries(default_diary(self.environment))

    @property
    def named(self) -> bool:
        """Whether the user chose the workspace. One they didn't may be a stranger's checkout."""
        return self.sources["workspace"] != DEFAULT

    @property
    def persona_folder(self) -> Path:
        """The persona's folder, in whatever letter case it has on disk."""
        folder = Path(os.path.normpath(self.workspace / self.persona_subdir))
        if os.path.lexists(folder) or not folder.is_relative_to(self.workspace):
            return folder
        found = self.workspace
        for name in folder.relative_to(self.workspace).parts:
            found = any_case(found, name)
        return found

    @property
    def holds_character(self) -> bool:
        """Whether the workspace has a life or a persona. In one that the user named, a settings file is enough."""
        signs = [self.workspace / ".life", self.persona_folder, any_case(self.workspace, "SOUL.md")]
        if self.named:
            signs.append(any_case(self.workspace, FILE_NAME))
        return any(os.path.lexists(path) for path in signs)

    def with_usual_diary(self) -> "Settings":
        """Return the settings with the diary that this folder has when it sets no `dir`. Nothing is written."""
        diaries = self.diaries
        if owned := diaries.owned_by(self.workspace):
            return self._replace(dir=owned[0])
        if not owner_of(diaries.default) and (self.named or not self.holds_character):
            return self._replace(dir=diaries.default)
        return self._replace(dir=diaries.unrecorded_place(self.workspace))

    def as_text(self, key: Key) -> str:
        """Return the value as a flag would take it."""
        value = getattr(self, key.name)
        if key.secret or value is None:
            return tr("unset") if value is None else tr("set")
        if isinstance(value, bool):
            return str(value).lower()
        return ",".join(value) if isinstance(value, tuple) else str(value)


def dsh_home(environment: Mapping[str, str] = os.environ) -> Path:
    """Return DSH's folder, where the plugin kept its diary."""
    return Path(os.path.abspath(os.path.expanduser(environment.get("DSH_HOME") or "~/.dsh")))


def default_diary(environment: Mapping[str, str] = os.environ) -> Path:
    return dsh_home(environment) / "inner-life"


def unknown_variables(environment: Mapping[str, str] = os.environ) -> list[str]:
    """Return a sentence for each variable that looks like one of ours, and isn't."""
    known = {key.variable for key in KEYS} | _VARIABLES_OF_JOBS
    names = sorted(name for name in environment if name.startswith("INNER_LIFE_") and name not in known)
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


class _Choices:
    """The values that are settled so far, and where each came from. The first offer for a key wins."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.sources: dict[str, str] = {}

    def offer(self, key: Key, value: Any, source: str) -> None:
        is_blank = value in (None, []) or not str(value).strip()
        if key.name in self.values or is_blank:
            return
        self.values[key.name] = _read(key, value, source)
        self.sources[key.name] = source
        if key.name == "language":
            speak(self.values["language"])


def _settle(
    flags: Mapping[str, Any], cwd: str, environment: Mapping[str, str], must_exist: bool, file_text: bytes | None
) -> Settings:
    choices = _Choices()
    for key in sorted(KEYS, key=lambda key: key.name != "language"):
        choices.offer(key, flags.get(key.name), key.flag)
        choices.offer(key, environment.get(key.variable), key.variable)

    workspace = Path(os.path.abspath(choices.values.get("workspace", cwd)))
    if not os.path.isdir(workspace) and (must_exist or os.path.lexists(workspace)):
        reason = tr(
            "workspace: {folder} is not a folder. Check the path, or make one with `inner-life init`.", folder=workspace
        )
        raise Refusal(reason, kind="not_found")
    _offer_the_file(choices, workspace, file_text)
    persona_subdir = next(key for key in KEYS if key.name == "persona_subdir")
    choices.offer(persona_subdir, environment.get("OPENCLAW_SUBDIR"), "OPENCLAW_SUBDIR")  # The plugin's name for it.

    values = {key.name: key.default for key in KEYS} | choices.values
    sources = {key.name: DEFAULT for key in KEYS} | choices.sources
    values["workspace"] = workspace
    values["budget"] = values["budget"] or values["host_budget"]
    settings = Settings(**values, sources=sources, flags=flags, environment=environment)
    if sources["dir"] == DEFAULT:
        return settings.with_usual_diary()
    start = workspace if sources["dir"] == FILE_NAME else Path()
    return settings._replace(dir=Path(os.path.abspath(start / settings.dir)))


def _offer_the_file(choices: _Choices, workspace: Path, data: bytes | None) -> None:
    """Offer the values of the workspace's `inner-life.toml`, or of `data` in its place."""
    path = any_case(workspace, FILE_NAME)
    if data is None and os.path.lexists(path):
        data = Workspace(workspace, choices.values.get("follow_links", False)).read_bytes(path, MIB)
    table = _parse_file(data, is_language_known="language" in choices.values) if data else {}
    for name in sorted(table, key=lambda name: name.lower() != "language"):
        choices.offer(_key_in_file(name, table), table[name], FILE_NAME)

    if "workspace" in choices.sources:
        return
    # A workspace that the user didn't name may be a stranger's checkout.
    for name in ("dir", "persona_subdir"):
        if choices.sources.get(name) == FILE_NAME and not is_within(workspace / choices.values[name], workspace):
            reason = tr(
                "{name} in inner-life.toml points outside the workspace. To allow that, pass --workspace.", name=name
            )
            raise Refusal(reason, kind="forbidden")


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
        reason = tr("inner-life.toml is not valid TOML: {cause}.", cause=cause_of(error))
        raise Refusal(run_on(reason, hint), kind="broken") from None


def _plain(name: str) -> str:
    """Return a key's name such that `maxBytes`, `max_bytes` and `max-bytes` are equal."""
    return name.lower().replace("_", "").replace("-", "")


def _key_in_file(name: str, table: Mapping[str, Any]) -> Key:
    """Return the key that `name` spells, or refuse if the file may not set it."""
    key = next((key for key in KEYS if _plain(key.name) == _plain(name)), None)
    if key is None:
        known = listed(key.name for key in KEYS if key.in_file)
        raise Refusal(
            tr('inner-life.toml has the unknown key "{name}". It takes: {known}.', name=one_line(name, 40), known=known)
        )
    if not key.in_file:
        instead = key.variable if key.secret else tr("{flag} or {variable}", flag=key.flag, variable=key.variable)
        raise Refusal(tr("{name} can't be set in inner-life.toml. Use {instead}.", name=key.name, instead=instead))
    if any(_plain(other) == _plain(name) and value != table[name] for other, value in table.items()):
        raise Refusal(tr("inner-life.toml sets {name} twice, in two spellings. Keep one.", name=key.name))
    return key
