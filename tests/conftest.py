import os
import subprocess
import sys

import pytest
from chat_server import ChatServer, serving
from hypothesis import settings

from claimground.home import cache_dir

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def empty_home(tmp_path_factory):
    """Keeps the developer's own tables, caches and keys out of every test."""
    with pytest.MonkeyPatch.context() as patch:
        models = os.environ.get("CLAIMGROUND_MODELS") or cache_dir() / "models"
        patch.setenv("CLAIMGROUND_MODELS", str(models))  # downloaded once, not for each home
        patch.setenv("CLAIMGROUND_HOME", str(tmp_path_factory.mktemp("home")))
        for name in [name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL"))]:
            patch.delenv(name)
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home of its own, for a test that stores something."""
    monkeypatch.setenv("CLAIMGROUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def run(tmp_path):
    """Runs the command in a real process, in a temporary folder."""

    def command(*arguments, stdin="", env=None):
        return subprocess.run(
            [sys.executable, "-m", "claimground", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding=None if isinstance(stdin, bytes) else "utf-8",
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
        )

    return command


@pytest.fixture
def chat():
    """A scripted model server."""
    with serving(ChatServer()) as server:
        yield server
