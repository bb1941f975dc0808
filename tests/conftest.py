import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

# Or each process that a test starts would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

pytest.register_assert_rewrite("support")
from support import Home  # noqa: E402

STRESS = bool(os.environ.get("STRESS"))
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=3000 if STRESS else 150,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_user(tmp_path, monkeypatch):
    """No test sees the real user's folders or settings."""
    for name in list(os.environ):
        if name.startswith(("INNER_LIFE_", "XDG_", "DSH_", "OPENCLAW_", "CODEX_", "GEMINI_")):
            monkeypatch.delenv(name)
    user = tmp_path / "user"
    user.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.chdir(user)
    return user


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
