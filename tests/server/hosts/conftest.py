import pytest


@pytest.fixture
def wren(home):
    home.happen("seal")
    home.put("inner-life.toml", 'dir = ".diary"')
    home.put("openclaw/SOUL.md", "SOUL {{braces}} 灯笼")
    home.put("openclaw/MEMORY.md", "SECRET")
    return home
