"""Stand-ins for the providers' programs, or the real ones.

For the real ones, BACKSTORY_TEST_PROVIDERS names a folder that holds `mempalace` and `indexkit`,
BACKSTORY_TEST_OLLAMA an Ollama's address and BACKSTORY_TEST_OLLAMA_MODEL a MiniLM in it.
BACKSTORY_TEST_CHROMA_CACHE, a copy of `~/.cache/chroma`, saves each test MemPalace's download.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

_STAND_IN = Path(__file__).with_name("stand_in.py")


class StandIn:
    def __init__(self, name, folder, monkeypatch):
        self.name, self._log, self._monkeypatch = name, folder / "runs.jsonl", monkeypatch
        folder.mkdir()
        start = f'"{sys.executable}" -I -S -X utf8 "{_STAND_IN}" {name}'
        self.program = folder / (f"{name}.cmd" if os.name == "nt" else name)
        script = f"@{start} %*\n" if os.name == "nt" else f'#!/bin/sh\n{start} "$@"\n'
        self.program.write_text(script, encoding="utf-8")
        self.program.chmod(0o755)
        self._log.touch()
        others = [each for each in os.get_exec_path() if not shutil.which(name, path=each)]
        monkeypatch.setenv("PATH", os.pathsep.join([str(folder), *others]))
        monkeypatch.setenv("STAND_IN_LOG", str(self._log))
        monkeypatch.setenv("BACKSTORY_RECALL_PROVIDER", name)

    def fault(self, kind):
        self._monkeypatch.setenv("STAND_IN_FAULT", kind)

    @property
    def runs(self):
        return [json.loads(line) for line in self._log.read_text("utf-8").splitlines()]


@pytest.fixture
def stand_in(request, tmp_path, monkeypatch, home):
    """Chooses it as the provider. Ask for it before anything that reads the settings."""
    return StandIn(getattr(request, "param", "indexkit"), tmp_path / "bin", monkeypatch)


@pytest.fixture(params=["indexkit", "mempalace"])
def program(request, tmp_path, monkeypatch, home):
    """The name of each provider in turn, which is then the chosen one."""
    if not (real := os.environ.get("BACKSTORY_TEST_PROVIDERS")):
        return StandIn(request.param, tmp_path / "bin", monkeypatch).name
    monkeypatch.setenv("PATH", real, prepend=os.pathsep)
    monkeypatch.setenv("OLLAMA_HOST", os.environ["BACKSTORY_TEST_OLLAMA"])
    monkeypatch.setenv("BACKSTORY_OLLAMA_MODEL", os.environ["BACKSTORY_TEST_OLLAMA_MODEL"])
    monkeypatch.setenv("BACKSTORY_PROVIDER_SECONDS", "120")
    monkeypatch.setenv("BACKSTORY_RECALL_PROVIDER", request.param)
    if cache := os.environ.get("BACKSTORY_TEST_CHROMA_CACHE"):
        (Path.home() / ".cache").mkdir()
        (Path.home() / ".cache" / "chroma").symlink_to(cache)
    return request.param


@pytest.fixture
def holding(tmp_path):
    """The files, in the data folder or the user's, that have this text."""
    return lambda text: [
        path
        for folder in ("data", "user")
        for path in (tmp_path / folder).rglob("*")
        if path.is_file() and text.encode() in path.read_bytes()
    ]
