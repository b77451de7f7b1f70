"""The trials that this installation has passed, which count until any of its files changes.

Starting a server takes several times as long as all the rest of `doctor`.
"""

import os
import shutil
import site
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path

from core.hosts.wiring.launcher import Launcher
from core.model.ids import derived_id
from core.project.files import read_small, write_atomically
from core.project.paths import stamp_through_links

_MOST_PASSES = 50
_PACKAGES = ("core", "mcp_server", "scripts")


class Passes:
    def __init__(self, home: str, environ: Mapping[str, str]) -> None:
        self._path, self._environ = os.path.join(home, "trials.passed"), environ
        self._marks = (read_small(self._path) or "").split()

    def has(self, launcher: Launcher, host: str) -> bool:
        return self._mark(launcher, host) in self._marks

    def put(self, launcher: Launcher, host: str, *, passed: bool) -> None:
        if mark := self._mark(launcher, host):
            self._marks = [each for each in self._marks if each != mark][-_MOST_PASSES:]
            self._marks += [mark] if passed else []
            with suppress(OSError):
                write_atomically(self._path, " ".join(self._marks), durable=False)

    def _mark(self, launcher: Launcher, host: str) -> str | None:
        """None if the program is not of this installation, whose files are all that we know."""
        program = shutil.which(launcher.program[0], path=self._environ.get("PATH"))
        if not program or not any(map(_is_ours, (program, os.path.realpath(program)))):
            return None
        scripts = map(stamp_through_links, (program, *launcher.hook_program[-1:]))
        variables = (f"{k}={v}" for k, v in sorted(self._environ.items()) if k.startswith("PYTHON"))
        return derived_id(repr(launcher), host, self._installed, *scripts, *variables)

    @cached_property
    def _installed(self) -> str:
        ours = Path(__file__).parents[2]
        folders = [*site.getsitepackages(), *(f"{ours}/{name}" for name in _PACKAGES)]
        stamps = [stamp_through_links(sys.executable), stamp_through_links(f"{ours}/backstory.py")]
        for folder, inner, names in chain.from_iterable(map(os.walk, folders)):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            stamps += (stamp_through_links(f"{folder}/{name}") for name in sorted(names))
        return derived_id(*stamps)


def _is_ours(program: str) -> bool:
    return os.path.dirname(program) == sysconfig.get_path("scripts")
