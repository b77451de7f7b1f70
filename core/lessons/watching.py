"""Which successful commands need the store. A small file says so, and most hooks read only that.

It holds checksums: of sessions that have a failure open, of commands that failed when last run,
and of the programs that call up a lesson.
"""

from __future__ import annotations

import os
from contextlib import suppress
from zlib import crc32

from ..project.files import read_small, write_atomically
from ..store import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project.location import Project
    from ..store.workspace import Workspace
    from ..text.shell import Command

_FILE = "watched"
_SIGNS = ("error", "fail", "fatal", "not found", "denied", "cannot", "could not", "no such")
#: Characters that are read from each end of an output.
EDGE = 3_000


def matters(project: Project, session: str | None, line: str, output: str, *, sure: bool) -> bool:
    """Whether a command that is not known to have failed needs the store. `sure`: it exited 0."""
    from ..text.shell import Command, program_name

    command = Command(line)
    if may_have_failed(command, output, sure=sure):
        return True
    if has_failure_open(project, session) or failed_last_time(project, command):
        return True
    watched = _read(project.folder)
    programs = (program_name(words[0]) for words in command.parts)
    return any(_mark("program", program) in watched for program in programs)


def watch_programs(ws: Workspace) -> None:
    """Have hooks look at the commands of each program that calls up a lesson."""
    from ..store import lessons

    live = (one.lesson for one in lessons.live(ws.db, ws.view))
    if cues := [cue.split() for lesson in live if not lesson.error for cue in lesson.commands]:
        from ..text.shell import program_name, unwrapped

        programs = [program_name(unwrapped(cue)[0]) for cue in cues if cue]
        if {_mark("program", name) for name in programs}.difference(_read(ws.project.folder)):
            ws.write_if_free(lambda _db: watch(ws.project.folder, "program", programs))


def has_failure_open(project: Project, session: str | None) -> bool:
    # The journal comes first, since the worker moves a failure from there to here.
    folder = project.folder
    return journal.has_failure(folder, session) or _mark("session", session) in _read(folder)


def failed_last_time(project: Project, command: Command) -> bool:
    return _mark("failed", " ".join(command.words)) in _read(project.folder)


def may_have_failed(command: Command, output: str, *, sure: bool) -> bool:
    edges = f"{output[:EDGE]} {output[-EDGE:]}".lower()
    has_signs = not command.only_looks and any(sign in edges for sign in _SIGNS)
    return has_signs and not (sure and command.is_sure)


def watch(folder: str | None, sort: str, names: Iterable[str | None], *, on: bool = True) -> None:
    """Call it inside a write, so that no two change the file at once."""
    before, marks = _read(folder), [_mark(sort, name) for name in names]
    after = [*before, *marks] if on else [mark for mark in before if mark not in marks]
    if folder and (after := list(dict.fromkeys(after))[-2_000:]) != before:
        with suppress(OSError):
            write_atomically(os.path.join(folder, _FILE), " ".join(after), durable=False)


def _read(folder: str | None) -> list[str]:
    return (read_small(os.path.join(folder, _FILE)) or "").split() if folder else []


def _mark(sort: str, name: str | None) -> str:
    return f"{crc32(ascii((sort, name or '')).encode()):08x}"
