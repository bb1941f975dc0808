import pytest


@pytest.fixture(autouse=True)
def no_real_host_folders(monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "QWEN_HOME", "KIMI_CODE_HOME"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def wren(home):
    home.happen("seal")
    home.put("inner-life.toml", 'dir = ".diary"')
    home.put("openclaw/SOUL.md", "SOUL {{braces}} 灯笼")
    home.put("openclaw/MEMORY.md", "SECRET")
    return home
