import pytest

from tests.support import Oled


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home, so that no test sees the developer's ledger, git identity or keys."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def bare(home):
    """The command line, with nothing set up."""
    return Oled(home / ".oled" / "config.json")


@pytest.fixture
def oled(bare):
    """The command line, on a new ledger in US dollars."""
    bare("config", "--init", "--currency", "USD")
    return bare


@pytest.fixture
def books(oled):
    with oled.books() as opened:
        yield opened
