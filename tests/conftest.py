import gc
import json
import os
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import HealthCheck, settings
from jsonschema import Draft202012Validator

# Or each process that a test starts would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Outside a workspace, commands speak the system's language.
os.environ["LC_ALL"] = "C.UTF-8"

pytest.register_assert_rewrite("support")
import forking  # noqa: E402

from support import REAL_TIME, Home, starting_at  # noqa: E402

SETTINGS_PREFIXES = ("INNER_LIFE_", "XDG_", "DSH_", "OPENCLAW_", "CODEX_", "GEMINI_", "CLAUDE_", "QWEN_", "KIMI_")
STRESS = bool(os.environ.get("STRESS"))
QUICK = bool(os.environ.get("QUICK"))
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=3000 if STRESS else 10 if QUICK else 150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def _is_slow(item):
    return "browser" in item.fixturenames or item.path.parent.name == "faults" or item.get_closest_marker("slow")


def pytest_collection_modifyitems(config, items):
    """Leave `make quick` the first case of each test, but for the browser, the fault suite and what is marked slow."""
    if QUICK:
        first_cases = {}
        for item in items:
            first_cases.setdefault((item.path, item.originalname), item)
        kept = {item for item in first_cases.values() if not _is_slow(item)}
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = [item for item in items if item in kept]


def pytest_collection_finish():
    gc.freeze()  # What is loaded by now stays, so no collection need look through it again.


@pytest.fixture(autouse=True, scope="session")
def each_schema_is_checked_once():
    """Each new client checks that a tool's output schema is valid JSON Schema, which is slow. Results aren't spared."""
    check = Draft202012Validator.check_schema
    check_once = cache(lambda text: check(json.loads(text)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Draft202012Validator, "check_schema", lambda schema: check_once(json.dumps(schema)))
        yield


@pytest.fixture(autouse=QUICK)
def in_one_process(monkeypatch):
    """Under `make quick`, skip a test as soon as it starts another process."""

    def skip(*arguments, **options):
        pytest.skip("starts a process")

    monkeypatch.setattr(forking, "command_line", skip)
    monkeypatch.setattr(subprocess.Popen, "__init__", skip)


@pytest.fixture(autouse=True)
def scratch_user(tmp_path, monkeypatch):
    """No test sees the real user's folders or settings."""
    for name in list(os.environ):
        if name.startswith(SETTINGS_PREFIXES):
            monkeypatch.delenv(name)
    user = tmp_path / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.chdir(user)
    yield user
    os.environ.pop(REAL_TIME, None)


@pytest.fixture
def noon_everywhere(monkeypatch):
    """Moves the clock of our command even where another program, such as a plugin, starts it."""
    for name, value in starting_at().items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def exits():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def home(tmp_path, exits):
    return Home(tmp_path / "home", exits)


@pytest.fixture
def scale():
    """Picks a size: the quick one, or that of `make stress`."""
    return lambda quick, long: long if STRESS else quick
