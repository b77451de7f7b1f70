"""Running a recall provider: a program that indexes a folder of documents and ranks them."""

from __future__ import annotations

import atexit
import os
import signal
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

from ....model.errors import BackstoryError
from ....project.files import program_on_path
from ....project.settings import Settings
from ....text.quoting import excerpt
from ....text.redaction import scrubbed

#: Runs the program with these arguments, and returns what it printed.
Run = Callable[..., str]

_MOST_OUTPUT = 4_000_000
_POLL_SECONDS = 0.05
_QUOTED, _LAST_WORDS = 200, 4_000


class ProviderError(BackstoryError):
    """The provider gave nothing usable. The message names it."""


class TooSlow(ProviderError):
    """It was stopped at its time limit."""


@dataclass(frozen=True)
class Found:
    document: str  #: the file's name
    similarity: float | None  #: a cosine, where the provider has one


class Provider(ABC):
    """A provider keeps all that it makes inside `folder`, which a purge deletes."""

    name: str  #: of its module and of its executable
    install: str  #: the command that installs it

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def document(self, text: str) -> str:
        """The file that stands for a record's text."""
        return text

    @abstractmethod
    def model(self) -> str:
        """What makes its vectors. Each model gets a copy of its own."""

    @abstractmethod
    def environment(self, folder: Path) -> Mapping[str, str]:
        """The whole environment of a run."""

    @abstractmethod
    def add(self, run: Run, folder: Path, documents: Path) -> None:
        """Index the documents that are new. One never changes, and a name is never used again."""

    @abstractmethod
    def drop(self, run: Run, folder: Path, documents: Path) -> None:
        """Take the documents that are gone out of the index."""

    @abstractmethod
    def search(self, run: Run, text: str, limit: int) -> list[Found]:
        """Best first. Output of another shape raises ValueError, LookupError or TypeError."""


def chosen(settings: Settings) -> Provider | None:
    if settings.recall_provider == "none":
        return None
    module = import_module(f".{settings.recall_provider}", __package__)
    provider: Provider = module.PROVIDER(settings)
    return provider


def executable(provider: Provider) -> str:
    if (path := program_on_path(provider.name)) is None:
        raise ProviderError(f"{provider.name} is not on PATH. Install it: {provider.install}")
    return path


def run_program(
    provider: Provider,
    folder: Path,
    arguments: Sequence[str],
    seconds: float,
    is_called_off: Callable[[], bool],
) -> str:
    name, give_up = provider.name, time.monotonic() + seconds
    # Files, since a pipe would keep us waiting for any process that inherits it.
    with tempfile.TemporaryFile(dir=folder) as out, tempfile.TemporaryFile(dir=folder) as errors:
        process = subprocess.Popen(
            [executable(provider), *arguments],
            cwd=folder,
            env={**provider.environment(folder), "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=errors,
            start_new_session=True,
        )
        # The server's thread for chores is dropped at exit, and never reaches `finally`.
        end = atexit.register(lambda: _end(process))
        try:
            while process.poll() is None:
                if is_called_off():
                    raise ProviderError(f"{name} was stopped for a purge.")
                if time.monotonic() >= give_up:
                    raise TooSlow(f"{name} gave no answer in {seconds:.0f} s.")
                if _size(out) + _size(errors) > _MOST_OUTPUT:
                    raise ProviderError(f"{name} was stopped, as it prints without end.")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
        finally:
            end()
            atexit.unregister(end)
        if process.returncode:
            said = _last_line(errors) or _last_line(out) or f"exit status {process.returncode}"
            raise ProviderError(f"{name} failed: {said}")
        return _ending(out, _MOST_OUTPUT)


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if sys.platform == "win32":
            process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _ending(file: IO[bytes], size: int) -> str:
    file.seek(max(_size(file) - size, 0))
    return file.read(size).decode("utf-8", "replace").replace("\r\n", "\n")


def _last_line(file: IO[bytes]) -> str:
    lines = _ending(file, _LAST_WORDS).strip().split("\n")
    telling = [line for line in lines if "error" in line.lower()] or lines
    return excerpt(scrubbed(telling[-1], []), _QUOTED)
