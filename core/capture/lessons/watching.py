"""Which successful commands need the store. A small file says so, and most hooks read only that.

It holds checksums: of sessions that have a failure open, of commands that failed when last run,
of routines that are known, and of the words of hints, which may name a program.
"""

from __future__ import annotations

import os
from contextlib import suppress
from zlib import crc32

from core.base.files import read_small, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.project import Project
    from core.text.shell import Command


_FILE = "watched"
_SIGNS = ("error", "fail", "fatal", "not found", "denied", "cannot", "could not", "no such")
#: Characters that are read from each end of an output.
EDGE = 3_000


def matters(project: Project, session: str | None, line: str, output: str, *, sure: bool) -> bool:
    """Whether a command that is not known to have failed is worth a look. `sure`: it exited 0."""
    from core.capture.lessons.routines import routine_of
    from core.text.shell import Command

    command = Command(line)
    if may_have_failed(command, output, sure=sure):
        return True
    watched = _read(project.folder)
    if _mark("session", session) in watched or _mark("failed", " ".join(command.words)) in watched:
        return True
    if command.only_looks:
        return False
    if sure and (routine := routine_of(command, project.root)):
        return _mark("routine", routine[1]) not in watched
    return any(_mark("word", program) in watched for program in command.programs)


def has_failure_open(project: Project, session: str | None) -> bool:
    return _mark("session", session) in _read(project.folder)


def may_have_failed(command: Command, output: str, *, sure: bool) -> bool:
    if command.only_looks or (sure and not command.hides_status):
        return False
    edges = f"{output[:EDGE]} {output[-EDGE:]}".lower()
    return any(sign in edges for sign in _SIGNS)


def watch(folder: str | None, sort: str, names: Iterable[str | None], *, on: bool = True) -> None:
    """Call it inside a write, so that no two change the file at once."""
    before, marks = _read(folder), [_mark(sort, name) for name in names]
    after = [*before, *marks] if on else [mark for mark in before if mark not in marks]
    if folder and (after := list(dict.fromkeys(after))[-2_000:]) != before:
        with suppress(OSError):
            write_atomically(os.path.join(folder, _FILE), " ".join(after), durable=False)


def forget_all(folder: str) -> None:
    """For a purge, since a short word can be found again from its checksum."""
    with suppress(FileNotFoundError):
        os.remove(os.path.join(folder, _FILE))


def _read(folder: str | None) -> list[str]:
    return (read_small(os.path.join(folder, _FILE)) or "").split() if folder else []


def _mark(sort: str, name: str | None) -> str:
    return f"{crc32(ascii((sort, name or '')).encode()):08x}"
