"""Every test runs with a scratch HOME, data folder and project, and with no embedder."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

from core.api import Memory
from tests.scratch import OPENED, Clock, Command, make_repository

# No shrinking: on tests that use a real store it can take minutes.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

_OURS = ("BACKSTORY_", "MEMORY_PROJECT", "CLAUDE", "CODEX", "COPILOT", "CURSOR", "GEMINI", "OLLAMA")
_STEER_THE_SUITE = ("BACKSTORY_REQUIRE_", "BACKSTORY_TEST_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The scratch BACKSTORY_HOME. HOME is its sibling, `tmp_path / "user"`."""
    for name in list(os.environ):
        foreign = name.startswith((*_OURS, "XDG_", "GIT_")) and name != "GIT_SSL_CAINFO"
        if foreign and not name.startswith(_STEER_THE_SUITE):
            monkeypatch.delenv(name)
    user = tmp_path / "user"
    user.mkdir()
    (user / ".gitconfig").write_text(
        "[user]\nname = dev-a\nemail = dev-a@example.invalid\n[init]\ndefaultBranch = main\n",
        encoding="utf-8",
    )
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("BACKSTORY_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "none")
    monkeypatch.chdir(user)
    return tmp_path / "data"


@pytest.fixture
def project(tmp_path, home):
    """A git repository with one commit."""
    return make_repository(tmp_path / "shop")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_memory(home):
    """Opens a project, as `Memory` does, and closes them after the test."""
    opened = OPENED

    def open_one(folder, actor=None, **options):
        opened.append(Memory(str(folder), actor=actor, **options))
        return opened[-1]

    yield open_one
    while opened:
        opened.pop().close()


@pytest.fixture
def memory(open_memory, project, clock):
    return open_memory(project, clock=clock)


@pytest.fixture
def backstory(project):
    """The real command, as a subprocess in the project."""
    return Command(project)
