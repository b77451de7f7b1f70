"""The commands that a host is told to run, and how to recognise them later."""

import os
import shutil
import site
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..host import Host
from .shells import either, posix, powershell, words_of

NAME = "backstory"
_HOOK_SCRIPT = ("libexec", NAME, "hook.py")
_ON_WINDOWS = os.name == "nt"


@dataclass(frozen=True)
class Launcher:
    program: tuple[str, ...]
    #: Passed as a flag, since some hosts scrub the environment.
    home: str | None = None
    #: Tells apart wirings that fire together. Local wiring goes without.
    via: str | None = None
    #: A quicker way to start the program, for hooks alone.
    hook_program: tuple[str, ...] = ()

    @classmethod
    def portable(cls, via: str) -> "Launcher":
        """For files that are committed: it names nothing on this machine."""
        return cls((NAME,), via=via)

    @classmethod
    def installed(cls, home: str, via: str | None = None) -> "Launcher":
        """This very installation, whatever is on PATH or PYTHONPATH when the host runs it."""
        # Not resolved, because the link is what selects the virtual environment.
        python = Path(sys.executable)
        plain = python.with_name("python")
        if plain.exists() and plain.samefile(python):
            python = plain
        # After `pip install --user`, -I would hide the package itself.
        in_user_site = Path(__file__).is_relative_to(site.getusersitepackages())
        flags = ("-E", "-P") if in_user_site else ("-I",)
        start = (python.as_posix(), *flags)
        script = Path(site.getuserbase() if in_user_site else sys.prefix, *_HOOK_SCRIPT)
        quick = (*start, "-S", str(script)) if script.is_file() and not _ON_WINDOWS else ()
        return cls((*start, "-m", NAME), Path(home).as_posix(), via, quick)

    def server(self, *options: str) -> list[str]:
        return [*self.program, "serve", *options, *self.home_option()]

    def hook_words(self, event: str, host: str) -> list[str]:
        via = ["--via", self.via] if self.via else []
        return [
            *(self.hook_program or self.program),
            "hook",
            event,
            "--host",
            host,
            *via,
            *self.home_option(),
        ]

    def hook(self, event: str, host: Host) -> dict[str, str]:
        """The fields of a hook's entry that say what `host` is to run, and in which shell."""
        words = self.hook_words(event, host.name)
        carried = event in host.carried
        if self.home is None:  # committed, so it must suit every system
            if host.windows_command:
                return {"command": posix(words), host.windows_command: powershell(words)}
            return {"command": either(words, carried=carried)}
        if not _ON_WINDOWS or _finds_git_bash(host):
            return {"command": posix(words, carried=carried)}
        return {"command": powershell(words, piped=host.pipes_payload), **host.powershell_fields}

    def home_option(self) -> list[str]:
        return ["--home", self.home] if self.home else []


def _finds_git_bash(host: Host) -> bool:
    """It looks where it is told to, and then in the installation that `git` belongs to."""
    if host.git_bash_variable is None:
        return False
    git = shutil.which("git", path=os.environ.get("PATH", ""))
    beside = [folder / "bin" / "bash.exe" for folder in Path(git).parents[:3]] if git else []
    named = Path(os.environ.get(host.git_bash_variable, ""))
    return any(path.is_file() for path in (named, *beside))


def parse_hook(command: object) -> Launcher | None:
    """How a hook's shell string starts Backstory, or None if the hook is someone else's."""
    is_candidate = isinstance(command, str) and NAME in command
    return parse(words_of(str(command)), "hook") if is_candidate else None


def parse(words: Sequence[object], command: str) -> Launcher | None:
    """How `words` start Backstory's `command`, or None if they start something else."""
    texts = [str(word) for word in words]
    if command not in texts:
        return None
    program, options = texts[: texts.index(command)], texts[texts.index(command) :]
    is_script = len(program) == 1 and Path(program[0]).stem == NAME
    is_quick = bool(program) and Path(program[-1]).parts[-3:] == _HOOK_SCRIPT
    if not (is_script or is_quick or program[-2:] == ["-m", NAME]):
        return None
    values = dict(pairwise(options))
    return Launcher(tuple(program), values.get("--home"), values.get("--via"))
