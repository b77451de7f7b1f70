"""The commands that a host is told to run, and how to recognise them later."""

import os
import re
import shlex
import site
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from core.hosts.host import Host

NAME = "backstory"

# Exit status 2 would block a prompt or a compaction, and Python uses it for usage errors.
_POSIX = "{} 2>/dev/null || true"
_POWERSHELL = "try {{ & {} 2>$null }} catch {{}}; exit 0"
_POWERSHELL_FORM = re.compile(r"try \{ & (.*) 2>\$null \} catch \{\}; exit 0", re.DOTALL)


@dataclass(frozen=True)
class Launcher:
    program: tuple[str, ...]
    #: Passed as a flag, since some hosts scrub the environment.
    home: str | None = None
    #: Tells apart wirings that fire together. Local wiring goes without.
    via: str | None = None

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
        return cls((python.as_posix(), *flags, "-m", NAME), Path(home).as_posix(), via)

    def server(self, *options: str) -> list[str]:
        return [*self.program, "serve", *options, *self.home_option()]

    def hook_words(self, event: str, host: str) -> list[str]:
        via = ["--via", self.via] if self.via else []
        return [*self.program, "hook", event, "--host", host, *via, *self.home_option()]

    def hook(self, event: str, host: Host) -> str:
        """One string for the shell in which `host` runs its hooks."""
        windows = os.name == "nt" and not host.uses_bash_on_windows
        return (powershell if windows else posix)(self.hook_words(event, host.name))

    def home_option(self) -> list[str]:
        return ["--home", self.home] if self.home else []


def posix(words: Sequence[str]) -> str:
    return _POSIX.format(shlex.join(words))


def powershell(words: Sequence[str]) -> str:
    # PowerShell also ends a string at a typographic quote.
    quoted = ("'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'" for word in words)
    return _POWERSHELL.format(" ".join(quoted))


def parse_hook(command: object) -> Launcher | None:
    """How a hook's shell string starts Backstory, or None if the hook is someone else's."""
    if not isinstance(command, str) or NAME not in command:
        return None
    if wrapped := _POWERSHELL_FORM.fullmatch(command):
        quoted = re.findall(r"'((?:[^']|'')*)'", wrapped[1])
        return parse([re.sub("(['‘’‚‛])\\1", r"\1", word) for word in quoted], "hook")
    try:
        words = shlex.split(command.removesuffix(_POSIX.format("")))
    except ValueError:
        return None
    # A person's own pipeline that happens to call us is theirs to keep.
    return None if {"&&", "||", "|", ";"} & set(words) else parse(words, "hook")


def parse(words: Sequence[object], command: str) -> Launcher | None:
    """How `words` start Backstory's `command`, or None if they start something else."""
    texts = [str(word) for word in words]
    if command not in texts:
        return None
    program, options = texts[: texts.index(command)], texts[texts.index(command) :]
    is_script = len(program) == 1 and Path(program[0]).stem == NAME
    if not is_script and program[-2:] != ["-m", NAME]:
        return None
    values = dict(pairwise(options))
    return Launcher(tuple(program), values.get("--home"), values.get("--via"))
